"""Opening a saved space as the class of its model."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from .._runtime import store
from ..errors import SemspaceError, checks_keywords
from ..spaces.space import Space
from .registry import find_model

if TYPE_CHECKING:
    from .relations.space import RelationSpace
    from .search.space import SearchSpace


@overload
def load(path: str | os.PathLike[str], *, model: Literal["search"]) -> "SearchSpace": ...
@overload
def load(path: str | os.PathLike[str], *, model: Literal["relations"]) -> "RelationSpace": ...
@overload
def load(path: str | os.PathLike[str], *, model: str | None = None) -> Space: ...
@checks_keywords
def load(path: str | os.PathLike[str], *, model: str | None = None) -> Space:
    """Open a saved space. Its arrays are memory-mapped, so this is quick at any size.

    Parameters
    ----------
    path
        The space's folder.
    model
        The model that it must have been built with. A type checker then knows the space's class.

    Returns
    -------
    Space
        A `SearchSpace` for the search model, and a `RelationSpace` for the relations model.

    Examples
    --------
    >>> _ = semspace.build(["a red ship", "a red nurse"], model="search", output="notes.space")
    >>> semspace.load("notes.space", model="search").add({"3": "a blue ship"})["documents"]
    [3]
    """
    manifest, arrays = store.read(Path(path))
    for name, expected in {"model": str, "settings": dict, "counts": dict, "notes": list}.items():
        if not isinstance(manifest.get(name), expected):
            raise store.Damage(f"{store.MANIFEST} has no {name}", path)
    if model not in (None, manifest["model"]):
        raise SemspaceError(f"{path} was made as {manifest['model']!r}; build it with --model {model}")
    return find_model(manifest["model"]).space(manifest, arrays, Path(path))
