import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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


FITS = {
    **{repr(each): clone(each).fit for each in ESTIMATORS},
    "exact_lasso_path": sms.exact_lasso_path,
    "logistic_lasso_path": sms.logistic_lasso_path,
    "compare_criteria": sms.compare_criteria,
}
every_fit = pytest.mark.parametrize("call", FITS.values(), ids=FITS)
SUPERVISED = {
    name: call
    for name, call in FITS.items()
    if not name.startswith(("Haar", "Wavelet", "SignalFeatures"))
}
every_supervised_fit = pytest.mark.parametrize(
    "call", SUPERVISED.values(), ids=SUPERVISED
)
TAKE_SURVIVAL = "LassoPathSelector", "StabilitySelector", "compare_criteria"
FRAME = pd.DataFrame(X[:, :3]).add_prefix("x")


@every_fit
def test_categories_and_text_are_refused_by_name(call):
    codes, y = np.arange(40) % 4 + 101, 1 * (Y > 0)
    texts = FRAME.assign(site=codes.astype(str))
    for form in (
        FRAME.assign(site=pd.Categorical(codes)),
        FRAME.assign(site=[*codes[1:], "n/a"]),
        texts,
        pl.from_pandas(texts),
        pl.from_pandas(texts).with_columns(pl.col("site").cast(pl.Categorical)),
        pa.table(texts.astype({"site": "category"})),
    ):
        with pytest.raises(ValueError, match=r"\(s\) 'site'\..*OneHotEncoder"):
            call(form, y)
    with pytest.raises(ValueError, match=r"\(s\) 3\..*OneHotEncoder"):
        call(texts.to_numpy(), y)


@pytest.mark.parametrize(
    "name", [n for n in SUPERVISED if not n.startswith(TAKE_SURVIVAL)]
)
def test_survival_data_are_refused_by_name(name):
    call = SUPERVISED[name]
    frame = pd.DataFrame({"time": np.arange(40) % 9, "event": Y > 0})
    for y in (frame, frame.to_records(index=False), frame.to_numpy(float) / [7, 1]):
        with pytest.raises(ValueError, match="survival"):
            call(FRAME, y)


@every_supervised_fit
def test_rows_in_another_order_than_their_index(call):
    y = pd.Series(1 * (Y > 0)).sample(frac=1, random_state=0)
    with pytest.raises(UserWarning, match="X and y have the same index"):
        call(FRAME, y)


@pytest.mark.parametrize("name", ["groups", "sample_weight"])
def test_only_a_reordered_index_is_suspect(name):
    values = pd.Series(np.arange(40) % 9 + 1)
    sms.LassoPathRegressor().fit(FRAME, Y, **{name: values.set_axis(range(5, 45))})
    with pytest.warns(UserWarning, match=f"X and {name} have the same index"):
        sms.LassoPathRegressor().fit(FRAME, Y, **{name: values[::-1]})
