from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from skmodelsel import PolynomialAICRegressor, PolynomialFitDisplay

DAYS = pd.date_range("2021-03-01", periods=40, unit="ns")
Y = np.arange(40.0) + np.arange(40) ** 2 / 50


def frames(column):
    frame = pd.DataFrame({"when": column})
    return [frame, pl.from_pandas(frame), pa.table(frame)]


FORMS = {
    "named dates": [
        *frames(DAYS),
        *frames(DAYS.as_unit("ms")),
        *frames(DAYS.date),
        pd.DataFrame({"when": DAYS.to_period("D")}),
        pd.DataFrame({"when": pd.Categorical(DAYS)}),
        pd.DataFrame({"when": DAYS}).astype("timestamp[s][pyarrow]"),
    ],
    "bare dates": [
        DAYS.to_numpy()[:, None],
        DAYS.to_numpy().astype("datetime64[D]")[:, None],
        [[day] for day in DAYS],
        [[day] for day in DAYS.date],
        [[day] for day in DAYS.to_numpy()],
    ],
    "zoned dates": [
        *frames(DAYS.tz_localize("UTC")),
        *frames(DAYS.tz_localize("UTC").tz_convert("America/New_York").as_unit("ms")),
    ],
    "named durations": [
        *frames(DAYS - DAYS[0]),
        *frames((DAYS - DAYS[0]).as_unit("ms")),
    ],
    "bare durations": [
        np.arange(40).astype("timedelta64[D]")[:, None],
        [[timedelta(days=day)] for day in range(40)],
    ],
}


@pytest.mark.parametrize("forms", FORMS.values(), ids=FORMS)
def test_any_container_and_unit(forms):
    for known in forms:
        model = PolynomialAICRegressor().fit(known, Y)
        assert model.degree_ == 2
        for new in forms:
            assert_allclose(model.predict(new), Y, atol=1e-9)
        display = PolynomialFitDisplay.from_estimator(
            model, known, Y, ax=Figure().subplots()
        )
        display.figure_.draw_without_rendering()
        assert (display.grid[[0, -1]] == display.points[0][[0, -1]]).all()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_dates_beside_numbers(frame):
    dose = np.arange(40) % 3
    model = PolynomialAICRegressor().fit(frame({"day": DAYS, "dose": dose}), Y + dose)
    new = frame({"day": [date(2021, 3, 11)], "dose": [2.0]})
    assert model.x_kinds_ == ["dates", "numbers"]
    assert_allclose(model.predict(new), Y[10] + 2)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("named dates", datetime(2021, 3, 11)),
        ("zoned dates", datetime(2021, 3, 11, tzinfo=UTC)),
        ("bare durations", timedelta(days=10)),
    ],
)
def test_inverse_gives_times_back(form, expected):
    model = PolynomialAICRegressor().fit(FORMS[form][0], Y)
    with pytest.warns(UserWarning, match="no root"):
        found, std = model.inverse_predict([Y[10], 1e9], return_std=True)
    assert abs(found.tolist()[0] - expected) < timedelta(milliseconds=1)
    assert found.tolist()[1] is None
    assert std.dtype.kind == "m"


@pytest.mark.parametrize(
    "X",
    [
        *frames([*DAYS[1:], pd.NaT]),
        *frames([*(DAYS - DAYS[0])[1:], pd.NaT]),
        *frames(pd.DatetimeIndex([*DAYS[1:], pd.NaT], tz="UTC")),
        [[day] for day in [*DAYS[1:], pd.NaT]],
        [[day] for day in [*DAYS.date[1:], None]],
    ],
)
def test_a_missing_time_is_a_missing_value(X):
    with pytest.raises(ValueError, match="NaN"):
        PolynomialAICRegressor().fit(X, Y)


def test_kinds_that_cannot_be_compared():
    model = PolynomialAICRegressor().fit(FORMS["zoned dates"][0], Y)
    for column, kind in [(DAYS, "dates"), (Y, "numbers"), (DAYS - DAYS, "durations")]:
        with pytest.raises(ValueError, match=f"holds {kind} where .* zoned dates"):
            model.predict(pd.DataFrame({"when": column}))
    with pytest.raises(ValueError, match="mixes dates and numbers"):
        model.fit([[date(2021, 1, 1)], [5], [6]], [1, 2, 3])
