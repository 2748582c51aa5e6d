"""Sparse times dense, block by block: the products behind every reduction."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from .._runtime.disk import Stored, panels
from .._runtime.jit import kernel
from .._runtime.job import Job
from .._runtime.simd import WIDTH, add_scaled, load, prefetch, save, zeros
from .._runtime.workers import spans
from .slabs import halved, slab_of
from .sparse import Sparse

AHEAD = 32  # A row is prefetched this many cells before it is used.


@kernel
def multiply(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, out: np.ndarray
) -> None:
    """out = A x. Two sums take the cells in turn, since one would wait for each addition."""
    one, last = np.uint64(1), np.uint64(len(indices) - 1)
    for row in range(len(indptr) - 1):
        cell, end, even, odd = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), zeros(x), zeros(x)
        while cell + one < end:
            coming = min(cell + np.uint64(AHEAD), last)
            prefetch(x, np.uint32(indices[coming - one]))
            prefetch(x, np.uint32(indices[coming]))
            even = add_scaled(even, data[cell], load(x, np.uint32(indices[cell])))
            odd = add_scaled(odd, data[cell + one], load(x, np.uint32(indices[cell + one])))
            cell += one + one
        if cell < end:
            even = add_scaled(even, data[cell], load(x, indices[cell]))
        save(out, row, add_scaled(even, 1, odd))


@kernel
def _scatter(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, out: np.ndarray
) -> None:
    """out += Aᵀ x"""
    last = np.uint64(len(indices) - 1)
    for row in range(len(indptr) - 1):
        own = load(x, row)
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            prefetch(out, indices[min(cell + np.uint64(AHEAD), last)])
            save(out, indices[cell], add_scaled(load(out, indices[cell]), data[cell], own))


def product_of(block: Sparse, x: np.ndarray) -> np.ndarray:
    """The block times a slab."""
    out = np.empty((len(block), WIDTH), np.result_type(x.dtype, np.float32))
    multiply(*block.load(), x, out)
    return out


def add_transposed(block: Sparse, x: np.ndarray, out: np.ndarray) -> None:
    """Add the block's transpose times a slab to the slab `out`."""
    _scatter(*block.load(), x, out)


def _products_of(blocks: Sequence[Sparse], x: Stored, squared: bool) -> list[np.ndarray]:
    """Each block's rows of A x, or only their squared lengths."""
    products = map(partial(product_of, x=np.asarray(x)), blocks)
    return [np.vecdot(rows, rows) if squared else rows for rows in products]


class Operator:
    """A sparse matrix A, cut into blocks once for many products with slabs."""

    def __init__(self, cells: Sparse, job: Job) -> None:
        self.shape, self.job = cells.shape, job
        size = min(max(len(cells.data) // 16, 1 << 16), 1 << 20)
        self._blocks = (cells if job.workers.remote else cells.held(job.scratch)).blocks(size)

    def _parts(self, x: np.ndarray, squared: bool) -> Iterator[tuple[slice, np.ndarray]]:
        """Each block's rows, and their product with a slab."""
        workers = self.job.workers
        groups = workers.groups(self._blocks, len(self._blocks))
        parts = workers.map(partial(_products_of, x=self.job.share(x), squared=squared), groups)
        return zip((block.rows for block in chain(*groups)), chain.from_iterable(parts), strict=True)

    def times(self, dense: Stored, *, half: bool = False) -> Stored:
        """A times a dense matrix of any width, which with `half` is read in half precision."""
        scratch, local, height = self.job.scratch, self.job.workers.local, self.shape[0]
        slabs, dense = [], scratch.hold(dense)
        for columns in spans(dense.shape[1], WIDTH):
            slabs.append(scratch.empty((height, columns.stop - columns.start), dense.dtype))
            x = slab_of(dense, columns, dense.dtype, local)
            for rows, part in self._parts(halved(x) if half and x.dtype == np.float32 else x, False):
                slabs[-1][rows] = part[:, : columns.stop - columns.start]
        out = scratch.result((height, dense.shape[1]), dense.dtype)

        def join(rows: slice) -> None:
            out[rows] = np.hstack([np.asarray(part[rows]) for part in slabs])

        local.each(join, panels(out))
        return out

    def lengths(self, dense: Stored, scales: np.ndarray) -> np.ndarray:
        """The length of each row of A diag(`scales`) `dense`, which is never held whole."""
        squares = np.zeros(self.shape[0])
        for columns in spans(dense.shape[1], WIDTH):
            x = slab_of(dense, columns, dense.dtype, self.job.workers.local)
            x *= scales[:, None]
            for rows, part in self._parts(x, True):
                squares[rows] += part
        return np.sqrt(squares).astype(np.float32)
