import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge, RidgeClassifier

from skmodelsel import LassoPathSelector
from skmodelsel._data.target import read_target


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


@pytest.mark.parametrize("n_values", [7, 12, 40])
@pytest.mark.parametrize("n_features", [8, 300])
@pytest.mark.parametrize("warp", [np.positive, np.exp])
def test_the_data_decide_between_classes_and_scores(warp, n_features, n_values):
    rng = np.random.default_rng(n_values)
    y, X = np.arange(240) % n_values, rng.normal(size=(240, n_features))
    scores, classes = X.copy(), X.copy()
    scores[:, :3] += 3 * y[:, None] / n_values
    classes[:, :8] += 1.5 * rng.normal(size=(n_values, 8))[y]
    for X, kind in [(scores, "continuous"), (classes, "classes")]:
        selector = LassoPathSelector("aicc", max_features=9).fit(warp(X), y)
        assert selector.target_type_ == kind


def test_six_values_are_classes_whatever_the_trend():
    y = np.arange(120) % 6
    X = y[:, None] + np.random.default_rng(0).normal(size=(120, 3))
    assert LassoPathSelector().fit(X, y).target_type_ == "classes"


def test_rare_counts_and_rare_flags_are_no_evidence_of_classes():
    rng = np.random.default_rng(0)
    X = 1.0 * (rng.random((600, 200)) < 0.004)
    X[:, 0] = rng.normal(size=600)
    y = rng.poisson(np.exp(1 + 0.6 * X[:, 0]))
    assert LassoPathSelector("aicc").fit(X, y).target_type_ == "continuous"


@pytest.mark.parametrize("kind", ["classes", "continuous"])
def test_target_type_overrules(kind):
    assert fit(list(range(21)) * 2, target_type=kind).target_type_ == kind


def test_a_classifier_makes_whole_numbers_classes():
    selector = fit(list(range(21)) * 2, estimator=RidgeClassifier())
    assert selector.target_type_ == "classes"


def test_a_regressor_makes_whole_numbers_continuous():
    assert fit([1, 2, 3] * 5, estimator=Ridge()).target_type_ == "continuous"


def test_numbers_held_as_text_warn():
    with pytest.warns(UserWarning, match="If they are numbers"):
        fit(np.linspace(0, 1, 40).astype(str))


@pytest.mark.parametrize("n_rows", [110, 1000])
@pytest.mark.parametrize("effect", [0, 0.4])
@pytest.mark.parametrize("shape", [1.2, 100])
def test_counts_are_not_classes(shape, effect, n_rows):
    for rng in map(np.random.default_rng, range(15)):
        X = 1.0 * (rng.random((n_rows, 20)) < np.linspace(0.03, 0.5, 20))
        y = rng.poisson(rng.gamma(shape, np.exp(1.5 + effect * X[:, -1]) / shape))
        assert read_target(y, "auto", X.copy).kind == "continuous"


def test_classes_numbered_by_size_are_still_classes():
    rng = np.random.default_rng(0)
    y = np.arange(10).repeat(100 // np.arange(1, 11))
    X = rng.normal(size=(10, 20))[y] + rng.normal(size=(len(y), 20))
    assert read_target(y, "auto", X.copy).kind == "classes"


def test_blocks_of_columns_share_one_chance_of_a_false_alarm(monkeypatch):
    tables, y = np.random.default_rng(0).normal(size=(12, 300, 60)), np.arange(300) % 30
    expected = [read_target(y, "auto", X.copy).kind for X in tables]
    monkeypatch.setattr("skmodelsel._data.numbering.CELLS_PER_BLOCK", 1)
    assert [read_target(y, "auto", X.copy).kind for X in tables] == expected
