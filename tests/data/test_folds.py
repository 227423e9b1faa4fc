import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import balanced_accuracy_score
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

from skmodelsel import LassoPathSelector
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
