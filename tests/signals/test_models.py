import pickle
import re
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, KFold

import skmodelsel as sms
from skmodelsel._signals import heads, selection


def levels(rng, y):
    return rng.normal(0.6 * y[:, None], 1, (len(y), 150))


def tones(rng, y):
    cycles = np.outer(1000 + 20 * y, np.arange(4096)) / 12000 + rng.random((len(y), 1))
    return rng.normal(np.sin(2 * np.pi * cycles), 2)


def impacts(rng, y):
    """Knocks of equal total energy, at two rates, that ring a resonance."""
    periods = np.where(y, 110, 120)[:, None]
    is_knock = (np.arange(4096) + rng.integers(0, 999, (len(y), 1))) % periods == 0
    knocks = is_knock * rng.uniform(0.5, 1.5, is_knock.shape) * np.sqrt(periods / 120)
    return rng.normal(lfilter([1], [1, -0.2, 0.86], knocks), 0.3)


def sample(make=levels, n=60, n_classes=2, seed=0):
    y = np.arange(n) % n_classes
    return make(np.random.default_rng(seed), y), y


@pytest.mark.parametrize(
    ("make", "kind"),
    [(levels, "level"), (tones, "power|pitch"), (impacts, "rhythm|tempo")],
)
def test_levels_tones_and_rhythms(make, kind):
    model = sms.SignalClassifier().fit(*sample(make))
    assert model.score(*sample(make, 200, seed=1)) >= 0.98
    table = sms.describe_selection(model)
    assert re.search(kind, table["kind"][table["importance"].argmax()])
    assert_array_equal([table["weight_0"], table["weight_1"]], model.weights_)


def test_an_easy_class_does_not_starve_the_others():
    def one_loud(rng, y):
        X = rng.normal(size=(len(y), 6, 100))
        X[y == 0] *= 5
        X[y == 1, 2, 40:60] += 1.3
        return X

    model = sms.SignalClassifier().fit(*sample(one_loud, 150, 3))
    assert model.score(*sample(one_loud, 300, 3, seed=1)) > 0.95


def test_only_the_chosen_features_are_computed_and_stored():
    X, y = sample(n=900)
    model, features = sms.SignalClassifier().fit(X, y), sms.SignalFeatures().fit(X)
    names, row = features.get_feature_names_out(), features.transform(X[:1])[0]
    table = model.explain(X[0])
    everything = dict(zip(names, row, strict=True))
    assert_allclose(table["value"][:-1], [everything[n] for n in table["name"][:-1]])
    assert len(pickle.dumps(model)) < 250_000


def test_probabilities_are_near_the_true_ones():
    def weak(rng, y):
        return rng.normal(0.2 * y[:, None], 1, (len(y), 64))

    model = sms.SignalClassifier().fit(*sample(weak, 600))
    X, y = sample(weak, 4000, seed=1)
    best = 1 / (1 + np.exp(-0.2 * (X - 0.1).sum(axis=1)))
    probabilities = model.predict_proba(X)
    assert log_loss(y, probabilities) < 1.2 * log_loss(y, best)
    assert probabilities.max(axis=1).mean() == pytest.approx(
        model.score(X, y), abs=0.04
    )


def test_explanations_add_up():
    X, y = sample(n_classes=3)
    model = sms.SignalClassifier().fit(X, np.array(list("abc"))[y])
    [logs] = np.log(model.predict_proba(X[:1]))
    assert model.explain(X[0])["contribution"].sum() == pytest.approx(logs[0] - logs[1])
    assert model.explain(X[0], "c")["contribution"].sum() == pytest.approx(
        logs[2] - logs[0]
    )
    with pytest.raises(ValueError, match="label must be one of"):
        model.explain(X[0], "d")
    regressor = sms.SignalRegressor(min_features=9).fit(X, X.std(axis=1))
    assert_allclose(
        regressor.explain(X[0])["contribution"].sum(), regressor.predict(X[:1])
    )


@pytest.mark.parametrize("n_classes", [2, 6])
def test_one_row_per_class(n_classes):
    def shapes(rng, y):
        return rng.normal(np.sin(np.outer(1 + y, np.linspace(0, 9, 120))), 0.05)

    model = sms.SignalClassifier().fit(*sample(shapes, n_classes, n_classes))
    assert model.score(*sample(shapes, 60, n_classes, seed=1)) > 0.9


@pytest.mark.parametrize("model", [sms.SignalClassifier(), sms.SignalRegressor()])
def test_noise_warns_and_groups_reveal_it(model):
    rng, groups = np.random.default_rng(1), np.repeat(np.arange(30), 5)
    X, y = rng.normal(rng.normal(size=(30, 50))[groups], 0.05), groups % 2
    model.fit(X, y)
    with pytest.warns(UserWarning, match="no better than a constant"):
        model.fit(X, y, groups=groups)


def test_an_uninformed_model_gives_the_classes_shares():
    X, y = np.random.default_rng(0).normal(size=(500, 40)), np.arange(300) < 45
    with warnings.catch_warnings(action="ignore"):
        model = sms.SignalClassifier().fit(X[:300], y)
    assert model.predict_proba(X[300:])[:, 1].mean() == pytest.approx(0.15, abs=0.04)


def test_class_weight_multiplies_the_odds():
    X, y = sample()
    plain, weighted = (
        sms.SignalClassifier(class_weight=weights).fit(X, y).predict_proba(X)
        for weights in (None, {1: 3})
    )
    assert_allclose(weighted[:, 1] / weighted[:, 0], 3 * plain[:, 1] / plain[:, 0])


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X * 1e-150,
        lambda X: X * 1e150,
        lambda X: X + 1e5,
        np.float32,
        np.int16,
    ],
)
def test_units_and_types(change):
    X, y = sample()
    X = np.round(50 * X)
    expected = sms.SignalClassifier().fit(X, y).predict_proba(X)
    model = sms.SignalClassifier().fit(change(X), y)
    assert_allclose(model.predict_proba(change(X)), expected, atol=0.02)


def test_large_sets_choose_on_a_sample_that_keeps_rare_classes(monkeypatch):
    monkeypatch.setattr(selection, "MAX_ROWS", 60)
    y = np.append(np.zeros(490), np.ones(10))
    X = levels(np.random.default_rng(0), 2 * y)
    assert sms.SignalClassifier().fit(X, y).score(X, y) == 1


def test_search_over_a_ragged_list():
    X, y = sample()
    ragged = [signal[: 90 + row] for row, signal in enumerate(X)]
    grid = GridSearchCV(
        sms.SignalClassifier(), {"max_features": [4, 40]}, cv=2, n_jobs=2
    )
    assert grid.fit(ragged, y).best_score_ > 0.9


def test_parts_of_the_head_equal_scikit_learns():
    rng, y = np.random.default_rng(0), np.arange(90) % 3
    Z, members = (
        rng.normal(size=(90, 5)) @ rng.normal(size=(5, 5)) + y[:, None],
        np.eye(3)[y],
    )
    peer = KernelRidge(
        alpha=heads.KERNEL_RIDGE, kernel="rbf", gamma=1 / (5 * heads.KERNEL_WIDTH)
    )
    weights = rng.uniform(0.2, 3, 90)
    expected = peer.fit(Z, members, weights).predict(Z)
    assert_allclose(heads._kernel_ridge(Z, members, weights)[2], expected)
    means, shares = members.T @ Z / 30, np.full(3, 1 / 3)
    linear, intercept = heads._discriminant(Z - means[y], np.ones(90), means, shares)
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(Z, y)
    assert np.mean((Z @ linear + intercept).argmax(axis=1) == peer.predict(Z)) > 0.93


def test_one_group_for_each_class_warns():
    X, y = sample()
    with pytest.warns(UserWarning, match="more than one group"):
        sms.SignalClassifier().fit(X, y, groups=y)


@pytest.mark.parametrize("most", [100, 4000])
def test_a_rare_class_keeps_its_prevalence_in_listed_splits(most, monkeypatch):
    monkeypatch.setattr(selection, "MAX_ROWS", most)
    y = np.arange(4000) % 25 == 0
    X = levels(np.random.default_rng(0), y / 2)[:, :60]
    splits = list(KFold(4).split(y[:1500]))
    model = sms.SignalClassifier(cv=splits).fit(X[:1500], y[:1500])
    assert model.predict_proba(X[1500:])[:, 1].mean() == pytest.approx(0.04, abs=0.012)


@pytest.mark.parametrize("model", [sms.SignalClassifier(), sms.SignalRegressor()])
@pytest.mark.parametrize(("n_rows", "n_channels"), [(30, 1), (60, 20), (900, 2)])
def test_noise_warns_at_any_size(model, n_rows, n_channels, monkeypatch):
    monkeypatch.setattr(selection, "MAX_ROWS", 200)
    X = np.random.default_rng(0).normal(size=(n_rows + 200, n_channels, 32))
    y = (np.arange(n_rows) % 5 == 0) * 1.0
    with pytest.warns(UserWarning, match="no better than a constant"):
        model.fit(X[:n_rows], y)
    guesses = getattr(model, "predict_proba", model.predict)(X[n_rows:])
    assert np.abs(guesses.reshape(200, -1)[:, -1] - 0.2).mean() < 0.08


@pytest.mark.parametrize("model", [sms.SignalClassifier(), sms.SignalRegressor()])
def test_weights_decide_between_two_rules(model):
    rng, y, is_trusted = (
        np.random.default_rng(0),
        np.arange(300) % 2,
        np.arange(300) < 100,
    )
    X = levels(rng, np.where(is_trusted, y, 1 - y))
    model.fit(X, y, sample_weight=np.where(is_trusted, 50, 1))
    new_X, new_y = sample(seed=1)
    assert np.mean(np.abs(model.predict(new_X) - new_y) < 0.5) > 0.9


def test_weights_set_the_prevalence():
    X, y = sample(lambda rng, y: levels(rng, y / 4), 1400)
    model = sms.SignalClassifier().fit(X[:400], y[:400], sample_weight=1 + 3 * y[:400])
    chances = model.predict_proba(X[400:])[:, 1]
    assert np.average(chances, weights=1 + 3 * y[400:]) == pytest.approx(0.8, abs=0.03)


def test_overlapping_windows_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    records = rng.normal(size=(24, 200)).cumsum(axis=1)
    X = np.vstack([records[:, start : start + 100] for start in range(0, 100, 10)])
    y, order = np.arange(240) % 2, rng.permutation(240)
    with pytest.warns(UserWarning, match="no better than a constant"):
        sms.SignalClassifier().fit(X[order], y[order])


def waves(rng, sizes):
    cycles = np.arange(200) / 20 + rng.random((len(sizes), 1))
    return rng.normal(sizes[:, None] * np.sin(2 * np.pi * cycles), 0.1)


def test_the_regressor_goes_on_past_its_range_but_not_for_one_wild_sample():
    rng = np.random.default_rng(0)
    sizes, beyond = rng.uniform(1, 4, 150), np.array([2.0, 6, 10])
    model = sms.SignalRegressor().fit(waves(rng, sizes), sizes)
    X = waves(rng, beyond)
    assert_allclose(model.predict(X), beyond, rtol=0.15)
    assert model.explain(X[2])["contribution"].sum() == pytest.approx(
        model.predict(X)[2]
    )
    with pytest.warns(UserWarning, match="too short"):
        model.predict([X[0, :50]])


def test_a_gap_is_not_silence():
    X, y = sample(lambda rng, y: rng.normal(0, 0.5 + y[:, None] / 2, (len(y), 200)))
    model, loud = sms.SignalClassifier().fit(X, y), X[y == 1]
    loud[:, 30:150] = np.nan
    assert model.predict(loud).mean() > 0.95


@pytest.mark.parametrize("model", [sms.SignalClassifier(), sms.SignalRegressor()])
def test_typicality_is_uniform_on_ordinary_signals_and_nil_on_odd_ones(model):
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    X = np.stack([waves(rng, rng.normal(1 + y, 0.1)), waves(rng, np.ones(600))], axis=1)
    shares = model.fit(X[:200], y[:200]).typicality(X[200:])
    assert np.mean(shares < 0.01) < 0.05
    assert np.quantile(shares, [0.25, 0.75]) == pytest.approx([0.3, 0.75], abs=0.2)
    new = X[200:230]
    for odd in (9.81 * new, 0 * new, rng.normal(size=new.shape), new * [[1], [0]]):
        assert (model.typicality(odd) < 0.01).all()
