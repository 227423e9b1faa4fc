"""The feature selector."""

from collections.abc import Callable
from typing import Any

from skmodelsel._selection.any_target import AnyTarget
from skmodelsel._selection.path_selector import PathSelector


class LassoPathSelector(AnyTarget, PathSelector):
    """Keep the features of one model on the exact lasso path, chosen by a criterion.

    Works with classes, a continuous target or survival data, and with wide tables.
    ``transform`` returns the chosen columns unchanged.

    Parameters
    ----------
    criterion : {"aic", "aicc", "bic", "ebic", "cv", "cv_1se", "min"}, default="aic"
        An information criterion on the lasso's own fit; "cv", the least held-out error
        of its predictions; "cv_1se", the smallest model within one standard error of
        that; or "min", the held-out risk of a model on the chosen columns, plus a
        penalty on their number.
    size_penalty : float or callable, default=0.001
        MIN's price for one feature, in units of risk, or a non-decreasing function
        of the number of features.
    n_neighbors : int, default=5
        Neighbours in MIN's default model.
    cv : int, splitter or iterable of splits, default=5
        Folds for "cv" and MIN, and for the noise variance of wide or grouped data. An
        integer shuffles, stratifies classes, keeps groups whole, and is lowered to
        suit small classes. "cv" repeats it three times on fewer than 100 rows.
    estimator : estimator, default=None
        The model whose risk MIN measures, in place of nearest neighbours. The
        other criteria do not use it.
    scoring : str or callable, default=None
        The scorer for "min", "cv" and "cv_1se". The risk is one minus the score, or the
        loss for ``neg_*``.
    refit_path : bool, default=True
        Whether each of MIN's folds computes its own path. If not, the held-out rows
        help to choose the features, and the risk is too low.
    early_stopping : bool, default=True
        Stop tracing where no larger model could win.
    noise_variance : float, default=None
        The variance of the noise for "aic", "bic" and "ebic"; estimated by default.
    standardize : bool, default=True
        Whether the lasso sees columns of unit variance. They are always centred.
    penalty_factors : array-like of shape (n_columns,) or dict, default=None
        Each column's multiple of alpha; in a dict by name, or by a pattern such as
        ``"site_*"``, the others get 1. Zero keeps a column in every model, unpenalised,
        and infinity keeps it out.
    positive : bool, default=False
        Whether penalised coefficients must not be negative.
    weight_type : {"precision", "frequency"}, default="precision"
        Whether ``sample_weight`` holds inverse variances, in any unit, or counts of
        repeated rows.
    min_features : int, default=1
        The fewest features that a candidate may have.
    max_features : int, default=None
        Candidates end where the path first has more features than this.
    target_type : {"auto", "classes", "continuous", "survival"}, default="auto"
        How to read y. More than two classes give one path per class. With "auto", an
        ``estimator`` or else the data decide what whole numbers mean. Survival
        data, as for :class:`LassoPathSurvival`, use the Cox path and MIN its own model.
    n_jobs : int, default=None
        Workers for folds and classes. Results do not depend on it.
    random_state : int, RandomState or None, default=0
        Shuffles the folds of an integer ``cv``.
    verbose : int, default=0
        Show progress bars if positive.

    Attributes
    ----------
    support_ : ndarray of shape (n_columns,)
        Mask of the chosen features.
    target_type_ : {"classes", "continuous", "survival"}
        How y was read.
    classes_ : ndarray of shape (n_classes,) or None
        The sorted classes.
    weights_ : ndarray of shape (1, n_chosen) or (n_classes, n_chosen)
        The lasso's coefficients on the chosen features, in the input's units.
    n_features_ : int
        Number of features chosen.
    alpha_ : float
        The chosen penalty, in scikit-learn's convention.
    l1_norm_ : float
        L1 norm of the coefficients there, on the lasso's own column scale.
    results_ : dict of ndarray
        One row per candidate: ``n_features``, ``alpha``, ``l1_norm``, ``criterion``,
        and either ``rss`` or the held-out ``risk`` and its standard deviation over
        the folds, ``risk_std``. "cv" and "cv_1se" add its standard error, ``risk_se``.
    best_index_ : int
        The chosen row of ``results_``.
    noise_variance_ : float
        The variance that an information criterion used; for "aicc", the chosen
        model's ``RSS / (n - df - 1)``.
    selection_frequency_ : ndarray of shape (n_columns,)
        For "cv", "cv_1se" and MIN, the share of folds that kept each feature.
    n_features_in_ : int
        Number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_columns,)
        Their names, if they were strings.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from skmodelsel import LassoPathSelector
    >>> X, y = load_diabetes(return_X_y=True)
    >>> LassoPathSelector("bic").fit(X, y).get_support(indices=True).tolist()
    [1, 2, 3, 4, 6, 8, 9]
    """

    def __init__(
        self,
        criterion: str = "aic",
        *,
        size_penalty: float | Callable[[int], float] = 0.001,
        n_neighbors: int = 5,
        cv: Any = 5,
        estimator: Any = None,
        scoring: Any = None,
        refit_path: bool = True,
        early_stopping: bool = True,
        noise_variance: float | None = None,
        standardize: bool = True,
        penalty_factors: Any = None,
        positive: bool = False,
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
        self.standardize = standardize
        self.penalty_factors = penalty_factors
        self.positive = positive
        self.weight_type = weight_type
        self.min_features = min_features
        self.max_features = max_features
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
