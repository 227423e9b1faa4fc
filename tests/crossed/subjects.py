"""Every public estimator, set up to predict from a table; add one as a line."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import has_fit_parameter

import skmodelsel as sms

NUMBERS, CLASSES, BOTH = (False,), (True,), (False, True)


def as_channels(X):
    """Make each column the size of a ramp, in a channel of its own."""
    sizes, times = X[:, :, None], np.linspace(1, 2, 8)
    return sizes * (
        times + 0.02 * np.sin(1e7 * sizes * times)
    )  # noise that copies share


class Subject(NamedTuple):
    chooser: Any
    targets: tuple
    form: Callable = np.asarray
    transformer: Any = None
    max_columns: float = np.inf
    handicap: float = 0.12  # the skill by which a ridge may be ahead

    def takes(self, trait):
        names = trait.metadata(np.random.default_rng(0), 1)
        return (
            trait.n_columns <= self.max_columns
            and trait.parameters.keys() <= self.chooser.get_params().keys()
            and all(has_fit_parameter(self.chooser, name) for name in names)
        )


def on_channels(chooser, targets, transformer=None):
    # Signal features are made for curves, and these tables are linear.
    return Subject(chooser, targets, as_channels, transformer, 14, handicap=0.3)


class OnCounts(sms.LassoPathRegressor):
    """Fits counts that grow exponentially with y, and answers in the units of y."""

    def fit(self, X, y, *, groups=None, sample_weight=None):
        counts = np.round(100 * np.exp(y / 8))
        return super().fit(X, counts, groups=groups, sample_weight=sample_weight)

    def predict(self, X):
        return 8 * np.log(super().predict(X) / 100)

    def predict_interval(self, X):
        return 8 * np.log(super().predict_interval(X).clip(1e-9) / 100)


class OnTimes(sms.LassoPathSurvival):
    """Fits times that shorten with y, of which the longest are censored."""

    def fit(self, X, y, *, groups=None, sample_weight=None):
        times = np.exp(-y.clip(np.quantile(y, 0.2)))
        outcomes = np.rec.fromarrays([times < times.max(), times])
        super().fit(X, outcomes, groups=groups, sample_weight=sample_weight)
        self.shift_ = np.median(y - super().predict(X))
        return self

    def predict(self, X):
        return super().predict(X) + self.shift_


SHORT_LASSO = sms.LassoPathRegressor(max_features=25)
SUBJECTS = {
    "regressor": Subject(sms.LassoPathRegressor(), NUMBERS),
    "regressor by MIN": Subject(sms.LassoPathRegressor("min"), NUMBERS),
    "regressor by AICc": Subject(sms.LassoPathRegressor("aicc"), NUMBERS),
    "elastic net": Subject(sms.LassoPathRegressor(l1_ratio=0.7), NUMBERS),
    "counts": Subject(OnCounts(loss="poisson"), NUMBERS),
    "survival": Subject(OnTimes(), NUMBERS, handicap=0.25),
    "classifier": Subject(sms.LassoPathClassifier(), CLASSES),
    "classifier by BIC": Subject(
        sms.LassoPathClassifier("bic"), CLASSES, max_columns=99
    ),
    "selector": Subject(sms.LassoPathSelector(), BOTH),
    "forward": Subject(sms.ForwardSelector(), BOTH),
    "stability": Subject(sms.StabilitySelector(n_subsamples=40), BOTH),
    "polynomial": Subject(sms.PolynomialAICRegressor(), NUMBERS, max_columns=15),
    "signal regressor": on_channels(sms.SignalRegressor(), NUMBERS),
    "signal classifier": on_channels(sms.SignalClassifier(), CLASSES),
    "signal features": on_channels(SHORT_LASSO, NUMBERS, sms.SignalFeatures()),
    "haar": on_channels(SHORT_LASSO, NUMBERS, sms.HaarWaveletTransformer()),
    "pooling": on_channels(SHORT_LASSO, NUMBERS, sms.HaarPoolingTransformer()),
    "wavelets": on_channels(SHORT_LASSO, NUMBERS, sms.WaveletTransformer("db2")),
}


def plain_model(has_classes):
    """What an analyst would try first: a ridge on scaled columns."""
    return make_pipeline(
        StandardScaler(), LogisticRegression() if has_classes else RidgeCV()
    )


def predictions(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


class Fit(NamedTuple):
    chooser: Any
    new_X: Any  # as the chooser sees it
    predictions: np.ndarray

    @classmethod
    def of(cls, subject, trait, table):
        X, new_X = subject.form(table.X), subject.form(table.new_X)
        if subject.transformer:
            X, new_X = map(clone(subject.transformer).fit(X).transform, (X, new_X))
        model = chooser = clone(subject.chooser).set_params(**trait.parameters)
        chooser.fit(X, table.y, **table.metadata)
        if hasattr(chooser, "predict"):
            return cls(chooser, new_X, predictions(model, new_X))
        kept, has_classes = chooser.get_support(), table.y.dtype.kind == "i"
        constant = DummyClassifier() if has_classes else DummyRegressor()
        model = (plain_model(has_classes) if kept.any() else constant).fit(
            X[:, kept], table.y
        )
        return cls(chooser, new_X, predictions(model, new_X[:, kept]))
