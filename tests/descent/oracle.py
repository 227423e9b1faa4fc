"""Losses and their optimality conditions, written as plainly as possible."""

import numpy as np
from scipy.special import logsumexp, softmax

import skmodelsel as sms
from skmodelsel._paths.interface import Extent

MODELS = {
    "squared": sms.LassoPathRegressor(),
    "poisson": sms.LassoPathRegressor(loss="poisson"),
    "logistic": sms.LassoPathClassifier(),
    "multinomial": sms.LassoPathClassifier(),
    "cox": sms.LassoPathSurvival(),
}


def outcomes(events, times):
    return np.rec.fromarrays([events, 1.0 * times], names="event,time")


def target(loss, rng, signal):
    """Draw a y whose scores are the signal."""
    if loss == "poisson":
        return rng.poisson(np.exp(signal.clip(-5, 5)))
    if loss == "cox":
        times, ends = rng.exponential(np.exp(-signal)), rng.exponential(2, len(signal))
        return outcomes(times < ends, np.minimum(times, ends).round(2))
    noisy = signal + rng.normal(size=len(signal))
    n_classes = {"logistic": 2, "multinomial": 3}.get(loss)
    return noisy.argsort().argsort() * n_classes // len(noisy) if n_classes else noisy


def sample(loss, n=120, p=10, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    return X, target(loss, rng, X[:, 0] - 0.7 * X[:, 1])


def _log_shares(y, scores, weights):
    """Each row's share of the risk set of each event."""
    logs = np.where(y.time >= y.time[y.event, None], scores + np.log(weights), -np.inf)
    return logs - logsumexp(logs, axis=1, keepdims=True)


def partial_likelihood(y, scores):
    return _log_shares(y, scores, 1.0)[:, y.event].trace()


def residuals(loss, y, scores, weights):
    """Return minus the gradient of the summed loss in the scores."""
    if loss == "cox":
        expected = weights[y.event] @ np.exp(_log_shares(y, scores[:, 0], weights))
        return (weights * y.event - expected)[:, None]
    if loss in ("squared", "poisson"):
        means = scores if loss == "squared" else np.exp(scores)
        return weights[:, None] * (y[:, None] - means)
    chances = softmax(scores * [0, 1] if loss == "logistic" else scores, axis=1)
    misses = weights[:, None] * ((y[:, None] == np.unique(y)) - chances)
    return misses[:, -scores.shape[1] :]


def worst_violation(loss, model, X, y, weights, store=np.asarray):
    """Check a whole path, relative to the L1 penalty at its start."""
    path = model._study(model._read_data(store(X), y, None, weights)).path(Extent())
    ratio, worst = model.l1_ratio, 0.0
    for knot in path.knots:
        found, penalties = path.model(knot), -knot * np.asarray(model.penalty_factors)
        coef = np.zeros((len(found.coef), X.shape[1]))
        coef[:, found.features] = found.coef
        left = residuals(loss, y, found.outputs(X), weights / weights.sum())
        pulls = left.T @ (X - X.mean(axis=0)) - (1 - ratio) * penalties * coef
        lengths = np.linalg.norm(coef, axis=0)
        if getattr(model, "positive", False):
            is_bound = model.penalty_factors > 0
            assert (coef[:, is_bound] >= 0).all()
            pulls = np.where((lengths == 0) & is_bound, pulls.clip(0), pulls)
        wanted = ratio * penalties * coef / lengths.clip(1e-300)
        excess = np.linalg.norm(pulls - wanted, axis=0) - ratio * penalties * (
            lengths == 0
        )
        worst = max(worst, excess.max())
    return worst / (-path.knots[0] * ratio or 1)
