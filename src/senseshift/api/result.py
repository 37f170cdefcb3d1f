"""The result of a comparison, as users hold it."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from senseshift.analysis.results.findings import Findings
from senseshift.analysis.results.folder import write_findings
from senseshift.api.explanation import Explanation
from senseshift.evaluation.gold import Judgements, read_gold
from senseshift.options.fields import FilePath
from senseshift.report.explainer import Explainer
from senseshift.runtime.storage import RESULT
from senseshift.runtime.workers import Progress, local_workers
from senseshift.spaces.space import Space


class Result:
    """Made by `compare`, `timeline` and `load`."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    def __repr__(self) -> str:
        scored, changed = self.table["score"].count(), self.table["changed"].sum()
        labels = " to ".join([self._findings.record.names[end] for end in (0, -1)])
        untested = "" if self._findings.record.verdict.tested else " (untested)"
        return f"<Result: {labels}, {scored:,} words scored, {changed:,} changed{untested}>"

    @property
    def table(self) -> pl.DataFrame:
        """A row for each word, most changed first."""
        return self._findings.table.clone()

    @property
    def trajectories(self) -> pl.DataFrame | None:
        """For a timeline, a row for each word and period."""
        trajectories = self._findings.trajectories
        return None if trajectories is None else trajectories.clone()

    @property
    def senses(self) -> pl.DataFrame | None:
        """For a comparison of corpora, a row for each scored word's senses in each period."""
        evidence = self._findings.evidence
        return None if not evidence or evidence.senses is None else evidence.senses.clone()

    @property
    def spaces(self) -> tuple[Space, ...]:
        """Each period's space, aligned with the others."""
        return tuple(self._findings.spaces)

    @property
    def run(self) -> dict[str, Any]:
        """The periods, settings, warnings, inputs and versions, as in `run.json`."""
        return self._findings.record.to_json()

    def explain(self, word: str, *, other: str | None = None, examples: int = 3) -> Explanation:
        """The evidence for a word; with `other`, also the two words' similarity in each period."""
        return Explanation(self._explainer, word, other, examples)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._findings)

    def save(self, folder: FilePath) -> None:
        """Write a result folder. Only an earlier result is ever replaced."""
        from senseshift.report.page import render_report

        with RESULT.write(Path(folder), self.run) as staging:
            write_findings(self._findings, staging)
            (staging / "report.html").write_bytes(
                render_report(self._findings).encode(errors="replace")
            )

    def evaluate(
        self,
        *,
        graded: Judgements | None = None,
        binary: Judgements | None = None,
        column: str | None = None,
        answers: FilePath | None = None,
        language: str = "answers",
        encoding: str = "utf-8",
    ) -> dict[str, Any]:
        """Agreement with human judgements, given as files or as mappings from word to number.

        With `answers`, SemEval's answer files for the judged words are written in that folder.
        """
        from senseshift.evaluation.changes import evaluate, write_answers

        gold = read_gold(
            graded, binary, replace(self._findings.record.settings.reading, encoding=encoding)
        )
        figures = evaluate(self.table, gold, column)
        if answers is not None:
            write_answers(self.table, gold.written, column, Path(answers), language)
        return figures | {"tested": self._findings.record.verdict.tested}

    def landmarks(
        self,
        *,
        graded: Judgements | None = None,
        binary: Judgements | None = None,
        signals: str | None = None,
        steps: int = 12,
        encoding: str = "utf-8",
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """SChME's accuracy and Spearman for several numbers of landmarks, without retraining."""
        from senseshift.evaluation.landmarks import landmark_curve

        gold = read_gold(
            graded, binary, replace(self._findings.record.settings.reading, encoding=encoding)
        )
        with local_workers(threads, progress) as workers:
            return landmark_curve(self._findings, gold, signals, steps, workers)
