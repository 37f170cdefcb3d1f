"""The `senseshift` command."""

import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from senseshift.cli.axis_and_plot import axis, plot
from senseshift.cli.cache import cache
from senseshift.cli.check import check
from senseshift.cli.compare import compare, demo, timeline
from senseshift.cli.concordance import concordance
from senseshift.cli.console import Warnings, complain
from senseshift.cli.evaluate import evaluate, landmarks
from senseshift.cli.explain import explain
from senseshift.cli.inspect import inspect
from senseshift.cli.label import label, serve
from senseshift.cli.relatedness import relatedness
from senseshift.cli.report import report
from senseshift.cli.spaces import contexts, export, neighbors, train, transform
from senseshift.runtime.errors import InputError

COMMANDS: dict[str, list[Any]] = {
    "Scanning": [demo, inspect, compare, timeline, check, cache],
    "Reading, correcting and citing": [explain, concordance, label, serve, report],
    "The toolkit: vector spaces": [train, transform, neighbors, contexts, axis, plot, export],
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


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """A job's time limit or a closed terminal ends a run as Ctrl-C does, unless it is ignored."""
    names = ("SIGTERM", "SIGHUP") * (threading.current_thread() is threading.main_thread())
    stops = [getattr(signal, name) for name in names if hasattr(signal, name)]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def _outlook(arguments: Sequence[str]) -> str:
    """Only a scan keeps its finished steps."""
    scanning = any(scan.__name__ in arguments[:1] for scan in (demo, compare, timeline))
    return "Run the same command to go on where it was." if scanning else "It did not finish."


def main(arguments: Sequence[str] | None = None) -> None:
    gc.set_threshold(100_000)  # the default collects over and over while libraries load
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every script
    logger, warnings = logging.getLogger("senseshift"), Warnings()
    logger.addHandler(warnings)
    logger.setLevel(logging.INFO)
    try:
        with _stopping_cleanly():
            app(arguments, prog_name="senseshift")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            with suppress(OSError):  # after a hang-up there is no terminal
                complain("Stopped", _outlook(arguments or sys.argv[1:]), "yellow")
            os._exit(INTERRUPTED)  # a normal exit would wait for every thread
        raise
    except InputError as error:
        complain("Error", error, "bold red")
        sys.exit(2)
    except MemoryError as error:
        explained = error.__cause__ is not None
        complain("Error", error if explained else f"Out of memory. {error}", "bold red")
        sys.exit(2)
    except OSError as error:
        from senseshift.runtime.resources import NoRoom, limit_met

        advice = limit_met(error) or "Choose another place"
        complain("Error", error if isinstance(error, NoRoom) else f"{error}. {advice}.", "bold red")
        sys.exit(2)
    finally:
        logger.removeHandler(warnings)
