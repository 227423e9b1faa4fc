"""Error, size and time on real signals.

Each set is scored on its official split and on three stratified resamples of it.
"""

import warnings

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.real_data import resampled_sets
from benchmarks.timing import best_times, header, row
from skmodelsel import HaarPoolingTransformer, HaarWaveletTransformer, LassoPathSelector


def _pooled(selector, classifier):
    return make_pipeline(
        HaarPoolingTransformer(), StandardScaler(), selector, classifier
    )


NEIGHBORS = KNeighborsClassifier()
RIDGE, RIDGE_10 = RidgeClassifier(), RidgeClassifier(alpha=10)
METHODS = {
    "raw 1NN": KNeighborsClassifier(1),
    "raw 5NN": NEIGHBORS,
    **{
        f"Haar {name.upper()} 5NN": make_pipeline(
            HaarWaveletTransformer(), LassoPathSelector(name), NEIGHBORS
        )
        for name in ("aic", "aicc", "bic", "ebic", "min")
    },
    "pooled MIN 5NN": _pooled(LassoPathSelector("min"), NEIGHBORS),
    "pooled MIN ridge": _pooled(LassoPathSelector("min", estimator=RIDGE), RIDGE),
    "pooled MIN ridge(10) 20-40": _pooled(
        LassoPathSelector("min", estimator=RIDGE_10, min_features=20, max_features=40),
        RIDGE_10,
    ),
    "pooled SelectKBest 5NN": GridSearchCV(
        _pooled(SelectKBest(), NEIGHBORS), {"selectkbest__k": [2, 5, 10, 20, 40]}, cv=3
    ),
    "MiniRocket": MiniRocketClassifier(random_state=0),
}


def run(args):
    header(
        "Real signals", "set", "method", "error %", "features", "fit ms", "predict ms"
    )
    by_method = {method: [] for method in METHODS}
    for name, splits in resampled_sets(
        args.data / "signals", args.resamples or 3, stratify=True
    ):
        for method, scores in by_method.items():
            with warnings.catch_warnings():
                if method.startswith(("Haar", "pooled MIN")):
                    warnings.simplefilter("error")
                scores.append(_score(METHODS[method], splits))
            row(name, method, *(f"{value:.1f}" for value in scores[-1]))
    for method, scores in by_method.items():
        row("mean", method, *(f"{value:.1f}" for value in np.mean(scores, axis=0)))


def _score(method, splits):
    errors, sizes = [], []
    for X_train, X_test, y_train, y_test in splits:
        model = clone(method).fit(X_train, y_train)
        errors.append(100 * np.mean(model.predict(X_test) != y_test))
        sizes.append(_size(model))
    calls = [lambda: clone(method).fit(X_train, y_train), lambda: model.predict(X_test)]
    return np.mean(errors), np.mean(sizes), *1e3 * np.array(best_times(calls, 0.05)[1])


def _size(model):
    """Return the number of features that the final classifier sees."""
    model = getattr(model, "best_estimator_", getattr(model, "pipeline_", model))
    return (model[-1] if hasattr(model, "steps") else model).n_features_in_
