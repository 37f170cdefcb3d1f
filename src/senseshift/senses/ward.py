"""Ward's clustering (1963), by chains of nearest neighbours (Murtagh 1983).

SciPy's holds the GIL, and so would leave all cores but one idle.
"""

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import bare_kernel

_GONE = np.float32(np.inf)


def ward_groups(cosines: Floats, count: int) -> Ints:
    """Each unit vector's group, when the tree is cut into `count`."""
    size = len(cosines)
    distances = np.empty((size, size), np.float32)
    merges, heights = np.zeros((size - 1, 2), np.int64), np.zeros(size - 1, np.float32)
    chain, sizes = np.zeros(size, np.int64), np.ones(size, np.float32)
    _grow(cosines, distances, distances.view(np.int32), sizes, chain, merges, heights)
    groups = np.arange(size)
    _join(merges[np.argsort(heights, kind="stable")[: size - count]], groups)
    return np.asarray((np.cumsum(groups == np.arange(size)) - 1)[groups])


@bare_kernel
def _grow(
    cosines: Floats,
    distances: Floats,
    bits: Ints,
    sizes: Floats,
    chain: Ints,
    merges: Ints,
    heights: Floats,
) -> None:
    """`bits` are the distances as whole numbers, which order alike and are compared in lanes."""
    length, size = 0, len(sizes)
    for one in range(size):
        for i in range(size):
            distances[one, i] = abs(np.float32(1) - cosines[one, i])  # half the squared ones
        distances[one, one] = _GONE
    for step in range(size - 1):
        if length == 0:
            chain[0], length = size - 1, 1
        while True:
            one, least = chain[length - 1], np.int32(2**31 - 1)
            for i in range(size):
                least = min(least, bits[one, i])
            other = chain[max(length - 2, 0)]
            if bits[one, other] == least:
                break
            other = 0
            while bits[one, other] != least:
                other += 1
            chain[length], length = other, length + 1
        one, other, length = min(one, other), max(one, other), length - 2
        height, a, b = distances[one, other], sizes[one], sizes[other]
        merges[step, 0], merges[step, 1], heights[step] = one, other, height
        for i in range(size):  # Lance and Williams; what is gone stays infinite
            c = sizes[i]
            joint = (a + c) * distances[one, i] + (b + c) * distances[other, i] - c * height
            distances[other, i] = abs(joint) / (a + b + c)
        for i in range(size):
            distances[i, other], distances[i, one] = distances[other, i], _GONE
        sizes[other] = a + b


@bare_kernel
def _join(merges: Ints, groups: Ints) -> None:
    """A group goes by its last member."""
    for step in range(len(merges)):
        groups[merges[step, 0]] = merges[step, 1]
    for use in range(len(groups) - 1, -1, -1):
        groups[use] = groups[groups[use]]
