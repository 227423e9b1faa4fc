import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import KFold

import skmodelsel as sms
from tests.descent.oracle import MODELS, sample

POISSON = MODELS["poisson"]


def overdispersed(rng, n, level=1.0, shape=1.5):
    X, exposure = rng.normal(size=(n, 8)), rng.uniform(0.3, 4, n)
    means = exposure * np.exp(level + 0.7 * X[:, 0])
    return X, rng.poisson(means * rng.gamma(shape, 1 / shape, n)) / exposure, exposure


def test_held_out_risk_is_the_mean_deviance():
    X, y = sample("poisson", p=3)
    model = clone(POISSON).set_params(penalty_factors=[0, 0, 0], cv=KFold(3))
    risks = []
    for train, test in KFold(3).split(X):
        peer = sm.GLM(y[train], sm.add_constant(X[train]), sm.families.Poisson()).fit()
        risks.append(
            mean_poisson_deviance(y[test], peer.predict(sm.add_constant(X[test])))
        )
    assert_allclose(model.fit(X, y).results_["risk"], np.mean(risks), rtol=1e-6)
    constant = mean_poisson_deviance(y, np.full(len(y), y.mean()))
    model.set_params(criterion="min").fit(X, y)
    assert_allclose(model.results_["risk"], np.mean(risks) / constant, rtol=1e-6)


def test_information_criteria_use_the_dispersion():
    X, y, _ = overdispersed(np.random.default_rng(0), 400)
    model = clone(POISSON).set_params(criterion="aic", penalty_factors=np.zeros(8))
    peer = sm.GLM(y, sm.add_constant(X), sm.families.Poisson()).fit()
    scale = np.sum(peer.resid_response**2) / peer.mu.sum() * 400 / peer.df_resid
    assert model.fit(X, y).noise_variance_ == pytest.approx(scale)
    assert_allclose(model.results_["criterion"], peer.deviance / scale + 16)


def test_person_time_has_a_dispersion_of_one_in_any_unit():
    X, y = sample("cox", 600)
    days = 365 * y.time + 0.01
    model = (
        clone(POISSON)
        .set_params(criterion="bic")
        .fit(X, y.event / days, sample_weight=days)
    )
    assert model.noise_variance_ == pytest.approx(1, abs=0.2)
    plain = (
        clone(model)
        .set_params(noise_variance=1)
        .fit(X, y.event / days, sample_weight=days)
    )
    assert plain.support_[:2].all()


@pytest.mark.parametrize("criterion", ["cv", "bic", "min"])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_of_a_rate_changes_nothing(criterion, unit):
    X, y = sample("poisson")
    model = clone(POISSON).set_params(criterion=criterion)
    plain, scaled = (clone(model).fit(X, each) for each in (y, unit * y))
    assert_allclose(
        scaled.predict_interval(X) / unit, plain.predict_interval(X), 1e-3, 1e-3
    )


@pytest.mark.parametrize(("level", "shape"), [(1, 1.5), (4, 4), (4, 1e6), (-1, 1e6)])
def test_intervals_cover_small_and_large_means(level, shape):
    rng = np.random.default_rng(0)
    X, y, exposure = overdispersed(rng, 800, level, shape)
    model = clone(POISSON).fit(X, y, sample_weight=exposure)
    X, y, exposure = overdispersed(rng, 6000, level, shape)
    low, high = model.predict_interval(X, sample_weight=exposure).T
    assert low.min() >= 0
    for part in (X[:, 0] < -1, X[:, 0] > 1, exposure < 1, exposure > 3):
        assert 0.88 < np.mean(((low <= y) & (y <= high))[part]) < 0.99


def test_a_count_of_a_million():
    X, y = sample("poisson")
    y[0] = 10**6
    assert clone(POISSON).fit(X, y).predict(X).mean() == pytest.approx(y.mean(), 1e-3)


def test_a_fold_of_zeros():
    X, y = sample("poisson")[0], 3 * (np.arange(120) == 0)
    assert clone(POISSON).fit(X, y).predict(X).mean() == pytest.approx(y.mean(), 1e-3)


def test_bad_input():
    X, y = sample("poisson")
    with pytest.raises(ValueError, match="negative values, such as -1"):
        clone(POISSON).fit(X, y - 1)
    with pytest.raises(ValueError, match="loss must be one of"):
        sms.LassoPathRegressor(loss="gamma").fit(X, y)
