"""Two periods in, findings out."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from senseshift.analysis import default, schme
from senseshift.analysis.findings import Findings
from senseshift.analysis.outcome import Plan
from senseshift.analysis.pairing import read_landmarks
from senseshift.analysis.table import build_table, corpus_counts, space_counts
from senseshift.analysis.voters import choose_voters
from senseshift.checkpoints import Checkpoint
from senseshift.corpus.encoding import encode
from senseshift.corpus.periods import count_parts, divide
from senseshift.corpus.sources import as_path, describe_source
from senseshift.corpus.wordlists import read_words
from senseshift.errors import InputError, collect_notes
from senseshift.options.reading import Reading
from senseshift.options.settings import Settings
from senseshift.spaces.sources import is_space, open_space
from senseshift.workers import Workers

METHODS = {"default": default, "schme": schme}
LIBRARIES = ("senseshift", "numpy", "scipy", "numba", "polars", "scikit-learn")


def compare(sources: Sequence[Any], settings: Settings, work: Path, workers: Workers) -> Findings:
    if (count := count_parts(settings.division, len(sources))) != 2:
        raise InputError(f"compare takes two periods or groups, not {count}.")
    vectors = [is_space(source) for source in sources]
    if any(vectors) and vectors != [True, True]:
        raise InputError(
            "Vectors can only be compared with vectors. Give two sets, or two corpora."
        )
    method, labels = METHODS[settings.method.method], source_labels(sources)

    with collect_notes() as notes:
        if all(vectors):
            spaces = [open_space(source) for source in sources]
            # Imported vectors are spelled as they are, so the user's word lists stay as typed.
            reading = Reading.from_record(spaces[0].record.get("settings", {"pretokenized": True}))
            plan = make_plan(settings, reading, Checkpoint(work / "start"), workers)
            outcome, counts = method.from_spaces(spaces, plan), space_counts(spaces)
            sizes = [(s.record.get("documents"), s.record.get("tokens")) for s in spaces]
        else:
            reading = settings.reading
            plan = make_plan(settings, reading, Checkpoint(work / "start"), workers)
            corpus = encode(sources, work / "corpus", reading, workers)
            parts = divide(corpus, settings.division, labels)
            outcome, counts = method.from_corpus(parts, plan), corpus_counts(parts)
            labels = [part.label for part in parts]
            sizes = [(len(part.documents), part.token_count) for part in parts]
        table = build_table(counts, outcome.scores, outcome.spaces, plan.targets)

    lists = {"targets": plan.targets, "landmarks": plan.landmarks}
    run = {
        "command": "compare",
        "periods": [
            {"label": label, "documents": documents, "tokens": tokens, **more}
            for label, (documents, tokens), more in zip(
                labels, sizes, outcome.periods or [{}] * 2, strict=True
            )
        ],
        "verdict": outcome.verdict,
        **outcome.details,
        "warnings": notes,
        "settings": {**settings.record(), **reading.record(), **lists, **outcome.settings},
        "inputs": [describe_source(source) for source in sources],
        "versions": {"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
    }
    return Findings(table, outcome.spaces, counts, run)


def source_labels(sources: Sequence[object]) -> list[str]:
    """Name each source by as much of its path as tells it from the others."""
    paths = [path.resolve() for path in map(as_path, sources) if path]
    for depth in (1, 2, 3):
        labels = ["/".join(path.parts[-depth:]) for path in paths]
        if len(set(labels)) == len(sources):
            return labels
    return [f"corpus {number}" for number in range(1, len(sources) + 1)]


def make_plan(
    settings: Settings, reading: Reading, checkpoint: Checkpoint, workers: Workers
) -> Plan:
    options, method = settings.method, METHODS[settings.method.method]
    signals = method.VOTERS if options.signals is None else options.signals
    landmarks = read_landmarks(options, reading)
    return Plan(
        settings,
        [] if options.targets is None else read_words(options.targets, reading),
        method.LANDMARKS if landmarks is None else landmarks,
        *choose_voters(signals, method.SIGNAL_NAMES),
        checkpoint,
        workers,
    )
