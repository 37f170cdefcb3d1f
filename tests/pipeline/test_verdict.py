"""The verdict on corpora as they really are: authors, repeats, genres and few documents."""

import numpy as np
import polars as pl
import pytest
import toy
from toy import row

import senseshift

ERAS = {"by": "era", "groups": "Early,Late"}
QUICK = toy.SMALL | {"seeds": 1}
LICENCE = (
    "This work may be copied freely under the terms of our licence, and comes with no warranty."
)


def compare(*sources, **options):
    return senseshift.compare(*sources, **QUICK | options)


def changed(result):
    return result.table.filter("changed")["word"].to_list()


def warning(result, words):
    notes = (*result.run["warnings"], *result.run["remarks"])
    return next((text for text in notes if words in text), None)


def authored(authors, eras, moved):
    """Each author has a pet topic for `fleet`, and those that `moved` shift `mouse`."""
    rows = []
    for author in range(authors):
        for era in eras(author):
            topic = "office" if era == "Late" and moved(author) else "farm"
            extra = {"mouse": topic, "fleet": list(toy.WORDS)[author % 4]}
            texts = toy.texts([author, len(era)], extra, documents=max(2, 30 // authors))
            rows += [{"era": era, "author": f"author {author}", "text": text} for text in texts]
    return pl.DataFrame(rows)


def both(author):
    return "Early", "Late"


def test_a_marked_words_interval_is_above_0_and_its_effect_above_the_bar(result):
    marked = result.table.filter("changed")
    assert marked["word"].to_list() == ["mouse"]
    assert marked["effect_low"].min() > result.run["bar"] == 0.01
    assert "bar of 0.01. That is about 2 times the median" in result.run["verdict"]


def test_the_threshold_acts_where_the_median_effect_is_0():
    result = compare(toy.table(), **ERAS, threshold=390)
    assert (result.run["typical_effect"] < 0.001, changed(result)) == (True, [])
    assert "against a bar of 1.95" in repr(result.explain("mouse"))


def test_where_nothing_can_be_tested_nothing_is_marked():
    table = toy.table().with_columns(author=pl.int_range(80) // 20)
    result = compare(table, **ERAS, unit="author")
    assert (changed(result), result.run["tested"]) == ([], False)
    assert "3 units (documents of each author) on each side" in result.run["verdict"]
    assert result.table["word"][0] == "mouse"


def test_rare_targets_that_are_tested_move_no_other_q():
    old, new = (
        [text + f" The zither {words[n]} {words[n + 1]}." * (n < 4) for n, text in enumerate(texts)]
        for texts, words in (
            (toy.old_texts(), toy.WORDS["sea"] * 9),
            (toy.new_texts(), toy.WORDS["music"] * 9),
        )
    )
    plain, targeted = compare(old, new), compare(old, new, targets=["zither"])
    assert row(targeted, "zither")["tested"]
    assert (
        targeted.table.filter(pl.col("word") != "zither")
        .drop("rank")
        .equals(plain.table.drop("rank"))
    )


def test_a_word_whose_strata_each_lie_in_one_period_is_untested():
    genres = ["a"] * 20 + ["b"] * 40 + ["c"] * 20
    topics = {"a": {"zither": "sea"}, "b": {}, "c": {"zither": "music"}}
    texts = [toy.texts(n, topics[genre], documents=1)[0] for n, genre in enumerate(genres)]
    table = toy.table().with_columns(text=pl.Series(texts), genre=pl.Series(genres))
    zither = row(compare(table, **ERAS, stratify="genre"), "zither")
    assert (zither["tested"], zither["p_value"], zither["changed"]) == (False, None, False)


def test_only_targets_are_corrected_among_themselves(result, run, toy_csv, tmp_path):
    targets = ["mouse", "ship", "lute"]
    found = senseshift.compare(toy.table(), **ERAS, **toy.SMALL, targets=targets, only_targets=True)
    mouse, ship = row(found, "mouse"), row(found, "ship")
    assert (found.table["word"].to_list(), changed(found)) == (targets, ["mouse"])
    assert mouse["q_value"] == pytest.approx(2 * mouse["p_value"])
    assert (mouse["effect"], ship["p_value"]) == (
        row(result, "mouse")["effect"],
        row(result, "ship")["p_value"],
    )
    assert (mouse["control_percentile"], mouse["control_effect"] < 0.01) == (100, True)
    assert found.explain("mouse", other="desk").to_dict()["other"] == "desk"
    senses = found.explain("mouse").to_dict()["senses"]
    assert {sense["fate"] for sense in senses} == {"gained", "lost"}
    assert found.explain("cow").to_dict()["status"] == "unlisted"

    (tmp_path / "words.txt").write_text("\n".join(targets))
    flags = [
        toy_csv,
        "--by=era",
        "--groups=Early,Late",
        *toy.SMALL_FLAGS,
        "--only-targets",
        "-o",
        tmp_path / "out",
    ]
    assert "needs the words" in run("compare", *flags).err
    ran = run("compare", *flags, "--targets", tmp_path / "words.txt")
    assert "1 of 2 words differ in their contexts" in ran.out
    assert "control words of like frequency" in ran.out


@pytest.mark.parametrize(
    ("authors", "eras"),
    [(20, both), (5, both), (24, lambda n: [("Early",), ("Late",), both(n)][n % 3])],
    ids=["many", "few", "mixed"],
)
def test_authors_in_both_periods(authors, eras):
    result = compare(authored(authors, eras, lambda _: True), **ERAS, unit="author")
    assert (changed(result), row(result, "mouse")["p_value"] <= 0.001) == (["mouse"], True)
    assert bool(warning(result, "single documents are permuted")) == (authors == 5)


@pytest.mark.parametrize("authors", [5, 20])
def test_one_authors_own_change_is_not_the_words(authors):
    assert changed(compare(authored(authors, both, lambda n: n == 0), **ERAS, unit="author")) == []


def test_reprints_count_once():
    reprinted = [
        f"Headline {n}. {text}" for n in range(10) for text in toy.texts(3, {"cow": "sea"}, 3)
    ]
    old, new = toy.texts(1, {}), toy.texts(2, {}) + reprinted
    once, each = compare(old, new), compare(old, new, keep_repeats=True)
    assert (changed(once), "cow" in changed(each)) == ([], True)
    assert row(once, "cow")["count_2"] == row(each, "cow")["count_2"]
    assert once.run["periods"][1]["tokens"] == each.run["periods"][1]["tokens"]
    assert "comes 10 times" in warning(once, "repeat other passages")
    assert not warning(each, "repeat other passages")


def test_a_footer_is_shown_once_and_keeps_its_counts(tmp_path):
    sources = toy.texts(1, {}), [f"{text} {LICENCE}" for text in toy.texts(2, {})]
    result = compare(*sources)
    assert (changed(result), row(result, "warranty")["count_2"]) == ([], 40)
    assert "40 times, as in" in (text := warning(result, '"this work may be copied freely'))
    assert len(result.explain("warranty").to_dict()["periods"][1]["examples"]) == 1
    assert text.startswith(f"{sum(p['repeated_tokens'] for p in result.run['periods']):,} tokens")

    compare(*sources, no_quotes=True, output=tmp_path)
    assert not any(b"copied freely" in path.read_bytes() for path in tmp_path.rglob("*.*"))
    assert not list(tmp_path.rglob("tokens.bin"))


def test_a_short_footer_is_commoner_than_one_long_copy():
    old = toy.texts(1, {})
    new = [f"{text} Sent from my phone." for text in toy.texts(2, {})]
    assert "40 times" in warning(compare([*old, old[0]], new), '"sent from my phone"')


def test_copies_of_one_book_are_one_document():
    result = compare(*([" ".join(texts)] * 3 for texts in (toy.old_texts(), toy.new_texts())))
    assert (changed(result), result.run["units"]) == (["mouse"], "blocks of text")


def test_check_quotes_no_text():
    found = senseshift.check([f"{text} {LICENCE}" for text in toy.texts(1, {}, 80)], **QUICK)
    assert "The commonest comes" in found["warnings"][0]
    assert "copied freely" not in str(found)


def test_the_same_passage_in_both_periods_is_no_change():
    drifted = [text.replace(" and ", " and also moreover ") for text in toy.texts(2, {})]
    sources = ([f"{text} {LICENCE}" for text in texts] for texts in (toy.texts(1, {}), drifted))
    result = compare(*sources, keep_repeats=True)
    assert result.run["periods"][1]["drift"] > 0.001
    assert [row(result, "warranty")[name] for name in ("p_value", "changed")] == [1, False]


def test_a_new_mix_of_genres_is_warned_of_with_its_column(run, tmp_path):
    genres = ["sea"] * 32 + ["farm"] * 8 + ["sea"] * 8 + ["farm"] * 32
    random = np.random.default_rng(0)
    texts = [
        toy.texts(n, {}, documents=1)[0] + " ".join(["", *random.choice(toy.WORDS[genre], 100)])
        for n, genre in enumerate(genres)
    ]
    table = toy.table().with_columns(
        text=pl.Series(texts), shelf=pl.int_range(80) % 3, genre=pl.Series(genres)
    )
    table.write_csv(tmp_path / "texts.csv")
    flags = [
        tmp_path / "texts.csv",
        "--by=era",
        "--groups=Early,Late",
        *toy.SMALL_FLAGS,
        "-o",
        tmp_path / "out",
    ]
    ran = run("compare", *flags)
    (warning,) = (line for line in ran.err.splitlines() if "groups differ in subject" in line)
    assert warning.startswith("Warning:") and warning.endswith("--stratify genre.")
    assert "Contexts differ with subject and genre too" in ran.out
    assert (
        "--stratify genre"
        in (tmp_path / "out/report.html").read_text("utf-8").partition("A word is marked")[0]
    )
    assert "differ in subject" not in run("compare", *flags, "--stratify=genre").err
    assert compare(table, by="shelf", groups="0,1").run["subjects"]["caution"] is None


def test_authors_own_subjects_are_no_difference_between_random_halves_of_them():
    random, topics = np.random.default_rng(0), list(toy.WORDS.values())
    own = random.integers(len(topics), size=24).repeat(15)
    texts = [
        " ".join([*toy.texts(n, {}, 1, 4), *random.choice(topics[topic], 100)])
        for n, topic in enumerate(own)
    ]
    numbers = pl.row_index() // 15
    table = pl.DataFrame({"text": texts}).with_columns(author=pl.format("A{}", numbers))
    assert "differ in subject" not in str(senseshift.check(table, **QUICK)["warnings"])
    for unit, warned in (("author", False), ("document", True)):
        halves = compare(table.with_columns(half=numbers % 2), by="half", groups="0,1", unit=unit)
        assert bool(halves.run["subjects"]["caution"]) is warned


def test_one_large_source_gets_a_warning(result):
    large = compare(toy.texts(1, {}), toy.texts(2, {}) + toy.texts(3, {}, 1, 1000))
    assert "One document holds much of a period: 51% of corpus 2" in warning(large, "holds much")
    table = toy.table().with_columns(author=pl.format("A{}", pl.int_range(80).clip(19)))
    assert "50% of Early (A19)" in warning(compare(table, **ERAS, unit="author"), "One author")
    assert not warning(result, "holds much")
