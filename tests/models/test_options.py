"""Each option of `build` is declared once, and shown to help(), type checkers and the shell."""

import inspect

import pytest

import semspace
from semspace.models.registry import find_model
from semspace.models.relations.settings import RelationOptions
from semspace.models.search.settings import SearchOptions
from semspace.models.settings import Reading, Resources, Terms
from semspace.models.smoothing import SmoothingOptions
from semspace.models.words.settings import WordOptions
from semspace.options import options_of

TYPED = {"lsa": SmoothingOptions, "words": WordOptions, "search": SearchOptions, "relations": RelationOptions}


@pytest.mark.parametrize("model", TYPED)
def test_type_checkers_see_the_options_that_a_model_takes(model):
    groups = Reading, Terms, Resources, find_model(model).settings
    declared = {option.name for group in groups for option in options_of(group)}
    assert set(TYPED[model].__annotations__) == declared | {"output", "progress"}


def test_help_and_the_shell_describe_every_option(cli):
    parameters = inspect.signature(semspace.build).parameters
    assert {name for typed in TYPED.values() for name in typed.__annotations__} <= parameters.keys()
    assert parameters["window"].default == 10
    for name in parameters:
        assert f"\n{name}\n    " in semspace.build.__doc__
        assert f"\n{name}\n    Default" not in semspace.build.__doc__
    shown = " ".join(cli("build", "--help").out.replace("│", " ").split())
    assert "on average. Default: 10. Models: words, relations." in shown
