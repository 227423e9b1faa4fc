"""Counts, survival, classes and the elastic net, beside R's five-fold `cv.glmnet`."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.signal import lfilter
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import ShuffleSplit
from sksurv.metrics import concordance_index_censored
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

import skmodelsel as sms
from benchmarks.glmnet import cv_glmnet
from benchmarks.timing import best_times, header, row

MODELS = {
    "poisson": sms.LassoPathRegressor(loss="poisson"),
    "cox": sms.LassoPathSurvival(),
    "gaussian": sms.LassoPathRegressor(l1_ratio=0.5),
    "binomial": sms.LassoPathClassifier(),
}
SHAPES = [(200, 80), (400, 700), (3000, 200), (2000, 5000), (20_000, 50)]


def run(args):
    header("Times as fast as cv.glmnet", "shape", *MODELS)
    for n, p in SHAPES:
        rng = np.random.default_rng(n)
        X = lfilter([0.7], [1, -0.6], rng.normal(size=(n, p))) + rng.normal(
            0, 0.5, (n, 1)
        )
        scores = X[:, rng.choice(p, 12, replace=False)] @ rng.normal(size=12)
        targets = _targets(rng, scores / scores.std())
        row(f"{n} x {p}", *(_race(X, targets[name], name) for name in MODELS))

    header("Seconds for the classifier", "case", "seconds")
    for case, (X, y) in _large_classifications().items():
        [seconds] = best_times([partial(MODELS["binomial"].fit, X, y)], turns=2)[1]
        row(case, f"{seconds:.2g}")
    if not args.data:
        return

    header("Times as fast as cv.glmnet", "set", "ratio")
    for folder, family in [("tables", "binomial"), ("survival", "cox")]:
        for name, X, y, _ in _tables(args.data / folder):
            if family == "cox" or len(np.unique(y)) == 2:
                row(name, _race(X, y, family))
    splits = ShuffleSplit(args.resamples or 20, test_size=0.3, random_state=0)
    header("Counts", "set", "deviance over cv.glmnet's", "95% intervals: % covered")
    for name, *data in _tables(args.data / "counts"):
        figures = [_score_counts(*data, *split) for split in splits.split(data[0])]
        ours, theirs, covered = np.mean(figures, axis=0)
        row(name, f"{ours / theirs:.3f}", f"{100 * covered:.1f}")
    header("Survival", "set", "concordance", "cv.glmnet's", "gap to Kaplan-Meier")
    for name, X, y, _ in _tables(args.data / "survival"):
        figures = [_score_survival(X, y, *split) for split in splits.split(X)]
        ours, theirs, *gaps = np.mean(figures, axis=0)
        row(name, f"{ours:.3f}", f"{theirs:.3f}", f"{np.abs(gaps).max():.3f}")


def _targets(rng, scores):
    times, ends = rng.exponential(np.exp(-scores)), rng.exponential(2, len(scores))
    return {
        "poisson": rng.poisson(np.exp(0.8 * scores)),
        "cox": Surv.from_arrays(times < ends, np.minimum(times, ends)),
        "gaussian": rng.normal(scores),
        "binomial": rng.logistic(2 * scores) > 0,
    }


def _large_classifications():
    rng = np.random.default_rng(0)
    X = sparse.random_array((5000, 50_000), density=0.002, rng=rng, format="csr")
    scores, dense = X[:, :2000] @ rng.normal(size=2000), rng.normal(size=(2000, 30))
    classes = rng.gumbel(0.7 * dense @ rng.normal(size=(30, 50))).argmax(axis=1)
    return {
        "sparse 5000 x 50000": (X, rng.logistic(3 * scores / scores.std()) > 0),
        "2000 x 30, 50 classes": (dense, classes),
    }


def _race(X, y, family):
    model = MODELS[family]
    [seconds] = best_times([partial(model.fit, X, y)], seconds=1)[1]
    return f"{cv_glmnet(X, y, family, l1_ratio=model.l1_ratio)[0] / seconds:.1f}"


def _tables(folder):
    """Yield each table's name, columns, target and exposures."""
    for file in sorted(folder.glob("*.csv.gz")):
        table = pd.read_csv(file)
        exposure = table.pop("Holders") if "Holders" in table else np.ones(len(table))
        if "event" in table:
            y = Surv.from_arrays(table.pop("event"), table.pop("time"))
        else:
            y = table.pop("y").to_numpy()
        X = pd.get_dummies(table).astype(float)
        yield (
            file.name.split(".")[0],
            X.fillna(X.median()).to_numpy(),
            y,
            np.array(exposure),
        )


def _score_counts(X, counts, exposure, train, test):
    y, weights = counts / exposure, exposure[train]
    model = MODELS["poisson"].fit(X[train], y[train], sample_weight=weights)
    _, logs = cv_glmnet(
        X[train], y[train], "poisson", weights=weights, new=X[test], turns=1
    )
    deviance = partial(mean_poisson_deviance, y[test], sample_weight=exposure[test])
    low, high = model.predict_interval(X[test], sample_weight=exposure[test]).T
    covered = np.mean((low <= y[test]) & (y[test] <= high))
    return deviance(model.predict(X[test])), deviance(np.exp(logs)), covered


def _score_survival(X, y, train, test):
    """Return both concordances, and each third's miss at the median event's time."""
    model, unseen = MODELS["cox"].fit(X[train], y[train]), y[test]
    risks = model.predict(X[test])
    _, theirs = cv_glmnet(X[train], y[train], "cox", new=X[test], turns=1)
    figures = [
        concordance_index_censored(unseen["event"], unseen["time"], each)[0]
        for each in (risks, theirs)
    ]
    assert np.isclose(figures[0], model.score(X[test], unseen), atol=1e-4)
    time = np.median(y["time"][y["event"]])
    for third in np.array_split(risks.argsort(), 3):
        times, curve = kaplan_meier_estimator(
            unseen["event"][third], unseen["time"][third]
        )
        observed = np.append(1, curve)[times.searchsorted(time, "right")]
        figures.append(model.predict_survival(X[test[third]], [time]).mean() - observed)
    return figures
