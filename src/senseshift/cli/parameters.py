"""Parameters that several commands share, and flags made from the groups of options."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from senseshift.options.fields import Options, flag

Command = TypeVar("Command", bound=Callable[..., None])

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Encoding = Annotated[str, typer.Option(help="The encoding of the text files.")]
Top = Annotated[int, typer.Option(min=0, help="How many words to print.")]
CorpusPath = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="A text file, a table, or a folder of them.")
]
ResultPath = Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.")]
SpacePath = Annotated[
    Path, typer.Argument(metavar="SPACE", help="A space folder or a vector file.")
]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]


def with_options(*groups: type[Options]) -> Callable[[Command], Command]:
    """Give a command a flag for each option of the groups. It takes them as `**options`."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        flags = [
            _parameter(declared, group.__name__)
            for group in groups
            for declared in fields(group)
            if declared.metadata["command_line"]
        ]
        command.__signature__ = signature.replace(parameters=own + flags)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in own + flags}
        return command

    return decorate


def _parameter(declared: Field[Any], panel: str) -> inspect.Parameter:
    looks = declared.metadata
    option = typer.Option(
        flag(declared.name),
        help=looks["help"],
        metavar=looks["metavar"] or "|".join(looks["choices"]) or None,
        rich_help_panel=panel,
    )
    kind = str | None if looks["metavar"] else declared.type
    return inspect.Parameter(
        declared.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=declared.default,
        annotation=Annotated[kind, option],
    )
