"""The rows of a table in any format, streamed, and the search for its header."""

import itertools
import re
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import basename
from typing import Any

from .._runtime.workers import spans
from ..errors import SemspaceError, choose, counted, warn
from . import files
from .cells import cell_text, is_missing, is_number, plain
from .column_names import fold
from .decoding import Report, decoded, warn_of_encoding
from .delimited import Row, Splitter, delimited_rows
from .files import File
from .jsonl import parse_records
from .parquet import PARQUET_MARK, parquet_rows
from .regular_rows import RowBlock
from .totals import without_totals
from .workbooks import WORKBOOK_MARKS, Worksheet, worksheets

RECORDS = (".jsonl", ".ndjson", ".json")
# Past _FREE_CELLS, records may have _MOST_GAPS empty cells for each value.
_FREE_CELLS, _MOST_GAPS = 1 << 22, 20
_BAD_NUMBER = re.compile(r"\d[.,]\d|^#\S+[!?]$|^-?inf$")  # such as "about 1.5" or #DIV/0!
_QUALTRICS = (("ResponseId", "Response ID"), ("StartDate", "Start Date"))  # a column's name, and its label
_NO_WORD = re.compile(r"[-–—]?|\(.*\)|\[.*\]")  # what a row of units has over a column of text
_LONGEST_UNIT = 30  # characters
_HEAD = 30  # rows among which the header is looked for
_SPOOLED = 16 << 20  # More JSON than this many bytes waits in a temporary file.
BLOCK_ROWS = 1 << 12  # This many rows of a table in memory become Python objects at a time.


@dataclass
class TableRows:
    """A table that is being read. Each row has a cell for every name in `header`.

    Many `rows` may come as one block, once the header has been found.
    """

    name: str
    header: list[str]
    rows: Iterator[Row | RowBlock]
    unit: str = "line"  # what the rows' numbers count
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    separator: str | None = None
    title: str = ""  # the last row above the table
    places: Sequence[int] = ()  # where a worksheet's columns stand, from 1
    head: Row | None = None  # the header's last row as it stands in a worksheet or a delimited file
    worksheet: str | None = None  # the one of a workbook's `worksheets` that is being read
    worksheets: Sequence[str] = ()


def single_rows(table: TableRows) -> Iterator[Row]:
    """Each row by itself."""
    return itertools.chain.from_iterable(
        row.rows() if isinstance(row, RowBlock) else (row,) for row in table.rows
    )


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, without importing pandas."""
    return hasattr(source, "iloc") and hasattr(source, "columns")


def frame_rows(frame: Any) -> TableRows:
    """The rows of a DataFrame. A named index is a column too."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()

    def values(series: Any) -> list[Any]:
        return list(map(plain, series.astype(object).where(series.notna(), None).tolist()))

    parts = (frame.iloc[rows] for rows in spans(len(frame), BLOCK_ROWS))
    blocks = ([values(series) for _, series in part.items()] for part in parts)
    return TableRows("the DataFrame", [str(name) for name in frame.columns], numbered_rows(blocks), "row")


def numbered_rows(blocks: Iterable[list[list[Any]]]) -> Iterator[Row]:
    """The rows, from 1, of blocks that each have a list of cells for every column."""
    return enumerate((list(row) for columns in blocks for row in zip(*columns, strict=True)), 1)


def record_rows(records: Iterable[tuple[int, dict[str, Any]]], name: str, unit: str = "line") -> TableRows:
    """Objects as rows, with a column for every key that any of them has. They are gone through twice."""
    keys: dict[str, Any] = {}
    count = values = 0
    for _, record in records:
        keys.update(record)
        count, values = count + 1, values + len(record)
    if count * len(keys) > _FREE_CELLS + _MOST_GAPS * values:
        raise SemspaceError(
            f"{name} is no table: its {count:,} records have {len(keys):,} different keys; "
            "give each the same keys"
        )
    rows = ((number, list(map(record.get, keys))) for number, record in records)
    return TableRows(name, list(keys), rows, unit)


class _SpooledRecords:
    """The records in some JSON, whose text is set aside so that it can be read again, even from a pipe."""

    def __init__(self, text: Iterable[bytes], name: str) -> None:
        from tempfile import SpooledTemporaryFile

        self._name, self._file = name, SpooledTemporaryFile(_SPOOLED)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for block in text:
            self._file.write(block)

    def __iter__(self) -> Iterator[tuple[int, dict[str, Any]]]:
        self._file.seek(0)
        return parse_records(iter(lambda: self._file.read(files.BLOCK), b""), self._name)


def file_rows(
    file: File,
    *,
    header: bool | None = True,
    columns: Sequence[str] = (),
    encoding: str | None = None,
    spaces: bool = False,
    blocks: Iterator[bytes] | None = None,
    report: Report = warn_of_encoding,
    worksheet: str | None = None,
    separator: str | None = None,
) -> TableRows:
    """The rows of a file, whose first bytes tell its format. See `read_sheet` for the options."""
    name, wanted = files.name_of(file), {fold(column) for column in columns}
    first, blocks = files.peek(blocks or files.byte_blocks(file))
    if first.startswith(PARQUET_MARK) or files.suffix_of(file) == ".parquet":
        names, cells = parquet_rows(file, blocks)
        return TableRows(name, names, enumerate(cells, 1), "row")
    if first.startswith(WORKBOOK_MARKS):
        workbook = b"".join(files.limited(blocks, name))
        return _headed(_workbook_rows(workbook, name, wanted, worksheet), header, wanted)
    text = decoded(blocks, name, encoding, report)
    if files.suffix_of(file) in RECORDS or re.match(rb'\s*\[?\s*\{\s*"', first):
        return record_rows(_SpooledRecords(text, name), name)
    tabs = files.suffix_of(file) in (".tsv", ".tab")
    separator, rows = delimited_rows(
        text, name, lambda cell: fold(cell) in wanted, spaces=spaces, tabs=tabs, known_separator=separator
    )
    table = _headed(TableRows(name, [], iter(rows), separator=separator), header, wanted)
    if isinstance(rows, Splitter):
        rows.block_width = len(table.header)
    return table


def _workbook_rows(data: bytes, name: str, wanted: set[str], worksheet: str | None) -> TableRows:
    """The rows of the named worksheet.

    By default it is the first visible one that names the most wanted columns, and is wider than one column
    if any is.
    """

    def merit(sheet: Worksheet) -> tuple[int, int]:
        named = max((_matches(cells, wanted) for _, cells in sheet.rows(_HEAD)), default=0)
        return named, min(len(sheet.places), 2)

    if not (sheets := worksheets(data, name)):
        return TableRows(name, [], iter(()), "row")
    by_name = {sheet.name.strip(): sheet for sheet in sheets}
    offered = sheets if worksheet is None else [choose("worksheet", worksheet, by_name)]
    merits = list(map(merit, offered))
    chosen = offered[merits.index(max(merits))]
    table = TableRows(name, [], chosen.rows(), "row", places=chosen.places)
    table.worksheet, table.worksheets = chosen.name.strip(), list(by_name)
    if len(offered) > 1:
        table.notes.append(f"{basename(name)}: read the sheet {chosen.name!r}, one of {len(sheets)}.")
    if merits.count(max(merits)) > 1:
        warn(f"only the sheet {chosen.name!r} of {name} was read; to read another, move it to the front")
    return table


def _filled(cells: list[Any]) -> list[int]:
    return [place for place, value in enumerate(cells) if cell_text(value).strip()]


def _matches(cells: list[Any], wanted: set[str]) -> int:
    return len(wanted.intersection(fold(cell) for cell in cells if isinstance(cell, str)))


def _is_empty(cells: list[Any]) -> bool:
    if cells == [""]:  # written as "": the one cell of a row that is there
        return False
    if cells and type(cells[0]) is str and cells[0].strip():  # most rows, found quickly
        return len(cells) == 1 and cells[0].startswith("```")  # the fence round a pasted table
    return not _filled(cells)


def _headed(table: TableRows, header: bool | None, wanted: set[str]) -> TableRows:
    """Drop empty rows and any title, and take the names of the columns."""
    rows: Iterator[Any] = (row for row in table.rows if type(row) is RowBlock or not _is_empty(row[1]))
    head = list(itertools.islice(rows, _HEAD))
    if not any(_filled(cells) for _, cells in head):
        raise SemspaceError(f"{table.name} is empty")
    start = _first_of_table([cells for _, cells in head])
    named = [_matches(cells, wanted) for _, cells in head]
    expects_header = header or (header is None and max(named) > 2)
    if (
        expects_header
        and max(named) > named[start]
        and _outranks(head, named.index(max(named)), start, max(named))
    ):
        start = named.index(max(named))
    if header is None:
        header = _is_header([cells for _, cells in head[start:]], wanted)
    if start:
        table.title = " ".join(map(cell_text, head[start - 1][1])).strip()
        table.notes.append(
            f"{basename(table.name)}: passed over the title above {table.unit} {head[start][0]}."
        )
    table.has_header = header
    if header:
        table.header = [cell_text(value) for value in head[start][1]]
        if labels := _qualtrics_labels([cells for _, cells in head[start:]]):
            warn(f"{basename(table.name)}: passed over the labels that Qualtrics puts under the header")
        table.head, body = head[start + labels], head[start + labels + 1 :]
        if _starts_with_units([cells for _, cells in body]):
            warn(
                f"{basename(table.name)}, {table.unit} {body.pop(0)[0]} has units, not data, and is left out"
            )
        table.rows = _even(itertools.chain(body, rows), len(table.header), table)
    else:
        body = head[start:] + list(rows)
        table.header = [""] * max(len(cells) for _, cells in body)
        table.rows = _even(body, len(table.header), table)
    table.rows = without_totals(table.rows, f"{basename(table.name)}, {table.unit}")
    return table


def _qualtrics_labels(head: list[list[Any]]) -> int:
    """How many rows under the header label its columns: the questions, and then in CSV their ids."""
    if len(head) > 2 and all(cell_text(cell).startswith('{"ImportId"') for cell in head[2]):
        return 2
    labelled = zip(*head[:2], strict=False) if len(head) > 1 else ()
    return int(any(tuple(map(cell_text, cells)) in _QUALTRICS for cells in labelled))


def _starts_with_units(body: list[list[Any]]) -> bool:
    """Whether the first row has labels such as "ms" over numbers, and no number or plain word of its own."""
    has_unit = False
    for first, *below in itertools.zip_longest(*body):
        text = cell_text(first).strip()
        if is_number(first) or len(text) > _LONGEST_UNIT or _BAD_NUMBER.fullmatch(text):
            return False
        known = [cell for cell in below if not is_missing(cell, among_numbers=True)]
        if len(known) > 1 and all(map(is_number, known)):
            has_unit |= text == "-" or not is_missing(text, among_numbers=True)
        elif not _NO_WORD.fullmatch(text):
            return False
    return has_unit and len(body[0]) > 1


def _first_of_table(head: list[list[Any]]) -> int:
    """The first row that is no title or comment. Those fill few cells and stop short of the last column."""
    filled = [_filled(cells) for cells in head]
    shapes = Counter((len(places), places[-1]) for places in filled if places)
    width, last = max(shapes, key=lambda shape: (shapes[shape], shape))
    for row, places in enumerate(filled):
        if not places:
            continue
        comment = cell_text(head[row][0]).startswith("# ") and (len(places) < width or width == 1)
        if not comment and (2 * len(places) > width or places[-1] >= last):
            return row
    return 0


def _outranks(head: list[Row], row: int, start: int, matches: int) -> bool:
    """Whether a later row with wanted names is the header, and not data that happens to hold one of them."""
    line, cells = head[row]
    set_apart = head[row - 1][0] < line - 1 and not any("\n" in cell_text(cell) for cell in head[row - 1][1])
    fuller = len(_filled(cells)) > len(_filled(head[start][1]))
    return matches > 1 or ((set_apart or fuller) and not any(map(is_number, cells)))


def _is_header(head: list[list[Any]], wanted: set[str]) -> bool:
    """Whether the first row holds wanted names, or holds no number and stands over a column of them."""
    numeric = [list(map(is_number, cells)) for cells in head]
    if any(numeric[0]):
        return _matches(head[0], wanted) > 2
    if _matches(head[0], wanted) > 1 or _matches(head[0], {name for name in wanted if len(name) > 1}):
        return True  # a lone "a" is just a word
    below = itertools.zip_longest(*numeric[1:], fillvalue=False)
    texts = [cell_text(value).strip().lower() for value in head[0]]
    names = {
        place
        for place, text in enumerate(texts)
        if not is_missing(text, among_numbers=True) and not _BAD_NUMBER.search(text)
    }
    return any(place in names and 2 * sum(column) > len(column) for place, column in enumerate(below))


def _even(rows: Iterable[Row | RowBlock], width: int, table: TableRows) -> Iterator[Row | RowBlock]:
    for row in rows:
        if isinstance(row, RowBlock):
            yield row
            continue
        number, cells = row
        if len(cells) != width:
            if _filled(cells[width:]):
                raise SemspaceError(
                    f"{table.name}, {table.unit} {number:,} has {counted(len(cells), 'cell')} and the "
                    f"header {width}; put quote marks round any cell that holds the separator"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        yield number, cells
