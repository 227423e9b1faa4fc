"""The paths of all classes, read together along one alpha."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skmodelsel._data.scaling import Scaling
from skmodelsel._lasso.path import LassoPath, interpolate
from skmodelsel._types import Array

SAME_KNOT = 1e-11


@dataclass(frozen=True)
class ResponsePath:
    """The lasso path of one centred response."""

    path: LassoPath
    mean: float
    rss: Array  # at each knot; empty for a fold, where nothing needs it


class JointPath:
    """One path a response, on the merged knots that all of them have reached.

    A *position* numbers knots and segments alike: 2i is knot i, and 2i + 1 is the
    segment after it.
    """

    def __init__(
        self, responses: list[ResponsePath], scaling: Scaling, n_samples: int
    ) -> None:
        self.responses, self.scaling, self.n_samples = responses, scaling, n_samples
        paths = [response.path for response in responses]
        knots = np.sort(np.concatenate([path.alphas for path in paths]))[::-1]
        knots = knots[knots >= max(path.alphas[-1] for path in paths)]
        # Classes whose events tie have knots that differ by rounding alone.
        self.alphas: Array = knots[
            np.append(knots[1:] < knots[:-1] * (1 - SAME_KNOT), True)
        ]
        self.is_complete = bool(self.alphas[-1] == 0)
        self._n_positions = 2 * len(self.alphas) - 1

    @cached_property
    def _coefficient_spans(self) -> tuple[Array, Array, Array]:
        """Each spell of a non-zero coefficient: feature, first and stop position."""
        spans = []
        for response in self.responses:
            path = response.path
            nonzero = np.zeros(
                (len(path.features), len(path.alphas) + 1), dtype=np.bool_
            )
            nonzero[:, :-1] = path.values != 0
            changes = (nonzero[:, 1:] != nonzero[:, :-1]).ravel().nonzero()[0]
            rows, knots = np.divmod(changes, len(path.alphas))
            positions = 2 * np.append(
                np.searchsorted(-self.alphas, -path.alphas), len(self.alphas)
            )
            # Every path starts at zero, so changes alternate: enter, then leave.
            first, stop = positions[knots[::2]] + 1, positions[knots[1::2] + 1]
            spans.append((path.features[rows[::2]], first, stop))
        features, first, stop = map(np.concatenate, zip(*spans, strict=True))
        stop = np.minimum(stop, self._n_positions)
        is_real = first < stop
        return features[is_real], first[is_real], stop[is_real]

    def _count(self, first: Array, stop: Array) -> Array:
        size = self._n_positions + 1
        changes = np.bincount(first, minlength=size) - np.bincount(stop, minlength=size)
        return changes.cumsum()[:-1]

    @cached_property
    def n_nonzero(self) -> Array:
        """The number of non-zero coefficients at each position, over all classes."""
        return self._count(*self._coefficient_spans[1:])

    @cached_property
    def n_features(self) -> Array:
        """The number of features that any class uses, at each position."""
        features, first, stop = self._coefficient_spans
        # With features laid end to end, trim what an earlier spell already covers.
        offset = features * (self._n_positions + 1)
        order = np.argsort(offset + first)
        offset, first, stop = offset[order], first[order], stop[order]
        covered = np.append(0, np.maximum.accumulate(offset + stop))[:-1] - offset
        first = np.maximum(first, covered)
        return self._count(first, np.maximum(stop, first))

    def supports(self, positions: Array) -> tuple[Array, Array]:
        """Return the features used at any of the positions, and a mask row for each."""
        features, first, stop = self._coefficient_spans
        rows, spans = (
            (first <= positions[:, None]) & (positions[:, None] < stop)
        ).nonzero()
        is_used = np.zeros(len(self.scaling.mean), dtype=np.bool_)
        is_used[features[spans]] = True
        used = is_used.nonzero()[0]
        masks = np.zeros((len(positions), len(used)), dtype=np.bool_)
        masks[rows, used.searchsorted(features[spans])] = True
        return used, masks

    def first_reaching(self, sizes: Array) -> Array:
        """Return the first segment with at least each size, or else the last one."""
        largest_so_far = np.maximum.accumulate(self.n_features)
        last_segment = max(self._n_positions - 2, 0)
        positions: Array = np.minimum(largest_so_far.searchsorted(sizes), last_segment)
        return positions

    def alpha_at(self, positions: Array) -> Array:
        """Return the alpha of each knot, or near the least shrunk end of a segment."""
        high, low = self.alphas[positions // 2], self.alphas[(positions + 1) // 2]
        alphas: Array = low + (high - low) / 20
        return alphas

    def l1_norm_at(self, alphas: Array) -> Array:
        """Return the L1 norm over all classes."""
        total = np.zeros(len(alphas))
        for response in self.responses:
            total += interpolate(response.path.alphas, response.path.l1_norms, alphas)
        return total

    def rss_at(self, alphas: Array) -> Array:
        """Return the RSS over all classes, which is linear in the square of alpha."""
        total, unit = np.zeros(len(alphas)), self.alphas[0] or 1.0
        for response in self.responses:
            knots, rss = response.path.alphas / unit, response.rss
            total += interpolate(knots**2, rss, (alphas / unit) ** 2)
        return total
