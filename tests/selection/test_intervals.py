import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import sparse, stats
from scipy.signal import lfilter
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    TimeSeriesSplit,
    cross_val_predict,
)
from sklearn.preprocessing import StandardScaler

import skmodelsel as sms
from tests.samples import linear


def covered(model, X, y, **options):
    low, high = model.predict_interval(X, **options).T
    return (low <= y) & (y <= high)


def half_width(model, X, confidence):
    return np.ptp(model.predict_interval(X, confidence), axis=1) / 2


def leverages(known, X):
    scaler = StandardScaler().fit(known)
    known, X = scaler.transform(known), scaler.transform(X)
    inverse = np.linalg.inv(known.T @ known + np.eye(X.shape[1]))
    return 1 / len(known) + np.sum(X @ inverse * X, axis=1)


@pytest.mark.parametrize("criterion", ["cv", "aicc"])
@pytest.mark.parametrize(("n", "p"), [(12, 30), (60, 300), (200, 8)])
def test_intervals_cover_new_rows(criterion, n, p):
    covered = []
    for seed in range(30):
        X, y = linear(n + 200, p, seed)
        model = sms.LassoPathRegressor(criterion).fit(X[:n], y[:n])
        low, high = model.predict_interval(X[n:], 0.9).T
        covered.append((low <= y[n:]) & (y[n:] <= high))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_intervals_are_quantiles_of_scaled_held_out_residuals(store):
    X, y = linear(39, 50)
    model = sms.LassoPathRegressor(cv=KFold(3), standardize=False).fit(store(X), y)
    peer, used = Lasso(model.alpha_, tol=1e-12, max_iter=10**5), X[:, model.support_]
    sizes = np.abs(y - cross_val_predict(peer, X, y, cv=KFold(3)))
    sizes = np.sort(sizes * np.sqrt(1 - leverages(used, used)))
    stretch = np.sqrt(1 + leverages(used, 3 * used))
    assert_allclose(half_width(model, store(3 * X), 0.8), sizes[31] * stretch)
    tail = stats.t(39).ppf(0.9995) * np.sqrt(np.mean(sizes**2))
    assert_allclose(half_width(model, store(3 * X), 0.999), tail * stretch)


def test_the_tail_is_never_below_the_largest_residual():
    X, y = linear(39, 4)
    y[0] += 100
    model = sms.LassoPathRegressor().fit(X, y)
    assert half_width(model, X[:1], 0.98) >= half_width(model, X[:1], 0.97) > 80


def test_tall_data_leave_one_row_out():
    X, y = linear(49, 8)
    model = sms.LassoPathRegressor("aic", penalty_factors=np.zeros(8)).fit(X, y)
    sizes = np.abs(y - cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut()))
    sizes = np.sort(sizes * np.sqrt(1 - leverages(X, X)))
    expected = sizes[39] * np.sqrt(1 + leverages(X, X))
    assert_allclose(half_width(model, X, 0.8), expected, rtol=0.02)


@pytest.mark.parametrize("criterion", ["cv", "aic"])
@pytest.mark.parametrize("kind", ["series", "groups"])
def test_tall_data_follow_the_users_folds(kind, criterion):
    shares, groups = [], np.arange(1500) // 15
    for rng in map(np.random.default_rng, range(10)):
        A = rng.normal(size=(1500, 31))
        A = lfilter([0.3], [1, -0.95], A, 0) if kind == "series" else A[groups] + A / 5
        X, y = A[:, :30], A[:, :3].sum(axis=1) + A[:, 30]
        model = sms.LassoPathRegressor(
            criterion, cv=TimeSeriesSplit() if kind == "series" else 5
        )
        model.fit(X[:300], y[:300], groups=groups[:300] if kind == "groups" else None)
        shares.append(covered(model, X[300:], y[300:]))
    assert np.mean(shares) > 0.88


@pytest.mark.parametrize("p", [5, 100])
def test_frequencies_count_in_the_quantile(p):
    rng = np.random.default_rng(0)
    X, is_noisy = rng.normal(size=(400, p)), np.arange(400) < 40
    y = X[:, 0] + rng.normal(size=400) * np.where(is_noisy, 5, 0.5)
    counts = np.where(is_noisy, 100.5, 1)
    model = sms.LassoPathRegressor(weight_type="frequency").fit(
        X, y, sample_weight=counts
    )
    assert np.average(covered(model, X, y), weights=counts) > 0.92


@pytest.mark.parametrize("p", [5, 150])
def test_precisions_scale_the_noise(p):
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(4000, p)), np.resize([0.2, 2], 4000)
    y, weights = X[:, 0] + rng.normal(0, noise), 1e6 / noise**2
    model = sms.LassoPathRegressor().fit(X[:600], y[:600], sample_weight=weights[:600])
    assert covered(model, X, y).mean() == pytest.approx(0.95, abs=0.025)
    by_kind = covered(model, X, y, sample_weight=weights).reshape(-1, 2).mean(axis=0)
    assert_allclose(by_kind, 0.95, atol=0.025)


@pytest.mark.parametrize("shared_noise", [0, 2])
def test_a_few_groups_leave_doubt_about_the_noise_that_they_share(shared_noise):
    shares, groups = [], np.arange(1200) // 20
    for rng in map(np.random.default_rng, range(60)):
        X, noise = rng.normal(size=(1200, 3)), rng.normal(size=1200)
        y = X[:, 0] + noise + rng.normal(0, shared_noise, 60)[groups]
        model = sms.LassoPathRegressor().fit(X[:120], y[:120], groups=groups[:120])
        shares.append(covered(model, X[120:], y[120:]))
    assert np.mean(shares) == pytest.approx(0.95, abs=0.02)


def test_leaving_out_a_precise_row_matters_more():
    (X, y), weights = linear(49, 8), np.exp(1.5 * np.sin(np.arange(49)))
    model = sms.LassoPathRegressor("aic", penalty_factors=np.zeros(8))
    model.fit(np.vstack([X, X]), np.r_[y, y], sample_weight=np.r_[weights, 0 * weights])
    fit = sm.OLS(y * weights**0.5, sm.add_constant(X) * weights[:, None] ** 0.5).fit()
    shares = fit.get_influence().hat_matrix_diag
    size = np.sort(np.abs(fit.resid) / np.sqrt(1 - shares))[44]
    widths = np.ptp(model.predict_interval(X, 0.9, sample_weight=weights), axis=1)
    assert_allclose(widths / 2, size * np.sqrt((1 + shares) / weights), rtol=0.025)
