"""How kernels are compiled, and how arrays are handed to them."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

import numba
import numpy as np

from skmodelsel._types import Array

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, *, liberties: Collection[str] = ()) -> Function:
    """Compile a function on first use, cached on disk and free of the GIL.

    The cache does not notice an edit to any other file, so a kernel takes the
    functions and tunable constants that it uses from its own, or as arguments.
    """
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": set(liberties) or False,
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no writable cache folder
        return cast(Function, numba.njit(**options)(function))


def summing_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered, which lets them vectorise."""
    return kernel(function, liberties={"reassoc", "contract"})


def finite_kernel(function: Function) -> Function:
    """Compile a summing kernel that never meets NaN, so that extremes vectorise too."""
    return kernel(function, liberties={"reassoc", "contract", "nnan", "nsz"})


def kernel_input(array: Array) -> Array:
    """Return a read-only C-ordered view or copy, so one compiled variant serves all."""
    view = np.require(array, requirements=["C", "A", "E"]).view()
    view.flags.writeable = False
    return view
