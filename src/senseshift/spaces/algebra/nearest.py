"""Exact nearest neighbours."""

from functools import partial

import numpy as np

from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel
from senseshift.runtime.workers import Workers

_BLOCK, _TILE, _RUN = 512, 2048, 64


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays one."""
    lengths = np.sqrt(np.einsum("...i,...i", matrix, matrix))[..., None]
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


def closest(distances: Floats, row: int, k: int) -> Ints:
    """From one row's distances to all, the k other rows nearest to it: ties go by position."""
    k = min(k, len(distances) - 1)
    within = np.flatnonzero(~(distances > np.partition(distances, k)[k]))
    order = within[np.argsort(distances[within], kind="stable")]
    return np.asarray(order[order != row][:k])


def nearest(units: Floats, rows: Ints, k: int) -> Ints:
    """`closest` by cosine for many `rows`, without ever holding all their distances."""
    k = min(k, len(units) - 1)
    best, found = np.full((len(rows), k), -np.inf, units.dtype), np.zeros((len(rows), k), np.int32)
    queries = units[rows]
    for start in range(0, len(units) if k else 0, _TILE):
        _keep_best(queries @ units[start : start + _TILE].T, start, rows, best, found)
    return found


def nearest_to_all(units: Floats, k: int, workers: Workers) -> Ints:
    advance = workers.stage("Finding neighbours", len(units))
    blocks = np.split(np.arange(len(units)), range(_BLOCK, len(units), _BLOCK))
    found = []
    for block in workers.run(partial(nearest, units, rows, k) for rows in blocks):
        found.append(block)
        advance(len(block))
    return np.concatenate(found)


@kernel
def _keep_best(similarities: Floats, start: int, rows: Ints, best: Floats, found: Ints) -> None:
    last = best.shape[1] - 1
    for query in range(len(rows)):
        for first in range(0, similarities.shape[1], _RUN):
            run, bar, hits = similarities[query, first : first + _RUN], best[query, last], 0
            for i in range(len(run)):  # a loop without branches, which most runs end with
                hits += run[i] > bar
            for i in range(len(run) if hits else 0):
                if run[i] > best[query, last] and start + first + i != rows[query]:
                    place = last
                    while place and best[query, place - 1] < run[i]:
                        best[query, place] = best[query, place - 1]
                        found[query, place] = found[query, place - 1]
                        place -= 1
                    best[query, place], found[query, place] = run[i], start + first + i
