"""Store this release's fitted estimators: `python -m tests.stored.store`.

Run it on the lowest supported versions, whose pickles the later ones can read.
"""

import pickle
from pathlib import Path

import numpy as np
from sklearn.base import clone, is_classifier

import skmodelsel as sk

CRITERIA = ["aic", "aicc", "bic", "ebic", "cv", "cv_1se", "min"]
ESTIMATORS = [
    sk.HaarWaveletTransformer(),
    sk.HaarPoolingTransformer(),
    sk.WaveletTransformer(),
    *map(sk.LassoPathSelector, CRITERIA),
    *map(sk.LassoPathRegressor, CRITERIA),
    *map(sk.ForwardSelector, ["min", "cv", "ebic"]),
    *map(sk.LassoPathClassifier, ["cv", "min"]),
    sk.LassoPathRegressor("cv", weight_type="frequency"),
    sk.StabilitySelector(n_subsamples=10),
    sk.SignalFeatures(),
    sk.SignalClassifier(),
    sk.SignalRegressor(),
    *map(sk.PolynomialAICRegressor, CRITERIA[:3]),
    sk.PolynomialAICRegressor(),
    sk.PolynomialAICRegressor(fit_intercept=False, weight_type="absolute"),
    sk.PolynomialAICRegressor(average=True, weight_type="frequency"),
]
# Those whose y the common checks do not provide.
OTHERS = [sk.LassoPathSurvival(), sk.LassoPathRegressor(loss="poisson", l1_ratio=0.5)]
RANDOM = np.random.RandomState(0)  # whose stream, unlike a Generator's, is frozen
X = RANDOM.normal(size=(40, 15))
Y = X[:, 0] + 0.5 * X[:, 0] ** 2 + 0.5 * RANDOM.normal(size=40)


def reads_recordings(estimator):
    return hasattr(estimator, "sampling_rate")


def inputs(estimator):
    if reads_recordings(estimator):
        return X + Y[:, None]
    return X[:, :1] if isinstance(estimator, sk.PolynomialAICRegressor) else X


def target(estimator):
    if isinstance(estimator, sk.LassoPathSurvival):
        return np.c_[Y > -0.5, np.exp(-Y)]
    if getattr(estimator, "loss", None) == "poisson":
        return np.round(np.exp(Y / 2))
    return (Y > 0.5).astype(int) if is_classifier(estimator) else Y


def fit(estimator):
    return estimator.fit(inputs(estimator), target(estimator))


def outputs(estimator, size=np.inf):
    """Join what each method gives; an older release had only the first `size`."""
    joined = np.empty(0)
    for name in ("transform", "predict", "predict_interval", "predict_proba"):
        if hasattr(estimator, name) and len(joined) < size:
            joined = np.append(joined, getattr(estimator, name)(inputs(estimator)[:3]))
    if hasattr(estimator, "predict_survival"):
        joined = np.append(joined, estimator.predict_survival(X[:3], [1]))
    return joined


if __name__ == "__main__":
    fitted = [fit(clone(estimator)) for estimator in ESTIMATORS + OTHERS]
    with Path(__file__).with_name(f"{sk.__version__}.pkl").open("xb") as file:
        pickle.dump([(estimator, outputs(estimator)) for estimator in fitted], file)
