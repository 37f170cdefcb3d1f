"""One word's stored uses: the typical ones to quote, and its senses."""

import re
from collections.abc import Iterable
from typing import cast

import numpy as np
import polars as pl

from senseshift.analyses.facts import Quote, SenseFacts
from senseshift.runtime.arrays import Floats, Ints
from senseshift.spaces.algebra.nearest import unit_rows
from senseshift.store.findings import Findings
from senseshift.uses.bags import fullness

SENSE_EXAMPLES = 2
WHITE_SPACE = re.compile(r"[^\S\xa0]+")


class Quotations:
    def __init__(self, uses: pl.DataFrame, senses: pl.DataFrame, findings: Findings) -> None:
        assert findings.evidence
        self.rows, self.findings, self.evidence = uses.to_dicts(), findings, findings.evidence
        self.periods, self.labels = uses["period"].to_numpy() - 1, findings.record.labels
        self.bags: list[list[int]] = [row["context"] for row in self.rows]
        self.vectors, self.table = findings.background.use_vectors(uses), senses

    def examples(self, period: int, count: int) -> list[Quote]:
        """The uses that are most like their own period's and least like the other periods'."""
        members = self.periods == period
        inside, outside = self.vectors[members], self.vectors[~members]
        direction = inside.sum(0) - (len(inside) * outside.mean(0) if len(outside) else 0)
        # A use must be like the others, not like itself.
        fit = np.einsum("ij,ij->i", inside, unit_rows(direction - inside))
        return self._quotes(np.flatnonzero(members), fit, count)

    def senses(self) -> list[SenseFacts]:
        """The stored table by sense, with a value for each period."""
        labels, fit = (
            np.array([row[name] for row in self.rows]) for name in ("sense", "typicality")
        )
        senses: list[SenseFacts] = []
        for table in self.table.partition_by("sense"):
            first, by_period = table.row(0, named=True), {r["period"]: r for r in table.to_dicts()}
            rows = np.flatnonzero(labels == first["sense"])
            found = [by_period.get(label, {"uses": 0}) for label in self.labels]
            senses.append(
                {
                    "sense": first["sense"],
                    "name": first["name"],
                    "change_period": first["change_period"],
                    "uses": [period["uses"] for period in found],
                    "shares": [period.get("share") for period in found],
                    "shares_low": [period.get("share_low") for period in found],
                    "shares_high": [period.get("share_high") for period in found],
                    "fate": first["change"],
                    "words": first["collocates"],
                    "examples": self._quotes(rows, fit[rows], SENSE_EXAMPLES),
                }
            )
        return senses

    def _quotes(self, rows: Ints, fit: Floats, count: int) -> list[Quote]:
        """From different documents where that can be, and never the same words twice."""
        if not len(rows) or "form" not in self.rows[0]:
            return []
        full = fullness(np.array([len(self.bags[row]) for row in rows]))
        best = rows[np.argsort(-((1 + fit) * full), kind="stable")]
        distinct = _firsts(best, [tuple(self.bags[row]) for row in best])
        spread = _firsts(distinct, [self.rows[row]["document"] for row in distinct])
        return [self.quote(row) for row in list(dict.fromkeys([*spread, *distinct]))[:count]]

    def quote(self, number: int) -> Quote:
        row = self.rows[number]
        text = {name: WHITE_SPACE.sub(" ", row[name]) for name in ("before", "form", "after")}
        period = {"period": self.labels[row["period"] - 1]}
        return cast(Quote, text | period | self.evidence.sources[row["document"]])


def _firsts(rows: Iterable[int], keys: Iterable[object]) -> list[int]:
    first: dict[object, int] = {}
    for row, key in zip(rows, keys, strict=True):
        first.setdefault(key, row)
    return list(first.values())
