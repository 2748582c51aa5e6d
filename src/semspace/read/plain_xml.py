"""XML of any kind. Some kinds have their own readers. In the rest, an element of text is a paragraph."""

import re
from functools import cache

from . import markup, ocr_xml, tei, webpages
from .markup import BREAK, HEADING, LINE, Element, local_name, text_of
from .prose import MAX_MARKUP, Extraction

_BLOCKS = {"p", "para", "paragraph", "div", "section", "sec", "li", "item", "text", "body"}
_HEADINGS = {"title", "head", "heading", "headline", "h1", "h2", "h3"}
_WORDS = {"w", "word", "tok", "token", "pc", "xref"}
_HTML = re.compile(r"</(?:p|a|div|li)>|<br ?/?>")
_ABOUT = {"title": ("title", "article-title"), "author": ("author", "creator"), "date": ("date", "pubdate")}
_MOST = {"title": 1, "author": 50, "date": 1}
_NOT_TEXT = {"header", "teiheader", "meta", "metadata"}


def read_xml(source: Extraction) -> None:
    text = markup.markup_text(source.data(MAX_MARKUP), source)
    if text.startswith(b"<doc id=") and b"</doc>\n<doc" in text:
        text = b"<docs>" + text + b"</docs>"  # WikiExtractor writes no root
    root = markup.parse_xml(text, source.name)
    if local_name(root) in tei.ROOTS:
        tei.add_tei(root, source)
    elif local_name(root) in ocr_xml.ROOTS:
        source.add(ocr_xml.paragraphs(root), {})
    elif local_name(root).lower() == "html":
        webpages.add_page(text, source)
    else:
        about = _take_about(root)
        source.add(markup.paragraphs(_marked_text(root, source.name)), about)


def _take_about(root: Element) -> dict[str, str | None]:
    """The first title, and the authors or date if they stand in one place. Those two leave the text."""
    about: dict[str, str | None] = {}
    is_running_text = cache(_has_text)
    for name, tags in _ABOUT.items():
        found = list(root.iterdescendants(*("{*}" + form for tag in tags for form in (tag, tag.upper()))))
        if name != "title":
            found = [each for each in found if not is_running_text(each.getparent())]
        if found and (name == "title" or found[0].getparent() is found[-1].getparent()):
            about[name] = "; ".join(" ".join(each.itertext()) for each in found[: _MOST[name]])
        else:
            about[name] = root.get(name)
        if name != "title":
            markup.drop(found)
    return about


def _has_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


def _own_text(element: Element, name: str) -> str:
    """Feeds and the exports of blogs hold each post's HTML as the text of one element."""
    text = element.text or ""
    if len(element) == 0 and _HTML.search(text):
        text = "\n\n".join(webpages.running_text(webpages.parse_html(text.encode(), name), "", is_book=True))
    return markup.keep_lines(text)


def _marked_text(root: Element, name: str) -> str:
    """An element within running text is a part of it, such as a word in italics. Any other is a paragraph."""
    parts: list[str] = []
    waiting: list[str | tuple[Element, bool, int]] = [(root, False, 0)]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            parts.append(item)
            continue
        element, is_inline, depth = item
        tag = local_name(element).lower()
        if tag in _NOT_TEXT:
            continue
        if tag in _HEADINGS and not is_inline:
            parts += [BREAK, HEADING * max(depth, 1), text_of(element), BREAK]
            continue
        edge = BREAK if tag in _BLOCKS or not is_inline else ""
        edge = " " if tag in _WORDS else LINE if tag in ("br", "lb", "l", "line") else edge
        parts += [edge if edge != LINE else "", _own_text(element, name)]
        waiting.append(edge)
        is_text = is_inline or (len(element) > 0 and (tag in ("p", "para") or _has_text(element)))
        for child in reversed(element):
            tail = child.tail or ""
            waiting += [" " if tail.isspace() else markup.keep_lines(tail), (child, is_text, depth + 1)]
    return "".join(parts)
