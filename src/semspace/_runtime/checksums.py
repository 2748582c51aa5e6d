"""Saved arrays that check each block of their file the first time that it is read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike
from xxhash import xxh3_64_digest

from ..errors import SemspaceError
from .disk import HEADER, PANEL_BYTES, DiskArray
from .system import map_bytes
from .workers import spans

BLOCK = 1 << 18  # bytes of a file under one checksum
DIGEST = 8  # bytes in a checksum
FEW_ROWS = 8  # These are quicker to check one by one.


class Damage(SemspaceError):
    """A saved space fails a check."""

    def __init__(self, cause: str, path: object = "the space") -> None:
        super().__init__(f"{path} is damaged: {cause}; build it again or restore a copy")
        self.cause, self.path = cause, path

    def __reduce__(self) -> tuple[Any, ...]:
        return Damage, (self.cause, self.path)


def _digests(data: np.ndarray) -> bytes:
    view = data.data
    return b"".join([xxh3_64_digest(view[start : start + BLOCK]) for start in range(0, len(view), BLOCK)])


def file_checksums(path: Path) -> bytes:
    """The XXH3 of each block of a file, one after another."""
    parts = spans(path.stat().st_size, PANEL_BYTES)
    return b"".join(_digests(map_bytes(path, part.start, part.stop)) for part in parts)


class SavedFile:
    """An array's file, and which of its blocks are still to be checked. Threads may share it.

    `checksums` is None in format 1. `revision` stands for the manifest that named the file.
    """

    def __init__(self, path: Path, size: int, checksums: bytes | None, revision: str, mapped: bool) -> None:
        self.path, self.size, self.checksums, self.revision = path, size, checksums, revision
        self.pages = map_bytes(path, 0, size) if mapped else None
        self.unchecked = set() if checksums is None else set(range(-(-size // BLOCK)))

    def check(self, start: int, stop: int) -> None:
        """Check the blocks that hold those bytes."""
        if self.unchecked and start < stop:
            self._check_blocks(range(start // BLOCK, (stop - 1) // BLOCK + 1))

    def check_each(self, starts: np.ndarray, length: int) -> None:
        """Check the blocks that hold `length` bytes from each of the starts."""
        if length > BLOCK:
            self.check(0, self.size)
        elif length:
            ends = np.concatenate([starts, starts + length - 1])
            self._check_blocks(np.flatnonzero(np.bincount(ends // BLOCK)).tolist())

    def _check_blocks(self, blocks: Iterable[int]) -> None:
        assert self.checksums is not None
        for block in blocks:
            if block in self.unchecked:
                start, stop = block * BLOCK, min((block + 1) * BLOCK, self.size)
                data = map_bytes(self.path, start, stop) if self.pages is None else self.pages[start:stop]
                if xxh3_64_digest(data.data) != self.checksums[block * DIGEST : (block + 1) * DIGEST]:
                    raise self._damage()
                self.unchecked.discard(block)

    def verify(self) -> None:
        """Read the whole file again, whatever has been checked before."""
        if self.checksums is not None and file_checksums(self.path) != self.checksums:
            raise self._damage()

    def _damage(self) -> Damage:
        return Damage(f"{self.path.name} is not as it was saved", self.path.parent)


@dataclass(frozen=True, eq=False)
class SavedArray(DiskArray):
    """An array of a saved space. `np.asarray` checks the rows that it maps, and a save can link the file."""

    file: SavedFile = field(kw_only=True, repr=False)

    def __setitem__(self, rows: slice, values: np.ndarray) -> None:
        raise TypeError("a saved array cannot be changed")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        self.file.check(self.offset, self.offset + self.nbytes)
        return super().__array__(dtype, copy)

    def bytes_of(self, start: int, stop: int) -> memoryview:
        """Those of an array of bytes, checked."""
        return np.asarray(self[start:stop]).data

    def __reduce__(self) -> tuple[Any, ...]:
        return np.asarray, (np.asarray(self),)


@dataclass(frozen=True, eq=False)
class MappedArray(SavedArray, NDArrayOperatorsMixin):
    """An array of a loaded space, which stays readable when its file is deleted.

    Indexing checks only the rows asked for, and gives a NumPy array. Any other use checks it all.
    """

    @cached_property
    def _rows(self) -> np.ndarray:
        assert self.file.pages is not None
        return self.file.pages[HEADER:].view(self.dtype).reshape(self.shape)

    def __getitem__(self, key: Any) -> Any:
        return self.checked_at(key[0] if isinstance(key, tuple) and key else key)[key]

    def bytes_of(self, start: int, stop: int) -> memoryview:
        self.file.check(HEADER + start, HEADER + stop)
        return self._rows.data[start:stop]

    def checked_at(self, rows: Any) -> np.ndarray:
        if self.file.unchecked:
            self._check_rows(rows)
        return self._rows

    def _check_rows(self, rows: Any) -> None:
        if isinstance(rows, slice):
            if chosen := range(len(self))[rows]:
                first, last = sorted((chosen[0], chosen[-1]))
                self.file.check(HEADER + first * self.row_bytes, HEADER + (last + 1) * self.row_bytes)
        elif (numbers := np.asarray(rows)).dtype.kind in "iu" and len(self):
            self._check_each(numbers.ravel())
        else:
            self.file.check(0, self.file.size)

    def _check_each(self, rows: np.ndarray) -> None:
        count, size = len(self), self.row_bytes
        if len(rows) > FEW_ROWS:
            self.file.check_each(HEADER + rows.astype(np.int64) % count * size, size)
            return
        for row in rows.tolist():
            self.file.check(start := HEADER + row % count * size, start + size)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        self.file.check(0, self.file.size)
        return np.array(self._rows, dtype, copy=copy)

    def checked_panels(self) -> Iterator[np.ndarray]:
        """All the rows, in order. Those still unchecked come a few blocks at a time, and so are in the
        processor's cache when they are used: one pass over memory serves the check and the work."""
        if not self.file.unchecked or not self.nbytes:
            yield self._rows
            return
        step = 16 * (2 * BLOCK // (16 * self.row_bytes) + 1)  # BLAS takes rows in groups
        for start in range(0, len(self), step):
            panel = self._rows[start : start + step]
            first = HEADER + start * self.row_bytes
            self.file.check(first, first + panel.nbytes)
            yield panel

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)
