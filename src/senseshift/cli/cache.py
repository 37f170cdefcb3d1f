"""`cache`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from senseshift.cli.console import print_json, print_table, say
from senseshift.cli.parameters import Json
from senseshift.runtime.errors import InputError
from senseshift.runtime.storage import RESULT, SPACE, WORK, steps_in


def cache(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result or space folder.")],
    clear: Annotated[bool, typer.Option("--clear", help="Delete the working files.")] = False,
    json: Json = False,
) -> None:
    """Show or clear the finished steps that a folder keeps for the next run."""
    from senseshift.runtime.checkpoints import forget

    if not (kind := next((kind for kind in (RESULT, SPACE) if kind.owns(folder)), None)):
        raise InputError(f"{folder} is not a senseshift result or space. Check the name.")
    steps, sizes, seen = Counter[str](), Counter[str](), set[int]()
    for step in steps_in(folder / WORK):
        name = step.name.rpartition("-")[0]
        steps[name] += 1
        for status in (path.stat() for path in step.rglob("*") if path.is_file()):
            sizes[name] += status.st_size * (status.st_ino not in seen)  # a link takes no room
            seen.add(status.st_ino)
    if clear:
        with kind.claim(folder) as work:
            forget(work)
    if json:
        kinds = [{"kind": name, "steps": steps[name], "bytes": sizes[name]} for name in steps]
        print_json({"cleared": clear, "bytes": sizes.total(), "kinds": kinds})
        return
    if steps:
        print_table(
            ["kind", "steps", "MB"], [[name, steps[name], sizes[name] / 1e6] for name in steps]
        )
    say(f"{'Cleared' if clear else 'Kept'}: {sizes.total() / 1e6:,.0f} MB in {folder / WORK}.")
    say(f"The {kind.name} does not need it. It saves work when the command is run again.")
    if kind is RESULT:
        say("Without it, a concordance reads the corpus's files again, or shows the stored sample.")
