"""Arrays saved as Zstandard frames, so that a few rows can be read without the rest.

The file holds the frames end to end, then a table with the first row and first byte of each and of the end.
"""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from math import prod
from operator import call
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .checksums import Damage, SavedArray
from .coded import CodedArray, JoinedArray
from .disk import HEADER, Stored, write_header
from .workers import Workers, spans

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LEVEL = 1  # Level 3 takes half as long again, and saves 3%.
FRAME = 1 << 14  # bytes in a frame of an array that is read in pieces
PANEL = 1 << 20  # bytes that a thread compresses at a time, and in a frame of an array that is read whole
COPIED = 256  # frames at a time
_TABLE = np.dtype("<i8")


class CompressedFrames(NamedTuple):
    """Frames end to end, with the rows and the bytes of each."""

    data: bytes | memoryview
    rows: Sequence[int]
    sizes: Sequence[int]


class CompressedArray(CodedArray):
    """`source` is the bytes of its file, which are checked as they are read."""

    def __init__(self, source: SavedArray, dtype: DTypeLike, shape: tuple[int, ...], frames: int) -> None:
        super().__init__(dtype, shape)
        self.source, self.frames = source, frames
        self._row_bytes = prod(shape[1:]) * self.dtype.itemsize
        self._latest = -1, b""  # Neighbouring reads often want the same frame.

    @cached_property
    def _table(self) -> tuple[Sequence[int], Sequence[int]]:
        end = len(self.source) - 2 * (self.frames + 1) * _TABLE.itemsize
        if end < 0:
            raise self._damage()
        table = np.array(self.source[end:]).view(_TABLE).reshape(2, -1).astype(np.int64)
        if table[:, 0].any() or table[:, -1].tolist() != [len(self), end] or (np.diff(table) <= 0).any():
            raise self._damage()
        return table[0].data, table[1].data

    def _damage(self) -> Damage:
        return Damage(f"{self.source.path.name} cannot be decompressed", self.source.path.parent)

    def _frames(self, start: int, stop: int) -> range:
        """Those that have any of these rows."""
        edges = self._table[0]
        return range(bisect_right(edges, start) - 1, bisect_left(edges, stop))

    def _bytes(self, first: int, end: int) -> memoryview:
        """Of the frames from `first` up to `end`."""
        places = self._table[1]
        return self.source.bytes_of(places[first], places[end])

    def edges(self, rows: slice) -> list[int]:
        """The rows among those at which frames start or end."""
        edges = self._table[0]
        return list(edges[bisect_left(edges, rows.start) : bisect_right(edges, rows.stop)])

    def copied(self, start: int, stop: int) -> CompressedFrames:
        """The frames between two edges, as they are."""
        frames = self._frames(start, stop)
        rows, sizes = (np.diff(column[frames.start : frames.stop + 1]).tolist() for column in self._table)
        return CompressedFrames(self._bytes(frames.start, frames.stop), rows, sizes)

    def _decompressed(self, frame: int) -> bytes:
        latest, data = self._latest
        if frame != latest:
            edges = self._table[0]
            size = (edges[frame + 1] - edges[frame]) * self._row_bytes
            try:
                data = zstd.ZstdDecompressor().decompress(self._bytes(frame, frame + 1), size + 1)
            except zstd.ZstdError as error:
                raise self._damage() from error
            if len(data) != size:
                raise self._damage()
            self._latest = frame, data
        return data

    def read(self, start: int, stop: int) -> Iterator[bytes]:
        """The bytes of those rows, a frame's at a time."""
        edges, size = self._table[0], self._row_bytes
        frame = bisect_right(edges, start) - 1
        while start < stop:
            first = edges[frame]
            yield self._decompressed(frame)[(start - first) * size : (stop - first) * size]
            frame += 1
            start = edges[frame]

    def decode(self, start: int, stop: int) -> np.ndarray:
        rows = np.empty((stop - start, *self.shape[1:]), self.dtype)
        room, at = rows.data.cast("B"), 0
        for piece in self.read(start, stop):
            room[at : at + len(piece)] = piece
            at += len(piece)
        return rows


def read_bytes(array: Stored, start: int, stop: int) -> bytes:
    """Those rows, which must all be there. For a few, it is quicker than slicing."""
    if isinstance(array, CompressedArray):
        return b"".join(array.read(start, stop))
    return np.asarray(array[start:stop]).tobytes()


def _compress(array: Stored, step: int, rows: slice) -> CompressedFrames:
    """Those rows as frames of `step` rows."""
    panel, compressor = np.ascontiguousarray(array[rows]), zstd.ZstdCompressor(LEVEL)
    pieces = [panel[part] for part in spans(len(panel), step)]
    frames = [compressor.compress(piece.data, compressor.FLUSH_FRAME) for piece in pieces]
    return CompressedFrames(b"".join(frames), list(map(len, pieces)), list(map(len, frames)))


def _tasks(array: Stored, frame: int) -> Iterator[Callable[[], CompressedFrames]]:
    """What gives the array's frames, in order. A frame that lies whole in a joined piece is only copied."""
    row_bytes = max(prod(array.shape[1:]) * array.dtype.itemsize, 1)
    step, panel = max(frame // row_bytes, 1), max(PANEL // row_bytes, 1)

    def compressing(start: int, stop: int) -> Iterator[Callable[[], CompressedFrames]]:
        for first in range(start, stop, panel):
            yield partial(_compress, array, step, slice(first, min(first + panel, stop)))

    done = 0
    if isinstance(array, JoinedArray):
        for (source, rows), start in zip(array.pieces, array.starts, strict=False):
            if isinstance(source, CompressedArray) and len(edges := source.edges(rows)) > 1:
                yield from compressing(done, start + edges[0] - rows.start)
                for first, end in pairwise([*edges[:-1:COPIED], edges[-1]]):
                    yield partial(source.copied, first, end)
                done = start + edges[-1] - rows.start
    yield from compressing(done, len(array))


def write_compressed(path: Path, array: Stored, frame: int, workers: Workers) -> tuple[int, int]:
    """Write frames of about `frame` bytes. Returns their number, and the length of the file's array."""
    rows, sizes = [0], [0]
    with path.open("wb") as file:
        file.seek(HEADER)
        for frames in workers.map(call, _tasks(array, frame)):
            rows += frames.rows
            sizes += frames.sizes
            file.write(frames.data)
        file.write(np.cumsum([rows, sizes], axis=1).astype(_TABLE).tobytes())
        length = file.tell() - HEADER
        file.seek(0)
        write_header(file, np.dtype(np.uint8), (length,))
    return len(sizes) - 1, length
