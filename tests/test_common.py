"""What every estimator owes scikit-learn and its users."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils import estimator_checks as checks
from sklearn.utils.validation import has_fit_parameter

from tests.stored.store import ESTIMATORS, Y, fit, inputs, outputs, target

TRANSFORMERS = [each for each in ESTIMATORS if hasattr(each, "transform")]
pytestmark = [
    pytest.mark.filterwarnings("ignore:The data have too few rows"),
    pytest.mark.filterwarnings("ignore:On held-out signals"),
    pytest.mark.filterwarnings("ignore:No features were selected"),
    pytest.mark.filterwarnings("ignore:max_degree=10 itself won"),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning"),
]


@checks.parametrize_with_checks(ESTIMATORS)
def test_common_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_column_names(estimator):
    checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.filterwarnings(
    "ignore:X does not have valid feature names", "ignore:X has feature names"
)
@pytest.mark.parametrize("estimator", TRANSFORMERS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        checks.check_get_feature_names_out_error,
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
        checks.check_global_output_transform_pandas,
        checks.check_set_output_transform_polars,
        checks.check_global_set_output_transform_polars,
    ],
)
def test_output_names(estimator, check):
    check(type(estimator).__name__, estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_threads_and_processes(estimator):
    fitted = fit(clone(estimator))
    expected = outputs(fitted)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(
            lambda _: (outputs(fit(clone(estimator))), outputs(fitted)), range(8)
        ):
            assert_array_equal(result, [expected] * 2)
    refitted, unpickled = Parallel(2)(
        [delayed(fit)(clone(estimator)), delayed(outputs)(fitted)]
    )
    assert_allclose(outputs(refitted), expected)
    assert_allclose(unpickled, expected)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_a_failed_fit_changes_nothing(estimator):
    other_shape = pd.DataFrame(np.full((40, 17), np.inf)).add_prefix("x")
    fresh, fitted = clone(estimator), fit(clone(estimator))
    for model in (fresh, fitted):
        before = pickle.dumps(model)
        for X, y in [(other_shape, Y), (np.full((40, 17), np.inf), Y[1:])]:
            with pytest.raises(ValueError, match=r"infinity|inconsistent"):
                model.fit(X, y)
        assert pickle.dumps(model) == before


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_strict_floating_point(estimator):
    with np.errstate(all="raise"):
        strict = outputs(fit(clone(estimator)))
    assert_array_equal(strict, outputs(fit(clone(estimator))))


@pytest.mark.parametrize(
    "estimator", [e for e in ESTIMATORS if has_fit_parameter(e, "groups")], ids=repr
)
def test_weights_cannot_be_taken_for_groups(estimator):
    with pytest.raises(TypeError, match="positional"):
        clone(estimator).fit(inputs(estimator), target(estimator), Y**2)
