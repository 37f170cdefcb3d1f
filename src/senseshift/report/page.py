"""Renders `report.html`: one file that needs no network."""

import base64
import hashlib
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import numpy as np
import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from senseshift.analysis.results.findings import Findings, featured_words, ranked
from senseshift.report import neighborhood, wording
from senseshift.report.explainer import Explainer
from senseshift.report.methods import methods

LISTED, VECTOR_BYTES, BAND_BINS = 100, 1_000_000, 16
COLUMNS = (
    *("word", "rank", "score", "encoder_score", "changed", "change_period"),
    *("effect", "effect_low", "effect_high", "q_value", "senses"),
)

# Control codes are no part of HTML, and the marks that reorder a line would reach past a quote.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render_report(findings: Findings) -> str:
    explainer, run, table = Explainer(findings), findings.record, findings.table
    featured = featured_words(table, run.settings, len(run.periods))
    words = explainer.explain(featured, examples=4 if len(run.periods) == 2 else 1)
    scored = ranked(table).with_columns(_count=_total_count(table))
    signal = "usage" if run.verdict.tested else "cos"
    if run.verdict.tested and run.verdict.measure == "senses":
        signal = "effect"
    shown = scored.select(
        *(c for c in COLUMNS if c in table.columns and table[c].count()),
        count="_count",
        signal=signal,
    )
    if "change_period" in shown.columns:
        shown = shown.with_columns(pl.col("change_period").replace(run.labels, run.names))
    frequent = scored.sort("_count", descending=True, maintain_order=True)["word"]
    vectors = _vectors(explainer, [*featured, *frequent])
    data = {
        "columns": shown.with_columns(pl.col(pl.Float64).round_sig_figs(3)).to_dict(
            as_series=False
        ),
        "panels": featured,
        "periods": run.names,
        "pair": _pair(words, vectors["words"]),
        "counted": bool(scored["_count"].count()),
        "band": _band(findings, scored, signal),
        "signal": f"{signal}: {wording.SIGNALS[signal]}",
        "vectors": vectors,
    }
    script = _asset("report.js")
    unscored = table.sort(_total_count(table), descending=True, maintain_order=True)
    page = (
        _templates()
        .get_template("report.html")
        .render(
            run=run,
            scored=len(scored),
            changed=scored["changed"].sum(),
            top=scored.filter("changed")["word"].head(12).to_list(),
            counted=bool(scored["_count"].count()),
            unscored={s: unscored.filter(status=s)["word"].to_list() for s in ("new", "lost")},
            listed=LISTED,
            methods=methods(run),
            words=words,
            data=data,
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    return _UNSAFE.sub("\ufffd", page)


def render_word(word: Mapping[str, Any]) -> str:
    """One word's panel for a notebook, in a frame so that neither page styles the other."""
    page = _templates().get_template("word.html").render(word=word, style=_asset("report.css"))
    frame = Markup(
        '<iframe sandbox title="senseshift" style="width:100%;height:48rem;border:0" '
        'srcdoc="{}"></iframe>'
    )
    return str(frame.format(_UNSAFE.sub("\ufffd", page)))


def _pair(words: list[dict[str, Any]], known: list[str]) -> list[str]:
    """Two words to start the plot of similarity with: the top word and a neighbour it gained."""
    for word in words:
        for other in word["neighbors"]["gained"] if word["neighbors"] else ():
            if other in known:
                return [word["word"], other]
    return ["", ""]


def _total_count(table: pl.DataFrame) -> pl.Expr:
    counts = pl.col(r"^count_\d+$")
    return pl.when(pl.any_horizontal(counts.is_not_null())).then(pl.sum_horizontal(counts))


def _band(findings: Findings, scored: pl.DataFrame, signal: str) -> list[tuple[float, ...]]:
    """Rows of (count, low, high): what noise gives, or without a test, where most words lie."""
    if not scored["_count"].count() or signal == "effect":
        return []
    if findings.record.verdict.tested:
        scored = scored.join(findings.votes.select("word", "noise"), on="word")
        low, high = -pl.col("noise").median(), pl.col("noise").median()
    else:
        low, high = pl.col(signal).quantile(0.05), pl.col(signal).quantile(0.95)
    size = pl.col("_count").log()
    bins = (BAND_BINS * (size - size.min()) / (size.max() - size.min() + 1e-9)).floor()
    band = scored.group_by(bins.alias("bin")).agg(pl.col("_count").median(), low=low, high=high)
    return band.sort("bin").drop("bin").drop_nulls().rows()


def _vectors(explainer: Explainer, words: list[str]) -> dict[str, Any]:
    """The first words' vectors by period, a byte a number, to plot two words' similarity."""
    spaces = explainer.findings.spaces
    words = list(dict.fromkeys(words))[: VECTOR_BYTES // (len(spaces) * spaces[0].dim)]
    packed = np.zeros((len(words), len(spaces), spaces[0].dim), np.int8)
    for period, (space, units) in enumerate(zip(spaces, explainer.units, strict=True)):
        has = [number for number, word in enumerate(words) if word in space.index]
        rows = units[[space.index[words[number]] for number in has]]
        packed[has, period] = (
            127 * rows / np.abs(rows).max(axis=1, keepdims=True, initial=1e-9)
        ).round()
    return {
        "words": words,
        "dim": spaces[0].dim,
        "bytes": base64.b64encode(packed.tobytes()).decode(),
    }


def _asset(name: str) -> Markup:
    return Markup(files("senseshift.report").joinpath("templates", name).read_text("utf-8"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("senseshift.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters["number"] = lambda value, form=",": (
        "–" if value is None else format(value, form)
    )
    templates.filters["period"] = wording.period
    templates.filters["link"] = lambda word: "#word=" + quote(word, safe="")
    templates.globals.update(wording=wording, width=neighborhood.WIDTH, height=neighborhood.HEIGHT)
    return templates
