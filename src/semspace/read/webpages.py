"""HTML: the running text of a page or of a book's chapter, without what surrounds it."""

import re
from functools import lru_cache

from lxml import etree

from ..errors import SemspaceError
from . import markup
from .markup import BREAK, LINE, Element, drop, mark, text_of
from .prose import MAX_MARKUP, Extraction

_NEVER_TEXT = (
    *("title", "script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "audio"),
    *("video", "nav", "menu", "dialog", "button", "select", "textarea", "label", "rt", "rp", "annotation"),
)
_BLOCKS = (
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "pre", "ul", "ol"),
    *("li", "dl", "dt", "dd", "table", "tr", "caption", "figure", "figcaption", "address", "details"),
    *("summary", "hr", "center", "form"),
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTENT = ("main", "article", "section")
# Values of role, epub:type and class that mark page numbers, note marks and the like, also within a book.
_NOT_TEXT = re.compile(
    r"navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|(?:doc-)?(?:pagebreak|noteref|toc)"
    r"|page-?num(?:ber)?|pageno|fnanchor|headerlink|mw-editsection|mw-ref|noprint|sr-only|visually-?hidden"
    r"|screen-reader-text"
)
# Names that sites give to the parts round their text.
_FURNITURE = re.compile(
    r"(?:(?:nav|site|main|top|page|primary|global|left|right|mw|md)[-_]?)?"
    r"(?:nav|navigation|menu|sidebar|header|masthead|footer|breadcrumbs?|cookies?|share|social|ads?"
    r"|advert(?:isement)?|related|newsletter|catlinks|printfooter)"
    r"(?:[-_]?(?:bar|box|banner|notice|consent|wrapper|container|links|buttons|area|posts))?"
)
# Code with such a line goes in a fence, so that the line opens no section.
_LIKE_A_HEADING = re.compile(r"^[ \t]*(?:#+[ \t]|===|---|```|~~~)", re.MULTILINE)
_HIDDEN = re.compile(r"display: *none|visibility: *hidden")
_ATTRIBUTES = etree.XPath(
    "descendant::*/@*[contains(' class id role epub:type style hidden ', concat(' ', name(), ' '))]"
)
_LINK, _LINK_END = "\ufdd4\ufdd5"
_LINKED = re.compile(f"{_LINK}[^{_LINK}{_LINK_END}]*{_LINK_END}")
_META = {
    "title": ("citation_title", "dc.title", "og:title"),
    "author": ("citation_author", "dc.creator", "author"),
    "date": ("citation_publication_date", "citation_date", "article:published_time", "dc.date", "date"),
}


def read_page(source: Extraction) -> None:
    add_page(markup.markup_text(source.data(MAX_MARKUP), source), source)


def add_page(text: bytes, source: Extraction) -> None:
    root = parse_html(text, source.name)
    about = _about(root)
    source.add(running_text(root, about["title"] or "", is_book=False), about)


def parse_html(text: bytes, name: str) -> Element:
    """The root of UTF-8 HTML. What follows a stray end tag still counts, as it does in a browser."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.replace(b"</html>", b"").replace(b"</HTML>", b""), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise SemspaceError(f"{name} cannot be read as HTML ({fatal[0].message.strip()}); save it as text")
    return etree.Element("html") if root is None else root


def _about(root: Element) -> dict[str, str | None]:
    meta: dict[str, list[str]] = {}
    for tag in root.iter("meta"):
        if content := tag.get("content"):
            meta.setdefault((tag.get("name") or tag.get("property") or "").lower(), []).append(content)
    found = {field: next(filter(None, map(meta.get, names)), []) for field, names in _META.items()}
    return {
        "title": found["title"][0] if found["title"] else root.findtext("head/title"),
        "author": "; ".join(found["author"]),
        "date": found["date"][0] if found["date"] else None,
    }


def running_text(root: Element, title: str, is_book: bool) -> list[str]:
    """The paragraphs and headings. A site's headers, sidebars and lists of links are left out."""
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    if not is_book:
        root = _without_surroundings(root, title)
    _drop_marked(root, is_book)
    drop(filter(_is_note_mark, root.iter("sup")))
    for block in root.iter("pre"):
        text = text_of(block)
        if _LIKE_A_HEADING.search(text):
            text = f"````\n{text.strip()}\n````"
        drop([block])
        block.text = markup.keep_lines(text)
    mark(root.iter(*_BLOCKS), BREAK, BREAK)
    mark(root.iter("td", "th"), "", " ")
    mark(root.iter("br"), "", LINE)
    for link in root.iter("a"):
        if not link.get("href"):
            continue
        if next(link.iterancestors(*_HEADINGS), None) is None:
            mark([link], _LINK, _LINK_END)
        elif link.text in ("§", "¶", "#"):  # a heading's link to itself
            link.text = ""
    for element in root.iter(*_HEADINGS):
        markup.mark_heading(element, int(element.tag[1]))
    text = text_of(root)
    if _LINK in text:
        text = BREAK.join(filter(_is_more_than_links, text.split(BREAK)))
    return markup.paragraphs(text.replace(_LINK, "").replace(_LINK_END, ""))


def _without_surroundings(root: Element, title: str) -> Element:
    """The page's main part if it marks one. An outer header keeps only a heading that is the page's title."""
    mains = [main for main in root.iter("main") if main.get("hidden") is None]
    if len(mains) == 1 and text_of(mains[0]).strip():
        root = mains[0]
    for part in list(root.iter("header", "footer", "aside")):
        is_own = part.tag == "header" and next(part.iterancestors(*_CONTENT), None) is not None
        if is_own or (part.tag != "aside" and next(part.iter("main", "article"), None) is not None):
            continue
        name = text_of(part.find(".//h1")).strip()
        drop([part])
        if name and title.strip().startswith(name):
            part.tag, part.text = "h1", name
    return root


def _drop_marked(root: Element, is_book: bool) -> None:
    """Drop what is hidden, or named as no part of the text. A name is doubted on most of a page's prose."""
    size = None
    for value in _ATTRIBUTES(root):
        if not (kind := _kind(value.attrname, str(value))):
            continue
        element = value.getparent()
        if kind == "furniture":
            if is_book or element.tag in (*_CONTENT, *_HEADINGS, "body", "span", "a"):
                continue
            if next(element.iter("main", "article", "h1"), None) is not None:
                continue
        size = size or len(text_of(root))
        if element.tag != "body" and (element.find(".//p") is None or 2 * len(text_of(element)) < size):
            drop([element])


@lru_cache(4096)
def _kind(attribute: str, value: str) -> str | None:
    if attribute in ("hidden", "style"):
        is_hidden = value != "until-found" if attribute == "hidden" else _HIDDEN.search(value)
        return "not text" if is_hidden else None
    words = value.lower().split()
    if attribute != "id" and any(map(_NOT_TEXT.fullmatch, words)):
        return "not text"
    return "furniture" if any(map(_FURNITURE.fullmatch, words)) else None


def _is_note_mark(raised: Element) -> bool:
    """A raised link to a place in a page. It would become part of the word before it."""
    links = (*raised.iter("a"), *raised.iterancestors("a"))
    return any("#" in link.get("href", "") and text_of(link).strip() in text_of(raised) for link in links)


def _is_more_than_links(block: str) -> bool:
    return _LINK not in block or any(map(str.isalpha, _LINKED.sub("", block)))
