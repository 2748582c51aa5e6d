"""Bytes to UTF-8 text. What is UTF-8 already passes as it is, and chardet names the encoding of the rest."""

import codecs
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from os.path import basename

import numpy as np

from ..errors import SemspaceError, warn

# The encodings that people's files come in. With every code page as a candidate, short texts are misread.
_CANDIDATES = (
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "cp866", "mac-roman"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_STRAYS = re.compile("[\udc80-\udcff]+")  # the bytes that are not UTF-8, as "surrogateescape" keeps them
_UTF8_LETTERS = re.compile("[^\x00-\x7f\udc80-\udcff]+")
_RETURN = ord("\r")  # A number is found in bytes much sooner than bytes are.
_LONGEST_WORD = 16 << 20  # bytes
_LOOKED_AT = 8192  # bytes at the start of a file, among which NULs are looked for
_WORTH_SIFTING = 1 << 16  # bytes
_HIGH_BITS = np.uint64(0x8080808080808080)

Report = Callable[[str, str], None]
"""Takes a file's name and the encoding that was detected for it."""


def encoding_note(names: str, encoding: str) -> str:
    """What the user is told of a detected encoding."""
    return f"{names}: read as {encoding}; if letters look wrong, name the encoding with --encoding"


def warn_of_encoding(name: str, encoding: str) -> None:
    """The `Report` for a file that has no summary to be named in."""
    warn(encoding_note(basename(name), encoding))


def decoded(
    blocks: Iterable[bytes], name: str, encoding: str | None = None, report: Report = warn_of_encoding
) -> Iterator[bytes]:
    """Blocks of whole UTF-8 characters, with "\\n" line ends and no byte-order mark.

    `encoding` is that of any text that is not UTF-8, so that one name serves a folder of mixed files.
    """
    first, after_return = True, False
    for block in _as_utf8(iter(blocks), name, encoding, report):
        if first and block:
            first, block = False, block.removeprefix(codecs.BOM_UTF8)
        if after_return and block.startswith(b"\n"):
            after_return, block = False, block[1:]
        if block:
            after_return = block.endswith(b"\r")
            yield unix_lines(block)


def unix_lines(text: bytes) -> bytes:
    """The text with Windows and old Mac line ends as "\\n"."""
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if _RETURN in text else text


def _as_utf8(blocks: Iterator[bytes], name: str, encoding: str | None, report: Report) -> Iterator[bytes]:
    first = next(blocks, b"")
    blocks = itertools.chain([first], blocks)
    named = codec_name(encoding) if encoding else ""
    if first.startswith(b"%PDF-"):
        raise _binary(name)
    if first.startswith(_WIDE_MARKS):
        return _recoded(blocks, name, _detect(first, name))
    if _is_binary_or_wide(first[:_LOOKED_AT]):
        found = named or _detect(first, name)
        if not named and not found.startswith(("utf-16", "utf-32")):
            raise _binary(name)
        return _recoded(blocks, name, found)
    if named.startswith("utf-8") or (named.startswith(("iso2022", "hz", "utf-7")) and first.isascii()):
        return _recoded(blocks, name, named)  # the last three spell every letter in ASCII bytes
    return _passed(blocks, name, named, report)


def _is_binary_or_wide(start: bytes) -> bool:
    """Whether it has NUL bytes, other than the odd one that a database leaves in text."""
    if b"\0" not in start:
        return False
    strays = start.decode(errors="replace")[:-1].count("\ufffd")
    return start.count(0) > max(1, len(start) // 100) or strays > len(start) // 100


def codec_name(encoding: str) -> str:
    """Python's name for an encoding that the user named."""
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, too
    except LookupError:
        raise SemspaceError(f"unknown encoding {encoding!r}; use a name such as utf-8 or cp1251") from None
    return codecs.lookup(encoding).name


def _detect(sample: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False, no_match_encoding=None)
    if found["encoding"] is None:
        raise _binary(name)
    return found["encoding"]


def _binary(name: str) -> SemspaceError:
    return SemspaceError(
        f"{name} is a binary file, or text in a rare encoding; save it as UTF-8 text, "
        "or name its encoding with --encoding"
    )


def _passed(blocks: Iterator[bytes], name: str, named: str, report: Report) -> Iterator[bytes]:
    """UTF-8 as it is, up to the first block that has other bytes."""
    held, offset = b"", 0
    for block in itertools.chain(blocks, [b""]):
        data, used = held + block, len(held) + len(block)
        if not data.isascii():
            try:
                used = _whole_characters(data, is_last=not block)
            except UnicodeDecodeError:
                rest = itertools.chain([data], blocks)
                if named.startswith(("utf-16", "utf-32")):
                    yield from _recoded(rest, name, named, offset)
                else:
                    yield from _mended(rest, name, named, report, offset)
                return
        held, offset = data[used:], offset + used
        yield data[:used]


def _whole_characters(data: bytes, is_last: bool) -> int:
    """How many bytes the decoder takes. Of a long text it is spared the stretches that are ASCII."""
    checked = data
    if len(data) > _WORTH_SIFTING:
        eights = np.frombuffer(data, np.uint64, len(data) // 8)
        is_kept = (eights & _HIGH_BITS) != 0
        is_kept[1:] = is_kept[1:] | is_kept[:-1]  # What follows shows whether a character was cut short.
        is_kept[-1] = True
        checked = eights[is_kept].tobytes() + data[eights.nbytes :]
    return len(data) - len(checked) + codecs.utf_8_decode(checked, "strict", is_last)[1]


def _mended(
    blocks: Iterator[bytes], name: str, encoding: str, report: Report, offset: int
) -> Iterator[bytes]:
    """Text in another encoding, or UTF-8 with some bytes from one, as pasting and joining files leave it."""
    for data in _whole_words(blocks):
        text = data.decode(errors="surrogateescape")
        valid = data.decode(errors="ignore")
        strays, letters = len(text) - len(valid), len(valid) - len(valid.encode("ascii", "ignore"))
        is_mixed = letters >= strays
        if strays and not encoding:
            encoding = _detect(_sample(_UTF8_LETTERS.sub("", text) if is_mixed else text), name)
            report(name, f"UTF-8 with some bytes of {encoding}" if is_mixed else encoding)
        if not strays:
            yield data
        elif is_mixed:
            yield _with_strays(text, encoding).encode()
        else:
            yield from _recoded([data], name, encoding, offset)
        offset += len(data)


def _sample(text: str) -> bytes:
    """The bytes from a little before the first stray one."""
    first = len(_STRAYS.split(text, maxsplit=1)[0])
    return text[max(0, first - 4096) :].encode(errors="surrogateescape")


def _with_strays(text: str, encoding: str) -> str:
    return _STRAYS.sub(lambda run: run[0].encode(errors="surrogateescape").decode(encoding, "replace"), text)


def _whole_words(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The blocks cut after white space, which in no encoding here is part of a longer character."""
    held = next(blocks)
    for block in blocks:
        cut = max(map(held.rfind, (b"\n", b"\r", b" "))) + 1
        if not cut and len(held) > _LONGEST_WORD:
            cut = len(held)
        yield held[:cut]
        held = held[cut:] + block
    yield held


def _recoded(blocks: Iterable[bytes], name: str, encoding: str, offset: int = 0) -> Iterator[bytes]:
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
