import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LassoLars, Ridge, RidgeClassifier, lars_path
from sklearn.metrics import balanced_accuracy_score, get_scorer, make_scorer
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from skmodelsel import HaarWaveletTransformer, LassoPathRegressor, LassoPathSelector
from skmodelsel._criteria.neighbor_risk import NeighborRisk
from skmodelsel._data.folds import Fold
from skmodelsel._data.target import read_target
from skmodelsel._data.training import TrainingSet
from skmodelsel._paths.interface import Extent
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
    data = TrainingSet(X * units[0] + units[1], target, None, None, None)
    [task] = NeighborRisk(data, k).tasks(
        Fold(train, test), None, None, (np.arange(5), masks)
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


def rewards_size(model, X, y):
    return 1 if X.shape[1] < 35 else 2


class RewardsSize(RidgeClassifier):
    score = rewards_size


@pytest.mark.parametrize(
    "options",
    [
        {"scoring": rewards_size},
        {"estimator": RewardsSize()},
        {"estimator": make_pipeline(StandardScaler(), RewardsSize())},
        {"estimator": GridSearchCV(RewardsSize(), {}, cv=2)},
        {"estimator": GridSearchCV(RidgeClassifier(), {}, scoring=rewards_size, cv=2)},
    ],
)
def test_unbounded_score_is_not_stopped_early(options):
    selector = LassoPathSelector("min", cv=2, **options).fit(*classes(100))
    assert selector.n_features_ == 35


@pytest.mark.parametrize(
    ("estimator", "scoring", "stops"),
    [
        (RidgeClassifier(), "mutual_info_score", False),
        (RidgeClassifier(), get_scorer("mutual_info_score"), False),
        (RidgeClassifier(), get_scorer("f1_macro"), True),
        (make_pipeline(StandardScaler(), KNeighborsClassifier()), None, True),
    ],
)
def test_only_scores_known_to_be_bounded_stop_early(estimator, scoring, stops):
    selector = LassoPathSelector(
        "min", estimator=estimator, scoring=scoring, size_penalty=0.3, cv=2
    )
    assert (len(selector.fit(*classes(p=9)).results_["risk"]) < 9) == stops


def test_a_scorer_by_name_or_as_an_object():
    scorers = [
        "neg_mean_absolute_error",
        get_scorer("neg_mean_absolute_error"),
        make_scorer(lambda y, guess: np.abs(y - guess).mean(), greater_is_better=False),
    ]
    by_name, *others = (
        LassoPathSelector("min", estimator=Ridge(), scoring=scoring, max_features=5)
        .fit(*linear())
        .results_["risk"]
        for scoring in scorers
    )
    assert_allclose(others, [by_name] * 2)


def test_alpha_is_near_the_lower_end_of_its_segment():
    X, y = linear(p=6)
    knots = lars_path(scale(X), y - y.mean(), method="lasso")[0]
    alphas = LassoPathSelector("min", size_penalty=0).fit(X, y).results_["alpha"]
    assert_allclose(alphas, knots[1:] + (knots[:-1] - knots[1:]) / 20, atol=1e-12)


def test_ties_go_to_the_smaller_model():
    X, y = classes(p=8)
    X[:, 0] += 100 * y
    selector = LassoPathSelector("min", size_penalty=0, early_stopping=False).fit(X, y)
    assert selector.results_["risk"].tolist() == [0] * 8
    assert selector.n_features_ == 1


@pytest.mark.parametrize("scoring", [None, "neg_mean_absolute_error"])
def test_a_regressor_measures_its_own_predictions(scoring):
    X, y = linear(60, 6)
    model = LassoPathRegressor("min", cv=KFold(3), scoring=scoring, size_penalty=0)
    errors = []
    for train, test in KFold(3).split(X):
        knots = lars_path(scale(X[train]), y[train] - y[train].mean())[0]
        alphas = [knots[0], *(knots[1:] + (knots[:-1] - knots[1:]) / 20)]
        lassos = [make_pipeline(StandardScaler(), LassoLars(alpha)) for alpha in alphas]
        errors.append(
            [m.fit(X[train], y[train]).predict(X[test]) - y[test] for m in lassos]
        )
    losses = np.abs(errors) if scoring else np.square(errors) / y.var()
    assert_allclose(model.fit(X, y).results_["risk"], losses.mean(axis=(0, 2)))
    peer = make_pipeline(StandardScaler(), LassoLars(model.alpha_)).fit(X, y)
    assert_allclose(model.predict(X), peer.predict(X))


@pytest.mark.parametrize("estimator", [None, RidgeClassifier(), GaussianNB()])
@pytest.mark.parametrize("n_rare_classes", [1, 2])
def test_a_rare_class_keeps_its_features(estimator, n_rare_classes):
    X, y = np.random.default_rng(3).normal(size=(1500, 25)), np.zeros(1500, dtype=int)
    y[:36] = 1 + np.arange(36) % n_rare_classes
    X[:, :6] += 0.9 * np.array([0, 1, -1])[y, None]
    selector = LassoPathSelector("min", estimator=estimator).fit(X, y)
    assert selector.support_[:6].sum() >= 5
    assert selector.n_features_ <= 12


def test_risk_with_a_rare_class_equals_brute_force():
    X, y = classes(200, 4, n_classes=10)
    y, folds = y == 0, StratifiedKFold(4)
    options = {"criterion": "min", "cv": folds, "min_features": 4}
    area = cross_val_score(RidgeClassifier(), X, y, cv=folds, scoring="roc_auc").mean()
    ridge = LassoPathSelector(estimator=RidgeClassifier(), **options).fit(X, y)
    assert_allclose(ridge.results_["risk"], 1 - area)
    votes = cross_val_predict(
        KNeighborsClassifier(), X, y, cv=folds, method="predict_proba"
    )
    expected = 1 - balanced_accuracy_score(y, votes[:, 1] > y.mean())
    assert_allclose(LassoPathSelector(**options).fit(X, y).results_["risk"], expected)


def test_distances_survive_the_removal_of_a_huge_feature():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 50, (40, 3)) * [1, 1, 10**9 + 7.0], np.arange(40) % 2
    masks = np.array([[1, 0, 0], [1, 1, 1], [1, 1, 0]], dtype=bool)
    data = TrainingSet(X, read_target(y, "classes"), None, None, None)
    fold = Fold(np.arange(30), np.arange(30, 40))
    [task] = NeighborRisk(data, 3).tasks(fold, None, None, (np.arange(3), masks))
    expected = shared_credit_error(X[:30, :2], y[:30], X[30:, :2], y[30:], 3) / 10
    assert task()[2] == pytest.approx(expected)


def test_many_folds_are_not_all_kept():
    X, y = classes(40, 60)
    data = TrainingSet(X, read_target(y, "classes"), None, LeaveOneOut(), None)
    study = LassoPathSelector()._study(data)
    folds = study.data.folds()
    seen = [
        weakref.ref(p) for batch in study.paths(Extent(5), folds)[1] for _, p in batch
    ]
    assert len(seen) == 40
    assert not any(path() for path in seen)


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


def test_a_choice_in_a_later_round():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 150))
    y = X[:, :50] @ np.linspace(1, 2, 50) + rng.normal(size=300)
    early, late = (
        LassoPathRegressor("min", early_stopping=flag).fit(X, y)
        for flag in (True, False)
    )
    assert early.n_features_ == late.n_features_ >= 50
    assert_array_equal(early.selection_frequency_, late.selection_frequency_)
    assert early.selection_frequency_.sum() == pytest.approx(early.n_features_)


@pytest.mark.parametrize("rare_share", [0.5, 0.02])
def test_many_rows_are_sampled_without_bias(rare_share, monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.random(6000) < rare_share
    X = rng.normal(y[:, None], 1, (6000, 4))
    selector = LassoPathSelector("min", size_penalty=0)
    monkeypatch.setattr("skmodelsel._criteria.neighbor_risk.MAX_SCORED_ROWS", 6000)
    exact = selector.fit(X, y).results_["risk"]
    monkeypatch.setattr("skmodelsel._criteria.neighbor_risk.MAX_SCORED_ROWS", 2000)
    sampled = selector.fit(X, y).results_["risk"]
    assert 0 < np.abs(sampled - exact).max() < 0.025


def test_many_classes_side_by_side_give_the_same_paths():
    X, y = classes(200, 300, n_classes=20)
    bounded, free = (
        LassoPathSelector("aicc", max_features=most, early_stopping=False).fit(X, y)
        for most in (120, None)
    )
    rss = bounded.results_["rss"]
    assert_allclose(rss, free.results_["rss"][: len(rss)])


@pytest.mark.filterwarnings("ignore:Variables are collinear")
@pytest.mark.parametrize(
    "estimator", [Ridge(3), RidgeClassifier(), LinearDiscriminantAnalysis()], ids=repr
)
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("p", [10, 70])
def test_closed_forms_equal_refitting(estimator, n_classes, p):
    X, y = classes(50, p, n_classes)
    X[0, 0] = -40
    quick, refitted = (
        LassoPathSelector("min", estimator=each, size_penalty=0, cv=3).fit(X + 9, y)
        for each in (estimator, make_pipeline(estimator))
    )
    assert_allclose(quick.results_["risk"], refitted.results_["risk"], atol=1e-9)


def test_a_metric_of_ones_own_may_have_a_familiar_name():
    def accuracy_score(y, predicted):
        return 0.25

    selector = LassoPathSelector("min", scoring=make_scorer(accuracy_score))
    assert_allclose(selector.fit(*classes(p=4)).results_["risk"], 0.75)
