"""One word or phrase as it stands: its uses, its labels, and the senses that they give it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from senseshift.analyses.facts import Estimate
from senseshift.analyses.labels.estimates import in_random_order
from senseshift.analyses.labels.ledger import Labels
from senseshift.analyses.labels.table import Label, Senses, replay
from senseshift.analyses.proposals import Proposal
from senseshift.analyses.texts.interface import Text, WordUses
from senseshift.runtime.arrays import Ints
from senseshift.store.findings import Findings


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    source: Text
    machine: Proposal
    labels: Sequence[Label]
    kept: Labels

    @property
    def findings(self) -> Findings:
        return self.machine.findings

    @property
    def uses(self) -> WordUses:
        return self.machine.uses

    @cached_property
    def senses(self) -> Senses:
        return replay(self.machine.recognised(self.labels), self.machine.names)

    @cached_property
    def estimate(self) -> Estimate | None:
        return self.kept.estimates([self.text], self.source.lack is None).get(self.text)

    @cached_property
    def tagged(self) -> Ints:
        rows = self.uses.find(pl.Series(list(self.senses.tags), dtype=pl.String))
        return np.asarray(rows[rows >= 0])

    @cached_property
    def current(self) -> Proposal:
        """The researcher's senses where there are labels, and else the machine's."""
        if self.estimate and (assigned := self.estimate["assigned"]):
            ids = pl.Series([use for some in assigned.values() for use in some], dtype=pl.String)
            senses = np.repeat(np.arange(len(assigned)), list(map(len, assigned.values())))
            found = (rows := self.uses.find(ids)) >= 0
            return Proposal(self.findings, self.uses, list(assigned), rows[found], senses[found])
        if not self.labels:
            return self.machine
        names = list(dict.fromkeys(self.senses.proposed))
        merged = np.array([names.index(name) for name in self.senses.proposed])
        return replace(self.machine, names=names, senses=merged[self.machine.senses], found=True)

    def next_to_tag(self) -> int | None:
        """At random, from the period with the fewest tags. None once every use has one."""
        tagged = np.bincount(self.uses.periods[self.tagged], minlength=len(self.uses.starts) - 1)
        orders = in_random_order(self.uses, self.tagged)
        waiting = [period for period, rows in enumerate(orders) if len(rows)]
        return int(orders[min(waiting, key=tagged.__getitem__)][0]) if waiting else None
