"""Stored folders open whole in every later release. The fixtures are never made again."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import senseshift

FIXTURES = Path(__file__).parents[1] / "fixtures"
AS_SHOWN = json.loads((FIXTURES / "1baf43b/as-shown.json").read_bytes())
"""For each folder of that release, what it gave: the senses and uses of mouse, and the labels."""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("with_corpus", [False, True])
@pytest.mark.parametrize("name", AS_SHOWN)
def test_a_result_of_1baf43b_opens_with_its_labels_and_ids(name, with_corpus, tmp_path):
    folder, shown = shutil.copytree(FIXTURES / "1baf43b" / name, tmp_path / name), AS_SHOWN[name]
    if with_corpus:
        shutil.copy(FIXTURES / "1baf43b/texts.csv", tmp_path)
    before, result = contents(folder), senseshift.load(folder)
    assert contents(folder) == before
    assert result.table.drop("verdict").equals(pl.read_parquet(folder / "changes.parquet"))
    assert result.table["changed"].equals(result.table["verdict"] == "changed")
    assert result.senses.equals(pl.read_parquet(folder / "senses.parquet"))

    result.save(tmp_path / "again")
    for opened in (result, senseshift.load(tmp_path / "again")):
        senses = opened.explain("mouse").to_dict()["senses"]
        assert [sense["name"] for sense in senses] == shown["senses"]
        assert opened.label() == shown["labels"]
        if "uses" in shown:
            ids = opened.concordance("mouse")["use"]  # the corpus also has the repeated ones
            assert ids.filter(ids.is_in(shown["uses"])).to_list() == shown["uses"]
            assert (len(ids) > len(shown["uses"])) == with_corpus


def test_a_result_of_version_1_opens_whole(run, tmp_path):
    folder = FIXTURES / "result-v1"
    result = senseshift.load(folder)
    assert result.table.drop("flags", "verdict").equals(pl.read_parquet(folder / "changes.parquet"))
    assert set(result.senses["word"]) == set(result.table.filter(status="scored")["word"])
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
    assert json.loads((tmp_path / "run.json").read_bytes())["format_version"] == 2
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
