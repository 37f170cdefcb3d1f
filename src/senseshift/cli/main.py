"""The `senseshift` command."""

import errno
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from senseshift.cli import cache, checking, comparing, evaluating, explaining, inspecting, spaces
from senseshift.cli.console import Warnings, complain
from senseshift.errors import InputError

MODULES = (comparing, explaining, inspecting, checking, evaluating, spaces, cache)
INTERRUPTED = 130

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in MODULES:
    for command in module.COMMANDS:
        app.command()(command)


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
    """Find which words changed meaning between periods or communities."""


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
