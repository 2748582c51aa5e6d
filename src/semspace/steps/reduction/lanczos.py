"""The largest eigenpairs of a Gram operator, by block Lanczos with reorthogonalisation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ..._runtime.disk import Stored
from ..._runtime.job import Job
from ..._runtime.simd import WIDTH
from ..._runtime.workers import spans
from ..slabs import slab
from .basis import Basis

Product = Callable[[np.ndarray], np.ndarray]
RESOLVED = {np.dtype(np.float32): 1e-4, np.dtype(np.float64): 1e-6}
"""The smallest eigenvalue that a precision gives well, as a share of the largest."""
BLUR = 5e-4  # Equal eigenvalues may come out this far apart, after products in half precision.
ROUGH = 0.05  # From this tolerance on, the fewest vectors are about enough.


@dataclass
class Eigenpairs:
    """Descending values, and vectors as columns. There may be fewer than were asked for: only those that
    the precision resolves, and none past a value repeated so often that copies of it may be missing."""

    values: np.ndarray
    vectors: Stored


def _fewest(k: int) -> int:
    """How many vectors even a rough answer takes."""
    return max(2 * k // WIDTH + 5, 12) * WIDTH


def is_small(side: int, k: int) -> bool:
    """Whether the Gram matrix itself takes no more products than Lanczos would."""
    return side <= 2 * _fewest(k)


def eigenpairs(
    gram: Product,
    side: int,
    k: int,
    dtype: DTypeLike,
    tolerance: float,
    rng: np.random.Generator,
    job: Job,
    *,
    start: np.ndarray | None = None,
    twice: bool = False,
    least: float = 0,
    spare: int = 0,
) -> Eigenpairs:
    """Stops once every wanted pair has ‖G x − λ x‖ ≤ tolerance · λ.

    With basis Q, G Q = Q T + (the following slab) Eᵀ. A full basis shrinks to its best Ritz vectors and
    goes on, which bounds memory (thick restart: Wu & Simon 2000). With `twice` it runs on G², which takes
    fewer vectors, and finds the eigenvalues of largest size without their signs. It gives up, with no pairs,
    if the kth value is under `least` when it first looks. Up to `spare` rougher pairs above it follow.
    """
    if is_small(side, k):
        return _direct(gram, side, k + spare, dtype)
    # With a tenth more room, the usual tolerance takes one restart and not two, or none on G².
    capacity = _fewest(k) + (_fewest(k) // (10 * WIDTH) * WIDTH if tolerance < ROUGH else 0)
    kept = (k + (_fewest(k) - k) // 4) // WIDTH * WIDTH + WIDTH
    basis, projected = Basis(side, capacity, dtype, job), np.zeros((capacity, capacity), dtype)
    current = random_slab(side, dtype, rng) if start is None else start
    normalise(current, basis.orthogonalise(current)[1], 0, basis, rng)
    done, test_at, coupled = 0, capacity, 0
    while True:
        done += WIDTH
        basis.append(current)
        current, size = gram(gram(current) if twice else current), basis.size
        # In exact arithmetic only the coupled vectors need removing. Rounding brings back traces of the
        # others, which are removed too but stay out of T, where a restart would magnify them.
        coefficients, rest = basis.orthogonalise(current, coupled + WIDTH, size)
        traces, scale = coefficients[: -coupled - WIDTH], float(np.abs(coefficients).max())
        if np.square(traces).sum() > rest.trace() / 10:  # Removing so much leaves traces in its turn.
            rest = basis.orthogonalise(current)[1]
        traces[:] = 0
        projected[:size, size - WIDTH : size], coupled = coefficients, WIDTH
        job.progress("factoring", done, max(capacity if twice else 3 * capacity // 2, done + WIDTH))
        if size >= min(test_at, capacity):
            ritz, vectors = descending(projected[:size, :size])
            values = np.sqrt(ritz.clip(0)) if twice else ritz
            if least and values[k - 1] < least:
                return Eigenpairs(np.empty(0), np.empty((side, 0), dtype))
            wanted = _resolved(values, k)
            last = vectors[-WIDTH:, :wanted]
            residual = np.sqrt(np.abs(np.einsum("ij,ij->j", last, rest @ last))) / ritz[:wanted]
            if (excess := residual.max(initial=0) / tolerance) <= 1:
                found = _up_to_repeat(values[: _resolved(values[values >= least], k + spare)])
                return Eigenpairs(values[:found].astype(np.float64), basis.combine(vectors[:, :found]))
        normalise(current, rest, scale, basis, rng)
        if size == capacity:
            basis.shrink(vectors[:, :kept])
            projected[:kept, :kept], coupled = np.diag(ritz[:kept]), kept
        if size >= min(test_at, capacity):
            # A test costs an eigendecomposition. Residuals fall tenfold over about k further vectors.
            test_at = basis.size + int(np.log10(excess) * (k + 2 * WIDTH) / (2 if twice else 1))


def random_slab(side: int, dtype: DTypeLike, rng: np.random.Generator) -> np.ndarray:
    x = slab(side, dtype)
    rng.random(out=x, dtype=x.dtype)
    x -= 0.5
    return x


def descending(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All eigenpairs, from the upper triangle."""
    values, vectors = np.linalg.eigh(matrix, "U")
    return values[::-1], vectors[:, ::-1]


def _resolved(values: np.ndarray, k: int) -> int:
    return int((values[:k] > values.max(initial=0) * RESOLVED[values.dtype]).sum())


def _up_to_repeat(values: np.ndarray) -> int:
    """A slab finds only `WIDTH` copies of a repeated value, so what follows that many cannot be trusted."""
    noise = 10 * np.finfo(values.dtype).eps * values[:1] + BLUR * values
    repeats = np.flatnonzero(values[: 1 - WIDTH] - values[WIDTH - 1 :] <= noise[: 1 - WIDTH])
    return int((values >= (values - noise)[repeats[0]]).sum()) if len(repeats) else len(values)


def normalise(
    block: np.ndarray, gram: np.ndarray, scale: float, basis: Basis, rng: np.random.Generator
) -> None:
    """Make a block that is orthogonal to the basis orthonormal. `scale` is its size before that.

    Directions lost in rounding, as at low rank, are replaced by random ones.
    """
    eps, is_first = np.finfo(block.dtype).eps, True
    while True:
        squares, directions = np.linalg.eigh(gram)
        floor = 100 * eps * squares[-1]
        # A direction that is too weak to measure at first has a second round to show itself.
        squares = np.maximum(squares, floor)
        lost = squares <= (np.finfo(block.dtype).tiny if is_first else max(floor, (100 * eps) ** 2))
        basis.transform(block, directions * ~lost / np.sqrt(np.where(lost, 1, squares)))
        if not lost.any() and squares[0] > max(1e-2 * squares[-1], 1e-6 * scale**2):
            return
        block[:, lost] = rng.standard_normal((len(block), lost.sum())) / np.sqrt(len(block))
        gram, scale, is_first = basis.orthogonalise(block)[1], 1, False


def _direct(gram: Product, side: int, k: int, dtype: DTypeLike) -> Eigenpairs:
    whole = np.empty((side, side), dtype, order="F")
    for columns in spans(side, WIDTH):
        unit, used = slab(side, dtype), columns.stop - columns.start
        unit[columns, :used] = np.eye(used)
        whole[:, columns] = gram(unit)[:, :used]
    values, vectors = descending(whole)
    found = _resolved(values, k)
    return Eigenpairs(values[:found].astype(np.float64), vectors[:, :found].copy())
