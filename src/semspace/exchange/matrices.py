"""Reading vectors from a table, or from a matrix saved by R, as LSAfun's spaces are."""

import io
import itertools
import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..errors import SemspaceError, require, some
from ..read.cells import cell_text, is_missing, is_number, read_numbers
from ..read.column_names import find_column
from ..read.delimited import Row
from ..read.rows import TableRows, single_rows
from .word2vec import VectorBatch

_BATCH = 1024  # rows


def table_parts(table: TableRows) -> Iterator[VectorBatch]:
    """A row for each word. The words are the column `word`, or else the first; the rest are numbers."""
    rows = single_rows(table)
    batch = list(itertools.islice(rows, _BATCH))
    used = [
        place
        for place, name in enumerate(table.header)
        if name.strip() or any(cell_text(cells[place]).strip() for _, cells in batch)
    ]
    if len(used) < 2:
        raise SemspaceError(f"{table.name} has one column; vectors need a word and then its numbers")
    key = find_column(table.header, ["word"], table.name) or used[0]
    places = [place for place in used if place != key]
    names = [table.header[place] for place in places]
    counting = [[str(start + step) for step in range(len(names))] for start in (0, 1)]
    if all(map(is_number, names)) and names not in counting:  # there was no header
        batch.insert(0, (1, table.header))
    keys = [cell_text(cells[key]) for _, cells in batch[:3]]
    if all(map(is_number, keys)) and not all(map(str.isdigit, keys)):
        raise SemspaceError(f"{table.name} has no words; put them in the first column, or name theirs 'word'")
    first = batch[:1]  # goes with each batch, since its cells may show the decimal mark
    while batch:
        words = [cell_text(cells[key]).strip() for _, cells in batch]
        if "" in words:
            where = f"{table.name}, {table.unit} {batch[words.index('')][0]:,}"
            raise SemspaceError(f"{where} has no word; fill it in or remove the row")
        yield words, _numbers(table, first + batch, places).reshape(-1, len(places))[1:]
        batch = list(itertools.islice(rows, _BATCH))


def _numbers(table: TableRows, rows: list[Row], places: list[int]) -> np.ndarray:
    """The rows' cells end to end, read as one column is. A missing number is NaN."""
    cells = [row[place] for _, row in rows for place in places]
    with suppress(TypeError, ValueError):  # numbers as programs write them
        return np.fromiter(map(float, cells), np.float64, len(cells))

    def where(cell: int) -> str:
        return f"{table.name}, {table.unit} {rows[cell // len(places)][0]:,}"

    numbers = read_numbers(cells, where)
    for cell in np.flatnonzero(np.isnan(numbers)).tolist():
        if not is_missing(cells[cell], among_numbers=True):
            raise SemspaceError(
                f"{where(cell)}: {cell_text(cells[cell])[:40]!r} is not a number as in -1234.5; "
                "give each word one in every other column"
            )
    return numbers


def r_parts(data: bytes, name: str, encoding: str | None = None) -> Iterator[VectorBatch]:
    """The one matrix or data frame of an .rda or .rds file. Its row names are the words."""
    rdata = require("rdata", "rda", "reading R's files")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of R classes, such as textmatrix, that are read as plain
            warnings.filterwarnings("error", "Exception while decoding")
            parsed = rdata.parser.parse_file(
                io.BytesIO(data), extension=".rda" if data[:2] == b"RD" else ".rds"
            )
            saved = rdata.conversion.convert(parsed, default_encoding=encoding or "utf-8")
    except UserWarning:
        raise SemspaceError(
            f"the words in {name} are not {encoding or 'UTF-8'}; name their encoding with --encoding"
        ) from None
    except Exception as error:  # the parser has no error of its own
        raise SemspaceError(
            f"{name} is cut short, or is not an R data file ({error}); copy it again"
        ) from error
    objects = saved if isinstance(saved, dict) else {name: saved}
    matrices = {key: value for key, value in objects.items() if getattr(value, "ndim", 0) == 2}
    if len(matrices) != 1:
        held = some(matrices) if matrices else "none"
        raise SemspaceError(f"{name} must hold one matrix and holds {held}; in R, save() that one alone")
    (matrix,) = matrices.values()
    frame = matrix.to_pandas() if hasattr(matrix, "to_pandas") else matrix
    if not hasattr(frame, "index") or frame.index.dtype.kind in "iuf":
        raise SemspaceError(f"the matrix in {name} has no row names; in R, set rownames() to the words")
    try:
        vectors = frame.to_numpy(np.float32, na_value=np.nan)
    except (TypeError, ValueError):
        raise SemspaceError(
            f"the matrix in {name} holds more than numbers; keep the words as its row names"
        ) from None
    yield [str(word) for word in frame.index], vectors
