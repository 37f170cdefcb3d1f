"""The weighted sum of some rows of a matrix, which stays in registers while they pass."""

import numpy as np

from senseshift.runtime import simd
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import bare_kernel
from senseshift.runtime.simd import BYTES, LINE_BYTES

_WIDE_BYTES = 3 * LINE_BYTES
_WIDE, _NARROW = (tuple(range(0, size, BYTES)) for size in (_WIDE_BYTES, LINE_BYTES))


@bare_kernel
def sum_rows(
    matrix: Floats, rows: Ints, weights: Floats, count: int, into: Floats, at: int
) -> None:
    """Write the sum to `into[at]`. Both matrices have rows of whole cache lines."""
    first, stride = np.int64(matrix.ctypes.data), matrix.strides[0]
    out = np.int64(into.ctypes.data) + at * stride
    wide = stride - stride % _WIDE_BYTES
    for column in range(0, wide, _WIDE_BYTES):
        sums = simd.zeros_like(_WIDE)
        for i in range(count):
            sums = simd.fma(simd.load(first + column + rows[i] * stride, _WIDE), weights[i], sums)
        simd.store(out + column, _WIDE, sums)
    for column in range(wide, stride, LINE_BYTES):
        rest = simd.zeros_like(_NARROW)
        for i in range(count):
            line = simd.load(first + column + rows[i] * stride, _NARROW)
            rest = simd.fma(line, weights[i], rest)
        simd.store(out + column, _NARROW, rest)
