"""How a name in a table is compared with a file's path or a document's id."""

import unicodedata
from collections.abc import Iterable

from .files import COMPRESSED
from .formats import READABLE

EXTENSIONS = {*READABLE, ".doc", ".rtf", ".wav", ".mp3", ".mp4", ".jpg", ".png", ".tif"}
_LONGEST_NAME = 1024
_NO_NAMES = ("", ".", "..")


def path_parts(path: str) -> list[str]:
    """The folders and the name, in any case, with either slash, and however their accents are stored."""
    parts = unicodedata.normalize("NFC", path).lower().replace("\\", "/").split("/")
    return [name for part in parts if (name := part.strip()) not in _NO_NAMES] or [""]


def stem(name: str) -> str:
    """A file's name without its extension, and without the leading zeros that a spreadsheet drops."""
    for extensions in (COMPRESSED, EXTENSIONS) if "." in name else ():
        start, dot, ending = name.rpartition(".")
        if start and dot + ending in extensions:
            name = start
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def stems(paths: Iterable[str | None]) -> set[str]:
    """Those of the paths' names. An empty cell, or one too long for a path, has none."""
    return {stem(path_parts(path)[-1]) for path in set(paths) if path and len(path) < _LONGEST_NAME}
