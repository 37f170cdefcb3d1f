"""What `compare` and `timeline` print when they are done."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from senseshift.analysis.results.findings import ranked
from senseshift.analysis.results.table import periods_around
from senseshift.api.result import Result
from senseshift.cli.console import out, print_json, print_table, say
from senseshift.report.wording import date, during, grown, share

NEIGHBORS, LISTED = 4, 8
FACTS = ("tokens", "repeated_tokens", "documents", "drift")


def print_summary(result: Result, folder: Path, top: int, json: bool) -> None:
    run, scored = result.run, ranked(result.table)
    rows = [
        row | {"neighbors": _neighbors(result, row["word"])} for row in scored.head(top).to_dicts()
    ]
    changed = int(scored["changed"].sum())
    if json:
        totals = {"output": str(folder), "scored": len(scored), "changed": changed}
        print_json(totals | {k: v for k, v in run.items() if k != "settings"} | {"top": rows})
        return

    if caution := run.get("subjects", {}).get("caution"):
        say(caution, "bold yellow")
        out.print()
    periods = run["periods"]
    names = [period["clipped"] or period["label"] for period in periods]
    facts = [name for name in FACTS if any(period[name] is not None for period in periods)]
    print_table(
        ["period", *(name.removesuffix("_tokens") for name in facts)],
        [[name, *map(period.get, facts)] for name, period in zip(names, periods, strict=True)],
    )
    out.print()
    say(f"{changed:,} of {len(scored):,} scored words are marked as changed.", "bold")
    say(run["verdict"])
    out.print()
    score = "encoder_score" if "encoder_score" in scored.columns else "score"
    ends = [f"in {name}" for name in names] if len(names) == 2 else ["before", "after"]
    headers, detail = [f"near it {end}" for end in ends], _near
    if run.get("measure") == "senses":
        headers, detail = (
            ["sense that grew most", *ends],
            _grown_sense,
        )
    print_table(
        ["#", "word", score, "changed", *headers],
        [
            [number, row["word"], row[score], _verdict(row), *detail(row, result)]
            for number, row in enumerate(rows, 1)
        ],
    )
    if "control_effect" in scored.columns:
        out.print()
        say("Beside control words of like frequency:", "bold")
        figures = scored.head(top).select(
            "word", "effect", "q_value", "control_effect", "control_percentile"
        )
        print_table(
            ["word", "effect", "q", "controls' median", "controls below it"],
            [[*row, None if share is None else f"{share:.0f}%"] for *row, share in figures.rows()],
        )
    out.print()
    for status in ("new", "lost"):
        if words := result.table.filter(status=status)["word"].to_list():
            more = ", …" * (len(words) > LISTED)
            say(f"{len(words):,} {status} words: {', '.join(words[:LISTED])}{more}")
    say(f"Open {folder / 'report.html'} for the evidence. The table is in {folder / 'changes.csv'}")
    if run["trained"]:
        say(
            f"To read every use and correct the senses: senseshift serve {shlex.quote(str(folder))}"
        )


def _verdict(row: Mapping[str, Any]) -> str:
    if not row["changed"] and "p_value" in row and not row["tested"]:
        return "untested"
    return "no" if not row["changed"] else date(row, "") if row.get("change_period") else "yes"


def _near(row: Mapping[str, Any], result: Result) -> list[str | None]:
    labels = [period["label"] for period in result.run["periods"]]
    around = periods_around(row, labels, result.spaces)
    return ["(too few uses)" if p is None else ", ".join(row["neighbors"][p]) for p in around]


def _grown_sense(row: Mapping[str, Any], result: Result) -> list[str | None]:
    if row["senses"] < 2:
        return ["(one sense)", None, None]
    word = result.explain(row["word"], examples=0).to_dict()
    sense, first, last = grown(word["senses"])
    periods = [period["name"] for period in word["periods"]]
    ends = (share(sense, n) + f" {during(periods[n])}" * (len(periods) > 2) for n in (first, last))
    return [sense["name"], *ends]


def _neighbors(result: Result, word: str) -> list[list[str]]:
    return [
        [near.word for near in space.neighbors(word, top=NEIGHBORS)] if word in space.index else []
        for space in result.spaces
    ]
