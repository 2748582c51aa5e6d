"""The cells of a workbook that hold a formula and no result, which would otherwise be read as empty."""

import html
import io
import re
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

# t="str" marks a formula whose saved result is text, which may be empty.
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f(?: [^>]*)?>([^<]+)</f>(?:<v ?/>|<v></v>)?</c>'
)
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def uncalculated(workbook: bytes, sheet: str) -> dict[tuple[int, int], str]:
    """Their text by (row, column), from 0. openpyxl saves any text that starts with = in this way."""
    try:
        book = ZipFile(io.BytesIO(workbook))
        listed = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        target = {each.get("name"): targets[each.get(_RELATION)] for each in listed}[sheet]
        xml = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (BadZipFile, KeyError, ElementTree.ParseError):  # another format, such as XLS or ODS
        return {}
    return {
        (int(row) - 1, _column(letters)): "=" + html.unescape(formula.decode(errors="replace"))
        for letters, row, formula in (_UNCALCULATED.findall(xml) if b"</f>" in xml else ())
    }


def _column(letters: bytes) -> int:
    """A is 0, Z is 25 and AA is 26."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
