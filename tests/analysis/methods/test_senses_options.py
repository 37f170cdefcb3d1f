"""What `--method senses` settles or refuses before it needs an encoder."""

import pytest
import toy

import senseshift
from senseshift import InputError
from senseshift.analysis.methods import senses
from senseshift.options.fields import sort_options
from senseshift.options.settings import GROUPS, Settings


@pytest.mark.parametrize(
    ("options", "encoder"),
    [
        ({"language": "EN-gb", "device": "cpu"}, senses.ENCODERS["en"]),
        ({"lemmatize": "en"}, senses.ENCODERS["en"]),
        ({"language": "sv"}, senses.MULTILINGUAL),
        ({}, senses.MULTILINGUAL),
        ({"language": "en", "encoder": "mine"}, "mine"),
    ],
)
def test_the_language_picks_the_encoder(options, encoder):
    assert (
        senses.plan(Settings(*sort_options(options, *GROUPS))).settings.encoder.encoder == encoder
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "English"}, "takes a code such as en"),
        ({"method": "senses", "mark_target": True}, "leave out --mark-target"),
        ({"method": "senses", "candidates": 5}, "--only-targets"),
        ({"method": "senses", "encoder_layer": 0}, "higher --encoder-layer"),
        ({"precision": "fp32"}, "only with --encoder"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        senseshift.compare(toy.old_texts(), toy.new_texts(), **options)


def test_vectors_have_no_senses(result):
    with pytest.raises(InputError, match="need the corpora"):
        senseshift.compare(*result.spaces, method="senses")


@pytest.mark.parametrize("options", [{"method": "schme"}, {"encoder": "any"}])
def test_check_refuses_what_it_cannot_measure(options):
    with pytest.raises(InputError, match=r"tests nothing|Add --method senses"):
        senseshift.check(toy.old_texts(), **options)
