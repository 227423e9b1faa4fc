"""The classifier's held-out quality on gene sets, and the speed of its parts there."""

import numpy as np
from glmnetrs import cv_glmnet
from sklearn.linear_model import lasso_path
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import scale

from benchmarks.logistic import race_path
from benchmarks.timing import Peer, header, race, race_header, row
from skmodelsel import LassoPathClassifier, StabilitySelector


def run(args):
    sets = {}
    for file in sorted((args.data / "genes").glob("*.npz")):
        with np.load(file) as data:
            sets[file.stem] = data["X"], np.unique(data["y"], return_inverse=True)[1]
    columns = "error %", "genes", "log-loss", "cv_glmnet's", "the prevalence's"
    header("LassoPathClassifier by repeated cross-validation", "set", *columns)
    folds = RepeatedStratifiedKFold(n_repeats=args.resamples or 4, random_state=0)
    for name, (X, y) in sets.items():
        figures = np.mean([_score(X, y, *fold) for fold in folds.split(X, y)], axis=0)
        row(name, *("" if np.isnan(each) else f"{each:.3g}" for each in figures))

    race_header("Gene sets")
    for name, (X, y) in sets.items():
        if y.max() == 1:
            race_path(f"logistic path, {name}", scale(X.astype(float)), y)
    X, y = sets["Golub"]
    race(
        "StabilitySelector, Golub",
        lambda: StabilitySelector().fit(X, y),
        Peer("lasso_path loop", lambda: _loop(X, y)),
        Peer("the same to a 20th of the first alpha", lambda: _loop(X, y, eps=0.05)),
    )


def _score(X, y, train, test):
    model, labels = LassoPathClassifier().fit(X[train], y[train]), np.unique(y)
    prevalence = np.tile(np.bincount(y[train]) / len(train), (len(test), 1))
    peer = np.nan
    if len(labels) == 2:
        fit = cv_glmnet(X[train], y[train], family="binomial", nfolds=5, seed=0)
        guess = fit.predict(X[test], s="lambda.min", type="response")
        peer = log_loss(y[test], np.ravel(guess), labels=labels)
    ours, constant = (
        log_loss(y[test], each, labels=labels)
        for each in (model.predict_proba(X[test]), prevalence)
    )
    return (
        100 - 100 * model.score(X[test], y[test]),
        model.n_features_,
        ours,
        peer,
        constant,
    )


def _loop(X, y, **options):
    rng = np.random.default_rng(0)
    for _ in range(100):
        half = rng.permutation(len(y))[: len(y) // 2]
        lasso_path(scale(X[half].astype(float)), y[half] - y[half].mean(), **options)
