"""The traits of real data. Each is one change to a plain table; add one as a line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import hadamard
from scipy.signal import lfilter
from sklearn.model_selection import TimeSeriesSplit

N_NEW = 1000


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    metadata: dict
    new_X: np.ndarray
    new_y: np.ndarray


@dataclass(frozen=True)
class Trait:
    n_rows: int = 240
    n_columns: int = 12
    n_effects: int = 4
    # From normal values to the causes of y. The last column is its noise.
    causes: Callable = lambda rng, Z: Z
    # From those to the columns that the user has.
    columns: Callable = lambda rng, Z: Z
    # The training rows, in order, from their y.
    rows: Callable = lambda rng, y: np.arange(len(y))
    metadata: Callable = lambda rng, n: {}
    parameters: dict = field(default_factory=dict)
    class_ends: tuple = (0.5,)  # as quantiles
    is_harmless: bool = False  # whether the table says all that a plain one does
    is_representative: bool = True  # whether new rows are like the training rows

    def draw(self, has_classes, strength=1.0):
        rng, n = np.random.default_rng(0), self.n_rows
        Z = self.causes(rng, rng.normal(size=(n + N_NEW, self.n_columns + 1)))
        y = strength * Z[:, : self.n_effects].sum(axis=1) + Z[:, -1]
        if has_classes:
            y = np.quantile(y, self.class_ends).searchsorted(y)
        X, rows = self.columns(rng, Z[:, :-1].copy()), self.rows(rng, y[:n])
        return Table(X[rows], y[rows], self.metadata(rng, len(rows)), X[n:], y[n:])


def with_cell(X, row, column, value):
    X[row, column] = value
    return X


def appending(column):
    return lambda rng, Z: np.c_[Z, column(Z)]


def behind_a_twin(rng, Z):
    """Hide the first cause as the difference of two columns."""
    return np.c_[Z[:, -1] + 0.1 * Z[:, 0], Z[:, 1:]]


def skewed(rng, Z):
    return np.c_[np.exp(Z[:, :-1]), Z[:, -1]]


def counts(rng, Z):
    return rng.negative_binomial(1, 0.5, Z.shape) * 1.0


def in_groups(rng, Z):
    return (Z[np.arange(len(Z)) // 6] + 0.3 * rng.normal(size=Z.shape)) / 1.04


def in_time(rng, Z):
    return lfilter([0.44], [1, -0.9], Z, axis=0)


def replicated(rng, Z):
    """Return the sixteen runs of a design with as many columns, again and again."""
    return np.c_[hadamard(16)[np.arange(len(Z)) % 16, 1:], Z[:, -1]]


def oversampled(rng, y):
    return np.r_[: len(y), rng.choice(y.argsort()[-40:], len(y) // 2)]


def weights(draw):
    return lambda rng, n: {"sample_weight": draw(rng, n)}


UNITS = np.geomspace(2e4, 1e-3, 12)
FREQUENCIES = {"weight_type": "frequency"}
TRAITS = {
    "plain": Trait(),
    "natural units": Trait(columns=lambda rng, Z: (Z + 3) * UNITS, is_harmless=True),
    "a wild cell": Trait(columns=lambda rng, Z: with_cell(Z, 7, 0, -999)),
    "a wild cell in noise": Trait(
        columns=lambda rng, Z: with_cell(Z, 7, 9, 999), is_harmless=True
    ),
    "skewed columns": Trait(causes=skewed),
    "heavy tails": Trait(causes=lambda rng, Z: rng.standard_t(3, Z.shape)),
    "skewed counts": Trait(causes=counts),
    "a constant column": Trait(
        columns=appending(lambda Z: 0.1 + 0 * Z[:, 0]), is_harmless=True
    ),
    "a rare flag": Trait(
        columns=appending(lambda Z: np.arange(len(Z)) % 200 == 3), is_harmless=True
    ),
    "a copied column": Trait(
        columns=appending(lambda Z: 32 - 1.8 * Z[:, 0]), is_harmless=True
    ),
    "a rare class": Trait(n_rows=500, class_ends=(0.94,)),
    "three classes": Trait(n_rows=400, class_ends=(0.15, 0.6)),
    "a replicated design": Trait(n_columns=15, causes=replicated),
    "sorted by y": Trait(rows=lambda rng, y: y.argsort(), is_harmless=True),
    "rows entered three times": Trait(
        rows=lambda rng, y: np.tile(np.arange(len(y)), 3), is_harmless=True
    ),
    "copies among many columns": Trait(
        n_columns=100, rows=lambda rng, y: np.arange(len(y)).repeat(3)
    ),
    "oversampled": Trait(n_columns=60, rows=oversampled, is_representative=False),
    "groups": Trait(
        n_rows=480,
        causes=in_groups,
        metadata=lambda rng, n: {"groups": np.arange(n) // 6},
    ),
    "a class that one group has": Trait(
        n_rows=400,
        class_ends=(0.45, 0.9),
        rows=lambda rng, y: y.argsort()[np.r_[rng.permutation(340), 340:400]],
        metadata=lambda rng, n: {"groups": np.arange(n).clip(0, 340) // 34},
    ),
    "a series": Trait(n_rows=600, causes=in_time, parameters={"cv": TimeSeriesSplit()}),
    "uneven weights": Trait(
        metadata=weights(lambda rng, n: 1e4 * rng.uniform(1, 3, n)), is_harmless=True
    ),
    "whole frequencies": Trait(
        metadata=weights(lambda rng, n: rng.integers(1, 4, n)),
        parameters=FREQUENCIES,
        is_harmless=True,
    ),
    "fractional frequencies": Trait(
        metadata=weights(lambda rng, n: rng.uniform(0.7, 1.4, n)),
        parameters=FREQUENCIES,
        is_harmless=True,
    ),
    "few columns, many effects": Trait(n_rows=800, n_columns=8, n_effects=7),
    "many columns, few effects": Trait(n_rows=220, n_columns=400, n_effects=3),
    "a difference": Trait(n_rows=400, columns=behind_a_twin),
    "a difference among many columns": Trait(
        n_rows=500, n_columns=210, columns=behind_a_twin
    ),
}
