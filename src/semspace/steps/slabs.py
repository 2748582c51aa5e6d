"""A slab is `WIDTH` columns of a dense matrix, laid out for the kernels."""

import numpy as np
from numpy.typing import DTypeLike

from .._runtime.disk import Stored, panels
from .._runtime.jit import kernel
from .._runtime.simd import CACHE_LINE, HALF, WIDTH, load, save
from .._runtime.workers import Workers

MANY_CELLS = 1 << 23


def slab(rows: int, dtype: DTypeLike) -> np.ndarray:
    """Zeros, `WIDTH` wide, aligned so that a row touches as few cache lines as it can."""
    size = rows * WIDTH * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(rows, WIDTH)


def slab_of(dense: Stored, columns: slice, dtype: DTypeLike, workers: Workers | None = None) -> np.ndarray:
    """At most `WIDTH` columns of a matrix, padded with zeros. `workers` share the copying."""
    x = slab(len(dense), dtype)

    def copy(rows: slice) -> None:
        x[rows, : columns.stop - columns.start] = np.asarray(dense[rows])[:, columns]

    list((workers.map if workers else map)(copy, panels(dense)))
    return x


@kernel
def _copy(x: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(x)):
        save(out, row, load(x, row))


def is_worth_halving(cells: int) -> bool:
    """Half precision magnifies the differences between processors, so a small matrix goes without."""
    return cells >= MANY_CELLS


def halved(x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """A float32 slab in half precision."""
    out = slab(len(x), HALF) if out is None else out
    _copy(x, out)
    return out
