"""How far a signal lies from those seen in training."""

from typing import NamedTuple

import numpy as np

from skmodelsel._data.folds import Fold
from skmodelsel._data.thinning import evenly_spaced, scattered
from skmodelsel._signals.filter_bank import SHAPES, measure_filters
from skmodelsel._signals.heads import MAX_LANDMARKS
from skmodelsel._signals.recordings import Recordings
from skmodelsel._types import Array
from skmodelsel._wavelets.pooling_kernels import MEAN, STD

MAX_QUANTILES = 1000
# Shares of a channel's usual deviation: below the first it is silent, and a change
# in its level or loudness below the second is never odd.
SILENT, SLIGHT = 1e-3, 0.05
# The share falls to zero this far past the oddest held-out signal, since that is only
# the oddest of a few.
TAIL = 1.5
# A training signal this many times as odd as nearly all is faulty, and no precedent.
FAULTY = 4
# For each channel: its level, its loudness, and that of some filters, which between
# them sketch its spectrum. Each is a width, a shape and a statistic.
OUTLINE = [
    (1, "level", MEAN),
    (1, "level", STD),
    *((1, shape, STD) for shape in ("bowl", "ripple", "wave", "flutter")),
    *((width, "bend", STD) for width in (1, 2, 4, 8, 16)),
]


def measure_outlines(recordings: Recordings) -> Array:
    """Return a few plain statistics of each channel.

    The chosen features are squashed and few, so they can miss a dead or scaled channel.
    """
    rows = [(width, [*SHAPES].index(shape), what) for width, shape, what in OUTLINE]
    columns = np.tile(np.array(rows, np.int64).T.copy(), recordings.n_channels)
    plan = dict(zip(("width", "shape", "statistic"), columns, strict=True))
    plan["channel"] = np.arange(recordings.n_channels).repeat(len(OUTLINE))
    zeros = np.zeros_like(plan["channel"])
    plan |= {"part": zeros, "n_parts": zeros + 1, "threshold": zeros * 1.0}
    return measure_filters(recordings, plan)


class Yardstick(NamedTuple):
    """What held-out signals say is ordinary. It is stored as a plain tuple."""

    units: Array  # of each channel
    centre: Array  # of the outlines, as `_relative` gives them
    scale: Array
    landmarks: Array  # standardised outlines
    usual: Array  # each of the three distances to a landmark, for most signals
    quantiles: Array  # of the greatest ratio to those

    @classmethod
    def fit(
        cls, outlines: Array, folds: list[tuple[Fold, Array, Array]]
    ) -> "Yardstick":
        """Measure how far each fold's held-out signals are from its other ones."""
        means, deviations = np.nan_to_num(np.abs(_by_statistic(outlines)[:2]))
        units = np.median(deviations, axis=0)
        units = np.where(units > 0, units, (means + deviations).mean(axis=0) + 1e-300)
        relative = np.ma.masked_invalid(_relative(outlines, units))
        centre = relative.mean(axis=0).filled(np.nan)
        scale = relative.std(axis=0).filled(1) + SLIGHT
        scaled = ((relative - centre) / scale).filled(0)
        distances = np.hstack(
            [
                _distances(unseen, known, scaled[f.test], scaled[f.train])
                for f, known, unseen in folds
            ]
        )
        usual = np.quantile(distances, 0.9, axis=1, keepdims=True) + SLIGHT
        oddness = np.sort((distances / usual).max(axis=0))
        oddness = oddness[oddness <= FAULTY * np.quantile(oddness, 0.98)]
        quantiles = oddness[evenly_spaced(len(oddness), MAX_QUANTILES)]
        landmarks = scaled[scattered(len(scaled), MAX_LANDMARKS)].astype(np.float32)
        return cls(units, centre, scale, landmarks, usual, quantiles)

    def shares(self, outlines: Array, squashed: Array, landmarks: Array) -> Array:
        """Return the share of held-out signals that are at least as odd as each."""
        scaled = (_relative(outlines, self.units) - self.centre) / self.scale
        scaled = np.nan_to_num(scaled).clip(-1e100, 1e100)
        distances = _distances(squashed, landmarks, scaled, self.landmarks)
        places = np.append(self.quantiles, TAIL * self.quantiles[-1] + SLIGHT)
        shares = np.linspace(1, 0, len(places))
        oddness = (distances / self.usual).max(axis=0)
        return np.asarray(np.interp(oddness, places, shares))


def _by_statistic(outlines: Array) -> Array:
    return outlines.reshape(len(outlines), -1, len(OUTLINE)).transpose(2, 0, 1)


def _relative(outlines: Array, units: Array) -> Array:
    """Return the levels and log loudnesses, and then the filters' relative ones."""
    level, loudness, *filtered = _by_statistic(outlines) / units
    loudness += SILENT
    return np.hstack([level, np.log(loudness), *(filtered / loudness)])


def _distances(Z: Array, known_Z: Array, scaled: Array, known: Array) -> Array:
    """Measure by the chosen features, by level and loudness, and by roughness."""
    end = 2 * scaled.shape[1] // len(OUTLINE)
    sizes = _nearest(scaled[:, :end], known[:, :end])
    return np.array(
        [_nearest(Z, known_Z), sizes, _nearest(scaled[:, end:], known[:, end:])]
    )


def _nearest(points: Array, others: Array) -> Array:
    """Return each point's root mean square difference from the nearest landmark."""
    landmarks = others[scattered(len(others), MAX_LANDMARKS)].astype(np.float64)
    squares = (np.square(landmarks).sum(axis=1) - 2 * points @ landmarks.T).min(axis=1)
    squares += np.square(points).sum(axis=1)
    distances: Array = np.sqrt(squares.clip(0) / points.shape[1])
    return distances
