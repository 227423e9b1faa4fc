import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LassoLars, LinearRegression, RidgeClassifier, lars_path
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    RepeatedKFold,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skmodelsel import ForwardSelector, LassoPathRegressor, LassoPathSelector
from skmodelsel._paths.error_curve import ErrorCurve, add_curves
from tests.samples import classes, linear


def fold_errors(X, y, folds, alphas):
    """Each fold's mean squared error at each alpha, from scikit-learn's path."""
    errors = []
    for train, test in folds.split(X):
        scaler, mean = StandardScaler().fit(X[train]), y[train].mean()
        knots, _, coefs = lars_path(
            scaler.transform(X[train]), y[train] - mean, method="lasso"
        )
        residuals = (y[test] - mean)[:, None] - scaler.transform(X[test]) @ coefs
        between = [np.interp(-alphas, -knots, row) for row in residuals]
        errors.append(np.mean(np.square(between), axis=0))
    return np.array(errors)


@pytest.mark.parametrize("shape", [(30, 5), (30, 70), (250, 12)])
@pytest.mark.parametrize("seed", range(3))
def test_curve_and_minimum_equal_brute_force(shape, seed):
    X, y = linear(*shape, seed, noise=2)
    folds = RepeatedKFold(n_repeats=3 if len(X) < 100 else 1, random_state=0)
    model = LassoPathRegressor("cv").fit(X, y)
    results = model.results_
    errors = fold_errors(X, y, folds, results["alpha"])
    assert_allclose(results["risk"], errors.mean(axis=0), rtol=1e-6)
    assert_allclose(results["risk_std"], errors.std(axis=0), rtol=1e-5)
    assert_allclose(results["risk_se"], errors.std(axis=0) / 2, rtol=1e-5)
    grid = np.linspace(results["alpha"][0], 0, 5000)
    least = fold_errors(X, y, folds, grid).mean(axis=0).min()
    assert (
        least * (1 - 1e-4) < results["risk"][model.best_index_] <= least * (1 + 1e-12)
    )


def test_classes_add_their_errors():
    X, y = classes(45, 8, n_classes=3)
    results = LassoPathSelector("cv", cv=LeaveOneOut()).fit(X, y).results_
    errors = sum(
        fold_errors(X, np.where(y == label, 1.0, -1), LeaveOneOut(), results["alpha"])
        for label in range(3)
    )
    assert_allclose(results["risk"], errors.mean(axis=0))
    assert_allclose(results["risk_se"], errors.std(axis=0, ddof=1) / np.sqrt(45))


@pytest.mark.parametrize("seed", range(5))
def test_one_standard_error(seed):
    X, y = linear(seed=seed)
    best, sparse = (LassoPathRegressor(name).fit(X, y) for name in ("cv", "cv_1se"))
    risk, error, sizes = (best.results_[c] for c in ("risk", "risk_se", "n_features"))
    is_near = risk <= (risk + error)[best.best_index_]
    assert is_near[sparse.best_index_]
    assert sparse.n_features_ == sizes[is_near].min() < best.n_features_


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_of_y(unit):
    X, y = linear()
    plain, scaled = (
        LassoPathRegressor("cv_1se", cv=KFold()).fit(X, t) for t in (y, unit * y)
    )
    assert_allclose(scaled.coef_ / unit, plain.coef_, atol=1e-9)


@given(st.integers(0, 2**32 - 1), st.integers(1, 6))
def test_curves_add_exactly_between_their_knots(seed, n_curves):
    rng, grid = np.random.default_rng(seed), np.linspace(-1, 11, 97)
    curves, expected = [], 0
    for _ in range(n_curves):
        knots = np.unique(rng.integers(0, 11, rng.integers(1, 6))).astype(float)
        residuals = rng.normal(size=len(knots))
        curves.append(ErrorCurve(knots, residuals**2, np.diff(residuals) ** 2))
        expected += np.interp(grid, knots, residuals) ** 2
    total = add_curves(curves)
    assert_allclose(total.at(grid), expected, atol=1e-12)
    places = np.append(total.knots, total.turning_points())
    assert total.at(places).min() <= expected.min() + 1e-12


def test_unequal_folds_count_by_their_rows():
    X, y = linear(p=6)
    folds = PredefinedSplit(np.repeat([0, 1, 2], [5, 15, 40]))
    results = LassoPathRegressor("cv", cv=folds).fit(X, y).results_
    errors = fold_errors(X, y, folds, results["alpha"])
    assert_allclose(results["risk"], [5, 15, 40] @ errors / 60)
    variances = np.cov(errors.T, aweights=[5, 15, 40], bias=True).diagonal()
    assert_allclose(results["risk_std"] ** 2, variances)


@pytest.mark.parametrize(
    "criterion", ["cv", "cv_1se", "min", "aic", "aicc", "bic", "ebic"]
)
@pytest.mark.parametrize("n_effects", [5, 150])
def test_stopping_early_changes_no_choice(criterion, n_effects):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(420, 420))
    y = X[:, :n_effects].sum(axis=1) + rng.normal(size=420)
    early, late = (
        LassoPathRegressor(criterion, early_stopping=flag).fit(X, y)
        for flag in (True, False)
    )
    assert_allclose(early.coef_, late.coef_, atol=1e-9)
    assert n_effects > 5 or len(early.results_["alpha"]) < len(late.results_["alpha"])


@pytest.mark.parametrize("criterion", ["cv", "min"])
def test_one_odd_row_does_not_end_the_search(criterion):
    rng = np.random.default_rng(1)
    X, effects = rng.normal(size=(300, 200)), np.zeros(200)
    effects[:150] = np.linspace(0.3, 0.15, 150)
    effects[0] += 3
    # The stronger half of the effects mispredicts this row until the rest come in.
    X[0, 1:75] += 20
    X[0, 75:150] -= 20 * effects[1:75].sum() / effects[75:].sum()
    y = X @ effects + 0.1 * rng.normal(size=300)
    assert LassoPathRegressor(criterion).fit(X, y).support_[:150].all()


@pytest.mark.parametrize(
    ("n_factors", "seed", "criterion"), [(40, 3, "min"), (80, 2, "cv"), (80, 2, "aic")]
)
def test_a_signal_behind_common_factors_is_found(n_factors, seed, criterion):
    rng = np.random.default_rng(seed)
    own = rng.normal(size=(1300, 280))
    common = rng.normal(size=(1300, n_factors)) @ rng.normal(size=(n_factors, 280))
    X = common + 0.05 * own
    y = 0.05 * X[:, :3].sum(axis=1) + own[:, :20].sum(axis=1)
    model = LassoPathRegressor(criterion).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.3


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("wild", [-999, 999])
@pytest.mark.parametrize("model", [LassoPathRegressor, ForwardSelector])
def test_a_wild_row_counts_with_its_lesser_error(model, wild, store):
    X, y = linear(40, 4)
    X, split = np.where(X > 0.5, X, 0), [(np.arange(2, 40), np.arange(2))]
    X[:2, 0], y[1] = wild, 2 * wild  # a slip of the pen, and a true extreme
    results = model(cv=split).fit(store(X), y).results_
    plain = LinearRegression().fit(X[2:], y[2:])
    edge = X[2:, 0].max() * (wild > 0)
    errors = (plain.predict([[edge, *X[0, 1:]], X[1]]) - y[:2]) ** 2
    assert results["risk"][-1] == pytest.approx(errors.mean())


@pytest.mark.parametrize("criterion", ["cv", "cv_1se"])
def test_a_scorer_rates_the_knots(criterion):
    X, y = linear(120, 9, noise=3)
    options = {"scoring": "neg_median_absolute_error", "cv": KFold(3)}
    model = LassoPathRegressor(criterion, **options).fit(X, y)
    lassos = [
        make_pipeline(StandardScaler(), LassoLars(a)) for a in model.results_["alpha"]
    ]
    risks = -np.array([cross_val_score(each, X, y, **options) for each in lassos])
    assert_allclose(model.results_["risk"], risks.mean(axis=1))
    best = risks[risks.mean(axis=1).argmin()]
    limit = best.mean() + (criterion == "cv_1se") * best.std(ddof=1) / 3**0.5
    assert model.best_index_ == (risks.mean(axis=1) <= limit).argmax()


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc_ovr", "neg_log_loss"])
def test_a_selector_is_scored_as_a_classifier(scoring, n_classes):
    X, y = classes(120, 6, n_classes)
    y = np.array(["c", "a", "b"])[y]
    risk = ForwardSelector(scoring=scoring, cv=KFold(3)).fit(X, y).results_["risk"]
    plain = cross_val_score(RidgeClassifier(1e-9), X, y, cv=KFold(3)).mean()
    assert risk.min() < risk[0]
    assert scoring != "accuracy" or risk[-1] == pytest.approx(1 - plain)
