"""`exact_lasso_path` beside adelie, which needs NumPy 1 and so its own environment."""

import adelie
import numpy as np

from benchmarks.problems import regression
from benchmarks.timing import Peer, race, race_header
from skmodelsel import exact_lasso_path


def run(args):
    race_header("The lasso path beside adelie")
    for shape in [(100, 1024), (600, 600), (1000, 5000), (2000, 2000)]:
        _race(*regression(*shape))


def _race(X, y):
    (n, p), fortran = X.shape, np.asfortranarray(X)
    alphas = np.abs(X.T @ y).max() / n * np.geomspace(1, 1e-2, 100)

    def by_adelie():
        options = {"intercept": False, "early_exit": False, "progress_bar": False}
        return adelie.grpnet(
            fortran, adelie.glm.gaussian(y), lmda_path=alphas, **options
        )

    def agrees(path, fit):
        return np.allclose(path.coef_at(alphas[50]), fit.betas[50].toarray(), atol=0.01)

    race(
        f"{n} x {p}",
        lambda: exact_lasso_path(X, y, alpha_min=alphas[-1]),
        Peer("adelie", by_adelie, agrees),
    )
