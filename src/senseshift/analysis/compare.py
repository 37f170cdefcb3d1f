"""Two periods or more in, findings out."""

import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import compress
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.analysis import default, schme
from senseshift.analysis.contextual import chosen_words, with_encoder
from senseshift.analysis.evidence import gather_evidence
from senseshift.analysis.findings import Findings, featured_words
from senseshift.analysis.layouts import expand
from senseshift.analysis.outcome import Outcome, Plan
from senseshift.analysis.pairing import read_landmarks
from senseshift.analysis.reading import LIBRARIES, read_corpus
from senseshift.analysis.sides import merge
from senseshift.analysis.table import build_table, corpus_counts, space_counts
from senseshift.analysis.timeline import trajectories, with_change_points
from senseshift.analysis.voters import choose_voters
from senseshift.change.alignment import standardize
from senseshift.checkpoints import Checkpoint
from senseshift.corpus.periods import count_parts, divide, year_in_label
from senseshift.corpus.sources import as_path, describe_source
from senseshift.corpus.wordlists import read_words
from senseshift.errors import InputError, collect_notes, note
from senseshift.options.method import Method
from senseshift.options.reading import Reading, Timeline
from senseshift.options.settings import Settings
from senseshift.options.training import Training
from senseshift.spaces.comparable import comparable
from senseshift.spaces.sources import is_space, open_space
from senseshift.spaces.space import Space
from senseshift.workers import Workers

METHODS = {"default": default, "schme": schme}
MOST_PERIODS = 200


def compare(sources: Sequence[Any], settings: Settings, work: Path, workers: Workers) -> Findings:
    """With a `Timeline` for their division, the settings ask for a timeline."""
    with collect_notes() as notes:
        sources, settings = expand(sources, settings)
        _check_periods(count_parts(settings.division, len(sources)), settings)
        vectors = [is_space(source) for source in sources]
        if any(vectors) and (len(sources) == 1 or not all(vectors)):
            raise InputError(
                "Vectors can only be compared with vectors. Give a set for each period, or corpora."
            )
        inputs = [describe_source(source) for source in sources]
        if all(vectors):
            findings = _from_vectors(sources, settings, work, workers)
        else:
            findings = _from_corpus(sources, inputs, settings, work, workers)
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    record = {
        "warnings": notes,
        "trained": not all(vectors),
        "inputs": inputs,
        "versions": versions,
    }
    return replace(findings, run={**findings.run, **record})


def make_plan(settings: Settings, checkpoint: Checkpoint, workers: Workers) -> Plan:
    options, method = settings.method, METHODS[settings.method.method]
    if settings.training.design != "word":
        raise InputError("Periods are compared by the words near each word: leave out --design.")
    if settings.training.model == "transformer":
        raise InputError("To compare with a transformer, give --encoder and leave out --model.")
    if options.candidates != Method.candidates and not settings.encoder.encoder:
        raise InputError("--candidates has an effect only with --encoder.")
    settings.training.note_unused()
    signals = method.VOTERS if options.signals is None else options.signals
    landmarks = read_landmarks(options, settings.reading)
    return Plan(
        settings,
        [] if options.targets is None else read_words(options.targets, settings.reading),
        method.LANDMARKS if landmarks is None else landmarks,
        *choose_voters(signals, method.SIGNAL_NAMES),
        checkpoint,
        workers,
    )


def source_labels(sources: Sequence[object]) -> list[str]:
    """Name each source by as much of its path as tells it from the others."""
    paths = [path.resolve() for path in map(as_path, sources) if path]
    for depth in (1, 2, 3):
        labels = ["/".join(path.parts[-depth:]) for path in paths]
        if len(set(labels)) == len(sources):
            return [label.encode(errors="replace").decode() for label in labels]
    return [f"corpus {number}" for number in range(1, len(sources) + 1)]


def _check_periods(count: int | None, settings: Settings) -> None:
    if not isinstance(settings.division, Timeline):
        if count != 2:
            raise InputError(f"compare takes two periods or groups, not {count}. Try timeline.")
    elif settings.method.method != "default":
        raise InputError("SChME compares two periods. Use compare, or --method default.")
    elif count is not None and not 2 <= count <= MOST_PERIODS:
        raise InputError(
            f"A timeline takes 2 to {MOST_PERIODS} periods, not {count}. "
            "Change --every or --periods."
        )


def _from_vectors(
    sources: Sequence[Any], settings: Settings, work: Path, workers: Workers
) -> Findings:
    options = settings.method
    if options.unit or options.stratify or settings.encoder.encoder:
        raise InputError("--unit, --stratify and --encoder need the corpora, not their vectors.")
    spaces = [open_space(source, settings.reading.encoding) for source in sources]
    spaces = comparable(spaces, settings.training.dim)
    unused = replace(settings.training, min_count=None, dim=None) != Training() or options.seeds
    if unused or settings.training.dim not in (None, spaces[0].dim):
        note("The vectors are trained already: of the training options, only --min-count applies.")
    # Imported vectors are spelled as they are, so the user's word lists stay as typed.
    as_typed = {"pretokenized": True, "encoding": settings.reading.encoding}
    reading = Reading.from_record(spaces[0].record.get("settings", as_typed))
    plan = make_plan(replace(settings, reading=reading), Checkpoint.start(work), workers)
    periods = [
        _period(
            label, year_in_label(label), space.record.get("documents"), space.record.get("tokens")
        )
        for label, space in zip(source_labels(sources), spaces, strict=True)
    ]
    frequent = [_frequent(space, settings.training.min_count, plan.targets) for space in spaces]
    outcome = METHODS[options.method].from_spaces(frequent, plan)
    return _findings(outcome, space_counts(spaces), periods, plan)


def _frequent(space: Space, min_count: int | None, targets: list[str]) -> Space:
    if min_count is None:
        return space
    if space.counts is None:
        note("--min-count is not applied to vectors that have no counts.")
        return space
    keep = (space.counts >= min_count) | pl.Series(space.words).is_in(targets).to_numpy()
    record = {**space.record, "tokens": space.record.get("tokens") or int(space.counts.sum())}
    return Space(list(compress(space.words, keep)), space.matrix[keep], space.counts[keep], record)


def _from_corpus(
    sources: Sequence[Any], inputs: Sequence[Any], settings: Settings, work: Path, workers: Workers
) -> Findings:
    plan, embedder = make_plan(settings, Checkpoint.start(work), workers), None
    if settings.encoder.encoder:
        from senseshift.spaces.encoder import Embedder

        embedder = Embedder(settings.encoder)  # a wrong name shows before the long work
    corpus, checkpoint = read_corpus(sources, inputs, settings.reading, work, workers)
    plan = replace(plan, checkpoint=checkpoint)
    parts = divide(corpus, settings.division, source_labels(sources))
    _check_periods(len(parts), settings)
    years = [part.first_year for part in parts if part.first_year is not None]
    if len(parts) > 2 and years != sorted(years):
        note("The periods are not in order of time. A timeline takes them as they are given.")

    outcome = METHODS[settings.method.method].from_corpus(parts, plan)
    periods = [_period(p.label, p.first_year, len(p.documents), p.token_count) for p in parts]
    findings = _findings(outcome, corpus_counts(parts), periods, plan)
    if (pooled := outcome.pooled) is None:
        merged = merge(outcome.spaces)
        pooled = replace(merged, matrix=standardize(merged.matrix))
    featured = featured_words(findings.table, plan.targets, len(parts))
    featured += chosen_words(findings.table, plan) if embedder else []
    evidence = gather_evidence(parts, findings.table, featured, pooled, plan)
    findings = replace(findings, evidence=evidence)
    if embedder:
        findings = with_encoder(findings, evidence, embedder, plan)
    if findings.evidence and settings.method.no_quotes:
        return replace(findings, evidence=findings.evidence.without_text())
    return findings


def _period(
    label: str, year: int | None, documents: int | None, tokens: int | None
) -> dict[str, Any]:
    return {
        "label": label,
        "first_year": year,
        "documents": documents,
        "tokens": tokens,
        "drift": None,
    }


def _findings(
    outcome: Outcome, counts: pl.DataFrame, periods: list[dict[str, Any]], plan: Plan
) -> Findings:
    for period, more in zip(periods, outcome.periods, strict=False):
        period.update(more)
    courses = outcome.courses if isinstance(plan.settings.division, Timeline) else None
    scores = with_change_points(outcome.scores, courses, periods) if courses else outcome.scores
    if (scores["cos"].fill_nan(None) < 1e-5).all() and counts["count_1"].equals(counts["count_2"]):
        note("The periods are the same, so no word is marked. Check that the inputs differ.")
        scores = scores.with_columns(changed=False)
    table = build_table(counts, scores, outcome.spaces, plan.targets)
    lists = {"targets": plan.targets, "landmarks": plan.landmarks}
    return Findings(
        table=table,
        spaces=outcome.spaces,
        vocabulary=counts,
        votes=pl.DataFrame({"word": scores["word"], **outcome.votes}).fill_nan(None),
        trajectories=trajectories(table, scores["word"], courses, periods) if courses else None,
        run={
            "command": "timeline" if courses else "compare",
            "periods": periods,
            "verdict": outcome.verdict,
            **outcome.details,
            "settings": {**plan.settings.record(), **lists, **outcome.settings},
        },
    )
