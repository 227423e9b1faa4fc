"""Weights reach every risk, and a user's estimator gets what it asks for."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skmodelsel as sms
from skmodelsel._criteria.metadata import fit_clone
from tests.samples import linear

COUNTS = np.random.default_rng(0).integers(1, 6, 90)
FOLDS = np.arange(90) % 3


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        *(
            (sms.LassoPathClassifier(c), k)
            for c in ("cv", "min")
            for k in (2, 3, "rare")
        ),
        (sms.LassoPathClassifier(scoring="roc_auc"), 2),
        (sms.LassoPathRegressor(), None),
        (sms.LassoPathRegressor(scoring="neg_mean_absolute_error"), None),
        (sms.LassoPathRegressor("min"), None),
        (sms.ForwardSelector(), None),
        (sms.ForwardSelector(), 3),
        (sms.ForwardSelector("min", estimator=LinearRegression()), None),
        (sms.LassoPathSelector("min", estimator=LogisticRegression(C=1e3)), "rare"),
    ],
    ids=repr,
)
def test_a_weight_counts_as_so_many_rows(model, kind):
    X, y = linear(90, 6, noise=4)
    if kind:
        y = (
            y > np.quantile(y, 0.87)
            if kind == "rare"
            else y.argsort().argsort() * kind // 90
        )
    weighted = clone(model).set_params(cv=PredefinedSplit(FOLDS))
    repeated = clone(model).set_params(cv=PredefinedSplit(FOLDS.repeat(COUNTS)))
    weighted.fit(X, y, sample_weight=COUNTS)
    repeated.fit(X.repeat(COUNTS, axis=0), y.repeat(COUNTS))
    tolerance = 2e-3 if is_classifier(model) else 1e-6
    assert_allclose(weighted.results_["risk"], repeated.results_["risk"], tolerance)


class Spy(Ridge):
    received = None

    def fit(self, X, y, sample_weight=None):
        Spy.received = sample_weight is not None
        return super().fit(X, y)


def select_with(estimator):
    selector = sms.LassoPathSelector("min", estimator=estimator, max_features=2)
    selector.fit(*linear(90, 4), sample_weight=COUNTS, groups=np.arange(90) // 2)


@pytest.mark.parametrize("is_wanted", [False, True])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_routing_decides(is_wrapped, is_wanted):
    with config_context(enable_metadata_routing=True):
        spy = Spy().set_fit_request(sample_weight=is_wanted)
        scaler = StandardScaler().set_fit_request(sample_weight=False)
        select_with(make_pipeline(scaler, spy) if is_wrapped else spy)
    assert Spy.received == is_wanted


@pytest.mark.parametrize(
    ("estimator", "is_routing"),
    [(KNeighborsRegressor(), False), (make_pipeline(Ridge()), False), (Ridge(), True)],
)
def test_weights_are_not_dropped_in_silence(estimator, is_routing):
    with (
        config_context(enable_metadata_routing=is_routing),
        pytest.warns(UserWarning, match="fitted without them"),
    ):
        select_with(estimator)


def test_compare_criteria_weighs_the_fits_and_the_score():
    (X, y), scores = linear(90, 8), []
    for train, test in KFold(3).split(X):
        known = X[train], y[train]
        kept = (
            sms.LassoPathSelector("bic")
            .fit(*known, sample_weight=COUNTS[train])
            .support_
        )
        final = LinearRegression().fit(X[train][:, kept], y[train], COUNTS[train])
        scores.append(final.score(X[test][:, kept], y[test], COUNTS[test]))
    options = {"estimator": LinearRegression(), "cv": KFold(3), "sample_weight": COUNTS}
    assert_allclose(
        sms.compare_criteria(X, y, criteria="bic", **options)["score"], scores
    )


@pytest.mark.parametrize("has_classes", [False, True])
def test_neighbours_vote_by_their_weights(has_classes):
    (X, y), weights, risks = linear(90, 4), np.exp(np.sin(np.arange(90))), []
    y = y > 0 if has_classes else y
    for train, test in KFold(3).split(X):
        near = train[
            KNeighborsRegressor().fit(X[train], y[train]).kneighbors(X[test])[1]
        ]
        guess = np.average(y[near], 1, weights[near])
        risks += [
            *((guess > 0.5) != y[test] if has_classes else (guess - y[test]) ** 2)
        ]
    unit = 1 if has_classes else np.cov(y, aweights=weights, bias=True)
    selector = sms.LassoPathSelector("min", cv=KFold(3), min_features=4)
    found = selector.fit(X, y, sample_weight=weights).results_["risk"]
    assert_allclose(found, np.average(risks, weights=weights) / unit)


def test_a_model_without_features_predicts_the_weighted_mean():
    X, y = linear(90, 4)
    assert_allclose(
        fit_clone(Ridge(), X[:, :0], y, None, COUNTS).predict(X),
        np.average(y, weights=COUNTS),
    )


def test_balanced_votes_do_not_care_how_heavy_a_class_is():
    X, y = linear(300, 4, noise=3)
    y, selector = y > np.quantile(y, 0.9), sms.LassoPathSelector("min", min_features=4)
    expected = selector.fit(X, y).results_["risk"]
    assert_allclose(
        selector.fit(X, y, sample_weight=1 + 9 * ~y).results_["risk"], expected
    )
