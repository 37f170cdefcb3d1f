"""A result with all that goes with it: its folder, its text and its labels."""

import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from senseshift.analyses.facts import Estimate
from senseshift.analyses.labels.estimates import estimate
from senseshift.analyses.labels.ledger import Labels
from senseshift.analyses.labels.table import Label
from senseshift.analyses.labels.vectors import Reader
from senseshift.analyses.proposals import Proposal, machine_proposal
from senseshift.analyses.spelling import find_phrase
from senseshift.analyses.texts.interface import Text
from senseshift.analyses.texts.lookup import keep_text, open_text, text_step
from senseshift.analyses.texts.places import Places
from senseshift.analyses.word import Word
from senseshift.runtime.errors import InputError, note
from senseshift.runtime.scratch import scratch_folder
from senseshift.runtime.storage import WORK
from senseshift.runtime.workers import Progress
from senseshift.store.findings import Findings

REMEMBERED_WORDS = 8


class Study:
    """Without a folder, the text and the labels are kept in a temporary one while it lives."""

    def __init__(
        self,
        findings: Findings,
        folder: Path | None,
        places: Places,
        corpus: Sequence[Any] = (),
        progress: Progress | None = None,
    ) -> None:
        self.findings, self.places, self.corpus, self.progress = findings, places, corpus, progress
        self.saved, self.folder = folder is not None, folder or Path(self._temporary.name)
        self.labels = Labels(self.folder, findings.record, self._spell, self._estimate)
        self.reader = Reader(findings, places)
        self._machine = lru_cache(REMEMBERED_WORDS)(self._propose)
        self._word = lru_cache(REMEMBERED_WORDS)(self._with_labels)

    @cached_property
    def text(self) -> Text:
        """Text that must not or cannot be kept in the folder goes into a temporary one."""
        works, no_quotes = [self.folder / WORK], self.findings.record.settings.method.no_quotes
        if no_quotes or not os.access(self.folder, os.W_OK):
            works = [*works * (not no_quotes), Path(self._temporary.name, "text")]
        return open_text(self.findings, works, self.places, self.corpus, self.progress)

    def prepare(self) -> None:
        """Do now what the first word would have to wait for."""
        if self.findings.evidence:
            for word in self.findings.table["word"].head(1):
                self.word(word).uses.contexts(np.arange(0))
            _ = self.findings.background

    def word(self, typed: str) -> Word:
        words = find_phrase(self.findings, typed)
        return self._word(words, tuple(self.labels.of(" ".join(words))))

    def keep_text(self, corpus: Path) -> None:
        if not self.findings.record.settings.method.no_quotes:
            keep_text(corpus, self.findings.record, self.folder / WORK)

    def moved_to(self, folder: Path) -> "Study":
        """The study in another folder, which is claimed. Labels that are there already stay."""
        if folder.resolve() == self.folder.resolve():
            return self
        moved = Study(self.findings, folder, self.places, self.corpus, self.progress)
        if (text := text_step(self.findings.record, self.folder / WORK)).done:
            moved.keep_text(text.path)
        moved.labels.take_over(self.labels)
        return moved

    def _spell(self, typed: str) -> str:
        try:
            return " ".join(find_phrase(self.findings, typed))
        except InputError:
            return typed

    def _propose(self, words: tuple[str, ...]) -> Proposal:
        return machine_proposal(self.findings, " ".join(words), self.text.uses(words))

    def _with_labels(self, words: tuple[str, ...], labels: tuple[Label, ...]) -> Word:
        return Word(" ".join(words), self.text, self._machine(words), labels, self.labels)

    def _estimate(self, labels: Sequence[Label]) -> Estimate | None:
        """Labels outlive a run, and the next may not have their word or their uses."""
        try:
            machine = self._machine(find_phrase(self.findings, labels[0].word))
        except InputError as error:
            note(f"The labels of {labels[0].word!r} are kept, but not used: {error}")
            return None
        found = estimate(self.findings, self.text, machine, labels, self.reader)
        if found["unplaced"]:
            note(
                f"{found['unplaced']:,} labels of {found['word']!r} are kept, but not used: this "
                f"result does not have their uses or senses. {self.text.lack or ''}".rstrip()
            )
        return found

    @cached_property
    def _temporary(self) -> TemporaryDirectory[str]:
        return scratch_folder()
