"""Tests whether a word's uses differ between periods by more than when its units are permuted.

The periods are cut in two where the sides differ most clearly. The statistic is the squared
distance between the sides' mean uses, over its sampling variance. Each permutation searches the
cuts anew, which allows for the search; two periods have only one cut.
"""

from typing import NamedTuple

import numpy as np

from senseshift.change.inference.samples import Sample, runs
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import draw, summing_kernel


class Permuted(NamedTuple):
    cut: int  # the first period after the change
    draws: int
    exceeding: int  # the permutations that reached the observed statistic
    z: float  # the observed statistic, in deviations from the permutations' mean
    deviation: float


def permute(sample: Sample, cuts: Ints, seed: int, least: int, most: int, enough: int) -> Permuted:
    """Permute `least` times, and on up to `most` until `enough` exceed.

    The sample is `exchangeable`: a stratum's owners trade places whole, and an owner's rows
    trade among themselves.
    """
    means, weights, periods, strata, owners = sample.centred()
    rows = (means * weights[:, None]).astype(np.float32)
    scalars = np.column_stack([weights, np.einsum("ij,ij->i", rows, rows)])

    # The largest period's sums follow from the others', so its places are never drawn.
    largest = int(np.bincount(periods).argmax())
    sizes = np.bincount(owners := runs(owners))[owners]
    groups = runs(strata, np.where(sizes > 1, owners, -1))
    order = np.lexsort((periods == largest, groups))
    places = np.flatnonzero(periods[order] != largest)
    ends = np.searchsorted(groups, groups[places], side="right")
    slots = np.column_stack([places, ends, periods[order[places]]])
    firsts = np.flatnonzero((sizes > 1) & (np.diff(owners, prepend=-1) > 0))
    rivals = (np.searchsorted(strata, strata[firsts], side="right") - firsts) // sizes[firsts]
    blocks = np.column_stack([firsts, sizes[firsts], rivals])[rivals > 1]

    sums = np.zeros((periods.max() + 1, rows.shape[1]), np.float32)
    sides, limits = np.zeros((len(sums), 2)), (seed, least, most, enough)
    design, totals = (order, slots, blocks), scalars.sum(axis=0)
    return Permuted(*_permute(rows, scalars, totals, design, largest, cuts, sums, sides, limits))


@summing_kernel
def _permute(
    rows: Floats, scalars: Floats, totals: Floats, design: tuple[Ints, Ints, Ints], largest: int,
    cuts: Ints, sums: Floats, sides: Floats, limits: tuple[int, int, int, int],
) -> tuple[int, int, int, float, float]:  # fmt: skip
    (seed, least, most, enough), (order, slots, blocks) = limits, design
    state, seen_cut, seen = np.uint64(seed), 0, 0.0
    draws, exceeding, total, squares = -1, 0, 0.0, 0.0
    while draws < least or (draws < most and exceeding < enough):
        sums[:], sides[:] = 0, 0
        for block in range(len(blocks) if draws >= 0 else 0):
            first, size = blocks[block, 0], blocks[block, 1]
            state, _, rival = draw(state, blocks[block, 2])
            for at in range(first, first + size):
                order[at], order[at + rival * size] = order[at + rival * size], order[at]
        for step in range(len(slots)):
            place, period = slots[step, 0], slots[step, 2]
            if draws >= 0:  # the first round takes the units as they are
                state, _, offset = draw(state, slots[step, 1] - place)
                order[place], order[place + offset] = order[place + offset], order[place]
            _add(sums, sides, period, rows, scalars, order[place])
        cut, statistic = _best_cut(sums, sides, totals, largest, cuts)
        if draws < 0:
            seen_cut, seen = cut, statistic
        else:
            exceeding += statistic >= seen * (1 - 1e-4) - 1e-6  # a tie, whatever the rounding
            total, squares = total + statistic, squares + statistic**2
        draws += 1
    mean = total / draws
    deviation = np.sqrt(max(squares / draws - mean**2, 1e-6))
    return seen_cut, draws, exceeding, (seen - mean) / deviation, deviation


@summing_kernel
def _best_cut(
    sums: Floats, sides: Floats, totals: Floats, largest: int, cuts: Ints
) -> tuple[int, float]:
    """Rows are centred, so one side's sum is minus the other's: take the side without `largest`."""
    for period in range(1, largest):
        _add(sums, sides, period, sums, sides, period - 1)
    for period in range(len(sums) - 2, largest, -1):
        _add(sums, sides, period, sums, sides, period + 1)
    best_cut, best = 0, -1.0
    for cut in cuts:
        side, square = cut - 1 if cut <= largest else cut, np.float32(0)
        for i in range(sums.shape[1]):
            square += sums[side, i] * sums[side, i]
        weight, other = sides[side, 0], totals[0] - sides[side, 0]
        variance = sides[side, 1] / weight**2 + (totals[1] - sides[side, 1]) / other**2
        statistic = square * (1 / weight + 1 / other) ** 2 / (variance + 1e-7)
        if statistic > best:
            best_cut, best = cut, statistic
    return best_cut, best


@summing_kernel
def _add(sums: Floats, sides: Floats, period: int, rows: Floats, scalars: Floats, row: int) -> None:
    sides[period, 0] += scalars[row, 0]
    sides[period, 1] += scalars[row, 1]
    for i in range(rows.shape[1]):
        sums[period, i] += rows[row, i]
