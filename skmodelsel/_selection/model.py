"""What the lasso's models share: a report on themselves."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.study import Study
from skmodelsel._data.penalties import read_penalty_factors
from skmodelsel._data.training import TrainingSet
from skmodelsel._selection.base import PathEstimator
from skmodelsel._selection.record import record_fit
from skmodelsel._selection.summary import summarise
from skmodelsel._types import Array


class LassoModel(PathEstimator):
    """Base of the estimators that predict from a lasso's coefficients."""

    penalty_factors: Any

    def summary(self) -> str:
        """Report what was chosen, how well it predicts, and the leading features.

        Returns
        -------
        str
            Plain text, for ``print``.
        """
        check_is_fitted(self, "coef_")
        if self._record is None:
            raise ValueError("This model was stored without a summary. Fit it again.")
        return summarise(self, self._record, *self._columns)

    def _fit(
        self, X: Any, y: Any, groups: Any, sample_weight: Any
    ) -> tuple[Choice, Study]:
        choice, study = super()._fit(X, y, groups, sample_weight)
        is_held_out = self.refit_path or self.criterion != "min"
        self._record: dict[str, Any] | None = record_fit(
            study, choice, is_held_out, self._factors(study.data)
        )
        return choice, study

    def _factors(self, data: TrainingSet) -> Array:
        return read_penalty_factors(self.penalty_factors, data.X.shape, data.names)
