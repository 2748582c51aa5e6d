"""A Project Gutenberg book without the notice before it and the licence after it."""

import re
from collections.abc import Iterable, Iterator

from .document import pieces

HEAD = 20_000  # bytes at the start of a file within which a book's start is marked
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


def book(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """What lies between each start mark and its end mark, since people join books into one file."""
    is_inside: bool | None = None
    has_yielded = False
    for piece in pieces(blocks, 1 << 20, name):
        place = 0
        for mark in [*_MARK.finditer(piece), None]:
            if is_inside is None:  # the start of the text is inside, unless a start mark follows
                is_inside = not (mark and mark.lastgroup)
            if is_inside:
                text = piece[place : mark.start() if mark else None]
                if place:
                    yield b"\n\n" if has_yielded else b""
                    text = _CREDIT.sub(b"", text).lstrip()
                yield _without_last_words(text) if mark else text
                has_yielded = True
            if mark:
                is_inside, place = mark.lastgroup is not None, mark.end()


def _without_last_words(text: bytes) -> bytes:
    found = _LAST_WORDS.search(text, max(0, len(text) - 600))
    return (text[: found.start()] if found else text).rstrip()
