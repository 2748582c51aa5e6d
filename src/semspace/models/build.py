"""Raw text to a space: the frame that every model's recipe runs in."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import fields
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from .._runtime import store
from .._runtime.job import Job
from .._runtime.memory import PER_THREAD, Scratch
from .._runtime.progress import Progress, silent
from .._runtime.workers import Workers, cores
from .._runtime.workspace import job_key, workspace
from ..corpus.corpus import Corpus
from ..corpus.tokenising import open_reader, read_corpus
from ..errors import check_options, choose
from ..spaces.space import Space
from ..steps.terms import make_terms
from .load import load

MODELS = ("lsa", "words", "search", "relations")
"""Each is a module here with `Settings` and `build(corpus, settings, job)`. It may set a default `UNIT`, and
have its own `make_terms`. `LONGEST` is the bytes beyond which a whole document is cut into passages."""


def build(
    source: Any,
    *,
    model: str = "lsa",
    output: str | os.PathLike[str] | None = None,
    unit: str | None = None,
    text: str | None = None,
    id: str | None = None,
    encoding: str | None = None,
    speakers: Sequence[str] | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress = silent,
    **options: Any,
) -> Space:
    """Build a space from paths, strings, token lists or a DataFrame. docs/reference.md has the options.

    With `output` the space is saved there, the work is done beside it, and a stopped build can resume.
    `client` is a Dask client or a scheduler's address.
    """
    recipe = import_module(f"{__package__}.{choose('model', model, dict(zip(MODELS, MODELS, strict=True)))}")
    steps = {name: options.pop(name) for name in signature(make_terms).parameters if name in options}
    check_options(recipe.Settings, options, f"--model {model}")
    settings, unit = recipe.Settings(**options), unit or getattr(recipe, "UNIT", None)
    target = None if output is None else Path(output)
    if target:
        store.check_target(target)
    reader = open_reader(source, unit, text=text, id=id, encoding=encoding, speakers=speakers)
    scratch = Scratch(memory)
    threads = min(cores(), scratch.memory // PER_THREAD) if threads is None else threads
    job = Job(Workers(threads), scratch, progress)

    def read() -> Corpus:
        corpus = read_corpus(reader, unit, steps.get("language"), job, getattr(recipe, "LONGEST", 0))
        return getattr(recipe, "make_terms", make_terms)(corpus, job=job, **steps)

    with ExitStack() as stack:
        if target:
            if reader.files:
                named = [Path(value) for value in (options | steps).values() if _is_file(value)]
                job.key = job_key(
                    (model, settings, steps, unit, text, id, encoding, speakers), reader.files, named
                )
            beside = target.resolve()
            stack.enter_context(workspace(job, beside.with_name(f".{beside.name}.build"), reader.size))
        if client is not None:
            from .._runtime.dask import connect

            job.workers = stack.enter_context(connect(client, job))
        corpus = job.stage("reading", Corpus, read)
        space: Space = recipe.build(corpus, settings, job)
        reading = {"unit": corpus.unit, "text": text, "id": id, "speakers": speakers}
        chosen = {field.name: getattr(settings, field.name) for field in fields(settings)}
        recorded = {
            name: _recorded(value) for name, value in (reading | steps | chosen).items() if value is not None
        }
        space.manifest |= {"settings": recorded | space.settings, "notes": job.notes}
        if target:
            progress("saving", 0, None)
            space.save(target)
            space = load(target)
        else:
            space = type(space)(
                space.manifest, {name: np.asarray(array) for name, array in space.arrays.items()}
            )
    return space


def _is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and os.path.isfile(value)


def _recorded(value: Any) -> Any:
    """A setting as the manifest holds it: no machine's paths, and no long lists."""
    if _is_file(value):
        return Path(value).name
    if isinstance(value, bool | int | float | str | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list | tuple) and len(value) <= 10:
        return [_recorded(item) for item in value]
    return getattr(value, "__name__", f"a given {type(value).__name__}")
