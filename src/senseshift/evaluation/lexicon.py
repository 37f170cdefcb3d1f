"""Scores a seed-word axis against two lists of words, such as an opinion lexicon's."""

import csv
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import rankdata

from senseshift.arrays import Bools, Floats
from senseshift.corpus.files import open_text
from senseshift.errors import InputError, listing, note
from senseshift.evaluation.metrics import accuracy, with_interval
from senseshift.spaces.space import Space

_TITLE_LINES = 5


def read_labels(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, str | None]:
    """A word on each line, perhaps with a label after a tab, comma or semicolon.

    Lines that start with a semicolon, or with # and a space, are comments. A header may name the
    columns `word` and `label`.
    """
    with open_text(Path(path), encoding) as stream:
        lines = [line.strip() for line in stream if not line.startswith((";", "# "))]
    lines = [line for line in lines if line.strip('\t,;"')]
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    try:
        rows = [
            [*map(str.strip, next(csv.reader([line], delimiter=separator))), ""] for line in lines
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a list of words: {error}.") from None
    word_at, label_at = 0, 1
    for number, row in enumerate(rows[:_TITLE_LINES]):
        names = [cell.lower() for cell in row]
        if "word" in names and ("label" in names or number == 0):
            note(f"{path}: read all up to {lines[number]!r} as a header.")
            word_at, rows = names.index("word"), rows[number + 1 :]
            label_at = names.index("label") if "label" in names else int(word_at == 0)
            break
    labels: dict[str, str | None] = {}
    for row in rows:
        word, label = (row[at] if at < len(row) else "" for at in (word_at, label_at))
        if labels.setdefault(word, label or None) != (label or None):
            raise InputError(f"{path}: {word!r} comes twice with two labels. Keep one.")
    if not labels:
        raise InputError(f"The word list {path} is empty. Write one word on each line.")
    return labels


def area_under_curve(scores: Floats, truth: Bools) -> Floats:
    """The chance that a positive word scores above a negative one. Works along the last axis."""
    ups, downs = truth.sum(-1), (~truth).sum(-1)
    wins = (rankdata(scores, axis=-1) * truth).sum(-1) - ups * (ups + 1) / 2
    return np.asarray(wins / np.where(ups * downs > 0, ups * downs, np.nan))


def evaluate_axis(
    space: Space,
    scores: Floats,
    positive: Iterable[str],
    negative: Iterable[str],
    seeds: Collection[str],
) -> dict[str, Any]:
    """The seeds take no part, and nor does a word in both lists."""
    ups, downs = ({space.spelling(w) for w in side} - set(seeds) for side in (positive, negative))
    if both := sorted(ups & downs):
        note(f"Left out words that are in both gold lists: {listing(both, 5)}.")
    known = sorted((ups ^ downs) & space.index.keys())
    if not known:
        raise InputError("The space has no word of the gold lists, apart from the seeds.")
    predicted = scores[[space.index[word] for word in known]]
    truth = np.array([word in ups for word in known])
    return (
        with_interval("accuracy", accuracy, predicted > 0, truth)
        | with_interval("auc", area_under_curve, predicted, truth)
        | {"majority_accuracy": float(max(truth.mean(), 1 - truth.mean()))}
        | {"scored": len(known), "total": len(ups ^ downs)}
    )
