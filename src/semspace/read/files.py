"""From a file to text: paths, stdin and uploads; compression; lines."""

import io
import itertools
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from ..errors import SemspaceError
from .decoding import decoded

BLOCK = 1 << 18  # small enough to stay in the processor's cache from reading to parsing
MAX_LINE = 64 << 20  # bytes in a row or record, and in plain text without any white space
MAX_WHOLE = 512 << 20  # bytes in a file that is held in memory at once
MAX_EXPANSION, FREE_EXPANSION = 200, 1 << 28  # past the second, a file may unpack to the first times its size
_READ_AHEAD = 1 << 20  # bytes that a decompressor may have taken and not yet unpacked
_SMALL = 120_000  # bytes; systems return less than this from one read only at the end of a file
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_PACKED = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY|\x17rE))|(?P<xz>\xfd7zXZ)|(?P<zst>\(\xb5/\xfd|P\*M\x18)"
)


@dataclass(frozen=True)
class Upload:
    """A file's name and content, held in memory."""

    name: str
    data: bytes


File = str | os.PathLike[str] | Upload
"""A path, "-" for stdin, or an upload."""


def name_of(file: File) -> str:
    """What messages call the file."""
    name = file.name if isinstance(file, Upload) else os.fspath(file)
    return "stdin" if name == "-" else name


def suffix_of(file: File) -> str:
    """The extension in lower case, under any for compression: ".csv" for `a.CSV.gz`."""
    name = name_of(file).lower().rpartition(os.sep)[2]
    stem, dot, ending = (name.rpartition(".")[0] if name.endswith(COMPRESSED) else name).rpartition(".")
    return dot + ending if stem else ""


def byte_blocks(file: File) -> Iterator[bytes]:
    """The file's bytes in blocks, unpacked if it is gzip, bzip2, xz or Zstandard."""
    return unpacked(_stored_blocks(file), name_of(file))


def unpacked(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """The blocks as they are, or unpacked if they start as a compressed file does."""
    first, blocks = peek(blocks)
    packing = _PACKED.match(first)  # asking xopen would cost a small file as much as reading it
    return _decompressed(blocks, packing.lastgroup, name) if packing else blocks


def small_content(path: str) -> bytes:
    """The bytes of a small regular file, in three system calls. Nothing if it is large or cannot be read."""
    try:
        handle = os.open(path, _READ_BYTES)
        try:
            data = os.read(handle, _SMALL)
        finally:
            os.close(handle)
    except OSError:
        return b""
    return data if len(data) < _SMALL else b""


def _open(file: File) -> AbstractContextManager[IO[bytes]]:
    if isinstance(file, Upload):
        return io.BytesIO(file.data)
    if os.fspath(file) != "-":
        return open(file, "rb", io.DEFAULT_BUFFER_SIZE)
    return nullcontext(sys.stdin.buffer) if sys.stdin else io.BytesIO()


def _stored_blocks(file: File) -> Iterator[bytes]:
    try:
        with _open(file) as raw:
            while len(block := raw.read(BLOCK)) == BLOCK:
                yield block
    except FileNotFoundError:
        raise SemspaceError(f"{name_of(file)}: no such file; check the name and the folder") from None
    except OSError as error:
        if error.filename and os.path.isdir(error.filename):  # Windows reports it as a lack of permission.
            raise SemspaceError(f"{name_of(file)} is a folder; name a file in it") from None
        raise SemspaceError(f"cannot read {name_of(file)}: {error.strerror or error}") from error
    if block:
        yield block


class BlockStream(io.RawIOBase):
    """Blocks as a stream that knows how much was `taken` from it, which a pipe does not."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block, self.taken = blocks, io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self._block.readinto(buffer)):
            self._block = io.BytesIO(next(self._blocks, b""))
            size = self._block.readinto(buffer)
        self.taken += size
        return size


def _decompressed(blocks: Iterator[bytes], format: Any, name: str) -> Iterator[bytes]:
    from xopen import xopen

    packed = BlockStream(blocks)
    return _expanded(
        xopen(io.BufferedReader(packed), "rb", threads=0, format=format), lambda: packed.taken, name
    )


def _expanded(stream: IO[bytes], taken: Callable[[], int], name: str) -> Iterator[bytes]:
    """Blocks that unpack suspiciously well are held back, so that a bomb is refused before it is parsed."""
    held: deque[bytes] = deque()
    size = 0
    while True:
        try:
            block = stream.read(BLOCK)
        except Exception as error:  # each decompressor has errors of its own
            raise SemspaceError(f"{name} is damaged or cut short ({error}); copy it again") from error
        if not block:
            yield from held
            return
        size += len(block)
        held.append(block)
        if size <= MAX_EXPANSION * (taken() - _READ_AHEAD):
            while held:
                yield held.popleft()
        elif size > max(FREE_EXPANSION, MAX_EXPANSION * taken()):
            raise bomb(name)


def bomb(name: str) -> SemspaceError:
    """The refusal of a file that unpacks too well."""
    return SemspaceError(
        f"{name} unpacks to over {MAX_EXPANSION} times its size, which real text does not; "
        "if it is sound, unpack it first"
    )


def locked(name: str) -> SemspaceError:
    """The refusal of a file that needs a password."""
    return SemspaceError(f"{name} is locked with a password; save a copy without one")


def open_zip(source: str | os.PathLike[str] | IO[bytes], name: str) -> ZipFile:
    """A zip archive, or a file such as an EPUB that is one."""
    try:
        return ZipFile(source)
    except (BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise SemspaceError(f"{name} is damaged or cut short ({error}); copy it again") from None


def member_blocks(archive: ZipFile, member: ZipInfo, name: str) -> Iterator[bytes]:
    """The bytes of one file in a zip archive."""
    if member.file_size > max(FREE_EXPANSION, MAX_EXPANSION * member.compress_size):
        raise bomb(name)
    if member.flag_bits & 1:
        raise locked(name)
    try:
        stream = archive.open(member)
    except (BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise SemspaceError(f"cannot unpack {name} ({error}); unpack it first") from None
    with stream:
        yield from _expanded(stream, lambda: member.compress_size, name)


def peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first block, and all the blocks still to be read."""
    first = next(blocks, b"")
    return first, itertools.chain([first], blocks) if first else blocks


def text_blocks(file: File, encoding: str | None = None) -> Iterator[bytes]:
    """The file as blocks of whole UTF-8 characters, with "\\n" line ends and no byte-order mark."""
    return decoded(byte_blocks(file), name_of(file), encoding)


def split_lines(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The lines of the blocks, each with its line end if it has one."""
    return itertools.chain.from_iterable(line_groups(blocks, name))


def line_groups(blocks: Iterable[bytes], name: str) -> Iterator[list[bytes]]:
    """`split_lines`, with those that end in the same block together."""
    return (io.BytesIO(text).readlines() for text in whole_lines(blocks, name))


def whole_lines(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The blocks, cut anew so that no line is in two of them."""
    pending: list[bytes] = []
    size = count = 0
    for block in blocks:
        if end := block.rfind(b"\n") + 1:
            yield b"".join([*pending, memoryview(block)[:end]])
            pending, size = [], 0
            count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        pending.append(tail := block[end:])
        size += len(tail)
        if size > MAX_LINE:
            raise SemspaceError(
                f"{name}, line {count + 1:,} is longer than the limit of {MAX_LINE >> 20} MB; "
                "split it, or if it is plain text name the file .txt"
            )
    if size:
        yield b"".join(pending)


def lines(file: File, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the line end."""
    for number, line in enumerate(split_lines(text_blocks(file, encoding), name_of(file)), 1):
        yield number, line.decode().removesuffix("\n")


def limited(blocks: Iterable[bytes], name: str, limit: int | None = None) -> Iterator[bytes]:
    """The blocks of a file that will be held in memory at once."""
    size, limit = 0, limit or MAX_WHOLE
    for block in blocks:
        size += len(block)
        if size > limit:
            raise SemspaceError(f"{name} is larger than the limit of {limit >> 20} MB; split it")
        yield block


def read_text(file: File, encoding: str | None = None) -> str:
    """The whole file."""
    return b"".join(limited(text_blocks(file, encoding), name_of(file))).decode()
