import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

from skmodelsel import ForwardSelector, compare_criteria
from tests.samples import classes, linear


def penalised_rss(X, Y, columns, ridge):
    padding = np.sqrt(ridge * len(X)) * np.eye(len(columns))
    design = np.vstack([scale(X)[:, columns], padding])
    targets = np.vstack([Y - Y.mean(axis=0), np.zeros((len(columns), Y.shape[1]))])
    return np.square(
        targets - design @ np.linalg.lstsq(design, targets, rcond=None)[0]
    ).sum()


def greedy(X, Y, size, ridge=0.0):
    order, rss = [], []
    for _ in range(size):
        others = [j for j in range(X.shape[1]) if j not in order]
        losses = [penalised_rss(X, Y, [*order, j], ridge) for j in others]
        order.append(others[np.argmin(losses)])
        rss.append(min(losses))
    return order, rss


@pytest.mark.parametrize("ridge", [0, 0.5])
@pytest.mark.parametrize("n_classes", [None, 2, 4])
def test_equals_refitting_every_candidate(n_classes, ridge):
    X, y = classes(40, 50, n_classes) if n_classes else linear(40, 50)
    Y = y[:, None]
    if n_classes:
        Y = np.where(np.arange(n_classes if n_classes > 2 else 1) == Y, 1.0, -1)
    results = ForwardSelector("aicc", ridge=ridge, max_features=12).fit(X, y).results_
    order, rss = greedy(X, Y, 12, ridge)
    assert_array_equal(results["last_added"], order)
    assert_allclose(results["rss"], rss)


def test_aicc_is_that_of_stepwise_regression():
    X, y = linear(p=9)
    results = ForwardSelector("aicc").fit(X, y).results_
    for k, value in enumerate(results["criterion"], start=3):
        fit = sm.OLS(y, sm.add_constant(X[:, results["last_added"][: k - 2]])).fit()
        assert_allclose(value, fit.aic + 2 + 2 * k * (k + 1) / (59 - k))


def test_each_fold_selects_for_itself():
    X, y = linear(p=10)
    errors = np.zeros(6)
    for train, test in KFold(3).split(X):
        order, _ = greedy(X[train], y[train, None], 6)
        for size in range(6):
            columns = X[:, order[: size + 1]]
            guess = (
                LinearRegression().fit(columns[train], y[train]).predict(columns[test])
            )
            errors[size] += np.square(guess - y[test]).sum() / 60
    selector = ForwardSelector("cv", cv=KFold(3), max_features=6).fit(X, y)
    assert_allclose(selector.results_["risk"], errors)
    assert selector.n_features_ == 1 + errors.argmin()


@pytest.mark.parametrize("criterion", ["aic", "aicc", "bic", "ebic", "cv", "min"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_exact_data_with_copies_and_constants(criterion, dtype):
    X, y = linear(200, 10, noise=0)
    X = np.hstack([np.ones((200, 1)), X, -3 * X + 5]).astype(dtype)
    selector = ForwardSelector(criterion).fit(X, y)
    assert sorted((selector.get_support(indices=True) - 1) % 10) == [0, 1, 2, 3]


@given(st.integers(0, 2**32 - 1), st.integers(4, 12), st.integers(1, 12))
def test_tied_columns_reach_least_squares(seed, n, p):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 2, (n, p)), rng.normal(size=n)
    X[:2, 0] = 0, 1
    selector = ForwardSelector("aic", noise_variance=1e-9).fit(X, y)
    design = np.c_[np.ones(n), X]
    coef, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-10)
    rss = np.square(y - design @ coef).sum()
    assert_allclose(selector.results_["rss"][-1], rss, atol=1e-9)
    assert selector.results_["n_features"][-1] < rank


def test_compare_criteria_takes_it():
    table = compare_criteria(
        *linear(), selector=ForwardSelector(), criteria=["bic", "cv"]
    )
    assert table["score"].mean() > 0.8


@pytest.mark.parametrize("shape", [(300, 280), (150, 3000)])
def test_a_search_in_rounds_is_orthogonal_least_squares(shape):
    X, y = linear(*shape)
    order = ForwardSelector("min", size_penalty=0).fit(X, y).results_["last_added"]
    X, y = scale(X), y - y.mean()
    for column in order[:120]:
        squares = np.square(X).sum(axis=0)
        assert column == np.argmax((y @ X) ** 2 / np.maximum(squares, 1e-6))
        X = X - np.outer(X[:, column], X[:, column] @ X) / squares[column]
    assert len(order) > 120


def test_each_class_pays_for_a_feature():
    X, y = classes(60, 8, n_classes=3)
    results = ForwardSelector("aic", noise_variance=1).fit(X, y).results_
    price = results["criterion"] - results["rss"] - 180 * np.log(2 * np.pi)
    assert_allclose(price, 2 * 3 * results["n_features"])
