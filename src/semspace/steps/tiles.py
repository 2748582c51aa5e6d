"""Sparse rows rearranged for many products of their transpose with slabs.

A tile is up to `TILE_ROWS` rows, whose part of a slab stays in cache. Its cells are listed by column, so a
column's sum is kept in registers for the whole tile. Columns go in order of their number of cells, which lets
the processor predict where each ends.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from .._runtime.disk import Stored
from .._runtime.jit import kernel
from .._runtime.simd import add_scaled, load, prefetch, save, zeros
from .products import multiply
from .slabs import slab
from .sparse import Sparse

TILE_ROWS = 4096
AHEAD = 8  # A column's row of a slab is prefetched this many columns before it is used.
Rows = tuple[Stored, Stored, Stored]  # the arrays of a `Sparse`, of which a cluster is sent only the paths


@kernel
def _arrange(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    free: np.ndarray,
    seen: np.ndarray,
    by_size: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    data: np.ndarray,
) -> None:
    """`free` counts each column's cells in a tile, and then holds where the next of them goes."""
    runs = cells = 0
    for tile in range(len(starts) - 1):
        first, last = tile * TILE_ROWS, min((tile + 1) * TILE_ROWS, len(indptr) - 1)
        found = np.uint64(0)
        for cell in range(np.uint64(indptr[first]), np.uint64(indptr[last])):
            column = np.uint32(indices[cell])
            size = free[column]
            seen[found], free[column] = column, size + 1
            found += np.uint64(size == 0)
        for size in range(len(by_size)):
            by_size[size] = 0
        for column in seen[:found]:
            by_size[free[column]] += 1
        for size in range(len(by_size)):
            by_size[size], runs = runs, runs + by_size[size]
        for column in seen[:found]:
            run = by_size[free[column]]
            columns[run], sizes[run], by_size[free[column]] = column, free[column], run + 1
        for run in range(starts[tile, 0], runs):
            free[columns[run]] = cells
            cells += sizes[run]
        for row in range(first, last):
            for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                column = np.uint32(indices[cell])
                place = free[column]
                rows[place], data[place], free[column] = row - first, values[cell], place + 1
        for column in seen[:found]:
            free[column] = 0
        starts[tile + 1, 0], starts[tile + 1, 1] = runs, cells


@kernel
def _add_transposed(tiles: tuple[np.ndarray, ...], tile: int, y: np.ndarray, out: np.ndarray) -> None:
    """out += Bᵀ y for one tile B, with two sums as in `multiply`."""
    starts, columns, sizes, rows, data = tiles
    one, end = np.uint64(1), np.uint64(starts[tile, 1])
    for run in range(np.uint64(starts[tile, 0]), np.uint64(starts[tile + 1, 0])):
        prefetch(out, columns[run + np.uint64(AHEAD)])
        cell, end, even, odd = end, end + sizes[run], load(out, columns[run]), zeros(out)
        while cell + one < end:
            even = add_scaled(even, data[cell], load(y, rows[cell]))
            odd = add_scaled(odd, data[cell + one], load(y, rows[cell + one]))
            cell += one + one
        if cell < end:
            even = add_scaled(even, data[cell], load(y, rows[cell]))
        save(out, columns[run], add_scaled(even, 1, odd))


@dataclass(frozen=True, eq=False)
class Tiles:
    """A run is one column's cells in one tile."""

    starts: np.ndarray  # each tile's first run and first cell
    columns: Stored  # each run's column
    sizes: Stored  # each run's number of cells
    rows: Stored  # each cell's row within its tile
    data: Stored

    @classmethod
    def of(cls, block: Sparse, keep: Callable[[np.ndarray], Stored]) -> "Tiles":
        """`keep` finds room for each array."""
        indptr, indices, values = block.load()
        starts = np.zeros((-(-len(block) // TILE_ROWS) + 1, 2), np.int64)
        free, seen = np.zeros((2, block.width + 1), np.uint32)
        room = min(len(values), (len(starts) - 1) * block.width) + AHEAD
        columns, sizes = np.zeros(room, np.uint32), np.empty(room, np.uint16)
        rows, data = np.empty(len(values), np.uint16), np.empty_like(values)
        by_size = np.empty(TILE_ROWS + 1, np.int64)
        _arrange(indptr, indices, values, free, seen, by_size, starts, columns, sizes, rows, data)
        for array in columns, sizes:
            array.resize(starts[-1, 0] + AHEAD, refcheck=False)
        return cls(starts, keep(columns), keep(sizes), keep(rows), keep(data))

    def load(self) -> tuple[np.ndarray, ...]:
        return tuple(map(np.asarray, (self.starts, self.columns, self.sizes, self.rows, self.data)))


def add_gram(blocks: Iterable[tuple[Rows, Tiles]], x: np.ndarray, out: np.ndarray) -> None:
    """out += Bᵀ A x, given blocks of A, each with the same rows of B. A x is rounded as x is."""
    y = slab(TILE_ROWS, x.dtype)
    for rows, tiles in blocks:
        (indptr, indices, data), arrays = map(np.asarray, rows), tiles.load()
        for tile, first in enumerate(range(0, len(indptr) - 1, TILE_ROWS)):
            multiply(indptr[first : first + TILE_ROWS + 1], indices, data, x, y)
            _add_transposed(arrays, tile, y, out)
