"""Error, model size and time on real signals and recordings, beside MiniRocket."""

import time

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.regression.convolution_based import MiniRocketRegressor
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skmodelsel as sms
from benchmarks.timing import header, row

STEPS = "fit", "predict", "predict one"
MOST_CLASSES, PEER_SHORTEST = 60, 9


def run(args):
    times = []
    for folder in ("signals", "recordings", "multichannel"):
        columns = "ours", "features", "log-loss", "MiniRocket", "pooled MIN 5NN"
        header(f"Error % (or RMSE) on {folder}", "set", *columns)
        results = []
        for file in sorted((args.data / folder).glob("*.npz")):
            with np.load(file) as data:
                figures, seconds = _compare(data)
            times.append(seconds)
            row(file.stem, *(f"{figure:.3g}" for figure in figures))
            if np.isfinite(figures[2]):
                results.append(figures)
        row("mean of classifications", *(f"{m:.3g}" for m in np.mean(results, axis=0)))

    header("Seconds, summed over all sets", "step", "ours", "MiniRocket", "ratio")
    totals = dict(zip(STEPS, np.sum(times, axis=0).T, strict=True))
    totals["fit and predict"] = totals["fit"] + totals["predict"]
    for step, (ours, theirs) in totals.items():
        row(step, f"{ours:.3g}", f"{theirs:.3g}", f"{theirs / ours:.1f}")


def _compare(data):
    X, y, X_test, y_test = (data[k] for k in ("X_train", "y_train", "X_test", "y_test"))
    is_classes = len(np.unique(y)) <= MOST_CLASSES and np.isin(y_test, y).all()
    ours = sms.SignalClassifier() if is_classes else sms.SignalRegressor()
    peer = (MiniRocketClassifier if is_classes else MiniRocketRegressor)(random_state=0)
    length = max(int(np.median([_length(signal) for signal in X])), PEER_SHORTEST)
    even, even_test = (_resampled(part, length) for part in (X, X_test))

    def error(guess):
        return (
            100 * np.mean(guess != y_test)
            if is_classes
            else np.sqrt(np.mean((guess - y_test) ** 2))
        )

    guess, our_times = _timed(ours, X, y, X_test, groups=data.get("groups_train"))
    peer_guess, peer_times = _timed(peer, even, y, even_test)
    loss = pooled = np.nan
    if is_classes:
        loss = log_loss(y_test, ours.predict_proba(X_test), labels=ours.classes_)
        steps = sms.HaarPoolingTransformer(), StandardScaler()
        selector = sms.LassoPathSelector("min", target_type="classes")
        model = make_pipeline(*steps, selector, KNeighborsClassifier())
        pooled = error(model.fit(even, y).predict(even_test))
    figures = error(guess), ours.n_features_, loss, error(peer_guess), pooled
    return figures, [our_times, peer_times]


def _timed(model, X, y, X_test, **options):
    """Return the predictions, and the lesser of two times for each step."""
    calls = (
        lambda: model.fit(X, y, **options),
        lambda: model.predict(X_test),
        lambda: model.predict(X_test[:1]),
    )
    times = np.empty((2, len(calls)))
    for turn, step in np.ndindex(times.shape):
        start = time.perf_counter()
        calls[step]()
        times[turn, step] = time.perf_counter() - start
    return model.predict(X_test), times.min(axis=0)


def _length(signal):
    return np.isfinite(np.atleast_2d(signal)[0]).nonzero()[0][-1] + 1


def _resampled(X, length):
    """Give the peers one length and no gaps, as they need."""
    signals = X.reshape(len(X), -1, X.shape[-1])
    out = np.empty((*signals.shape[:2], length), dtype=X.dtype)
    for index in np.ndindex(signals.shape[:2]):
        known = np.isfinite(signals[index]).nonzero()[0]
        times = np.linspace(0, known[-1], length)
        out[index] = np.interp(times, known, signals[index][known])
    return out
