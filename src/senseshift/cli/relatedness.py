"""`relatedness`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import senseshift
from senseshift.cli.console import interval_cells, out, print_json, print_table, say
from senseshift.cli.parameters import Json, with_options
from senseshift.options.relatedness import Relating


@with_options(Relating)
def relatedness(
    spaces: Annotated[
        list[Path], typer.Argument(metavar="SPACE...", help="Space folders or vector files.")
    ],
    pairs: Annotated[
        Path, typer.Argument(metavar="PAIRS", help="Two words and a score on each line.")
    ],
    json: Json = False,
    **options: Any,
) -> None:
    """Score spaces against human judgements of word pairs."""
    reports = senseshift.relatedness(spaces, pairs, **options)
    first = reports[0]
    if json:
        print_json(reports if len(reports) > 1 else first)
        return
    print_table(
        ["space", "spearman", "95% interval", "pairs scored"],
        [
            *(
                [r["space"], *interval_cells(r, "spearman"), f"{r['scored']:,} of {r['total']:,}"]
                for r in reports
            ),
            ["random scores", *interval_cells(first, "random"), None],
        ],
    )
    if first["merged"]:
        say(f"Merged {first['merged']:,} repeats of a pair.")
    if options["learn"]:
        say("Each pair was scored by a model that was not trained on it.")
    if len(reports) > 1:
        out.print()
        say(f"On the {first['shared']:,} pairs that all the spaces cover:", "bold")
        print_table(
            ["space", "spearman", "lead over the first", "95% interval"],
            [[r["space"], r["shared_spearman"], *interval_cells(r, "lead")] for r in reports],
        )
    for report in reports if options["errors"] else ():
        out.print()
        say(f"The largest errors of {report['space']} (rank 1 is the most related):", "bold")
        print_table(
            ["word", "word", "human rank", "space's rank", "difference"],
            [
                [
                    e["word_1"],
                    e["word_2"],
                    *(round(e[k]) for k in ("human_rank", "space_rank", "error")),
                ]
                for e in report["errors"]
            ],
        )
