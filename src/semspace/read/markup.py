"""Parsing XML within itself, and the running text of a tree as paragraphs.

A format marks where its blocks, lines and headings are by writing Unicode's noncharacters into the tree.
libxml2 then joins all the text at once, which is several times faster than walking it.
"""

import re
from collections.abc import Iterable
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from ..errors import SemspaceError
from ..text.hyphens import HYPHENS
from .prose import Extraction, heading

Element: TypeAlias = etree._Element
BREAK, LINE, HEADING, GLUE = "\ufdd0\ufdd1\ufdd2\ufdd3"  # the last joins a word over white space
_LONGEST_TEXT = 10_000_000  # bytes that libxml2 allows in one piece of text
_DECLARED = re.compile(rb"""(?:<\?xml[^>]{0,100}encoding|<meta[^>]{0,200}charset) *= *["']?([\w-]+)""", re.I)
_ENTITY = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;)([A-Za-z][A-Za-z0-9]{1,30};)")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))  # XML allows none of these
CONTROLS_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_BROKEN_WORD = re.compile(rf"([{HYPHENS}])(?:\s*{GLUE}\s*|\n(?:\s*{LINE})?)")
_SPACES = re.compile("  +")
_EMPTY_LINE = re.compile(rf"{LINE}\s*{LINE}")


def markup_text(data: bytes, source: Extraction) -> bytes:
    """A file of HTML or XML as UTF-8, without control characters."""
    declared = _DECLARED.search(data, 0, 4096)
    return source.utf8(data, declared[1].decode() if declared else "").translate(CONTROLS_TO_SPACES)


class _NothingOutside(etree.Resolver):
    """Stands in for every outer file. With `collect_ids` off, libxml2 asks for the DTD despite `load_dtd`."""

    def resolve(self, url: str, id: str, context: object) -> object:
        return self.resolve_string(b" ", context)


def parse_xml(text: bytes, name: str) -> Element:
    """The root of UTF-8 XML. An entity that names a file or an address is refused, and no DTD is read."""
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=len(text) > _LONGEST_TEXT and b"<!ENTITY" not in text,  # it lifts libxml2's limits
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # ids that repeat do the text no harm
    )
    parser.resolvers.add(_NothingOutside())
    try:
        return etree.fromstring(_ENTITY.sub(_by_number, text.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        raise SemspaceError(
            f"{name} is not well-formed XML that stands by itself ({error.msg}); mend it"
        ) from None


def _by_number(entity: re.Match[bytes]) -> bytes:
    """Names such as &mdash; come from a DTD, which is never fetched. They mean what they do in HTML."""
    return b"".join(b"&#%d;" % ord(letter) for letter in html5.get(entity[1].decode(), "")) or entity[0]


def local_name(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def any_namespace(tags: str) -> tuple[str, ...]:
    """The tags of a list with spaces between them, as lxml matches them in any namespace."""
    return tuple("{*}" + tag for tag in tags.split())


def text_of(element: Element | None) -> str:
    """All the text within an element."""
    return "" if element is None else etree.tostring(element, method="text", encoding=str, with_tail=False)


def mark(elements: Iterable[Element], before: str, after: str) -> None:
    """Write marks round the text of each element."""
    for element in elements:
        if before:
            element.text = before + (element.text or "")
        if after:
            element.tail = after + (element.tail or "")


def mark_heading(element: Element, level: int) -> None:
    mark([element], BREAK + HEADING * level, BREAK)


def drop(elements: Iterable[Element]) -> None:
    """Empty the elements. The text that follows each stays."""
    for element in list(elements):
        element.clear(keep_tail=True)


def keep_lines(text: str) -> str:
    """Text whose own line ends and blank lines count."""
    return _BLANK_LINE.sub(BREAK, text).replace("\n", LINE)


def paragraphs(text: str) -> list[str]:
    """The paragraphs of marked text. Other white space becomes one space, but a line-end hyphen stays one."""
    text = _BROKEN_WORD.sub(rf"\1{LINE}", text)
    if GLUE in text:
        text = "".join(part.strip() for part in text.split(GLUE))
    text = _SPACES.sub(" ", text.replace("\n", " ").replace("\t", " "))
    found = []
    for block in _EMPTY_LINE.sub(BREAK, text).split(BREAK):
        if not (block := block.strip()):
            continue
        if HEADING in block:
            title = block.replace(HEADING, "").replace(LINE, " ")
            block = heading(title, block.count(HEADING)) if title.strip() else ""
        elif LINE in block:
            block = "\n".join(filter(None, map(str.strip, block.split(LINE))))
        if block:
            found.append(block)
    return found
