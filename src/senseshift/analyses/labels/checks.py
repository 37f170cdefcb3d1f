"""Checks new labels against the result, so that none is stored that would count for nothing."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from senseshift.analyses.labels.table import Label, replay
from senseshift.analyses.word import Word
from senseshift.read.files.grids import fold
from senseshift.runtime.errors import InputError, listing, note

RUN = 8
"""So many uses in a row are hardly ever drawn by chance."""


def checked(rows: Iterable[tuple[str, Label]], find: Callable[[str], Word]) -> list[Label]:
    """The filled rows, spelled as the result spells things. One bad row refuses them all."""
    by_word: dict[str, list[tuple[str, Label]]] = {}
    for place, label in rows:
        if label.sense:
            by_word.setdefault(label.word, []).append((place, label))
    if not by_word:
        raise InputError("No row has a sense. Fill in the column sense for the uses you have read.")
    labels = []
    for typed, own in by_word.items():
        try:
            word = find(typed)
        except InputError as error:
            raise InputError(f"{own[0][0]}: {error}") from None
        _check_tags(word, [(place, label) for place, label in own if label.use])
        done = list(word.labels)
        for place, label in own:
            if label.was:
                (label,) = word.machine.recognised([label])
                was = _sense_to_rename(word, done, label.was, place)
                label = label._replace(was=was, examples=word.machine.examples(was))
            done.append(label._replace(word=word.text, notes=label.notes * bool(label.step)))
        labels += done[len(word.labels) :]
    return labels


def _check_tags(word: Word, tags: list[tuple[str, Label]]) -> None:
    rows = word.uses.find(pl.Series([label.use for _, label in tags], dtype=pl.String))
    seen: dict[str, Label] = {}
    for (place, label), row in zip(tags, rows, strict=True):
        if row < 0:
            raise InputError(
                f"{place}: {label.use!r:.60} is not a use of {word.text!r} in this result. "
                + (word.source.lack or "Take the ids from senseshift concordance.")
            )
        first = seen.setdefault(label.use, label)
        if fold(first.sense) != fold(label.sense) and first.step == label.step:
            raise InputError(
                f"{place}: this use was given the sense {first.sense!r} above. Keep one."
            )
    drawn = np.unique(rows[[label.random for _, label in tags]]) if tags else rows
    if RUN <= len(drawn) < len(word.uses) / 2 and np.mean(np.diff(drawn) == 1) > 0.8:
        note(
            f"The tags of {word.text!r} are taken as a random sample, but stand in a row in the "
            "text. If you chose them so, undo this and give a column random that says no; or tag "
            "a concordance that is saved with --sort random."
        )


def _sense_to_rename(word: Word, done: list[Label], typed: str, place: str) -> str:
    senses = replay(word.machine.recognised(done), word.machine.names)
    if name := senses.named(typed):
        return name
    for number, first_name in enumerate(word.machine.names):
        if fold(typed) in (fold(first_name), str(number)):
            return senses.proposed[number]
    raise InputError(f"{place}: {word.text!r} has no sense {typed!r}, but {listing(senses.names)}.")
