"""What released programs and folders rely on. `fixtures/interface.txt` may only grow."""

import inspect
import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import polars as pl
import pytest
import typer

import senseshift
from senseshift.api import inspecting, training
from senseshift.api.explanation import Explanation
from senseshift.cli.main import app
from senseshift.options import settings
from senseshift.options.concordance import Query
from senseshift.options.running import Running

FIXTURES = Path(__file__).parent / "fixtures"
KEYWORDS = {
    "compare": (*settings.GROUPS, Running),
    "timeline": (*settings.TIMELINE_GROUPS, Running),
    "check": (*settings.CHECK_GROUPS, Running),
    "Result.concordance": (Query,),
    "train": training.GROUPS,
    "inspect": inspecting.GROUPS,
}


def signature_lines(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        positional = f"{place}: " if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({positional}{parameter.replace(annotation=parameter.empty)})"


def interface(*results):
    """A line for each name, argument, option, flag, choice and column."""
    for name, item in [
        *((n, getattr(senseshift, n)) for n in senseshift.__all__),
        ("Explanation", Explanation),
    ]:
        yield name
        if inspect.isfunction(item) or item is senseshift.Space:
            yield from signature_lines(name, item)
        for member, value in vars(item).items():
            if not member.startswith("_"):
                yield f"{name}.{member}"
                yield from signature_lines(f"{name}.{member}", value) if callable(value) else ()
    for name, groups in KEYWORDS.items():
        for option in (option for group in groups for option in fields(group)):
            yield f"{name}({option.name}={option.default!r})"
            yield from (f"{name}({option.name}) takes {c}" for c in option.metadata["choices"])
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"$ {name} {flag}" for p in command.params for flag in (*p.opts, *p.secondary_opts)
        )
    for result in results:
        kind = f"{result.run['command']} --method {result.run['settings']['method']}"
        yield from (f"{kind}: {column} {dtype}" for column, dtype in result.table.schema.items())
        yield from (f"{kind}: run.json {key}" for key in result.run)
        yield from (f"{kind}: explain {key}" for key in result.explain("mouse").to_dict())
        yield from (f"senses: {c} {t}" for c, t in result.senses.schema.items())
        lines = result.concordance("mouse", limit=1).drop("metadata")
        yield from (f"concordance: {c} {t}" for c, t in lines.schema.items())
        if result.trajectories is not None:
            yield from (f"trajectories: {c} {t}" for c, t in result.trajectories.schema.items())


def test_the_interface_only_grows(result, schme_result, timeline):
    pinned = set((FIXTURES / "interface.txt").read_text("utf-8").splitlines())
    present = set(interface(result, schme_result, timeline))
    assert pinned - present == set(), "Released programs rely on these."
    assert present - pinned == set(), "Add these to interface.txt: they are promised for good."


def test_a_result_of_version_1_opens_whole(run, tmp_path):
    folder = FIXTURES / "result-v1"
    result = senseshift.load(folder)
    assert result.table.equals(pl.read_parquet(folder / "changes.parquet"))
    assert result.trajectories.equals(pl.read_parquet(folder / "trajectories.parquet"))
    assert result.run["settings"] == json.loads((folder / "run.json").read_bytes())["settings"]
    mouse = run("explain", folder, "mouse", "--json").json
    assert (mouse["rank"], mouse["changed"], mouse["change_point"]) == (1, True, 1920)
    assert [
        period["neighbors"][0] in ("cow", "pig", "hen", "barn", "hay")
        for period in mouse["periods"]
    ] == [True, True, False]
    assert all(period["examples"] for period in mouse["periods"])

    result.save(tmp_path)
    assert senseshift.load(tmp_path).explain("mouse").to_dict() == mouse
    assert "<mark>mouse</mark>" in (tmp_path / "report.html").read_text("utf-8")


def test_a_result_with_stored_senses_opens_whole(tmp_path):
    folder = FIXTURES / "result-v1-senses"
    result = senseshift.load(folder)
    assert result.senses.equals(pl.read_parquet(folder / "senses.parquet"))
    assert (result.run["measure"], len(result.run["encoder"]["revision"])) == ("senses", 40)
    senses = result.explain("bank").to_dict()["senses"]
    assert {sense["fate"] for sense in senses} >= {"gained", "lost"}
    assert all(sense["examples"] for sense in senses)

    result.save(tmp_path)
    assert senseshift.load(tmp_path).explain("bank").to_dict()["senses"] == senses


def test_spaces_of_version_1_open_whole():
    dense, counts, ttest = (
        senseshift.load(FIXTURES / f"space-v1-{n}") for n in ("dense", "counts", "ttest")
    )
    for space in (dense, counts, ttest):
        assert (list(space.words), space.counts.tolist()) == (["cow", "hay", "pig"], [3, 2, 1])
    assert (counts["cow"].tolist(), list(counts.columns)) == ([0, 2, 1], ["cow", "hay", "pig"])
    assert ttest["cow"] == pytest.approx([-0.5, 1 / 6**0.5, 1 / 12**0.5])
    assert dense.distance("hay", "pig") == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [("torch", "--encoder=x", "transformer"), ("distributed", "--scheduler=x", "cluster")],
)
def test_a_missing_extra_gives_the_install_command(toy_csv, tmp_path, module, option, extra):
    program = f"import sys; sys.modules[{module!r}] = None; import senseshift.__main__"
    command = [sys.executable, "-c", program, "compare", toy_csv, toy_csv, option, "-o", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (2, True)
