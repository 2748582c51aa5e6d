"""Counts to weights, on any kind of matrix.

A weighting is called once with the margins of the rows and of the columns, and returns the rule for cells:
`rule(counts, row, column)` over arrays of counts and of their row and column numbers.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from .._runtime.job import Job
from ..errors import SemspaceError, at_least, check_options, choose
from .bm25 import bm25_damping, bm25_idf
from .margins import Margins, margins
from .matrix import Matrix
from .sparse import Sparse

Rule = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
Weighting = Callable[[Margins, Margins], Rule]
_ROW_MARGINS = WeakKeyDictionary[Matrix, Margins]()
_CACHED_CELLS = 1 << 18  # A rule's temporary arrays for this many cells stay in cache.


def _single(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)


def _inverse(values: np.ndarray) -> np.ndarray:
    return _single(np.divide(1, values, out=np.zeros(len(values)), where=values > 0))


def raw(rows: Margins, columns: Margins) -> Rule:
    """f"""
    return lambda f, row, column: f


def binary(rows: Margins, columns: Margins) -> Rule:
    """1"""
    return lambda f, row, column: np.ones_like(f)


def log(rows: Margins, columns: Margins) -> Rule:
    """log(1 + f)"""
    return lambda f, row, column: np.log1p(f)


def entropy_weights(rows: Margins) -> np.ndarray:
    """1 − H / log N: 1 for a word in one passage, 0 for a word spread evenly over all N."""
    weights = 1 - rows.entropy / np.log(max(rows.across, 2))
    return _single(np.where(weights > 1e-6, weights, 0))


def inverse_entropy_weights(rows: Margins) -> np.ndarray:
    """1 / H, or 0 for a word in one passage."""
    return _inverse(rows.entropy)


def text_weights(rows: Margins, sparse: bool) -> np.ndarray:
    """A word's default weight in a text. Squared for dense vectors, where common words drown the topic."""
    return entropy_weights(rows) ** (1 if sparse else 2)


def topic_weights(rows: Margins) -> np.ndarray:
    """For vectors that say nothing of topic by their length: the entropy weight cubed, times the root of the
    share of a word's tokens that repeat it within a passage, as the words of a topic do."""
    return _single(entropy_weights(rows) ** 3 * np.sqrt((rows.total - rows.cells + 1) * _inverse(rows.total)))


def log_entropy(rows: Margins, columns: Margins) -> Rule:
    """log(1 + f) (1 − H / log N)"""
    weights = entropy_weights(rows)
    return lambda f, row, column: np.log1p(f) * weights.take(row)


def inverse_entropy(rows: Margins, columns: Margins) -> Rule:
    """log(1 + f) / H (Landauer & Dumais 1997). A row of one cell has no entropy, and gets no weight."""
    weights = inverse_entropy_weights(rows)
    return lambda f, row, column: np.log1p(f) * weights.take(row)


def tf_idf(rows: Margins, columns: Margins) -> Rule:
    """f log(N / df). `weight` then scales each column to unit length."""
    idf = _single(np.log(rows.across / np.maximum(rows.cells, 1)))
    return lambda f, row, column: f * idf.take(row)


def bm25(rows: Margins, columns: Margins, *, k1: float = 1.5, b: float = 0.75) -> Rule:
    """log(1 + (N − df + ½) / (df + ½)) f (k1 + 1) / (f + k1 (1 − b + b length / mean length))"""
    at_least(0, k1=k1, b=b)
    idf = _single(bm25_idf(rows.cells, rows.across) * (k1 + 1))
    damping = bm25_damping(columns.total * rows.across / columns.total.sum(), k1, b)
    return lambda f, row, column: idf.take(row) * f / (f + damping.take(column))


def ppmi(
    rows: Margins, columns: Margins, *, smoothing: float = 0.75, shift: float = 1, discount: bool = False
) -> Rule:
    """max(0, log(p(c | w) / p(c)) − log shift), where p(c) ∝ count(c)^smoothing (Levy et al. 2015).

    `discount` multiplies by f / (f + 1) · m / (m + 1), m the smaller of the two totals (Pantel & Lin 2002).
    """
    at_least(0, smoothing=smoothing)
    at_least(1e-6, shift=shift)
    contexts = columns.total**smoothing
    per_row, per_column = _inverse(rows.total), _inverse(contexts * shift / contexts.sum())
    row_totals, column_totals = _single(rows.total), _single(columns.total)

    def rule(f: np.ndarray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
        weights = np.maximum(np.log(f * per_row.take(row) * per_column.take(column)), 0)
        if discount:
            smaller = np.minimum(row_totals.take(row), column_totals.take(column))
            weights *= f / (f + 1) * smaller / (smaller + 1)
        return weights

    return rule


def unit_columns(rows: Margins, columns: Margins) -> Rule:
    """Scales each column to unit length."""
    scales = _inverse(columns.length)
    return lambda f, row, column: f * scales.take(column)


WEIGHTINGS: dict[str, Callable[..., Rule]] = {
    "raw": raw,
    "binary": binary,
    "log": log,
    "tf-idf": tf_idf,
    "log-entropy": log_entropy,
    "inverse-entropy": inverse_entropy,
    "bm25": bm25,
    "ppmi": ppmi,
}


def _weights(block: Sparse, rule: Rule, by_column: bool) -> np.ndarray:
    indptr, indices, counts = block.load()
    lines = np.repeat(np.arange(block.rows.start, block.rows.stop), np.diff(indptr))
    row, column = (indices, lines) if by_column else (lines, indices)
    return rule(counts.astype(np.float32, copy=False), row, column).astype(np.float32, copy=False)


def apply_rule(block: Sparse, rule: Rule, by_column: bool = False) -> Sparse:
    """The weights of a block of cells, less those that come out as zero."""
    return block.with_data(_weights(block, rule, by_column))


def matrix_margins(matrix: Matrix, job: Job) -> tuple[Margins, Margins]:
    """The margins of the rows and of the columns, whichever way the cells are stored."""
    first, second = margins(matrix.cells, job)
    rows, columns = (second, first) if matrix.by_column else (first, second)
    _ROW_MARGINS[matrix] = rows
    return rows, columns


def row_margins(matrix: Matrix, job: Job) -> Margins:
    """A build asks again for the margins of its words, so they are kept as long as their matrix."""
    return _ROW_MARGINS.get(matrix) or matrix_margins(matrix, job)[0]


def reweigh(matrix: Matrix, rule: Rule, job: Job) -> Matrix:
    """The matrix with `rule` applied to every cell."""
    cells = matrix.cells
    data = job.scratch.result(cells.data.shape, np.float32)

    def has_no_zero(block: Sparse) -> bool:
        weights, start = (
            _weights(block, rule, matrix.by_column),
            cells.indptr[block.first_row - cells.first_row],
        )
        data[start : start + len(weights)] = weights
        return bool(weights.all())

    # Most rules keep every cell, and then only the values are new. One that does not shows it at once.
    if all(job.local.map("weighting", has_no_zero, cells.blocks(_CACHED_CELLS))):
        return replace(matrix, cells=replace(cells, data=data))
    apply = partial(apply_rule, rule=rule, by_column=matrix.by_column)
    blocks = job.local.map("weighting", apply, cells.blocks(_CACHED_CELLS))
    return replace(matrix, cells=Sparse.stack(blocks, cells.width, np.float32, job.scratch))


def weight(
    counts: Matrix,
    weighting: str | Weighting = "log-entropy",
    *,
    normalise: bool | None = None,
    min_weight: float = 0,
    job: Job | None = None,
    **options: float,
) -> Matrix:
    """Weigh the cells of a matrix of counts.

    Parameters
    ----------
    counts
        From `term_document`, `word_context` or `pair_pattern`.
    weighting
        A name such as ppmi, or your own function.
    normalise
        Scale the columns to unit length, as tf-idf does by default.
    min_weight
        Drop weights below this.
    job
        The threads, memory and progress to work with.
    options
        The weighting's own: smoothing, shift and discount for ppmi, and k1 and b for bm25.

    Returns
    -------
    Matrix
        The weights, in the same shape.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> semspace.weight(semspace.term_document(corpus), "ppmi").shape
    (6, 4)
    """
    job = job or Job()
    function = choose("weighting", weighting, WEIGHTINGS) if isinstance(weighting, str) else weighting
    check_options(function, options, f"the weighting {getattr(function, '__name__', 'given')}")
    weighted = reweigh(counts, function(*matrix_margins(counts, job), **options), job)
    if weighting == "tf-idf" if normalise is None else normalise:
        weighted = reweigh(weighted, unit_columns(*matrix_margins(weighted, job)), job)
    if min_weight > 0:
        weighted = reweigh(weighted, lambda f, row, column: f * (np.abs(f) >= min_weight), job)
    if not len(weighted.cells.data):
        raise SemspaceError(
            "every weight is zero, as when all passages are alike; give more varied text, "
            "or change --unit, --weighting or --min-weight"
        )
    return weighted
