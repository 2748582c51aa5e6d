"""Writing tables to files. Any file is written beside its target and renamed, so none is left half made."""

import csv
import datetime
import io
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .._runtime.store import belongs_to_space
from ..errors import SemspaceError, require
from .table import Column, Table, json_bytes, plain

PathLike = str | os.PathLike[str]

# What a spreadsheet would run: a leading = + - or @, other than in a signed number or a bare dash
FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![-+]*\s*\Z|[\d.,\s]+(?:[eE][-+]?\d+)?%?\s*\Z))")
_MAYBE_FORMULA = re.compile(r"\x00\s*(?:[=@]|[-+](?![\d.]+(?:\x00|\Z)))")  # tries a whole column at once
_NUMBER = re.compile(r"-?[0-9.]{1,20}")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767


def check_target(path: PathLike, inputs: Iterable[object] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the `inputs` (those that are paths)."""
    target = Path(path)
    with suppress(FileNotFoundError, NotADirectoryError):
        target.stat()  # raises for a circle of links, which `exists` would pass over
    if target.is_dir():
        raise SemspaceError(f"{path} is a folder; give the name of a file to write")
    if not target.parent.is_dir():
        raise SemspaceError(f"cannot write {path}: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise SemspaceError(f"cannot write {path}: the folder is read-only; choose another")
    if not target.exists():
        return
    if belongs_to_space(target.resolve()):
        raise SemspaceError(f"{path} is part of a saved space, and is never overwritten; choose another name")
    if not target.is_file():
        raise SemspaceError(f"{path} is not an ordinary file; give the name of a file to write")
    for source in inputs:
        if not isinstance(source, str | os.PathLike) or not os.path.exists(source):
            continue
        if target.samefile(source) or Path(source).resolve() in target.resolve().parents:
            raise SemspaceError(f"{path} is an input, and is never overwritten; choose another name")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary path with the same ending, which takes the place of `path` if the block succeeds."""
    check_target(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(4).hex()}-{target.name[-60:]}")
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise SemspaceError(f"cannot write {path}: {error.strerror or error}; nothing was changed") from error
    except UnicodeEncodeError as error:
        raise SemspaceError(f"cannot write {path}: {error.reason}; give the text as UTF-8") from error
    finally:
        draft.unlink(missing_ok=True)


def write_table(table: Table, path: PathLike) -> None:
    """Write the table in the format that the path's extension names."""
    write = table_writer(path)
    with replacing(path) as draft:
        write(table, draft)


def table_writer(path: PathLike) -> Callable[[Table, Path], None]:
    """The writer for that extension, or an error that lists the extensions."""
    suffix = Path(path).suffix.lower()
    if suffix not in WRITERS:
        raise SemspaceError(f"cannot tell what to write to {path}; end its name in {', '.join(WRITERS)}")
    if suffix == ".parquet":
        require("pyarrow", "tables", "writing Parquet")
    return WRITERS[suffix]


def _flat(values: list[Any]) -> list[Any]:
    """A column in which each list or mapping has become text."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return " ".join(value)
        return json_bytes(value).decode()

    if set(map(type, values)).isdisjoint({list, tuple, dict}):
        return values
    return [text(value) if isinstance(value, list | tuple | dict) else value for value in values]


def guarded(values: list[Any]) -> list[Any]:
    """An apostrophe before each would-be formula: the mark by which spreadsheets know text."""
    texts = (
        values if set(map(type, values)) == {str} else [value for value in values if isinstance(value, str)]
    )
    if not _MAYBE_FORMULA.search("\0" + "\0".join(texts)):
        return values
    return ["'" + value if isinstance(value, str) and FORMULA.match(value) else value for value in values]


def _for_csv(column: Column) -> list[Any]:
    is_floats = isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind == "f"
    if is_floats and len(column) and not np.isinf(column).any():  # orjson spells them far faster than Python
        return json_bytes(np.array(column)).decode()[1:-1].replace("null", "").split(",")
    return guarded(_flat(plain(column)))


def _write_delimited(table: Table, path: Path, delimiter: str) -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    writer.writerow(guarded(list(table.columns)))
    writer.writerows(zip(*map(_for_csv, table.columns.values()), strict=True))
    text = buffer.getvalue()
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace"))


def _as_numbers(values: list[Any]) -> list[Any]:
    """A column of text as numbers, if every cell would still be spelled the same: not `007` or `2.50`."""
    texts = [value for value in values if value not in (None, "")]
    if all(isinstance(text, str) and _NUMBER.fullmatch(text) and _spelled_back(text) for text in texts):
        return [float(value) if value else None for value in values]
    return values


def _spelled_back(text: str) -> bool:
    return text.count(".") < 2 and text[-1] != "." and f"{float(text):.15g}" == text


def _write_xlsx(table: Table, path: Path) -> None:
    """The rows go on the first sheet, and each table beside them, such as quotations, on its own."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as book:
        _write_sheet(book, None, table)
        for name, extra in table.extras.items():
            if isinstance(extra, Table) and len(extra):
                _write_sheet(book, name, extra)
    path.write_bytes(buffer.getbuffer())


def _write_sheet(book: Any, title: str | None, table: Table) -> None:
    if len(table) > _XLSX_ROWS or len(table.columns) > _XLSX_COLUMNS:
        raise SemspaceError(
            f"an Excel sheet holds {_XLSX_ROWS:,} rows and {_XLSX_COLUMNS:,} columns, and this table has "
            f"{len(table):,} and {len(table.columns):,}; write .csv or .parquet"
        )
    columns = [[name, *_as_numbers(_flat(values))] for name, values in table.to_dict().items()]
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    clocks = {
        datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        datetime.time: book.add_format({"num_format": "hh:mm:ss"}),
    }
    for column, values in enumerate(columns):
        for row, value in enumerate(values):
            _write_cell(sheet, row, column, value, clocks)


def _write_cell(sheet: Any, row: int, column: int, value: Any, clocks: dict[type, Any]) -> None:
    kind = type(value)
    if (kind is float and math.isfinite(value)) or (kind is int and abs(value) < 10**15):
        sheet.write_number(row, column, value)
    elif kind is bool:
        sheet.write_boolean(row, column, value)
    elif kind in clocks:
        sheet.write_datetime(row, column, value, clocks[kind])
    elif value is not None and value != "":
        text = str(value)
        if len(text) > _XLSX_CHARACTERS:
            raise SemspaceError(
                f"row {row}, column {column + 1} has {len(text):,} characters and an Excel cell holds "
                f"{_XLSX_CHARACTERS:,}; write .csv or .parquet"
            )
        sheet.write_string(row, column, text)


def _write_parquet(table: Table, path: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    def one_type(values: list[Any]) -> list[Any]:
        kinds = set(map(type, values)) - {type(None)}
        if len(kinds) < 2 or kinds == {int, float}:
            return values
        return [None if value is None else str(value) for value in values]

    def array(column: Any) -> Any:
        if isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind in "biuf":
            return pyarrow.array(column, from_pandas=True)  # NaN becomes null
        return one_type(plain(column))

    columns = {name: array(column) for name, column in table.columns.items()}
    pyarrow.parquet.write_table(pyarrow.table(columns), path)


def _write_json(table: Table, path: Path) -> None:
    path.write_bytes(table.to_json() + b"\n")


def _write_json_lines(table: Table, path: Path) -> None:
    path.write_bytes(b"".join(json_bytes(row) + b"\n" for row in table.rows))


WRITERS: dict[str, Callable[[Table, Path], None]] = {
    ".csv": partial(_write_delimited, delimiter=","),
    ".tsv": partial(_write_delimited, delimiter="\t"),
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
}
