"""Summaries, standardised weights and patterns, from raw tables."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import skmodelsel as sms
from tests.descent.oracle import MODELS, sample


def frame(loss, p=10):
    X, y = sample(loss, 150, p)
    X = pd.DataFrame(X).add_prefix("x")
    return X.assign(x0=100 * X["x0"], x1=1.0 * (X["x1"] > 1)), y


def line_of(text, start):
    [line] = [line for line in text.splitlines() if line.startswith(f"{start} ")]
    return line.removeprefix(start).split()


@pytest.mark.parametrize("loss", MODELS)
@pytest.mark.parametrize("criterion", ["cv", "min", "bic"])
def test_the_summary_lists_features_by_standardised_weight(loss, criterion):
    X, y = frame(loss)
    model = clone(MODELS[loss]).set_params(
        criterion=criterion, penalty_factors={"x1": 0}
    )
    text = model.fit(X, y).summary()
    coef = max(np.atleast_2d(model.coef_)[:, 0], key=abs)
    cells = line_of(text, "x0")[loss == "multinomial" :]
    assert_allclose(np.double(cells[:2]), [coef * X["x0"].std(ddof=0), coef], 0.005)
    assert loss == "squared" or float(cells[2]) == pytest.approx(np.exp(coef), 1e-3)
    assert re.search(r"^feature.*\nx0 ", text, re.MULTILINE)
    assert line_of(text, "x1 *")[-1] == f"{X['x1'].sum():.0f}"
    assert ("held-out rows  " in text) == ("100%" in cells) == (criterion != "bic")


def test_the_held_out_error_and_the_frequency_are_the_folds():
    X, y = frame("squared")
    model = sms.LassoPathRegressor(cv=KFold(3), standardize=False).fit(X, y)
    fits, errors = [], []
    for train, test in KFold(3).split(X):
        fits.append(Lasso(model.alpha_, tol=1e-12).fit(X.iloc[train], y[train]))
        errors += [
            np.c_[fits[-1].predict(X.iloc[test]) - y[test], y[train].mean() - y[test]]
        ]
    found = line_of(model.summary(), "root mean squared error")
    assert_allclose(
        np.double(found), np.sqrt(np.mean(np.vstack(errors) ** 2, 0)), 0.005
    )
    assert_allclose(
        model.selection_frequency_, np.mean([f.coef_ != 0 for f in fits], 0)
    )


def test_the_summary_names_the_class_and_fits_a_screen():
    X, y = frame("logistic", 60)
    labels, X = np.array(["well", "ill"])[y], X.add_prefix("long " * 20)
    model = sms.LassoPathClassifier(min_features=30).fit(X, labels)
    lines = model.summary().splitlines()
    assert "speaks for class 'well', against 'ill'" in " ".join(lines)
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100
    risk = model.results_["risk"][model.best_index_]
    assert float(line_of(model.summary(), "log-loss")[0]) == pytest.approx(risk, 0.005)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_standardised_weights_are_those_of_scaled_columns(store):
    X, y = frame("squared")
    weights = np.arange(150) % 3 + 1
    scaled = StandardScaler().fit_transform(X, sample_weight=weights)
    raw, plain = (
        sms.describe_selection(sms.LassoPathSelector().fit(Z, y, sample_weight=weights))
        for Z in (store(X.to_numpy()), scaled)
    )
    assert_allclose(raw["standardized_weight"], plain["weight"])
    refit = make_pipeline(sms.LassoPathSelector(), LinearRegression()).fit(X, y)
    table = sms.describe_selection(refit)
    assert_allclose(
        table["standardized_weight"], refit[1].coef_ * X.std(ddof=0)[table["name"]]
    )


def test_a_pattern_forces_a_factor_and_an_exact_name_wins():
    X, y = frame("squared")
    X["site"] = np.array(["a", "b[1]", "c"])[np.arange(150) % 3]
    encoder = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["site"]), remainder="passthrough"
    )
    factors = {"onehotencoder__site_a": np.inf, "*site_*": 0, "*b[1]": 0}
    model = make_pipeline(
        encoder, sms.LassoPathRegressor("bic", penalty_factors=factors)
    )
    with pytest.raises(ValueError, match="set_output"):
        model.fit(X, y)
    assert model.set_output(transform="pandas").fit(X, y)[1].support_[:3].tolist() == [
        0,
        1,
        1,
    ]
    with pytest.raises(ValueError, match=r"unknown column names: \['site_\*'\]"):
        model.set_params(lassopathregressor__penalty_factors={"site_*": 0}).fit(X, y)


def test_tables_and_plots_look_through_a_transformed_target():
    X, y = frame("squared")
    options = {"func": np.log, "inverse_func": np.exp}
    model = TransformedTargetRegressor(sms.LassoPathRegressor(), **options).fit(
        X, np.exp(y)
    )
    expected = sms.describe_selection(sms.LassoPathRegressor().fit(X, y))
    assert_allclose(sms.describe_selection(model)["weight"], expected["weight"])
    assert sms.LassoPathDisplay.from_estimator(
        model, X, np.exp(y), ax=Figure().subplots()
    ).lines_
    model.set_params(regressor=sms.PolynomialAICRegressor()).fit(X[["x0"]], np.exp(y))
    display = sms.PolynomialFitDisplay.from_estimator(
        model, X[["x0"]], np.exp(y), ax=Figure().subplots()
    )
    assert_allclose(display.points[1], y)


@pytest.mark.filterwarnings(r"ignore:\s*The format of the columns")  # scikit-learn 1.6
@pytest.mark.parametrize("form", ["array", "frame", "cells"])
def test_the_time_scale_plot_looks_into_a_column_transformer(form):
    signals, y = sms.datasets.make_noisy_waves(60, length=32, random_state=0)
    X, columns, step = (
        np.c_[y + signals[:, 0], signals],
        slice(1, None),
        sms.HaarWaveletTransformer(),
    )
    if form == "frame":
        X = pd.DataFrame(X).add_prefix("t")
        columns = list(X.columns[1:])
    if form == "cells":
        X = pd.DataFrame({"age": X[:, 0], "ecg": list(signals)})
        columns, step = ["ecg"], sms.SignalFeatures()
    union = make_column_transformer((step, columns), remainder="passthrough")
    model = make_pipeline(union, sms.LassoPathSelector("bic", max_features=5)).fit(X, y)
    display = sms.TimeScaleDisplay.from_estimator(
        model, X, y, view="time", ax=Figure().subplots()
    )
    assert_allclose(display.means["1"][0], signals[y == 1].mean(axis=0))
    own = (
        clone(step).fit(X[columns] if form == "cells" else signals).describe_features()
    )
    rows = [
        list(own["name"]).index(name.split("__")[1])
        for name in display.features["name"]
    ]
    assert rows
    assert_array_equal(display.features["stop"], own["stop"][rows])


def test_plots_say_what_they_draw():
    X, y = frame("logistic")
    best, frugal = (sms.LassoPathClassifier(c).fit(X, y) for c in ("cv", "cv_1se"))
    figure = Figure()
    left, right = figure.subplots(1, 2)
    sms.CriterionDisplay.from_estimator(best, ax=left)
    assert left.get_ylabel() == "held-out log-loss"
    [square] = [line for line in left.lines if line.get_marker() == "s"]
    assert square.get_xdata() == frugal.alpha_
    [top] = left.child_axes
    sizes = dict(zip(best.results_["alpha"], best.results_["n_features"], strict=True))
    assert [label.get_text() for label in top.get_xticklabels()] == [
        str(sizes[a]) for a in top.get_xticks()
    ]
    sms.LassoPathDisplay.from_estimator(best, X, y, ax=right)
    assert right.get_ylabel() == "standardised coefficient"
    assert right.get_legend().get_window_extent().x1 <= figure.bbox.x1


@pytest.mark.parametrize("model", [sms.SignalClassifier, sms.SignalRegressor])
def test_a_signal_summary_says_what_is_larger_where_and_for_whom(model):
    rng, y = np.random.default_rng(0), np.arange(90) % 2
    X = rng.normal(size=(90, 3, 200))
    X[:, 1] += (
        2 * y[:, None] * np.sin(2 * np.pi * (np.arange(200) / 5 + rng.random((90, 1))))
    )
    text = model(sampling_rate=50, channel_names=["a", "b", "c"]).fit(X, y).summary()
    assert "by channel: b 100%" in text
    assert "channels not used: a, c" in text
    assert "by band: 4-16 Hz" in text
    strengths = re.findall(
        r"b: .*(?:strength|power|strong).* at (.*)-(.*) Hz.*\s+largest for \w+ (\d)",
        text,
    )
    assert strengths
    assert all(
        float(low) < 10.5 and float(high) > 9.5 and top == "1"
        for low, high, top in strengths
    )
    assert len(text.splitlines()) <= 40
