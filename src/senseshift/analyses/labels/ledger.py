"""Keeps a folder's labels, and the estimates that follow from them, in step."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from senseshift.analyses.facts import Estimate
from senseshift.analyses.labels.files import stored_labels
from senseshift.analyses.labels.table import FILE, Label, locked, write_labels
from senseshift.runtime.errors import InputError
from senseshift.runtime.storage import replacing
from senseshift.store.record import Record

ESTIMATES, UNDONE = "estimates.json", "labels-undone.csv"


class Labels:
    """The files are read again whenever they have changed, as by a command beside the explorer."""

    def __init__(
        self,
        folder: Path,
        record: Record,
        spell: Callable[[str], str],
        estimate: Callable[[Sequence[Label]], Estimate | None],
    ) -> None:
        self.folder, self._spell, self._estimate = folder, cache(spell), estimate
        self._run = json.dumps(record.to_json(), sort_keys=True)
        self._read: tuple[object, list[Label]] = None, []
        self._made: dict[str, Estimate | None] = {}

    def all(self) -> list[Label]:
        path = self.folder / FILE
        status = path.exists() and path.stat()
        if (
            version := status and (status.st_mtime_ns, status.st_size, status.st_ino)
        ) != self._read[0]:
            labels = [label._replace(word=self._spell(label.word)) for label in stored_labels(path)]
            self._read = version, labels
        return self._read[1]

    def of(self, word: str) -> list[Label]:
        return [label for label in self.all() if label.word == word]

    def add(self, new: Sequence[Label]) -> None:
        """As one step."""
        with locked(self.folder):
            step = 1 + max((label.step for label in self.all()), default=0)
            write_labels(
                [*self.all(), *(label._replace(step=step) for label in new)], self.folder / FILE
            )

    def take_over(self, other: "Labels") -> None:
        """Add another folder's steps after those that are here, but none twice."""
        self._made |= other._stored() | other._made
        own = {label.said for label in self.all()}
        if new := [label for label in other.all() if label.said not in own]:
            with locked(self.folder):
                last = max((label.step for label in self.all()), default=0)
                moved = (label._replace(step=last + label.step) for label in new)
                write_labels([*self.all(), *moved], self.folder / FILE)

    def undo(self, word: str | None = None) -> None:
        """Take back the last step, or one word's last label. What goes is kept in `UNDONE`."""
        with locked(self.folder):
            labels = self.all()
            if not (rows := [n for n, label in enumerate(labels) if word in (None, label.word)]):
                raise InputError("There is no label to undo.")
            gone = {rows[-1]} if word else {n for n in rows if labels[n].step == labels[-1].step}
            for name, undone in ((UNDONE, True), (FILE, False)):
                some = [label for n, label in enumerate(labels) if (n in gone) == undone]
                write_labels(some, self.folder / name)

    def estimates(
        self, words: Collection[str] | None = None, whole: bool = False
    ) -> dict[str, Estimate]:
        """For the labelled words, or those among these. Only what is out of date is made anew.

        With the `whole` corpus at hand, that includes any that was made from the sample.
        """
        by_word: dict[str, list[Label]] = {}
        for label in self.all():
            by_word.setdefault(label.word, []).append(label)
        keys = {word: self._key(labels) for word, labels in by_word.items()}
        wanted = {word: key for word, key in keys.items() if words is None or word in words}
        if not wanted:
            return {}
        self._made = (stored := self._stored()) | self._made
        for word, key in wanted.items():
            made = self._made.get(key)
            if key not in self._made or (whole and not (made and made["whole"])):
                self._made[key] = self._estimate(by_word[word])
        current = {key: self._made[key] for key in keys.values() if self._made.get(key)}
        if current != stored and os.access(self.folder, os.W_OK):
            with replacing(self.folder / ESTIMATES) as stream:
                stream.write(json.dumps(current).encode())
        return {word: found for word, key in wanted.items() if (found := self._made[key])}

    def _key(self, labels: Sequence[Label]) -> str:
        said = json.dumps([label.said for label in labels])
        return hashlib.sha256((self._run + said).encode()).hexdigest()[:24]

    def _stored(self) -> dict[str, Estimate | None]:
        try:
            return dict(json.loads((self.folder / ESTIMATES).read_bytes()))
        except (OSError, ValueError, TypeError):  # they follow from the labels, and are made again
            return {}
