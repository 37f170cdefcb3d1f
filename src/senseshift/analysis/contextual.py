"""Spends an encoder on the targets, or on the top of the scan, and lets it vote among them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from senseshift.analysis.evidence import QUOTE_COLUMNS, Evidence
from senseshift.analysis.findings import Findings
from senseshift.analysis.outcome import Plan
from senseshift.arrays import Floats, Ints
from senseshift.change.contextual import CONTEXTUAL
from senseshift.change.senses import find_senses, without_forms
from senseshift.change.votes import soft_vote, vote
from senseshift.checkpoints import Arrays, Step, run_steps
from senseshift.errors import InputError
from senseshift.spaces.nearest import unit_rows
from senseshift.workers import Advance

if TYPE_CHECKING:
    from senseshift.spaces.encoder import Embedder, Use

FEWEST_WORDS = 20
"""Fewer are standardised against other words: a period's mean would hold their own change."""
REFERENCE_USES, FEWEST_REFERENCE_USES = 1000, 30


def chosen_words(table: pl.DataFrame, plan: Plan) -> list[str]:
    scored = table.filter(status="scored")["word"]
    words = (
        scored.filter(scored.is_in(plan.targets))
        if plan.targets
        else scored.head(plan.settings.method.candidates)
    )
    if words.is_empty():
        raise InputError(
            "No target has uses in two periods, so the encoder has nothing to compare."
        )
    return words.to_list()


def with_encoder(
    findings: Findings, evidence: Evidence, embedder: "Embedder", plan: Plan
) -> Findings:
    """`score` and the tests stay as they are: the words were picked on the same data."""
    words = chosen_words(findings.table, plan)
    by_word = evidence.uses_of(words).partition_by("word", as_dict=True)
    samples = [by_word[word,] for word in words]
    periods, cuts = [sample["period"].to_numpy() - 1 for sample in samples], _cuts(findings, words)
    values, senses = {name: np.full(len(words), np.nan) for name in CONTEXTUAL}, []
    for number, units in enumerate(_standardized(samples, evidence, embedder, plan)):
        labels = find_senses(without_forms(units, samples[number]["form"].to_list()))
        senses.append(samples[number].select("word", "use", sense=pl.Series(labels)))
        before, after = _sides(units, periods[number], cuts[number])
        for name, signal in CONTEXTUAL.items() if len(before) and len(after) else ():
            values[name][number] = signal(before, after)

    # The three signals are much alike, so they share one vote, and the scan has the other.
    votes = {name: vote(column) for name, column in values.items()}
    scan = dict(findings.table.select("word", "score").iter_rows())
    halves = np.array([scan[word] for word in words]), soft_vote(votes.values())
    score = soft_vote(map(vote, halves))

    def joined(table: pl.DataFrame, columns: dict[str, Floats]) -> pl.DataFrame:
        more = pl.DataFrame({"word": words, **columns}).fill_nan(None)
        return table.join(more, on="word", how="left", maintain_order="left")

    uses = evidence.scan().join(
        pl.concat(senses).lazy(), on=["word", "use"], how="left", maintain_order="left"
    )
    return replace(
        findings,
        table=joined(findings.table, {**values, "encoder_score": score}),
        votes=joined(findings.votes, votes),
        evidence=evidence.with_uses(uses),
        run={**findings.run, "settings": {**findings.run["settings"], **embedder.record()}},
    )


def _cuts(findings: Findings, words: list[str]) -> list[int]:
    rows = findings.table.filter(pl.col("word").is_in(words)).rows_by_key(
        "word", named=True, unique=True
    )
    return [findings.cut(rows[word]) for word in words]


def _sides(units: Floats, periods: Ints, cut: int) -> tuple[Floats, Floats]:
    """The periods take turns, so the first few uses of a side are a random sample of them all."""
    turns = pl.DataFrame({"period": periods}).select(pl.int_range(pl.len()).over("period"))
    order = np.lexsort((periods, turns.to_series().to_numpy()))
    return units[order[periods[order] < cut]], units[order[periods[order] >= cut]]


def _standardized(
    samples: list[pl.DataFrame], evidence: Evidence, embedder: "Embedder", plan: Plan
) -> Iterator[Floats]:
    """Each word's uses as unit vectors, less their period's mean and over its deviation."""
    others = _other_words(evidence) if len(samples) < FEWEST_WORDS else []
    vectors = _embed([*samples, *others], embedder, plan)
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


def _other_words(evidence: Evidence) -> list[pl.DataFrame]:
    """One use each of many words, in each period."""
    lazy = evidence.scan().filter(pl.struct("word", "period").is_first_distinct())
    tables = lazy.filter(pl.len().over("word") > 1).collect().partition_by("period")
    size = max(REFERENCE_USES // max(len(tables), 1), 200)
    return [table.gather_every(max(1, len(table) // size)).head(size) for table in tables]


def _embed(samples: list[pl.DataFrame], embedder: "Embedder", plan: Plan) -> list[Floats]:
    """Each sample is a step of its own, so new targets leave the others' vectors as they are."""
    start = plan.checkpoint.then("encoder", embedder.identity())
    texts = [sample.select(QUOTE_COLUMNS).rows() for sample in samples]
    steps = [
        Step(start.then("encoded", uses), partial(_vectors, embedder, uses), len(uses))
        for uses in texts
    ]
    with embedder.workers(plan.workers) as workers:
        return [done["vectors"] for done in run_steps("Encoding uses", steps, workers)]


def _vectors(embedder: "Embedder", uses: list["Use"], advance: Advance) -> Arrays:
    return {"vectors": embedder.embed(uses, "mean", advance)}
