"""One word's stored uses: the typical ones to quote, and the senses that they fall into."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from senseshift.arrays import Floats, Ints
from senseshift.change.contexts import bag_vectors
from senseshift.change.senses import fate, find_senses
from senseshift.spaces.nearest import unit_rows

TELLING_WORDS, SENSE_EXAMPLES, FULL_CONTEXT = 8, 2, 8
WHITE_SPACE = re.compile(r"[^\S\xa0]+")


@dataclass(frozen=True)
class Background:
    """What all words' uses are read against."""

    words: Sequence[str]
    frequencies: Floats
    vectors: Floats
    """Weighted by rarity."""
    period_means: Floats
    documents: Mapping[int, Mapping[str, Any]]
    labels: Sequence[str]


class WordUses:
    def __init__(self, table: pl.DataFrame, background: Background) -> None:
        self.rows, self.background = table.to_dicts(), background
        self.periods = table["period"].to_numpy() - 1
        self.bags: list[list[int]] = [row["context"] for row in self.rows]

    @cached_property
    def vectors(self) -> Floats:
        vectors = bag_vectors(self.bags, self.background.vectors)
        return np.asarray(
            (vectors - self.background.period_means[self.periods])
            * np.any(vectors, axis=1, keepdims=True)
        )

    def examples(self, period: int, count: int) -> list[dict[str, Any]]:
        """The uses that are most like their own period's and least like the other periods'."""
        return self._quotes(self.periods == period, count)

    def senses(self, before: Sequence[int], after: Sequence[int]) -> list[dict[str, Any]]:
        """`before` and `after` are the periods on each side of the word's change."""
        if not self.rows:
            return []
        stored = [row.get("sense") for row in self.rows]
        labels = find_senses(self.vectors) if None in stored else np.array(stored)
        totals = np.bincount(self.periods, minlength=len(self.background.labels))
        senses = []
        for sense in range(labels.max() + 1):
            members = labels == sense
            counts = np.bincount(self.periods[members], minlength=len(totals))
            sides = (
                (int(counts[list(side)].sum()), int(totals[list(side)].sum()))
                for side in (before, after)
            )
            senses.append(
                {
                    "uses": counts.tolist(),
                    "shares": [
                        int(n) / int(total) if total else None
                        for n, total in zip(counts, totals, strict=True)
                    ],
                    "fate": fate(*sides),
                    "words": self._telling(np.flatnonzero(members), np.flatnonzero(~members)),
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
        period = self.background.labels[row["period"] - 1]
        return text | {"period": period, **self.background.documents[row["document"]]}

    def _telling(self, members: Ints, others: Ints) -> list[str]:
        """Context words that a sense has more often than the other senses, and than chance."""
        inside, outside = (
            Counter(chain.from_iterable(set(self.bags[r]) for r in rows))
            for rows in (members, others)
        )
        words = np.array(sorted(word for word, count in inside.items() if count > 1), np.int64)
        by_chance = self.background.frequencies[words] * inside.total() * 2
        elsewhere = np.array([outside[word] for word in words]) * len(members) / max(len(others), 1)
        expected = np.maximum(by_chance, elsewhere)
        scores = np.sqrt([inside[word] for word in words]) - np.sqrt(2 * expected)
        order = np.argsort(-scores, kind="stable")[:TELLING_WORDS]
        return [self.background.words[words[i]] for i in order if scores[i] > 0.5]


def _firsts(rows: Iterable[int], keys: Iterable[object]) -> list[int]:
    first: dict[object, int] = {}
    for row, key in zip(rows, keys, strict=True):
        first.setdefault(key, row)
    return list(first.values())
