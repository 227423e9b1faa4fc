"""scikit-learn estimators that choose how big a model should be."""

from skmodelsel import datasets
from skmodelsel._descent.function import LogisticLassoPath, logistic_lasso_path
from skmodelsel._inspection.criterion import CriterionDisplay
from skmodelsel._inspection.lasso_path import LassoPathDisplay
from skmodelsel._inspection.polynomial_fit import PolynomialFitDisplay
from skmodelsel._inspection.table import describe_selection
from skmodelsel._inspection.time_scale import TimeScaleDisplay
from skmodelsel._lasso.exact import exact_lasso_path
from skmodelsel._lasso.path import LassoPath
from skmodelsel._polynomial.regressor import PolynomialAICRegressor
from skmodelsel._selection.classifier import LassoPathClassifier
from skmodelsel._selection.compare import compare_criteria
from skmodelsel._selection.forward import ForwardSelector
from skmodelsel._selection.regressor import LassoPathRegressor
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._selection.stability import StabilitySelector
from skmodelsel._selection.survival import LassoPathSurvival
from skmodelsel._signals.classifier import SignalClassifier
from skmodelsel._signals.features import SignalFeatures
from skmodelsel._signals.regressor import SignalRegressor
from skmodelsel._wavelets.any_basis import WaveletTransformer
from skmodelsel._wavelets.haar import HaarWaveletTransformer
from skmodelsel._wavelets.pooling import HaarPoolingTransformer

__version__ = "0.3.0.dev1"

__all__ = [
    "CriterionDisplay",
    "ForwardSelector",
    "HaarPoolingTransformer",
    "HaarWaveletTransformer",
    "LassoPath",
    "LassoPathClassifier",
    "LassoPathDisplay",
    "LassoPathRegressor",
    "LassoPathSelector",
    "LassoPathSurvival",
    "LogisticLassoPath",
    "PolynomialAICRegressor",
    "PolynomialFitDisplay",
    "SignalClassifier",
    "SignalFeatures",
    "SignalRegressor",
    "StabilitySelector",
    "TimeScaleDisplay",
    "WaveletTransformer",
    "compare_criteria",
    "datasets",
    "describe_selection",
    "exact_lasso_path",
    "logistic_lasso_path",
]
