"""Measures how far the periods differ in subject, by testing their texts like a word's uses."""

import shlex

import numpy as np
import polars as pl

from senseshift.change.context_tests import LEAST_DRAWS
from senseshift.corpus.encoded import Corpus
from senseshift.corpus.periods import column
from senseshift.corpus.positions import random_keys
from senseshift.design.design import Design
from senseshift.embed.contexts import ContextVectors
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.errors import note
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.stats.effects import moments
from senseshift.stats.permutation import permute
from senseshift.stats.samples import FEWEST_UNITS, Sample, by_unit, runs
from senseshift.stats.significance import ENOUGH
from senseshift.store.record import Subjects
from senseshift.uses.units import Units, plain_units

MOST_AUTHORS, MOST_SPANS, SAMPLED_TOKENS, MOST_VALUES = 4000, 100_000, 1000, 200
DRAWS, RARE, FAR = 1999, 0.002, 2
"""Periods differ if p is this small, and they lie this many times as far apart as random halves."""


def compare_subjects(design: Design, contexts: ContextVectors, risk: str) -> Subjects | None:
    """None where there are too few units to say. `risk` is what a difference means for a word."""
    settings, seed = design.settings, design.settings.training.seed
    sample, _ = _unit_vectors(design.uses.corpus, design.units, contexts, seed)
    if not len(change_points := (free := sample.exchangeable()).change_points(FEWEST_UNITS)):
        return None
    found = permute(free, change_points, seed, LEAST_DRAWS, DRAWS, ENOUGH)
    whole = _moments(sample, found.change_point)
    ratio, p = whole[0] / max(whole[2], 1e-9), (found.exceeding + 1) / (found.draws + 1)
    if p > RARE or ratio < FAR:
        return Subjects(float(ratio), p, None, None)
    name = None if settings.method.stratify else _explaining(design, contexts, found.change_point)
    remedy = (
        f"The column {name!r} explains most of it, so each marked word is also judged within its "
        f"values. To judge all words so, give --stratify {shlex.quote(name)}."
        if name
        else "Compare like with like, by --stratify or --where on a column of genres, and read a "
        "word's sentences to be sure."
    )
    caution = (
        f"The {settings.division.noun}s differ in subject or style: their documents lie "
        f"{ratio:,.0f} times as far apart as random halves do. {risk} {remedy}"
    )
    note(caution)
    return Subjects(float(ratio), p, name, caution)


def kinds_of_text(design: Design, name: str) -> Ints:
    """A number for each document's value in a column."""
    values = column(design.uses.corpus, name, "--stratify").str.to_lowercase()
    return values.fill_null("").rank("dense").to_numpy()


def _unit_vectors(
    corpus: Corpus, units: Units, contexts: ContextVectors, seed: int
) -> tuple[Sample, Ints]:
    """A row for each of a sample of units, from the words in it; and its first document."""
    (spans, *labels), authors, tokens = units, units.authors, corpus.tokens
    chosen = random_keys(authors, seed) < MOST_AUTHORS / authors.max()
    spans = spans[chosen[spans[:, 2]]]
    starts, ends, numbers = spans[:: 1 + len(spans) // MOST_SPANS].T
    vectors = np.zeros((len(numbers), contexts.matrix.shape[1]), np.float32)
    for vector, start, end in zip(vectors, starts, ends, strict=True):
        rows = contexts.rows[tokens[start : end : 1 + (end - start) // SAMPLED_TOKENS]]
        vector += contexts.matrix[rows[rows >= 0]].sum(axis=0)
    known = vectors.any(axis=1)
    firsts = starts[known][np.diff(numbers[known], prepend=-1) > 0]
    documents = corpus.documents_at(firsts)
    return by_unit(unit_rows(vectors), numbers.copy(), *labels), documents


def _moments(sample: Sample, change_point: int) -> Floats:
    return moments(sample, (sample.periods >= change_point).astype(np.int64))


def _explaining(design: Design, contexts: ContextVectors, change_point: int) -> str | None:
    """The column that explains most of the distance. By documents: an author has many genres."""
    corpus, units = design.uses.corpus, plain_units(design.periods.parts)
    sample, documents = _unit_vectors(corpus, units, contexts, design.settings.training.seed)
    whole, columns = _moments(sample, change_point), corpus.metadata.get_columns()
    left = {c.name: _unexplained(sample, c[documents], change_point, whole) for c in columns}
    return min((name for name in left if left[name] <= 0.5), key=left.__getitem__, default=None)


def _unexplained(sample: Sample, values: pl.Series, change_point: int, whole: Floats) -> float:
    """The share of the distance that remains within a column's values. 1 if that is unsure."""
    if not 1 < values.n_unique() <= MOST_VALUES:
        return 1
    split = sample.split(values.str.to_lowercase().fill_null("").rank("dense").to_numpy())
    split = split._replace(authors=runs(split.strata, split.authors))
    distance, _, noise, variance, *_, units = _moments(split, change_point)
    left, before = distance - noise, whole[0] - whole[2]
    sure = units >= max(FEWEST_UNITS, whole[-1] / 10) and left + 2 * variance**0.5 < before
    return float(left / before) if sure else 1
