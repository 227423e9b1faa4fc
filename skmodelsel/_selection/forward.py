"""The forward selector."""

from collections.abc import Callable
from typing import Any

from skmodelsel._data.training import TrainingSet
from skmodelsel._forward.path import ForwardBuilder
from skmodelsel._selection.path_selector import PathSelector
from skmodelsel._validation import check_real


class ForwardSelector(PathSelector):
    """Add the feature that lowers the residuals most, until a criterion says to stop.

    Each step is exact least squares on the features so far, from an updated
    factorisation. With several classes, one feature serves them all. Unlike the lasso,
    it passes over near-copies of what it has, and so needs fewer features.

    The parameters and the fitted attributes are those of :class:`LassoPathSelector`,
    without ``standardize``, ``penalty_factors``, ``positive``, ``alpha_`` and
    ``l1_norm_``, and with the following.
    ``results_["last_added"]`` gives the order in which the features enter.

    Parameters
    ----------
    criterion : {"cv", "cv_1se", "min", "aic", "aicc", "bic", "ebic"}, default="cv"
        "aicc" is the one that estimates the variance anew for each model, as stepwise
        regression does. With more features than rows, a greedy search gains more from
        noise than AIC or BIC charge, so use "ebic" or a held-out criterion there.
    ridge : float, default=0.0
        A penalty on the squared coefficients of standardised columns, per row. Near 1,
        the search also collects correlated features, which together are less noisy.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from skmodelsel import ForwardSelector
    >>> selector = ForwardSelector("bic").fit(*load_diabetes(return_X_y=True))
    >>> selector.results_["last_added"][: selector.n_features_].tolist()
    [2, 8, 3, 4, 1, 5]
    """

    def __init__(
        self,
        criterion: str = "cv",
        *,
        size_penalty: float | Callable[[int], float] = 0.001,
        n_neighbors: int = 5,
        cv: Any = 5,
        estimator: Any = None,
        scoring: Any = None,
        refit_path: bool = True,
        early_stopping: bool = True,
        noise_variance: float | None = None,
        ridge: float = 0.0,
        weight_type: str = "precision",
        min_features: int = 1,
        max_features: int | None = None,
        target_type: str = "auto",
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: int = 0,
    ) -> None:
        self.criterion = criterion
        self.size_penalty = size_penalty
        self.n_neighbors = n_neighbors
        self.cv = cv
        self.estimator = estimator
        self.scoring = scoring
        self.refit_path = refit_path
        self.early_stopping = early_stopping
        self.noise_variance = noise_variance
        self.ridge = ridge
        self.weight_type = weight_type
        self.min_features = min_features
        self.max_features = max_features
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def _builder(self, data: TrainingSet) -> ForwardBuilder:
        check_real(self.ridge, "ridge")
        return ForwardBuilder(float(self.ridge))
