"""The `senseshift` command."""

import errno
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from senseshift.cli.cache import cache
from senseshift.cli.checking import check
from senseshift.cli.citing import report
from senseshift.cli.comparing import compare, demo, timeline
from senseshift.cli.console import Warnings, complain
from senseshift.cli.evaluating import evaluate, landmarks
from senseshift.cli.explaining import explain
from senseshift.cli.inspecting import inspect
from senseshift.cli.labelling import label, serve
from senseshift.cli.placing import axis, plot
from senseshift.cli.reading import concordance
from senseshift.cli.relating import relatedness
from senseshift.cli.spaces import contexts, export, neighbors, train, transform
from senseshift.runtime.errors import InputError

COMMANDS: dict[str, list[Any]] = {
    "Scanning": [demo, inspect, compare, timeline, check, cache],
    "Reading, correcting and citing": [explain, concordance, label, serve, report],
    "Vector spaces": [train, transform, neighbors, contexts, axis, plot, export],
    "Against human judgements": [evaluate, landmarks, relatedness],
}
INTERRUPTED = 130


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        """A flag takes no value, so its help shows none."""
        for parameter in (parameters := super().get_params(ctx)):
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class _Group(TyperGroup, _Command):
    """The same for the options that come before a command."""


app = typer.Typer(
    cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(cls=_Command, rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print("senseshift", version("senseshift"))
        raise typer.Exit


@app.callback()
def senseshift(
    _: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Find which words changed meaning between periods or communities.

    Start with: senseshift demo
    """


def main(arguments: Sequence[str] | None = None) -> None:
    gc.set_threshold(100_000)  # the default collects over and over while libraries load
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every script
    logger, warnings = logging.getLogger("senseshift"), Warnings()
    logger.addHandler(warnings)
    try:
        app(arguments, prog_name="senseshift")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            complain("Stopped", "Run the same command to go on from the finished steps.", "yellow")
            os._exit(INTERRUPTED)  # a normal exit would wait for every thread
        raise
    except InputError as error:
        complain("Error", error, "bold red")
        sys.exit(2)
    except OSError as error:
        # Polars reports a full disk by its text alone.
        said_full = os.strerror(errno.ENOSPC) in str(error)
        full = said_full or error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = "The disk is full. Free some space and run the same command again, to go on."
        complain("Error", advice if full else f"{error}. Choose another place.", "bold red")
        sys.exit(2)
    finally:
        logger.removeHandler(warnings)
