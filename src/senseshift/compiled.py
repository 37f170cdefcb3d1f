"""How kernels are compiled, and the random numbers that they draw."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use and cache; kernels release the GIL, so threads run side by side."""
    compiled = njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        compiled.enable_caching()
    return cast(Function, compiled)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums the compiler may reorder, which lets it use vector instructions."""
    return kernel(function, fastmath={"reassoc", "contract"})


@kernel
def draw(state: np.uint64, choices: int) -> tuple[np.uint64, np.float32, np.int64]:
    """SplitMix64: the next state, a chance in [0, 1) and a whole number below `choices`."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    chance = np.float32(np.int32(bits & np.uint64(0xFFFFFF))) * np.float32(2.0**-24)
    return state, chance, np.int64(((bits >> np.uint64(32)) * np.uint64(choices)) >> np.uint64(32))
