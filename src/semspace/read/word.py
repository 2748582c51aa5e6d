"""Word files (DOCX): the body with tracked changes accepted, and without headers, footers and notes."""

import re
from zipfile import ZipFile

from lxml import etree

from ..errors import SemspaceError
from . import files, markup
from .markup import BREAK, LINE, Element, any_namespace, parse_xml
from .prose import FILE_CREATED, Extraction

_OLE = b"\xd0\xcf\x11\xe0"  # Word wraps a locked file in its old container
# A Fallback repeats a text box for old programs, and a pPrChange has the style that a paragraph once had.
_NOT_TEXT = any_namespace("del moveFrom Fallback rt pPrChange")
_SIGNS = {"tab": " ", "br": LINE, "cr": LINE, "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ?(\d)|title")
_CONTENTS = -1  # stands for a level, in the styles of a table of contents


def read_word(source: Extraction) -> None:
    if next(files.byte_blocks(source.file), b"").startswith(_OLE):
        raise SemspaceError(
            f"{source.name} is locked with a password, or is an old .doc file; save a copy as plain .docx"
        )
    with files.open_zip(source.stored(), source.name) as package:
        links = _optional(package, "_rels/.rels", source)
        main = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
        body = parse_xml(source.part(package, next(main, "word/document.xml").lstrip("/")), source.name)
        levels = _levels(_optional(package, "word/styles.xml", source))
        core = _optional(package, "docProps/core.xml", source)
    if next(body.iter("{*}altChunk"), None) is not None:
        raise SemspaceError(f"{source.name} holds text in another format; open it in Word and save it again")
    paragraphs = markup.paragraphs(_marked_text(body, levels))
    if not paragraphs and next(body.iter("{*}drawing", "{*}pict"), None) is not None:
        raise SemspaceError(f"{source.name} has pictures and no text, as a scan has; run OCR on it")
    names = {"title": "{*}title", "author": "{*}creator", FILE_CREATED: "{*}created"}
    source.add(paragraphs, {name: core.findtext(tag) for name, tag in names.items()})


def _optional(package: ZipFile, path: str, source: Extraction) -> Element:
    is_there = path in package.namelist()
    return parse_xml(source.part(package, path), source.name) if is_there else etree.Element("absent")


def _value(element: Element | None, attribute: str = "val") -> str:
    """An attribute in the element's own namespace."""
    return "" if element is None else element.get(element.tag.rpartition("}")[0] + "}" + attribute, "")


def _levels(styles: Element) -> dict[str, int]:
    """The level of each heading style. A style's id is translated, but its name is always English."""
    levels = {}
    for style in styles.iter("{*}style"):
        name, outline = _value(style.find("{*}name")).lower(), _value(style.find("{*}pPr/{*}outlineLvl"))
        if name.startswith("toc "):
            levels[_value(style, "styleId")] = _CONTENTS
        elif found := _HEADING_STYLE.fullmatch(name):
            levels[_value(style, "styleId")] = int(found[1] or 1)
        elif outline in tuple("012345678"):
            levels[_value(style, "styleId")] = int(outline) + 1
    return levels


def _marked_text(body: Element, levels: dict[str, int]) -> str:
    etree.strip_elements(body, *_NOT_TEXT)
    for box in reversed(list(body.iter("{*}txbxContent"))):  # it may be anchored within a sentence
        if (paragraph := next(box.iterancestors("{*}p"), None)) is not None:
            paragraph.addnext(box)
    for style in list(body.iter("{*}pStyle")):
        paragraph = next(style.iterancestors("{*}p"), None)
        if paragraph is not None and (level := levels.get(_value(style))):
            if level == _CONTENTS:
                paragraph.clear()
            else:
                paragraph.set("level", str(level))
    parts, is_initial = [], False  # A large initial is a paragraph of its own, before the rest of its word.
    for element in body.iter(*any_namespace("p t framePr " + " ".join(_SIGNS))):
        tag = markup.local_name(element)
        if tag == "t":
            parts.append(element.text or "")
        elif tag == "p":
            parts.append("" if is_initial else BREAK + markup.HEADING * int(element.get("level", 0)))
            is_initial = False
        elif tag == "framePr":
            is_initial = _value(element, "dropCap") in ("drop", "margin")
        else:
            parts.append(_SIGNS[tag])
    return "".join(parts)
