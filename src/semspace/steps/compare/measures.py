"""The measures. Each is a sum over the columns that two rows share, finished with one size for each row.

`overlap` and `finish` run on NumPy arrays here and are compiled for the sparse top-k kernel.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import SemspaceError, choose

COSINE, DOT, EUCLIDEAN, JACCARD, JENSEN_SHANNON = range(5)


@dataclass(frozen=True)
class Measure:
    """Scores are always higher for closer rows; a distance is reported with the sign turned back."""

    name: str
    code: int
    is_distance: bool = False

    @property
    def is_product(self) -> bool:
        return self.code <= EUCLIDEAN

    @property
    def column(self) -> str:
        return "distance" if self.is_distance else "similarity"

    def report(self, scores: Any) -> Any:
        if self.is_distance:
            return 0 - scores  # Plain negation would turn a distance of 0 into -0.
        return scores if self.code == DOT else np.clip(scores, -1, 1)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("cosine", COSINE),
        Measure("dot", DOT),
        Measure("euclidean", EUCLIDEAN, is_distance=True),
        Measure("jaccard", JACCARD),
        Measure("jensen-shannon", JENSEN_SHANNON, is_distance=True),
    )
}


def find_measure(name: str) -> Measure:
    return choose("measure", name, MEASURES)


def overlap(code: int, a: Any, b: Any) -> Any:
    """What one shared column adds."""
    if code == JACCARD:
        return np.minimum(a, b)
    if code == JENSEN_SHANNON:
        return (a * np.log2((a + b) / a) + b * np.log2((a + b) / b)) / np.float32(2)
    return a * b


def finish(code: int, total: Any, size_a: Any, size_b: Any) -> Any:
    """The score. Sizes are lengths, or sums for Jaccard; a missing row has size NaN, and so scores NaN."""
    if code == COSINE:
        return total / (size_a * size_b)
    if code == EUCLIDEAN:
        return -np.sqrt(np.maximum(size_a * size_a + size_b * size_b - total - total, np.float32(0)))
    if code == JACCARD:
        return total / (size_a + size_b - total)
    total = total + np.float32(0) * size_a * size_b
    return total if code == DOT else -np.sqrt(np.maximum(np.float32(1) - total, np.float32(0)))


def lengths(vectors: Any) -> np.ndarray:
    """The length of each dense or sparse row."""
    if isinstance(vectors, np.ndarray):
        return np.sqrt(np.vecdot(vectors, vectors))
    return np.sqrt(vectors.multiply(vectors).sum(axis=1))


def unit(vectors: Any, missing: float = 0) -> Any:
    """Dense or sparse rows at length 1. A dense row of zeros has no direction, and becomes `missing`."""
    sizes = lengths(vectors)
    scales = np.divide(1, sizes, out=np.full_like(sizes, missing), where=sizes > 0)
    scaled = vectors * scales[:, None]
    return scaled if isinstance(scaled, np.ndarray) else scaled.tocsr()


def prepare(
    vectors: Any, measure: Measure, known_lengths: np.ndarray | None = None
) -> tuple[Any, np.ndarray]:
    """The rows as the measure reads them, and their sizes."""
    if measure.is_product:
        sizes = lengths(vectors) if known_lengths is None else known_lengths
    else:
        from scipy.sparse import csr_array

        if vectors.size and vectors.min() < 0:
            raise SemspaceError(
                f"{measure.name} needs vectors with no negative values; "
                "use cosine, or build with --reduction none or nmf"
            )
        vectors = csr_array(vectors)
        sizes = vectors.sum(axis=1)
        if measure.code == JENSEN_SHANNON:
            shares = vectors.data / np.repeat(sizes, np.diff(vectors.indptr))
            vectors = csr_array((shares, vectors.indices, vectors.indptr), vectors.shape)
    return vectors, np.where(sizes > 0, sizes, np.nan).astype(np.float32)


def paired(a: Any, b: Any, measure: str = "cosine") -> np.ndarray:
    """The measure between row i of `a` and row i of `b`; NaN where either is all zero."""
    chosen = find_measure(measure)
    (a, size_a), (b, size_b) = prepare(a, chosen), prepare(b, chosen)
    # Subtract directly, since expanding the square loses the digits of a short distance.
    if chosen.code == EUCLIDEAN:
        return np.where(np.isnan(size_a + size_b), np.nan, lengths(a - b))
    if isinstance(a, np.ndarray):
        total = np.vecdot(a, b)
    else:
        shared, other = a.multiply(b != 0).sorted_indices(), b.multiply(a != 0).sorted_indices()
        shared.data = overlap(chosen.code, shared.data, other.data)
        total = shared.sum(axis=1)
    return np.asarray(chosen.report(finish(chosen.code, total, size_a, size_b)))


def best(scores: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n highest scores, highest first. NaN never ranks; ties go to the earlier."""
    n = min(n, len(scores))
    if not n:
        return np.empty(0, np.int64)
    floor = -np.partition(-scores, n - 1)[n - 1]
    chosen = np.flatnonzero(scores >= (-np.inf if np.isnan(floor) else floor))
    return chosen[np.argsort(-scores[chosen], kind="stable")[:n]]
