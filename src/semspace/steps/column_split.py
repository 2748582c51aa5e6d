"""A sparse matrix as two, each with some of its columns."""

import numpy as np

from .._runtime.jit import kernel
from .sparse import Sparse


@kernel
def _split(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    places: np.ndarray,
    ends: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """The marked cells fill `columns` and `values` from the front, and the others from the back."""
    front, back = np.uint64(0), np.uint64(len(data))
    for row in range(len(ends) - 1):
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            place = places[np.uint32(indices[cell])]
            back -= np.uint64(place < 0)
            at = back if place < 0 else front
            columns[at], values[at] = max(place, ~place), data[cell]
            front += np.uint64(place >= 0)
        ends[row + 1] = front


class ColumnSplit:
    """Parts a block into the columns that are `marked` and the others, each numbered from 0."""

    def __init__(self, marked: np.ndarray) -> None:
        self._places = np.where(marked, np.cumsum(marked) - 1, -np.cumsum(~marked)).astype(np.int32)
        self.widths = int(marked.sum()), int((~marked).sum())

    def __call__(self, block: Sparse) -> tuple[Sparse, Sparse]:
        indptr, indices, data = block.load()
        ends, columns, values = np.zeros_like(indptr), np.empty_like(indices), np.empty_like(data)
        _split(indptr, indices, data, self._places, ends, columns, values)
        count = ends[-1]
        return (
            Sparse(ends, columns[:count], values[:count], self.widths[0]),
            Sparse(indptr - ends, columns[count:][::-1].copy(), values[count:][::-1].copy(), self.widths[1]),
        )
