"""The squared lengths of a matrix's rows and columns, which hint at its singular values and vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._runtime.jit import kernel
from ..._runtime.job import Job
from ..sparse import Sparse

GROUPS = 16  # Sums over all the cells are made in this many parts, for threads to share.


class Squares(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    weighed: np.ndarray  # each column's sum of squares, with a cell weighed by its row's


@kernel
def _add_squares(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    for row in range(len(indptr) - 1):
        start, end, total = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), np.float32(0)
        for cell in range(start, end):
            total += data[cell] * data[cell]
        for cell in range(start, end):
            column, square = np.uint32(indices[cell]), data[cell] * data[cell]
            columns[column, 0] += square
            columns[column, 1] += square * total
        rows[row] = total


def squares_of(cells: Sparse, job: Job) -> Squares:
    rows = np.empty(len(cells), np.float32)

    def add(blocks: Sequence[Sparse]) -> np.ndarray:
        columns = np.zeros((cells.width, 2), np.float32)
        for block in blocks:
            _add_squares(*block.load(), rows[block.first_row - cells.first_row :], columns)
        return columns

    return Squares(rows, *job.workers.local.sum(add, cells.blocks(), GROUPS).astype(np.float64).T)
