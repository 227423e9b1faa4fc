"""Replicates, limits, intervals for a sample, and the checks in the summary."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

import skmodelsel as sms

Polynomial = sms.PolynomialAICRegressor
LINE = {"min_degree": 1, "max_degree": 1}
STANDARDS = np.arange(0.0, 101, 20)


def readings(rng, x, n_readings=3, shared=0.0, noise=1.0, curve=lambda x: x):
    """Return the rows of some standards that are each read a few times."""
    y = np.repeat(rng.normal(curve(x), shared), n_readings)
    return np.repeat(x, n_readings)[:, None], rng.normal(y, noise)


@pytest.mark.parametrize("x", [STANDARDS, 100 / 2.0 ** np.arange(8)])
@pytest.mark.parametrize(("shared", "noise"), [(1, 0.2), (0, 1)])
@pytest.mark.parametrize("slope", [1, -1])
def test_a_line_stays_straight_and_its_intervals_cover(x, shared, noise, slope):
    rng, degrees, hits = np.random.default_rng(0), [], []
    truth, options = np.linspace(10, 90, 9), (shared, noise, lambda x: slope * x)
    for _ in range(150):
        model = Polynomial().fit(*readings(rng, x, 3, *options))
        means = readings(rng, truth, 4, *options)[1].reshape(-1, 4).mean(axis=1)
        low, high = model.inverse_interval(means, n_readings=4).T
        degrees.append(model.degree_)
        hits.append((low < truth) & (truth < high))
    assert np.mean(np.equal(degrees, 1)) > 0.92
    assert 0.92 < np.mean(hits) < 0.985


def test_three_standards_with_a_clear_bend_get_a_parabola():
    rng, x = np.random.default_rng(0), STANDARDS[[0, 2, 5]]
    X, y = readings(rng, x, curve=lambda x: x - x**2 / 250)
    assert Polynomial().fit(X, y).degree_ == 2


def test_thousands_of_rows_on_a_few_x_show_a_slight_bend():
    rng = np.random.default_rng(0)
    X, y = readings(rng, np.arange(5.0), 1000, curve=lambda x: x + 0.05 * x**2)
    assert Polynomial().fit(X, y).degree_ == 2


@pytest.mark.parametrize("weight_type", ["precision", "frequency"])
@pytest.mark.parametrize("degree", [1, 2])
def test_lack_of_fit_compares_with_a_mean_for_each_x(degree, weight_type):
    rng = np.random.default_rng(0)
    (X, y), weights = readings(rng, STANDARDS, shared=0.5), rng.integers(1, 4, 18)
    model = Polynomial(min_degree=degree, max_degree=degree, weight_type=weight_type)
    found = model.fit(X, y, weights).lack_of_fit_
    if weight_type == "frequency":
        X, y, weights = X.repeat(weights, axis=0), y.repeat(weights), 1
    full, own = (
        sm.WLS(y, Z, weights).fit()
        for Z in (1.0 * (X == STANDARDS), X ** np.arange(degree + 1))
    )
    assert_allclose((found.statistic, found.pvalue), full.compare_f_test(own)[:2])


def test_lack_of_fit_needs_rows_that_are_equal_in_every_column():
    X = np.array([[a, b] for a in range(4) for b in range(4)], dtype=float)
    y = np.random.default_rng(0).normal(np.tile(X.sum(axis=1), 2))
    assert Polynomial().fit(X, y[:16]).lack_of_fit_ is None
    cells, twice = np.tile(np.eye(16), (2, 1)), np.tile(X, (2, 1))
    expected = (
        sm.OLS(y, cells).fit().compare_f_test(sm.OLS(y, sm.add_constant(twice)).fit())
    )
    assert_allclose(Polynomial(**LINE).fit(twice, y).lack_of_fit_, expected[:2])


@pytest.mark.parametrize("n_readings", [1, 3])
@pytest.mark.parametrize("slope", [2, -2])
def test_the_limits_of_a_line_solve_the_textbook_equations(slope, n_readings):
    x = np.linspace(5, 50, 10)
    y = np.random.default_rng(0).normal(30 + slope * x, 3)
    model, fit = Polynomial(**LINE).fit(x[:, None], y), stats.linregress(x, y)
    spread = np.sum((x - x.mean()) ** 2)

    def error(at):
        scale = fit.stderr * np.sqrt(spread) / abs(fit.slope)
        return scale * np.sqrt(1 / n_readings + 1 / 10 + (at - x.mean()) ** 2 / spread)

    one, two = stats.t.isf([0.01, 0.005], 8)
    limits = model.detection_limits(alpha=0.01, n_readings=n_readings)
    assert limits.decision == pytest.approx(one * error(0))
    assert limits.detection - limits.decision == pytest.approx(
        one * error(limits.detection)
    )
    assert limits.quantification == pytest.approx(
        3 * two * error(limits.quantification)
    )
    found = model.inverse_interval(
        fit.intercept + 20 * fit.slope, confidence=0.99, n_readings=n_readings
    )
    assert_allclose(found, [[20 - two * error(20), 20 + two * error(20)]])


def test_limits_keep_their_rates_on_a_bend_with_growing_noise():
    rng, x, rates = np.random.default_rng(0), STANDARDS.repeat(3), []

    def read(x):
        return rng.normal(x - x**2 / 400, 0.5 + x / 20)

    for _ in range(150):
        model = Polynomial().fit(x[:, None], read(x), (0.5 + x / 20) ** -2)
        decision, detection, _ = model.detection_limits(alpha=0.1)
        blank, trace = (
            model.inverse_predict(read(np.full(30, at))) for at in (0, detection)
        )
        rates.append([np.mean(blank > decision), np.mean(trace < decision)])
    assert_allclose(np.mean(rates, axis=0), 0.1, atol=0.03)


def test_limits_that_do_not_exist():
    X, y = readings(np.random.default_rng(0), STANDARDS, noise=60)
    with pytest.warns(UserWarning, match="noise is so large"):
        assert np.isnan(Polynomial(**LINE).fit(X, y).detection_limits().quantification)
    with pytest.raises(ValueError, match="blank at zero"):
        Polynomial(**LINE).fit(X - 1, y).detection_limits()
    with pytest.raises(ValueError, match="alpha must"):
        Polynomial(**LINE).fit(X, y).detection_limits(alpha=0.95)


@pytest.mark.parametrize("n_readings", [1, 3])
@pytest.mark.parametrize("low", [20, 60, 100])
def test_a_low_standard_is_named(low, n_readings):
    X, y = readings(np.random.default_rng(0), STANDARDS, n_readings, 0.2, 0.2)
    assert "No point is an outlier" in Polynomial().fit(X, y).summary()
    text = Polynomial().fit(X, np.where(X[:, 0] == low, 0.7 * y, y)).summary()
    named = [line for line in text.splitlines() if line.startswith("Outlier")]
    assert named
    assert all(f"at x = {low} " in line and "too low" in line for line in named)


def test_the_summary_reads_back_and_studentises():
    X, y = readings(np.random.default_rng(0), STANDARDS)
    y[7] += 9
    model, fit = Polynomial(**LINE).fit(X, y), sm.OLS(y, sm.add_constant(X)).fit()
    found, text = (y[6:9].mean() - fit.params[0]) / fit.params[1], model.summary()
    row = ["40", "3", f"{y[6:9].mean():.5g}", f"{found:.4g}", f"{found / 40:.1%}"]
    assert row in [line.split() for line in text.splitlines()]
    assert f"residual {fit.get_influence().resid_studentized_external[7]:.3g}." in text
    assert f"F = {model.lack_of_fit_.statistic:.3g}" in text


def test_sound_data_seldom_have_an_outlier():
    rng, options = np.random.default_rng(0), {"curve": lambda x: x - x**2 / 300}
    fits = (Polynomial().fit(*readings(rng, STANDARDS, **options)) for _ in range(100))
    assert sum("Outlier" in model.summary() for model in fits) <= 10


def test_the_plot_of_residuals():
    X, y = readings(np.random.default_rng(0), STANDARDS)
    model, ax = Polynomial().fit(X, y), Figure().subplots()
    display = sms.PolynomialFitDisplay.from_estimator(
        model, X, y, residuals=True, ax=ax
    )
    assert_allclose(display.points[1], y - model.predict(X))
    assert not display.fit.any()
    assert_allclose(display.bands["95% for the curve"].sum(axis=1), 0, atol=1e-9)


def test_known_errors_excuse_a_point():
    X, y = readings(np.random.default_rng(0), STANDARDS, 1, noise=0.05)
    y[2] += 2
    assert "Outlier" in Polynomial(**LINE).fit(X, y).summary()
    assert (
        "Outlier"
        not in Polynomial(**LINE, weight_type="absolute").fit(X, y, 1 / 25).summary()
    )


@pytest.mark.parametrize("n_readings", [2, 3])
def test_identical_readings_count_once(n_readings):
    X, y = np.arange(0.0, 9, 2)[:, None], np.array([0, 0.101, 0.205, 0.306, 0.411])
    repeated = Polynomial().fit(X.repeat(n_readings, axis=0), y.repeat(n_readings))
    assert_allclose(
        repeated.detection_limits(), Polynomial().fit(X, y).detection_limits()
    )


def test_a_last_digit_is_no_outlier():
    y = [0, 0.103, 0.206, 0.308, 0.412, 0.515]
    assert "Outlier" not in Polynomial().fit(STANDARDS[:, None], y).summary()


def test_one_bad_reading_does_not_condemn_its_standard():
    X, y = readings(np.random.default_rng(0), STANDARDS)
    y[7] += 40
    text = Polynomial().fit(X, y).summary()
    assert re.findall(r"the (\w+) at x = (\d+)", text) == [("reading", "40")]
