"""Loops that Numba compiles."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from numba import njit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def kernel(function: Callable[Arguments, Result], *, fastmath: bool = False) -> Callable[Arguments, Result]:
    """Compiled on first use, and kept for later processes if Numba finds a folder that it may write to."""
    try:
        compiled = njit(cache=True, nogil=True, fastmath=fastmath)(function)
    except RuntimeError:
        compiled = njit(nogil=True, fastmath=fastmath)(function)
    return cast(Callable[Arguments, Result], compiled)


def summing_kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Its sums may be reordered for vector instructions. It must meet no NaN and no infinity."""
    return kernel(function, fastmath=True)
