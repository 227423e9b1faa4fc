"""Every public call at a small, a square and a large size, beside its fastest peer."""

from functools import partial

import numpy as np
import pywt
import statsmodels.api as sm
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.regression.convolution_based import MiniRocketRegressor
from aeon.transformations.collection.convolution_based import MiniRocket
from glmnetrs import cv_glmnet, glmnet
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import (
    Lasso,
    LogisticRegression,
    OrthogonalMatchingPursuitCV,
)
from sklearn.model_selection import cross_validate
from sklearn.utils import check_array

import skmodelsel as sms
from benchmarks.problems import classification, curve, regression
from benchmarks.timing import best_times, header, row

SHAPES = [(37, 23), (450, 450), (7000, 900)]


def run(args):
    sizes = [f"{n} x {p}" for n, p in SHAPES]
    header("Times as fast as a peer", "call", "peer", *sizes)
    for family in (_least_squares, _logistic, _wavelets, _signals, _polynomials):
        table = {}
        for shape in SHAPES:
            for call, ours, peer, theirs in family(*shape):
                mine, other = best_times([ours, theirs], seconds=0.2, turns=2)[1]
                table.setdefault((call, peer), []).append(f"{other / mine:.1f}")
        for names, ratios in table.items():
            row(*names, *ratios)


def _same(method, ours, theirs, X):
    """Return a row that calls one method of two fitted models."""
    names = f"{type(ours).__name__}.{method}", type(theirs).__name__
    calls = [partial(getattr(model, method), X) for model in (ours, theirs)]
    return names[0], calls[0], names[1], calls[1]


def _least_squares(n, p):
    X, y = regression(n, p, correlation=0.5)
    fortran, alphas = np.asfortranarray(X), glmnet(X, y).lambda_
    path = partial(sms.exact_lasso_path, X, y, alpha_min=alphas[-1])
    yield "exact_lasso_path", path, "glmnet", partial(glmnet, fortran, y)
    regressor, selector = sms.LassoPathRegressor(), sms.LassoPathSelector()
    peer = partial(cv_glmnet, fortran, y, nfolds=5, seed=0)
    for model in (regressor, selector):
        yield f"{type(model).__name__}.fit", partial(model.fit, X, y), "cv_glmnet", peer
    lasso = Lasso(selector.alpha_).fit(X, y)
    yield _same("predict", regressor, lasso, X)
    intervals = partial(regressor.predict_interval, X)
    yield "its predict_interval", intervals, "Lasso.predict", partial(lasso.predict, X)
    yield _same("transform", selector, SelectFromModel(lasso).fit(X, y), X)

    greedy = partial(OrthogonalMatchingPursuitCV().fit, X, y)
    for criterion in ("min", "cv"):
        forward = partial(sms.ForwardSelector(criterion).fit, X, y)
        call = f"ForwardSelector.fit, {criterion}"
        yield call, forward, "OrthogonalMatchingPursuitCV", greedy

    def halves():
        orders = np.random.default_rng(0).random((100, n)).argsort()
        size = int((0.8 * p) ** 0.5)
        return [glmnet(X[r], y[r], dfmax=size, pmax=p) for r in orders[:, : n // 2]]

    stability = partial(sms.StabilitySelector().fit, X, y)
    yield "StabilitySelector.fit", stability, "glmnet on 100 halves", halves

    def one_by_one():
        models = map(sms.LassoPathRegressor, ("aic", "bic", "min"))
        return [cross_validate(model, X, y) for model in models]

    compare = partial(sms.compare_criteria, X, y)
    yield "compare_criteria", compare, "cross_validate for each", one_by_one


def _logistic(n, p):
    X, y = regression(n, p, correlation=0.5)
    fortran, y = np.asfortranarray(X), 1.0 * (y > 0)
    peer = partial(glmnet, fortran, y, family="binomial")
    yield "logistic_lasso_path", partial(sms.logistic_lasso_path, X, y), "glmnet", peer
    model = sms.LassoPathClassifier()
    peer = partial(cv_glmnet, fortran, y, family="binomial", nfolds=5, seed=0)
    yield "LassoPathClassifier.fit", partial(model.fit, X, y), "cv_glmnet", peer
    yield _same("predict_proba", model, LogisticRegression().fit(X, y), X)
    X, y = classification(n, p, n_classes=4)

    def each_class():
        options = {"family": "binomial", "nfolds": 5, "seed": 0}
        return [cv_glmnet(X, 1.0 * (y == label), **options) for label in range(4)]

    ours = partial(model.fit, X, y)
    yield "its fit, 4 classes", ours, "cv_glmnet for each class", each_class


def _wavelets(n, p):
    X, _ = classification(n, p)
    haar, db4 = sms.HaarWaveletTransformer(), sms.WaveletTransformer()
    for model, name in [(haar, "haar"), (db4, "db4")]:
        coefficients = model.fit_transform(X)
        theirs = pywt.wavedec(X, name, "periodization", model.level_)
        cuts = np.cumsum([band.shape[1] for band in theirs[:-1]])
        joined = np.hstack(theirs)

        def forward(name=name, level=model.level_):
            return np.hstack(pywt.wavedec(check_array(X), name, "periodization", level))

        def inverse(name=name, joined=joined, cuts=cuts):
            bands = np.split(check_array(joined), cuts, axis=1)
            return pywt.waverec(bands, name, "periodization")

        ours = partial(model.inverse_transform, coefficients)
        call = f"{type(model).__name__}.transform"
        yield call, partial(model.transform, X), "PyWavelets", forward
        yield f"its inverse_transform, {name}", ours, "PyWavelets", inverse


def _signals(n, p):
    X, y = classification(n, p)
    X = X[:, None]
    rocket = MiniRocket().fit(X)
    for model in (sms.HaarPoolingTransformer(), sms.SignalFeatures()):
        yield _same("transform", model.fit(X), rocket, X)
    for ours, theirs, target in [
        (sms.SignalClassifier(), MiniRocketClassifier(), y),
        (sms.SignalRegressor(), MiniRocketRegressor(), X[:, 0, :20].sum(axis=1)),
    ]:
        call, peer = f"{type(ours).__name__}.fit", type(theirs).__name__
        yield call, partial(ours.fit, X, target), peer, partial(theirs.fit, X, target)
        yield _same("predict", ours, theirs, X)


def _polynomials(n, p):
    """As many points as the other calls have entries, or only rows if those are few."""
    x, y = curve(n if n < 100 else n * p)
    X, model = x[:, None], sms.PolynomialAICRegressor()

    def loop():
        return [np.polyfit(x, y, degree, full=True) for degree in range(11)]

    yield "PolynomialAICRegressor.fit", partial(model.fit, X, y), "polyfit loop", loop
    ols = sm.OLS(y, np.vander(x, model.degree_ + 1)).fit()

    def values():
        return np.polyval(ols.params, check_array(X)[:, 0])

    def intervals():
        return ols.get_prediction(np.vander(x, len(ols.params))).conf_int(obs=True)

    yield "its predict", partial(model.predict, X), "polyval", values
    ours = partial(model.predict_interval, X)
    yield "its predict_interval", ours, "statsmodels", intervals
