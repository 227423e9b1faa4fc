import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

from skmodelsel import LassoPathSelector


def fit(y, **options):
    X = np.random.default_rng(0).normal(size=(len(y), 3))
    return LassoPathSelector(**options).fit(X, y)


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        (list("abcdefghijkl"), "classes"),
        ([True, False] * 6, "classes"),
        (pd.Series([True, False] * 6, dtype="boolean"), "classes"),
        (pd.Series(np.arange(30) / 7, dtype="category"), "classes"),
        ([0.25, 0.5] * 6, "classes"),
        (list(range(20)) * 2, "classes"),
        ([1.0, 5.0, 9.0] * 2, "classes"),
        (pd.Series([1, 2, 3] * 4, dtype=object), "classes"),
        (list(range(20)) + list(range(19)), "continuous"),
        ([0.5, 1.5, 2.5] * 6, "continuous"),
        (list(range(0, 42, 2)) * 2, "continuous"),
        (list(range(21)) + list(range(20)) * 2, "continuous"),
        (load_diabetes().target, "continuous"),
    ],
)
def test_auto(y, kind):
    assert fit(y).target_type_ == kind


def test_ambiguous_target_asks():
    y = list(range(21)) * 2
    with pytest.raises(ValueError, match="target_type"):
        fit(y)
    for kind in ("classes", "continuous"):
        assert fit(y, target_type=kind).target_type_ == kind


def test_a_regressor_makes_whole_numbers_continuous():
    assert fit([1, 2, 3] * 5, estimator=Ridge()).target_type_ == "continuous"
