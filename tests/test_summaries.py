"""Calibration checks and summaries, through the public API."""

import re

import numpy as np
import pytest

import skmodelsel as sms
from skmodelsel import PolynomialAICRegressor as Polynomial

LINE = {"min_degree": 1, "max_degree": 1}


def line_of(text, start):
    [line] = [line for line in text.splitlines() if line.startswith(f"{start} ")]
    return line.removeprefix(start).split()


def standards(n_readings=1):
    rng, x = np.random.default_rng(0), np.arange(10.0, 90, 10)
    y = np.repeat(2 * x, n_readings)
    return np.repeat(x, n_readings)[:, None], y + 0.2 * rng.normal(size=len(y))


def test_counted_rows_have_the_outliers_of_repeated_rows():
    (X, y), counts = standards(), np.array([4, 4, 4, 1, 4, 4, 4, 4])
    y[3] += 5
    counted = Polynomial(**LINE, weight_type="frequency").fit(X, y, counts)
    repeated = Polynomial(**LINE).fit(X.repeat(counts, 0), y.repeat(counts))
    found, expected = (
        re.findall("Outlier.*", m.summary()) for m in (counted, repeated)
    )
    assert found == expected != []
    counted.fit(X, standards()[1], np.full(8, 20))
    assert "Outlier: the reading" not in counted.summary()


def test_an_outlier_from_a_line_through_the_origin_names_degree_one():
    X, y = standards()
    y[3] += 5
    text = Polynomial(**LINE, fit_intercept=False).fit(X, y).summary()
    assert re.search(r"at x = 40 .* too high for degree 1 ", text)


def test_a_standard_is_read_back_from_its_weighted_mean():
    (X, y), weights = standards(2), np.tile([1.0, 9.0], 8)
    y[::2] += 1
    text = Polynomial(**LINE).fit(X, y, weights).summary()
    mean = np.average(y[:2], weights=weights[:2])
    assert ["10", "2", f"{mean:.5g}"] in [row.split()[:3] for row in text.splitlines()]


def regression():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 8))
    return X, X[:, -1] * 3 + rng.normal(size=60)


def test_held_out_errors_weigh_each_fold_by_its_size():
    (X, y), rows = regression(), np.arange(60)
    y[:5] += 10
    folds = [(np.setdiff1d(rows, test), test) for test in np.split(rows, [5, 30])]
    text = sms.LassoPathRegressor(cv=folds).fit(X, y).summary()
    misses = np.concatenate([y[test] - y[train].mean() for train, test in folds])
    constant = float(line_of(text, "root mean squared error")[1])
    assert constant == pytest.approx(np.sqrt(np.mean(misses**2)), 0.005)


def test_each_feature_is_listed_with_its_own_share_of_folds():
    model = sms.LassoPathRegressor(min_features=5).fit(*regression())
    [used] = model.support_.nonzero()
    expected = [f"{share:.0%}" for share in model.selection_frequency_[used]]
    assert len(set(expected)) > 1
    assert [line_of(model.summary(), f"x{i}")[-1] for i in used] == expected


@pytest.mark.parametrize("refit_path", [False, True])
def test_min_reports_held_out_errors_only_if_it_refits_the_path(refit_path):
    text = (
        sms.LassoPathRegressor("min", refit_path=refit_path)
        .fit(*regression())
        .summary()
    )
    assert ("On held-out rows" in text) == refit_path
    assert ("On the training rows" in text) != refit_path
