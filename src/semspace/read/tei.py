"""TEI, the XML of scholarly editions: the text as edited, without the header and the editors' notes."""

import re
from collections.abc import Iterator

from lxml import etree

from ..errors import SemspaceError
from . import markup
from .markup import BREAK, GLUE, LINE, Element, any_namespace, drop, local_name, mark, text_of
from .prose import Extraction

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_NOT_TEXT = any_namespace("note fw figDesc desc del index listBibl interpGrp metamark")
_AS_FOUND = any_namespace("sic abbr orig")  # in a <choice>, the editor's form stands beside these
_BLOCKS = any_namespace(
    "p ab lg sp u div div1 div2 div3 div4 item row trailer opener closer byline dateline salute signed "
    "titlePart docAuthor docImprint castItem epigraph argument figure text"
)
_DIVISIONS = any_namespace("div div1 div2 div3 div4 div5 div6 div7")
_LINE_ENDS = re.compile(rf"{LINE}[\s{LINE}]*")
_NOT_SECTIONS = ("notes", "contents", "toc")
# Where the date of the work is given. That of <publicationStmt> is only the digital edition's.
_DATES = (
    ".//correspAction[@type='sent']/date",
    ".//creation//date",
    ".//sourceDesc//origDate",
    "standOff//event[@type='print']",
    "standOff//event[@type='premiere']",
    "standOff//event[@type='written']",
    ".//sourceDesc//bibl[@type='firstEdition']//date",
    ".//sourceDesc//bibl[@type='originalSource']//date",
    ".//sourceDesc//date",
    ".//docDate",
)


def add_tei(root: Element, source: Extraction) -> None:
    """A document for each work, or with `--speakers` for each speaker in it."""
    works = [work for work in root.iter("{*}TEI", "{*}TEI.2") if work.find("{*}text") is not None]
    if not works:
        raise SemspaceError(f"{source.name} is TEI without a <text>; save it with its transcription in one")
    for number, work in enumerate(works, 1 if len(works) > 1 else 0):
        about, text = _about(work), work.find("{*}text")
        _mark(text)
        if source.speakers and next(text.iter("{*}sp", "{*}u"), None) is not None:
            source.add_speeches(_speeches(text), about, number)
        else:
            source.add(_paragraphs(text), about, number)


def _paragraphs(element: Element) -> list[str]:
    """Line ends in a row make no paragraph: editions mark one after each verse and running head."""
    return markup.paragraphs(_LINE_ENDS.sub(LINE, text_of(element)))


def _about(work: Element) -> dict[str, str | None]:
    def found(path: str) -> list[Element]:
        return work.findall(path, {"": etree.QName(work).namespace or ""})

    titles = found("teiHeader//titleStmt/title") or found("teiHeader//title")
    dates = (date for path in _DATES for date in found(path))
    days = (date.get("when") or date.get("notBefore") or date.get("from") or text_of(date) for date in dates)
    return {
        "title": text_of(titles[0]) if titles else None,
        "author": "; ".join(map(_name, found("teiHeader//titleStmt/author"))),
        "date": next(filter(str.strip, days), None),
    }


def _name(author: Element) -> str:
    etree.strip_elements(author, "{*}idno", with_tail=False)
    first = author.find("{*}persName")
    return " ".join(" ".join((author if first is None else first).itertext()).split()).replace(" ,", ",")


def _mark(text: Element) -> None:
    etree.strip_elements(text, *_NOT_TEXT, with_tail=False)
    drop(division for division in text.iter(*_DIVISIONS) if division.get("type") in _NOT_SECTIONS)
    for entry in list(text.iter("{*}app")):
        readings = list(entry.iter("{*}rdg"))
        has_lemma = entry.find(".//{*}lem") is not None
        drop(readings if has_lemma else readings[1:])
    for choice in list(text.iter("{*}choice")):
        if forms := [*(form for form in choice if "{*}" + local_name(form) not in _AS_FOUND), *choice]:
            chosen = text_of(forms[0])
            drop([choice])
            choice.text = chosen
    for head in text.iter("{*}head"):
        markup.mark_heading(head, max(1, sum(1 for _ in head.iterancestors(*_DIVISIONS))))
    mark(text.iter(*_BLOCKS), BREAK, BREAK)
    mark(text.iter("{*}l", "{*}speaker"), "", LINE)
    mark(text.iter("{*}cell", "{*}stage", "{*}s"), " ", " ")
    mark((gap for gap in text.iter("{*}gap", "{*}space") if not _is_within_word(gap)), " ", "")
    for milestone in text.iter("{*}lb", "{*}pb", "{*}cb"):
        if milestone.get("break") == "no":
            mark([milestone], GLUE, "")
        elif local_name(milestone) == "lb":
            mark([milestone], LINE, "")
    for word in text.iter("{*}w"):
        if not word.tail and (following := word.getnext()) is not None and following.tag == word.tag:
            word.tail = "" if word.get("join") == "right" or following.get("join") == "left" else " "


def _is_within_word(gap: Element) -> bool:
    return gap.get("unit", "").startswith(("char", "letter")) and local_name(gap) == "gap"


def _speeches(text: Element) -> Iterator[tuple[str, str]]:
    """Who says what, without stage directions. A speech in chorus counts for each of its speakers."""
    for speech in list(text.iter("{*}sp", "{*}u")):
        label = " ".join(markup.paragraphs(text_of(speech.find("{*}speaker")))).strip(" .:")
        drop(speech.iter("{*}speaker", "{*}stage"))
        said = "\n\n".join(_paragraphs(speech))
        for speaker in [who.lstrip("#") for who in speech.get("who", "").split()] or [label or "unknown"]:
            yield speaker, said
