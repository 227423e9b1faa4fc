"""The lasso path of one response, kept in legs so that it grows without copying."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from skmodelsel._data.scaling import Scaling
from skmodelsel._data.training import TrainingSet
from skmodelsel._data.wild import Unseen
from skmodelsel._lasso.path import LassoPath, interpolate
from skmodelsel._paths.error_curve import ErrorCurve
from skmodelsel._types import Array


@dataclass(frozen=True, eq=False)
class Leg:
    """What one round added. It starts at the last knot of the leg before."""

    path: LassoPath
    # At each knot; empty for a fold, where nothing needs them.
    l1_norms: Array  # with the penalty factors
    rss: Array
    errors: dict[bytes, ErrorCurve] = field(default_factory=dict)  # by held-out rows

    @cached_property
    def changes(self) -> tuple[Array, Array]:
        """Each feature that enters or leaves, and the knot where its segment starts."""
        nonzero = self.path.values != 0
        changes = (nonzero[:, 1:] != nonzero[:, :-1]).ravel().nonzero()[0]
        rows, knots = np.divmod(changes, max(len(self.path.alphas) - 1, 1))
        return self.path.features[rows], knots


@dataclass(frozen=True, eq=False)
class ResponsePath:
    """The path of a centred response on scaled columns."""

    index: int  # among the responses
    mean: float
    scaling: Scaling
    legs: tuple[Leg, ...] = ()

    def extended(self, leg: Leg) -> Self:
        """Return the path with one more leg, if that adds a knot."""
        is_news = not self.legs or len(leg.path.alphas) > 1
        return replace(self, legs=(*self.legs, leg)) if is_news else self

    @cached_property
    def alphas(self) -> Array:
        """The knots."""
        return _joined([leg.path.alphas for leg in self.legs])

    @property
    def l1_norms(self) -> Array:
        """The penalised norm at each knot."""
        return _joined([leg.l1_norms for leg in self.legs])

    @property
    def rss(self) -> Array:
        """The residual sum of squares at each knot."""
        return _joined([leg.rss for leg in self.legs])

    def spells(self, free: Array) -> tuple[Array, Array, Array]:
        """Return each spell of a penalised coefficient: its feature and zero ends.

        The ends are knots. A spell that lasts has the number of knots for its second.
        """
        last, start = self.legs[-1].path, 0
        lasting = last.features[last.values[:, -1] != 0]
        codes = [lasting * len(self.alphas) + len(self.alphas) - 1]
        for leg in self.legs:
            codes.append(leg.changes[0] * len(self.alphas) + leg.changes[1] + start)
            start += len(leg.path.alphas) - 1
        features, knots = np.divmod(np.sort(np.concatenate(codes)), len(self.alphas))
        if len(free):
            features, knots = np.compress(
                ~np.isin(features, free), [features, knots], 1
            )
        # Every path starts at zero, so changes alternate: enter, then leave.
        return features[::2], knots[::2], knots[1::2] + 1

    def values_at(self, alphas: Array) -> tuple[Array, Array]:
        """Return features, among them all in use at some alphas, and their values."""
        ends = np.array([leg.path.alphas[-1] for leg in self.legs[:-1]])
        owners = (-ends).searchsorted(-alphas)
        paths = {owner: self.legs[owner].path for owner in set(owners.tolist())}
        features = np.unique(np.concatenate([p.features for p in paths.values()]))
        values = np.zeros((len(features), len(alphas)))
        for owner, path in paths.items():
            places = features.searchsorted(path.features)[:, None], owners == owner
            values[places] = interpolate(path.alphas, path.values, alphas[places[1]])
        return features, values

    def held_out_error(self, data: TrainingSet, rows: Array) -> ErrorCurve:
        """Return the squared error of the predictions for some rows."""
        key = rows.tobytes()
        for leg in self.legs:
            if key not in leg.errors:
                leg.errors[key] = self._error_along(leg.path, data, rows)
        knots, errors, sags = zip(*(leg.errors[key] for leg in self.legs), strict=True)
        return ErrorCurve(_joined(knots), _joined(errors), np.concatenate(sags))

    def _error_along(
        self, path: LassoPath, data: TrainingSet, rows: Array
    ) -> ErrorCurve:
        unseen = Unseen.read(data.X, rows, path.features, self.scaling)
        truth = data.target.responses[self.index, unseen.rows] - self.mean
        residuals = unseen.lesser(unseen.columns @ path.values - truth[:, None])
        if data.weights is not None:
            residuals *= np.sqrt(data.weights[rows, None])
        moves = residuals[:, 1:] - residuals[:, :-1]
        errors, sags = (np.einsum("ij,ij->j", r, r) for r in (residuals, moves))
        return ErrorCurve(-path.alphas, errors, sags)


def _joined(by_leg: Sequence[Array]) -> Array:
    """Join values at the knots of consecutive legs."""
    return np.concatenate([by_leg[0], *(values[1:] for values in by_leg[1:])])
