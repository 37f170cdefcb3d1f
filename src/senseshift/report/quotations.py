"""One word's stored uses: the typical ones to quote, and the senses that they fall into."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from senseshift.analysis.results.findings import Findings
from senseshift.runtime.arrays import Ints
from senseshift.spaces.algebra.nearest import unit_rows

SENSE_COLLOCATES, SENSE_EXAMPLES, FULL_CONTEXT = 8, 2, 8
WHITE_SPACE = re.compile(r"[^\S\xa0]+")


class Quotations:
    def __init__(self, uses: pl.DataFrame, findings: Findings) -> None:
        assert findings.evidence
        self.rows, self.findings, self.evidence = uses.to_dicts(), findings, findings.evidence
        self.periods, self.labels = uses["period"].to_numpy() - 1, findings.record.labels
        self.bags: list[list[int]] = [row["context"] for row in self.rows]
        self.vectors = findings.background.use_vectors(uses)

    def examples(self, period: int, count: int) -> list[dict[str, Any]]:
        """The uses that are most like their own period's and least like the other periods'."""
        return self._quotes(self.periods == period, count)

    def senses(self) -> list[dict[str, Any]]:
        labels = np.array([row["sense"] for row in self.rows])
        totals, senses = np.bincount(self.periods, minlength=len(self.labels)).tolist(), []
        for members in labels == np.arange(labels.max() + 1)[:, None]:
            counts = np.bincount(self.periods[members], minlength=len(totals)).tolist()
            senses.append(
                {
                    "uses": counts,
                    "shares": [
                        n / of if of else None for n, of in zip(counts, totals, strict=True)
                    ],
                    "fate": self.rows[members.argmax()]["sense_change"],
                    "words": self._collocates(np.flatnonzero(members), np.flatnonzero(~members)),
                    "examples": self._quotes(members, SENSE_EXAMPLES),
                }
            )
        return senses

    def _quotes(self, members: Any, count: int) -> list[dict[str, Any]]:
        """From different documents where that can be, and never the same words twice."""
        if not members.any() or "form" not in self.rows[0]:
            return []
        inside, outside = self.vectors[members], self.vectors[~members]
        direction = inside.sum(0) - (len(inside) * outside.mean(0) if len(outside) else 0)
        # A use must be like the others, not like itself; and a heading is no example.
        fit = np.einsum("ij,ij->i", inside, unit_rows(direction - inside))
        rows = np.flatnonzero(members)
        fullness = np.minimum([len(self.bags[row]) / FULL_CONTEXT for row in rows], 1)
        best = rows[np.argsort(-((1 + fit) * fullness), kind="stable")]
        distinct = _firsts(best, [tuple(self.bags[row]) for row in best])
        spread = _firsts(distinct, [self.rows[row]["document"] for row in distinct])
        return [self.quote(row) for row in list(dict.fromkeys([*spread, *distinct]))[:count]]

    def quote(self, number: int) -> dict[str, Any]:
        row = self.rows[number]
        text = {name: WHITE_SPACE.sub(" ", row[name]) for name in ("before", "form", "after")}
        return text | {
            "period": self.labels[row["period"] - 1],
            **self.evidence.sources[row["document"]],
        }

    def _collocates(self, members: Ints, others: Ints) -> list[str]:
        """Context words that a sense has more often than the other senses, and than chance."""
        inside, outside = (
            Counter(chain.from_iterable(set(self.bags[r]) for r in rows))
            for rows in (members, others)
        )
        words = np.array(sorted(word for word, count in inside.items() if count > 1), np.int64)
        by_chance = self.findings.background.frequencies[words] * inside.total() * 2
        elsewhere = np.array([outside[word] for word in words]) * len(members) / max(len(others), 1)
        expected = np.maximum(by_chance, elsewhere)
        scores = np.sqrt([inside[word] for word in words]) - np.sqrt(2 * expected)
        order = np.argsort(-scores, kind="stable")[:SENSE_COLLOCATES]
        return [self.evidence.pooled.words[words[i]] for i in order if scores[i] > 0.5]


def _firsts(rows: Iterable[int], keys: Iterable[object]) -> list[int]:
    first: dict[object, int] = {}
    for row, key in zip(rows, keys, strict=True):
        first.setdefault(key, row)
    return list(first.values())
