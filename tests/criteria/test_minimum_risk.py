import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from skmodelsel import HaarWaveletTransformer, LassoPathSelector
from skmodelsel._criteria.neighbor_risk import NeighborRisk
from skmodelsel._data.target import read_target
from skmodelsel.datasets import make_noisy_waves
from tests.oracles import first_with, lars_supports, shared_credit_error
from tests.samples import classes, linear


def brute_force_scores(X, y, selector, estimator, scoring, folds):
    scores = []
    for train, test in folds.split(X, y):
        rows = train if selector.refit_path else slice(None)
        supports = lars_supports(X[rows], y[rows])
        masks = [first_with(supports, size) for size in selector.results_["n_features"]]
        scores.append(
            [
                get_scorer(scoring)(
                    estimator.fit(X[train][:, mask], y[train]),
                    X[test][:, mask],
                    y[test],
                )
                for mask in masks
            ]
        )
    return np.array(scores)


@pytest.mark.parametrize("refit_path", [True, False])
@pytest.mark.parametrize("scales", [1, np.logspace(-6, 6, 300)])
def test_risk_equals_brute_force(refit_path, scales):
    X, y = classes(50, 300)
    X *= scales
    selector = LassoPathSelector(
        "min", refit_path=refit_path, early_stopping=False
    ).fit(X, y)
    folds = StratifiedKFold(shuffle=True, random_state=0)
    neighbors = KNeighborsClassifier(algorithm="kd_tree")
    risks = 1 - brute_force_scores(X, y, selector, neighbors, "accuracy", folds)
    assert_array_equal(selector.results_["n_features"], range(1, 50))
    assert_allclose(selector.results_["risk"], risks.mean(axis=0), atol=1e-14)
    assert_allclose(selector.results_["risk_std"], risks.std(axis=0), atol=1e-14)
    size = selector.n_features_
    assert size == 1 + np.argmin(
        (risks.mean(axis=0) + 0.001 * np.arange(1, 50)).round(12)
    )
    assert_array_equal(selector.get_support(), first_with(lars_supports(X, y), size))
    if refit_path:
        kept = [
            first_with(lars_supports(X[train], y[train]), size)
            for train, _ in folds.split(X, y)
        ]
        assert_allclose(selector.selection_frequency_, np.mean(kept, axis=0))


def test_continuous_risk_is_pooled_and_relative_to_the_variance():
    X, y = linear(53, 12)
    selector = LassoPathSelector("min").fit(X, y)
    folds = KFold(shuffle=True, random_state=0)
    scores = brute_force_scores(
        X, y, selector, KNeighborsRegressor(), "neg_mean_squared_error", folds
    )
    assert_allclose(
        selector.results_["risk"],
        -np.average(scores, 0, [11, 11, 11, 10, 10]) / y.var(),
    )


@pytest.mark.parametrize(
    ("estimator", "scoring", "offset"),
    [
        (RidgeClassifier(), None, 1),
        (RidgeClassifier(), "roc_auc", 1),
        (RidgeClassifier(), get_scorer("f1"), 1),
        (None, "balanced_accuracy", 1),
        (None, "neg_brier_score", 0),
        (Ridge(), "neg_mean_absolute_error", 0),
    ],
)
def test_any_estimator_and_scorer(estimator, scoring, offset):
    X, y = classes(60, 8, n_classes=3)
    y, folds = (y == 0).astype(int), StratifiedKFold(3)
    selector = LassoPathSelector(
        "min", estimator=estimator, scoring=scoring, cv=folds
    ).fit(X, y)
    scores = brute_force_scores(
        X,
        y,
        selector,
        estimator or KNeighborsClassifier(),
        scoring or "accuracy",
        folds,
    )
    assert_allclose(selector.results_["risk"], offset - scores.mean(axis=0))


@given(
    st.integers(0, 2**32 - 1),
    st.integers(1, 6),
    st.sampled_from([(1, 0), (0.1, 1e6), (1e-200, 0), (1e200, 0)]),
)
def test_ties_share_the_credit_in_any_units(seed, k, units):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (20, 5)) * rng.choice([1, 100], 5)
    target = read_target(rng.permutation(np.arange(20) % 3), "classes")
    masks, (train, test) = rng.random((8, 5)) < 0.5, np.split(np.arange(20), [14])
    [task] = NeighborRisk(X * units[0] + units[1], target, k).tasks(
        (train, test), np.arange(5), masks
    )
    y = target.codes
    errors = [
        shared_credit_error(X[train][:, m], y[train], X[test][:, m], y[test], k)
        for m in masks
    ]
    assert_allclose(task(), np.divide(errors, 6), atol=1e-14)


@pytest.mark.parametrize("size_penalty", [0, 0.001, 0.02, lambda size: 1e-5 * size**2])
@pytest.mark.parametrize("n_classes", [2, 5])
def test_early_stopping_never_changes_the_choice(size_penalty, n_classes):
    X, y = classes(120, 300, n_classes)
    early, late = (
        LassoPathSelector("min", size_penalty=size_penalty, early_stopping=flag).fit(
            X, y
        )
        for flag in (True, False)
    )
    assert_array_equal(early.get_support(), late.get_support())
    for name, column in early.results_.items():
        assert_allclose(column, late.results_[name][: len(column)], rtol=1e-12)
    if size_penalty == 0.02:
        assert len(early.results_["risk"]) < len(late.results_["risk"]) / 3


def test_unbounded_score_is_not_stopped_early():
    def rewards_size(model, X, y):
        return 1 if X.shape[1] < 35 else 2

    assert (
        LassoPathSelector("min", scoring=rewards_size, cv=2)
        .fit(*classes(100))
        .n_features_
        == 35
    )


def test_pure_noise_shows_no_skill():
    y, risks = np.arange(100) % 2, []
    for seed in range(10):
        selector = LassoPathSelector("min").fit(
            np.random.default_rng(seed).normal(size=(100, 1024)), y
        )
        risks.append(selector.results_["risk"][selector.best_index_])
    assert np.mean(risks) > 0.33


@pytest.mark.parametrize(
    ("noise", "max_risk"), [(0.7, 0.025), (1.0, 0.025), (1.3, 0.035), (1.6, 0.05)]
)
def test_findings_of_the_paper(noise, max_risk):
    outcomes = []
    for seed in range(50):
        X, y = make_noisy_waves(300, uniform_noise=noise, random_state=seed)
        for criterion in ("min", "bic", "aic"):
            selector = LassoPathSelector(criterion)
            model = make_pipeline(
                HaarWaveletTransformer(1), selector, KNeighborsClassifier()
            )
            risk = 1 - model.fit(X[:100], y[:100]).score(X[100:], y[100:])
            outcomes.append([selector.l1_norm_, selector.n_features_, risk])
    norms, sizes, risks = np.reshape(outcomes, (-1, 3, 3)).mean(axis=0).T
    assert norms[0] <= norms[1] <= norms[2]
    assert sizes[0] <= 45
    assert sizes[1] >= 60
    assert risks[0] <= max_risk


def test_an_outlier_does_not_tie_the_other_rows():
    X, y = classes(p=4)
    risks = []
    for outlier in (1e5, 1e20):
        X[0, 0] = outlier
        risks.append(LassoPathSelector("min").fit(X, y).results_["risk"][-1])
    assert risks[1] == pytest.approx(risks[0], abs=1 / 60)  # its own row may differ
