import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from skmodelsel import LassoPathClassifier, LassoPathSelector
from skmodelsel._data.folds import make_folds
from skmodelsel._data.target import read_target
from tests.samples import classes


def patients():
    """Rows that identify their patient, whose label is unrelated to them."""
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    X = rng.normal(size=(30, 20))[groups] + 0.01 * rng.normal(size=(240, 20))
    return X, groups % 2, groups


def least_risk(selector):
    return selector.results_["risk"].min()


@pytest.mark.parametrize("cv", [5, GroupKFold(), LeaveOneGroupOut()])
@pytest.mark.parametrize("target_type", ["classes", "continuous"])
def test_groups_stop_the_leak(cv, target_type):
    X, y, groups = patients()
    selector = LassoPathSelector("min", target_type=target_type)
    with pytest.warns(UserWarning, match="pass groups"):
        assert least_risk(selector.fit(X, y)) < 0.02
    assert (
        least_risk(
            selector.set_params(cv=cv).fit(X, y, groups=groups.astype(str).tolist())
        )
        > 0.2
    )


def test_groups_are_routed_through_a_search():
    X, y, groups = patients()
    model = make_pipeline(LassoPathSelector("min"), KNeighborsClassifier())
    search = GridSearchCV(
        model,
        {"lassopathselector__cv": [3, GroupKFold(3)]},
        cv=GroupKFold(3),
        error_score="raise",
    )
    with config_context(enable_metadata_routing=True):
        search.fit(X, y, groups=groups)
    assert least_risk(search.best_estimator_[0]) > 0.2
    assert least_risk(model.fit(X, y, lassopathselector__groups=groups)[0]) > 0.2


def test_small_class_lowers_the_number_of_folds():
    X, y = classes()
    y[:3] = 2
    three = StratifiedKFold(3, shuffle=True, random_state=0)
    lowered, explicit = (
        LassoPathSelector("min", cv=cv).fit(X, y) for cv in (5, three.split(X, y))
    )
    assert_array_equal(lowered.results_["risk"], explicit.results_["risk"])


@pytest.mark.parametrize("estimator", [None, RidgeClassifier()])
def test_class_of_one_is_always_missed(estimator):
    X, y = classes(p=6)
    X[:, 0], y[0] = X[:, 0] + 100 * y, 2
    selector = LassoPathSelector("min", estimator=estimator).fit(X, y)
    assert least_risk(selector) == pytest.approx(1 / 60)


@pytest.mark.parametrize("estimator", [None, RidgeClassifier()])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_folds_that_lack_a_class(estimator, n_classes):
    X, y = classes(p=6, n_classes=n_classes)
    order = y.argsort()
    selector = LassoPathSelector("min", estimator=estimator, cv=KFold(n_classes))
    assert least_risk(selector.fit(X[order], y[order])) == pytest.approx(1)


@pytest.mark.parametrize("estimator", [None, KNeighborsClassifier()])
def test_balanced_accuracy_over_folds_of_one_class(estimator):
    X, y = classes(p=4, n_classes=4)
    y, folds = y == 0, LeaveOneOut()
    selector = LassoPathSelector(
        "min",
        estimator=estimator,
        scoring="balanced_accuracy",
        cv=folds,
        min_features=4,
    )
    guesses = cross_val_predict(KNeighborsClassifier(), X, y, cv=folds)
    assert least_risk(selector.fit(X, y)) == pytest.approx(
        1 - balanced_accuracy_score(y, guesses)
    )


def test_groups_are_routed_to_an_inner_search():
    X, y, groups = patients()
    search = GridSearchCV(
        KNeighborsClassifier(), {}, cv=GroupKFold(2), error_score="raise"
    )
    selector = LassoPathSelector("min", estimator=search, max_features=2, cv=2)
    with config_context(enable_metadata_routing=True):
        assert least_risk(selector.fit(X, y, groups=groups)) > 0.2


@pytest.mark.parametrize("labels", [[1, 2, np.nan], ["a", "b", None], ["a", "b", 3]])
def test_missing_groups(labels):
    with pytest.raises(ValueError, match="groups has missing values"):
        LassoPathSelector("cv").fit(*classes(), groups=pd.Series(labels * 20))


def test_groups_with_a_rare_class_are_spread_over_the_folds():
    groups = np.arange(400) // 4
    target = read_target(np.arange(400) % 80 == 0, "classes")
    for seed in range(5):
        folds = make_folds(5, None, target, groups, None, seed)
        assert [target.labels[fold.test].sum() for fold in folds] == [1] * 5
        assert [len(set(groups[fold.test])) for fold in folds] == [20] * 5


def test_a_class_that_one_group_alone_has():
    rng, y = np.random.default_rng(0), np.arange(1180) % 3
    X = rng.normal(size=(1180, 10)) + 3 * np.eye(10)[y]
    groups = np.where(y[:180] == 2, 0, 1 + np.arange(180) // 30)
    model = LassoPathClassifier().fit(X[:180], y[:180], groups=groups)
    assert log_loss(y[180:], model.predict_proba(X[180:])) < 0.13
