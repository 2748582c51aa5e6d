"""The largest eigenpairs of a Gram operator, by block Lanczos with full reorthogonalisation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import eigh

from ..disk import Stored
from ..job import Job
from ..lanes import WIDTH
from ..products import slab
from ..workers import spans
from .basis import Basis

Gram = Callable[[np.ndarray], np.ndarray]
RESOLVED = {np.dtype(np.float32): 1e-4, np.dtype(np.float64): 1e-8}
"""The smallest eigenvalue that a precision gives well, as a share of the largest."""


@dataclass
class Eigenpairs:
    """Descending values, and vectors as columns. There may be fewer than were asked for: only those that
    the precision resolves, and none past a value repeated so often that copies of it may be missing."""

    values: np.ndarray
    vectors: Stored


def is_small(side: int, k: int) -> bool:
    """Whether the Gram matrix itself is no larger than Lanczos's basis would be."""
    return side <= expected_size(k) + 2 * WIDTH


def expected_size(k: int) -> int:
    return 3 * k + 10 * WIDTH


def eigenpairs(
    gram: Gram, side: int, k: int, dtype: DTypeLike, tolerance: float, rng: np.random.Generator, job: Job
) -> Eigenpairs:
    """Stops once every wanted pair has ‖G x − λ x‖ ≤ tolerance · λ."""
    if is_small(side, k):
        return _direct(gram, side, k, dtype)
    basis = Basis(side, expected_size(k), dtype, job)
    current = slab(side, dtype)
    rng.random(out=current, dtype=current.dtype)
    current -= 0.5
    _normalise(current, basis.orthogonalise(current)[1], 0, basis, rng)
    columns: list[np.ndarray] = []
    check = _Schedule(k, tolerance)
    while basis.size + 2 * WIDTH <= side:
        basis.append(current)
        following = gram(current)
        coefficients, rest = basis.orthogonalise(following, recent=2 * WIDTH)
        columns.append(coefficients)
        job.progress("factoring", basis.size, max(check.next, basis.size))
        if basis.size >= check.next:
            values, vectors = _ritz_pairs(columns, k, dtype)
            # G Q = Q T + following · Eᵀ, so a pair's residual is `following` times its last coordinates.
            last = vectors[-WIDTH:]
            residuals = np.sqrt(np.maximum(np.einsum("ij,ij->j", last, rest @ last), 0))
            if check.passes(basis.size, float((residuals / values).max(initial=0))):
                found = _up_to_repeat(values, dtype)
                return Eigenpairs(values[:found], basis.combine(vectors[:, :found]))
        _normalise(following, rest, float(np.abs(coefficients).max()), basis, rng)
        current = following
    return _direct(gram, side, k, dtype)


class _Schedule:
    """When to test the residuals: each test costs an eigendecomposition, so guess where it will pass."""

    def __init__(self, k: int, tolerance: float) -> None:
        self.next, self._k, self._tolerance = 2 * k + 6 * WIDTH, k, tolerance

    def passes(self, size: int, residual: float) -> bool:
        if residual > self._tolerance:
            # Residuals fall about tenfold for each further half of k.
            self.next = size + max(
                WIDTH // 2, int(np.log10(residual / self._tolerance) * self._k / 2), size // 32
            )
        return residual <= self._tolerance


def _top(matrix: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The resolved ones of the k largest eigenpairs, from the upper triangle."""
    values, vectors = eigh(matrix, lower=False, driver="evd", overwrite_a=True, check_finite=False)
    found = min(k, np.count_nonzero(values > max(values[-1], 0) * RESOLVED[matrix.dtype]))
    return values[::-1][:found].astype(np.float64), vectors[:, ::-1][:, :found]


def _ritz_pairs(columns: list[np.ndarray], k: int, dtype: DTypeLike) -> tuple[np.ndarray, np.ndarray]:
    projected = np.zeros((len(columns) * WIDTH,) * 2, dtype, order="F")
    for column in columns:
        projected[: len(column), len(column) - WIDTH : len(column)] = column
    return _top(projected, k)


def _up_to_repeat(values: np.ndarray, dtype: DTypeLike) -> int:
    """A slab finds only `WIDTH` copies of a repeated value, so what follows that many cannot be trusted."""
    noise = 100 * np.finfo(dtype).eps * values[:1]
    repeated = (
        np.flatnonzero(values[: 1 - WIDTH] - values[WIDTH - 1 :] <= noise) if len(values) >= WIDTH else []
    )
    return np.count_nonzero(values >= values[repeated[0]] - noise) if len(repeated) else len(values)


def _normalise(
    block: np.ndarray, gram: np.ndarray, scale: float, basis: Basis, rng: np.random.Generator
) -> None:
    """Make a block that is orthogonal to the basis orthonormal. `scale` is its size before that.

    Directions lost in rounding, as at low rank, are replaced by random ones.
    """
    eps = np.finfo(block.dtype).eps
    while True:
        squares, directions = np.linalg.eigh(gram)
        lost = squares <= max((100 * eps * scale) ** 2, 100 * eps * squares[-1], np.finfo(block.dtype).tiny)
        basis.transform(block, directions * ~lost / np.sqrt(np.where(lost, 1, squares)))
        if not lost.any() and squares[0] > max(1e-2 * squares[-1], 1e-6 * scale**2):
            return
        block[:, lost] = rng.standard_normal((len(block), lost.sum())) / np.sqrt(len(block))
        gram, scale = basis.orthogonalise(block)[1], 1


def _direct(gram: Gram, side: int, k: int, dtype: DTypeLike) -> Eigenpairs:
    whole = np.empty((side, side), dtype, order="F")
    for columns in spans(side, WIDTH):
        unit, used = slab(side, dtype), columns.stop - columns.start
        unit[columns, :used] = np.eye(used)
        whole[:, columns] = gram(unit)[:, :used]
    values, vectors = _top(whole, k)
    return Eigenpairs(values, np.ascontiguousarray(vectors))
