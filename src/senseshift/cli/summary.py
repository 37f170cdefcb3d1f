"""What `compare` prints when it is done."""

from pathlib import Path

import polars as pl

from senseshift.api.result import Result
from senseshift.cli.console import out, print_json, print_table, say

NEIGHBORS = 4


def print_summary(result: Result, folder: Path, top: int, json: bool) -> None:
    run, scored = result.run, result.table.filter(pl.col("status") == "scored")
    rows = [
        row | {"neighbors": _neighbors(result, row["word"])} for row in scored.head(top).to_dicts()
    ]
    changed = int(scored["changed"].sum())
    if json:
        totals = {"output": str(folder), "scored": len(scored), "changed": changed}
        print_json(totals | {k: v for k, v in run.items() if k != "settings"} | {"top": rows})
        return

    for period in run["periods"]:
        if period["tokens"]:
            say("{label}: {tokens:,} tokens in {documents:,} documents".format(**period))
    say(f"{changed:,} of {len(scored):,} scored words are marked as changed.", "bold")
    say(run["verdict"])
    out.print()
    print_table(
        ["#", "word", "score", "changed", *(f"near it in {p['label']}" for p in run["periods"])],
        [
            [r["rank"], r["word"], r["score"], "yes" if r["changed"] else "no"]
            + [", ".join(words) for words in r["neighbors"]]
            for r in rows
        ],
    )
    out.print()
    say(f"The whole table is in {folder / 'changes.csv'}")


def _neighbors(result: Result, word: str) -> list[list[str]]:
    return [
        [near.word for near in space.neighbors(word, top=NEIGHBORS)] if word in space else []
        for space in result.spaces
    ]
