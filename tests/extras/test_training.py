"""The training script, and the shipped encoders against the torch model that it trains."""

import json
import lzma
import subprocess
import sys
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file

from senseshift.corpus.passages import Passages
from senseshift.embed.encoders.adapter import shipped
from senseshift.embed.encoders.encoder import Encoder
from senseshift.options.encoder import ENGLISH, MULTILINGUAL, Pretrained
from senseshift.runtime.workers import ignore
from senseshift.spaces.algebra.nearest import unit_rows

TRAINING = Path(__file__).parents[2] / "training"
USES = [
    ("she rowed to the grassy ", "bank", " of the stream."),
    ("the ", "bank", " refused him a loan, although he had always paid his debts on time."),
    ("", "telegraphists", " wanted"),
    ("er setzte sich im park auf eine ", "bank", " und fütterte die tauben."),
    ("hon satte in pengarna på ", "banken", " i går"),
]


def ours(encoder, uses, **options):
    spans = np.array([(len(before), len(before + form)) for before, form, _ in uses])
    passages = Passages(list(map("".join, uses)), np.arange(len(uses)), spans, spans[:, 0])
    return unit_rows(Encoder(Pretrained(encoder=encoder, **options)).embed(passages, ignore))


@pytest.mark.parametrize(("name", "recipe"), [(ENGLISH, "english"), (MULTILINGUAL, "multilingual")])
def test_a_shipped_encoder_gives_the_vectors_of_its_torch_model(name, recipe, monkeypatch):
    rounded = ours(name, USES, device="cpu")
    monkeypatch.syspath_prepend(TRAINING)
    recipe, sentences = import_module("recipes").RECIPES[recipe], import_module("sentences")
    with safe_open(shipped(name).path, "numpy") as file:
        trained_by = json.loads(file.metadata()["recipe"])
    assert {field.name: trained_by[field.name] for field in fields(recipe)} == vars(recipe)

    model = import_module("model").SenseModel(recipe, torch.float32)
    learnt = load_file(shipped(name).path)
    named = {n if n.startswith("head.") else f"base.{n}": tensor for n, tensor in learnt.items()}
    assert not model.load_state_dict(named, strict=False).unexpected_keys
    tagged = [
        sentences.Sentence(a + b + c, [sentences.Tag(len(a), len(a + b), "", "")])
        for a, b, c in USES
    ]
    assert (rounded * model(tagged).detach().numpy()).sum(axis=1).min() >= 0.99


def test_training_writes_an_adapter_that_tells_its_senses_apart(tmp_path):
    meanings = {"shore.n": "sloping land beside water", "lender.n": "a firm that keeps money"}
    tagged = [
        {"text": "".join(use), "tags": [[len(use[0]), len(use[0] + use[1]), "bank", sense]]}
        for use, sense in zip(USES, meanings, strict=False)
    ]
    files = {
        "semcor": [row | {"document": str(number)} for number in range(40) for row in tagged],
        "wordnet-examples": tagged,
        "wordnet-words": [{"lemma": "bank", "senses": list(meanings)}],
        "wordnet-synsets": [
            {
                "sense": sense,
                "members": ["bank"],
                "definition": text,
                "hypernyms": [],
                "class": sense,
            }
            for sense, text in meanings.items()
        ],
    }
    (tmp_path / "senses").mkdir()
    for name, rows in files.items():
        lines = "\n".join(map(json.dumps, rows)).encode()
        (tmp_path / f"senses/{name}.jsonl.xz").write_bytes(lzma.compress(lines))
    teacher = "sentence-transformers/all-MiniLM-L6-v2"
    small = {
        "characters": 3000,
        "batch_characters": 200,
        "layers": 2,
        "rank": 2,
        "teacher": teacher,
    }
    adapter = tmp_path / "own.safetensors"
    options = "-o", adapter, "--precision=float32", "--change", json.dumps(small)
    command = [sys.executable, TRAINING / "train.py", "english", tmp_path, *options]
    assert "held-back documents: 100.0%" in subprocess.check_output(command, text=True)
    shore, lender = ours(adapter, USES[:2])
    assert shore @ lender < 0
