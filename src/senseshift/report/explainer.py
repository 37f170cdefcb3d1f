"""Puts together all that a result knows about a word, as plain data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from senseshift.analysis.findings import Findings
from senseshift.analysis.table import with_status
from senseshift.arrays import Floats
from senseshift.change.contexts import bag_vectors, rarity_weights
from senseshift.corpus.tokenizer import normalize
from senseshift.errors import InputError
from senseshift.report import wording
from senseshift.report.neighborhood import MAPPED, NEAR, SHOWN, lost_kept_gained, word_map
from senseshift.report.uses import Background, WordUses
from senseshift.spaces.nearest import unit_rows
from senseshift.spaces.space import suggest

DRIFT_USES = 10_000
COURSE = ("distance", "distance_low", "distance_high")


class Explainer:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.units = [unit_rows(space.matrix) for space in findings.spaces]

    def find(self, word: str) -> str:
        """The word as the result spells it."""
        known = pl.concat([self.findings.table["word"], self.findings.vocabulary["word"]])
        spelled = normalize([word], self.findings.reading)[0]
        for spelling in (word, spelled):
            if (known == spelling).any():
                return spelling
        hint = suggest(spelled, self.findings.table["word"])
        raise InputError(f"{word!r} is absent from this result. {hint}")

    def explain(self, words: Sequence[str], examples: int) -> list[dict[str, Any]]:
        """The words must be spelled as `find` gives them."""
        findings, evidence = self.findings, self.findings.evidence
        wanted = pl.col("word").is_in(list(words))

        def by_word(table: pl.DataFrame | None) -> dict[str, list[dict[str, Any]]]:
            rows: dict[str, list[dict[str, Any]]] = {word: [] for word in words}
            for row in () if table is None else table.filter(wanted).to_dicts():
                rows[row["word"]].append(row)
            return rows

        rare = with_status(findings.vocabulary.filter(wanted))
        rows = by_word(pl.concat([findings.table, rare], how="diagonal"))
        votes, courses = by_word(findings.votes), by_word(findings.trajectories)
        collocates, uses = by_word(evidence.collocates if evidence else None), self.uses(words)
        neighbors = [self._neighbors(period, words) for period in range(len(self.units))]
        explained = []
        for word in words:
            row, near = rows[word][0], [found.get(word, []) for found in neighbors]
            periods = [
                self._period(number, row, courses[word])
                | {
                    "neighbors": near[number][:SHOWN],
                    "collocates": [
                        c["collocate"] for c in collocates[word] if c["period"] == number + 1
                    ],
                    "examples": uses[word].examples(number, examples) if word in uses else [],
                }
                for number in range(len(near))
            ]
            cut = findings.cut(row)
            senses = uses[word].senses(range(cut), range(cut, len(near))) if word in uses else []
            explained.append(
                {
                    **row,
                    "tested": bool(row["tested"]),
                    "signals": [
                        {"signal": name, "value": row.get(name), "vote": vote}
                        for found in votes[word]
                        for name, vote in found.items()
                        if name not in ("word", "noise") and vote is not None
                    ],
                    "periods": periods,
                    **self._move(word, near, *findings.telling_periods(row)),
                    "senses": senses,
                }
            )
        return explained

    def similarity(self, word: str, other: str) -> list[float | None]:
        """The cosine of two words in each period; None where one has no vector."""
        return [
            float(units[space.index[word]] @ units[space.index[other]])
            if word in space.index and other in space.index
            else None
            for space, units in zip(self.findings.spaces, self.units, strict=True)
        ]

    def uses(self, words: Sequence[str]) -> dict[str, WordUses]:
        if self.findings.evidence is None:
            return {}
        tables = self.findings.evidence.uses_of(words).partition_by("word")
        return {table["word"][0]: WordUses(table, self._background) for table in tables}

    def _period(
        self, number: int, row: dict[str, Any], course: list[dict[str, Any]]
    ) -> dict[str, Any]:
        period, count = self.findings.run["periods"][number], row[f"count_{number + 1}"]
        known = count is not None and period["tokens"]
        return {
            "label": period["label"],
            "count": count,
            "documents": row[f"documents_{number + 1}"],
            "per_million": count * 1e6 / period["tokens"] if known else None,
            **{name: course[number][name] for name in (COURSE if course else ())},
        }

    def _neighbors(self, period: int, words: Sequence[str]) -> dict[str, list[str]]:
        space, units = self.findings.spaces[period], self.units[period]
        found, count = {}, min(NEAR, len(space) // 4)
        known = [word for word in words if word in space.index]
        for word, similarities in zip(
            known, units[[space.index[w] for w in known]] @ units.T, strict=True
        ):
            similarities[space.index[word]] = -np.inf
            best = np.argpartition(-similarities, count)[:count]
            found[word] = [space.words[row] for row in best[np.argsort(-similarities[best])]]
        return found

    def _move(
        self, word: str, near: list[list[str]], before: int | None, after: int | None
    ) -> dict[str, Any]:
        if before is None or after is None:
            return {"neighbors": None, "map": []}
        present = [period for period, words in enumerate(near) if words]
        changes = lost_kept_gained(near[before], near[after])
        homes = {"lost": before, "kept": after, "gained": after}
        path = {
            wording.period(self.findings.labels[period]): self._vector(period, word)
            for period in present
        }
        others = [
            (other, kind, self._vector(homes[kind], other))
            for kind, words in changes.items()
            for other in words[:MAPPED]
        ]
        return {"neighbors": changes, "map": word_map(path, others)}

    def _vector(self, period: int, word: str) -> Floats:
        return np.asarray(self.units[period][self.findings.spaces[period].index[word]])

    @cached_property
    def _background(self) -> Background:
        evidence, periods = self.findings.evidence, self.findings.run["periods"]
        assert evidence and evidence.pooled.counts is not None
        frequencies = evidence.pooled.counts / sum(period["tokens"] for period in periods)
        vectors = np.asarray(
            evidence.pooled.matrix * rarity_weights(frequencies)[:, None], np.float32
        )
        sample = (
            evidence.scan().select("period", "context").head(DRIFT_USES * len(periods)).collect()
        )
        sampled = bag_vectors(sample["context"].to_list(), vectors)
        members = np.eye(len(periods), dtype=np.float32)[:, sample["period"].to_numpy() - 1]
        means = members @ sampled / np.maximum(members.sum(axis=1, keepdims=True), 1)
        documents = evidence.documents.rows_by_key("document", named=True, unique=True)
        return Background(
            evidence.pooled.words, frequencies, vectors, means, documents, self.findings.labels
        )
