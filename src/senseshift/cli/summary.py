"""What `compare` and `timeline` print when they are done."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from senseshift.analysis.results.findings import ranked
from senseshift.analysis.results.table import periods_around
from senseshift.api.result import Result
from senseshift.cli.console import out, print_json, print_table, say

NEIGHBORS, LISTED = 4, 8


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

    facts = [
        name
        for name in ("tokens", "documents", "drift")
        if run["periods"][-1].get(name) is not None
    ]
    print_table(
        ["period", *facts], [[p["label"], *(p[name] for name in facts)] for p in run["periods"]]
    )
    out.print()
    say(f"{changed:,} of {len(scored):,} scored words are marked as changed.", "bold")
    say(run["verdict"])
    out.print()
    score = "encoder_score" if "encoder_score" in scored.columns else "score"
    ends = (
        [f"near it in {p['label']}" for p in run["periods"]]
        if len(run["periods"]) == 2
        else ["near it before", "near it after"]
    )
    print_table(
        ["#", "word", score, "changed", *ends],
        [_line(n, row, score, result) for n, row in enumerate(rows, 1)],
    )
    out.print()
    for status in ("new", "lost"):
        if words := result.table.filter(status=status)["word"].to_list():
            more = ", …" * (len(words) > LISTED)
            say(f"{len(words):,} {status} words: {', '.join(words[:LISTED])}{more}")
    say(f"Open {folder / 'report.html'} for the evidence. The table is in {folder / 'changes.csv'}")


def _line(number: int, row: Mapping[str, Any], score: str, result: Result) -> list[object]:
    when = row.get("change_point")
    verdict = (
        str(when if when is not None else row.get("change_period") or "yes")
        if row["changed"]
        else "no"
    )
    labels = [period["label"] for period in result.run["periods"]]
    around = periods_around(row, labels, result.spaces)
    near = (None if p is None else ", ".join(row["neighbors"][p]) for p in around)
    return [number, row["word"], row[score], verdict, *near]


def _neighbors(result: Result, word: str) -> list[list[str]]:
    return [
        [near.word for near in space.neighbors(word, top=NEIGHBORS)] if word in space.index else []
        for space in result.spaces
    ]
