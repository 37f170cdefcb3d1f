"""The arithmetic of word2vec training: skip-gram and CBOW updates with negative sampling.

Rows are addressed by their place in memory, which keeps Numba's bookkeeping out of the loops.
"""

from typing import Any, NamedTuple

import numpy as np

from senseshift.runtime import simd
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel
from senseshift.runtime.simd import BYTES, LINE_BYTES, REGISTERS, aligned_zeros
from senseshift.spaces.word2vec.steps import (
    CENTRE,
    CENTRE_END,
    CENTRES,
    END,
    FIRST,
    REACH,
    TILE,
    Steps,
)

Addresses = tuple[int, ...]

# Each loop fills half of the registers with what it keeps, so that nothing spills.
_ROWS = REGISTERS // (2 * TILE)
"""Rows that are predicted together."""
HELD = REGISTERS // 4
"""Targets that descend together: a tile, or half of one."""

_MASKS, _SUMS, _REST, _PAIR_BYTES = 1 << CENTRES, _ROWS * TILE, TILE - HELD, 2 * 4 * TILE
_CENTRE_OFFSETS, _HELD_OFFSETS = (tuple(range(0, 4 * count, 4)) for count in (CENTRES, HELD))
_SUM_OFFSETS = tuple(range(0, 4 * _SUMS, BYTES))


class Scratch(NamedTuple):
    """One thread's working memory. A row's mask has a bit for each centre that it predicts."""

    rows: Ints
    masks: Ints
    errors: Floats
    hidden: Floats  # CBOW: each centre's mean context, and a copy of it
    weights: Floats  # by tile and the masks of two rows: how often each pair counts
    labels: Floats  # by tile: 1 for a centre, 0 for a negative


def make_scratch(dim: int, window: int, negative: int) -> Scratch:
    tiles = -(-(CENTRES + negative) // TILE)
    predicts = np.arange(_MASKS)[:, None] >> np.arange(CENTRES) & 1
    weights = np.zeros((_MASKS, tiles * TILE), np.float32)
    weights[:, :CENTRES] = predicts
    weights[:, CENTRES : CENTRES + negative] = predicts.sum(axis=1, keepdims=True)
    by_tile = weights.reshape(_MASKS, tiles, TILE).transpose(1, 0, 2)
    pairs = np.concatenate(np.broadcast_arrays(by_tile[:, :, None], by_tile[:, None]), axis=3)
    labels = np.zeros((tiles, 2, TILE), np.float32)
    labels[0, :, :CENTRES] = 1
    most_rows = 2 * window + CENTRES + 1
    return Scratch(
        rows=np.zeros(most_rows, np.int64),
        masks=np.zeros(most_rows, np.int64),
        errors=aligned_zeros(most_rows, TILE),
        hidden=aligned_zeros(2 * CENTRES, dim),
        weights=np.ascontiguousarray(pairs),
        labels=labels,
    )


@kernel
def skipgram(
    inputs: Floats, outputs: Floats, steps: Steps, count: int, rate: float, scratch: Scratch
) -> None:
    """Each word in a step's windows predicts the centres whose window holds it."""
    words, bounds, targets = steps
    rows, masks, errors, _, weights, labels = scratch
    stride = inputs.strides[0]
    for step in range(count):
        size = _gather_window(inputs, words, bounds, step, rows, masks)
        coming = _coming(inputs, words, bounds[step, CENTRE_END] + len(rows) // 2)
        for tile in range(len(labels)):
            these = _tile(outputs, targets, step, tile)
            following = _tile(outputs, targets, step + 1, tile)
            _predict(rows, masks, size, these, stride, weights, labels, tile, rate, errors)
            _descend(rows, size, these, following + coming, stride, errors)


@kernel
def cbow(
    inputs: Floats, outputs: Floats, steps: Steps, count: int, rate: float, scratch: Scratch
) -> None:
    """The mean of a centre's window predicts it. As in gensim, each word gets the whole error."""
    words, bounds, targets = steps
    rows, masks, errors, hidden, weights, labels = scratch
    stride = inputs.strides[0]
    base = _address(hidden, 0)
    means = (base, base + stride, base + 2 * stride)
    mean_rows, mean_masks = np.zeros(CENTRES + 1, np.int64), np.zeros(CENTRES + 1, np.int64)
    for step in range(count):
        size = _gather_window(inputs, words, bounds, step, rows, masks)
        centres = bounds[step, CENTRE_END] - bounds[step, CENTRE]
        for centre in range(centres):
            mean_rows[centre], mean_masks[centre] = means[centre], 1 << centre
        coming = _coming(inputs, words, bounds[step, CENTRE_END] + len(rows) // 2)
        _average(rows, masks, size, weights, means, coming, stride)
        for tile in range(len(labels)):
            these = _tile(outputs, targets, step, tile)
            following = _tile(outputs, targets, step + 1, tile)
            _predict(
                mean_rows, mean_masks, centres, these, stride, weights, labels, tile, rate, errors
            )
            _descend(mean_rows, centres, these, following, stride, errors)
        _distribute(rows, masks, size, weights, means, stride)


@kernel
def _gather_window(
    inputs: Floats, words: Ints, bounds: Ints, step: int, rows: Ints, masks: Ints
) -> int:
    first, size = bounds[step, FIRST], bounds[step, END] - bounds[step, FIRST]
    centre, centre_end, reach = bounds[step, CENTRE], bounds[step, CENTRE_END], bounds[step, REACH]
    for i in range(size):
        mask = 0
        for bit in range(CENTRES):
            distance = abs(centre + bit - first - i)
            mask |= ((distance > 0) & (distance <= reach) & (centre + bit < centre_end)) << bit
        rows[i], masks[i] = _address(inputs, words[first + i]), mask
    return int(size)


@kernel
def _address(matrix: Floats, row: int) -> int:
    return int(np.int64(matrix.ctypes.data) + matrix.strides[0] * row)


@kernel
def _coming(inputs: Floats, words: Ints, position: int) -> Addresses:
    """The three rows that the windows will reach next."""
    at = min(position, len(words) - CENTRES)
    return (
        _address(inputs, words[at]),
        _address(inputs, words[at + 1]),
        _address(inputs, words[at + 2]),
    )


@kernel
def _tile(outputs: Floats, targets: Ints, step: int, tile: int) -> Addresses:
    slot = tile * TILE
    return (
        _address(outputs, targets[step, slot]),
        _address(outputs, targets[step, slot + 1]),
        _address(outputs, targets[step, slot + 2]),
        _address(outputs, targets[step, slot + 3]),
        _address(outputs, targets[step, slot + 4]),
        _address(outputs, targets[step, slot + 5]),
        _address(outputs, targets[step, slot + 6]),
        _address(outputs, targets[step, slot + 7]),
    )


@kernel
def _predict(
    rows: Ints,
    masks: Ints,
    size: int,
    targets: Addresses,
    stride: int,
    weights: Floats,
    labels: Floats,
    tile: int,
    rate: float,
    errors: Floats,
) -> None:
    """Each row's error for each target. With room for one row only, `lower` is compiled away."""
    rows[size], masks[size] = rows[0], 0  # a partner for an odd last row
    label = simd.load(_address(labels, 0) + tile * _PAIR_BYTES, _SUM_OFFSETS)
    for i in range(0, size, _ROWS):
        upper = lower = simd.zeros_like(targets)
        for column in range(0, stride, BYTES):
            outputs = simd.load(targets, column)
            upper = simd.fma(outputs, simd.load(rows[i], column), upper)
            lower = simd.fma(outputs, simd.load(rows[i + 1], column), lower)
        error = simd.fma(_sigmoid(simd.sum_each((upper + lower)[:_SUMS])), -1.0, label)
        pair = (tile * _MASKS + masks[i]) * _MASKS + masks[i + 1]
        weight = simd.load(_address(weights, 0) + pair * _PAIR_BYTES, _SUM_OFFSETS)
        error = simd.multiply(error, simd.multiply(weight, rate))
        simd.store(_address(errors, 0) + 4 * TILE * i, _SUM_OFFSETS, error)


@kernel
def _descend(
    rows: Ints, size: int, targets: Addresses, upcoming: Addresses, stride: int, errors: Floats
) -> None:
    for column in range(0, stride, BYTES):
        if column % LINE_BYTES == 0:
            simd.prefetch(upcoming, column)
        _descend_column(rows, size, targets[:HELD], column, _address(errors, 0))
        if _REST:
            _descend_column(rows, size, targets[_REST:], column, _address(errors, 0) + 4 * _REST)


@kernel
def _descend_column(rows: Ints, size: int, targets: Addresses, column: int, errors: int) -> None:
    """A column of the targets and of their gradients stays in registers while all rows pass."""
    outputs, gradients = simd.load(targets, column), simd.zeros_like(targets)
    for i in range(size):
        error = simd.load_spread(errors + 4 * TILE * i, _HELD_OFFSETS)
        row = simd.load(rows[i], column)
        gradients = simd.fma(error, row, gradients)
        simd.store(rows[i], column, simd.combine(error, outputs, row))
    simd.add_to(targets, column, gradients)


@kernel
def _average(
    rows: Ints,
    masks: Ints,
    size: int,
    weights: Floats,
    means: Addresses,
    upcoming: Addresses,
    stride: int,
) -> None:
    """Write each centre's mean context, and a copy three rows on."""
    sizes = simd.zeros_like(means)
    for i in range(size):
        sizes = simd.fma(_membership(weights, masks[i]), 1.0, sizes)
    shares = simd.divide(1.0, simd.clip(sizes, 1.0, np.inf))
    for column in range(0, stride, BYTES):
        simd.prefetch(upcoming, column)
        sums = simd.zeros_like(means)
        for i in range(size):
            sums = simd.fma(_membership(weights, masks[i]), simd.load(rows[i], column), sums)
        simd.store(means, column, simd.multiply(sums, shares))
        simd.store(means, column + CENTRES * stride, simd.multiply(sums, shares))


@kernel
def _distribute(
    rows: Ints, masks: Ints, size: int, weights: Floats, means: Addresses, stride: int
) -> None:
    """Add to each word the moves that the means of its windows have made since their copy."""
    for column in range(0, stride, BYTES):
        copies = simd.load(means, column + CENTRES * stride)
        moves = simd.fma(copies, -1.0, simd.load(means, column))
        for i in range(size):
            row = simd.load(rows[i], column)
            simd.store(rows[i], column, simd.combine(_membership(weights, masks[i]), moves, row))


@kernel
def _membership(weights: Floats, mask: int) -> Any:
    """For each centre, 1 if the mask has its bit and 0 if not."""
    return simd.load_spread(_address(weights, 0) + mask * _MASKS * _PAIR_BYTES, _CENTRE_OFFSETS)


@kernel
def _sigmoid(x: Any) -> Any:
    """exp(−x) is a short series in −x/16, squared four times. The result is right to 1e-5."""
    t = simd.multiply(simd.clip(x, -12.0, 12.0), -1 / 16)
    e = simd.fma(simd.fma(simd.fma(simd.fma(t, 1 / 24, 1 / 6), t, 1 / 2), t, 1.0), t, 1.0)
    for _ in range(3):
        e = simd.multiply(e, e)
    return simd.divide(1.0, simd.fma(e, e, 1.0))
