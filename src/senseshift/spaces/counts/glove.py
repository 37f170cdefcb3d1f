"""Trains GloVe vectors (Pennington, Socher and Manning 2014) on the word × word matrix.

The loss is the paper's, Σ f(x) (w·c + b + b′ − log x)². In place of AdaGrad, which doubles the
memory that each step reads, steps are implicit: one never overshoots its cell's target.
"""

import numpy as np

from senseshift.corpus.encoded import Part
from senseshift.options.training import Training
from senseshift.runtime import simd
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import kernel
from senseshift.runtime.simd import BYTES, LANES, aligned_zeros
from senseshift.runtime.workers import Advance
from senseshift.spaces.algebra.matrices import Sparse, by_cell
from senseshift.spaces.counts.cooccurrence import count_windows

X_MAX, ALPHA, START_RATE = 10.0, 0.75, 1.0
CELL = np.dtype([("row", np.int32), ("column", np.int32), ("count", np.float32)])
_BATCH_CELLS, _AHEAD, _COUNTING_SHARE = 1 << 16, 4, 0.05


def train_glove(
    part: Part, word_ids: Ints, training: Training, threads: int, advance: Advance
) -> Floats:
    """The sum of each word's two vectors."""
    assert training.dim and training.epochs and training.scaling
    counts = count_windows(
        part, word_ids, training.window, training.scaling, lambda n: advance(n * _COUNTING_SHARE)
    )
    rest = part.token_count * (1 - _COUNTING_SHARE)
    vectors, _ = fit_glove(
        counts, training.dim, training.epochs, training.seed, lambda share: advance(share * rest)
    )
    return np.asarray(vectors[: len(word_ids)] + vectors[len(word_ids) :])


def fit_glove(
    counts: Sparse, dim: int, epochs: int, seed: int, advance: Advance
) -> tuple[Floats, Floats]:
    """Vectors and biases: the rows', then the columns'. Advances by 1 in all."""
    random, size = np.random.default_rng(seed), counts.shape[0]
    vectors, biases = aligned_zeros(2 * size, dim), np.zeros(2 * size, np.float32)
    vectors[:, :dim] = (random.random((2 * size, dim), np.float32) - 0.5) / dim
    cells = np.empty(counts.nnz, CELL)
    cells["row"] = by_cell(counts, np.arange(size, dtype=np.int32))
    cells["column"], cells["count"] = counts.indices + size, counts.data
    for first in range(0, len(cells), _BATCH_CELLS):
        _shuffle(cells, first, random.random(min(_BATCH_CELLS, len(cells) - first)))
        advance(0)

    batches = np.array_split(cells, max(len(cells) // _BATCH_CELLS, 32))
    for epoch in range(epochs):
        for done, number in enumerate(random.permutation(len(batches))):
            rate = START_RATE * (1 - (epoch + done / len(batches)) / epochs)
            _descend(vectors, biases, batches[number], rate)
            advance(1 / (epochs * len(batches)))
    return vectors[:, :dim], biases


@kernel
def _shuffle(cells: np.ndarray, first: int, draws: Floats) -> None:
    """A stretch of Fisher and Yates's shuffle."""
    for i in range(first, first + len(draws)):
        a, b = cells[i], cells[int(draws[i - first] * (i + 1))]
        a["row"], b["row"] = b["row"], a["row"]
        a["column"], b["column"] = b["column"], a["column"]
        a["count"], b["count"] = b["count"], a["count"]


@kernel
def _descend(vectors: Floats, biases: Floats, cells: np.ndarray, rate: float) -> None:
    base, stride, sums = vectors.ctypes.data, vectors.strides[0], np.zeros((2, LANES), np.float32)
    for i in range(len(cells)):
        cell, coming = cells[i], cells[min(i + _AHEAD, len(cells) - 1)]
        word, context = cell["row"] * stride, cell["column"] * stride
        products = squares = simd.zeros_like(0)
        for at in range(0, stride, BYTES):
            w, c = simd.load(base, word + at), simd.load(base, context + at)
            products, squares = simd.fma(w, c, products), simd.fma(w, w, simd.fma(c, c, squares))
            simd.prefetch(base, coming["row"] * stride + at)
        simd.store(sums.ctypes.data, 0, products)
        simd.store(sums.ctypes.data, BYTES, squares)
        product, slope = biases[cell["row"]] + biases[cell["column"]], np.float32(2)
        for lane in range(LANES):
            product, slope = product + sums[0, lane], slope + sums[1, lane]

        weight = rate * min(cell["count"] / X_MAX, 1.0) ** ALPHA
        step = np.float32(weight * (np.log(cell["count"]) - product) / (1 + weight * slope))
        biases[cell["row"]] += step
        biases[cell["column"]] += step
        for at in range(0, stride, BYTES):
            w, c = simd.load(base, word + at), simd.load(base, context + at)
            simd.store(base, word + at, simd.fma(step, c, w))
            simd.store(base, context + at, simd.fma(step, w, c))
            simd.prefetch(base, coming["column"] * stride + at)
