import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_samplers
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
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
        sk.describe_selection(sk.HaarWaveletTransformer().fit(X))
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
    [legend] = [a.get_legend() for a, _ in display.axes_.values() if a.get_legend()]
    assert len(legend.get_texts()) == 2
    assert list(display.axes_) == np.unique(table["channel"]).tolist()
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
    assert heights.max() == (results["risk"] + results["risk_se"])[:-1].max()


def test_frozen_steps_are_opened():
    model = make_pipeline(sk.HaarWaveletTransformer(), sk.LassoPathSelector()).fit(X, Y)
    expected = sk.describe_selection(model)["name"]
    for frozen in (FrozenEstimator(model), make_pipeline(*map(FrozenEstimator, model))):
        assert_array_equal(sk.describe_selection(frozen)["name"], expected)


@pytest.mark.parametrize("selector", [sk.ForwardSelector("bic"), SelectKBest(k=3)])
def test_table_without_wavelets_gives_weights_by_class(selector):
    X, y = classes(90, 8, n_classes=3)
    X, y = pd.DataFrame(X).add_prefix("gene"), np.array(["c", "a", "b"])[y]
    model = make_pipeline(selector, StandardScaler(), LogisticRegression()).fit(X, y)
    table = sk.describe_selection(model)
    assert_array_equal(table["name"], X.columns[selector.get_support()])
    assert_array_equal([table[f"weight_{c}"] for c in "abc"], model[-1].coef_)
    forest = RandomForestClassifier(5)
    table = sk.describe_selection(make_pipeline(selector, forest).fit(X, y))
    assert_array_equal(table["importance"], forest.feature_importances_)


def test_a_selectors_own_weights_by_class():
    X, y = classes(90, 8, n_classes=3)
    selector = sk.ForwardSelector("bic").fit(X, 2 - y)
    table, design = (
        sk.describe_selection(selector),
        np.c_[selector.transform(X), 0 * y + 1],
    )
    for label in range(3):
        expected = np.linalg.lstsq(design, np.where(2 - y == label, 1, -1), rcond=None)
        assert_allclose(table[f"weight_{label}"], expected[0][:-1])


def test_table_of_a_union():
    union = make_union(sk.HaarWaveletTransformer(), sk.HaarPoolingTransformer(), PCA(2))
    selector = sk.LassoPathSelector("aicc", min_features=20)
    model = make_pipeline(union, StandardScaler(), selector).fit(X, Y + X[:, :9].sum(1))
    table = pd.DataFrame(sk.describe_selection(model, axis=np.arange(64)))
    assert_array_equal(table["name"], model.get_feature_names_out())
    pooled = pd.DataFrame(union.transformer_list[1][1].describe_features()).set_index(
        "name"
    )
    chosen = table[table["name"].str.startswith("haarpooling")]
    assert len(chosen)
    assert_array_equal(
        chosen["stop"], pooled["stop"][chosen["name"].str.split("__").str[1]]
    )


@pytest.mark.filterwarnings("ignore::FutureWarning:sklearn.compose")  # 1.6's remainder
def test_table_of_selectors_inside_a_column_transformer():
    frame = pd.DataFrame(X).add_prefix("t").assign(age=np.arange(40))
    signal = make_pipeline(
        sk.HaarWaveletTransformer(), sk.ForwardSelector(max_features=2)
    )
    columns = make_column_transformer(
        (signal, slice("t0", "t63")), remainder="passthrough"
    )
    model = make_pipeline(columns, LogisticRegression()).fit(frame, Y)
    table = sk.describe_selection(model)
    assert_array_equal(table["name"], columns.get_feature_names_out())
    assert_array_equal(
        table["stop"], [*sk.describe_selection(columns.transformers_[0][1])["stop"], -1]
    )
    assert_array_equal(table["weight"], model[-1].coef_[0])


def test_many_classes_and_channels_stay_on_the_canvas():
    rng, y = np.random.default_rng(0), np.arange(105) % 7
    signals = rng.normal(size=(105, 8, 40)) + rng.normal(size=(7, 8, 1))[y]
    ragged = [signal[:, : 25 + row % 15] for row, signal in enumerate(signals)]
    names = [f"{AWKWARD[0]}{channel}" for channel in range(8)]
    model = sk.SignalClassifier(sampling_rate=20, channel_names=names).fit(ragged, y)
    display = sk.TimeScaleDisplay.from_estimator(model, ragged, y, view="time")
    figure = display.figure_
    figure.draw_without_rendering()
    plt.close(figure)
    assert len(display.axes_) == 6
    assert sum(len(below.texts) for _, below in display.axes_.values()) == len(
        display.bars_
    )
    [legend] = [a.get_legend() for a in figure.axes if a.get_legend()]
    box = legend.get_window_extent()
    assert all(figure.bbox.contains(*corner) for corner in box.corners())
    assert not any(box.overlaps(a.bbox) for a in figure.axes)


def test_path_display_ends_soon_after_the_choice(ax):
    X, y = classes(80, 300, n_classes=5)
    selector = sk.LassoPathSelector("min").fit(X, y)
    display = sk.LassoPathDisplay.from_estimator(selector, X, y, ax=ax)
    assert 1 < display.l1_norms[-1] / selector.l1_norm_ < 2


def test_spans_behind_a_column_transformer_are_among_all_columns():
    columns = make_column_transformer((sk.HaarWaveletTransformer(3), slice(32, 64)))
    model = make_pipeline(columns, sk.ForwardSelector()).fit(X, X[:, 40:48].sum(axis=1))
    table = sk.describe_selection(model, axis=400 + np.arange(64))
    assert [table[c].tolist() for c in ("start", "stop", "first")] == [
        [40],
        [48],
        [440],
    ]


@pytest.mark.parametrize("place", [0, 1])
def test_a_pipeline_with_a_sampler(place):
    rows = np.flatnonzero((Y[0] == Y) | (np.arange(40) < 20))
    steps = [sk.HaarWaveletTransformer(), sk.LassoPathClassifier()]
    steps.insert(place, SMOTE(k_neighbors=3, random_state=0))
    model, data = with_samplers(*steps).fit(X[rows], Y[rows]), (X[rows], Y[rows])
    names = steps[1 - place].get_feature_names_out()[model[-1].support_]
    assert_array_equal(sk.describe_selection(model)["name"], names)
    path = sk.LassoPathDisplay.from_estimator(model, *data, ax=Figure().subplots())
    assert set(names) <= set(path.names)
    bars = sk.TimeScaleDisplay.from_estimator(model, *data, ax=Figure().subplots())
    assert len(bars.bars_) == len(names)


def test_windows_are_shown_by_frequency_and_aligned_signals_by_time():
    rng, y = np.random.default_rng(0), np.arange(80) % 2
    windows, aligned = rng.normal(size=(2, 80, 3, 200))
    cycles = np.outer(10 + 10 * y, np.arange(200) / 100) + rng.random((80, 1))
    windows[:, 1] += np.sin(2 * np.pi * cycles)
    aligned[:, 1, 50:70] += 2 * y[:, None]
    model = sk.SignalClassifier(sampling_rate=100, channel_names=["a", "b", "c"])
    spectra, means = (
        sk.TimeScaleDisplay.from_estimator(
            model.fit(X, y), X, y, ax=Figure().subplots()
        )
        for X in (windows, aligned)
    )
    assert (spectra.view, means.view) == ("frequency", "time")
    above, below = spectra.axes_[1]
    assert (above.get_title(), below.get_xlabel()) == ("b (100%)", "Hz")
    peaks = [line.get_xdata()[line.get_ydata().argmax()] for line in above.lines]
    assert_allclose(peaks, [10, 20], atol=0.6)
    assert sum(bar.get_height() for bar in spectra.bars_) == pytest.approx(100)
    assert 7 < max(spectra.bars_, key=lambda bar: bar.get_height()).get_x() < 21
