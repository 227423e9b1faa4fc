"""Unpenalised columns that part the classes."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import sparse

import skmodelsel as sms
from tests.samples import classes


@pytest.mark.parametrize("n_rows", [1, 3, 30])
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_a_pure_level_gets_a_weak_prior(n_rows, store):
    flag = np.arange(200) < n_rows
    y = flag | (np.arange(200) % 4 == 0)
    model = sms.LassoPathClassifier(penalty_factors=[0])
    with pytest.warns(UserWarning, match=r"column\(s\) \[0\] rule out"):
        model.fit(store(1e3 * flag[:, None]), y)
    residuals = y - model.predict_proba(1e3 * flag[:, None])[:, 1]
    assert residuals.sum() == pytest.approx(0, abs=1e-3)
    assert residuals[flag].sum() == pytest.approx(1e3 * model.coef_[0, 0] / 2.5**2)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("kind", ["rare level", "missing class", "threshold"])
def test_the_column_is_named_and_the_rest_is_sound(kind, n_classes):
    X, y = classes(300, 20, n_classes)
    X = pd.DataFrame(X).add_prefix("x")
    X["site"] = {
        "rare level": np.arange(300) == 0,
        "missing class": (y > 0) & (np.arange(300) % 5 == 0),
        "threshold": (y > 0) + np.arange(300) % 9 / 10,
    }[kind]
    model = sms.LassoPathClassifier(penalty_factors={"site": 0, "x9": 0})
    with pytest.warns(UserWarning, match=r"'site'\] rule out") as caught:
        model.fit(X, y)
    assert kind == "threshold" or "x9" not in str(caught[0].message)
    assert np.abs(model.coef_).max() < 50
    assert model.results_["risk"][0] < np.log(n_classes) + 0.1
    assert model.score(X, y) > 0.8
    with pytest.warns(UserWarning, match="site"):
        sms.logistic_lasso_path(X, y, alphas=3, penalty_factors={"site": 0})


def test_separation_in_one_fold_leaves_a_sound_loss():
    X, y = classes(200, 10)
    flag = np.isin(np.arange(200), [y.argmin(), y.argmax(), 199 - y[::-1].argmax()])
    plain = sms.LassoPathClassifier("cv_1se").fit(X, y)
    model = sms.LassoPathClassifier("cv_1se", penalty_factors=[1] * 10 + [0])
    model.fit(np.c_[X, flag], y)
    assert model.results_["risk"].min() < plain.results_["risk"].min() + 0.05
    assert model.support_[:4].all()


def test_rows_that_are_merely_certain_keep_the_exact_fit():
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(size=299), 999)
    y = 5 * x + rng.logistic(size=300) > 0
    model = sms.LassoPathClassifier("aic", penalty_factors=[0]).fit(x[:, None], y)
    expected = sm.Logit(y[:-1], sm.add_constant(x[:-1])).fit(disp=False).params
    assert_allclose([*model.intercept_, *model.coef_[0]], expected, atol=1e-4)
