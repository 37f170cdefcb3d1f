"""With a real, small encoder."""

import json
import re

import numpy as np
import polars as pl
import pytest
import torch
import toy
import transformers

import senseshift
from senseshift import InputError
from senseshift.analysis.evidence import encoder_vote
from senseshift.change.contextual import CONTEXTUAL
from senseshift.options.encoder import Pretrained
from senseshift.runtime.workers import ignore
from senseshift.spaces.encoders.encoder import Encoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TINY = {"hidden_size": 8, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
TARGETS = ["mouse", "ship", "cow", "lute"]


@pytest.fixture(scope="module")
def encoder():
    return Encoder(Pretrained(encoder=MODEL, precision="fp32"))


def plain_states(text, layer):
    tokens = transformers.AutoTokenizer.from_pretrained(MODEL)(text, return_tensors="pt")
    with torch.no_grad():
        model = transformers.AutoModel.from_pretrained(MODEL)
        return model(**tokens, output_hidden_states=True).hidden_states[layer][0].numpy()


def test_the_target_is_found_by_its_offsets(encoder):
    uses = [("A plane_nn is no ", "plane_nn", ", he said."), ("", "Plane", "")]
    expected = plain_states("A plane is no plane, he said.", 4)[5]
    np.testing.assert_allclose(encoder.embed(uses, "mean", ignore)[0], expected, atol=1e-4)


def test_a_long_sentence_is_windowed_around_the_target(encoder):
    (found,) = encoder.tokenize([("a-" * 2000, "plane", "-b" * 2000)])
    assert (len(found.ids), found.pooled) == (128, [found.pooled[0]])
    assert 60 <= found.pooled[0] <= 67
    assert (
        encoder._tokenizer.decode([found.ids[n] for n in (0, *found.pooled, -1)])
        == "[CLS] plane [SEP]"
    )


def test_marking_pools_the_whole_sentence():
    marking = Encoder(Pretrained(encoder=MODEL, precision="fp32", mark_target=True))
    found = marking.embed([("The ", "plane", " landed.")], "mean", ignore)[0]
    np.testing.assert_allclose(
        found, plain_states("The <t> plane </t> landed.", 6).mean(0), atol=1e-4
    )


def test_contextual_signals_by_hand():
    before, after = np.eye(3)[[0, 1]], np.eye(3)[[1, 2]]
    found = [signal(before, after) for signal in CONTEXTUAL.values()]
    assert found == pytest.approx([0.5, 0.75, 0.5])


def test_the_encoder_votes_among_the_targets_and_a_rerun_encodes_nothing(tmp_path, monkeypatch):
    sources, options = (toy.old_texts(), toy.new_texts()), {"targets": TARGETS, **toy.SMALL}
    result = senseshift.compare(*sources, encoder=MODEL, output=tmp_path, **options)
    encoded = result.table.drop_nulls("encoder_score").sort("encoder_score", descending=True)
    assert (encoded["word"][0], encoded["encoder_score"][0], len(encoded)) == ("mouse", 1, 3)
    scan = senseshift.compare(*sources, **options).table
    assert result.table.select(scan.columns).equals(scan)
    assert result.evaluate(graded={"mouse": 1, "ship": 0, "cow": 0})["column"] == "encoder_score"
    assert {"gained", "lost"} <= {
        sense["fate"] for sense in result.explain("mouse").to_dict()["senses"]
    }

    monkeypatch.delattr(Encoder, "embed")
    again = senseshift.compare(*sources, encoder=MODEL, output=tmp_path, threshold=3, **options)
    assert again.table["encoder_score"].equals(result.table["encoder_score"])


def test_many_words_are_their_own_reference(monkeypatch):
    monkeypatch.delattr(encoder_vote, "_other_words")
    sources = toy.old_texts()[:12], toy.new_texts()[:12]
    table = senseshift.compare(*sources, encoder=MODEL, candidates=20, **toy.SMALL).table
    encoded = table.drop_nulls("encoder_score")
    assert (len(encoded), encoded["word"][encoded["encoder_means"].arg_max()]) == (20, "mouse")
    shares = {name: encoded[name].rank("max") / 20 for name in (*CONTEXTUAL, "score")}
    together = (sum(shares[name] for name in CONTEXTUAL) / 3).rank("max") / 20
    np.testing.assert_allclose(
        encoded["encoder_score"], (together + shares["score"]) / 2, atol=0.03
    )


def test_a_timeline_encodes_its_top_candidates(run, tmp_path):
    thin = pl.DataFrame({"year": [1960], "text": ["Amen."]})
    pl.concat([toy.decades(), thin]).write_csv(tmp_path / "texts.csv")
    options = ["--by=year", "--every=20", "--encoder", MODEL, "--candidates=3", "--no-quotes"]
    top = run(
        "timeline",
        tmp_path / "texts.csv",
        *options,
        *toy.SMALL_FLAGS,
        "-o",
        tmp_path / "out",
        "--json",
    ).json["top"]
    scores = [row["encoder_score"] for row in top]
    assert scores[:4] == [*sorted(scores[:3], reverse=True), None]
    assert "before" not in pl.read_parquet_schema(tmp_path / "out/uses.parquet")


@pytest.mark.parametrize("pooling", ["mean", "min", "max", "last"])
def test_decontextualised_vectors(pooling):
    options = {"encoder": MODEL, "encoder_layer": 2, "precision": "fp32", "min_count": 1}
    space = senseshift.train(
        ["a sensishift"], model="transformer", contexts=0, pooling=pooling, **options
    )
    pieces = plain_states("sensishift", 2)[1:-1]
    assert len(pieces) > 1
    expected = pieces[-1] if pooling == "last" else getattr(pieces, pooling)(axis=0)
    np.testing.assert_allclose(space["sensishift"], expected, atol=1e-4)


def test_vectors_aggregated_over_contexts(run, tmp_path):
    (tmp_path / "text.txt").write_text("The plane landed. A plane flew off.")
    options = ["--model=transformer", "--encoder", MODEL, "--precision=fp32", "--min-count=1"]
    assert run("train", tmp_path / "text.txt", *options, "-o", tmp_path / "space").code == 0
    expected = [plain_states(text, 1)[2] for text in ("The plane landed.", "A plane flew off.")]
    np.testing.assert_allclose(
        senseshift.load(tmp_path / "space")["plane"], np.mean(expected, 0), atol=1e-4
    )


def test_a_models_own_code_is_never_run(tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="never run"):
        Encoder(Pretrained(encoder=tmp_path))
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def saved(tmp_path):
    """A tiny model in a folder, with a real tokeniser."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    tokenizer.save_pretrained(tmp_path)
    config = transformers.BertConfig(vocab_size=len(tokenizer), **TINY)
    transformers.BertModel(config).save_pretrained(tmp_path)
    return tmp_path


def embedded(folder):
    return Encoder(Pretrained(encoder=str(folder))).embed([("A ", "plane", ".")], "mean", ignore)


def test_a_folder_without_its_tokeniser_is_refused(saved):
    assert embedded(saved).any()
    for path in [*saved.glob("tok*"), *saved.glob("vocab*"), *saved.glob("special*")]:
        path.unlink()
    with pytest.raises(InputError, match="tokeniser"):
        embedded(saved)


@pytest.mark.parametrize("change", [{"num_hidden_layers": 9}, {"intermediate_size": 24}])
def test_a_folder_without_its_weights_is_refused(saved, change):
    config = json.loads((saved / "config.json").read_text())
    (saved / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(InputError, match=r"lacks \d+ of its weights"):
        embedded(saved)


def test_a_tokeniser_that_needs_another_package(saved):
    (saved / "tokenizer.json").unlink()
    (saved / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nplane\n")
    japanese = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    (saved / "tokenizer_config.json").write_text(json.dumps(japanese))
    with pytest.raises(InputError, match=r"needs another package.*fugashi"):
        embedded(saved)


def test_longformer_has_a_setting_for_each_layer(saved):
    config = transformers.LongformerConfig(attention_window=[4, 4, 4], pad_token_id=0, **TINY)
    transformers.LongformerModel(config).save_pretrained(saved)
    assert embedded(saved).shape == (1, 8)


def test_changed_weights_are_another_encoder(saved, encoder):
    before = Encoder(Pretrained(encoder=str(saved))).identity()
    transformers.BertModel(transformers.AutoConfig.from_pretrained(saved)).save_pretrained(saved)
    assert Encoder(Pretrained(encoder=str(saved))).identity() != before
    assert re.fullmatch("[0-9a-f]{40}", encoder.revision)
