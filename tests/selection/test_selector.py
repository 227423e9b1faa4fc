import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import PredefinedSplit

from skmodelsel import LassoPathRegressor, LassoPathSelector
from tests.oracles import lars_supports
from tests.samples import classes, linear

CRITERIA = ["aic", "aicc", "bic", "ebic", "cv", "cv_1se", "min"]
every_criterion = pytest.mark.parametrize("criterion", CRITERIA)


def support(criterion, X, y, **options):
    selector = LassoPathSelector(criterion, **options).fit(X, y)
    assert selector.get_support().sum() == selector.n_features_
    return selector.get_support()


@every_criterion
@pytest.mark.parametrize("p", [12, 80])
def test_containers_and_units(criterion, p, tmp_path):
    X, y = classes(p=p, n_classes=3)
    X = np.round(3 * X)
    np.save(tmp_path / "X.npy", X)
    expected, original = support(criterion, X, y), X.copy()
    for other in [
        X.tolist(),
        X.astype(np.int16),
        X.astype(np.float32),
        np.asfortranarray(X),
        np.repeat(X, 2, axis=0)[::2],
        np.load(tmp_path / "X.npy", mmap_mode="r"),
        pd.DataFrame(X),
        pd.DataFrame(X).astype("Int64"),
        pl.DataFrame(X),
        sparse.csr_array(X),
        sparse.coo_matrix(X),
        *(X * unit for unit in (1e-9, 1e9, 1e-250, 1e250)),
        X + 1e6,
    ]:
        assert_array_equal(support(criterion, other, y), expected)
    names = np.array(["zebra", "ant", "moth"])[y]
    for labels in [
        names,
        names.tolist(),
        pd.Series(names),
        pd.Series(2 - y, dtype="Int64"),
        pd.Categorical(y / 7),
        pd.cut(y, 3),
        pl.Series(names, dtype=pl.Categorical),
    ]:
        assert_array_equal(support(criterion, X, labels), expected)
    assert_array_equal(X, original)


@every_criterion
@pytest.mark.parametrize("make", [linear, classes, lambda n, p: classes(n, p, 4)])
def test_order_of_rows_and_columns(criterion, make):
    X, y = make(48, 300)
    rng, folds = np.random.default_rng(0), np.arange(48) % 4
    rows, columns = rng.permutation(48), rng.permutation(300)
    expected = support(criterion, X, y, cv=PredefinedSplit(folds))
    shuffled = support(
        criterion, X[rows][:, columns], y[rows], cv=PredefinedSplit(folds[rows])
    )
    assert_array_equal(shuffled, expected[columns])


def test_sparse_stays_sparse():
    X, y = classes()
    selector = LassoPathSelector().fit(sparse.csr_array(X), y)
    assert_array_equal(
        selector.transform(sparse.csr_array(X)).toarray(), X[:, selector.get_support()]
    )
    huge = sparse.hstack([sparse.csr_array(X), sparse.csr_array((60, 5 * 10**6))])
    assert (
        selector.set_params(criterion="aicc", max_features=3)
        .fit(huge, y)
        .support_[:4]
        .any()
    )


@every_criterion
@pytest.mark.parametrize("standardize", [True, False])
def test_constant_columns_are_never_chosen(criterion, standardize):
    X, y = linear(p=6)
    padded = np.hstack(
        [np.tile([0, 1e9 + 0.1], (60, 1)), 1 + 2e-16 * (y > 0)[:, None], X]
    )
    expected = [False] * 3 + list(support(criterion, X, y, standardize=standardize))
    assert_array_equal(support(criterion, padded, y, standardize=standardize), expected)


@every_criterion
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("least", "most"), [(1, 1), (5, 9), (45, 50)])
def test_size_bounds(criterion, n_classes, least, most):
    X, y = classes(80, 100, n_classes)
    bounded = LassoPathSelector(criterion, min_features=least, max_features=most).fit(
        X, y
    )
    free = LassoPathSelector(criterion, early_stopping=False).fit(X, y).results_
    assert least <= bounded.n_features_ <= most
    rows = np.isin(free["alpha"], bounded.results_["alpha"])
    shared = np.isin(bounded.results_["alpha"], free["alpha"])
    assert (~shared).sum() <= criterion.startswith("cv")  # its own minimum
    assert_allclose(bounded.results_["criterion"][shared], free["criterion"][rows])
    largest_so_far = np.maximum.accumulate(free["n_features"])
    assert not rows[largest_so_far > most].any()


def test_refit_forgets_the_other_criterion():
    selector = LassoPathSelector().fit(*classes())
    selector.set_params(criterion="min").fit(*classes())
    assert not hasattr(selector, "noise_variance_")
    assert set(selector.results_) == {
        "n_features",
        "alpha",
        "l1_norm",
        "criterion",
        "risk",
        "risk_std",
    }


@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from(CRITERIA),
    st.tuples(st.integers(4, 14), st.integers(1, 8)),
    st.sampled_from(["classes", "continuous"]),
    st.sampled_from([1.0, 1e-120, 1e120]),
    st.booleans(),
)
def test_tiny_tied_data_fit_or_say_why_not(
    seed, criterion, shape, kind, unit, standardize
):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 3, shape), rng.permutation(np.arange(shape[0]) % 3)
    selector = LassoPathSelector(
        criterion, n_neighbors=2, target_type=kind, standardize=standardize
    )
    responses = y[:, None] == np.arange(3) if kind == "classes" else y[:, None]
    if not ((len(X) * X - X.sum(axis=0)).T @ responses).any():
        with pytest.raises(ValueError, match=r"constant|correlated"):
            selector.fit(unit * X, y)
        return
    chosen = selector.fit(unit * X, y).get_support()
    assert chosen.sum() == selector.n_features_ > 0
    assert np.ptp(X[:, chosen], axis=0).all()
    assert not any(np.isnan(column).any() for column in selector.results_.values())


X, Y = classes(20, 5)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        (np.where(X > 2, np.nan, X), Y, {}, "X contains NaN"),
        (np.where(X > 2, np.inf, X), Y, {}, "X contains infinity"),
        (X, np.where(Y, np.nan, 1), {}, "y contains NaN"),
        (X, ["a", "b", "a", np.nan] * 5, {}, "missing value"),
        (X, pd.Series(["a", "b", "a", None] * 5), {}, "missing value"),
        (X, ["a"] * 20, {}, "constant.*one class"),
        (X, pd.to_timedelta(X[:, 0], unit="D"), {}, "dates or durations"),
        (X, Y, {"scoring": ["accuracy", "f1"]}, "scoring"),
        (X, Y[1:], {}, "inconsistent numbers"),
        (X, 1e200 * X[:, 0], {}, "Rescale y"),
        (X, ["a", "b"] * 10, {"target_type": "continuous"}, "holds text"),
        (X[:2], [0, 1], {}, "2 sample"),
        (X[:5], [0, 1, 0, 1, 0], {"criterion": "min"}, "Too few rows"),
        (0 * X + 0.1, Y, {}, "Every column of X is constant"),
        (0 * X + 0.1, Y, {"criterion": "min"}, "Every column of X is constant"),
        (X, Y, {"criterion": "AIC"}, "criterion must be one of"),
        (X, Y, {"target_type": "class"}, "target_type must be one of"),
        (X, Y, {"min_features": 6}, "largest model on the lasso path has 5"),
        (
            X,
            Y,
            {"min_features": 6, "criterion": "min"},
            "largest model on the lasso path has 5",
        ),
        (X, Y, {"min_features": 3, "max_features": 2}, "min_features"),
        (X, Y, {"noise_variance": 0}, "noise_variance"),
        (X, Y, {"size_penalty": np.nan}, "size_penalty"),
        (X, Y, {"cv": 1}, "cv"),
        (X, Y, {"criterion": "min", "scoring": "acuracy"}, "scoring"),
        (X, Y, {"criterion": "min", "size_penalty": lambda d: -d}, "non-decreasing"),
        (
            X,
            X[:, 0],
            {"criterion": "min", "estimator": RidgeClassifier()},
            "read as continuous",
        ),
    ],
)
def test_errors_name_the_cause(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        LassoPathSelector(**options).fit(X, y)


def test_wrong_width_later():
    with pytest.raises(ValueError, match="4 features"):
        LassoPathSelector().fit(X, Y).transform(X[:, 1:])
    with pytest.raises(ValueError, match="4 features"):
        LassoPathRegressor().fit(X, Y).predict(X[:, 1:])


def test_candidates_end_where_the_path_first_passes_max_features():
    X, y = linear(30, 90)
    sizes = lars_supports(X, y).sum(axis=1)  # of each segment; they fall back at times
    for most in range(1, sizes.max()):
        bounded = LassoPathSelector("aicc", max_features=most).fit(X, y)
        assert len(bounded.results_["alpha"]) == (sizes > most).argmax()


@pytest.mark.parametrize("dtype", [np.float32, np.float64, object])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_predict_refuses_bad_values_in_unused_columns(value, dtype):
    X, y = linear()
    model = LassoPathRegressor("ebic").fit(X, y)
    X[3, model.support_.argmin()] = value
    with pytest.raises(ValueError, match=r"X contains (NaN|infinity)"):
        model.predict(X.astype(dtype))
