"""Similarities for a sheet of stimuli: the same rows back, with new columns."""

import os
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from .._runtime.progress import Progress, silent, tracked
from .._runtime.workers import Workers, spans
from ..errors import SemspaceError, at_least, checks_keywords, counted, refuse_unused, some, warn
from ..read.sheets import Sheet
from ..read.sources import TableSource
from ..spaces.space import Space
from ..spaces.texts import TEXT_MEASURES, find_text_measure
from ..steps.compare.measures import lengths, paired
from ..tables.table import Column, Table
from .cells import Cells, unknown_column
from .chance import Chance
from .context import contextual, tell_empty_contexts
from .methods import score_methods
from .sheets import read_items
from .sources import texts_sheet

Name = str | int
MATRIX_CELLS = 25_000_000
_LABEL = 40  # A text of up to this many characters can head its own column in a matrix.


@checks_keywords
def score(
    space: Space,
    sheet: "TableSource | Table | Sheet",
    *,
    a: Name | None = None,
    b: Name | None = None,
    against: str | None = None,
    matrix: bool = False,
    id: Name | None = None,
    context_a: Name | None = None,
    context_b: Name | None = None,
    measure: str = "cosine",
    header: bool = True,
    lines: bool = False,
    encoding: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Table:
    """Give a sheet back with the similarity of two of its columns, whose cells are words or whole texts.

    Parameters
    ----------
    space
        Any space with word vectors.
    sheet
        A file, a folder of texts, a DataFrame, a dict of columns or a list of pairs.
    a
        A column, by its name or its number from 1.
    b
        The column to compare it with.
    against
        Compare every cell of `a` with this text.
    matrix
        Compare every cell of `a` with every other, or with every cell of `b`.
    id
        The column that names each row. A matrix then has a column for each row, under that name.
    context_a
        The column of the sentences or passages that colour the words of `a`.
    context_b
        The same for `b`.
    measure
        cosine, dot, euclidean, jaccard or jensen-shannon; or for texts overlap, hybrid or mean-cosine.
    header
        Whether the first row names the columns.
    lines
        The input is plain text with one item on each line.
    encoding
        The file's encoding, where it is not found by itself.
    seed
        For the random pairs behind the percentile.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Table
        The sheet cell for cell, plus `similarity` and the other columns that docs/experiments.md
        describes. The extra `methods` is a paragraph for a paper.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})
    >>> semspace.score(space, {"prime": ["cat"], "target": ["dog"]}, a="prime", b="target")[0].similarity
    0.8
    """
    find_text_measure(measure)
    at_least(0, seed=seed)
    if against is not None and (b is not None or matrix):
        raise SemspaceError("--against takes the place of --b and --matrix; give only one of them")
    if not matrix:
        refuse_unused(score, "without --matrix", id=id)
    if matrix and (context_a is not None or context_b is not None):
        raise SemspaceError("a matrix compares cells without their contexts; leave out one or the other")
    if measure in TEXT_MEASURES and (context_a is not None or context_b is not None):
        raise SemspaceError(f"--measure {measure} compares cells without their contexts; leave one out")
    if lines or (isinstance(sheet, str | os.PathLike) and os.path.isdir(sheet)):
        refuse_unused(score, "on plain text", header=header)
        table, a = texts_sheet(sheet, lines=lines, encoding=encoding), "text" if a is None else a
    else:
        names = [name for name in (a, b, id, context_a, context_b) if isinstance(name, str)]
        table = read_items(sheet, header=header, columns=names, encoding=encoding)

    def column(name: Name) -> list[str]:
        return table.column(table.named(name))

    a, b = _columns(table, a, b, lone=matrix or against is not None)
    first = column(a)
    second = column(b) if b is not None else first if against is None else [against] * len(table)
    has_contexts = context_a is not None or context_b is not None
    has_percentiles = not (matrix or has_contexts)
    methods = score_methods(measure, has_percentiles=has_percentiles, has_contexts=has_contexts, seed=seed)
    if matrix:
        return table.table(_matrix(space, table, first, second, measure, id), methods=methods)
    if against is not None:
        space.similarity(against, against, measure=measure if measure in TEXT_MEASURES else "cosine")
    both = Cells(space, first + second)
    left, right = (
        _Side(both.part(rows), None if context is None else Cells(space, column(context)))
        for rows, context in ((slice(len(table)), context_a), (slice(len(table), None), context_b))
    )
    return table.table(
        _compare(space, left, right, measure, seed, progress, against is not None), methods=methods
    )


def _columns(table: Sheet, a: Name | None, b: Name | None, *, lone: bool) -> tuple[Name, Name | None]:
    """Columns may go unnamed where they are called a and b, or where nothing is called anything."""
    if a is None and b is None:
        if not table.has_header:
            return table.header[0], None if lone else table.header[table.index(1)]
        if table.find("a") is not None and (lone or table.find("b") is not None):
            return "a", None if lone else "b"
    if a is None or (b is None and not lone):
        options = "--a" if lone else "--a and --b"
        listed = some((repr(name[:40]) for name in table.header), 40)
        raise SemspaceError(f"say what to compare with {options}; the columns of {table.name} are {listed}")
    return a, b


@dataclass
class _Side:
    """One side of every comparison, and its contexts if it has any."""

    cells: Cells
    contexts: Cells | None

    def vectors(self, rows: slice) -> tuple[Any, np.ndarray]:
        """The vectors to compare, and the lengths of the cells' own."""
        own = self.cells.vectors(rows)
        return own if self.contexts is None else contextual(self.cells, self.contexts, rows), lengths(own)


def _compare(
    space: Space, a: _Side, b: _Side, measure: str, seed: int, progress: Progress, shared_b: bool
) -> dict[str, Column]:
    def block(rows: slice) -> np.ndarray:
        (left, left_lengths), (right, right_lengths) = a.vectors(rows), b.vectors(rows)
        if has_contexts:
            values = paired(left, right, measure)
        else:
            values = texts.paired(a.cells.places[rows], b.cells.places[rows], measure, (left, right))
        return np.array([values, left_lengths, right_lengths], np.float32)

    count, texts = len(a.cells), a.cells.distinct
    has_contexts = a.contexts is not None or b.contexts is not None
    texts.prepare(measure)
    blocks = spans(count, 128 if space.is_sparse else 1024)
    parts = tracked(Workers().map(block, blocks), "scoring", len(blocks), progress)
    values, lengths_a, lengths_b = np.hstack([np.empty((3, 0), np.float32), *parts])
    columns: dict[str, Column] = {find_text_measure(measure).column: values}
    if not has_contexts:
        columns["percentile"] = Chance(space, measure, seed).percentiles(values, a.cells.sizes, b.cells.sizes)
    facts: dict[str, tuple[Any, ...]] = {
        "frequency": (a.cells.frequencies, b.cells.frequencies),
        "vector_length": tuple(np.where(sizes > 0, sizes, np.nan) for sizes in (lengths_a, lengths_b)),
        "coverage": (a.cells.coverage, b.cells.coverage),
    }
    for name, (left, right) in facts.items():
        columns |= {f"{name}_a": left, f"{name}_b": right}
    named = [a.cells, a.contexts, None if shared_b else b.cells, b.contexts]
    columns["unknown"] = unknown_column(count, *(cells.unknown for cells in named if cells is not None))
    _tell_missing(np.isnan(values))
    tell_empty_contexts(a.contexts, b.contexts)
    return columns


def _matrix(
    space: Space, table: Sheet, first: list[str], second: list[str], measure: str, id: Name | None
) -> dict[str, Column]:
    if id is not None:
        headings = _by_id(table, second, table.named(id))
    elif max(map(len, second), default=0) <= _LABEL:
        headings = _by_cell(table, second)
    elif (place := table.find("id")) is not None:
        headings = _by_id(table, second, place)
    else:
        rows = zip(table.lines, second, strict=True)
        headings = {f"{table.unit} {line}": text for line, text in rows if text}
    targets = list(headings.values())
    if len(first) * len(targets) > MATRIX_CELLS:
        raise SemspaceError(
            f"a matrix of {len(first):,} by {len(targets):,} is over the limit of {MATRIX_CELLS:,} cells; "
            "split the sheet"
        )
    both = Cells(space, first + targets)
    left, right = both.part(slice(len(first))), both.part(slice(len(first), None))
    values = both.distinct.crossed(left.places, right.places, measure)
    if second is not first and right.unknown:
        warn(f"not in this space: {some(dict.fromkeys(chain(*right.unknown.values())), 20)}")
    columns: dict[str, Column] = {"unknown": unknown_column(len(left), left.unknown)}
    columns |= zip(headings, values.T, strict=True)
    _tell_missing((left.masses == 0) & np.isnan(values).all(axis=1))
    return columns


def _by_cell(table: Sheet, cells: list[str]) -> dict[str, str]:
    """Each distinct cell under itself as its heading."""
    firsts: dict[str, int] = {}
    for row, cell in enumerate(cells):
        firsts.setdefault(cell, row)
    return _headed(table, cells, {row: cell for cell, row in firsts.items() if cell})


def _by_id(table: Sheet, cells: list[str], place: int) -> dict[str, str]:
    """Each row's cell under the row's id."""
    return _headed(table, cells, {row: id for row, id in enumerate(table.column(place)) if cells[row]})


def _headed(table: Sheet, cells: list[str], names: dict[int, str]) -> dict[str, str]:
    """The cells of some rows by those rows' names. A name that is empty or taken gets its row's number."""
    headings, taken = {}, {"", "unknown", *(name.strip().casefold() for name in table.header)}
    for row, name in names.items():
        heading = f"{name} ({table.unit} {table.lines[row]})".strip() if name.casefold() in taken else name
        taken.add(heading.casefold())
        headings[heading] = cells[row]
    return headings


def _tell_missing(missing: np.ndarray) -> None:
    if missing.any():
        warn(
            f"{missing.sum():,} of {counted(len(missing), 'row')} {'has' if missing.sum() == 1 else 'have'} "
            "no score: a cell is empty, or the column 'unknown' names its words"
        )
