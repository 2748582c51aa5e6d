"""Pairs as people type them, and as they list them in tables."""

import os
import string
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...errors import SemspaceError, counted, some
from ...read.column_names import fold

if TYPE_CHECKING:
    from ...read.sheets import Sheet

Pair = str | Sequence[str]
"""Such as "mason:stone" or ("mason", "stone"). A longer tuple has more members."""
Members = tuple[str, ...]

LETTERS = string.ascii_lowercase
LABEL = ("label", "relation", "class")
_NAMINGS = (LETTERS[:10], *([f"{word}{n}" for n in range(1, 11)] for word in ("word", "w")), "xy")
_HEADERS = (*"abcdxy", "word1", "word2", "w1", "w2", "pair", "pair1", "pair2", "label", "relation")


def split_pair(pair: Pair) -> Members:
    words = pair.replace("：", ":").replace("::", ":").split(":") if isinstance(pair, str) else pair
    return tuple(str(word).strip() for word in words)


def parse_pair(pair: Pair, size: int) -> Members:
    """The members of a pair, or of a tuple of that size."""
    members = split_pair(pair)
    if len(members) != size or not all(members):
        example = "mason:stone" if size == 2 else ":".join(LETTERS[:size].upper())
        raise SemspaceError(
            f"{':'.join(members)[:80]!r} is not {size} words, as needed here; write them as {example}"
        )
    return members


def listed(words: Iterable[str]) -> str | None:
    """The cell that names some words, each once."""
    return ", ".join(dict.fromkeys(words)) or None


def words_in(cells: Iterable[str | None]) -> list[str]:
    """The words that such cells name, each once."""
    return list(dict.fromkeys(word for cell in cells if cell for word in cell.split(", ")))


def _named(sheet: "Sheet", count: int | None) -> list[int]:
    """The columns whose headers name them as members, such as a, b, c and d."""
    for names in _NAMINGS:
        found = [*map(sheet.find, names), None]
        if (size := found.index(None)) >= 2:
            return [sheet.index(name) for name in names[: count or size]]
    return []


def _leading(sheet: "Sheet", count: int | None) -> list[int]:
    """The first columns: those that hold "a:b" if any do, else one for each member.

    A column of row numbers, or of the colons in "a : b :: c : d", holds no members.
    """
    cells = {place: sheet.column(place) for place, name in enumerate(sheet.header) if fold(name) not in LABEL}
    columns = [place for place, column in cells.items() if any(cell.strip(":") for cell in column)]
    if len(columns) > (count or 2) and all(map(str.isdecimal, cells[columns[0]])):
        del columns[0]
    joined, members = [], 0
    for place in columns:
        pairs = [cell for cell in cells[place] if ":" in cell]
        if 2 * len(pairs) > len(sheet) and members != count:
            joined.append(place)
            members += len(split_pair(pairs[0]))
    if not joined and sheet.has_header:
        wanted = ", ".join(LETTERS[: count or 2])
        raise SemspaceError(f"{sheet.name} needs the columns {wanted}; it has {some(sheet.header, 40)}")
    return joined or columns[:count]


def _is_path(text: str) -> bool:
    return bool(os.path.splitext(text)[1]) or os.path.exists(text)


def read_pairs(
    source: Any, count: int | None = None, encoding: str | None = None
) -> tuple["Sheet", list[Members]]:
    """A table and the `count` words of each row (by default, all that it lists). An empty cell is "".

    The words are in the columns a, b and so on, or written as a:b, or come first in a table with no header.
    """
    from ...read.sheets import read_sheet

    if isinstance(source, str) and ":" in source and not _is_path(source):
        source = [source]
    if isinstance(source, Sequence) and not isinstance(source, str) and not source:
        raise SemspaceError("the list of pairs is empty; give one or more, such as mason:stone")
    sheet = read_sheet(source, header=None, columns=_HEADERS, encoding=encoding, spaces=True)
    if not len(sheet):
        raise SemspaceError(f"{sheet.name} has a header and no pairs")
    places = _named(sheet, count) or _leading(sheet, count)
    columns = [sheet.column(place) for place in places]
    rows: list[Members] = list(zip(*columns, strict=True))
    if len(columns) < (count or 2):
        rows = [sum(map(split_pair, cells), ()) for cells in rows]
    count = count or len(rows[0])
    for number, members in enumerate(rows):
        if len(members) != count and (all(members) or len(members) > count):
            raise SemspaceError(
                f"{sheet.where(number)}: found {counted(len(members), 'word')} where {count} are needed; "
                f"give the columns {', '.join(LETTERS[:count])}"
            )
    if not sheet.has_header:
        names = dict(zip(places, LETTERS if len(places) == count else ("pair", "other"), strict=False))
        sheet = replace(sheet, header=[names.get(place, name) for place, name in enumerate(sheet.header)])
    return sheet, [(*members, *[""] * (count - len(members))) for members in rows]


def read_labels(sheet: "Sheet") -> list[str]:
    """The column named as a label, or else the last."""
    named = sheet.find(*LABEL)
    taken = _named(sheet, None) or _leading(sheet, 2)
    if named is None and len(sheet.header) - 1 in taken:
        raise SemspaceError(f"{sheet.name} has no labels; add a column named label")
    return sheet.column(len(sheet.header) - 1 if named is None else named)
