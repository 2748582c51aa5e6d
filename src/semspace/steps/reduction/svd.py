"""The truncated singular value decomposition of a sparse matrix."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..._runtime.disk import Stored, panels
from ..._runtime.job import Job
from ..._runtime.simd import WIDTH
from ..._runtime.workers import one_blas_thread
from ...errors import SemspaceError, at_least, checks_keywords, warn
from ...steps.sparse import Vectors
from ..gram import Gram, gram_slabs
from ..matrix import Matrix
from ..products import Operator
from ..slabs import is_worth_halving
from ..sparse import Sparse
from ..transpose import transpose
from .lanczos import ROUGH, Eigenpairs, eigenpairs, is_small
from .quick import quick_eigenpairs
from .squares import squares_of

TOLERANCE = 1e-2
LEAST_TOLERANCE = 1e-7
LEAST_SINGLE = 1e-5  # A smaller tolerance needs double precision.


@dataclass
class Factors:
    """A ≈ U diag(s) Vᵀ, with one row of `left` (U) for each row of A and of `right` (V) for each column."""

    s: np.ndarray
    left: Stored | None
    right: Stored | None


@checks_keywords
def svd(
    matrix: "Matrix | Vectors", k: int, *, seed: int = 0, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The largest singular values of a matrix, with their vectors.

    Parameters
    ----------
    matrix
        A SciPy sparse matrix, a dense array or a `Matrix`.
    k
        How many to find. A number above the rank is capped, with a warning.
    seed
        For the starting vectors.
    tolerance
        It stops when each triplet has ‖Aᵀu − s v‖ and ‖A v − s u‖ within this share of s.

    Returns
    -------
    tuple
        U (m × k), s (descending) and Vᵀ (k × n). The largest entry of each column of U is positive.

    Examples
    --------
    >>> import numpy as np
    >>> u, s, vt = semspace.svd(np.diag([3.0, 2.0, 1.0]), 2)
    >>> s.round().tolist()
    [3.0, 2.0]
    """
    if not isinstance(k, int | np.integer):
        raise SemspaceError(f"k must be a whole number, not {k!r}")
    cells, dtype = _checked(matrix.to_scipy() if hasattr(matrix, "to_scipy") else matrix)
    # A power of two brings the cells near 1 exactly, so that their squares neither overflow nor vanish.
    scale = np.ldexp(1.0, np.frexp(np.abs(cells.data).max(initial=0))[1] - 1)
    cells = replace(cells, data=np.asarray(cells.data) / dtype.type(scale))
    job = Job()
    factors = factor(cells, k, seed=seed, tolerance=tolerance, quick=False, job=job)
    left, right = np.asarray(factors.left, dtype), np.asarray(factors.right, dtype)
    signs = column_signs(left, job)
    left *= signs
    right *= signs
    if len(factors.s) < k:
        warn(f"asked for {k} dimensions, but the matrix has rank {len(factors.s)}")
    return left, (factors.s * scale).astype(dtype), right.T


def _checked(matrix: Any) -> tuple[Sparse, np.dtype]:
    if not hasattr(matrix, "tocsr"):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind not in "biuf":
        raise SemspaceError(f"svd needs a matrix of real numbers, not {matrix.dtype} of shape {matrix.shape}")
    dtype = np.dtype(np.float32 if matrix.dtype.kind == "f" and matrix.dtype.itemsize <= 4 else np.float64)
    cells = Sparse.from_scipy(matrix.astype(dtype, copy=False))
    if not np.isfinite(cells.data).all():
        raise SemspaceError("the matrix holds NaN or infinite values; replace them before the SVD")
    return cells, dtype


def column_signs(vectors: Stored, job: Job) -> np.ndarray:
    """±1 for each column, so that its entry of largest size becomes positive."""

    def extremes(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        part = np.asarray(vectors[rows])
        return part.max(axis=0), part.min(axis=0)

    high, low = np.zeros((2, vectors.shape[1]))
    for highest, lowest in job.workers.local.map(extremes, panels(vectors)):
        high, low = np.maximum(high, highest), np.minimum(low, lowest)
    return np.where(high >= -low * (1 - 1e-5), 1, -1).astype(vectors.dtype)


def scale_columns(vectors: Stored, scales: np.ndarray, job: Job) -> Stored:
    """Each column times its scale, as float32: in place, if it is that already."""
    out = vectors if vectors.dtype == np.float32 else job.scratch.empty(vectors.shape, np.float32)
    scales = scales.astype(vectors.dtype)

    def step(rows: slice) -> None:
        out[rows] = np.asarray(vectors[rows]) * scales

    job.workers.local.each(step, panels(vectors))
    return out


def factor(
    cells: Sparse,
    k: int,
    *,
    left: bool = True,
    right: bool = True,
    seed: int = 0,
    tolerance: float = TOLERANCE,
    quick: bool = True,
    job: Job,
) -> Factors:
    """`svd` on blocks, for cells of moderate size, with only the sides asked for and signs left free.

    `quick` allows the short cuts of `quick_eigenpairs`, unless the tolerance is tighter than the usual one.
    """
    at_least(1, dims=k)
    at_least(LEAST_TOLERANCE, tolerance=tolerance)
    # The basis has a coordinate for each column, so make the columns the shorter side.
    if len(cells) < cells.width:
        flipped = factor(
            transpose(cells, job),
            k,
            left=right,
            right=left,
            seed=seed,
            tolerance=tolerance,
            quick=quick,
            job=job,
        )
        return Factors(flipped.s, flipped.right, flipped.left)
    make_room(len(cells.data), cells.width, job)
    with one_blas_thread():  # After each small eigenproblem, BLAS's idle threads would spin against ours.
        pairs = _gram_eigenpairs(
            cells, min(k, cells.width), tolerance, quick, np.random.default_rng(seed), job
        )
    s = np.sqrt(pairs.values)
    other = None
    if left:
        half = quick and tolerance >= ROUGH and is_worth_halving(len(cells.data))
        other = Operator(cells, job).times(pairs.vectors, half=half) if len(s) else np.empty((len(cells), 0))
        job.workers.local.each(partial(_divide, other, s.astype(other.dtype)), panels(other))
        if len(s) and s[0] > 1e3 * s[-1]:  # Dividing by a tiny s has magnified traces of the first columns.
            other, triangle = np.linalg.qr(other)
            other *= np.sign(triangle.diagonal())
    return Factors(s, other, pairs.vectors if right else None)


def make_room(cells: int, width: int, job: Job) -> None:
    """Keep memory for the slabs of an SVD with that many cells and columns, or refuse it."""
    require_slabs(2 + gram_slabs(cells, width, job.workers), width, job)


def require_slabs(count: int, width: int, job: Job) -> None:
    job.scratch.require(count * WIDTH * 4 * width, f"an SVD over {width:,} words", "raise --min-count")


def _divide(vectors: Stored, s: np.ndarray, rows: slice) -> None:
    vectors[rows] = np.asarray(vectors[rows]) / s


def _gram_eigenpairs(
    cells: Sparse, k: int, tolerance: float, quick: bool, rng: np.random.Generator, job: Job
) -> Eigenpairs:
    """Single precision where it resolves all k. Otherwise double, in rounds: each round's vectors are
    projected out of the operator, which brings the next, smaller values into range."""
    side, gram = cells.width, Gram(cells, job)
    if tolerance >= LEAST_SINGLE and not is_small(side, k):
        if quick and tolerance >= TOLERANCE:
            squares = squares_of(cells, job)
            pairs = quick_eigenpairs(gram, k, tolerance, rng, job, squares.columns, squares.rows)
        else:
            pairs = eigenpairs(gram, side, k, np.float32, tolerance, rng, job)
        if len(pairs.values) == k:
            return pairs
    values, vectors = np.empty(0), np.empty((side, 0))
    while len(values) < k:
        deflated = partial(_deflated, gram, vectors)
        pairs = eigenpairs(deflated, side, k - len(values), np.float64, tolerance / 10, rng, job)
        new = _without(vectors, np.asarray(pairs.vectors))
        real = _above_rounding(cells, np.sqrt(pairs.values), new, job)
        values, vectors = np.concatenate([values, pairs.values[:real]]), np.hstack([vectors, new[:, :real]])
        if real < max(len(pairs.values), 1):
            break
    order = np.argsort(-values, kind="stable")
    return Eigenpairs(values[order], np.ascontiguousarray(vectors[:, order]))


def _without(known: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.asarray(x - known @ (known.T @ x))


def _deflated(gram: Gram, known: np.ndarray, x: np.ndarray) -> np.ndarray:
    return _without(known, gram(_without(known, x)))


def _above_rounding(cells: Sparse, s: np.ndarray, v: np.ndarray, job: Job) -> int:
    """How many of the singular values are evidence of rank, not of rounding in our sums or the cells."""
    norm = np.sqrt(sum(np.square(block.load()[2], dtype=np.float64).sum() for block in cells.blocks()))
    real = s > norm * np.sqrt(len(cells) + 100) * 10 * np.finfo(np.float64).eps
    eps = np.finfo(np.result_type(cells.data.dtype, np.float32)).eps
    # Rounding each cell moves s by up to eps |u|ᵀ|A||v|: for a badly scaled matrix, far less than eps ‖A‖.
    if len(doubts := np.flatnonzero(real & (s <= eps * norm))):
        u = np.asarray(Operator(cells, job).times(v[:, doubts])) / s[doubts]
        sizes = Operator(replace(cells, data=np.abs(cells.data)), job.local).times(np.abs(v[:, doubts]))
        real[doubts] = s[doubts] > eps * np.einsum("ij,ij->j", np.abs(u), sizes)
    return int(np.cumprod(real).sum())
