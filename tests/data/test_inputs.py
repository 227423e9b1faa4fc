import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone

import skmodelsel as sms
from tests.stored.store import (
    ESTIMATORS,
    X,
    Y,
    fit,
    inputs,
    outputs,
    reads_recordings,
    target,
)


def hide_one(values):
    return np.ma.masked_equal(values, values.flat[3])


def calls(estimator):
    """Yield each method that takes X."""
    yield lambda X: clone(estimator).fit(X, target(estimator))
    fitted = fit(clone(estimator))
    for name in ("transform", "predict", "predict_interval"):
        if hasattr(fitted, name):
            yield getattr(fitted, name)


@pytest.mark.parametrize(
    "estimator", [each for each in ESTIMATORS if not reads_recordings(each)], ids=repr
)
def test_masked_entries_are_missing(estimator):
    masked = hide_one(inputs(estimator))
    for call in calls(estimator):
        for form in (masked, list(masked)):
            with pytest.raises(ValueError, match="X has masked"):
                call(form)
    unhidden = clone(estimator).fit(
        np.ma.array(inputs(estimator)), np.ma.array(target(estimator))
    )
    assert_array_equal(outputs(unhidden), outputs(fit(clone(estimator))))


@pytest.mark.parametrize(
    "call",
    [
        lambda v: sms.PolynomialAICRegressor().fit(X[:, :1], v),
        lambda v: sms.PolynomialAICRegressor().fit(X[:, :1], Y, v),
        lambda v: sms.PolynomialAICRegressor().fit(X[:, :1], Y).inverse_predict(v),
        lambda v: sms.LassoPathRegressor().fit(X, v),
        lambda v: sms.LassoPathSelector().fit(X, v),
        lambda v: sms.exact_lasso_path(X, v),
        lambda v: sms.exact_lasso_path(v[:, None], Y),
        lambda v: sms.compare_criteria(v[:, None], Y),
        lambda v: sms.HaarWaveletTransformer().fit([Y]).inverse_transform(v[None]),
    ],
)
def test_other_arguments(call):
    with pytest.raises(ValueError, match="masked"):
        call(hide_one(Y**2))
    with pytest.raises(ValueError, match="dates or durations"):
        call(np.arange(40).astype("timedelta64[s]"))


@pytest.mark.parametrize(
    "estimator",
    [each for each in ESTIMATORS if not isinstance(each, sms.PolynomialAICRegressor)],
    ids=repr,
)
def test_dates_are_refused_elsewhere(estimator):
    days = np.arange(600).astype("datetime64[D]").reshape(40, 15)
    mixed = pd.DataFrame(X).add_prefix("x").assign(x3=days[:, 0].astype("M8[ms]"))
    for call in calls(estimator):
        for form in (days, days.tolist(), mixed, pl.from_pandas(mixed)):
            with pytest.raises(ValueError, match="dates or durations"):
                call(form)
