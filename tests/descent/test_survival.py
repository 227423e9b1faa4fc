import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.utils.estimator_checks import parametrize_with_checks

import skmodelsel as sms
from skmodelsel._data.survival import read_survival
from skmodelsel._losses.concordance import concordance
from skmodelsel._losses.cox import CoxLoss
from tests.descent.oracle import outcomes, partial_likelihood, sample

Survival = sms.LassoPathSurvival
X, Y = sample("cox")


class OnPlainTargets(Survival):
    """Makes times out of the vectors that scikit-learn's checks pass as y."""

    def fit(self, X, y, *, groups=None, sample_weight=None):
        return super().fit(X, timed(y), groups=groups, sample_weight=sample_weight)

    def score(self, X, y):
        return super().score(X, timed(y))


def timed(y):
    if y is None:
        return None
    times = np.abs(np.asarray(y).ravel()).astype(float)
    return outcomes(np.ones(len(times), bool), times)


@parametrize_with_checks([OnPlainTargets(weight_type="frequency")])
def test_common_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 2**32 - 1))
def test_concordance_counts_every_pair(seed):
    rng = np.random.default_rng(seed)
    events, (times, risks, weights) = rng.random(15) < 0.6, rng.integers(1, 6, (3, 15))
    is_pair = (times[:, None] < times) | ((times[:, None] == times) & ~events)
    pairs = np.outer(weights * events, weights) * is_pair
    expected = np.sum(pairs * (1 + np.sign(risks[:, None] - risks)) / 2) / pairs.sum()
    assert concordance(outcomes(events, times), risks, weights) == pytest.approx(
        expected
    )


def test_the_hessian_is_that_of_statsmodels():
    coef, loss = np.linspace(-1, 1, 10), CoxLoss(read_survival(Y), np.ones(120))
    scores = (X @ coef)[None]
    [hessian] = loss.hessians(X.T, scores, loss.curvatures(scores))
    assert_allclose(-120 * hessian, sm.PHReg(Y.time, X, Y.event).hessian(coef))


def test_held_out_risk_is_verweij_and_van_houwelingens():
    model = Survival(penalty_factors=[0, 0], cv=KFold(3)).fit(X[:, :2], Y)

    def deviance(y, scores):
        ties = np.unique(y.time[y.event], return_counts=True)[1]
        return -2 * (partial_likelihood(y, scores) + ties @ np.log(ties))

    total = 0
    for train, _ in KFold(3).split(X):
        known = Y[train]
        scores = X[:, :2] @ sm.PHReg(known.time, X[train, :2], known.event).fit().params
        total += deviance(Y, scores) - deviance(known, scores[train])
    assert_allclose(model.results_["risk"], total / 120, rtol=1e-6)
    model.set_params(criterion="bic").fit(X[:, :2], Y)
    expected = deviance(Y, model.predict(X[:, :2])) + 2 * np.log(Y.event.sum())
    assert_allclose(model.results_["criterion"], expected)


def test_curves_are_breslows_at_any_offset():
    model = Survival().fit(X + 1e4, Y)
    risks, times = (
        np.exp(X @ model.coef_),
        np.array([3, -1, 0, Y.time[Y.event][0], 999]),
    )
    steps = np.array([1 / risks[Y.time >= time].sum() for time in Y.time[Y.event]])
    hazards = (Y.time[Y.event] <= times[:, None]) @ steps
    assert_allclose(
        model.predict_survival(X + 1e4, times), np.exp(-np.outer(risks, hazards))
    )


def test_curves_follow_kaplan_meier_in_each_risk_group():
    model, (new, y) = Survival().fit(*sample("cox", 3000)), sample("cox", 4500, seed=1)
    for rows in np.split(model.predict(new).argsort(), 3):
        peer = sm.SurvfuncRight(y.time[rows], y.event[rows])
        curve = model.predict_survival(new[rows], peer.surv_times).mean(axis=0)
        assert_allclose(
            curve[peer.n_risk > 100], peer.surv_prob[peer.n_risk > 100], atol=0.05
        )


def test_any_form_of_y():
    columns, expected = {"days": Y.time, "died": Y.event}, Survival().fit(X, Y)
    for y in (
        pd.DataFrame(columns),
        pd.DataFrame(columns).convert_dtypes(),
        pd.DataFrame(columns).to_records(index=False),
        pl.DataFrame(columns),
        np.c_[Y.event, Y.time],
        Y.tolist(),
    ):
        model = Survival().fit(X, y, sample_weight=np.ones(120))
        assert_array_equal(model.coef_, expected.coef_)
        assert model.score(X, y) == expected.score(X, Y)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (outcomes(Y.event, Y.time - 1), "negative times"),
        (outcomes(Y.event, np.append(Y.time[1:], np.nan)), "missing"),
        (pd.DataFrame({"e": [pd.NA, *Y.event[1:]], "t": Y.time}), "missing"),
        (outcomes(Y.time < 0, Y.time), "no events"),
        (np.c_[Y.event + 1, Y.time], "unclear which column"),
        (np.c_[Y.event, Y.time > 1], "unclear which column"),
        (pd.DataFrame({"e": np.where(Y.event, "dead", "alive"), "t": Y.time}), "text"),
        (pd.DataFrame({"e": Y.event, "t": pd.to_timedelta(Y.time, "D")}), "durations"),
        (Y.time, "two columns, not 1"),
    ],
)
def test_bad_targets(y, cause):
    with pytest.raises(ValueError, match=cause):
        Survival().fit(X, y)


@pytest.mark.parametrize("criterion", ["cv", "min", "bic"])
@pytest.mark.parametrize(
    "y",
    [
        outcomes(Y.event, Y.time > 0.3),  # times of zero, and heavy ties
        outcomes(np.ones(120, bool), np.exp(-X[:, 0])),  # in perfect order
        outcomes(Y.event & (np.arange(120) < 40), Y.time),  # a fold has all events
    ],
)
def test_hard_targets(y, criterion):
    model = Survival(criterion, cv=KFold(3), min_features=1).fit(X, y)
    assert model.score(X, Y) > 0.6
    assert np.isfinite(model.predict_survival(X, [0, 1])).all()


def test_folds_share_out_the_events():
    y = outcomes(np.arange(120) < 5, Y.time)
    for cv, groups in [(5, None), (5, np.arange(120) % 60), (StratifiedKFold(), None)]:
        with warnings.catch_warnings(action="ignore"):
            folds = Survival(cv=cv)._read_data(X, y, groups, None).folds()
        assert [y.event[fold.test].sum() for fold in folds] == [1] * 5


def test_aic_stops_short_of_a_perfect_fit():
    X, y = sample("cox", 60, 30)
    assert Survival("aic").fit(X, y).n_features_ <= y.event.sum() / 2


@pytest.mark.parametrize("criterion", ["aic", "cv", "min"])
def test_the_selector_uses_the_cox_path(criterion):
    selector = sms.LassoPathSelector(criterion).fit(X, Y)
    model = Survival(criterion).fit(X, Y)
    assert selector.target_type_ == "survival"
    assert_array_equal(selector.weights_[0], model.coef_[selector.support_])
    assert sms.compare_criteria(X, Y, criteria=criterion)["score"].mean() > 0.7


@pytest.mark.parametrize("shape", [(300, 20), (300, 600)])
def test_stable_lists(shape):
    X, y = sample("cox", *shape)
    model = sms.StabilitySelector(
        n_subsamples=30, penalty_factors=np.arange(shape[1]) != 5
    )
    assert model.fit(X, y).get_support(indices=True).tolist() == [0, 1, 5]
    nominal = np.sqrt((2 * model.threshold_ - 1) / shape[1])
    assert 0.3 < model.selection_frequency_[6:].mean() / nominal < 1.5
    assert model.target_type_ == "survival"


def test_concordance_refuses_folds_of_one_row():
    with pytest.raises(ValueError, match="one row alone"):
        Survival("min", cv=KFold(120)).fit(X, Y)


@pytest.mark.parametrize("n_events", [1, 6])
@pytest.mark.parametrize("criterion", ["cv", "min"])
def test_no_more_features_than_events(criterion, n_events):
    for seed in range(4):
        X, y = sample("cox", 80, 60, seed)
        y = outcomes(np.arange(80) < n_events, y.time)
        assert Survival(criterion).fit(X, y).results_["n_features"].max() <= n_events


def test_stable_lists_among_rare_and_copied_flags():
    flags = np.random.default_rng(0).random((120, 100)) < 0.02
    model = sms.StabilitySelector(n_subsamples=20).fit(np.c_[X[:, :1], flags, flags], Y)
    assert model.get_support(indices=True).tolist() == [0]


def test_aicc_counts_events_and_no_intercept():
    table = Survival("aicc").fit(X, Y).results_
    k, n = table["n_features"], Y.event.sum()
    assert_allclose(table["criterion"], table["deviance"] + 2 * k * n / (n - k - 1))
