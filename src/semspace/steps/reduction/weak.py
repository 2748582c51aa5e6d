"""The SVD of a matrix most of whose columns are weak, as the rare words of a large corpus are.

Lanczos pays for every column at every step, but weak columns hardly turn the factors. So it runs on the
strong columns alone, A₁ ≈ V S U₁ᵀ, and the factors of Vᵀ [A₁ A₂] then bring in the weak ones. The error that
is left in a singular value is of the order of the square of their share of its vector.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..._runtime.disk import Stored, panels
from ..._runtime.jit import kernel
from ..._runtime.job import Job
from ..._runtime.simd import WIDTH
from ..._runtime.workers import one_blas_thread, spans
from ..gram import Block, Gram
from ..slabs import halved, is_worth_halving, slab, slab_of
from ..sparse import Sparse
from ..tiles import add_gram
from .lanczos import descending, is_small
from .quick import quick_eigenpairs
from .squares import GROUPS, Squares, squares_of
from .svd import TOLERANCE, Factors, factor, make_room, require_slabs
from .tall import inner, side_by_side

WEAK = 0.04  # A weak column's squared length is under this share of the kth largest.
EACH_ROW = 0.012  # The weak columns add at most this share of it to the squared length of a typical row.
JOINTLY = 0.2  # The weak columns' own largest eigenvalue is held under this share of it.
WORTHWHILE = 0.7  # The strong columns must be fewer than this share of the matrix's shorter side.
MOST_SHARE = 0.02  # If the weak columns turn out to hold more of a vector, the whole matrix is factored.
SPARE = 16  # The weak columns may lift a later value past the kth, so at least this many more are kept.


def right_factors(cells: Sparse, k: int, *, seed: int, tolerance: float = TOLERANCE, job: Job) -> Factors:
    """`factor` with only the right side."""
    weak = weak_columns(cells, k, tolerance, job)
    if weak and (factors := _from_strong(cells, *weak, k, seed, tolerance, job)):
        return factors
    return factor(cells, k, left=False, seed=seed, tolerance=tolerance, job=job)


def weak_columns(cells: Sparse, k: int, tolerance: float, job: Job) -> tuple[np.ndarray, Squares] | None:
    """Which columns to leave out of the iteration, with the squares that chose them.

    None if they are too few, or the tolerance is tight.
    """
    if tolerance < TOLERANCE or is_small(min(cells.shape), k):
        return None
    squares = squares_of(cells, job)
    is_weak = _short_columns(cells, squares, k, job)
    return (is_weak, squares) if np.count_nonzero(~is_weak) < WORTHWHILE * min(cells.shape) else None


@kernel
def _add_overlaps(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, among: np.ndarray, out: np.ndarray
) -> None:
    """out += |A|ᵀ |A| among"""
    for row in range(len(indptr) - 1):
        start, end, total = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), np.float32(0)
        for cell in range(start, end):
            total += abs(data[cell]) * among[np.uint32(indices[cell])]
        for cell in range(start, end if total else start):
            out[np.uint32(indices[cell])] += abs(data[cell]) * total


def _short_columns(cells: Sparse, lengths: Squares, k: int, job: Job) -> np.ndarray:
    """The short columns, less those that are strong together, such as the words of one foreign passage.

    No eigenvalue of a matrix is above the largest sum of its rows' sizes (Gershgorin).
    """

    def overlaps_of(blocks: Sequence[Sparse]) -> np.ndarray:
        out = np.zeros(cells.width, np.float32)
        for block in blocks:
            _add_overlaps(*block.load(), is_short, out)
        return out

    _, squares, weighed = lengths
    order = np.argsort(squares)
    kth = squares[order[-k]]
    affordable = np.searchsorted(np.cumsum(weighed[order[:-k]]), EACH_ROW * kth * squares.sum())
    is_short = squares < min(WEAK * kth, squares[order[affordable]])
    overlaps = job.workers.local.sum(overlaps_of, cells.blocks(), GROUPS)
    return np.asarray(is_short & (overlaps < JOINTLY * kth))


def _folded(columns: slice, blocks: list[Block], vectors: Stored, height: int, half: bool) -> np.ndarray:
    """A₂ᵀ A₁ times those columns of the vectors."""
    x, out = slab_of(vectors, columns, np.float32), slab(height, np.float32)
    add_gram(blocks, halved(x) if half else x, out)
    return out[:, : columns.stop - columns.start]


def _from_strong(
    cells: Sparse, is_weak: np.ndarray, squares: Squares, k: int, seed: int, tolerance: float, job: Job
) -> Factors | None:
    """None if the weak columns matter too much after all."""
    scratch, height = job.scratch, int(is_weak.sum())
    make_room(len(cells.data), cells.width - height, job)
    gram = Gram(cells, job, ~is_weak)
    rng, spare = np.random.default_rng(seed), SPARE + -(k + SPARE) % WIDTH
    with one_blas_thread():
        first = quick_eigenpairs(gram, k, tolerance, rng, job, squares.columns[~is_weak], squares.rows, spare)
    if len(first.values) < k:
        return None
    require_slabs(job.workers.local.threads + 1, cells.width, job)
    half = is_worth_halving(gram.cells)
    fold = partial(_folded, blocks=gram.others, vectors=first.vectors, height=height, half=half)
    folded = list(map(scratch.set_aside, job.workers.map(fold, spans(len(first.values), WIDTH))))
    del gram, fold
    roots = np.sqrt(first.values)
    with one_blas_thread():
        added = inner(folded, job) / np.outer(roots, roots)
        if (added.diagonal() > MOST_SHARE * first.values).any():
            return None
        values, mixes = descending(np.diag(first.values) + added)
    s, mixes = np.sqrt(values[:k]), mixes[:, :k]
    of_strong = (mixes * roots[:, None] / s).astype(np.float32)
    of_weak = (mixes / roots[:, None] / s).astype(np.float32)
    out, before = scratch.result((cells.width, k), np.float32), np.append(0, np.cumsum(is_weak))

    def write(rows: slice) -> None:
        weak_rows = slice(before[rows.start], before[rows.stop])
        strong_rows = slice(rows.start - weak_rows.start, rows.stop - weak_rows.stop)
        panel = np.empty((rows.stop - rows.start, k), np.float32)
        panel[is_weak[rows]] = side_by_side(folded, weak_rows) @ of_weak
        panel[~is_weak[rows]] = np.asarray(first.vectors[strong_rows]) @ of_strong
        out[rows] = panel

    job.workers.local.each(write, panels(out))
    return Factors(s, None, out)
