"""The evidence that `report.html` carries with it, since it has nobody to ask."""

import base64
from typing import Any

import numpy as np
import polars as pl

from senseshift.analyses.facts import WordFacts
from senseshift.report.explainer import Explainer
from senseshift.report.html import UNSAFE, render
from senseshift.report.quotations import WHITE_SPACE
from senseshift.store.columns import ALL_USES
from senseshift.store.findings import featured_words, ranked

VECTOR_BYTES, SENTENCE_BYTES, PANELS = 1_000_000, 2_500_000, 600
SENTENCES, SIDE_CHARACTERS, QUOTED_WORDS = 4, 400, 20_000


def render_panel(word: WordFacts) -> str:
    return render("panel", word=word)


def examples_for(periods: int) -> int:
    return 4 if periods == 2 else 1


class Packer:
    def __init__(self, explainer: Explainer) -> None:
        self.explainer, self.findings = explainer, explainer.findings
        table, run = self.findings.table, self.findings.record
        labelled = list(explainer.study.labels.estimates())
        known = self.findings.vocabulary.filter(pl.col("word").is_in(labelled))["word"].to_list()
        featured = featured_words(table, run.settings, len(run.periods))
        words, examples = (
            list(dict.fromkeys([*featured[:1], *known, *featured])),
            examples_for(len(run.periods)),
        )
        explained = explainer.explain(words, examples)
        phrases = (word for word in labelled if word not in words)
        explained += [
            explainer.explain_any(p, examples) for p in phrases if not explainer.study.text.lack
        ]
        self.panels = {word["word"]: render_panel(word) for word in explained}

    def evidence(self, room: float, pair: list[str]) -> dict[str, Any]:
        """With less `room` than 1 there is less of everything, but each marked word is quoted."""
        panels = list(self.panels.items())[: None if room == 1 else int(PANELS * room)]
        paneled = [word for word, _ in panels]
        return {
            "panels": panels,
            "sentences": self._sentences(paneled, room),
            "vectors": self._vectors([*pair, *paneled], room),
        }

    def _sentences(self, paneled: list[str], room: float) -> list[tuple[Any, ...]]:
        """A few random uses of the words that have no panel: the marked, then the most frequent."""
        evidence, table = self.findings.evidence, self.findings.table
        if not evidence or "form" not in (uses := evidence.scan()).collect_schema():
            return []
        words = table.filter(~pl.col("word").is_in(paneled)).sort(
            pl.col("changed").fill_null(False),
            pl.col("status") != "scored",
            ALL_USES,
            descending=True,
        )
        words = words.select("word", marked=pl.col("changed").fill_null(False)).with_row_index()
        # Room runs out before so many words, and the others' text need not be read at all.
        words = words.filter(pl.col("marked") | (pl.col("index") < QUOTED_WORDS))
        turn, side = pl.int_range(pl.len()).over("word", "period"), int(SIDE_CHARACTERS * room)
        size = pl.col("before").str.len_bytes() + pl.col("after").str.len_bytes()
        chosen = (
            uses.select("word", "period", "document", "before", "form", "after")
            .filter(pl.col("word").is_in(words["word"].to_list()))
            .with_columns(turn=turn)
            .filter(pl.col("turn") < max(SENTENCES * room // 2, 1))
            .join(words.lazy(), "word")
            .sort("index", "turn", "period")
            .filter((pl.col("turn") == 0) | (pl.int_range(pl.len()).over("word") < SENTENCES))
            .filter(pl.col("marked") | (size.cum_sum() < SENTENCE_BYTES * room))
            .join(evidence.cited.lazy().select("document", "source"), "document")
            .sort("index", "period", "turn")
        )
        before, after = pl.col("before"), pl.col("after")
        texts = (
            pl.when(before.str.len_chars() > side)
            .then("… " + before.str.tail(side))
            .otherwise(before),
            pl.col("form"),
            pl.when(after.str.len_chars() > side)
            .then(after.str.head(side) + " …")
            .otherwise(after),
            pl.col("source"),
        )
        clean = (
            text.str.replace_all(WHITE_SPACE.pattern, " ")
            .str.replace_all(UNSAFE, "\ufffd")
            .alias(str(n))
            for n, text in enumerate(texts)
        )
        return chosen.select("word", pl.col("period") - 1, *clean).collect().rows()

    def _vectors(self, words: list[str], room: float) -> dict[str, Any]:
        """The first words' vectors by period, a byte a number, to plot two words' similarity."""
        spaces, frequent = (
            self.findings.spaces,
            ranked(self.findings.table).sort(ALL_USES, descending=True, maintain_order=True),
        )
        size = int(VECTOR_BYTES * room) // (len(spaces) * spaces[0].dim)
        words = list(dict.fromkeys([*words, *frequent["word"]]))[:size]
        packed = np.zeros((len(words), len(spaces), spaces[0].dim), np.int8)
        for period, (space, units) in enumerate(zip(spaces, self.explainer.units, strict=True)):
            has = [number for number, word in enumerate(words) if word in space.index]
            rows = units[[space.index[words[number]] for number in has]]
            largest = np.abs(rows).max(axis=1, keepdims=True, initial=1e-9)
            packed[has, period] = (127 * rows / largest).round()
        return {
            "words": words,
            "dim": spaces[0].dim,
            "bytes": base64.b64encode(packed.data).decode(),
        }
