"""The words around each use, and those that set a period apart."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from senseshift.change.collocates import collocates
from senseshift.change.inference.samples import runs
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.occurrences import sentences_of
from senseshift.runtime.arrays import Ints
from senseshift.runtime.checkpoints import Arrays
from senseshift.runtime.compiled import kernel
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.space import Space

if TYPE_CHECKING:  # it would load Numba for `explain`
    from senseshift.analysis.uses.use_vectors import UseVectors

COLLOCATE_USES, REACH = 300, 10


def period_collocates(
    uses: "UseVectors", words: pl.Series, pooled: Space, workers: Workers
) -> pl.DataFrame:
    best = uses.run("Finding collocates", _collocates, np.arange(len(words)), workers)("best")
    word, period, _ = np.nonzero(best >= 0)
    near = pl.Series(pooled.words, dtype=pl.String).gather(best[best >= 0])
    return pl.DataFrame({"word": words.gather(word), "period": period + 1, "collocate": near})


def bags_at(corpus: Corpus, rows: Ints, positions: Ints) -> Ints:
    """For each use, the pooled `rows` of the other words within reach, in order, and else −1."""
    bags, starts = np.full((len(positions), 2 * REACH + 1), -1, np.int32), corpus.sentence_starts
    _fill(corpus.tokens, starts, rows, np.array(positions), sentences_of(starts, positions), bags)
    return bags


@kernel
def _fill(
    tokens: Ints, starts: Ints, rows: Ints, positions: Ints, sentences: Ints, bags: Ints
) -> None:
    for use, position in enumerate(positions):
        first = max(position - REACH, starts[sentences[use]])
        for at in range(first, min(position + REACH + 1, starts[sentences[use] + 1])):
            if tokens[at] != tokens[position]:
                bags[use, at - position + REACH] = rows[tokens[at]]


def as_sets(bags: Ints) -> pl.Series:
    """As a result stores them: in no order that gives the text away."""
    lists = pl.Series("context", np.sort(bags, axis=1)).arr.to_list()
    return lists.list.eval(pl.element().filter(pl.element() >= 0))


def _collocates(uses: "UseVectors", block: Ints, advance: Advance) -> Arrays:
    table, starts = uses.occurrences
    positions, units = table[starts[block[0]] : starts[block[-1] + 1]].T.copy()
    starts = starts[block[0] : block[-1] + 2] - starts[block[0]]
    words, periods = np.repeat(block, np.diff(starts)), uses.units.periods[units]
    cells = runs(words, units)
    weights = np.bincount(cells)[cells] ** -0.5  # as in the test: a document counts by the root
    bags = bags_at(uses.corpus, uses.contexts.rows, positions)
    advance(len(block))
    return {"best": collocates(bags, starts, units, periods, weights, uses.stored["frequencies"])}
