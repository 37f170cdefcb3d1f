import inspect
import pydoc

import pytest
import typer

import senseshift
from senseshift.cli.main import app

FUNCTIONS = ["compare", "timeline", "check", "inspect", "train", "relatedness"]
PYTHON_ONLY = {"progress", "tokenizer"}


def options(function):
    own = function.__code__.co_varnames[
        : function.__code__.co_argcount + function.__code__.co_kwonlyargcount
    ]
    parameters = inspect.signature(function).parameters.values()
    return {
        p.name: p.annotation for p in parameters if p.kind == p.KEYWORD_ONLY and p.name not in own
    }


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_keyword_has_a_flag(name):
    flags = {parameter.name for parameter in typer.main.get_command(app).commands[name].params}
    assert options(getattr(senseshift, name)).keys() - flags <= PYTHON_ONLY


def test_help_explains_the_keywords():
    page = pydoc.plain(pydoc.render_doc(senseshift.compare))
    assert "window: int = 10" in page
    assert "min_count: Leave out words with fewer uses." in page


def test_a_misspelt_keyword_gets_a_hint():
    with pytest.raises(senseshift.InputError, match="Did you mean 'min_count'"):
        senseshift.compare("old", "new", mincount=5)
