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
    model = fixed(3).fit(X, Y, weights)
    powers = np.arange(model.degree_ + 1)
    peer = sm.WLS(Y, X**powers, weights).fit()
    assert_allclose(model.results_["log_likelihood"][model.best_index_], peer.llf)
    expected = peer.get_prediction(NEW**powers, weights=np.full(9, 2.0))
    for kind in ("mean", "prediction"):
        ours = model.predict_interval(NEW, 0.9, kind, sample_weight=2)
        assert_allclose(ours, expected.conf_int(obs=kind == "prediction", alpha=0.1))
    std = peer.get_prediction(X**powers, weights=weights).se_obs
    assert_allclose(model.predict(X, return_std=True)[1][:3], std[:3], rtol=0.2)


def covers(intervals, truth):
    return (intervals[:, 0] <= truth) & (truth <= intervals[:, 1])


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("n", [10, 30, 100])
def test_intervals_cover_though_the_degree_was_chosen(n, average):
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 21)[:, None]
    truth, hits = np.sin(2 * np.pi * grid[:, 0]), []
    for seed in range(300):
        model = PolynomialAICRegressor(average=average)
        model.fit(*make_noisy_sine(n, random_state=seed))
        hits.append(
            [
                covers(model.predict_interval(grid, kind="mean"), truth),
                covers(model.predict_interval(grid), rng.normal(truth, 0.3)),
            ]
        )
    assert_allclose(np.mean(hits, axis=(0, 2)), 0.95, atol=0.025)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("n_features", [1, 3])
@pytest.mark.parametrize(
    "x", [np.repeat([1.0, 10, 100, 1000], 6), np.geomspace(1, 1000, 5000)]
)
def test_a_new_point_is_as_precise_as_its_neighbours(x, n_features, power):
    rng = np.random.default_rng(0)
    others = np.tile(rng.normal(size=(2, n_features - 1)), (len(x) // 2, 1))
    X = np.column_stack([x, others])
    model = fixed(1).fit(X, x + rng.normal(0, 0.1 * x ** (power / 2)), x**-power)
    new = np.column_stack([[1.5, 3, 40, 900], others[:4]])
    default, told = (
        np.ptp(model.predict_interval(new, sample_weight=weights), axis=1)
        for weights in (None, new[:, 0] ** -power)
    )
    assert_allclose(default, told, rtol=0.02)


def test_average_is_the_mixture_of_degrees():
    model = PolynomialAICRegressor("aicc", average=True).fit(X, Y)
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
    with pytest.warns(UserWarning, match="2 had no root.*1 had several") as caught:
        found, std = model.inverse_predict([0.01, 0.25, 2, -1], return_std=True)
    assert len(caught) == 1
    assert_allclose(found, [np.nan, 0.75, np.nan, np.nan])
    assert np.isnan(std).tolist() == [True, False, True, True]
    with pytest.raises(ValueError, match="NaN"):
        model.inverse_predict([np.nan])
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


@pytest.mark.parametrize("sign", [1, -1])
def test_inverse_continues_the_curve_until_it_turns(sign):
    model = fixed(2).fit(sign * X, (X[:, 0] + 0.2) ** 2)
    x = np.array([-0.19, -0.1, 0, 1, 1.49])
    assert_allclose(model.inverse_predict((x + 0.2) ** 2), sign * x, atol=1e-12)
    with pytest.warns(UserWarning, match="2 had no root"):
        assert np.isnan(model.inverse_predict([-0.01, (1.51 + 0.2) ** 2])).all()
