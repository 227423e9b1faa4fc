import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from sklearn.model_selection import KFold

from skmodelsel import StabilitySelector
from tests.oracles import first_with, lars_supports
from tests.samples import classes, linear


@pytest.mark.parametrize("correlation", [0, 0.7])
def test_finds_clear_effects_and_little_else(correlation):
    rng, n_false = np.random.default_rng(0), []
    for _ in range(5):
        X = lfilter([1], [1, -correlation], rng.normal(size=(150, 500)))
        y = X[:, ::100].sum(axis=1) + rng.normal(size=150)
        selector = StabilitySelector(n_subsamples=50).fit(X, y)
        assert selector.support_[::100].all()
        n_false.append(selector.n_features_ - 5)
        assert selector.fit(X, rng.permutation(y)).n_features_ == 0
    assert np.mean(n_false) <= 1


def test_frequencies_equal_a_loop_over_complementary_halves():
    X, y = linear(60, 80)
    selector = StabilitySelector(n_subsamples=6).fit(X, y)
    folds = KFold(2, shuffle=True, random_state=np.random.RandomState(0))
    halves = [half for _ in range(3) for half, _ in folds.split(X)]
    size = 8  # the root of 80 * (2 * 0.9 - 1)
    kept = [first_with(lars_supports(X[half], y[half]), size) for half in halves]
    assert_allclose(selector.selection_frequency_, np.mean(kept, axis=0))
    assert size**2 / (80 * (2 * selector.threshold_ - 1)) == pytest.approx(1)


def test_groups_stay_in_one_half():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(24), 8)
    X, y = rng.normal(rng.normal(size=(24, 200))[groups], 0.1), groups % 2
    assert StabilitySelector().fit(X, y).n_features_ > 2
    assert StabilitySelector().fit(X, y, groups=groups).n_features_ == 0


def test_unpenalised_columns_are_kept_beside_the_list():
    X, y = classes(200, 50, n_classes=3)
    selector = StabilitySelector(penalty_factors=np.arange(50) < 49).fit(X, y)
    assert {0, 49} <= set(selector.get_support(indices=True)) <= {0, 1, 2, 3, 49}
