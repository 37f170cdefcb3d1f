"""Puts together all that a result knows about a word, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from senseshift.analysis.results.findings import Findings
from senseshift.analysis.results.table import DISTANCE_COLUMNS, periods_around, with_status
from senseshift.corpus.text.tokenizer import normalize
from senseshift.report import wording
from senseshift.report.neighborhood import MAPPED, NEAR, SHOWN, lost_kept_gained, word_map
from senseshift.report.quotations import Quotations
from senseshift.runtime.arrays import Floats
from senseshift.runtime.errors import InputError
from senseshift.spaces.algebra.nearest import closest, unit_rows
from senseshift.spaces.space import suggest


class Explainer:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.units = [unit_rows(space.matrix) for space in findings.spaces]

    def find(self, word: str, listed: bool = True) -> str:
        """The word as the result spells it. One that is only compared with need not be `listed`."""
        known, settings = self.findings.table["word"], self.findings.record.settings
        if not (restricted := listed and settings.method.only_targets):
            known = pl.concat([known, self.findings.vocabulary["word"]])
        spelled = normalize([word], settings.reading)[0]
        for spelling in (word, spelled):
            if (known == spelling).any():
                return spelling
        if restricted:
            raise InputError(
                f"{word!r} is not among the targets of this --only-targets run. Add it to them."
            )
        hint = suggest(spelled, self.findings.table["word"])
        raise InputError(f"{word!r} is absent from this result. {hint}")

    def explain(self, words: Sequence[str], examples: int) -> list[dict[str, Any]]:
        """The words must be spelled as `find` gives them."""
        findings, evidence = self.findings, self.findings.evidence
        wanted = pl.col("word").is_in(list(words))

        def rows_of(table: pl.DataFrame | None) -> dict[str, list[dict[str, Any]]]:
            rows: dict[str, list[dict[str, Any]]] = {word: [] for word in words}
            for row in () if table is None else table.filter(wanted).to_dicts():
                rows[row["word"]].append(row)
            return rows

        rare = with_status(findings.vocabulary.filter(wanted))
        rows = rows_of(pl.concat([findings.table, rare], how="diagonal"))
        votes, trajectories = rows_of(findings.votes), rows_of(findings.trajectories)
        collocates, uses = rows_of(evidence.collocates if evidence else None), self.uses(words)
        neighbors = [self._neighbors(period, words) for period in range(len(self.units))]
        explained = []
        for word in words:
            row, near = rows[word][0], [found.get(word, []) for found in neighbors]
            periods = [
                self._period(number, row, trajectories[word])
                | {
                    "neighbors": near[number][:SHOWN],
                    "collocates": [
                        c["collocate"] for c in collocates[word] if c["period"] == number + 1
                    ],
                    "examples": uses[word].examples(number, examples) if word in uses else [],
                }
                for number in range(len(near))
            ]
            around = periods_around(row, findings.record.labels, findings.spaces)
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
                    **self._move(word, near, *around),
                    "measure": findings.record.verdict.measure,
                    "stratify": findings.record.settings.method.stratify,
                    "senses": uses[word].senses() if word in uses else [],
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

    def uses(self, words: Sequence[str]) -> dict[str, Quotations]:
        if self.findings.evidence is None:
            return {}
        uses = self.findings.uses_of(words)
        senses = self.findings.senses_of(uses).partition_by("word", as_dict=True)
        return {
            word: Quotations(own, senses[word,], self.findings)
            for (word,), own in uses.partition_by("word", as_dict=True).items()
        }

    def _period(
        self, number: int, row: dict[str, Any], trajectory: list[dict[str, Any]]
    ) -> dict[str, Any]:
        period, count = self.findings.record.periods[number], row[f"count_{number + 1}"]
        return {
            "label": period.label,
            "name": period.name,
            "count": count,
            "documents": row[f"documents_{number + 1}"],
            "per_million": count * 1e6 / period.tokens
            if count is not None and period.tokens
            else None,
            **{name: trajectory[number][name] for name in (DISTANCE_COLUMNS if trajectory else ())},
        }

    def _neighbors(self, period: int, words: Sequence[str]) -> dict[str, list[str]]:
        space, units = self.findings.spaces[period], self.units[period]
        rows, count = (
            [space.index[w] for w in words if w in space.index],
            min(NEAR, len(space) // 4),
        )
        return {
            space.words[row]: [space.words[near] for near in closest(distances, row, count)]
            for row, distances in zip(rows, -(units[rows] @ units.T), strict=True)
        }

    def _move(
        self, word: str, near: list[list[str]], before: int | None, after: int | None
    ) -> dict[str, Any]:
        if before is None or after is None or not (near[before] and near[after]):
            return {"neighbors": None, "map": []}
        present = [period for period, words in enumerate(near) if words]
        changes = lost_kept_gained(near[before], near[after])
        homes = {"lost": before, "kept": after, "gained": after}
        path = {
            wording.period(self.findings.record.names[period]): self._vector(period, word)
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
