"""WikiExtractor's output, in which each line of an article is a paragraph."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import SemspaceError
from .document import Document
from .files import MAX_LINE

START = re.compile(rb'\s*<doc id="')
_ARTICLE = re.compile(rb'\s*<doc id="([^"\n]*)"([^\n]*)>[ \t]*(?:\n|\Z)')
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|\s*$)')
_END = b"\n</doc>"
_ENTITIES = ((b"&lt;", b"<"), (b"&gt;", b">"), (b"&quot;", b'"'), (b"&amp;", b"&"))


def articles(blocks: Iterable[bytes], name: str) -> Iterator[Document]:
    """A document for each `<doc>` element, with its attributes as metadata."""
    rest, count = bytearray(), 0
    for block in blocks:
        rest += block
        if (end := rest.rfind(_END, -len(block) - len(_END))) >= 0:
            for element in bytes(rest[:end]).split(_END):
                count += 1
                yield _article(element, name, count)
            del rest[: end + len(_END)]
        if len(rest) > MAX_LINE:
            raise SemspaceError(
                f"{name}, article {count + 1:,} has no </doc> within {MAX_LINE >> 20} MB; add it"
            )
    if rest.strip():  # a file that was cut short keeps what it has
        yield _article(bytes(rest), name, count + 1)


def is_article(record: Mapping[str, Any]) -> bool:
    """Whether a JSON record is one of WikiExtractor's, known by the form of its address."""
    return "title" in record and "?curid=" in str(record.get("url"))


def paragraphs(text: bytes, title: str | None) -> bytes:
    """The lines with a blank line between them, less a first one that repeats the title."""
    if b"&" in text:
        for entity, character in _ENTITIES:
            text = text.replace(entity, character)
    lines = list(filter(None, map(bytes.strip, text.split(b"\n"))))
    return b"\n\n".join(lines[1:] if lines and lines[0].decode() == title else lines)


def _article(element: bytes, name: str, count: int) -> Document:
    tag = _ARTICLE.match(element)
    if tag is None or b'\n<doc id="' in element[tag.end() - 1 :]:
        raise SemspaceError(
            f'{name}, article {count:,} does not stand between <doc id="..."> and </doc>; mend it'
        )
    metadata: dict[str, str | None] = {k: html.unescape(v) for k, v in _ATTRIBUTE.findall(tag[2].decode())}
    return Document(tag[1].decode(), paragraphs(element[tag.end() :], metadata.get("title")), metadata)
