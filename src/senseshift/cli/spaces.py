"""`train`, `neighbors` and `export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import senseshift
from senseshift.cli.console import print_json, print_table, progress_bars, say
from senseshift.cli.parameters import CorpusPath, Json, Output, SpacePath, Top, with_options
from senseshift.options.reading import Reading
from senseshift.options.running import Running
from senseshift.options.training import Training


@with_options(Reading, Training, Running)
def train(corpus: CorpusPath, output: Output, json: Json = False, **options: Any) -> None:
    """Make word vectors from a corpus."""
    with progress_bars() as progress:
        space = senseshift.train(corpus, output=output, progress=progress, **options)
    if json:
        print_json({"output": str(output), "words": len(space), "dim": space.dim, **space.record})
    else:
        say(f"Saved {len(space):,} words in {space.dim:,} dimensions in {output}")


def neighbors(space: SpacePath, word: str, top: Top = 10, json: Json = False) -> None:
    """List the words nearest to a word."""
    from senseshift.spaces.sources import open_space

    found = open_space(space).neighbors(word, top=top)
    if json:
        print_json([neighbor._asdict() for neighbor in found])
    else:
        print_table(["word", "distance"], found)


def export(
    space: SpacePath,
    file: Annotated[Path, typer.Argument(help="The file to write; .gz and the like compress it.")],
    binary: Annotated[
        bool | None, typer.Option("--binary/--text", help="By default, binary for a .bin name.")
    ] = None,
) -> None:
    """Write a space in word2vec's text or binary format."""
    from senseshift.spaces.sources import open_space

    open_space(space).export(file, binary=binary)


COMMANDS = (train, neighbors, export)
