"""Opening a saved space as the class of its model."""

import os
from pathlib import Path
from pkgutil import resolve_name

from .._runtime import store
from ..spaces.space import Space

_CLASSES = {
    "search": "semspace.models.search.space:SearchSpace",
    "relations": "semspace.models.relations.space:RelationSpace",
}


def load(path: str | os.PathLike[str]) -> Space:
    """Open a saved space. Its arrays are memory-mapped, so this is quick at any size."""
    manifest, arrays = store.read(Path(path))
    for name, expected in {"model": str, "settings": dict, "counts": dict, "notes": list}.items():
        if not isinstance(manifest.get(name), expected):
            raise store.Damage(f"{store.MANIFEST} has no {name}", path)
    kind: type[Space] = resolve_name(_CLASSES[manifest["model"]]) if manifest["model"] in _CLASSES else Space
    return kind(manifest, arrays, Path(path))
