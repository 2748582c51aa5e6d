"""The transpose of a sparse matrix, within the memory budget."""

import numpy as np

from .._runtime.jit import kernel
from .._runtime.job import Job
from .._runtime.workers import weighted_spans
from .sparse import Sparse

BLOCK_CELLS = 1 << 22
JOINED_CELLS = 1 << 20


@kernel
def _scatter(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    first_row: int,
    free: np.ndarray,
    out_indices: np.ndarray,
    out_data: np.ndarray,
) -> None:
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            place = free[indices[cell]]
            free[indices[cell]] = place + 1
            out_indices[place], out_data[place] = first_row + row, data[cell]


def _transpose_block(block: Sparse) -> Sparse:
    indptr, indices, data = block.load()
    ends = np.concatenate([[0], np.cumsum(np.bincount(indices, minlength=block.width))])
    out_indices, out_data = np.empty_like(indices), np.empty_like(data)
    _scatter(indptr, indices, data, block.first_row, ends.copy(), out_indices, out_data)
    return Sparse(ends, out_indices, out_data, block.rows.stop)


@kernel
def _append(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    free: np.ndarray,
    out_indices: np.ndarray,
    out_data: np.ndarray,
) -> None:
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            out_indices[free[row]], out_data[free[row]] = indices[cell], data[cell]
            free[row] += 1


def transpose(cells: Sparse, job: Job) -> Sparse:
    """Each block is transposed alone, then ranges of rows are gathered from all. Indices come out sorted."""
    scratch, height = job.scratch, cells.width
    parts = [
        Sparse(part.indptr, job.keep(np.asarray(part.indices)), job.keep(np.asarray(part.data)), part.width)
        for part in job.workers.map(_transpose_block, cells.blocks(max(BLOCK_CELLS, 8 * height)))
    ]
    if len(parts) == 1:
        return parts[0]
    indptr = sum((part.indptr for part in parts), np.zeros(height + 1, np.int64))
    room = scratch.file if job.workers.remote else scratch.empty
    indices, data = (room((indptr[-1],), dtype) for dtype in (np.int32, cells.data.dtype))

    def join(rows: slice) -> None:
        own = slice(indptr[rows.start], indptr[rows.stop])
        joined = [np.empty(own.stop - own.start, array.dtype) for array in (indices, data)]
        free = indptr[rows] - own.start
        for part in parts:
            _append(*part[rows].load(), free, *joined)
        indices[own], data[own] = joined

    job.workers.local.each(join, weighted_spans(indptr, JOINED_CELLS))
    return Sparse(indptr, indices, data, len(cells))
