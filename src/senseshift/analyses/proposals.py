"""A sense for every use of a word: known for some, and guessed from its context for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from senseshift.analyses.labels.table import Label
from senseshift.analyses.texts.interface import WordUses
from senseshift.runtime.arrays import Floats, Ints
from senseshift.senses.classifier import Classifier, learn
from senseshift.store.findings import Findings

SLICE_USES, EXAMPLES, AGREEING = 1 << 16, 10, 0.75


def bag_vectors(findings: Findings, uses: WordUses, rows: Ints) -> Floats:
    return findings.background.use_vectors(uses.contexts(rows).to_frame())


@dataclass(frozen=True)
class Proposal:
    findings: Findings
    uses: WordUses
    names: Sequence[str]
    rows: Ints
    senses: Ints
    """Those of the `rows`."""
    found: bool = True
    """False for a word whose senses nobody has looked for. It has one, named after it."""

    def known(self, rows: Ints) -> Ints:
        """The sense of each of these rows that has one, and else −1."""
        senses = np.full(len(self.uses), -1, np.int16)
        senses[self.rows] = self.senses
        return senses[rows].astype(np.int64)

    def of(self, rows: Ints) -> Ints:
        senses = self.known(rows)
        if len(set(self.senses.tolist())) < 2:
            return np.where(senses < 0, self.senses.max(initial=0), senses)
        unknown = np.flatnonzero(senses < 0)
        for first in range(0, len(unknown), SLICE_USES):
            some = unknown[first : first + SLICE_USES]
            senses[some] = self._guess.predict(bag_vectors(self.findings, self.uses, rows[some]))
        return senses

    def examples(self, name: str) -> str:
        """Ids of some of a sense's uses, by which a later run can know it under another name."""
        rows = self.rows[np.array([own == name for own in self.names])[self.senses]]
        return " ".join(self.uses.ids(rows[:: 1 + len(rows) // EXAMPLES]))

    def recognised(self, labels: Sequence[Label]) -> list[Label]:
        """With the senses of an earlier run called as here, where most of their examples agree."""
        found = list(labels)
        for number, label in enumerate(labels):
            if label.examples and self.found and label.was not in self.names:
                rows = self.uses.find(pl.Series(label.examples.split()))
                votes = np.bincount(self.of(rows[rows >= 0]), minlength=1)
                if votes.max() >= max(AGREEING * votes.sum(), 2):
                    found[number] = label._replace(was=self.names[int(votes.argmax())])
        return found

    @cached_property
    def _guess(self) -> Classifier:
        vectors = bag_vectors(self.findings, self.uses, self.rows)
        return learn(vectors, np.arange(len(vectors)), self.senses)


def machine_proposal(findings: Findings, word: str, uses: WordUses) -> Proposal:
    assert findings.evidence
    own = findings.evidence.senses.filter(word=word)
    names = own.unique("sense").sort("sense")["name"].to_list()
    if not names:
        none = np.zeros(0, np.int64)
        return Proposal(findings, uses, [word], none, none, found=False)
    return Proposal(findings, uses, names, *uses.proposed())
