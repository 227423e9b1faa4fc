import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from skmodelsel import (
    HaarWaveletTransformer,
    LassoPathRegressor,
    LassoPathSelector,
    compare_criteria,
)
from skmodelsel._lasso.builder import LassoBuilder
from tests.data.test_folds import patients
from tests.samples import classes, linear
from tests.selection.test_selector import CRITERIA


def test_equals_cross_validating_each_pipeline():
    X, y = linear(45, 70)
    X = pd.DataFrame(X, index=np.arange(45)[::-1]).add_prefix("x")
    options = {"scoring": "neg_mean_absolute_error", "cv": KFold(3)}
    table = compare_criteria(
        X,
        y,
        criteria=CRITERIA,
        transformer=StandardScaler(),
        selector=LassoPathSelector(max_features=9),
        estimator=Ridge(),
        **options,
    )
    for criterion in CRITERIA:
        model = make_pipeline(
            StandardScaler(), LassoPathSelector(criterion, max_features=9), Ridge()
        )
        runs = cross_validate(model, X, y, return_estimator=True, **options)
        rows = table["criterion"] == criterion
        assert_array_equal(table["fold"][rows], range(3))
        assert_allclose(table["score"][rows], runs["test_score"])
        for name in ("n_features", "alpha", "l1_norm"):
            assert_allclose(
                table[name][rows],
                [getattr(run[1], f"{name}_") for run in runs["estimator"]],
            )


def test_each_path_is_traced_once(monkeypatch):
    calls, trace = [], LassoBuilder.trace
    monkeypatch.setattr(LassoBuilder, "trace", lambda *a: calls.append(1) or trace(*a))
    X, y = classes(60, 128)
    compare_criteria(
        X.reshape(60, 2, 64),
        y,
        criteria=CRITERIA[::-1],
        transformer=HaarWaveletTransformer(),
        cv=3,
    )
    assert len(calls) == 3 * (1 + 3 * 5)


def test_groups_reach_the_outer_folds():
    X, y, groups = patients()
    assert compare_criteria(X, y)["score"].mean() > 0.95
    assert compare_criteria(X, y, groups=groups)["score"].mean() < 0.8


def test_misspelt_criterion():
    with pytest.raises(ValueError, match="criteria must be one of"):
        compare_criteria(*classes(), criteria=["aic", "mni"])


def test_a_regressor_is_scored_by_its_own_predictions():
    X, y = linear()
    table = compare_criteria(
        X, y, criteria="bic", selector=LassoPathRegressor(), cv=KFold(3)
    )
    assert_allclose(
        table["score"],
        cross_validate(LassoPathRegressor("bic"), X, y, cv=KFold(3))["test_score"],
    )


def test_groups_reach_the_inner_folds():
    X, y, groups = patients()
    table = compare_criteria(X, y, criteria="min", cv=GroupKFold(3), groups=groups)
    expected = [
        LassoPathSelector("min").fit(X[train], y[train], groups=groups[train]).alpha_
        for train, _ in GroupKFold(3).split(X, y, groups)
    ]
    assert_allclose(table["alpha"], expected)


def test_groups_are_routed_to_the_transformer_and_the_estimator():
    X, y, groups = patients()
    with config_context(enable_metadata_routing=True):
        table = compare_criteria(
            X,
            y,
            criteria="aicc",
            transformer=LassoPathSelector("min", cv=GroupKFold(2)),
            estimator=GridSearchCV(RidgeClassifier(), {}, cv=GroupKFold(2)),
            groups=groups,
        )
    assert table["score"].mean() < 0.8


@pytest.mark.parametrize("selector", [None, LassoPathSelector(min_features=0)])
def test_a_continuous_target_is_scored_by_the_lassos_predictions(selector):
    X, y = linear(p=12)
    X *= np.logspace(0, 5, 12)
    table = compare_criteria(
        X, y, criteria=["min", "cv"], selector=selector, cv=KFold(3)
    )
    expected = [
        cross_validate(LassoPathRegressor(name), X, y, cv=KFold(3))["test_score"]
        for name in ("min", "cv")
    ]
    assert_allclose(table["score"], np.ravel(expected))


@pytest.mark.parametrize("container", [pd.DataFrame, pl.from_pandas, pa.table])
def test_the_splitter_and_the_transformer_get_the_users_frame(container):
    X, y = classes(p=5)
    frame, seen = container(pd.DataFrame(X).add_prefix("x")), []

    class Spy(KFold):
        def split(self, X, y, groups):
            seen.append(X)
            return super().split(X)

    transformer = FunctionTransformer(lambda X: seen.append(X) or np.asarray(X))
    table = compare_criteria(frame, y, transformer=transformer, cv=Spy(3))
    assert seen[0] is frame
    assert {type(each) for each in seen} == {type(frame)}
    assert_array_equal(table["score"], compare_criteria(X, y, cv=KFold(3))["score"])


def test_a_frozen_transformer():
    X, y = classes(p=16)
    frozen = FrozenEstimator(HaarWaveletTransformer().fit(X))
    assert_array_equal(
        compare_criteria(X, y, transformer=frozen)["score"],
        compare_criteria(frozen.transform(X), y)["score"],
    )
