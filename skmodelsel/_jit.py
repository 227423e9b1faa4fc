"""How kernels are compiled, and how arrays are handed to them."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from skmodelsel._types import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# What the compiler may assume, which lets loops vectorise.
REORDERED_SUMS = {"reassoc", "contract"}
FINITE_VALUES = REORDERED_SUMS | {"nnan", "nsz"}


def kernel(function: Function, *, liberties: Collection[str] = ()) -> Function:
    """Compile a function on first use, cached on disk and free of the GIL.

    The cache does not notice an edit to any other file, so a kernel takes the
    functions and tunable constants that it uses from its own, or as arguments.
    """
    options = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": set(liberties) or False,
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no writable cache folder
        return cast(Function, numba.njit(**options)(function))


def inner(function: Function, *, liberties: Collection[str] = ()) -> Function:
    """Compile a function that only kernels call, which takes half the time."""
    register = register_jitable(error_model="numpy", fastmath=set(liberties) or False)
    return cast(Function, register(function))


def summing_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered."""
    return kernel(function, liberties=REORDERED_SUMS)


def summing_inner(function: Function) -> Function:
    """Compile an inner function whose sums may be reordered."""
    return inner(function, liberties=REORDERED_SUMS)


def finite_kernel(function: Function) -> Function:
    """Compile a summing kernel that never meets NaN."""
    return kernel(function, liberties=FINITE_VALUES)


def finite_inner(function: Function) -> Function:
    """Compile a summing inner function that never meets NaN."""
    return inner(function, liberties=FINITE_VALUES)


def kernel_input(array: Array) -> Array:
    """Return a read-only C-ordered view or copy, so one compiled variant serves all."""
    view = np.require(array, requirements=["C", "A", "E"]).view()
    view.flags.writeable = False
    return view
