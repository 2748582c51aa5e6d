"""Compressed sparse rows whose cells may be on disk, taken a block of rows at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .._runtime import store
from .._runtime.disk import Stored
from .._runtime.memory import Appender, Scratch
from .._runtime.workers import weighted_spans

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BLOCK_CELLS = 1 << 20
Vectors: TypeAlias = "np.ndarray | csr_array"  # They are sparse in an unreduced space.


@dataclass(frozen=True, eq=False)
class Sparse:
    """Row r holds `data[indptr[r]:indptr[r + 1]]` at those `indices`: distinct, in any order, never zeros.

    A block of a larger matrix knows its `first_row` there.
    """

    indptr: np.ndarray
    indices: Stored
    data: Stored
    width: int
    first_row: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    @property
    def rows(self) -> slice:
        """A block's rows in the whole matrix."""
        return slice(self.first_row, self.first_row + self.shape[0])

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> "Sparse":
        start, stop, _ = rows.indices(len(self))
        indptr = self.indptr[start : stop + 1]
        cells = slice(indptr[0], indptr[-1])
        return Sparse(
            indptr - indptr[0], self.indices[cells], self.data[cells], self.width, self.first_row + start
        )

    def blocks(self, size: int = BLOCK_CELLS) -> list["Sparse"]:
        """Whole rows, about `size` cells at a time."""
        return [self[rows] for rows in weighted_spans(self.indptr, size)]

    def load(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`indptr`, `indices` and `data`, ready for a kernel."""
        return self.indptr, np.asarray(self.indices), np.asarray(self.data)

    def held(self, scratch: Scratch) -> "Sparse":
        """The same cells, mapped once for many passes if there is room."""
        return replace(self, indices=scratch.hold(self.indices), data=scratch.hold(self.data))

    def with_data(self, data: np.ndarray) -> "Sparse":
        """The same cells with other values, less those that became zero."""
        kept = data != 0
        if kept.all():
            return replace(self, data=data)
        places = np.flatnonzero(kept)
        indptr = np.searchsorted(places, self.indptr)
        return replace(
            self, indptr=indptr, indices=np.asarray(self.indices).take(places), data=data.take(places)
        )

    def to_scipy(self) -> "csr_array":
        from scipy.sparse import csr_array

        indptr, indices, data = self.load()
        # SciPy copies the indices to 64 bits unless the offsets are as narrow as they are.
        return csr_array(
            (data, indices, indptr.astype(np.int32) if len(data) < 2**31 else indptr), self.shape
        )

    @classmethod
    def from_scipy(cls, matrix: Any) -> Self:
        """From a SciPy sparse matrix or a dense array, which is left as it is."""
        from scipy.sparse import csr_array

        rows = csr_array(matrix)
        if not (rows.has_canonical_format and rows.data.all()):
            rows = rows.copy()
            rows.sum_duplicates()
            rows.eliminate_zeros()
        return cls(
            rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False), rows.data, rows.shape[1]
        )

    @classmethod
    def stack(cls, blocks: Iterable["Sparse"], width: int, dtype: DTypeLike, scratch: Scratch) -> Self:
        """Blocks of rows, one under another, within the memory budget."""
        indptr, indices, data = [np.zeros(1, np.int64)], Appender(scratch, np.int32), Appender(scratch, dtype)
        for block in blocks:
            indptr.append(block.indptr[1:] + data.length)
            indices.append(np.asarray(block.indices))
            data.append(np.asarray(block.data))
        return cls(np.concatenate(indptr), indices.finish(), data.finish(), width)

    def arrays(self) -> store.Arrays:
        return {
            "indptr": self.indptr,
            "indices": self.indices,
            "data": self.data,
            "width": np.array([self.width]),
        }

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        cells = cls(
            np.asarray(arrays["indptr"]),
            arrays["indices"],
            arrays["data"],
            np.asarray(arrays["width"]).item(),
        )
        if len(cells.indices) != len(cells.data):
            raise store.Damage("its matrix arrays differ in length")
        store.check_offsets("matrix rows", cells.indptr, len(cells.data))
        store.check_indices("matrix columns", cells.indices, cells.width)
        return cells
