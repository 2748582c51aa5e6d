"""A table as people save it, held in memory: the one way in for sheets, test sets and the like."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from .._runtime.workers import spans
from ..errors import SemspaceError, some, warn
from ..tables.table import Column, Table
from ..tables.values import plain
from . import files
from .cells import Absent, cell_text, is_missing, read_numbers
from .column_names import find_column
from .files import Upload
from .regular_rows import RowBlock
from .rows import BLOCK_ROWS, TableRows, file_rows, frame_rows, is_frame, numbered_rows, record_rows

__all__ = ["Sheet", "Upload", "read_sheet"]

_FREE_EMPTY_ROWS = 1000


@dataclass
class Sheet:
    """A table's cells as they were saved, by column. A column is named by its header or its place from 0."""

    name: str
    header: list[str]
    cells: list[list[Any]]
    lines: list[int]  # where each row stands in the file
    unit: str
    has_header: bool
    notes: list[str]
    separator: str | None = None
    title: str = ""
    places: list[int] | None = None  # where each column stands in the file, from 1, if it came from one
    gaps: Sequence[int] = ()  # for each row, the number of empty rows just above it in the file
    worksheet: str | None = None  # the one of a workbook's `worksheets` that this is
    worksheets: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *names: str) -> int | None:
        """The place of the first of these columns that is there, whatever its case and spacing."""
        return find_column(self.header, names, self.name)

    def index(self, column: str | int) -> int:
        """The place of a column that must be there."""
        if isinstance(column, str):
            return need_column(self.header, column, self.name)
        if column >= len(self.header):
            raise SemspaceError(f"{self.name} needs {column + 1} columns and has {len(self.header)}")
        return column

    def named(self, name: str | int) -> int:
        """The place of the column that a user means: by its name or, failing that, its number in the file."""
        name = str(name)
        if not name.isdecimal() or self.find(name) is not None:
            return self.index(name)
        places = self.places or range(1, len(self.header) + 1)
        if int(name) not in places:
            raise SemspaceError(
                f"{self.name} has nothing in column {name}; its columns are numbered {some(map(str, places))}"
            )
        return places.index(int(name))

    def column(self, column: str | int) -> list[str]:
        """The cells as text without stray spaces. `null`, `NA` and `007` are words; missing is ""."""
        values = self.cells[self.index(column)]
        return [value.strip() if type(value) is str else _text(value) for value in values]

    def numbers(self, column: str | int) -> np.ndarray:
        """The cells as float64, with a decimal point or a decimal comma. Empty and `NA` are NaN."""
        cells = self.cells[self.index(column)]
        numbers = read_numbers(cells, self.where)
        for row in np.flatnonzero(~np.isfinite(numbers)).tolist():
            if not is_missing(cells[row], among_numbers=True):
                raise SemspaceError(
                    f"{self.where(row)}: {cell_text(cells[row]).strip()!r} in the column "
                    f"{self.header[self.index(column)]!r} is not a number; mend it or empty the cell"
                )
        return numbers

    def where(self, row: int) -> str:
        """The file and line of a row (from 0), to start a message with."""
        return f"{self.name}, {self.unit} {self.lines[row]:,}"

    def table(self, added: Mapping[str, Column] | None = None, **extras: Any) -> Table:
        """The sheet cell for cell, then the added columns. One whose name is taken becomes `name_2`.

        The file's empty rows are put back, so that the result can be pasted beside it.
        """
        columns: dict[str, Column] = {}
        for name, values in zip(self.header, self.cells, strict=True):
            columns[_free(name, columns, exact=True)] = values
        for name, column in (added or {}).items():
            free = _free(name, columns, exact=False)
            if free != name:
                warn(f"{self.name} has a column {name!r} of its own, so the new one is {free!r}")
            columns[free] = column
        if sum(self.gaps) > _FREE_EMPTY_ROWS + 3 * len(self):
            warn(f"{self.name} is mostly empty rows. They are left out, so do not paste the result beside it")
        elif any(self.gaps):
            rows = np.arange(len(self)) + np.cumsum(self.gaps)
            columns = {name: spread(column, rows, rows[-1] + 1) for name, column in columns.items()}
        return Table(columns, **extras)


def read_sheet(
    source: Any,
    *,
    header: bool | None = True,
    columns: Sequence[str | None] = (),
    encoding: str | None = None,
    spaces: bool = False,
    most_cells: int | None = None,
    worksheet: str | None = None,
    separator: str | None = None,
) -> Sheet:
    """Read CSV, TSV, a workbook, Parquet or JSON Lines, without its title and its empty rows.

    `source` is a path, "-", an `Upload`, a DataFrame, a `Table`, a dict of columns, or a list of dicts or
    of tuples. `columns` are names that the caller will look for: they help to find the header and the
    worksheet. With `header=None` the first row is a header if it holds one of them or stands over numbers.
    Without a header the columns are "column 1" and so on. `spaces` lets white space separate the cells.
    A file is refused as soon as it passes `most_cells`. The `worksheet` of a workbook and the `separator` of
    a text file are found by themselves unless they are given.
    """
    if isinstance(source, Sheet):
        return source
    if isinstance(source, Table | Mapping):
        given = (source if isinstance(source, Table) else Table(source)).to_dict()
        lines = list(range(1, len(next(iter(given.values()), ())) + 1))
        return Sheet("the table", list(map(str, given)), list(given.values()), lines, "row", True, [])
    if _is_file(source):
        table = file_rows(
            source,
            header=header,
            columns=[name for name in columns if name],
            encoding=encoding,
            spaces=spaces,
            blocks=files.limited(files.byte_blocks(source), files.name_of(source)),
            worksheet=worksheet,
            separator=separator,
        )
    else:
        table = table_rows(source)
    lines, cells = _by_column(table, most_cells)
    kept = [at for at, name in enumerate(table.header) if name.strip() or any(map(cell_text, cells[at]))]
    places = [table.places[at] if table.places else at + 1 for at in kept]
    names = [table.header[at] for at in kept] if table.has_header else [f"column {n}" for n in places]
    return Sheet(
        table.name,
        names,
        [cells[at] for at in kept],
        lines,
        unit=table.unit,
        has_header=table.has_header,
        notes=table.notes,
        separator=table.separator,
        title=table.title,
        places=places,
        gaps=_gaps(table, lines, cells),
        worksheet=table.worksheet,
        worksheets=table.worksheets,
    )


def _is_file(source: Any) -> bool:
    return isinstance(source, str | Upload) or hasattr(source, "__fspath__")


def table_rows(source: Any, columns: Sequence[str] = (), encoding: str | None = None) -> TableRows:
    """The rows of a source that `read_sheet` takes, streamed, so that a file may be of any size."""
    if _is_file(source):
        return file_rows(source, columns=columns, encoding=encoding)
    if isinstance(source, Table | Mapping):
        table = source if isinstance(source, Table) else Table(source)
        blocks = (list(table[rows].to_dict().values()) for rows in spans(len(table), BLOCK_ROWS))
        return TableRows("the table", list(map(str, table.columns)), numbered_rows(blocks), "row")
    return frame_rows(source) if is_frame(source) else _listed_rows(source)


def added_column(table: Table, name: str) -> Any:
    """A column that `Sheet.table` added, which has a number after its name if the sheet had one so named."""
    return table[[each for each in table.columns if re.fullmatch(rf"{name}(_\d+)?", each)][-1]]


def _text(value: Any) -> str:
    return "" if isinstance(value, Absent) else cell_text(value).strip()


def _gaps(table: TableRows, lines: list[int], columns: list[list[Any]]) -> list[int]:
    """The number of empty rows above each row. In a delimited file a row may take several lines."""
    if not lines or (table.has_header and table.head is None):  # records, whose lines are not rows
        return []
    first, names = table.head or (lines[0] - 1, [])
    if lines[-1] - first == len(lines):
        return []
    gaps = np.diff([first, *lines]) - 1
    if table.separator is not None:
        gaps[0] -= "".join(names).count("\n")
        tall = np.flatnonzero(gaps[1:])  # Only these rows can hold a line's end.
        for cells in columns:
            gaps[tall + 1] -= np.array([cells[row].count("\n") for row in tall.tolist()], int)
        between = gaps if table.has_header else gaps[1:]
        if len(between) > 1 and (between == 1).all():  # doubled line ends, as scripts leave on Windows
            return []
    return gaps.tolist()


def spread(column: Column, rows: np.ndarray, length: int) -> Column:
    """A column of that length with these cells in those rows, and the others missing."""
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        numbers = np.full(length, np.nan, column.dtype)
        numbers[rows] = column
        return numbers
    cells = dict(zip(rows.tolist(), plain(column), strict=True))
    return [cells.get(row) for row in range(length)]


def column_blocks(
    table: TableRows, most_cells: int | None = None
) -> Iterator[tuple[Sequence[int], Iterable[Sequence[Any]]]]:
    """The lines and the columns of some rows at a time. The table is refused once it passes `most_cells`."""
    count = 0
    for lines, columns in _blocks(table):
        count += len(lines)
        if most_cells is not None and count * len(table.header) > most_cells:
            raise SemspaceError(f"{table.name} has over {most_cells:,} cells; split it")
        yield lines, columns


def _blocks(table: TableRows) -> Iterator[tuple[Sequence[int], Iterable[Sequence[Any]]]]:
    """Single rows go a few at a time, as many live lists slow the garbage collector."""
    for kind, rows in itertools.groupby(table.rows, type):
        if kind is RowBlock:
            yield from cast("Iterator[RowBlock]", rows)
        while batch := list(itertools.islice(rows, 256)):
            numbers, cells = zip(*batch, strict=True)
            yield numbers, zip(*cells, strict=True)


def _by_column(table: TableRows, most_cells: int | None) -> tuple[list[int], list[list[Any]]]:
    lines: list[int] = []
    columns: list[list[Any]] = [[] for _ in table.header]
    for numbers, found in column_blocks(table, most_cells):
        lines += numbers
        for column, cells in zip(columns, found, strict=True):
            column += cells
    return lines, columns


def _listed_rows(source: Any) -> TableRows:
    items = list(source)
    if all(isinstance(item, Mapping) for item in items):
        return record_rows(list(enumerate(items, 1)), "the table", "row")
    rows = [[item] if isinstance(item, str) else list(item) for item in items]
    width = max(map(len, rows))
    padded = (row + [None] * (width - len(row)) for row in rows)
    return TableRows("the table", [""] * width, enumerate(padded, 1), "row", has_header=False)


def need_column(header: Sequence[str], name: str, source: str) -> int:
    """The place of the column, or an error that lists the columns."""
    place = find_column(header, [name], source)
    if place is None:
        listed = some((repr(known[:40]) for known in header), limit=40)
        raise SemspaceError(f"{source} has no column {name!r}; its columns are {listed}")
    return place


def _free(name: str, taken: Iterable[str], *, exact: bool) -> str:
    known = taken if exact else {other.strip().casefold() for other in taken}
    candidate, count = name, 1
    while (candidate if exact else candidate.casefold()) in known:
        count += 1
        candidate = f"{name}_{count}"
    return candidate
