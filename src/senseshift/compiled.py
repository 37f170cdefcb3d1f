"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache; kernels release the GIL, so threads run side by side."""
    return cast(Function, njit(nogil=True, cache=True, error_model="numpy")(function))
