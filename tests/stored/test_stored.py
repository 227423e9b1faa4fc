"""What users pickled with any release still works, whole."""

import pickle
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import skmodelsel as sms
from tests.stored.store import X, Y, fit, inputs, outputs, target

FOLDER = Path(__file__).parent


@pytest.fixture(params=sorted(FOLDER.glob("*.pkl")), ids=lambda file: file.stem)
def stored(request):
    return pickle.loads(request.param.read_bytes())


def test_estimators_give_their_stored_outputs(stored):
    for estimator, expected in stored:
        found = outputs(estimator, len(expected))
        assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


def test_estimators_have_all_parameters_and_attributes(stored):
    for estimator, _ in stored:
        copy = clone(estimator)
        assert repr(copy) == repr(estimator)
        assert copy.get_params() == estimator.get_params()
        assert vars(estimator).keys() >= vars(fit(copy)).keys()


def test_estimators_can_be_plotted(stored):
    haar = stored[0][0]
    for estimator, _ in stored:
        if isinstance(estimator, sms.PolynomialAICRegressor):
            display = sms.PolynomialFitDisplay.from_estimator(
                estimator, inputs(estimator), Y, ax=Figure().subplots()
            )
            assert_allclose(display.fit, estimator.predict(display.grid[:, None]))
            assert_allclose(estimator.to_polynomial()(display.grid), display.fit)
            assert f"{estimator.degree_} *" in estimator.summary()
        elif isinstance(estimator, sms.LassoPathSelector | sms.LassoPathRegressor):
            display = sms.LassoPathDisplay.from_estimator(
                estimator, X, target(estimator), ax=Figure().subplots()
            )
            assert display.choices[0][1] == estimator.l1_norm_
            display = sms.TimeScaleDisplay.from_estimator(
                make_pipeline(haar, estimator), X, Y, ax=Figure().subplots()
            )
            assert len(display.bars_) == estimator.n_features_
        if hasattr(estimator, "results_"):
            curve = sms.CriterionDisplay.from_estimator(
                estimator, ax=Figure().subplots()
            )
            chosen = curve.line_.get_xydata()[estimator.best_index_]
            [ring] = [line for line in curve.ax_.lines if line.get_marker() == "o"]
            assert_allclose(ring.get_xydata(), [chosen])


def test_a_parameter_added_later_takes_its_default():
    selector = sms.LassoPathSelector("bic")
    del selector.verbose
    assert repr(pickle.loads(pickle.dumps(selector))) == repr(
        sms.LassoPathSelector("bic")
    )


def test_this_release_has_stored_every_estimator():
    stored = (FOLDER / f"{sms.__version__}.pkl").read_bytes()
    names = [name for name in sms.__all__ if hasattr(getattr(sms, name), "fit")]
    assert all(name.encode() in stored for name in names)
