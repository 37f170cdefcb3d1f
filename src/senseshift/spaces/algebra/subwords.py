"""Vectors from spelling: a character n-gram is the mean of the words that hold it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from senseshift.runtime.arrays import Bools, Floats
from senseshift.spaces.algebra.matrices import Sparse, inverse, row_sums
from senseshift.spaces.algebra.nearest import unit_rows

_COLUMNS = 32


def ngrams(word: str, sizes: Sequence[int]) -> list[str]:
    """The distinct n-grams of the word between marks for its start and its end."""
    marked = f"<{word}>"
    runs = (marked[i : i + size] for size in sizes for i in range(len(marked) - size + 1))
    return list(dict.fromkeys(runs))


def add_subwords(
    words: Sequence[str], matrix: Floats, unseen: Sequence[str], sizes: Sequence[int], weight: float
) -> tuple[Floats, Bools]:
    """Rows for `words` and then `unseen`, and which of the unseen have a known n-gram.

    A known word is its own unit vector plus `weight` times the mean of its n-grams. An unseen
    word is that mean alone.
    """
    holds = _incidence([*words, *unseen], sizes)
    holds = holds[:, np.unique(holds[: len(words)].indices)]
    to_grams, to_words = _means(holds[: len(words)].T.tocsr()), _means(holds)
    units, spelled = unit_rows(matrix), np.empty((holds.shape[0], matrix.shape[1]), np.float32)
    for first in range(0, matrix.shape[1], _COLUMNS):  # n-grams far outnumber words
        stripe = slice(first, first + _COLUMNS)
        spelled[:, stripe] = to_words @ (to_grams @ units[:, stripe])
    spelled[: len(words)] *= weight
    spelled[: len(words)] += units
    return spelled, np.diff(holds.indptr)[len(words) :] > 0


def _incidence(words: Sequence[str], sizes: Sequence[int]) -> Sparse:
    index: dict[str, int] = {}
    columns, starts = [], [0]
    for word in words:
        columns += [index.setdefault(gram, len(index)) for gram in ngrams(word, sizes)]
        starts.append(len(columns))
    cells = np.ones(len(columns), np.float32), np.array(columns, np.int64), starts
    return sparse.csr_array(cells, shape=(len(words), len(index)))


def _means(matrix: Sparse) -> Sparse:
    return sparse.diags_array(inverse(row_sums(matrix)).astype(np.float32)) @ matrix
