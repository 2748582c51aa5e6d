"""The largest eigenpairs of a Gram matrix G, to the accuracy that a model needs and no more.

Lanczos spends its time on products with G and on keeping its vectors orthogonal. Where products are cheap,
each step takes two, on (G − shift)². That folds the small eigenvalues onto each other, and about two thirds
as many vectors are needed. Otherwise a large matrix's products are made in half precision: the rounding
errors are independent, so they all but cancel in an eigenvalue.
"""

from functools import partial

import numpy as np

from ..._runtime.job import Job
from ..gram import Gram
from ..slabs import is_worth_halving
from .basis import Basis
from .lanczos import ROUGH, Eigenpairs, eigenpairs, is_small, normalise, random_slab

# These three are multiples of a guess at the kth eigenvalue.
CUT = 0.75  # Eigenvalues up to here are folded. On text, the kth is seldom under 0.9.
WIDEST = 200  # Beside a larger eigenvalue, either short cut would drown the kth in rounding.
MILD = 16  # Half precision waits until the products are this small, since its errors grow with them.


class _Product:
    """G x over `unit`, in half precision once the strongest eigenvectors have left the slabs."""

    def __init__(self, gram: Gram, unit: float) -> None:
        self._gram, self._unit, self.size = gram, unit, np.inf

    def __call__(self, x: np.ndarray) -> np.ndarray:
        half = self.size < MILD and is_worth_halving(self._gram.cells)
        x = self._gram(x, half=half, scale=1 / self._unit)
        self.size = float(np.sqrt(np.einsum("ij,ij->j", x, x).max()))
        return x


def quick_eigenpairs(
    gram: Gram,
    k: int,
    tolerance: float,
    rng: np.random.Generator,
    job: Job,
    columns: np.ndarray,
    rows: np.ndarray,
    spare: int = 0,
) -> Eigenpairs:
    """`columns` and `rows` are the squared lengths of those of the matrix. For `spare`, see `eigenpairs`."""
    solve = partial(
        eigenpairs, side=gram.side, k=k, dtype=np.float32, tolerance=tolerance, rng=rng, job=job, spare=spare
    )
    kth_column, kth_row = (float(np.partition(squares, -k)[-k]) for squares in (columns, rows))
    if is_small(gram.side, k) or not min(kth_column, kth_row):
        return solve(gram)
    guess = max(kth_column, kth_row)
    start = random_slab(gram.side, np.float32, rng)
    start *= np.clip(columns / kth_column, 0.1, 1)[:, None] ** 2  # Long columns are likely to matter.
    product, shift = _Product(gram, guess), 0.0
    if tolerance >= ROUGH:
        pairs = solve(product, start=start)
    elif _sharpen(start, _Product(gram, guess), rng, job) > WIDEST:
        return solve(gram, start=start)
    elif gram.cells < k * gram.side:
        shift = CUT / 2  # Zeros fold to the size of the shift, so the kth value must be clear of it.
        folded = partial(gram, scale=1 / guess, shift=shift * guess)
        pairs = solve(folded, start=start, twice=True, least=1.1 * shift)
    else:
        pairs = solve(product, start=start, least=CUT / 2)
    return Eigenpairs((pairs.values + shift) * guess, pairs.vectors) if len(pairs.values) else solve(gram)


def _sharpen(start: np.ndarray, product: _Product, rng: np.random.Generator, job: Job) -> float:
    """Draw the strongest eigenvectors into the start, and return about the largest eigenvalue."""
    nothing, product.size = Basis(len(start), 0, np.float32, job), 0  # A start need not be exact.
    for _ in range(2):
        normalise(start, nothing.orthogonalise(product(start))[1], 0, nothing, rng)
    return product.size
