"""Each size at which the code changes its method, moved past one and the same table."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier

import skmodelsel as sms
from tests.crossed.traits import TRAITS

LASSO, FORWARD = sms.LassoPathRegressor(), sms.ForwardSelector()
MIN, CLASSIFIER = sms.LassoPathSelector("min"), sms.LassoPathClassifier()
COUNTED = sms.LassoPathRegressor("bic", weight_type="frequency")
WIDE, TALL = "many columns, few effects", "plain"

# The constant, a value that takes the other side, a model, a table, and by what share
# of y's spread the outputs may differ: rounding, a solver's tolerance, or other folds.
NET = sms.LassoPathRegressor(l1_ratio=0.5)
SWITCHES = [
    ("_criteria.scout.SHORT_PATH", 999, LASSO, WIDE, 1e-9),
    ("_criteria.scout.LOOKAHEAD", 5, LASSO, WIDE, 1e-9),
    ("_criteria.study.MAX_RESUMABLE_CELLS", 0, MIN, WIDE, 0),
    ("_criteria.study.FOLDS_AT_ONCE", 2, LASSO, WIDE, 1e-9),
    ("_criteria.study.FOLDS_AT_ONCE", 2, MIN, WIDE, 0),
    ("_criteria.cross_validation.FEW_ROWS", 999, LASSO, TALL, 0.06),
    ("_criteria.information.FIRST_ROUND", 2, sms.LassoPathRegressor("bic"), WIDE, 1e-9),
    ("_criteria.minimum_risk.FIRST_ROUND", 1, MIN, WIDE, 0),
    ("_criteria.neighbor_risk.MAX_SCORED_ROWS", 150, MIN, TALL, 0),
    ("_criteria.noise.MAX_SPARSE_GRAM", 0, sms.LassoPathRegressor("aic"), TALL, 0.05),
    ("_forward.search.MAX_GRAM", 0, FORWARD, TALL, 1e-9),
    (
        "_lasso.columns.FEW_COLUMNS _lasso.working_set.FEW_COLUMNS",
        999,
        LASSO,
        WIDE,
        1e-9,
    ),
    ("_lasso.working_set.FEW_COLUMNS", 999, LASSO, WIDE, 1e-9),
    ("_lasso.tracer.MAX_WORKING_SETS", 1, MIN, "three classes", 0),
    ("_descent.tracer.FEW_COLUMNS", 999, CLASSIFIER, WIDE, 1e-3),
    ("_descent.tracer.FEW_FOR_SQUARES _descent.tracer.FEW_COLUMNS", 0, NET, TALL, 1e-3),
    ("_descent.newton.BLOCK", 0, CLASSIFIER, TALL, 1e-6),
    ("_descent.newton.MAX_PRODUCTS", 0, NET, TALL, 1e-3),
    ("_descent.newton.MAX_PRODUCTS", 0, CLASSIFIER, "a difference", 1e-2),
    ("_selection.intervals.TALL", 999, LASSO, TALL, 0.06),
    ("_selection.intervals.MAX_ROWS", 150, LASSO, TALL, 0.15),
    ("_selection.intervals.MAX_QUANTILES", 100, LASSO, TALL, 0.06),
    ("_data.rows.MAX_REPEATED_CELLS", 0, COUNTED, "whole frequencies", 0.1),
]


def outputs(model, table, store):
    model = clone(model).fit(store(table.X), table.y, **table.metadata)
    names = "predict_interval", "predict_proba", "transform"
    method = next(name for name in names if hasattr(model, name))
    return getattr(model, method)(table.new_X)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("name", "value", "model", "trait", "share"), SWITCHES, ids=str
)
def test_both_sides_agree(name, value, model, trait, share, store, monkeypatch):
    table = TRAITS[trait].draw(is_classifier(model) or trait == "three classes")
    expected = outputs(model, table, store)
    for each in name.split():
        monkeypatch.setattr(f"skmodelsel.{each}", value)
    difference = np.abs(outputs(model, table, store) - expected).mean()
    assert difference <= share * table.y.std()
