"""Large inputs, a second core, and the wait for compiling."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from scipy import sparse

from benchmarks.problems import classification, curve, regression
from benchmarks.timing import Peer, header, peak_megabytes, race, race_header, row
from skmodelsel import (
    LassoPathRegressor,
    LassoPathSelector,
    PolynomialAICRegressor,
    SignalClassifier,
)

FIRST_PIPELINE = """
import time
import sklearn
start = time.perf_counter()
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from skmodelsel import HaarWaveletTransformer, LassoPathSelector, datasets
steps = HaarWaveletTransformer(), LassoPathSelector("min"), KNeighborsClassifier()
make_pipeline(*steps).fit(*datasets.make_noisy_waves(random_state=0))
print(time.perf_counter() - start)
"""


def run(args):
    header("Start-up", "import and first MIN pipeline, after scikit-learn", "s")
    with tempfile.TemporaryDirectory() as cache:
        for case in ("first process after installing", "later processes"):
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            seconds = subprocess.check_output(
                [sys.executable, "-c", FIRST_PIPELINE], env=environment
            )
            row(case, f"{float(seconds):.2f}")

    race_header("Two cores")
    _race_jobs("MIN, 5000 x 300", "min", *regression(5000, 300))
    _race_jobs("BIC, 800 x 8000", "bic", *regression(800, 8000))
    _race_jobs("BIC, 1500 x 900, 12 classes", "bic", *classification(1500, 900, 12))

    header("Large inputs", "case", "s", "input MB", "peak MB beyond the input")
    _measure("BIC, 500 x 200000", LassoPathSelector("bic"), *regression(500, 200_000))
    _measure("MIN, 50000 x 200", LassoPathSelector("min"), *classification(50_000, 200))
    _measure(
        "MIN, 1000 x 375, 200 classes",
        LassoPathSelector("min", target_type="classes"),
        *classification(1000, 375, 200),
    )
    X, y = _sparse(5000, 100_000, 300_000)
    _measure("cv, sparse 5000 x 100000", LassoPathRegressor("cv"), X, y)
    rng, y = np.random.default_rng(0), np.arange(20_000) % 5
    X = rng.normal(0.1 * y[:, None, None], 1, (20_000, 6, 500))
    _measure("SignalClassifier, 20000 x 6 x 500", SignalClassifier(), X, y)
    x, y = curve(10**7)
    _measure("polynomial, 10 million points", PolynomialAICRegressor(), x[:, None], y)


def _sparse(n_samples, n_features, n_entries):
    """Fifty effects, among the fullest columns."""
    rng, density = np.random.default_rng(0), n_entries / n_samples / n_features
    X = sparse.random_array((n_samples, n_features), density=density, rng=rng).tocsc()
    fullest = np.argsort(-np.diff(X.indptr))[:50]
    return X, X[:, fullest] @ rng.normal(0, 3, 50) + rng.normal(0, 0.3, n_samples)


def _race_jobs(case, criterion, X, y):
    race(
        f"{case}, n_jobs=2",
        lambda: LassoPathSelector(criterion, n_jobs=2).fit(X, y).results_["criterion"],
        Peer(
            "n_jobs=1",
            lambda: LassoPathSelector(criterion).fit(X, y).results_["criterion"],
            lambda two, one: (two == one).all(),
        ),
    )


def _measure(case, model, X, y):
    model.fit(X[:300, :300], y[:300])  # compile first
    start = time.perf_counter()
    peak = peak_megabytes(lambda: model.fit(X, y))
    row(
        case,
        f"{time.perf_counter() - start:.1f}",
        f"{((X.data if sparse.issparse(X) else X).nbytes + y.nbytes) / 1e6:.0f}",
        f"{peak:.0f}",
    )
