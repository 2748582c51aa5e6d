"""The one rule by which a name that a user types finds a column: of a sheet, of metadata or in a filter."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ..errors import SemspaceError


def fold(name: str) -> str:
    """A column's name without what people vary: case, width, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(header: Sequence[str], names: Iterable[str], source: str) -> int | None:
    """The place of the first of the names that the header has. An exact match goes before a loose one."""
    for name in names:
        places = [place for place, known in enumerate(header) if known == name]
        places = places or [place for place, known in enumerate(header) if fold(known) == fold(name)]
        if len(places) > 1:
            raise SemspaceError(f"{source} has {len(places)} columns named {name!r}; rename all but one")
        if places:
            return places[0]
    return None
