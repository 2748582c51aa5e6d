"""A few thousand rows of a delimited file at once, by column, as far as none of them needs care.

A row is regular if it has the table's width, and its quote marks stand around whole cells and are doubled
within those, as in RFC 4180. All others are left to `Splitter`. NumPy finds the cells, since loading Numba
takes longer than reading most sheets does.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..tables.formulas import unguarded

_NEWLINE, _QUOTE, _SPACE, _APOSTROPHE = b"\n\" '"
_END, _DROPPED = b"\0\xff"  # These are put where a cell ends, and over a quote mark that is no part of one.


class RowBlock(NamedTuple):
    """Rows of one width: the line on which each starts, and the cells of each column."""

    lines: Sequence[int]
    columns: list[list[str]]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return zip(self.lines, map(list, zip(*self.columns, strict=True)), strict=True)


def regular_rows(
    text: bytes, separator: str, width: int, first_line: int, is_csv: bool
) -> tuple[RowBlock, int, int]:
    """The regular rows that the text starts with, less the blank ones, and the lines and bytes they take.

    Only where `is_csv` may a quoted cell hold a line's end.
    """
    codes = np.frombuffer(text.partition(bytes([_END]))[0], np.uint8).copy()
    marks = np.flatnonzero((codes == ord(separator)) | (codes == _NEWLINE) | (codes == _QUOTE))
    kinds = codes.take(marks)
    is_end, quoting = _cell_ends(codes, marks, kinds, ord(separator), is_csv)
    newlines, ends = np.flatnonzero(kinds == _NEWLINE), marks.compress(is_end)
    heights = np.flatnonzero(is_end.take(newlines)) + 1  # the lines up to each row's end
    row_ends, expected = marks.take(newlines.take(heights - 1)), ends[width - 1 :: width]
    count = min(len(row_ends), len(expected))
    if not (count := int(np.append(row_ends[:count] != expected[:count], True).argmax())):
        return RowBlock([], []), 0, 0
    ends, height = ends[: count * width], int(heights[count - 1])
    codes[ends], codes[quoting] = _END, _DROPPED
    codes = codes[: ends[-1] + 1]
    cells = _cells(codes, ends)
    columns = [cells[place::width] for place in range(width)]
    lines: Sequence[int] = range(first_line, first_line + count)
    if height > count:
        lines = [first_line, *(first_line + heights[: count - 1]).tolist()]
    return _without_blank_rows(RowBlock(lines, columns)), height, len(codes)


def _cell_ends(
    codes: np.ndarray, marks: np.ndarray, kinds: np.ndarray, separator: int, is_csv: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Which marks end a cell, up to the first odd quoting, and where the quote marks are that are no text."""
    quotes = marks.compress(is_quote := kinds == _QUOTE)
    before, after = np.where(quotes, codes.take(quotes - 1), _NEWLINE), codes.take(quotes + 1, mode="clip")
    opens, closes = ((side == separator) | (side == _NEWLINE) for side in (before, after))
    if not (opens.any() or (is_csv and _SPACE in before)):
        return ~is_quote, quotes[:0]
    is_within = np.logical_xor.accumulate(is_quote)
    faults = [
        quotes[::2][~(opens | (before == _QUOTE))[::2]],
        quotes[1::2][~(closes | (after == _QUOTE))[1::2]],
        marks[:0] if is_csv else marks[is_within & (kinds == _NEWLINE)],
    ]
    is_end = ~(is_within | is_quote)
    is_end[marks.searchsorted(np.concatenate(faults).min(initial=len(codes))) :] = False
    return is_end, np.append(quotes[::2][opens[::2]], quotes[1::2])


def _cells(codes: np.ndarray, ends: np.ndarray) -> list[str]:
    cells = codes[:-1].tobytes().replace(bytes([_DROPPED]), b"").decode().split(chr(_END))
    apostrophes = np.flatnonzero(codes == _APOSTROPHE)
    before = codes.take(apostrophes - 1)  # Before the first byte comes the last, which is an end.
    is_first = (before == _END) | (before == _DROPPED)
    for place in set(ends.searchsorted(apostrophes[is_first]).tolist()):
        cells[place] = unguarded(cells[place])
    return cells


def _without_blank_rows(block: RowBlock) -> RowBlock:
    if all(map(str.strip, block.columns[0])):
        return block
    kept = list(map(str.strip, map("".join, zip(*block.columns, strict=True))))
    return RowBlock(
        list(compress(block.lines, kept)), [list(compress(cells, kept)) for cells in block.columns]
    )
