import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from skmodelsel import PolynomialAICRegressor
from skmodelsel.datasets import make_noisy_sine
from tests.polynomial.test_fit import fixed

X, Y = make_noisy_sine(25, random_state=0)
NEW = np.linspace(-0.2, 1.2, 9)[:, None]


@pytest.mark.parametrize("weights", [np.ones(25), np.linspace(1, 30, 25)])
def test_intervals_equal_statsmodels(weights):
    model = PolynomialAICRegressor().fit(X, Y, weights)
    powers = np.arange(model.degree_ + 1)
    peer = sm.WLS(Y, X**powers, weights).fit()
    assert_allclose(model.results_["log_likelihood"][model.best_index_], peer.llf)
    for weight, given in [(weights.mean(), None), (1.0, 1.0)]:
        expected = peer.get_prediction(NEW**powers, weights=np.full(9, weight))
        for kind in ("mean", "prediction"):
            ours = model.predict_interval(NEW, 0.9, kind, sample_weight=given)
            assert_allclose(
                ours, expected.conf_int(obs=kind == "prediction", alpha=0.1)
            )
    std = peer.get_prediction(NEW**powers, weights=np.full(9, weights.mean())).se_obs
    assert_allclose(model.predict(NEW, return_std=True)[1], std)


def test_average_is_the_mixture_of_degrees():
    model = PolynomialAICRegressor(average=True).fit(X, Y)
    shares = model.results_["weight"]
    parts = [
        fixed(degree).fit(X, Y).predict(NEW, return_std=True)
        for degree in model.results_["degree"]
    ]
    means, stds = np.swapaxes(parts, 0, 1)
    mean, std = model.predict(NEW, return_std=True)
    assert_allclose(mean, shares @ means)
    assert_allclose(std**2, shares @ (stds**2 + (means - mean) ** 2))


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1.7e9, 1e6), (0, -1e-9)])
def test_inverse_undoes_predict(offset, unit):
    model = PolynomialAICRegressor().fit(
        offset + unit * X, np.exp(2 * X[:, 0]) + 0.02 * Y
    )
    t = np.linspace(0, 1, 11)
    assert_allclose(
        (model.inverse_predict(model.predict(offset + unit * t[:, None])) - offset)
        / unit,
        t,
        atol=1e-10,
    )


def test_inverse_of_a_line_has_the_textbook_error():
    x = X[:, 0]
    model = fixed(1).fit(X, 5 * x + Y)
    [found], [std] = model.inverse_predict(2.5, return_std=True, sample_weight=3)
    leverage = 1 / 3 + 1 / 25 + (found - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    assert_allclose(found, (2.5 - model.intercept_) / model.coef_[0])
    assert_allclose(std, np.sqrt(model.noise_variance_ * leverage) / model.coef_[0])


def test_inverse_needs_exactly_one_root():
    model = PolynomialAICRegressor().fit(X, (X[:, 0] - 0.25) ** 2)
    assert_allclose(model.inverse_predict([0.25, 0]), [0.75, 0.25])
    for y, message in [(0.01, "several roots"), (2, "no root"), (np.nan, "NaN")]:
        with pytest.raises(ValueError, match=message):
            model.inverse_predict([y])
    assert_allclose(
        fixed(3).fit(X, (X[:, 0] - 0.5) ** 3).inverse_predict([0, 1e-3]),
        [0.5, 0.6],
        atol=1e-5,
    )
    with pytest.raises(ValueError, match="constant"):
        PolynomialAICRegressor().fit(X, 0 * Y).inverse_predict([0])
    with pytest.raises(ValueError, match="one feature"):
        fixed(1).fit(np.hstack([X, X**2]), Y).inverse_predict([0])


@pytest.mark.parametrize(
    "options", [{"confidence": 95}, {"kind": "confidence"}, {"sample_weight": 0}]
)
def test_interval_errors(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        PolynomialAICRegressor().fit(X, Y).predict_interval(X, **options)
