import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard
from scipy.signal import lfilter
from sklearn.linear_model import Lasso, lars_path
from sklearn.preprocessing import scale

from skmodelsel import exact_lasso_path
from tests.oracles import optimality_gap
from tests.samples import linear

SEEDS = st.integers(0, 2**32 - 1)


def assert_optimal(X, y, tolerance, may_end_early=False):
    with warnings.catch_warnings(record=True, action="always") as caught:
        path = exact_lasso_path(X, y)
    assert len(caught) == (path.alphas[-1] > 0) <= may_end_early
    assert path.alphas[-1] <= 1e-5 * path.alphas[0]
    rss = np.square(y[:, None] - X @ path.coefs).sum(axis=0)
    assert np.diff(rss, prepend=rss[0]).max() <= 1e-7 * rss[0]
    assert (np.diff(path.alphas) <= 0).all()
    size = np.linalg.norm(X, axis=0).max() * np.linalg.norm(y) / len(y)
    assert optimality_gap(X, y, path) <= tolerance * size
    return path


@pytest.mark.parametrize("shape", [(60, 20), (40, 700), (400, 300)])
def test_equals_lars_path_without_ties(shape):
    X, y = linear(*shape)
    alphas, _, coefs = lars_path(X, y, method="lasso", alpha_min=1e-3)
    path = exact_lasso_path(X, y, alpha_min=1e-3)
    assert_allclose(path.alphas, alphas, rtol=1e-8)
    assert_allclose(path.coefs, coefs, atol=1e-8)


@given(st.data(), array_shapes(min_dims=2, max_dims=2, max_side=10), st.booleans())
def test_small_integer_matrices(data, shape, centre):
    X = data.draw(arrays(float, shape, elements=st.integers(-2, 2), fill=st.nothing()))
    y = data.draw(
        arrays(float, shape[0], elements=st.integers(-2, 2), fill=st.nothing())
    )
    assert_optimal(X - centre * X.mean(axis=0), y, 1e-9)


@given(SEEDS, st.integers(2, 30), st.integers(257, 600), st.integers(1, 4))
def test_screening_among_masses_of_ties(seed, n, p, n_marked):
    X = np.random.default_rng(seed).integers(0, 2, (n, p)).astype(float)
    assert_optimal(X - X.mean(axis=0), 1.0 * (np.arange(n) < n_marked), 1e-11)


@given(SEEDS, st.integers(1, 6), st.sampled_from([8, 40, 300]), st.floats(3, 17))
def test_nearly_low_rank(seed, rank, p, digits):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, rank)) @ rng.normal(size=(rank, p))
    assert_optimal(
        X + 10**-digits * rng.normal(size=X.shape), rng.normal(size=20), 1e-7, True
    )


@given(SEEDS, st.sampled_from([5, 30, 150]), st.floats(3, 17))
def test_nearly_duplicate_columns(seed, p, digits):
    X, y = linear(20, p, seed)
    twins = -X + 10**-digits * np.random.default_rng(seed + 1).normal(size=X.shape)
    assert_optimal(np.hstack([X, twins]), y, 1e-7)


@given(SEEDS, st.sampled_from([10, 300]), st.floats(0, 100))
def test_columns_of_wildly_different_scales(seed, p, digits):
    X, y = linear(20, p, seed)
    assert_optimal(
        X * 10 ** np.random.default_rng(seed).uniform(-digits, digits, p), y, 1e-10
    )


def test_small_columns_still_reach_least_squares():
    X, y = linear(p=10)
    scales = np.logspace(-9, 9, 10)
    assert_allclose(
        exact_lasso_path(X * scales, y).coef_at(0) * scales,
        np.linalg.lstsq(X, y, rcond=None)[0],
    )


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e-8, 1), (1, 1e8), (1e200, 1), (1e-200, 1e-50)]
)
def test_units_only_rescale_the_path(x_unit, y_unit):
    X, y = linear()
    plain, scaled = exact_lasso_path(X, y), exact_lasso_path(x_unit * X, y_unit * y)
    assert_allclose(scaled.alphas / x_unit / y_unit, plain.alphas, rtol=1e-8)
    assert_allclose(scaled.coefs * x_unit / y_unit, plain.coefs, atol=1e-9)


def test_tied_effects_share_a_knot():
    X = hadamard(8)[:, 1:7].astype(float)
    path = assert_optimal(X, X @ [3, -3, 3, 1, 1, -1], 1e-13)
    assert_allclose(path.alphas, [3, 1, 0])


def test_first_of_duplicate_columns_is_used():
    X, y = linear(p=10)
    assert_array_equal(exact_lasso_path(np.hstack([X, -X, X]), y).features, range(10))


def test_coef_at_equals_coordinate_descent():
    X, y = linear()
    path = exact_lasso_path(X, y, alpha_min=0.05)
    assert path.alphas[-1] == 0.05
    for alpha in (0.05, 0.3, 100):
        lasso = Lasso(alpha, fit_intercept=False, tol=1e-13, max_iter=10**5).fit(X, y)
        assert_allclose(path.coef_at(alpha), lasso.coef_, atol=1e-9)
    with pytest.raises(ValueError, match="not on the path"):
        path.coef_at(0.01)


@pytest.mark.parametrize("max_features", [0, 1, 7, 35])
def test_max_features_cuts_the_same_path(max_features):
    X, y = linear(p=500)
    whole, cut = (
        exact_lasso_path(X, y),
        exact_lasso_path(X, y, max_features=max_features),
    )
    assert_array_equal(cut.coefs, whole.coefs[:, : len(cut.alphas)])
    assert np.count_nonzero(cut.coefs, axis=0).max() == max_features


def test_empty_paths():
    X, y = linear()
    for path in (
        exact_lasso_path(0 * X, y),
        exact_lasso_path(X, 0 * y),
        exact_lasso_path(X, y, alpha_min=1e3),
    ):
        assert_array_equal(path.coefs, np.zeros((40, 1)))


def test_any_layout_and_sparse_storage():
    X, y = linear(20, 3000)
    X.flags.writeable = y.flags.writeable = False
    path = exact_lasso_path(X, y)
    assert len(pickle.dumps(path)) < path.coefs.nbytes / 20
    for other in (np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2], X.tolist()):
        assert_allclose(exact_lasso_path(other, y).coefs, path.coefs, atol=1e-10)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[np.nan], [1]], [1, 2], {}, "X contains NaN"),
        ([[np.inf], [1]], [1, 2], {}, "X contains infinity"),
        ([[0], [1]], [1, np.nan], {}, "y contains NaN"),
        ([[0], [1e-200]], [0, 1e-200], {}, "do not fit in float64"),
        ([[0], [1]], [1, 2, 3], {}, "inconsistent numbers"),
        ([[0], [1]], [1, 2], {"alpha_min": -1}, "alpha_min"),
        ([[0], [1]], [1, 2], {"alpha_min": np.nan}, "alpha_min"),
        ([[0], [1]], [1, 2], {"max_features": -1}, "max_features"),
    ],
)
def test_errors(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        exact_lasso_path(X, y, **options)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("p", [60, 400])
def test_smooth_dictionaries_end_where_precision_does(p, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(120, 1))
    y = np.sin(7 * x[:, 0]) + 0.1 * rng.normal(size=120)
    for X in (x ** np.arange(1, p + 1), np.exp(-20 * (x - np.linspace(0, 1, p)) ** 2)):
        assert_optimal(scale(X), y - y.mean(), 1e-7, may_end_early=True)


@pytest.mark.parametrize("correlation", [0, 0.9, 0.999, 1 - 1e-8])
@pytest.mark.parametrize("shape", [(300, 300), (220, 400), (700, 280)])
def test_long_paths_on_nearly_square_data(shape, correlation):
    rng = np.random.default_rng(shape)
    X = lfilter([1], [1, -correlation], rng.normal(size=shape))
    X *= 10 ** rng.uniform(-1, 1, shape[1])
    assert_optimal(X, X @ rng.normal(size=shape[1]) + rng.normal(size=shape[0]), 1e-11)


@given(SEEDS, st.floats(3, 17))
@settings(max_examples=8)
def test_long_paths_among_near_copies(seed, digits):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 2, (250, 140)) - 0.5
    X = np.hstack([X, 10**-digits * rng.normal(size=X.shape) - X])
    assert_optimal(X, 1.0 * rng.integers(0, 3, 250), 1e-7, may_end_early=True)


def test_a_tie_of_hundreds_late_in_a_path():
    X = hadamard(512)[:, 1:401].astype(float)
    effects = np.append(np.linspace(3, 2, 150), np.ones(250))
    path = assert_optimal(X, X @ effects, 1e-13)
    assert_allclose(path.alphas, [*effects[:151], 0])
