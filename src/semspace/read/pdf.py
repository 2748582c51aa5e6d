"""PDF through PDFium: each page's lines, with their places. `pdf_layout` makes running text of them."""

import ctypes
import math
import re
import threading
from bisect import bisect_left
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from ..errors import SemspaceError
from . import files
from .pagination import FIRST_PAGE
from .pdf_columns import COLUMN_LINE, COLUMN_LINES, Line
from .pdf_layout import running_text
from .prose import Extraction

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
GUTTER = 1.3  # times the size of the type, from which a gap in a line is one between columns
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_BROKEN = "\ufffe"  # PDFium's sign for a hyphen that ends a line
_LINE = re.compile(f"[^\\s{_BROKEN}][^\r\n{_BROKEN}]*{_BROKEN}?")
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff]")
_PLACEHOLDERS = {
    "untitled",
    "(anonymous)",
    "anonymous",
    "unknown",
}  # what programs write for no title or author


def read_pdf(source: Extraction) -> None:
    stored = source.stored()
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(stored)) as document:
            pages = [_lines(document, number) for number in range(len(document))]
            about = _about(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise files.locked(source.name) from None
        raise SemspaceError(f"{source.name} is damaged, or is not a PDF; copy it again") from None
    paragraphs, first_page = running_text(pages)
    if not any(letter.isalpha() for paragraph in paragraphs for letter in paragraph):
        raise SemspaceError(f"{source.name} has no text, as a scan has none; run OCR on it, as with OCRmyPDF")
    source.add(paragraphs, about | {FIRST_PAGE: str(first_page)})


def _about(document: pypdfium2.PdfDocument) -> dict[str, str | None]:
    def value(key: str) -> str:
        try:
            found = document.get_metadata_value(key)
        except UnicodeError:
            return ""
        return "" if found.lower() in _PLACEHOLDERS else found

    date = _DATE.match(value("CreationDate"))
    return {
        "title": value("Title"),
        "author": value("Author"),
        "date": date and "-".join(filter(None, date.groups())),
    }


def _lines(document: pypdfium2.PdfDocument, number: int) -> list[Line]:
    """The lines of a page in the order in which it draws them."""
    with closing(document[number]) as page, closing(page.get_textpage()) as characters:
        text = _PageText(page, characters)
        spans = [found.span() for found in _LINE.finditer(text.text)]
        # PDFium joins what is drawn side by side into one line. A few lines show whether this page has such.
        long = [span for span in spans if span[1] - span[0] > 2 * COLUMN_LINE]
        if len(long) >= COLUMN_LINES and any(len(text.parts(*long[len(long) * n // 3])) > 1 for n in (1, 2)):
            spans = [part for span in spans for part in text.parts(*span)]
        return [line for start, end in spans if (line := text.line(start, end))]


class _PageText:
    """A page's text, and the places of its characters. Each call to PDFium is slow, so few are measured."""

    def __init__(self, page: pypdfium2.PdfPage, characters: pypdfium2.PdfTextPage) -> None:
        self._handle, self._edges, count = characters.raw, page.get_bbox(), characters.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        size = max(raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1, 0)
        self.text = ctypes.string_at(buffer, 2 * size).decode("utf-16-le", "replace")
        self._is_direct = len(self.text) == count  # PDFium leaves some characters out of the text
        self._wide = [] if self._is_direct else [found.start() for found in _WIDE.finditer(self.text)]
        self._first, self._last, self._matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()

    def _measure(self, first: int, last: int) -> int:
        """Fill in the boxes of two characters of the text, and give PDFium's number for the first."""
        if not self._is_direct:
            first, last = (
                raw.FPDFText_GetCharIndexFromTextIndex(self._handle, place + bisect_left(self._wide, place))
                for place in (first, last)
            )
        raw.FPDFText_GetLooseCharBox(self._handle, first, self._first)
        raw.FPDFText_GetLooseCharBox(self._handle, last, self._last)
        return first

    def parts(self, start: int, end: int) -> list[tuple[int, int]]:
        """A line cut at the gaps between columns."""
        parts, space = [], start + COLUMN_LINE - 1
        while (space := self.text.find(" ", space + 1, end - 1)) >= 0:
            self._measure(space - 1, space + 1)
            if self._last.left - self._first.right > GUTTER * (self._first.top - self._first.bottom):
                parts.append((start, space))
                start, space = space + 1, space + COLUMN_LINE
        return [*parts, (start, end)]

    def line(self, start: int, end: int) -> Line | None:
        """None for one that is blank or lies off the page."""
        text = self.text[start:end].rstrip()
        number = self._measure(start, start + len(text) - 1)
        if not text.isprintable():
            text = _CONTROLS.sub(" ", text).replace(_BROKEN, "-").strip()
        first, last, (left, bottom, right, top) = self._first, self._last, self._edges
        if not text or not (bottom <= first.top and first.bottom <= top and first.left <= right):
            return None
        if first.right < left and last.right < left:
            return None
        raw.FPDFText_GetMatrix(self._handle, number, self._matrix)
        across, up = self._matrix.a, self._matrix.b
        size = round(raw.FPDFText_GetFontSize(self._handle, number) * math.hypot(across, up), 1)
        if across >= abs(up):
            return Line(text, first.left, last.right, -first.bottom, size)
        if up > 0:  # the text runs up the page, as it does on one that is shown turned
            return Line(text, first.bottom, last.top, first.right, size)
        return Line(text, -first.top, -last.bottom, -first.left, size)
