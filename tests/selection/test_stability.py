import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.signal import lfilter
from sklearn.model_selection import KFold

from skmodelsel import StabilitySelector
from tests.samples import classes, linear

DESIGNS = {
    "independent": lambda X: X,
    "neighbours": lambda X: lfilter([0.7], [1, -0.7], X),
    "common factor": lambda X: X + X.mean(axis=1, keepdims=True) * X.shape[1] ** 0.5,
}


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
@pytest.mark.parametrize(
    ("n", "p", "k"), [(200, 5, 5), (500, 50, 10), (300, 50, 40), (150, 500, 4)]
)
def test_finds_every_strong_effect_and_little_else(n, p, k, design):
    rng, n_false = np.random.default_rng(0), []
    for _ in range(4):
        X, effects = design(rng.normal(size=(n, p))), rng.permutation(p)[:k]
        y = X[:, effects].sum(axis=1) + rng.normal(size=n)
        selector = StabilitySelector(n_subsamples=30).fit(X, y)
        assert selector.support_[effects].all()
        assert selector.threshold_ == (0.9 if n > 2 * p else 0.7)
        n_false.append(selector.n_features_ - k)
    assert np.mean(n_false) <= 0.5


@pytest.mark.parametrize("p", [5, 40])
@pytest.mark.parametrize("shares", [[5, 5], [9, 1], [1, 3, 6]])
def test_classes_of_any_size(shares, p):
    y = np.repeat(np.arange(len(shares)), 40 * np.array(shares))
    X = np.random.default_rng(0).normal(size=(400, p)) + 1.5 * np.eye(p)[y]
    kept = StabilitySelector(n_subsamples=30).fit(X, y).support_
    assert kept[: len(shares)].all()
    assert kept[len(shares) :].sum() <= 1


@pytest.mark.parametrize("expected_false", [0.05, 1, 5])
@pytest.mark.parametrize("kind", ["plain", "classes", "survey weights"])
def test_a_half_keeps_noise_at_the_chance_that_the_bound_allows(kind, expected_false):
    rng, frequencies = np.random.default_rng(0), []
    for _ in range(25):
        X, y = rng.normal(size=(400, 40)), rng.normal(size=400)
        weights = rng.exponential(size=400) if kind == "survey weights" else None
        selector = StabilitySelector(expected_false, n_subsamples=4)
        selector.fit(
            X, np.arange(400) % 4 if kind == "classes" else y, sample_weight=weights
        )
        frequencies.append(selector.selection_frequency_)
    chance = np.sqrt(expected_false * (2 * selector.threshold_ - 1) / 40)
    assert np.mean(frequencies) == pytest.approx(chance, rel=0.4)
    assert selector.threshold_ == 0.9


@pytest.mark.parametrize("n_free", [0, 60])
def test_frequencies_equal_backward_elimination_on_complementary_halves(n_free):
    X, y = linear(200, 7 + n_free, noise=6)
    factors = np.arange(7 + n_free) < 7
    selector = StabilitySelector(n_subsamples=10, penalty_factors=factors).fit(X, y)
    folds = KFold(2, shuffle=True, random_state=np.random.RandomState(0))
    counts, chance = np.zeros(7), (0.8 / 7) ** 0.5
    for half in (half for _ in range(5) for half, _ in folds.split(X)):
        kept = list(range(7))
        while kept:
            design = sm.add_constant(np.c_[X[half][:, kept], X[half, 7:]], False)
            pvalues = sm.OLS(y[half], design).fit().pvalues[: len(kept)]
            if pvalues.max() < chance:
                break
            del kept[pvalues.argmax()]
        counts[kept] += 1
    assert_allclose(selector.selection_frequency_[:7], counts / 10)
    assert_array_equal(selector.support_[:7], counts >= 9)


@pytest.mark.parametrize("p", [12, 200])
def test_groups_stay_in_one_half_and_count_once(p):
    rng, groups = np.random.default_rng(0), np.arange(600) % 30
    X, y = (
        rng.normal(rng.normal(size=(30, p))[groups], 0.3),
        rng.normal(size=30)[groups],
    )
    selector = StabilitySelector(n_subsamples=30)
    assert selector.fit(X, y).n_features_ > 3
    assert selector.fit(X, y, groups=groups).n_features_ == 0


def test_unpenalised_columns_are_kept_beside_the_list():
    X, y = classes(200, 50, n_classes=3)
    selector = StabilitySelector(penalty_factors=np.arange(50) < 49).fit(X, y)
    assert {0, 49} <= set(selector.get_support(indices=True)) <= {0, 1, 2, 3, 49}


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit", [1e-120, 1, 1e120])
@pytest.mark.parametrize("standardize", [False, True])
def test_exact_data_and_positive_effects(standardize, unit, store):
    X, y = linear(100, 20, noise=0)
    selector = StabilitySelector(n_subsamples=20, standardize=standardize)
    assert selector.fit(store(unit * X), y).get_support(True).tolist() == [0, 1, 2, 3]
    selector.set_params(positive=True).fit(store(unit * X), y)
    assert selector.support_[:3].tolist() == [True, False, True]
