import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skmodelsel import (
    HaarWaveletTransformer,
    LassoPathRegressor,
    LassoPathSelector,
    compare_criteria,
)
from skmodelsel._criteria import study as problem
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
    calls, trace_rows = [], problem.trace_rows
    monkeypatch.setattr(
        problem, "trace_rows", lambda *args: calls.append(1) or trace_rows(*args)
    )
    X, y = classes(60, 128)
    compare_criteria(
        X.reshape(60, 2, 64),
        y,
        criteria=CRITERIA[::-1],
        transformer=HaarWaveletTransformer(),
        cv=3,
    )
    assert len(calls) == 3 * (1 + 5)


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
