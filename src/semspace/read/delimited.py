"""Rows of CSV, TSV and their kin. The separator is found from the first rows."""

import csv
import itertools
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from ..errors import SemspaceError
from ..writing import FORMULA
from .files import MAX_LINE, split_lines

Row = tuple[int, list]
"""The line on which a row starts, and its cells."""

SEPARATORS = "\t;,|"  # in order of trust: a tab is seldom part of a cell, and a comma often
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 20
_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def delimited_rows(
    blocks: Iterable[bytes], name: str, *, spaces: bool = False, is_name: Callable[[str], bool] | None = None
) -> tuple[str, Iterator[Row]]:
    """The separator, and every row, empty ones too.

    A file without a separator has one column, or with `spaces` is split at white space. So has one whose
    whole first line `is_name` of a wanted column.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines: Iterator[str] = map(bytes.decode, split_lines(blocks, name))
    sample = _sample(lines)
    if sample and (hint := _HINT.fullmatch(sample[0])):
        separator, sample[0] = hint[1], "\n"
    elif sample and is_name and is_name(sample[0]):
        separator = _NO_SEPARATOR
    else:
        separator = max(SEPARATORS + _NO_SEPARATOR, key=lambda candidate: _fit(sample, candidate))
    lines = itertools.chain(sample, lines)
    if separator == _NO_SEPARATOR and spaces:
        return " ", ((number, line.split()) for number, line in enumerate(lines, 1))
    if separator in ("\t", "|", _NO_SEPARATOR):
        return separator, _loosely_quoted(lines, separator, _usual_width(sample, separator)[0])
    return separator, _quoted(lines, separator, name)


def _sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) == _SAMPLE_LINES or size > _SAMPLE_CHARACTERS:
            break
    return sample


def _usual_width(sample: list[str], separator: str) -> tuple[int, Counter[int]]:
    """The commonest number of cells in rows that have several, and the count of rows of each width."""
    rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if row and (len(row) > 1 or not row[0].startswith("#")))
    return max((width for width in widths if width > 1), key=widths.__getitem__, default=1), widths


def _fit(sample: list[str], separator: str) -> float:
    """The share of rows that the separator cuts alike; below zero if it leaves most rows whole."""
    if separator == _NO_SEPARATOR:
        return 0
    width, widths = _usual_width(sample, separator)
    return widths[width] / widths.total() if 2 * widths[1] < widths.total() else -1


def _unguarded(cells: list[str]) -> list[str]:
    """Without the apostrophe that keeps a cell such as `=1+1` text in the files that we write."""
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell for cell in cells]


def _quoted(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    """CSV. A stray quote mark within a line is kept or dropped as Excel would, but may not swallow rows."""
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(taken) > 1:
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            elif '"' in taken[0] or f"{separator} " in taken[0] or taken[0][0] == " ":
                cells = _as_written(taken[0], separator, cells)
            yield number, _unguarded(cells) if "'" in taken[0] or len(taken) > 1 else cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise SemspaceError(
            f"{name}, line {number:,}: a quote mark opens a cell and is not closed; "
            'put the cell in quote marks and double those inside it, as in "say ""hi"""'
        ) from None


def _as_written(line: str, separator: str, cells: list[str]) -> list[str]:
    """The cells with their leading spaces, which are skipped only to reach an opening quote mark."""
    if f'{separator} "' in line or line.startswith(' "'):
        return cells
    exact = next(csv.reader([line], delimiter=separator))
    return exact if len(exact) == len(cells) else cells


def _loosely_quoted(lines: Iterable[str], separator: str, width: int) -> Iterator[Row]:
    """TSV, where quote marks may be Excel's quoting or mere text. They never join complete rows."""
    source, ahead, number = iter(lines), deque[str](), 1

    def following(first: str, taken: list[str]) -> Iterator[str]:
        yield first
        while line := ahead.popleft() if ahead else next(source, ""):
            taken.append(line)
            if width > 1 and first.count(separator) == line.count(separator) == width - 1:
                return
            yield line

    while line := ahead.popleft() if ahead else next(source, ""):
        cells = line.removesuffix("\n").split(separator) if line != "\n" else []
        taken: list[str] = []
        if line[0] == '"' or f'{separator}"' in line:
            try:
                quoted = next(csv.reader(following(line, taken), delimiter=separator, strict=True))
                if len(quoted) == width or (not taken and len(cells) != width):
                    cells = quoted
                else:
                    raise csv.Error
            except csv.Error:
                ahead.extendleft(reversed(taken))
                taken.clear()
        yield number, _unguarded(cells) if "'" in line else cells
        number += 1 + len(taken)
