"""Spends an encoder on the targets, or on the top of the scan, and lets it vote among them."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from senseshift.analysis.evidence import QUOTE_COLUMNS, Evidence
from senseshift.analysis.findings import Findings
from senseshift.analysis.outcome import Plan
from senseshift.arrays import Floats
from senseshift.change.contextual import CONTEXTUAL
from senseshift.change.senses import find_senses, without_forms
from senseshift.change.votes import soft_vote, vote
from senseshift.checkpoints import Arrays, Step, run_steps
from senseshift.errors import InputError
from senseshift.spaces.nearest import unit_rows
from senseshift.workers import Advance

if TYPE_CHECKING:
    from senseshift.spaces.encoder import Embedder, Use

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
    periods, cuts = len(findings.labels), _cuts(findings, words)
    reference = _reference(evidence, periods)
    vectors = _embed([*samples, *reference], embedder, plan)
    pooled = np.concatenate(vectors)  # stands in for a period with too few words of its own
    references = [r if len(r) >= FEWEST_REFERENCE_USES else pooled for r in vectors[len(words) :]]
    scales = [(rows.mean(axis=0), rows.std(axis=0) + 1e-6) for rows in references]
    centres, deviations = np.array(scales).transpose(1, 0, 2)

    values, senses = {name: np.full(len(words), np.nan) for name in CONTEXTUAL}, []
    for number, (sample, rows, cut) in enumerate(zip(samples, vectors, cuts, strict=False)):
        period = sample["period"].to_numpy() - 1
        units = unit_rows((rows - centres[period]) / deviations[period])
        labels = find_senses(without_forms(units, sample["form"].to_list()))
        senses.append(sample.select("word", "use", sense=pl.Series(labels)))
        # Any first few uses of a side are then a random sample of all its periods.
        mixed = (
            sample.select(pl.arg_sort_by(pl.int_range(pl.len()).over("period"), "period"))
            .to_series()
            .to_numpy()
        )
        before, after = (units[mixed[side]] for side in (period[mixed] < cut, period[mixed] >= cut))
        for name, signal in CONTEXTUAL.items() if len(before) and len(after) else ():
            values[name][number] = signal(before, after)

    chosen = pl.DataFrame({"word": words})
    scan = chosen.join(findings.votes, on="word", how="left", maintain_order="left")
    votes = {name: vote(column) for name, column in values.items()}
    scan_votes = [vote(scan[name].to_numpy()) for name in findings.run["settings"]["signals"]]
    score = soft_vote([*scan_votes, *votes.values()])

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


def _reference(evidence: Evidence, periods: int) -> list[pl.DataFrame]:
    """One use each of many words, in each period: what the vectors are standardised against."""
    lazy = evidence.scan().filter(pl.struct("word", "period").is_first_distinct())
    firsts = lazy.filter(pl.len().over("word") > 1).collect()
    size = max(REFERENCE_USES // periods, 200)
    tables = (firsts.filter(period=period + 1) for period in range(periods))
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
