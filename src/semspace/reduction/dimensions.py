"""The number of dimensions, chosen from a matrix alone by how well each predicts held-out rows."""

import numpy as np

from ..disk import Stored, panels
from ..errors import SemspaceError
from ..job import Job
from ..products import Operator
from ..sparse import Sparse
from .svd import factor

MOST = 600  # dimensions tried; finding more would take several times as long as a plain build
HELD_OUT = 3000  # rows at most, and never over a fifth
FEWEST_ROWS = 25
CLEAR = 3  # standard errors
_TOLERANCE = 0.3  # the vectors need only be in about the right order


def choose_dims(cells: Sparse, seed: int, job: Job, exponent: float | None = None) -> int:
    """Leave some rows (passages, for LSA) out of an SVD, and keep the dimensions that predict them."""
    usable = np.flatnonzero(np.diff(cells.indptr) > 1)
    if len(usable) < FEWEST_ROWS:
        raise SemspaceError(
            f"--dims auto needs {FEWEST_ROWS} passages or more to hold some out, and there are "
            f"{len(usable)}; give more text, choose a smaller --unit, or name a number"
        )
    count, held = min(len(usable) // 5, HELD_OUT), np.zeros(len(cells), bool)
    held[np.random.default_rng(seed).choice(usable, count, replace=False)] = True
    fitted = factor(keep_rows(cells, ~held, job), MOST, left=False, seed=seed, tolerance=_TOLERANCE, job=job)
    assert fitted.right is not None
    scores = reliability(keep_rows(cells, held, job), fitted.right, job)
    dims = max(reliable_dims(scores, 1 if exponent is None else exponent), 2)
    if not (scores[1:] > CLEAR / count**0.5).any():
        job.tell(
            f"Chose {dims} dimensions, but held-out text is hard to predict; this space may be mostly noise."
        )
    else:
        more = " More may do better." * (dims > 0.9 * MOST)
        job.notes.append(
            f"Chose {dims} dimensions, of {len(scores)} tried, by predicting held-out text.{more}"
        )
    return dims


def reliable_dims(scores: np.ndarray, exponent: float) -> int:
    """The fewest dimensions that hold most of the summed reliability, and then any that follow with a third
    of their mean. A dimension that fits noise scores 0 or less.

    A low exponent lets a faint dimension count as much as a strong one, so more of the faint tail must go.
    """
    totals = np.cumsum(scores)
    dims = int((totals >= min(0.8 + 0.2 * exponent, 0.97) * totals.max()).argmax()) + 1
    floor = max(totals[dims - 1] / dims / 3, 0)
    while dims < len(scores) and scores[dims] > floor:
        dims += 1
    return dims


def reliability(rows: Sparse, directions: Stored, job: Job) -> np.ndarray:
    """For each direction v, how well half of a row's cells predict where the other half lie along it.

    With each row x at length 1, split at random into a and b, it is 2 Σ (a·v)(b·v) / Σ ((a·v)² + (b·v)²).
    Over all splits that is (S − D) / (S + D), where S = Σ (x·v)² and D = Σ Σᵢ (xᵢ vᵢ)², so none is drawn.
    """
    sizes, squares = np.ones(len(rows)), np.zeros(rows.width)
    for block in rows.blocks():
        indptr, indices, data = block.load()
        owners, data = np.repeat(np.arange(len(block)), np.diff(indptr)), np.square(data, dtype=np.float64)
        sizes[block.rows] = np.bincount(owners, data, len(block))
        squares += np.bincount(indices, data / sizes[block.rows][owners], rows.width)
    together = _weighted_squares(Operator(rows, job).times(directions), 1 / sizes)
    apart = _weighted_squares(directions, squares)
    return (together - apart) / np.where(apart > 0, together + apart, 1)


def _weighted_squares(vectors: Stored, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(vectors.shape[1])
    for rows in panels(vectors):
        total += weights[rows].astype(vectors.dtype) @ np.square(np.asarray(vectors[rows]))
    return total


def keep_rows(cells: Sparse, kept: np.ndarray, job: Job) -> Sparse:
    """The rows where `kept` is true."""

    def part(block: Sparse) -> Sparse:
        indptr, indices, data = block.load()
        sizes, chosen = np.diff(indptr), kept[block.rows]
        mask = np.repeat(chosen, sizes)
        return Sparse(np.cumsum(np.append(0, sizes[chosen])), indices[mask], data[mask], cells.width)

    blocks = job.workers.local.map(part, cells.blocks())
    return Sparse.stack(blocks, cells.width, cells.data.dtype, job.scratch)
