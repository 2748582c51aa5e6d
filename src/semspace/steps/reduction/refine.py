"""Steps that improve word vectors after the SVD. Vectors are changed in place, a panel of rows at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..._runtime.disk import Stored, panels
from ..._runtime.job import Job
from ..compare.measures import lengths, unit
from ..matrix import Matrix
from ..products import Operator
from ..sparse import Sparse
from ..transpose import transpose
from .reduce import Reduction
from .svd import scale_columns

_NO_DIRECTION = 1e-3  # what is left of a unit vector, below which it is rounding error


def first_rows(matrix: Matrix, count: int) -> Matrix:
    count = min(count, len(matrix.rows))
    return replace(matrix, cells=matrix.cells[:count], rows=matrix.rows.take(np.arange(count)))


def fold_in(matrix: Matrix, fitted: Reduction, job: Job) -> Reduction:
    """Vectors for all rows from the SVD of the first ones, A₁: A V S^(p−1), where V = A₁ᵀ U S⁻¹."""
    if len(fitted.rows) == len(matrix.rows):
        return fitted
    assert fitted.singular_values is not None and not isinstance(fitted.vectors, Sparse)
    columns = Operator(transpose(matrix.cells[: len(fitted.rows)], job), job).times(fitted.vectors)
    basis = scale_columns(columns, fitted.singular_values**-2, job)
    return replace(fitted, rows=matrix.rows, vectors=Operator(matrix.cells, job).times(basis))


def rewrite(vectors: Stored, function: Callable[[np.ndarray, slice], np.ndarray], job: Job) -> None:
    """Replace each panel of rows by `function(panel, rows)`."""

    def step(rows: slice) -> None:
        vectors[rows] = function(np.asarray(vectors[rows]), rows)

    job.workers.local.each(step, panels(vectors))


def centre(units: Stored, weights: np.ndarray, job: Job) -> None:
    """x ← x − μ at unit length, with μ the words' weighted mean.

    What all words share then adds nothing to a cosine, between words or between texts.
    """
    shares = (weights / max(weights.sum(), 1e-30)).astype(np.float32)
    mean = sum(job.workers.local.map(lambda rows: shares[rows] @ np.asarray(units[rows]), panels(units)))

    def moved(x: np.ndarray, rows: slice) -> np.ndarray:
        centred = x - mean
        usable = (lengths(x) > 0) & (lengths(centred) > _NO_DIRECTION)
        return np.where(usable[:, None], unit(centred), x)

    rewrite(units, moved, job)


def turn(units: Stored, slabs: Sequence[Stored], strength: float, job: Job) -> None:
    """x ← x + strength · √max(0, cos(x, y)) · y / |y| at unit length, with y given as slabs of columns."""

    def turned(x: np.ndarray, rows: slice) -> np.ndarray:
        y = unit(np.hstack([np.asarray(part[rows]) for part in slabs])[:, : x.shape[1]])
        agreement = np.sqrt(np.maximum(np.einsum("ij,ij->i", x, y), 0))
        return unit(x + np.float32(strength) * agreement[:, None] * y)

    rewrite(units, turned, job)
