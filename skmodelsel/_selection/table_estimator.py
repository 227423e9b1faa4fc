"""What the estimators on a table of features share: reading the training data."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ClassVar

from sklearn.utils import Tags, check_scalar

from skmodelsel._data.design import canonical
from skmodelsel._data.inputs import check_index, read_features
from skmodelsel._data.target import Target
from skmodelsel._data.training import X_CHECKS, TrainingSet, check_rows
from skmodelsel._estimator import Estimator
from skmodelsel._selection.rows import take_rows, weigh_rows


class TableEstimator(Estimator):
    """Base of the estimators that choose among the columns of X."""

    # Groups that reach a search must reach the inner folds too, or they would leak.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    random_state: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _read_target(self, y: Any, features: Callable[[], Any]) -> Target:
        """Read y. `features` supplies X, in case that must settle what y means."""
        raise NotImplementedError

    def _read_rows(
        self, X: Any, y: Any, groups: Any, sample_weight: Any, weight_type: str, cv: Any
    ) -> TrainingSet:
        """Validate the data, and record X's width and names."""
        if isinstance(cv, Real):
            check_scalar(cv, "cv", Integral, min_val=2)
        check_index(X, y=y, groups=groups, sample_weight=sample_weight)
        X = canonical(read_features(self, X, reset=True, **X_CHECKS))
        groups = check_rows(X, y, groups)
        rows, weights, cv = weigh_rows(X, sample_weight, weight_type, cv)
        if rows is not None:
            X, y = X[rows], take_rows(y, rows)
            groups = None if groups is None else groups[rows]
        target = self._read_target(y, lambda: X)
        names = getattr(self, "feature_names_in_", None)
        return TrainingSet(
            X,
            target,
            groups,
            cv,
            self.random_state,
            weights,
            names,
            weight_type == "frequency",
        )
