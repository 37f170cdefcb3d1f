from xml.etree import ElementTree

import numpy as np
import pytest
import toy

import senseshift

FARM, OFFICE = toy.WORDS["farm"], toy.WORDS["office"]
SEEDS = ["--positive", "desk,Screen", "--negative", "cow,pig,dodo"]


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counts") / "space"
    senseshift.train(toy.old_texts(), model="counts", weighting="ppmi", output=folder)
    return folder


def test_from_counts_to_subwords(run, toy_csv, tmp_path):
    raw, small = tmp_path / "raw", tmp_path / "small"
    assert (
        run("train", toy_csv, "--model=counts", "--scaling=1/n", "-o", raw, "--json").json["dim"]
        == 53
    )
    assert run("contexts", raw, "ship", "--json").json[0]["context"] in ("the", "and")
    near = run("neighbors", raw, "ship", "--distance=jaccard", "--top=3", "--json").json
    assert {row["word"] for row in near} <= {*toy.WORDS["sea"], "radar"}

    (tmp_path / "new.txt").write_text("Anchors\n")
    steps = ["--weighting=ttest", "--dim=4", "--subwords", "--words", tmp_path / "new.txt"]
    assert len(run("transform", raw, "-o", small, *steps, "--json").json["steps"]) == 3
    assert run("neighbors", small, "anchors", "--json").json[0]["word"] in toy.WORDS["sea"]
    assert (
        run("neighbors", small, "violins", "--subwords", "--json").json[0]["word"]
        in toy.WORDS["music"]
    )
    for arguments, message in (
        (["neighbors", small, "ship", "--distance=kl"], "negative cells"),
        (["contexts", small, "ship"], "no names"),
        (["transform", raw, "-o", small], "Give --weighting"),
    ):
        ran = run(*arguments)
        assert (ran.code, message in ran.err) == (2, True)


def test_relatedness(run, counted, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("cow,pig,9\nship,sail,9\ncow,desk,1\nsong,mast,1\nanchors,wave,9\npig,cow,9\n")
    report = run("relatedness", counted, pairs, "--json").json
    assert (report["scored"], report["total"], report["spearman"] > 0.8) == (4, 5, True)
    assert run("relatedness", counted, pairs, "--subwords", "--json").json["scored"] == 5
    assert "infinite distance" in run("relatedness", counted, pairs, "--distance=kl", "--json").err
    shown = run("relatedness", counted, counted, pairs).out
    for part in ("4 of 5", "random scores", "Merged 1", "lead over", "largest errors"):
        assert part in shown


def test_axis_against_a_lexicon(run, counted, tmp_path):
    up, down = tmp_path / "up.txt", tmp_path / "down.txt"
    up.write_bytes("\n".join([";;;", "; A lexicon", "", *OFFICE, "naïve", "hen"]).encode("cp1252"))
    down.write_text("\n".join([word for word in FARM if word != "hen"]))
    gold = ["--gold-positive", up, "--gold-negative", down, "--encoding=cp1252"]
    ran = run("axis", counted, *SEEDS, *gold, "--top=2", "--json")
    assert [row["word"] in OFFICE for row in ran.json["words"]] == [True, True, False, False]
    assert "'dodo'" in ran.err
    (figures,) = ran.json["evaluation"]
    assert (figures["scored"], figures["total"], figures["accuracy"]) == (20, 21, 19 / 20)
    assert 10 / 11 <= figures["auc"] <= 1
    assert "20 of 21" in run("axis", counted, *SEEDS, *gold).out
    assert run("axis", counted, "--positive=dodo", "--negative=cow").code == 2


def test_axis_by_hand():
    space = senseshift.Space(
        ["up", "down", "x", "empty"], np.array([[1, 0], [0, 2], [3, 4], [0, 0]])
    )
    table = senseshift.axis(space, "up", ["down"]).table
    assert table["word"].to_list() == ["up", "empty", "x", "down"]
    assert table["score"].to_list() == pytest.approx([1, 0, 3 / 5 - 4 / 5, -1])
    assert table["side"].to_list() == ["positive", None, "negative", "negative"]


def test_axis_in_each_period(run, schme_result, tmp_path):
    schme_result.save(tmp_path / "out")
    rows = run("axis", tmp_path / "out", "Mouse", *SEEDS, "--json").json["words"]
    assert [(row["period"], row["side"]) for row in rows] == [
        ("corpus 1", "negative"),
        ("corpus 2", "positive"),
    ]
    assert (
        senseshift.axis(schme_result, "desk,screen", "cow,pig", words=["mouse"]).table.to_dicts()
        == rows
    )


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_a_map_keeps_topics_together(counted, method):
    labels = dict.fromkeys(FARM, "farm") | dict.fromkeys(OFFICE, "office")
    figure = senseshift.plot(counted, labels, method=method)
    farm, office = (line.get_xydata() for line in figure.axes[0].lines)
    assert np.linalg.norm(farm.mean(0) - office.mean(0)) > 2 * np.linalg.norm(farm.std(0))


def test_words_in_a_map_stay_text(run, tmp_path):
    senseshift.Space(["$\\a{$", "b", "<c>"], np.eye(3)).save(tmp_path / "space")
    (tmp_path / "words.csv").write_text("Word,Label\n$\\a{$,_$x^$\nb,two\n<c>,\nd,two\n")
    picture = tmp_path / "map.svg"
    ran = run("plot", tmp_path / "space", "--words", tmp_path / "words.csv", "-o", picture)
    assert (ran.code, "'d'" in ran.err) == (0, True)
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")
    assert "_$x^$" in picture.read_text()
    assert "3 to 1,000" in run("plot", tmp_path / "space", "b", "-o", picture).err
