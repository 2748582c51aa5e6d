"""The rows of a table in any format, streamed, and the search for its header."""

import io
import itertools
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import basename
from typing import Any

from ..errors import SemspaceError, require, warn
from . import files
from .cells import cell_text, is_missing, is_number, plain
from .delimited import Row, delimited_rows
from .files import File
from .formulas import uncalculated

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_MARK = b"PAR1\x15"
_MAX_WORKBOOK = 2 << 30  # bytes of XML in a workbook
_HEAD = 30  # rows among which the header is looked for


@dataclass
class TableRows:
    """A table that is being read. Each row has a cell for every name in `header`."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    unit: str = "line"  # what the rows' numbers count
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    separator: str | None = None
    title: str = ""  # the last row above the table
    margin: int = 0  # a worksheet's empty columns to the left of the cells


def fold(name: str) -> str:
    """A column's name without what people vary: case, width, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, without importing pandas."""
    return hasattr(source, "iloc") and hasattr(source, "columns")


def frame_rows(frame: Any) -> TableRows:
    """The rows of a DataFrame. A named index is a column too."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    series = [frame.iloc[:, column] for column in range(frame.shape[1])]
    columns = [values.astype(object).where(values.notna(), None).tolist() for values in series]
    columns = [[plain(value) for value in column] for column in columns]
    rows = enumerate(map(list, zip(*columns, strict=True)), 1)
    return TableRows("the DataFrame", [str(name) for name in frame.columns], rows, "row")


def record_rows(records: Iterable[tuple[int, dict[str, Any]]], name: str, unit: str = "line") -> TableRows:
    """Objects as rows, with a column for every key that any of them has."""
    records = list(records)
    header = list(dict.fromkeys(key for _, record in records for key in record))
    rows = ((number, [record.get(key) for key in header]) for number, record in records)
    return TableRows(name, header, rows, unit)


def file_rows(
    file: File,
    *,
    header: bool | None = True,
    columns: Sequence[str] = (),
    encoding: str | None = None,
    spaces: bool = False,
    blocks: Iterator[bytes] | None = None,
) -> TableRows:
    """The rows of a file, whose first bytes tell its format. See `read_sheet` for the options."""
    name, wanted = files.name_of(file), {fold(column) for column in columns}
    first, blocks = files.peek(blocks or files.byte_blocks(file))
    if first.startswith(PARQUET_MARK) or files.suffix_of(file) == ".parquet":
        return _parquet_rows(file, blocks)
    if first.startswith(WORKBOOK_MARKS):
        return _headed(_workbook_rows(b"".join(files.limited(blocks, name)), name, wanted), header, wanted)
    text = files.decoded(blocks, name, encoding)
    if files.suffix_of(file) in (".jsonl", ".ndjson", ".json") or re.match(rb'\s*\[?\s*\{\s*"', first):
        return record_rows(files.parse_records(files.limited(text, name), name), name)
    separator, rows = delimited_rows(text, name, spaces=spaces, is_name=lambda line: fold(line) in wanted)
    return _headed(TableRows(name, [], rows, separator=separator), header, wanted)


def _parquet_rows(file: File, blocks: Iterator[bytes]) -> TableRows:
    arrow, name = require("pyarrow", "tables", "reading Parquet"), files.name_of(file)
    from pyarrow.parquet import ParquetFile

    def damaged(error: Exception) -> SemspaceError:
        return SemspaceError(f"{name} is not a whole Parquet file ({str(error).strip()}); copy it again")

    def rows() -> Iterator[list[Any]]:
        try:
            for batch in parquet.iter_batches(batch_size=512, use_threads=False):
                yield from map(list, zip(*(column.to_pylist() for column in batch.columns), strict=True))
        except (arrow.ArrowException, OSError) as error:
            raise damaged(error) from None

    in_place = not isinstance(file, files.Upload) and name.lower().endswith(".parquet")
    try:
        source = file if in_place else io.BytesIO(b"".join(files.limited(blocks, name)))
        parquet = ParquetFile(source, buffer_size=files.BLOCK, pre_buffer=False)
    except (arrow.ArrowException, OSError) as error:
        raise damaged(error) from None
    return TableRows(name, parquet.schema_arrow.names, enumerate(rows(), 1), "row")


def unzipped_size(data: bytes) -> int:
    """The bytes in a zip archive, such as a workbook; 0 for anything else."""
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile:
        return 0


def _workbook_rows(data: bytes, name: str, wanted: set[str]) -> TableRows:
    """The first visible sheet that names the most wanted columns, and is wider than one column if any is."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def merit(sheet: Any) -> tuple[int, int]:
        named = max((_matches(row, wanted) for row in sheet.to_python(nrows=_HEAD)), default=0)
        return named, min(sheet.width, 2)

    try:
        if unzipped_size(data) > _MAX_WORKBOOK:
            raise SemspaceError(f"{name} unpacks to over {_MAX_WORKBOOK >> 30} GB; save it as CSV")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise SemspaceError(
            f"{name} cannot be read as a workbook ({error}); save it as .xlsx or CSV"
        ) from None
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        return TableRows(name, [], iter(()), "row")
    chosen = max(sheets, key=merit)
    notes = (
        [f"{basename(name)}: read the sheet {chosen.name!r}, one of {len(sheets)}."]
        if len(sheets) > 1
        else []
    )
    if sum(merit(sheet) == merit(chosen) for sheet in sheets) > 1:
        warn(f"only the sheet {chosen.name!r} of {name} was read; to read another, move it to the front")
    top, left = chosen.start or (0, 0)
    grid = chosen.to_python()
    for (row, column), formula in uncalculated(data, chosen.name).items():
        if 0 <= row - top < len(grid) and 0 <= column - left < len(grid[0]):
            grid[row - top][column - left] = formula
    rows = ([_workbook_cell(value) for value in row] for row in grid)
    return TableRows(name, [], enumerate(rows, top + 1), "row", notes=notes, margin=left)


def _workbook_cell(value: Any) -> Any:
    """Workbooks store every number as a float, and an empty cell comes as ""."""
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return None if value == "" else value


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
    rows = (row for row in table.rows if not _is_empty(row[1]))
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
        table.rows = _even(itertools.chain(head[start + 1 :], rows), len(table.header), table)
    else:
        body = head[start:] + list(rows)
        table.header = [""] * max(len(cells) for _, cells in body)
        table.rows = _even(body, len(table.header), table)
    return table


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
        if not is_missing(text, among_numbers=True) and not re.search(r"\d[.,]\d", text)
    }
    return any(place in names and 2 * sum(column) > len(column) for place, column in enumerate(below))


def _even(rows: Iterable[Row], width: int, table: TableRows) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) != width:
            if _filled(cells[width:]):
                raise SemspaceError(
                    f"{table.name}, {table.unit} {number:,} has {len(cells)} cells and the header {width}; "
                    "put quote marks round any cell that holds the separator"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        yield number, cells
