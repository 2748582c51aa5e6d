"""Rows of CSV, TSV and their kin. The separator is found from the first rows."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..errors import SemspaceError
from ..tables.formulas import unguarded
from .cells import ABSENT, is_missing, is_number
from .files import MAX_LINE, whole_lines
from .regular_rows import RowBlock, regular_rows

Row = tuple[int, list]
"""The line on which a row starts, and its cells."""

SEPARATORS = "\t;,|"  # The most trusted comes first: a tab is seldom part of a cell, and a comma often is.
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 20
_MAX_CELL_LINES = 1_000_000
_SPACED_NAMES = re.compile(r'"[^"]*"(?:(?: "[^"]*")+\n|\n"1" )')  # as R writes by default
_QUOTED_NAMES = re.compile(r'"[^"]*"(?:[\t ,;|]"[^"]*")*\n')  # as R writes with any separator
_TRIES = 4  # A text is searched for regular rows at most this often, as a search looks at all that is left.
_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def delimited_rows(
    blocks: Iterable[bytes],
    name: str,
    is_name: Callable[[str], bool],
    *,
    spaces: bool,
    tabs: bool,
    known_separator: str | None = None,
) -> tuple[str, "Splitter | Iterator[Row]"]:
    """The separator, and every row, empty ones too.

    A file without a separator has one column, or with `spaces` is split at white space. `is_name` tells
    the names of wanted columns, and `tabs` says that the file's extension promises tabs.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    sample, texts = _sample(whole_lines(blocks, name))
    if sample and (hint := _HINT.fullmatch(sample[0])):
        separator, sample[0] = hint[1], "\n"
    elif known_separator is not None:
        separator = known_separator
    elif not sample or is_name(sample[0]):
        separator = _NO_SEPARATOR
    elif _SPACED_NAMES.match("".join(sample[:2])):
        separator = " "
    else:
        separator = max(SEPARATORS + _NO_SEPARATOR, key=lambda candidate: _fit(sample, candidate))
        if separator in ",;" and _is_punctuation(sample, separator, is_name, tabs):
            separator = _NO_SEPARATOR
    if separator == _NO_SEPARATOR and spaces:
        lines = itertools.chain(sample, (line.decode() for text in texts for line in io.BytesIO(text)))
        return " ", ((number, line.split()) for number, line in enumerate(lines, 1))
    if separator != _NO_SEPARATOR and _lacks_first_name(sample, separator):
        sample = [f'""{separator}{sample[0]}', *map(_doubled_quotes, sample[1:])]
        texts = (_doubled_quotes(text.decode()).encode() for text in texts)
    is_from_r = bool(sample and _QUOTED_NAMES.fullmatch(sample[0]))
    width = _usual_width(sample, separator)[0]
    texts = itertools.chain(["".join(sample).encode()], texts)
    return separator, Splitter(texts, separator, width, name, is_from_r)


def _is_punctuation(sample: list[str], mark: str, is_name: Callable[[str], bool], tabs: bool) -> bool:
    """Whether commas or semicolons are part of one column's cells, which Excel need not put in quotes."""
    lines = [line.strip() for line in sample if line.strip() and not line.startswith("#")]
    rows = list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    split = [row for row in rows if len(row) > 1]
    if not split or any(is_name(cell) and len(cell.strip()) > 1 for cell in split[0]):
        return False
    text = "\n".join(lines)
    is_spaced = 2 * text.count(f"{mark} ") > text.count(mark)  # as punctuation is
    is_prose = _most(any(" " in cell.strip() for cell in row) for row in split)
    numeric = [place for place in (0, -1) if _most(is_number(row[place]) for row in split[1:])]
    if len(rows[0]) > 1:
        is_ragged = len(set(map(len, rows))) > 1
        are_sentences = _most(" " in row[0] and row[0][0].isupper() and row[1][:1].islower() for row in split)
        return is_spaced and is_prose and not numeric and (tabs or is_ragged or are_sentences)
    # The first line is the one column's name, or else a title above a table.
    if all(is_number(line) or is_missing(line) for line in lines[1:]):
        return True
    is_joined = sample[1].strip() != ""
    if is_joined and " " not in lines[0] and is_prose and all(is_number(split[0][at]) for at in numeric):
        return is_spaced or not numeric
    return not numeric and (tabs or (is_spaced and (is_prose or is_joined)))


def _most(truths: Iterable[bool]) -> bool:
    counts = Counter(truths)
    return counts[True] >= max(counts[False], 1)


def _lacks_first_name(sample: list[str], separator: str) -> bool:
    """Whether R's write.table wrote this, with a name for each row and none above that column."""
    rows = csv.reader(map(_doubled_quotes, sample), delimiter=separator)
    header, *body = [row for row in rows if row] or [[]]
    body = body[:-1] if len(sample) == _SAMPLE_LINES else body  # the sample may end within a row
    if not body or not sample[0].strip() or not all(header) or {*map(len, body)} != {len(header) + 1}:
        return False
    if len({row[0] for row in body}) < len(body) or not any(row[-1].strip() for row in body):
        return False
    if all(line.startswith('"') for line in sample[:2]) and (len(header) > 1 or body[0][0] == "1"):
        return True
    # Without quote marks, a comma too many or a title would look the same.
    if separator == "," or (len(header) == 1 and " " in header[0]):
        return False
    return [row[0] for row in body[:2]] == ["1", "2"] or (len(header) > 1 and is_number(body[0][-1]))


def _doubled_quotes(line: str) -> str:
    """R puts a backslash before a quote mark within a cell."""
    return line.replace('\\"', '""')


def _sample(texts: Iterator[bytes]) -> tuple[list[str], Iterator[bytes]]:
    """The first lines, and the rest of the texts."""
    sample, size = [], 0
    for lines in map(io.BytesIO, texts):
        for line in map(bytes.decode, lines):
            sample.append(line)
            size += len(line)
            if len(sample) == _SAMPLE_LINES or size > _SAMPLE_CHARACTERS:
                return sample, filter(None, itertools.chain([lines.read()], texts))
    return sample, texts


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


def _absent(cells: list[str]) -> list[str]:
    return [ABSENT if cell == "NA" else cell for cell in cells] if "NA" in cells else cells


class Splitter:
    """Lines to rows. Only a line with a quote mark needs the csv module, which may ask for more lines.

    Once `block_width` is set, regular rows of that width come many at a time, as a `RowBlock`.
    """

    def __init__(
        self, texts: Iterator[bytes], separator: str, width: int, name: str, is_from_r: bool
    ) -> None:
        self.texts, self.separator, self.width, self.name = texts, separator, width, name
        self.is_from_r, self.block_width = is_from_r, 0
        self.is_csv = separator in ",;"  # With other separators a quote mark may be mere text.
        self.text, self.at = b"", 0  # the whole lines at hand, and how many of their bytes are done
        self.next_try = 0  # where in them a block may next start
        self.taken: list[str] = []  # the later lines of the row at hand

    def __iter__(self) -> Iterator[Any]:
        taken, number = self.taken, 1
        unquoted = self._csv if self.is_csv else self._tsv
        while self._has_lines():
            if self.at >= self.next_try and self.block_width == self.width > 1 and self.separator.isascii():
                block, height = self._block(number)
                number += height
                if block.lines:
                    yield block
                continue
            line = self._next_line()
            if self.is_from_r and '\\"' in line and self._has_escaped_quotes(line):
                line = _doubled_quotes(line)
            cells = unquoted(line, number) if '"' in line else self._split(line)
            if self.is_from_r and "NA" in cells and '"NA"' not in "".join([line, *taken]):
                cells = _absent(cells)
            yield number, list(map(unguarded, cells)) if taken or "'" in line else cells
            number += 1 + len(taken)
            taken.clear()

    def _block(self, number: int) -> tuple[RowBlock, int]:
        """The regular rows that come next, and how many lines they take."""
        text = self.text[self.at :]
        has_absent = self.is_from_r and b"NA" in text
        if has_absent:  # A row with the word NA, or with an escaped quote mark, is judged by itself.
            text = text.partition(b'"NA"')[0]
        if self.is_from_r and b"\\" in text:
            text = text.partition(b'\\"')[0]
        block, height, size = regular_rows(text, self.separator, self.width, number, self.is_csv)
        self.next_try = self.at + max(len(self.text) // _TRIES, size + 1)
        self.at += size
        if has_absent:
            block.columns[:] = map(_absent, block.columns)
        return block, height

    def _has_lines(self) -> bool:
        if self.at == len(self.text):
            self.text, self.at, self.next_try = next(self.texts, b""), 0, 0
        return bool(self.text)

    def _next_line(self) -> str:
        self._has_lines()
        start, self.at = self.at, self.text.find(b"\n", self.at) + 1 or len(self.text)
        return self.text[start : self.at].decode()

    def _give_back(self) -> None:
        """Leave the lines that were taken to be split again."""
        taken = "".join(self.taken).encode()
        self.taken.clear()
        self.at -= len(taken)
        if self.at < 0:  # Some came from earlier texts.
            self.text, self.at = taken[: -self.at] + self.text, 0

    def _has_escaped_quotes(self, line: str) -> bool:
        """Whether the line is a whole row only if a backslash escapes a quote mark."""
        return not self._is_whole(line) and self._is_whole(_doubled_quotes(line))

    def _is_whole(self, line: str) -> bool:
        try:
            return len(self._parse([line], line, strict=True)) == self.width
        except csv.Error:
            return False

    def _split(self, line: str) -> list[str]:
        return line.removesuffix("\n").split(self.separator) if line != "\n" else []

    def _is_padded(self, line: str) -> bool:
        """Whether a space stands before the quote mark that opens a cell."""
        unquoted = re.sub(f'{self.separator}(?:"[^"]*"?)+', self.separator, self.separator + line)
        return f'{self.separator} "' in unquoted

    def _parse(self, lines: Iterable[str], line: str, strict: bool) -> list[str]:
        padded = self.is_csv and ' "' in line and self._is_padded(line)
        return next(csv.reader(lines, delimiter=self.separator, skipinitialspace=padded, strict=strict))

    def _onward(self, first: str, whole_rows_stay: bool) -> Iterator[str]:
        yield first
        size = len(first)
        while line := self._next_line():
            self.taken.append(line)
            size += len(line)
            if len(self.taken) > _MAX_CELL_LINES or size > MAX_LINE:
                return
            if (
                whole_rows_stay
                and first.count(self.separator) == line.count(self.separator) == self.width - 1
            ):
                return
            yield line

    def _csv(self, line: str, number: int) -> list[str]:
        """A stray quote mark within a line is kept or dropped as Excel would, but may not swallow rows."""
        with suppress(csv.Error):
            return self._parse(self._onward(line, False), line, strict=True)
        cells = self._parse([line.removesuffix("\n") + "\n"], line, strict=False)
        if self.taken or cells[-1].endswith("\n"):
            raise SemspaceError(
                f"{self.name}, line {number:,}: a quote mark opens a cell and is not closed; "
                'put the cell in quote marks and double those inside it, as in "say ""hi"""'
            )
        return cells

    def _tsv(self, line: str, number: int) -> list[str]:
        """Quote marks may be Excel's quoting or mere text. They never join complete rows."""
        cells = self._split(line)
        if line[0] == '"' or f'{self.separator}"' in line:
            with suppress(csv.Error):
                quoted = self._parse(self._onward(line, self.width > 1), line, strict=True)
                if len(quoted) == self.width or (not self.taken and len(cells) != self.width):
                    return quoted
            self._give_back()
        return cells
