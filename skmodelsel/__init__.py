"""scikit-learn estimators that choose how big a model should be."""

from skmodelsel import datasets
from skmodelsel._lasso.exact import exact_lasso_path
from skmodelsel._lasso.path import LassoPath
from skmodelsel._selection.compare import compare_criteria
from skmodelsel._selection.regressor import LassoPathRegressor
from skmodelsel._selection.selector import LassoPathSelector
from skmodelsel._wavelets.any_basis import WaveletTransformer
from skmodelsel._wavelets.haar import HaarWaveletTransformer

__version__ = "0.1.0"
