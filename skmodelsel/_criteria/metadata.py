"""Which of the groups and weights reach a user's estimator."""

import warnings
from typing import Any

from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from skmodelsel._types import Array


def fit_options(estimator: Any, **metadata: Array | None) -> dict[str, Any]:
    """Return what `fit` asks for or, with routing off, the weights if it takes them."""
    given = {name for name, values in metadata.items() if values is not None}
    if get_config()["enable_metadata_routing"]:
        given = get_routing_for_object(estimator).consumes("fit", given)
    elif has_fit_parameter(estimator, "sample_weight"):
        given &= {"sample_weight"}
    else:
        return {}
    return {name: metadata[name] for name in given}


def fit_clone(
    estimator: Any, X: Array, y: Array, groups: Array | None, weights: Array | None
) -> Any:
    """Fit a copy of an estimator, or a constant if there is no column to fit."""
    if not X.shape[1]:
        constant = DummyClassifier() if is_classifier(estimator) else DummyRegressor()
        return constant.fit(X, y, weights)
    options = fit_options(estimator, groups=groups, sample_weight=weights)
    return clone(estimator).fit(X, y, **options)


def warn_if_unweighted(estimator: Any, weights: Array | None) -> None:
    """Warn if there are weights that an estimator neither gets nor has declined."""
    if (
        weights is None
        or estimator is None
        or fit_options(estimator, sample_weight=weights)
    ):
        return
    is_routing = get_config()["enable_metadata_routing"]
    if not (is_routing and _declines(get_routing_for_object(estimator))):
        warnings.warn(
            f"{type(estimator).__name__} is scored with the sample weights, but fitted"
            " without them. Use an estimator whose fit takes sample_weight. With"
            " metadata routing, which a pipeline or a search needs for this, call"
            " set_fit_request(sample_weight=True) on it, or False to decline them.",
            UserWarning,
            stacklevel=2,
        )


def _declines(routing: Any) -> bool:
    if isinstance(routing, MetadataRouter):
        return any(_declines(pair.router) for _, pair in routing)
    return routing.fit.requests.get("sample_weight") is False
