"""A Project Gutenberg book without the notice before it and the licence after it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from .document import pieces

HEAD = 20_000  # bytes at the start of a file within which a book's start is marked
NAME = b"PROJECT GUTENBERG"  # as the marks write it
_LONGEST = 30_000  # bytes in a notice or a licence
_SLACK = 1000  # bytes beside a notice or a licence that are taken as part of it
_MARK = re.compile(
    rb"\*\*\* ?(?:(?P<start>START)|END) OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*+"
    rb"|\*END\*? ?THE SMALL PRINT!?[^\n]*\*END\*(?P<old_start>)"
)
_LAST_WORDS = re.compile(rb"\n\W{0,5}End of (?:the |this )?Project Gutenberg.{0,400}\Z", re.I | re.DOTALL)
_CREDIT = re.compile(
    rb"\A\s*(?:(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced)|Produced|Transcribed from .{0,200}?)"
    rb" by(?:.|\n(?![ \t]*\n)){0,500}(?=\n[ \t]*\n)",
    re.I,
)
_NOTICE, _LICENCE = "under the terms of the Project Gutenberg License", "THE FULL PROJECT GUTENBERG LICENSE"
_FIELD = re.compile(rb"^(Title|Author|Original publication): *(.+(?:\n {2,}\S.*)*)", re.MULTILINE)


def is_book(first: bytes) -> bool:
    """Whether a text starts as one of these books does."""
    return first.find(b"***", 0, HEAD) >= 0 and _MARK.search(first, 0, HEAD) is not None


def is_notice(paragraphs: list[str]) -> bool:
    """Whether a chapter is only the notice or the licence, in an edition that has dropped their marks."""
    is_short = len(paragraphs) < 20
    if not any(_LICENCE in text or (is_short and _NOTICE in text) for text in paragraphs[:5]):
        return False
    return not any(_MARK.search(paragraph.encode()) for paragraph in paragraphs)


def about(first: bytes) -> dict[str, str | None]:
    """The title, author and year in the notice. The release date is not the book's, and is left out."""
    marks = _MARK.finditer(first)
    start = next(marks)
    if start.lastgroup is None or any(mark.lastgroup for mark in marks):
        return {}  # the file holds several books
    fields = {
        name: " ".join(value.decode().split()) for name, value in _FIELD.findall(first, 0, start.start())
    }
    year = re.search(r"\b\d{4}\b", fields.get(b"Original publication", ""))
    found = {"title": fields.get(b"Title"), "author": fields.get(b"Author"), "date": year and year[0]}
    return {name: value for name, value in found.items() if value}


def without_licence(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Any text. Its blocks pass as they are until one names Project Gutenberg."""
    blocks, held = iter(blocks), b""
    for block in blocks:
        # A mark has stars on both sides, and one byte is much quicker to look for.
        if b"*" in block and (NAME in block or NAME in held[-len(NAME) :] + block[: len(NAME)]):
            yield from book(chain([held, block], blocks), name)
            return
        if held:
            yield held
        held = block
    yield held


def book(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The text without notices and licences. People join books to each other, and to text of their own."""
    has_text = False
    for text, before, after in _stretches(blocks, name):
        if before == "end":
            text = _after_licence(text)
        elif before == "start":
            text = _CREDIT.sub(b"", text).lstrip()
        if after == "start":
            text = _before_notice(text)
            if len(text) < _SLACK and before != "start":
                text = b""
        elif after == "end":
            text = _without_last_words(text)
        if text:
            yield b"\n\n" + text if before and has_text else text
            has_text = True


def _stretches(blocks: Iterable[bytes], name: str) -> Iterator[tuple[bytes, str, str]]:
    """Text between marks, with the kind of mark before and after it: "start", "end", or "" for none."""
    text, before = b"", ""
    for piece in pieces(blocks, 1 << 20, name):
        if len(text) > 2 * _LONGEST:  # the end is held back, as a notice may have begun there
            cut = text.rfind(b"\n", _LONGEST, -_LONGEST) + 1 or text.rfind(b" ", 0, -_LONGEST) + 1
            yield text[:cut], before, ""
            text, before = text[cut:], ""
        text, place = text + piece, 0
        for mark in _MARK.finditer(text):
            after = "start" if mark.lastgroup else "end"
            yield text[place : mark.start()], before, after
            before, place = after, mark.end()
        text = text[place:]
    yield text, before, ""


def _after_licence(text: bytes) -> bytes:
    """The licence ends with the last paragraph that names Project Gutenberg."""
    last = text[:_LONGEST].lower().rfind(b"gutenberg")
    rest = text[last:].partition(b"\n\n")[2] if last >= 0 else text
    return rest.lstrip() if len(rest) >= _SLACK else b""


def _before_notice(text: bytes) -> bytes:
    """The notice starts with the first line that names Project Gutenberg."""
    start = max(len(text) - _LONGEST, 0)
    first = text[start:].lower().find(b"gutenberg")
    return (text[: text.rfind(b"\n", 0, start + first) + 1] if first >= 0 else text).rstrip()


def _without_last_words(text: bytes) -> bytes:
    found = _LAST_WORDS.search(text, max(0, len(text) - 600))
    return (text[: found.start()] if found else text).rstrip()
