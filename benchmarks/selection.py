"""Whole fits of the lasso estimators, beside what users would write instead."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectFromModel, SequentialFeatureSelector
from sklearn.linear_model import (
    LassoCV,
    LassoLarsCV,
    LassoLarsIC,
    LinearRegression,
    RidgeClassifier,
    lars_path,
)
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

from benchmarks.problems import classification, regression
from benchmarks.timing import Peer, race, race_header
from skmodelsel import (
    ForwardSelector,
    HaarWaveletTransformer,
    LassoPathRegressor,
    LassoPathSelector,
    compare_criteria,
)
from skmodelsel.datasets import make_noisy_waves


def run(args):
    race_header("Choosing a model")
    X, y = _waves(100)
    _race_min("MIN, 100 x 1024", X, y)
    _race_min("MIN, 100 x 1024, float32", X.astype(np.float32), y)
    _race_min("MIN, 100 x 1024, DataFrame", pd.DataFrame(X).add_prefix("x"), y)
    _race_min("MIN, 1000 x 1024", *_waves(1000), largest=150)
    _race_min("MIN, 300 x 500, 10 classes", *classification(300, 500, 10), largest=150)
    _race_min("MIN, 200 x 500, continuous", *regression(200, 500), largest=150)

    _race_wide("BIC, 100 x 1024, waves", X, y)
    _race_wide("BIC, 100 x 1024, correlated", *regression(100, 1024, 0.8))
    X, y = regression(100, 1024)
    _race_wide("BIC, 100 x 1024, independent", X, y)
    for shape in [(5000, 200), (442, 10)]:
        _race_tall(*regression(*shape))
    _race_predict(X, y)
    _race_searches()
    _race_others(X, y)


def _race_others(X, y):
    quick, refitted = (
        partial(LassoPathSelector("min", estimator=each, max_features=50).fit, X, y > 0)
        for each in (RidgeClassifier(), make_pipeline(RidgeClassifier()))
    )
    race("MIN with RidgeClassifier, 100 x 1024", quick, Peer("refitting it", refitted))
    X, y = regression(200, 500)
    peer = SequentialFeatureSelector(LinearRegression(), n_features_to_select=5)
    race(
        "ForwardSelector, 200 x 500",
        lambda: ForwardSelector().fit(X, y),
        Peer("SequentialFeatureSelector to 5", lambda: peer.fit(X, y)),
    )


def _waves(n_samples):
    X, y = make_noisy_waves(n_samples, random_state=0)
    return HaarWaveletTransformer(level=1).fit_transform(X), y


def _race_min(case, X, y, largest=None):
    is_classes = y.dtype.kind == "i"
    splitter = (StratifiedKFold if is_classes else KFold)(shuffle=True, random_state=0)

    def agrees(selector, risks):
        # With more than two classes, votes tie, and only we share the credit.
        tolerance = 0.05 if is_classes and y.max() > 1 else 1e-9
        ours = selector.results_["risk"][: len(risks)]
        return np.allclose(ours, risks[: len(ours)], rtol=0, atol=tolerance)

    race(
        case,
        lambda: LassoPathSelector("min", max_features=largest).fit(X, y),
        Peer("loop", lambda: _loop(np.asarray(X, float), y, splitter, largest), agrees),
    )


def _loop(X, y, splitter, largest):
    """MIN's risk from `lars_path` in each fold and neighbours at each size."""
    is_classes, curves = y.dtype.kind == "i", []
    responses = [y]
    if is_classes:
        responses = [np.where(y == label, 1.0, -1.0) for label in np.unique(y)]
        responses = responses[:1] if len(responses) == 2 else responses
    for train, test in splitter.split(X, y):
        steps = 500 if largest is None else largest + 50
        standard = scale(X[train])
        paths = [
            lars_path(
                standard, r[train] - r[train].mean(), method="lasso", max_iter=steps
            )
            for r in responses
        ]
        losses = []
        for support in _supports(paths):
            if len(losses) < min(support.sum(), largest or np.inf):
                model = KNeighborsClassifier() if is_classes else KNeighborsRegressor()
                guess = model.fit(X[train][:, support], y[train]).predict(
                    X[test][:, support]
                )
                errors = (
                    guess != y[test] if is_classes else (guess - y[test]) ** 2 / y.var()
                )
                losses.append(errors.sum())
            if len(losses) == largest:
                break
        curves.append(losses)
    return np.sum([curve[: min(map(len, curves))] for curve in curves], axis=0) / len(y)


def _supports(paths):
    """Yield the features that any path uses, segment by segment."""
    knots = np.unique(np.concatenate([alphas for alphas, _, _ in paths]))[::-1]
    for alpha in (knots[:-1] + knots[1:]) / 2:
        support = False
        for alphas, _, coefs in paths:
            above = np.count_nonzero(alphas > alpha)
            if above:
                support = support | (
                    np.abs(coefs[:, above - 1 : above + 1]) > 1e-14
                ).any(axis=1)
        yield support


def _race_wide(case, X, y):
    race(
        case,
        lambda: LassoPathSelector("bic").fit(X, y),
        Peer("LassoCV", lambda: LassoCV().fit(X, y)),
        Peer("LassoLarsCV", lambda: LassoLarsCV().fit(X, y)),
    )


def _race_tall(X, y):
    race(
        f"BIC, {len(X)} x {X.shape[1]}",
        lambda: LassoPathRegressor("bic").fit(X, y),
        Peer(
            "LassoLarsIC",
            lambda: LassoLarsIC("bic").fit(X, y),
            lambda ours, theirs: np.allclose(ours.coef_, theirs.coef_),
        ),
    )


def _race_predict(X, y):
    ours, theirs = LassoPathRegressor().fit(X, y), LassoCV().fit(X, y)
    race(
        "one-row predict",
        lambda: ours.predict(X[:1]),
        Peer("LassoCV", lambda: theirs.predict(X[:1])),
    )
    selector, rival = LassoPathSelector().fit(X, y), SelectFromModel(theirs).fit(X, y)
    race(
        "one-row transform",
        lambda: selector.transform(X[:1]),
        Peer("SelectFromModel", lambda: rival.transform(X[:1])),
    )


def _race_searches():
    X, y = make_noisy_waves(random_state=0)
    criteria = ["aic", "bic", "min"]
    folds = StratifiedKFold(shuffle=True, random_state=0)

    def model(selector):
        return make_pipeline(
            HaarWaveletTransformer(1), selector, KNeighborsClassifier()
        )

    def one_by_one():
        runs = [
            cross_validate(model(LassoPathSelector(c)), X, y, cv=folds)
            for c in criteria
        ]
        return np.concatenate([scores["test_score"] for scores in runs])

    race(
        "compare_criteria, 100 x 1024",
        lambda: compare_criteria(X, y, transformer=HaarWaveletTransformer(1)),
        Peer(
            "cross_validate for each",
            one_by_one,
            lambda table, scores: np.allclose(table["score"], scores),
        ),
    )
    grid = {"haarwavelettransformer__level": [1, 3, 5]}
    rival = model(SelectFromModel(LassoLarsCV()))
    race(
        "GridSearchCV over 3 levels, MIN",
        lambda: GridSearchCV(model(LassoPathSelector("min")), grid).fit(X, y),
        Peer("with LassoLarsCV", lambda: GridSearchCV(rival, grid).fit(X, y)),
    )
