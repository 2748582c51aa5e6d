"""The row of totals or means that people put under a table."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..errors import SemspaceError, warn
from .cells import cell_text, is_number, read_numbers
from .delimited import Row
from .regular_rows import RowBlock

_LABEL = re.compile(
    r"(?:grand |overall )?(?:totals?|sum|mean|average|avg|summe|gesamt|mittelwert|totale|totaal|moyenne"
    r"|promedio|suma|итого|合计|合計)\s*:?",
    re.IGNORECASE,
)
_CHECKED = 5000  # rows that are kept to check a sum against
_MANY = 500  # A block with more rows has short ones, which take little memory as they are.
_SHORT = 30  # characters; a longer cell is neither a label nor a number


def without_totals(rows: Iterator[Row | RowBlock], place: str) -> Iterator[Row | RowBlock]:
    """The rows, less a last one that sums up the others. `place` is the file and the word for a row."""
    above: list[Sequence[Any]] = []
    last: Row | None = None
    for row in rows:
        if last is not None:
            if len(above) < _CHECKED:
                above.append(_shortened(last[1]))
            yield last
        if not isinstance(row, RowBlock):
            last = row
            continue
        last = row.lines[-1], [column.pop() for column in row.columns]
        block = RowBlock(row.lines[:-1], row.columns)
        tops = itertools.islice(zip(*block.columns, strict=True), _CHECKED - len(above))
        above += tops if len(block.lines) > _MANY else map(_shortened, tops)
        if block.lines:
            yield block
    if last is not None and len(above) > 1 and _sums_up(last[1], map(_shortened, above)):
        warn(f"{place} {last[0]:,} sums up the rows above it, and is left out")
    elif last is not None:
        yield last


def _shortened(cells: Sequence[Any]) -> list[Any]:
    return [cell[:_SHORT] if type(cell) is str else cell for cell in cells]


def _sums_up(cells: list[Any], above: Iterable[Sequence[Any]]) -> bool:
    """A label such as Total and else only numbers. As total is a word too, the row must also show it:
    by a gap where every other row has text, or by a number that is its column's sum or mean.
    """
    texts = [cell_text(cell).strip() for cell in cells]
    words = [text for text in texts if text and not is_number(text) and not text.startswith("=")]
    if len(words) != 1 or not _LABEL.fullmatch(words[0]):
        return False
    for cell, text, column in zip(cells, texts, zip(*above, strict=True), strict=True):
        if not text and all(cell_text(other).strip() and not is_number(other) for other in column):
            return True
        if text.upper().startswith(("=SUM(", "=AVERAGE(", "=SUBTOTAL(")):
            return True
        with suppress(SemspaceError):
            *numbers, value = read_numbers([*column, cell], str).tolist()
            known = [number for number in numbers if math.isfinite(number)]
            summaries = [sum(known), sum(known) / len(known)] if len(set(known)) > 1 else []
            if value not in known and np.isclose(summaries, value, rtol=0, atol=0.0051).any():
                return True
    return False
