"""Which model MIN measures, and by what score."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from sklearn.base import is_classifier

from skmodelsel._criteria.estimator_risk import EstimatorRisk, neighbors_for
from skmodelsel._criteria.metadata import warn_if_unweighted
from skmodelsel._criteria.neighbor_risk import NeighborRisk
from skmodelsel._criteria.own_risk import OwnRisk
from skmodelsel._criteria.ridge_risk import RidgeRisk, is_plain_ridge
from skmodelsel._criteria.scoring import scorer_name, scoring_for
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study
from skmodelsel._data.folds import Fold
from skmodelsel._paths.interface import Path
from skmodelsel._types import Array

# A class with more than this share of the rows is the best guess nearly everywhere,
# so that accuracy hardly tells a good feature from none.
DOMINANT_SHARE = 0.8


class Risk(Protocol):
    """A way to measure the held-out risk of several models in one fold."""

    @property
    def is_nonnegative(self) -> bool:
        """Whether the risk is known never to be negative, as early stopping needs."""

    @property
    def least_size(self) -> int:
        """The fewest features that the measured model can work with."""

    def tasks(
        self, fold: Fold, path: Path, positions: Array, supports: tuple[Array, Array]
    ) -> list[Callable[[], Array]]:
        """Return tasks whose results add up to the risk at each position."""


def risk_for(study: Study, settings: Settings) -> Risk:
    """Return the risk that the settings ask for."""
    data = study.data
    estimator, codes = settings.estimator, data.target.codes
    if estimator is not None and is_classifier(estimator) and codes is None:
        raise ValueError(
            "estimator is a classifier, but y was read as continuous. Pass a "
            "regressor, or give the selector target_type='classes'."
        )
    name = scorer_name(settings.scoring)
    is_dominated = (
        codes is not None
        and settings.scoring is None
        and (estimator is None or is_classifier(estimator))
        and np.bincount(codes, data.weights).max()
        > DOMINANT_SHARE * data.n_observations
    )
    scoring = scoring_for(data, settings.scoring, by_rank=is_dominated)
    balance = scoring.balance

    if estimator is None and (settings.predicts or data.target.kind == "survival"):
        return OwnRisk(data, scoring, study.builder.loss)
    counts_errors = codes is not None and name in ("accuracy", "balanced_accuracy")
    if estimator is None and (settings.scoring is None or counts_errors):
        return NeighborRisk(data, int(settings.n_neighbors), balance, is_dominated)
    if estimator is None:
        estimator = neighbors_for(data.target, settings.n_neighbors)
    warn_if_unweighted(estimator, data.weights)
    is_plain = settings.scoring is None and balance is None and data.weights is None
    kind = RidgeRisk if is_plain and is_plain_ridge(estimator) else EstimatorRisk
    return kind(data, estimator, scoring)
