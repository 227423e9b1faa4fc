"""R's own `cv.glmnet` as a peer. It needs `Rscript`, with glmnet 5 and survival."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from scipy.io import mmwrite
from scipy.sparse import issparse
from scipy.stats import rankdata


def cv_glmnet(X, y, family, *, l1_ratio=1.0, weights=None, new=None, turns=3):
    """Return the least time of the call alone, and the linear scores of new rows."""
    if family == "cox":
        y = structured_to_unstructured(y, float)
        y[:, 1] = rankdata(y[:, 1], "dense")  # it refuses times of zero
    elif family.endswith("nomial"):
        y = np.unique(y, return_inverse=True)[1]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, values in {"X": X, "y": y, "weights": weights, "new": new}.items():
            if issparse(values):
                mmwrite(folder / file, values)
            elif values is not None:
                np.append(np.size(values[0]), values).astype(float).tofile(
                    folder / file
                )
        script = Path(__file__).with_suffix(".R")
        options = map(str, (family, l1_ratio, turns))
        subprocess.run(["Rscript", script, folder, *options], check=True)
        seconds, *scores = np.fromfile(folder / "result")
    return seconds, np.array(scores)
