"""Spends an encoder on the targets, or on the top of the scan, and lets it vote among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from senseshift.analysis.results.findings import QUOTE_COLUMNS
from senseshift.analysis.results.table import by_word, cut_of
from senseshift.change.contextual import CONTEXTUAL
from senseshift.change.senses.calibration import distinct_from, without_forms
from senseshift.change.senses.clustering import find_senses
from senseshift.change.votes import soft_vote, vote
from senseshift.options.encoder import Pretrained
from senseshift.options.settings import Settings
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.checkpoints import Arrays, Runtime, Step, run_steps
from senseshift.runtime.errors import InputError
from senseshift.runtime.workers import Advance, Workers
from senseshift.spaces.algebra.nearest import unit_rows

if TYPE_CHECKING:
    from senseshift.spaces.encoders.encoder import Encoder, Use

FEWEST_WORDS = 20
"""Fewer are standardised against other words: a period's mean would hold their own change."""
REFERENCE_USES, FEWEST_REFERENCE_USES = 1000, 30


@dataclass(frozen=True)
class EncoderVote:
    """Tables by word. Without an encoder they are empty."""

    scores: pl.DataFrame = field(default_factory=pl.DataFrame)
    votes: pl.DataFrame = field(default_factory=pl.DataFrame)
    senses: pl.DataFrame = field(default_factory=pl.DataFrame)


def open_encoder(options: Pretrained, workers: Workers | None = None) -> "Encoder | None":
    if not options.encoder:
        return None
    from senseshift.spaces.encoders.encoder import Encoder

    return Encoder(options, workers)


def chosen_words(table: pl.DataFrame, settings: Settings) -> list[str]:
    scored, targets = table.filter(status="scored")["word"], settings.targets
    words = (
        scored.filter(scored.is_in(targets)) if targets else scored[: settings.method.candidates]
    )
    if words.is_empty():
        raise InputError("No target has a score, so the encoder has nothing to compare.")
    return words.to_list()


def encoder_vote(
    table: pl.DataFrame, words: list[str], uses: pl.LazyFrame, labels: Sequence[str],
    encoder: "Encoder", runtime: Runtime,
) -> EncoderVote:  # fmt: skip
    """`score` and the tests stay as they are: the words were picked on the same data."""
    rows = table.filter(pl.col("word").is_in(words)).to_dicts()
    found = uses.filter(pl.col("word").is_in(words)).collect().partition_by("word", as_dict=True)
    samples = [found[word,] for word in words]
    values, senses = {name: np.full(len(words), np.nan) for name in CONTEXTUAL}, []
    standardized = list(_standardized(samples, uses, encoder, runtime))
    distinct = distinct_from(standardized)
    for number, units in enumerate(standardized):
        sample, cut = samples[number], cut_of(rows[number], labels)
        level = without_forms(units, sample["form"].str.to_lowercase().hash().to_numpy())
        own = find_senses(level, sample["unit"].to_numpy(), distinct)
        senses.append(sample.select("word", "use", sense=own.labels, typicality=own.typicality))
        before, after = _sides(units, sample["period"].to_numpy() - 1, cut)
        for name, signal in CONTEXTUAL.items() if len(before) and len(after) else ():
            values[name][number] = signal(before, after)

    # The three signals are much alike, so they share one vote, and the scan has the other.
    votes = {name: vote(column) for name, column in values.items()}
    halves = np.array([row["score"] for row in rows]), soft_vote(votes.values())
    scores = by_word(words, **values, encoder_score=soft_vote(map(vote, halves)))
    return EncoderVote(scores, by_word(words, **votes), pl.concat(senses))


def _sides(units: Floats, periods: Ints, cut: int) -> tuple[Floats, Floats]:
    """The periods take turns, so the first few uses of a side are a random sample of them all."""
    turns = pl.DataFrame({"period": periods}).select(pl.int_range(pl.len()).over("period"))
    order = np.lexsort((periods, turns.to_series().to_numpy()))
    return units[order[periods[order] < cut]], units[order[periods[order] >= cut]]


def _standardized(
    samples: list[pl.DataFrame], uses: pl.LazyFrame, encoder: "Encoder", runtime: Runtime
) -> Iterator[Floats]:
    """Each word's uses as unit vectors, less their period's mean and over its deviation."""
    others = _other_words(uses) if len(samples) < FEWEST_WORDS else []
    vectors = _embed([*samples, *others], encoder, runtime)
    periods = [table["period"].to_numpy() - 1 for table in (*samples, *others)]
    first = len(samples) if others else 0
    reference, of_period = np.concatenate(vectors[first:]), np.concatenate(periods[first:])
    scales = []
    for period in range(np.concatenate(periods).max() + 1):
        rows = reference[of_period == period]
        rows = rows if len(rows) >= FEWEST_REFERENCE_USES else reference
        scales.append((rows.mean(axis=0), rows.std(axis=0) + 1e-6))
    centres, deviations = np.array(scales).transpose(1, 0, 2)
    for rows, own in zip(vectors[: len(samples)], periods, strict=False):
        yield unit_rows((rows - centres[own]) / deviations[own])


def _other_words(uses: pl.LazyFrame) -> list[pl.DataFrame]:
    """One use each of many words, in each period."""
    lazy = uses.filter(pl.struct("word", "period").is_first_distinct())
    tables = lazy.filter(pl.len().over("word") > 1).collect().partition_by("period")
    size = max(REFERENCE_USES // max(len(tables), 1), 200)
    return [table.gather_every(max(1, len(table) // size)).head(size) for table in tables]


def _embed(samples: list[pl.DataFrame], encoder: "Encoder", runtime: Runtime) -> list[Floats]:
    """Each sample is a step of its own, so new targets leave the others' vectors as they are."""
    start = runtime.checkpoint("encoder", encoder.identity())
    texts = [sample.select(QUOTE_COLUMNS).rows() for sample in samples]
    steps = [
        Step(start.then("encoded", uses), partial(_vectors, encoder, uses), len(uses))
        for uses in texts
    ]
    with encoder.workers(runtime.workers) as workers:
        return [done["vectors"] for done in run_steps("Encoding uses", steps, workers)]


def _vectors(encoder: "Encoder", uses: list["Use"], advance: Advance) -> Arrays:
    return {"vectors": encoder.embed(uses, "mean", advance)}
