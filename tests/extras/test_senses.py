"""`--method senses` with a real, small encoder, on sentences in which `bank` changes its sense."""

import logging
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch
import toy
import transformers

import senseshift
from senseshift.analysis.senses import encoding, familiarity
from senseshift.cli.comparing import addresses
from senseshift.corpus.passages import Passages
from senseshift.options.encoder import Pretrained, SenseEncoder
from senseshift.runtime.workers import ignore
from senseshift.spaces.encoders import loading
from senseshift.spaces.encoders.encoder import Encoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
OPTIONS = {"method": "senses", "encoder": MODEL, "seeds": 1, **toy.SMALL}
ERAS = {"by": "year", "periods": "..1929,1930.."}
SUBJECTS = ("The farmer", "A sailor", "My teacher", "Her brother", "The doctor", "Our neighbour")
PLACES = ("at night", "last winter", "on Monday", "in the morning", "after dinner", "every week")
DEEDS = {
    "bank": ("fished from the muddy bank of the river", "rowed to the grassy bank of the stream"),
    "money": ("deposited money at the bank", "got a loan and a mortgage from the bank"),
    "other": (
        "baked bread in the kitchen",
        "read a long book about music",
        "painted the wooden door green",
        "rode a horse through the forest",
        "wrote an angry letter to the king",
    ),
}


def text(random, deeds):
    choices = SUBJECTS, deeds + DEEDS["other"], PLACES
    return " ".join(" ".join(map(random.choice, choices)) + "." for _ in range(14))


@pytest.fixture(scope="module")
def texts():
    random, years = np.random.default_rng(0), range(1900, 1960)
    written = [text(random, DEEDS["bank" if year < 1930 else "money"]) for year in years]
    return pl.DataFrame({"year": years, "text": written})


def compare(texts, **options):
    return senseshift.compare(texts, keep_repeats=True, **ERAS | OPTIONS | options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("senses")


@pytest.fixture(scope="module")
def found(texts, folder):
    return compare(texts, output=folder)


def test_a_new_sense_is_marked_with_its_shares(found):
    bank = toy.row(found, "bank")
    assert (bank["changed"], bank["effect"]) == (True, pytest.approx(1))
    assert bank["rank"] <= 3  # the prepositions that go with it change too
    assert 0.7 < bank["effect_low"] < 1
    changes = found.senses.filter(word="bank", period="1930..")
    assert changes.filter(change="gained")["share"].sum() == pytest.approx(1)
    assert set(changes.filter(change="lost")["share"]) == {0}
    assert bank["senses"] == found.senses.filter(word="bank")["sense"].n_unique()
    bread = toy.row(found, "bread")
    assert [bread[name] for name in ("senses", "effect", "p_value", "q_value")] == [1, 0, 1, 1]
    assert 0 < bread["effect_high"] < 0.3
    assert not found.table.filter(pl.col("word").is_in(["farmer", "night"]))["changed"].any()


def test_the_outputs_say_how_it_was_made(found, folder, run):
    revision = found.run["encoder"]["revision"]
    assert re.fullmatch("[0-9a-f]{40}", revision)
    page = (folder / "report.html").read_text("utf-8")
    assert f"{MODEL} (revision {revision[:12]}, up to layer 5)" in page
    assert "shifted in sense" in page
    released = pl.read_parquet_schema(
        Path(toy.__file__).parent / "fixtures/result-v1-senses/changes.parquet"
    )
    assert {name for name, _ in released.items() - found.table.schema.items()} == {
        "control_effect",
        "control_percentile",
    }  # those come with --only-targets
    assert "encoder_score" not in found.table.columns
    stored = senseshift.load(folder)
    assert stored.senses.equals(found.senses)
    assert "was 0% of uses (0–" in " ".join(run("explain", folder, "bank").out.split())


def test_figures_do_not_depend_on_the_other_words_or_the_threads(texts, found):
    alone = compare(texts, targets=["bank", "bread"], only_targets=True, threads=1)
    figures = "word", "score", "senses", "effect", "effect_low", "effect_high", "encoder_matched"
    assert alone.table.select(figures).equals(
        found.table.join(alone.table, "word", "semi")[figures]
    )
    assert alone.senses.equals(found.senses.join(alone.table, "word", "semi"))


def test_a_stopped_run_encodes_no_passage_twice(texts, found, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "BLOCK_TOKENS", 2000)
    encode, blocks = encoding._encode, []

    def counting(corpus, divided, positions, *rest):
        blocks.append(set(np.searchsorted(divided["starts"], positions, side="right")))
        return encode(corpus, divided, positions, *rest)

    # Ctrl-C does not wait for a task that has begun, so the two runs share no switch.
    def stopping(*arguments):
        if len(blocks) >= 2:
            raise KeyboardInterrupt
        return counting(*arguments)

    monkeypatch.setattr(encoding, "_encode", stopping)
    with pytest.raises(KeyboardInterrupt):
        compare(texts, output=tmp_path, threads=1)
    monkeypatch.setattr(encoding, "_encode", counting)
    assert compare(texts, output=tmp_path).table.equals(found.table)
    assert len(blocks) > 2
    assert sum(map(len, blocks)) == len(set().union(*blocks))


def test_a_timeline_dates_the_sense(run, texts, tmp_path):
    texts.write_csv(tmp_path / "texts.csv")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    flags += ["--by=year", "--every=10", "--keep-repeats", "--no-quotes", "-o", tmp_path / "out"]
    ran = run("timeline", tmp_path / "texts.csv", *flags)
    assert re.search(r"\d +bank +[\d.]+ +1930", ran.out)
    assert ran.err.index("Encoding passages") < ran.err.index("Training")
    dates = senseshift.load(tmp_path / "out").senses.filter(word="bank").drop_nulls("change")
    assert set(dates.filter(pl.col("sense") < 2)["change_period"]) == {"1930..1939"}
    assert "before" not in pl.read_parquet_schema(tmp_path / "out/uses.parquet")


def test_check_finds_no_change_in_random_halves(texts):
    control = senseshift.check(texts, keep_repeats=True, **OPTIONS)["control"]
    assert (control["tested"] > 40, control["changed"]) == (True, 0)


def test_text_that_the_encoder_does_not_know_is_warned_of(found):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bdgkmrstaeiou"), 5)) for _ in range(60)]
    noise = [[" ".join(random.choice(words, 8)) + "." for _ in range(90)] for _ in range(2)]
    unknown = senseshift.compare(*noise, **OPTIONS).run
    assert unknown["encoder"]["familiarity"] < 0.2
    assert any("hardly knows this text" in warning for warning in unknown["warnings"])
    assert not any("hardly knows" in warning for warning in found.run["warnings"])


def test_the_quick_encoder_knows_english():
    texts = addresses()["text"].str[2000:4500]
    ran = senseshift.compare(
        texts[-60::2], texts[-59::2], targets=["peace"], only_targets=True, **OPTIONS
    )
    assert ran.run["encoder"]["familiarity"] > familiarity.UNFAMILIAR


def test_a_use_is_its_pieces_over_three_layers_however_long_its_passage():
    texts = ["a sensishift here", "- " * 600 + "plane"]
    spans = np.array([[2, 12], [1200, 1205]])
    encoder = Encoder(SenseEncoder(encoder=MODEL, precision="fp32"))
    vectors = encoder.embed_passages(Passages(texts, np.arange(2), spans, np.arange(2)), ignore)
    tokens = transformers.AutoTokenizer.from_pretrained(MODEL)(texts[0], return_tensors="pt")
    with torch.no_grad():
        layers = transformers.AutoModel.from_pretrained(MODEL)(**tokens, output_hidden_states=True)
    expected = torch.stack(layers.hidden_states[3:6])[:, 0, 2:-2].mean((0, 1))
    np.testing.assert_allclose(vectors[0], expected, atol=1e-4)
    assert vectors[1].any()


def test_a_download_is_announced_with_its_size(monkeypatch, caplog):
    Encoder(Pretrained(encoder=MODEL)).embed([("", "a", "")], "mean", ignore)
    with caplog.at_level(logging.WARNING, "senseshift"):
        loading.announce_download(MODEL)
        assert not caplog.messages
        monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
        loading.announce_download(MODEL)
    assert caplog.messages == [f"Downloading the encoder {MODEL} (91 MB) from Hugging Face, once."]
