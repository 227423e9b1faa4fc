"""What the estimators on a table of features share: reading the training data."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ClassVar

from sklearn.utils import Tags, check_scalar

from skmodelsel._data.design import canonical
from skmodelsel._data.inputs import check_index, read_features
from skmodelsel._data.rows import renumbered, take_rows, weighted
from skmodelsel._data.target import Target
from skmodelsel._data.training import X_CHECKS, TrainingSet, check_rows
from skmodelsel._data.weights import check_weights
from skmodelsel._estimator import Estimator
from skmodelsel._validation import check_option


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
        check_option(weight_type, "weight_type", ("precision", "frequency"))
        weights = (
            None if sample_weight is None else check_weights(sample_weight, X.shape[0])
        )
        if weights is not None and not weights.all():
            rows = weights.nonzero()[0]
            X, y, cv = X[rows], take_rows(y, rows), renumbered(cv, rows, len(weights))
            groups, weights = None if groups is None else groups[rows], weights[rows]
        target = self._read_target(y, lambda: X)
        names = getattr(self, "feature_names_in_", None)
        data = TrainingSet(X, target, groups, cv, self.random_state, names=names)
        return (
            data
            if weights is None
            else weighted(data, weights, weight_type == "frequency")
        )
