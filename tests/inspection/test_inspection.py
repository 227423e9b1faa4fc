import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skmodelsel as sk
from skmodelsel.datasets import make_noisy_sine, make_noisy_waves
from tests.samples import classes, linear

X, Y = make_noisy_waves(40, length=64, random_state=0)
AWKWARD = np.array(["$\\nope$", "_hidden"])


@pytest.fixture
def ax():
    ax = Figure().subplots()
    yield ax
    ax.figure.draw_without_rendering()  # fails if a user's text is typeset as maths


def test_table_follows_columns_through_other_steps():
    features = make_pipeline(
        sk.HaarPoolingTransformer(), SelectKBest(k=99), StandardScaler()
    )
    model = make_pipeline(
        features,
        "passthrough",
        sk.LassoPathSelector("min", min_features=4),
        KNeighborsClassifier(),
    )
    search = GridSearchCV(model, {}, cv=2).fit(X, Y)
    table, best = sk.describe_selection(search), search.best_estimator_
    assert_array_equal(
        table["name"], best[2].get_feature_names_out(best[0].get_feature_names_out())
    )
    assert_array_equal(
        table["frequency"], best[2].selection_frequency_[best[2].get_support()]
    )
    assert_array_equal(table["scale"], 2 ** table["level"])


def test_table_of_a_regressor_on_the_users_axis(ax):
    model = make_pipeline(sk.HaarWaveletTransformer(), sk.LassoPathRegressor()).fit(
        X, X[:, :8].sum(axis=1)
    )
    table = sk.describe_selection(model, axis=900 + 2 * np.arange(64))
    assert_array_equal(
        table["name"], model[0].get_feature_names_out()[model[1].coef_ != 0]
    )
    assert_array_equal(table["last"] - table["first"], 2 * (table["scale"] - 1))
    display = sk.TimeScaleDisplay.from_estimator(model, X, X[:, 0], centre=True, ax=ax)
    assert_allclose(
        np.average(list(display.means.values()), 0, [14, 13, 13]), 0, atol=1e-14
    )


def test_table_errors():
    with pytest.raises(ValueError, match="PCA does not keep"):
        sk.describe_selection(
            make_pipeline(
                sk.HaarWaveletTransformer(), PCA(5), sk.LassoPathSelector()
            ).fit(X, Y)
        )
    with pytest.raises(ValueError, match="Expected a fitted"):
        sk.describe_selection(sk.LassoPathSelector().fit(X, Y))
    with pytest.raises(NotFittedError):
        sk.CriterionDisplay.from_estimator(sk.LassoPathSelector())


@pytest.mark.parametrize("criterion", ["bic", "min"])
def test_criterion_display(criterion, ax):
    selector = sk.LassoPathSelector(criterion).fit(*classes())
    display = sk.CriterionDisplay.from_estimator(selector, ax=ax)
    assert_array_equal(display.line_.get_ydata(), selector.results_["criterion"])
    assert ax.lines[-1].get_xdata() == selector.n_features_
    assert len(ax.collections) == (criterion == "min")


def test_path_display(ax):
    X, y = classes(n_classes=3)
    X = pd.DataFrame(X).add_prefix(AWKWARD[0])
    selectors = [sk.LassoPathSelector(name).fit(X, y) for name in ("aic", "min")]
    display = sk.LassoPathDisplay.from_estimator(selectors, X, y, ax=ax)
    assert_allclose(np.abs(display.coefs).sum(axis=0), display.l1_norms)
    assert [line.get_xdata()[0] for line in ax.lines[-2:]] == [
        each.l1_norm_ for each in selectors
    ]
    with pytest.raises(ValueError, match="not on this path"):
        sk.LassoPathDisplay.from_estimator(selectors, linear(seed=1)[0], y, ax=ax)


def test_polynomial_display(ax):
    X, y = make_noisy_sine(30, random_state=0)
    X, y = pd.DataFrame(X, columns=AWKWARD[:1]), pd.Series(y, name=AWKWARD[0])
    model = sk.PolynomialAICRegressor().fit(X, y)
    display = sk.PolynomialFitDisplay.from_estimator(model, X, y, confidence=0.9, ax=ax)
    grid = pd.DataFrame(display.line_.get_xdata(), columns=X.columns)
    assert_allclose(display.line_.get_ydata(), model.predict(grid))
    assert_allclose(
        display.bands["90% for the curve"], model.predict_interval(grid, 0.9, "mean")
    )
    assert "nope" in ax.get_xlabel()


@pytest.mark.parametrize("criterion", ["aic", "min"])
@pytest.mark.parametrize("shape", [(40, 64), (40, 2, 32)])
def test_time_scale_display(criterion, shape, ax):
    signals, axis = X.reshape(shape), 900 - 2 * np.arange(shape[-1])
    model = make_pipeline(
        sk.HaarWaveletTransformer(2), sk.LassoPathSelector(criterion)
    ).fit(signals, AWKWARD[Y])
    display = sk.TimeScaleDisplay.from_estimator(
        model, signals, AWKWARD[Y], axis=axis, axis_label="$_$", ax=ax
    )
    table = sk.describe_selection(model)
    assert_allclose([bar.get_x() for bar in display.bars_], axis[table["start"]] + 1)
    assert_allclose(
        [bar.get_width() for bar in display.bars_],
        -2 * (table["stop"] - table["start"]),
    )
    assert len(display.signal_ax_.get_legend().get_texts()) == 2 * 64 // shape[-1]
    assert_allclose(
        display.signal_ax_.lines[0].get_ydata(), X[Y == 0, : shape[-1]].mean(axis=0)
    )


def test_cross_validation_display(ax):
    model = sk.LassoPathRegressor("cv_1se").fit(*linear())
    display = sk.CriterionDisplay.from_estimator(model, ax=ax)
    results = model.results_
    assert_array_equal(
        display.line_.get_xydata().T, [results["alpha"], results["risk"]]
    )
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert heights.max() == (results["risk"] + results["risk_se"]).max()


def test_frozen_steps_are_opened():
    model = make_pipeline(sk.HaarWaveletTransformer(), sk.LassoPathSelector()).fit(X, Y)
    expected = sk.describe_selection(model)["name"]
    for frozen in (FrozenEstimator(model), make_pipeline(*map(FrozenEstimator, model))):
        assert_array_equal(sk.describe_selection(frozen)["name"], expected)
