"""Every criterion by name. Nothing else in the package knows these names."""

from collections.abc import Callable
from functools import partial

from skmodelsel._criteria import cross_validation, information, minimum_risk
from skmodelsel._criteria.choice import Choice
from skmodelsel._criteria.settings import Settings
from skmodelsel._criteria.study import Study

Criterion = Callable[[Study, Settings], Choice]

# Those that trace furthest come first, so that the later ones can reuse their paths.
CRITERIA: dict[str, Criterion] = {
    "aic": partial(information.choose, information.aic),
    "bic": partial(information.choose, information.bic),
    "ebic": partial(information.choose, information.ebic),
    "aicc": information.choose_by_aicc,
    "cv": partial(cross_validation.choose, is_frugal=False),
    "cv_1se": partial(cross_validation.choose, is_frugal=True),
    "min": minimum_risk.choose,
}
