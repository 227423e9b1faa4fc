import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from skmodelsel import PolynomialAICRegressor
from skmodelsel.datasets import make_noisy_sine


def fixed(degree, **options):
    return PolynomialAICRegressor(min_degree=degree, max_degree=degree, **options)


def exact_fit(x, y, weights, degree):
    with mpmath.workdps(300):
        design = mpmath.matrix(
            [[mpmath.mpf(value) ** k for k in range(degree + 1)] for value in x]
        )
        weighted = design.T * mpmath.diag(weights.tolist())
        inverse = (weighted * design) ** -1
        coef = inverse * (weighted * mpmath.matrix(y.tolist()))
        residuals = mpmath.matrix(y.tolist()) - design * coef
        variance = sum(
            w * r**2 for w, r in zip(weights.tolist(), residuals, strict=True)
        ) / (len(x) - degree - 1)
        return [float(c) for c in coef], [
            float(mpmath.sqrt(variance * inverse[k, k])) for k in range(degree + 1)
        ]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("noise", [1e-3, 1e6])
@pytest.mark.parametrize(
    ("x", "degree"),
    [
        (np.linspace(-9, -3, 40), 10),
        (np.arange(21.0), 5),
        (1.7e9 + 3600 * np.arange(300), 4),
        (np.logspace(-4, 4, 30), 8),
        (np.append(np.linspace(0, 1, 30), 1e4), 7),
    ],
)
def test_digits_against_mpmath(x, degree, noise, is_weighted):
    rng = np.random.default_rng(0)
    y = np.cos(np.arange(len(x)) / 9) + noise * rng.normal(size=len(x))
    weights = rng.uniform(0.1, 9, len(x)) if is_weighted else np.ones(len(x))
    model = fixed(degree).fit(x[:, None], y, weights if is_weighted else None)
    coef, deviations = exact_fit(x, y, weights, degree)
    assert_allclose([model.intercept_, *model.coef_], coef, rtol=1e-14)
    assert_allclose(np.sqrt(model.covariance_.diagonal()), deviations, rtol=1e-10)


def test_criteria_on_ten_points():
    X, y = make_noisy_sine(random_state=3)
    results = PolynomialAICRegressor("aic").fit(X, y).results_
    assert_array_equal(results["degree"], range(9))
    rss = np.array(
        [np.polyfit(X[:, 0], y, degree, full=True)[1][0] for degree in range(9)]
    )
    k, fit = np.arange(9) + 2, 10 * np.log(2 * np.pi * rss / 10) + 10
    assert_allclose(results["aic"], fit + 2 * k)
    assert_allclose(results["bic"], fit + np.log(10) * k)
    assert_allclose(
        results["aicc"], [*(fit[:7] + 20 * k[:7] / (9 - k[:7])), np.inf, np.inf]
    )
    assert_allclose(
        results["weight"],
        np.exp(-results["aic"] / 2) / np.exp(-results["aic"] / 2).sum(),
    )
    by_aicc = PolynomialAICRegressor("aicc").fit(X, y)
    assert_array_equal(by_aicc.results_["degree"], range(7))


@pytest.mark.parametrize(
    ("offset", "unit"), [(1990, 30), (1.7e9, 1e6), (0, 1e-9), (5, -1e12)]
)
def test_units_of_x(offset, unit):
    X, y = make_noisy_sine(50, random_state=0)
    for target, degree in [
        (y, PolynomialAICRegressor().fit(X, y).degree_),
        (1 + X[:, 0] - 3 * X[:, 0] ** 2, 2),
    ]:
        plain = PolynomialAICRegressor().fit(X, target)
        moved = PolynomialAICRegressor().fit(offset + unit * X, target)
        assert moved.degree_ == plain.degree_ == degree
        assert_allclose(moved.predict(offset + unit * X), plain.predict(X), atol=1e-10)


@given(
    st.integers(0, 2**32 - 1),
    st.integers(0, 5),
    st.sampled_from([12, 3000]),
    st.sampled_from([1e-100, 1, 1e100]),
    st.sampled_from(["auto", "aic", "aicc", "bic"]),
)
def test_exact_data_give_the_lowest_exact_degree(seed, degree, n, unit, criterion):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, n)
    y = unit * np.polyval([1, *rng.normal(size=degree)], x)
    model = PolynomialAICRegressor(criterion).fit(x[:, None], y)
    assert model.degree_ == degree
    assert_allclose(model.predict(x[:, None]), y, atol=1e-13 * unit)


@pytest.mark.filterwarnings("ignore:The data have too few")
@given(
    st.integers(0, 2**32 - 1),
    st.integers(2, 25),
    st.integers(1, 3),
    st.booleans(),
    st.sampled_from(["auto", "aic", "aicc"]),
)
def test_tiny_tied_data_are_fitted_by_least_squares(seed, n, p, average, criterion):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 3, (n, p)), rng.integers(0, 3, n)
    model = PolynomialAICRegressor(criterion, average=average).fit(X, y)
    assert np.isfinite(model.predict_interval(X)).all()
    assert model.powers_.max(initial=0) <= 2
    for degree, rss in zip(
        model.results_["degree"], model.results_["rss"], strict=True
    ):
        design = PolynomialFeatures(degree).fit_transform(X - 1.0)
        assert_allclose(
            rss,
            np.sum((y - design @ np.linalg.lstsq(design, y, rcond=1e-10)[0]) ** 2),
            atol=1e-9,
        )
    assert_allclose(
        model.intercept_ + np.prod(X[:, None] ** model.powers_, axis=2) @ model.coef_,
        model.predict(X),
        atol=1e-8,
    )


def test_x_that_differ_by_rounding_are_one_point():
    x = np.tile([0.1 + 0.2, 0.3, 1, 2], 5)
    y = np.random.default_rng(0).normal(size=20)
    assert PolynomialAICRegressor().fit(x[:, None], y).results_["degree"].max() == 2


@pytest.mark.parametrize("interactions", [True, False])
def test_several_features_equal_statsmodels(interactions):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 3, (400, 3))
    y = X[:, 0] ** 3 - X[:, 1] ** 2 + 0.05 * rng.normal(size=400)
    model = PolynomialAICRegressor("bic", interactions=interactions).fit(X, y)
    expansion = PolynomialFeatures(3).fit(X)
    kept = interactions | (np.count_nonzero(expansion.powers_, axis=1) <= 1)
    peer = sm.OLS(y, expansion.transform(X)[:, kept]).fit()
    assert_array_equal(model.powers_, expansion.powers_[kept][1:])
    assert_allclose([model.intercept_, *model.coef_], peer.params, atol=1e-9)
    assert_allclose(model.covariance_, peer.cov_params(), atol=1e-10)
    assert_allclose(model.results_["aic"][model.best_index_], peer.aic + 2)


def test_redundant_columns_do_not_cap_the_degree():
    rng = np.random.default_rng(0)
    x, flag = rng.normal(size=200), rng.integers(0, 2, 200)
    X, y = np.column_stack([x, flag, 1 - flag, 0 * x, 2 * x]), x**3 + flag
    model = PolynomialAICRegressor().fit(X, y)
    assert model.degree_ == 3
    assert_allclose(model.predict(X), y, atol=1e-12)


def test_weights():
    X, y = make_noisy_sine(32, random_state=0)
    counts = np.array([3, 0, 1, 2] * 8)
    pairs = [
        (
            PolynomialAICRegressor(weight_type="frequency").fit(X, y, counts),
            PolynomialAICRegressor().fit(X.repeat(counts, 0), y.repeat(counts)),
        ),
        (
            PolynomialAICRegressor().fit(X, y, 1e-30 * counts),
            PolynomialAICRegressor().fit(
                X[counts > 0], y[counts > 0], counts[counts > 0]
            ),
        ),
    ]
    for one, other in pairs:
        for name, column in one.results_.items():
            assert_allclose(column, other.results_[name], rtol=1e-6)
        assert_allclose(one.predict_interval(X), other.predict_interval(X))
        assert_allclose(one.covariance_, other.covariance_)


def test_inside_meta_estimators():
    X, y = make_noisy_sine(60, noise=0.05, random_state=0)
    model = TransformedTargetRegressor(
        make_pipeline(StandardScaler(), PolynomialAICRegressor()),
        func=np.log,
        inverse_func=np.exp,
    )
    search = GridSearchCV(
        model,
        {"regressor__polynomialaicregressor__average": [False, True]},
        cv=[(np.arange(0, 60, 2), np.arange(1, 58, 2))],
    )
    assert search.fit(X, np.exp(y)).best_score_ > 0.98


def test_warnings_at_limits():
    X, y = make_noisy_sine(50, random_state=0)
    with pytest.warns(UserWarning, match="max_degree=1 itself won"):
        PolynomialAICRegressor(max_degree=1).fit(X, y)
    with pytest.warns(UserWarning, match="anything but a constant"):
        assert PolynomialAICRegressor().fit(X[:2], y[:2]).intercept_ == pytest.approx(
            y[:2].mean()
        )
    with pytest.warns(RuntimeWarning, match="overflows"):
        tiny = PolynomialAICRegressor().fit(1e-200 * X, y)
    assert_allclose(
        tiny.predict(1e-200 * X), PolynomialAICRegressor().fit(X, y).predict(X)
    )
    wide = np.random.default_rng(0).normal(size=(2500, 70))
    with pytest.warns(UserWarning, match="more than 2000 terms"):
        assert PolynomialAICRegressor().fit(wide, wide[:, 0]).degree_ == 1


@pytest.mark.parametrize(
    ("options", "shape", "weights", "message"),
    [
        ({"criterion": "AIC"}, (9, 1), None, "criterion"),
        ({"weight_type": "count"}, (9, 1), None, "weight_type"),
        ({"min_degree": 11}, (9, 1), None, "above max_degree"),
        ({"min_degree": 9}, (9, 1), None, "needs more rows"),
        ({"min_degree": 5}, (9, 50), None, "interactions=False"),
        ({}, (1, 1), None, "Too few rows"),
        ({"fit_intercept": False, "max_degree": 0}, (9, 1), None, "max_degree"),
        ({}, (3, 1), [1, -1, 1], "Negative"),
        ({}, (3, 1), [0, 0, 0], "zero"),
        ({}, (3, 1), [1, 1], "shape"),
    ],
)
def test_errors(options, shape, weights, message):
    X = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(ValueError, match=message):
        PolynomialAICRegressor(**options).fit(X, X[:, 0], weights)


def test_one_hot_columns_leave_room_for_a_square():
    rng = np.random.default_rng(0)
    x = rng.normal(size=100)
    X = np.column_stack([x, np.eye(15)[rng.integers(15, size=100)]])
    assert (
        PolynomialAICRegressor().fit(X, x**2 + 0.1 * rng.normal(size=100)).degree_ == 2
    )


@pytest.mark.parametrize("seed", range(12))
def test_single_precision_rounding_is_not_fitted(seed):
    x = np.random.default_rng(seed).uniform(0, 30, 200)
    X = np.column_stack([x, 1.8 * x + 32]).astype(np.float32)
    model = PolynomialAICRegressor().fit(X, (2 * x + 1).astype(np.float32))
    assert_allclose(model.coef_, [2, 0], atol=1e-5)


@pytest.mark.parametrize("n_features", [1, 2])
@pytest.mark.parametrize("offset", [0, 50])
def test_through_the_origin_equals_statsmodels(n_features, offset):
    rng = np.random.default_rng(0)
    X = offset + rng.uniform(0, 4, (60, n_features))
    y, weights = X[:, 0] * X[:, -1] + rng.normal(0, 0.1, 60), rng.uniform(1, 9, 60)
    design = PolynomialFeatures(2, include_bias=False).fit_transform(X)
    peer = sm.WLS(y, design, weights).fit(method="qr")
    model = fixed(2, fit_intercept=False).fit(X, y, weights)
    assert model.intercept_ == 0 == model.predict(0 * X[:1])[0]
    assert_allclose(model.coef_, peer.params, rtol=1e-6)
    assert_allclose(model.covariance_[1:, 1:], peer.cov_params(), rtol=1e-6)
    assert_allclose(model.results_["aic"], peer.aic + 2)
    assert_allclose(
        model.predict_interval(X, sample_weight=weights),
        peer.get_prediction(design, weights=weights).conf_int(obs=True),
    )
    assert PolynomialAICRegressor(fit_intercept=False).fit(X, y, weights).degree_ == 2


@pytest.mark.parametrize("n", [4, 20])
def test_known_errors_equal_polyfit(n):
    x, y, sigma = np.random.default_rng(0).uniform(1, 2, (3, n))
    model = fixed(3, weight_type="absolute").fit(x[:, None], y, sigma**-2)
    coef, covariance = np.polyfit(x, y, 3, w=1 / sigma, cov="unscaled")
    assert_allclose([model.intercept_, *model.coef_], coef[::-1], rtol=1e-6)
    assert_allclose(model.covariance_, covariance[::-1, ::-1], rtol=1e-5)
    fitted, design = model.predict(x[:, None]), np.vander(x, 4)
    log_likelihood = norm.logpdf(y, fitted, sigma).sum()
    assert_allclose(model.results_["aicc"], -2 * log_likelihood + 2 * 4)
    leverage = np.square(np.linalg.qr(design / sigma[:, None])[0]).sum(axis=1)
    assert_allclose(
        model.predict_interval(x[:, None], sample_weight=sigma**-2)[:, 1] - fitted,
        norm.ppf(0.975) * sigma * np.sqrt(1 + leverage),
    )


@pytest.mark.parametrize(("sigma", "degree"), [(0.001, 2), (0.3, 1), (10, 0)])
@pytest.mark.filterwarnings("ignore:The data have too few")
def test_known_errors_decide_what_counts_as_a_bend(sigma, degree):
    model = PolynomialAICRegressor(weight_type="absolute")
    assert model.fit([[0], [1], [2]], [0, 1, 2.1], sigma**-2).degree_ == degree


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_a_fixed_degree_may_use_all_the_points(degree):
    X, y = make_noisy_sine(degree + 1, random_state=0)
    model = fixed(degree).fit(X, y)
    assert_allclose(model.predict(X), y)
    assert "errors are unknown" in model.summary()
    with pytest.raises(ValueError, match="uses up all the points"):
        model.predict_interval(X)
    with pytest.raises(ValueError, match="uses up all the points"):
        model.predict(X, return_std=True)


def test_one_standard_through_the_origin():
    model = fixed(1, fit_intercept=False).fit([[4]], [10])
    assert_allclose(model.inverse_predict([5, 10]), [2, 4])


@pytest.mark.parametrize("weight", [1e15, 1e30, 1e200])
@pytest.mark.parametrize("pinned", [[0], [17], [0, 29]])
def test_huge_weights_pin_the_curve(weight, pinned):
    x = np.linspace(0, 1, 30)
    y = 1 + x - 3 * x**2 + np.random.default_rng(0).normal(0, 0.01, 30)
    weights = np.ones(30)
    weights[pinned] = weight
    model = PolynomialAICRegressor().fit(x[:, None], y, weights)
    assert model.degree_ == 2
    coef, _ = exact_fit(x, y, weights, 2)
    assert_allclose([model.intercept_, *model.coef_], coef, rtol=1e-8)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (2000, 25), (1.7e9, 1e7)])
def test_numpy_polynomial_and_printed_equation(offset, unit, average):
    X, y = make_noisy_sine(40, noise=0.5, random_state=0)
    X = offset + unit * X
    model = PolynomialAICRegressor(average=average, max_degree=4).fit(X, y)
    assert_allclose(model.to_polynomial()(X[:, 0]), model.predict(X), atol=1e-12)
    equation = model.summary().splitlines()[0].removeprefix("y = ")
    printed = eval(equation.replace(" x", " * x").replace("^", "**"), {"x": X[:, 0]})
    assert_allclose(printed, model.predict(X), atol=1e-3)


def test_summary_equals_statsmodels():
    X, y = make_noisy_sine(30, random_state=0)
    peer = sm.OLS(y, X ** np.arange(4)).fit()
    model = PolynomialAICRegressor().fit(pd.DataFrame(X, columns=["dose (mg)"]), y)
    lines = model.summary().splitlines()
    assert lines[1] == "where x is dose (mg)"
    rows = [line.split()[1:] for line in lines if line.startswith(("intercept", "x"))]
    expected = np.transpose([peer.params, peer.bse, peer.pvalues])
    assert_allclose(np.array(rows, dtype=float), expected, rtol=0.05)
    assert sum(line.startswith("3 *") for line in lines) == 1


def test_too_few_rows_for_a_plane_through_the_origin():
    with pytest.warns(UserWarning, match="too few rows"):
        model = PolynomialAICRegressor(fit_intercept=False).fit(np.eye(3), [1, 2, 3])
    assert model.summary().startswith("y = 0\n")
