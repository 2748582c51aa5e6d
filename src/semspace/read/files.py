"""From a file to text: paths, stdin and uploads; compression; encodings; lines; JSON Lines."""

import codecs
import io
import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import IO, Any

import orjson
from xopen import xopen

from ..errors import SemspaceError

BLOCK = 1 << 18  # small enough to stay in the processor's cache from reading to parsing
MAX_LINE = 64 << 20  # bytes in a row or record, and in plain text without any white space
MAX_WHOLE = 512 << 20  # bytes in a file that is held in memory at once
MAX_EXPANSION, FREE_EXPANSION = 200, 1 << 28  # past the second, a file may unpack to the first times its size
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
    first, blocks = peek(_stored_blocks(file))
    packing = _PACKED.match(first)  # asking xopen would cost a small file as much as reading it
    return _unpacked(blocks, packing.lastgroup, name_of(file)) if packing else blocks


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
    except IsADirectoryError:
        raise SemspaceError(f"{name_of(file)} is a folder; name a file in it") from None
    except OSError as error:
        raise SemspaceError(f"cannot read {name_of(file)}: {error.strerror or error}") from error
    if block:
        yield block


class _Counted(io.RawIOBase):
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


def _unpacked(blocks: Iterator[bytes], format: Any, name: str) -> Iterator[bytes]:
    packed, size = _Counted(blocks), 0
    stream = xopen(io.BufferedReader(packed), "rb", threads=0, format=format)
    while True:
        try:
            block = stream.read(BLOCK)
        except Exception as error:  # each of the four decompressors has errors of its own
            raise SemspaceError(f"{name} is damaged or cut short ({error}); copy it again") from error
        if not block:
            return
        size += len(block)
        if size > max(FREE_EXPANSION, MAX_EXPANSION * packed.taken):
            raise SemspaceError(
                f"{name} unpacks to over {MAX_EXPANSION} times its size, which real text does not; "
                "if it is sound, unpack it first"
            )
        yield block


def peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first block, and all the blocks still to be read."""
    first = next(blocks, b"")
    return first, itertools.chain([first], blocks) if first else blocks


def text_blocks(file: File, encoding: str | None = None) -> Iterator[bytes]:
    """The file as blocks of whole UTF-8 characters, with "\\n" line ends and no byte-order mark."""
    return decoded(byte_blocks(file), name_of(file), encoding)


def decoded(
    blocks: Iterable[bytes], name: str, encoding: str | None = None, *, check: bool = True
) -> Iterator[bytes]:
    """`text_blocks` for bytes that are already being read.

    Without `check`, a file that has shown itself to be UTF-8 is left for its parser to check.
    """
    first, after_return = True, False
    for block in _as_utf8(blocks, name, encoding, check):
        if first and block:
            first, block = False, block.removeprefix(codecs.BOM_UTF8)
            if encoding is None and (b"\0" in block[:8192] or block.startswith(b"%PDF-")):
                raise SemspaceError(
                    f"{name} is a binary file (a PDF, or one with NUL bytes); save it as plain text, "
                    "or if it is text name its encoding with --encoding"
                )
        if after_return and block.startswith(b"\n"):
            after_return, block = False, block[1:]
        if block:
            after_return = block.endswith(b"\r")
            yield unix_lines(block)


def unix_lines(text: bytes) -> bytes:
    """The text with Windows and old Mac line ends as "\\n"."""
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _as_utf8(blocks: Iterable[bytes], name: str, encoding: str | None, check: bool) -> Iterator[bytes]:
    """UTF-8 is passed on as it is. If the first byte past ASCII is not UTF-8, the encoding is looked for."""
    blocks = iter(blocks)
    if encoding is not None:
        yield from _recoded(blocks, name, encoding)
        return
    held, offset, all_ascii = b"", 0, True
    for block in itertools.chain(blocks, [b""]):
        data, used = held + block, len(held) + len(block)
        if not data.isascii():
            try:
                used = codecs.utf_8_decode(data, "strict", not block)[1]
            except UnicodeDecodeError as error:
                if not (all_ascii and data[: error.start].isascii()):
                    raise _undecodable(name, "UTF-8", offset, error) from None
                sample = data[max(0, error.start - 4096) : error.start + 65536]
                yield from _recoded(itertools.chain([data], blocks), name, _encoding_of(sample, name), offset)
                return
            all_ascii = all_ascii and data[:used].isascii()
        if not (check or all_ascii):
            yield from itertools.chain([data], blocks)
            return
        held, offset = data[used:], offset + used
        yield data[:used]


def _encoding_of(sample: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise SemspaceError(
            f"{name} is a binary file, or text that is not UTF-8, UTF-16 or cp1252; "
            "save it as UTF-8 text, or name its encoding with --encoding"
        )
    return match.encoding


def _recoded(blocks: Iterable[bytes], name: str, encoding: str, offset: int = 0) -> Iterator[bytes]:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, too
    except LookupError:
        raise SemspaceError(f"unknown encoding {encoding!r}; use a name such as utf-8 or cp1251") from None
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in itertools.chain(blocks, [b""]):
        try:
            yield decoder.decode(block, not block).encode()
        except UnicodeError as error:
            raise _undecodable(name, encoding, offset, error) from None
        offset += len(block)


def _undecodable(name: str, encoding: str, offset: int, error: UnicodeError) -> SemspaceError:
    place = ""
    if isinstance(error, UnicodeDecodeError):
        before = error.object[max(0, error.start - 30) : error.start].decode(encoding, "ignore")
        place = f" at byte {offset + error.start:,}, after {before!r}"
    return SemspaceError(
        f"{name} is not valid {encoding}{place}; mend it, or name its encoding with --encoding"
    )


def split_lines(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The lines of the blocks, each with its line end if it has one."""
    pending: list[bytes] = []
    size = count = 0
    for block in blocks:
        found = io.BytesIO(block).readlines()
        tail = b"" if block.endswith(b"\n") else found.pop()
        if found:
            found[0] = b"".join([*pending, found[0]])
            pending, size, count = [], 0, count + len(found)
            yield from found
        pending.append(tail)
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


def limited(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The blocks of a file that will be held in memory at once."""
    size = 0
    for block in blocks:
        size += len(block)
        if size > MAX_WHOLE:
            raise SemspaceError(f"{name} is larger than the limit of {MAX_WHOLE >> 20} MB; split it")
        yield block


def read_text(file: File, encoding: str | None = None) -> str:
    """The whole file."""
    return b"".join(limited(text_blocks(file, encoding), name_of(file))).decode()


def records(file: File, encoding: str | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file with its line number, or of one JSON list with its place in it."""
    return parse_records(text_blocks(file, encoding), name_of(file))


def parse_records(blocks: Iterable[bytes], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """`records` for text that is already being read."""
    head, blocks = peek(iter(blocks))
    start = head[:1024].lstrip()
    if start.startswith((b"[", b"{\n", b'{"rows":[')):  # one value: a list, or what --json prints
        whole = _parse_json(b"".join(limited(blocks, name)), name, 1)
        whole = whole.get("rows", [whole]) if isinstance(whole, dict) else whole
        values: Iterable[tuple[int, Any]] = enumerate(whole, 1)
    else:
        numbered = enumerate(split_lines(blocks, name), 1)
        values = (
            (number, _parse_json(line, name, number)) for number, line in numbered if not line.isspace()
        )
    for number, value in values:
        if not isinstance(value, dict):
            raise SemspaceError(f'{name}, line {number:,}: expected a JSON object, such as {{"text": "..."}}')
        yield number, value


def _parse_json(data: bytes, name: str, line: int) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        if b"NaN" in data:  # which is how Python's own json module writes a missing number
            with suppress(ValueError, TypeError, RecursionError):
                return orjson.loads(orjson.dumps(json.loads(data)))
        place = f"line {line + min(error.lineno, data.rstrip().count(10) + 1) - 1:,}"
        raise SemspaceError(f"{name}, {place}: broken JSON ({error.msg}); mend or remove that line") from None
