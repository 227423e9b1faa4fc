"""The paths of all classes, read together along one alpha."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from skmodelsel._data.training import TrainingSet
from skmodelsel._lasso.path import interpolate
from skmodelsel._lasso.response_path import ResponsePath
from skmodelsel._paths.error_curve import ErrorCurve, add_curves
from skmodelsel._paths.linear import LinearModel
from skmodelsel._types import Array, Table

SAME_KNOT = 1e-11
# A support stands for the model this far along its segment: barely shrunk, but before
# any coefficient can reach zero.
ALONG_SEGMENT = 0.95


class JointPath:
    """One path for each response, on the merged knots that all of them have reached.

    It answers the questions of `Path`, at positions that are minus alpha. Inside, a
    *step* numbers knots and segments alike: 2i is knot i, and 2i + 1 the segment after.
    """

    name: ClassVar[str] = "lasso path"

    def __init__(
        self,
        parts: list[ResponsePath],
        free: Array,
        free_rank: int,
        n_usable: int,
        is_complete: bool,
    ) -> None:
        self._parts, self.n_usable, self.is_complete = parts, n_usable, is_complete
        self._free, self._free_rank = free, free_rank  # the unpenalised features
        alphas = np.sort(np.concatenate([part.alphas for part in parts]))[::-1]
        alphas = alphas[alphas >= max(part.alphas[-1] for part in parts)]
        # Classes whose events tie have knots that differ by rounding alone.
        is_last = np.append(alphas[1:] < alphas[:-1] * (1 - SAME_KNOT), True)
        self.knots: Array = -alphas[is_last]
        self._n_steps = 2 * len(self.knots) - 1

    @cached_property
    def sizes(self) -> Array:
        """The increasing numbers of features that set a new record."""
        return np.unique(np.maximum.accumulate(self._n_features))

    def first_reaching(self, sizes: Array) -> Array:
        """Return a place in the first segment with at least each size, or the last."""
        steps = np.maximum.accumulate(self._n_features).searchsorted(sizes)
        steps = np.minimum(steps, max(self._n_steps - 2, 0))
        start, stop = self.knots[steps // 2], self.knots[(steps + 1) // 2]
        positions: Array = stop - (1 - ALONG_SEGMENT) * (stop - start)
        return positions

    def n_features(self, positions: Array) -> Array:
        """Count the features that any class uses."""
        return self._n_features[self._steps(positions)]

    def dof(self, positions: Array) -> Array:
        """Count the non-zero coefficients of all classes."""
        redundant = len(self._parts) * (len(self._free) - self._free_rank)
        dof: Array = self._count(*self._spells[1:])[self._steps(positions)] - redundant
        return dof

    def deviance(self, positions: Array) -> Array:
        """Return the RSS over all classes, which is linear in the square of alpha."""
        total, unit = np.zeros(len(positions)), self.knots[0] or 1.0
        for part in self._parts:
            knots = (part.alphas / unit) ** 2
            total += interpolate(knots, part.rss, (positions / unit) ** 2)
        return total

    def describe(self, positions: Array) -> Table:
        """Return alpha, and the L1 norm over all classes."""
        alphas, norms = np.abs(positions), np.zeros(len(positions))
        for part in self._parts:
            norms += interpolate(part.alphas, part.l1_norms, alphas)
        return {"alpha": alphas, "l1_norm": norms}

    def supports(self, positions: Array) -> tuple[Array, Array]:
        """Return the features used at any of the positions, and a mask row for each."""
        features, first, stop = self._spells
        steps = self._steps(positions)[:, None]
        rows, spells = ((first <= steps) & (steps < stop)).nonzero()
        used = np.unique(features[(first <= steps.max()) & (steps.min() < stop)])
        masks = np.zeros((len(positions), len(used)), dtype=np.bool_)
        masks[rows, used.searchsorted(features)[spells]] = True
        is_used = masks.any(axis=0)
        return used[is_used], masks.compress(is_used, axis=1)

    def model(self, position: float) -> LinearModel:
        """Return one model, in the input's units."""
        features, _ = self.supports(np.array([position]))
        coef, intercept = np.zeros((len(self._parts), len(features))), []
        for row, part in enumerate(self._parts):
            own, values = part.values_at(np.array([-position]))
            _, places, rows = np.intersect1d(features, own, True, return_indices=True)
            coef[row, places] = values[rows, 0] / part.scaling.scale[own[rows]]
            intercept.append(part.mean - part.scaling.mean[features] @ coef[row])
        return LinearModel(features, coef, np.array(intercept))

    def coefficient_curves(self, positions: Array) -> tuple[Array, Array]:
        """Return the feature and the scaled values of each coefficient that enters."""
        curves = [part.values_at(-positions) for part in self._parts]
        features, values = map(np.concatenate, zip(*curves, strict=True))
        return features, values

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the squared error of the predictions for some rows."""
        return add_curves([part.held_out_error(data, rows) for part in self._parts])

    def _steps(self, positions: Array) -> Array:
        after = self.knots.searchsorted(positions).clip(0, len(self.knots) - 1)
        steps: Array = (2 * after - (positions < self.knots[after])).clip(0)
        return steps

    @cached_property
    def _spells(self) -> tuple[Array, Array, Array]:
        """Each spell of a non-zero coefficient: its feature, first step and stop."""
        spells = []
        for part in self._parts:
            features, before, after = part.spells(self._free)
            steps = 2 * np.append(
                self.knots.searchsorted(-part.alphas), len(self.knots)
            )
            spells.append((features, steps[before] + 1, steps[after]))
            always = np.zeros(len(self._free), dtype=np.int64)
            spells.append((self._free, always, always + self._n_steps))
        features, first, stop = map(np.concatenate, zip(*spells, strict=True))
        stop = np.minimum(stop, self._n_steps)
        is_real = first < stop
        return features[is_real], first[is_real], stop[is_real]

    @cached_property
    def _n_features(self) -> Array:
        """The number of features that any class uses, at each step."""
        features, first, stop = self._spells
        # With features laid end to end, trim what an earlier spell already covers.
        offset = features * (self._n_steps + 1)
        order = np.argsort(offset + first)
        offset, first, stop = offset[order], first[order], stop[order]
        covered = np.append(0, np.maximum.accumulate(offset + stop))[:-1] - offset
        first = np.maximum(first, covered)
        return self._count(first, np.maximum(stop, first))

    def _count(self, first: Array, stop: Array) -> Array:
        """Return how many spells hold each step."""
        size = self._n_steps + 1
        changes = np.bincount(first, minlength=size) - np.bincount(stop, minlength=size)
        return changes.cumsum()[:-1]
