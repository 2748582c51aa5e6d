"""Reading vectors from a table, or from a matrix saved by R, as LSAfun's spaces are."""

import io
import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import SemspaceError, require, some
from ..read.rows import Rows, cell_text, is_number
from ..read.sheets import find_column
from .word2vec import Part

_BATCH = 1024  # rows


def table_parts(table: Rows) -> Iterator[Part]:
    """A row for each word. The words are the column `word`, or else the first; the rest are numbers."""
    place = find_column(table.header, ["word"], table.name) or 0
    rows, others = table.rows, table.header[:place] + table.header[place + 1 :]
    if not others:
        raise SemspaceError(f"{table.name} has one column; vectors need a word and then its numbers")
    counting = [[str(start + step) for step in range(len(others))] for start in (0, 1)]
    if all(map(is_number, others)) and others not in counting:  # there was no header
        rows = itertools.chain([(1, table.header)], rows)
    while batch := list(itertools.islice(rows, _BATCH)):
        vectors = np.empty((len(batch), len(others)), np.float32)
        for vector, (number, cells) in zip(vectors, batch, strict=True):
            vector[:] = _numbers(cells[:place] + cells[place + 1 :], f"{table.name}, {table.unit} {number:,}")
        yield [cell_text(cells[place]).strip() for _, cells in batch], vectors


def _numbers(cells: list[Any], where: str) -> list[float]:
    try:
        return [float(cell.replace(",", ".") if type(cell) is str else cell) for cell in cells]
    except (TypeError, ValueError):
        bad = next((cell for cell in cells if not is_number(cell)), cells[0])
        raise SemspaceError(
            f"{where}: {cell_text(bad)[:40]!r} is not a number; give each word a number in every column"
        ) from None


def r_parts(data: bytes, name: str, encoding: str | None = None) -> Iterator[Part]:
    """The one matrix or data frame of an .rda or .rds file. Its row names are the words."""
    rdata = require("rdata", "rda", "reading R's files")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter(
                "ignore"
            )  # of R classes, such as textmatrix, that are read as plain matrices
            parsed = rdata.parser.parse_file(
                io.BytesIO(data), extension=".rda" if data[:2] == b"RD" else ".rds"
            )
            saved = rdata.conversion.convert(parsed, default_encoding=encoding or "utf-8")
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
