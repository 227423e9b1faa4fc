"""How weights, factors and groups enter the criteria of the other losses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from skmodelsel import LassoPathClassifier, LassoPathSurvival


def survival(n=120):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5))
    times = rng.exponential(np.exp(-X[:, 0]))
    return X, np.rec.fromarrays([times < 2, times.clip(max=2)], names="event,time")


def classes(n=120):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5))
    return X, X[:, 0] - X[:, 1] + rng.logistic(size=n) > 0


def test_the_l1_norm_includes_the_penalty_factors():
    X, y = classes()
    factors = np.array([0, 2, 1, 1, 1.0])
    model = LassoPathClassifier("aic", penalty_factors=factors, standardize=False)
    results = model.fit(X, y).results_
    [norm] = results["l1_norm"][results["alpha"] == model.alpha_]
    assert_allclose(norm, np.abs(model.coef_).ravel() @ factors)


def test_cox_bic_counts_events_by_their_frequencies():
    X, y = survival()
    weights = 1.5 + np.arange(len(y)) % 4
    model = LassoPathSurvival("bic", weight_type="frequency")
    results = model.fit(X, y, sample_weight=weights).results_
    effect = results["deviance"][0] / results["criterion"][0]  # without features
    charge = np.log(weights @ y.event / effect) * results["n_features"]
    assert_allclose(results["criterion"], results["deviance"] / effect + charge)


def test_held_out_losses_are_weighted():
    X, y = classes()
    rows = np.arange(len(y))
    weights = np.where(y, 3.0, 1.0)
    # At the first alpha, the fold predicts about its weighted class share.
    model = LassoPathClassifier(cv=[(rows[:80], rows[80:])])
    risk = model.fit(X, y, sample_weight=weights).results_["risk"][0]
    share = np.average(y[:80], weights=weights[:80])
    losses = -np.log(np.where(y[80:], share, 1 - share))
    assert_allclose(risk, np.average(losses, weights=weights[80:]), rtol=0.05)


def test_logistic_aicc_counts_no_variance():
    X, y = classes()
    results = LassoPathClassifier("aicc").fit(X, y).results_
    k = results["n_features"] + 1
    charge = 2 * k + 2 * k * (k + 1) / (len(y) - k - 1)
    assert_allclose(results["criterion"], results["deviance"] + charge)


def test_bic_counts_independent_rows():
    X, y = classes()
    groups = np.arange(len(y)).repeat(5)
    results = (
        LassoPathClassifier("bic").fit(X[groups], y[groups], groups=groups).results_
    )
    effect = results["deviance"][0] / results["criterion"][0]  # without features
    assert effect == pytest.approx(5, rel=0.1)
    charge = np.log(len(groups) / effect) * results["n_features"]
    assert_allclose(results["criterion"], results["deviance"] / effect + charge)
