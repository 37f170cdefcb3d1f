"""`--max-words`: which words are read, and what becomes of the others."""

import shutil

import polars as pl
import pytest
import toy
from polars.testing import assert_frame_equal

import senseshift
from senseshift import InputError
from senseshift.embed import familiarity
from senseshift.explorer.views import view
from senseshift.pipeline import budget

FIGURES = "verdict", "kind", "effect", "effect_high", "p_value"


@pytest.fixture(scope="module")
def compare(tiny_encoder):
    def compare(new=None, **options):
        sources = toy.old_texts(), new or toy.new_texts()
        return senseshift.compare(*sources, encoder=tiny_encoder, **toy.TRAINING, **options)

    return compare


@pytest.fixture(scope="module")
def whole(compare):
    return compare(max_words="all")


@pytest.fixture(scope="module")
def folder(compare, tmp_path_factory):
    """The one word that is read is a target, so `mouse` is not."""
    compare(max_words=1, targets=["cow"], output=(folder := tmp_path_factory.mktemp("a") / "out"))
    return folder


def read(result):
    return result.table.filter(status="scored")["word"].to_list()


def test_the_changed_word_is_among_the_few_that_are_read(compare, whole):
    few = compare(max_words=3, targets=["cow"])
    assert len(read(few)) == 3 and {"cow", "mouse"} < set(read(few))
    assert few.table.filter("changed")["word"].to_list() == ["mouse"]
    assert_frame_equal(few.senses.filter(word="mouse"), whole.senses.filter(word="mouse"))


def test_targets_are_read_beyond_the_budget(compare):
    assert sorted(read(compare(max_words=1, targets=["cow", "ship"]))) == ["cow", "ship"]


def test_an_unread_word_has_its_counts_and_no_verdict(folder, whole):
    table = senseshift.load(folder).table
    unread = table.filter(status="unread")
    assert set(unread["word"]) == set(read(whole)) - {"cow"}
    assert not any(
        unread[name].count() for name in (*FIGURES, "senses", "score", "rank", "q_value")
    )
    counts = "word", "count_1", "count_2", "log_ratio"
    assert_frame_equal(table[counts].sort("word"), whole.table[counts].sort("word"))
    assert "Not read, and so without a verdict: 50 further" in (folder / "report.html").read_text()


def test_words_that_were_passed_over_count_towards_the_correction(compare):
    few = compare(max_words=1)
    words = len(few.table.filter(pl.col("status").is_in(["scored", "unread"])))
    (mouse,) = few.table.filter(status="scored").to_dicts()
    assert few.run["cutoff"] == pytest.approx(0.05 / words)
    assert mouse["q_value"] == pytest.approx(words * mouse["p_value"], abs=0)


@pytest.mark.parametrize("word", ["mouse", "ship"])
def test_explain_reads_a_word_as_the_scan_would_have(folder, whole, word):
    result = senseshift.load(folder)
    late, scanned = (found.explain(word).to_dict() for found in (result, whole))
    assert [late[name] for name in FIGURES] == [scanned[name] for name in FIGURES]
    assert (late["rank"], late["changed"]) == (None, word == "mouse")
    assert (late["q_value"] <= 0.05) == (word == "mouse")
    for part in ("name", "shares", "uses"):
        assert [own[part] for own in late["senses"]] == [own[part] for own in scanned["senses"]]
    assert result.concordance(word).equals(whole.concordance(word))
    assert toy.row(result, word)["status"] == "unread"


def test_a_word_is_read_in_the_form_that_the_scan_brought_the_periods_to(compare):
    bare = [text.upper().replace(".", "") for text in toy.new_texts()]
    late, scanned = (
        compare(bare, keep_repeats=True, **options).explain("mouse").to_dict()
        for options in ({"max_words": 1, "targets": ["cow"]}, {})
    )
    assert late["rank"] is None
    assert [own["shares"] for own in late["senses"]] == [own["shares"] for own in scanned["senses"]]


def test_a_word_of_a_timeline_is_dated_on_demand(tiny_encoder):
    options = {"by": "year", "every": 10, "encoder": tiny_encoder, **toy.TRAINING}
    late, scanned = (
        senseshift.timeline(toy.decades(), **options, **more).explain("mouse").to_dict()
        for more in ({"max_words": 1, "targets": ["cow"]}, {})
    )
    assert (late["rank"], late["change_point"], late["shape"]) == (None, 1930, scanned["shape"])
    assert [p["distance"] for p in late["periods"]] == [p["distance"] for p in scanned["periods"]]


def test_the_command_and_the_explorer_read_on_demand(folder, run):
    said = run("explain", folder, "mouse").out
    assert "“mouse” moved from" in said and "read after the scan" in said
    shown = view(senseshift.load(folder)._explainer, "panel", {"word": "mouse", "annotator": ""})
    assert "“mouse” moved from" in shown["parts"][0].text


def test_without_its_text_a_word_stays_unread(folder, run, tmp_path):
    said = run("explain", shutil.copytree(folder, tmp_path / "sent"), "mouse").out
    assert said.count("Not read: “mouse”") == 1 and "stable" not in said


def test_no_quotes_keeps_nothing_for_later(compare, tmp_path):
    result = compare(max_words=1, targets=["cow"], no_quotes=True, output=tmp_path / "out")
    assert set(pl.read_parquet(tmp_path / "out/sample.parquet")["word"]) == {"cow"}
    assert "name it in --targets" in str(result.explain("mouse"))


def test_a_name_for_a_sense_that_was_found_on_demand_outlasts_a_new_scan(compare, tmp_path):
    result = compare(max_words=1, targets=["cow"], output=tmp_path)
    senses = result.explain("mouse").to_dict()["senses"]
    old = max(senses, key=lambda sense: sense["uses"][0])["name"]
    (estimate,) = result.label(pl.DataFrame({"word": ["mouse"], "was": [old], "sense": ["animal"]}))
    assert estimate["verdict"] == "changed"
    lines = compare(output=tmp_path).concordance("mouse", period="1")
    assert set(lines["sense"]) == {"animal"}


def test_by_default_the_tokens_are_bounded(compare, whole, monkeypatch):
    monkeypatch.setattr("senseshift.senses.calibration.CALIBRATING_WORDS", 2)
    monkeypatch.setattr(budget, "LEAST_TOKENS", 0)
    assert "mouse" in (words := read(compare())) and len(words) < len(read(whole)) / 2
    assert len(read(compare(max_words="all"))) == len(read(whole))


def test_the_run_says_what_it_will_read(run, toy_csv, tiny_encoder, tmp_path):
    flags = "--by=era", "--groups=Early,Late", "--encoder", tiny_encoder, *toy.TRAINING_FLAGS
    ran = run("compare", toy_csv, *flags, "--max-words=5", "-o", tmp_path)
    said = "Of 51 words, the encoder will read the 5 likeliest to have changed: about"
    assert ran.err.index(said) < ran.err.index("Training")
    assert "of 5 words" in ran.out and "46 further words" in ran.out


def test_the_time_that_is_said_leaves_out_what_the_folder_has(compare, tmp_path, monkeypatch):
    said, trial = [], familiarity.Trial
    monkeypatch.setattr(budget, "inform", said.append)
    monkeypatch.setattr(familiarity, "Trial", lambda skill, _: trial(skill, pace=1))
    for _ in range(2):
        compare(output=tmp_path)
    assert said[0].endswith("minutes.") and said[1].endswith("in under a minute.")


@pytest.mark.parametrize("value", [0, -3, 2.5, "some", True])
def test_a_budget_is_a_whole_number_or_all(compare, value):
    with pytest.raises(InputError, match="--max-words is a whole number above 0, or all"):
        compare(max_words=value)
