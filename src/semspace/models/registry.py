"""The models, by name."""

import os
import runpy
from functools import cache
from pkgutil import resolve_name

from ..errors import SemspaceError, choose
from .model import Model

PLUGINS = "SEMSPACE_MODELS"  # this environment variable lists Python files that call `register`

# A built-in model is imported when it is first needed.
_models: dict[str, Model | str] = {
    "lsa": "semspace.models.lsa.model:Lsa",
    "classic": "semspace.models.classic.model:Classic",
    "words": "semspace.models.words.model:Words",
    "search": "semspace.models.search.model:Search",
    "relations": "semspace.models.relations.model:Relations",
    "imported": "semspace.models.imported.model:Imported",
}


def register(model: Model) -> None:
    """Add a model, so that `build`, `load`, `methods` and the explorer know it by its name.

    Parameters
    ----------
    model
        An instance of a subclass of `Model`. It replaces one that was registered under the same name.

    Examples
    --------
    >>> class Plain(semspace.Model):
    ...     name = "plain"
    ...
    ...     def build(self, corpus, settings, job):
    ...         reduction = settings.smooth(semspace.term_document(corpus), job)
    ...         return semspace.make_space(reduction, corpus)
    >>> semspace.register(Plain())
    >>> semspace.build(["a red ship", "a red nurse", "the ship", "the nurse"], model="plain", dims=2)
    <Space: plain, 5 words, 2 dimensions>
    """
    _check_instance(model)
    if model.name == Model.name or isinstance(_models.get(model.name), str):
        raise SemspaceError(f"the name {model.name!r} is taken; give the model a name of its own")
    _models[model.name] = model


@cache
def _run_plugin(file: str) -> None:
    if not os.path.isfile(file):
        raise SemspaceError(f"{PLUGINS} names {file}, which is not a file; correct it or unset it")
    runpy.run_path(file)


def _entries() -> dict[str, Model | str]:
    for file in filter(None, os.environ.get(PLUGINS, "").split(os.pathsep)):
        _run_plugin(file)
    return _models


def find_model(name: str) -> Model:
    """The model of a space. A space made from the steps, or by a model that is absent, gets the plain one."""
    entry = _entries().get(name, Model())
    return resolve_name(entry)() if isinstance(entry, str) else entry


def buildable() -> dict[str, Model]:
    """The models that `build` takes."""
    models = {name: find_model(name) for name in _entries()}
    return {name: model for name, model in models.items() if model.can_build}


def choose_model(model: str | Model) -> Model:
    """The model that `build` was given, by its name or itself."""
    if isinstance(model, str):
        return choose("model", model, buildable())
    _check_instance(model)
    return model


def _check_instance(model: object) -> None:
    if isinstance(model, type):
        raise SemspaceError(f"give an instance of the model, as in {model.__name__}(), and not its class")
    if not isinstance(model, Model):
        raise SemspaceError(f"{model!r} is not a model; a model's class derives from semspace.Model")
