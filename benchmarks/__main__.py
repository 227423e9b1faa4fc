"""Time every public call beside its peers, on one thread, and check the answers."""

import argparse
import os
import platform
import warnings
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

SYNTHETIC = [
    "path",
    "logistic",
    "fits",
    "losses",
    "selection",
    "wavelets",
    "polynomials",
    "coverage",
    "scale",
    "sweep",
]
REAL = ["signals", "accuracy", "genes"]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "suites", nargs="*", help=f"any of {SYNTHETIC + REAL}; by default all"
)
parser.add_argument(
    "--data", type=Path, help="folder with the real sets, in subfolders"
)
parser.add_argument("--resamples", type=int, help="resampled splits of each real set")
args = parser.parse_args()
available = SYNTHETIC + (REAL if args.data else [])
if unknown := set(args.suites) - {*available, "adelie_path"}:
    parser.error(f"{sorted(unknown)} is not among {available}; {REAL} need --data")

# Before any BLAS loads: one thread, and its own choice of kernel for this processor.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
suites = [import_module(f"benchmarks.{name}") for name in args.suites or available]
warnings.simplefilter("ignore")  # the peers' convergence warnings

libraries = import_module("threadpoolctl").threadpool_info()
kernels = {library.get("architecture") for library in libraries} - {None}
print(f"Python {platform.python_version()}, BLAS kernels {sorted(kernels)}")
print(
    ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
)
for suite in suites:
    suite.run(args)
