"""A model of the user's own is built, named and opened like the built-in ones."""

from dataclasses import dataclass

import pytest
from cyclopts import Token

import semspace
from semspace.cli.declared import shell_type
from semspace.cli.options import unrounded
from semspace.models import registry
from semspace.models.catalogue import build_options


class OwnSpace(semspace.Space):
    pass


@dataclass(frozen=True, kw_only=True)
class Settings:
    window: float = semspace.option(0.5, "A share, where the words model has a count.")


class Own(semspace.Model):
    name = "own"
    description = "a model of one's own"
    settings = Settings
    space = OwnSpace

    def build(self, corpus, settings, job):
        return semspace.make_space(semspace.reduce(semspace.term_document(corpus), dims=2), corpus)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    assert semspace.build  # It takes its options from the models that exist when it is imported.
    monkeypatch.setattr(registry, "_models", dict(registry._models))
    semspace.register(Own())


@pytest.mark.parametrize("saved", [False, True])
def test_its_spaces_have_its_name_and_class(corpus_file, tmp_path, saved):
    space = semspace.build(corpus_file, model="own", output=tmp_path / "own.space" if saved else None)
    assert (space.model, type(space)) == ("own", OwnSpace)
    assert semspace.methods(space).startswith("The model was a model of one's own")


def test_an_option_may_share_its_name_with_one_of_another_type(corpus_file):
    [window] = [each for each in build_options() if each.name == "window"]
    assert unrounded(shell_type(window.type), [Token(value="0.3")]) == 0.3
    with pytest.raises(semspace.SemspaceError, match="window= must be a whole number"):
        semspace.build(corpus_file, model="words", window=0.3)


def test_a_class_is_not_taken_for_a_model(corpus_file):
    with pytest.raises(semspace.SemspaceError, match=r"as in Own\(\)"):
        semspace.register(Own)
    with pytest.raises(semspace.SemspaceError, match=r"as in Own\(\)"):
        semspace.build(corpus_file, model=Own)
