"""`--method senses`, on a tiny encoder."""

import numpy as np
import polars as pl
import pytest
import toy

import senseshift
from senseshift import InputError
from senseshift.embed import by_encoder
from senseshift.methods import senses
from senseshift.options.encoder import ENGLISH, MULTILINGUAL
from senseshift.options.fields import sort_options
from senseshift.options.settings import GROUPS, Settings


@pytest.fixture(scope="module")
def compare(tiny_encoder):
    def compare(**options):
        sources = toy.old_texts(), toy.new_texts()
        return senseshift.compare(*sources, encoder=tiny_encoder, seeds=1, **toy.SMALL, **options)

    return compare


@pytest.fixture(scope="module")
def found(compare):
    return compare()


def test_a_named_encoder_finds_the_word_whose_sense_changed(found):
    assert (found.run["measure"], found.run["settings"]["encoder"]) == (
        "senses",
        "tiny.safetensors",
    )
    assert found.table.filter("changed")["word"].to_list() == ["mouse"]
    assert toy.row(found, "mouse")["effect"] == pytest.approx(1)


def test_labels_are_spread_by_the_runs_encoder(compare, tmp_path):
    uses = compare(output=tmp_path).concordance("mouse")
    ends = pl.concat([uses.head(6), uses.tail(6)])
    tags = ends.select("word", "use", sense=pl.Series(["animal"] * 6 + ["device"] * 6))
    (estimate,) = senseshift.load(tmp_path).label(tags)
    assert estimate["encoder"] == "tiny.safetensors"


def test_figures_do_not_depend_on_the_other_words_or_the_threads(compare, found):
    alone = compare(targets=["mouse", "cow"], only_targets=True, threads=1)
    figures = "word", "score", "senses", "effect", "effect_low", "effect_high", "encoder_matched"
    assert alone.table[figures].equals(found.table.join(alone.table, "word", "semi")[figures])
    assert alone.senses.equals(found.senses.join(alone.table, "word", "semi"))


@pytest.fixture
def encoded_blocks(monkeypatch):
    """The passages that each call gives the encoder for the table of uses."""
    encode, blocks = by_encoder._encode, []

    def counting(read, positions, *rest):
        blocks.append(set(np.searchsorted(read.divided["starts"], positions, side="right")))
        return encode(read, positions, *rest)

    monkeypatch.setattr(by_encoder, "BLOCK_TOKENS", 2000)
    monkeypatch.setattr(by_encoder, "_encode", counting)
    return blocks


def test_a_stopped_run_encodes_no_passage_twice(
    compare, found, encoded_blocks, tmp_path, monkeypatch
):
    counting = by_encoder._encode

    # Ctrl-C does not wait for a task that has begun, so the two runs share no switch.
    def stopping(*arguments):
        if len(encoded_blocks) >= 2:
            raise KeyboardInterrupt
        return counting(*arguments)

    monkeypatch.setattr(by_encoder, "_encode", stopping)
    with pytest.raises(KeyboardInterrupt):
        compare(output=tmp_path, threads=1)
    monkeypatch.setattr(by_encoder, "_encode", counting)
    assert compare(output=tmp_path).table.equals(found.table)
    assert len(encoded_blocks) > 2
    assert sum(map(len, encoded_blocks)) == len(set().union(*encoded_blocks))


def test_other_periods_and_other_code_encode_only_what_is_lacking(
    tiny_encoder, encoded_blocks, tmp_path, monkeypatch
):
    def passages_read(periods, output):
        encoded_blocks.clear()
        options = {"encoder": tiny_encoder, "seeds": 1, "by": "year", "periods": periods}
        table = senseshift.compare(toy.table(), output=output, **options, **toy.SMALL).table
        return sum(map(len, encoded_blocks)), table

    passages_read("..1879,1950..", tmp_path / "kept")
    monkeypatch.setattr("senseshift.runtime.checkpoints.code_identity", lambda: ["an upgrade"])
    assert passages_read("..1879,1950..", tmp_path / "kept")[0] == 0
    (some, table), (every, fresh) = (
        passages_read("..1899,1950..", tmp_path / name) for name in ("kept", "new")
    )
    assert 0 < some < every / 2
    assert table.equals(fresh)


@pytest.mark.parametrize(
    ("options", "encoder"),
    [
        ({"language": "EN-gb", "device": "cpu"}, ENGLISH),
        ({"lemmatize": "en"}, ENGLISH),
        ({"language": "sv"}, MULTILINGUAL),
        ({}, MULTILINGUAL),
        ({"language": "en", "encoder": "mine"}, "mine"),
    ],
)
def test_the_language_picks_the_encoder(options, encoder):
    plan = senses.plan(Settings(*sort_options(options, *GROUPS)))
    assert plan.settings.encoder.encoder == encoder


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "English"}, "takes a code such as en"),
        ({"method": "senses", "mark_target": True}, "without marks"),
        ({"method": "senses", "encoder_layer": 0}, "higher --encoder-layer"),
        ({"method": "usage", "encoder": "any"}, "no use for an encoder"),
        ({"method": "schme", "encoder": "any"}, "no use for an encoder"),
        ({"precision": "fp32"}, "only with --encoder"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        senseshift.compare(toy.old_texts(), toy.new_texts(), **options)


def test_vectors_have_no_senses(result):
    with pytest.raises(InputError, match="need the corpora"):
        senseshift.compare(*result.spaces, method="senses")


def test_check_refuses_a_method_that_tests_nothing():
    with pytest.raises(InputError, match="tests nothing"):
        senseshift.check(toy.old_texts(), method="schme")
