"""Sparse times dense, block by block: the products behind every reduction."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from .disk import Stored, panels
from .jit import kernel
from .job import Job
from .lanes import WIDTH, add_scaled, load, save, zeros
from .sparse import Sparse
from .workers import spans

CELLS_PER_SUM = 12  # a group adds up its own Gram product, which pays once it has this many cells a column
_LINE = 64


def slab(rows: int, dtype: DTypeLike) -> np.ndarray:
    """Zeros, `WIDTH` wide, aligned so that a row touches as few cache lines as it can."""
    size = rows * WIDTH * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(dtype).reshape(rows, WIDTH)


@kernel
def _product(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, out: np.ndarray, gram: bool
) -> None:
    """out = A x; or, with `gram`, out += Aᵀ A x, each row of A x being used while it is in registers."""
    for row in range(len(indptr) - 1):
        start, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        total = zeros(x)
        for cell in range(start, end):
            total = add_scaled(total, data[cell], load(x, indices[cell]))
        if gram:
            for cell in range(start, end):
                save(out, indices[cell], add_scaled(load(out, indices[cell]), data[cell], total))
        else:
            save(out, row, total)


def _gram_of(blocks: Sequence[Sparse], x: Stored) -> np.ndarray:
    x, out = np.asarray(x), slab(len(x), x.dtype)
    for block in blocks:
        _product(*block.load(), x, out, True)
    return out


def _product_of(block: Sparse, x: Stored) -> np.ndarray:
    out = np.empty((len(block), WIDTH), x.dtype)
    _product(*block.load(), np.asarray(x), out, False)
    return out


class Operator:
    """A sparse matrix A, cut into blocks once for many products with slabs."""

    def __init__(self, cells: Sparse, job: Job) -> None:
        self.shape, self.job = cells.shape, job
        size = min(max(len(cells.data) // 16, 1 << 16), 1 << 20)
        self._blocks = (cells if job.workers.remote else cells.held(job.scratch)).blocks(size)
        self._groups = 1 << min(max(len(cells.data) // (CELLS_PER_SUM * cells.width), 2), 64).bit_length() - 1

    def gram(self, x: np.ndarray) -> np.ndarray:
        """Aᵀ A x for a slab x."""
        return self.job.workers.sum(partial(_gram_of, x=self.job.share(x)), self._blocks, self._groups)

    def _parts(self, dense: Stored, columns: slice) -> Iterator[tuple[slice, np.ndarray]]:
        """Each block's rows, and their product with at most `WIDTH` columns of `dense`."""
        x, used = slab(len(dense), dense.dtype), columns.stop - columns.start
        for rows in panels(dense):
            x[rows, :used] = np.asarray(dense[rows])[:, columns]
        parts = self.job.workers.map(partial(_product_of, x=self.job.share(x)), self._blocks)
        return ((block.rows, part[:, :used]) for block, part in zip(self._blocks, parts, strict=True))

    def times(self, dense: Stored) -> Stored:
        """A times a dense matrix of any width."""
        scratch, height = self.job.scratch, self.shape[0]
        slabs = []
        for columns in spans(dense.shape[1], WIDTH):
            slabs.append(scratch.empty((height, columns.stop - columns.start), dense.dtype))
            for rows, part in self._parts(dense, columns):
                slabs[-1][rows] = part
        out = scratch.empty((height, dense.shape[1]), dense.dtype)

        def join(rows: slice) -> None:
            out[rows] = np.hstack([np.asarray(part[rows]) for part in slabs])

        self.job.workers.local.each(join, panels(out))
        return out

    def lengths(self, dense: Stored) -> np.ndarray:
        """The length of each row of A times `dense`, which is never held whole."""
        squares = np.zeros(self.shape[0])
        for columns in spans(dense.shape[1], WIDTH):
            for rows, part in self._parts(dense, columns):
                squares[rows] += np.einsum("ij,ij->i", part, part)
        return np.sqrt(squares).astype(np.float32)
