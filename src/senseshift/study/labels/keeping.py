"""Keeps a folder's labels, and the estimates that follow from them, in step."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from senseshift.analysis.results.record import Record
from senseshift.runtime.errors import InputError
from senseshift.runtime.storage import replacing
from senseshift.study.labels.estimating import Estimate
from senseshift.study.labels.reading import stored_labels
from senseshift.study.labels.table import FILE, Label, locked, write_labels

ESTIMATES = "estimates.json"


class Labels:
    """The files are read again whenever they have changed, as by a command beside the explorer."""

    def __init__(
        self, folder: Path, record: Record, estimate: Callable[[Sequence[Label]], Estimate | None]
    ) -> None:
        self.folder, self._estimate = folder, estimate
        self._run = json.dumps(record.to_json(), sort_keys=True)
        self._read: tuple[object, list[Label]] = None, []
        self._made: dict[str, Estimate | None] = {}

    def all(self) -> list[Label]:
        path = self.folder / FILE
        status = path.exists() and path.stat()
        if (
            version := status and (status.st_mtime_ns, status.st_size, status.st_ino)
        ) != self._read[0]:
            self._read = version, stored_labels(path)
        return self._read[1]

    def of(self, word: str) -> list[Label]:
        return [label for label in self.all() if label.word == word]

    def add(self, new: Sequence[Label]) -> None:
        """As one step."""
        with locked(self.folder):
            step = 1 + max((label.step for label in self.all()), default=0)
            write_labels([*self.all(), *(label._replace(step=step) for label in new)], self.folder)

    def take_over(self, other: "Labels") -> None:
        """Add another folder's steps after those that are here, but none twice."""
        self._made |= other._stored() | other._made
        own = {label[:-1] for label in self.all()}
        if new := [label for label in other.all() if label[:-1] not in own]:
            with locked(self.folder):
                last = max((label.step for label in self.all()), default=0)
                moved = (label._replace(step=last + label.step) for label in new)
                write_labels([*self.all(), *moved], self.folder)

    def undo(self, word: str | None = None) -> list[Label]:
        """Take back the last step, or the last that touched this word. Gives its labels."""
        with locked(self.folder):
            if not (among := self.of(word) if word else self.all()):
                raise InputError("There is no label to undo.")
            undone = [label for label in among if label.step == among[-1].step]
            gone = set(undone)
            write_labels([label for label in self.all() if label not in gone], self.folder)
        return undone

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
            if key not in self._made or (whole and not (self._made[key] or {}).get("whole")):
                self._made[key] = self._estimate(by_word[word])
        current = {key: self._made[key] for key in keys.values() if self._made.get(key)}
        if current != stored and os.access(self.folder, os.W_OK):
            with replacing(self.folder / ESTIMATES) as stream:
                stream.write(json.dumps(current).encode())
        return {word: found for word, key in wanted.items() if (found := self._made[key])}

    def _key(self, labels: Sequence[Label]) -> str:
        said = json.dumps([label[:-1] for label in labels])
        return hashlib.sha256((self._run + said).encode()).hexdigest()[:24]

    def _stored(self) -> dict[str, Estimate | None]:
        try:
            return dict(json.loads((self.folder / ESTIMATES).read_bytes()))
        except (OSError, ValueError, TypeError):  # they follow from the labels, and are made again
            return {}
