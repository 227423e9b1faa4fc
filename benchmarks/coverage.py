"""How well a polynomial's degree is chosen, and how often its intervals then cover."""

from itertools import product

import numpy as np

from benchmarks.timing import header, row
from skmodelsel import PolynomialAICRegressor
from skmodelsel.datasets import make_noisy_sine

REPEATS, NOISE = 2000, 0.3
DESIGNS = {
    "5 even": np.linspace(0, 1, 5),
    "12 even": np.linspace(0, 1, 12),
    "100 even": np.linspace(0, 1, 100),
    "threefold dilutions, in pairs": np.repeat(3.0 ** -np.arange(7), 2),
    "25 skewed": np.linspace(0, 1, 25) ** 5,
}
CURVES = [np.positive, np.square, np.log1p, lambda x: np.cos(4 * x) / 2]


def run(args):
    _regret()
    columns = "curve", "curve, averaged", "new point", "new point, averaged"
    header("95% intervals: % covered (median width)", "points", *columns)
    for n_samples in (10, 30, 100, 1000):
        _report(n_samples, [_sine_trial(n_samples, seed) for seed in range(REPEATS)])
    header("The same for a new point, weighted", "weights", "x = 1.5", "15", "80")
    for name, power in [("1/x", 1), ("1/x²", 2)]:
        _report(name, [_weighted_trial(power, seed) for seed in range(REPEATS)])


def _regret():
    models = {
        "auto": PolynomialAICRegressor(),
        "auto, averaged": PolynomialAICRegressor(average=True),
        "aicc": PolynomialAICRegressor("aicc"),
    }
    header("Regret: geometric mean (worst)", "x", *models)
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 100)
    for name, x in DESIGNS.items():
        degrees = range(min(len(set(x)), len(x) - 1, 11))
        fixed = [PolynomialAICRegressor(min_degree=d, max_degree=d) for d in degrees]
        regrets = []
        for curve, noise in product(CURVES, (0.01, 0.1)):
            targets = rng.normal(curve(x), noise, (100, len(x)))
            errors = [
                np.mean(
                    [
                        (model.fit(x[:, None], y).predict(grid[:, None]) - curve(grid))
                        ** 2
                        for y in targets
                    ]
                )
                for model in [*models.values(), *fixed]
            ]
            regrets.append(errors[: len(models)] / min(errors[len(models) :]))
        means, worsts = np.exp(np.log(regrets).mean(axis=0)), np.max(regrets, axis=0)
        row(name, *map("{:.3g} ({:.3g})".format, means, worsts))


def _report(case, trials):
    covered, widths = np.moveaxis(trials, 2, 0)
    cells = 100 * covered.mean(axis=0), np.median(widths, axis=0)
    row(case, *map("{:.1f} ({:.3g})".format, *cells))


def _judge(intervals, truth):
    low, high = intervals.T
    return np.mean((low <= truth) & (truth <= high)), np.median(high - low)


def _sine_trial(n_samples, seed):
    X, y = make_noisy_sine(n_samples, noise=NOISE, random_state=seed)
    rng = np.random.default_rng(seed)
    new = rng.uniform(size=(50, 1))
    curve = np.sin(2 * np.pi * new[:, 0])
    models = [
        PolynomialAICRegressor(average=average).fit(X, y) for average in (False, True)
    ]
    return [
        _judge(model.predict_interval(new, kind=kind), truth)
        for kind, truth in [("mean", curve), ("prediction", rng.normal(curve, NOISE))]
        for model in models
    ]


def _weighted_trial(power, seed):
    rng, x = np.random.default_rng(seed), np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)

    def measure(x):
        return rng.normal(x, 0.05 * x ** (power / 2))

    model = PolynomialAICRegressor().fit(x[:, None], measure(x), x**-power)
    return [
        _judge(model.predict_interval([[new]]), measure(new)) for new in (1.5, 15, 80)
    ]
