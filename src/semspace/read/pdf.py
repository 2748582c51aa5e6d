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
from .pdf_notes import find_notes
from .prose import FILE_CREATED, Extraction

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
GUTTER = 1.3  # times the size of the type, from which a gap in a line is one between columns
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_BROKEN = "\ufffe"  # PDFium's sign for a hyphen that ends a line
_ERASED = "\ufdd0"  # keeps the place of a footnote's mark
_LINE = re.compile(f"[^\\s{_BROKEN}][^\r\n{_BROKEN}]*{_BROKEN}?")
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff]")
# Programs write these for no title or author.
_PLACEHOLDERS = {"untitled", "(anonymous)", "anonymous", "unknown"}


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
    source.is_mostly_blank = 2 * sum(map(bool, pages)) < len(pages)  # such as a scan with a cover sheet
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
        FILE_CREATED: date and "-".join(filter(None, date.groups())),
    }


def _lines(document: pypdfium2.PdfDocument, number: int) -> list[Line]:
    """The lines of a page in the order in which it draws them."""
    page = raw.FPDF_LoadPage(document.raw, number)  # pypdfium2's own page objects cost a tenth more
    characters = raw.FPDFText_LoadPage(page)
    try:
        if not characters:
            raise pypdfium2.PdfiumError(f"page {number + 1} cannot be loaded")
        text = _PageText(page, characters)
        spans = [found.span() for found in _LINE.finditer(text.text)]
        # PDFium joins what is drawn side by side into one line. A few lines show whether this page has such.
        long = [span for span in spans if span[1] - span[0] > 2 * COLUMN_LINE]
        if len(long) >= COLUMN_LINES and any(len(text.parts(*long[len(long) * n // 3])) > 1 for n in (1, 2)):
            spans = [part for span in spans for part in text.parts(*span)]
        lines = text.lines(spans)
        notes, marks = find_notes(text.text, lines, text.is_raised)
        if not marks:
            return lines
        places = {(line.left, line.depth) for line in notes}
        text.erase(marks)
        return [line for line in text.lines(spans) if (line.left, line.depth) not in places]
    finally:
        raw.FPDFText_ClosePage(characters)
        raw.FPDF_ClosePage(page)


class _PageText:
    """A page's text, and the places of its characters. Each call to PDFium is slow, so few are measured."""

    def __init__(self, page: raw.FPDF_PAGE, characters: raw.FPDF_TEXTPAGE) -> None:
        raw.FPDF_GetPageBoundingBox(page, box := raw.FS_RECTF())
        self._edges = box.left, box.bottom, box.right, box.top
        self._handle, count = characters, max(raw.FPDFText_CountChars(characters), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        size = max(raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1, 0)
        self.text = ctypes.string_at(buffer, 2 * size).decode("utf-16-le", "replace")
        self._is_direct = len(self.text) == count  # PDFium leaves some characters out of the text
        self._wide = [] if self._is_direct else [found.start() for found in _WIDE.finditer(self.text)]
        self._first, self._last, self._matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
        self._to_first, self._to_last = ctypes.byref(self._first), ctypes.byref(self._last)
        self._sizes: dict[int, float] = {}  # of upright type, by the height of its boxes

    def _measure(self, first: int, last: int) -> int:
        """Fill in the boxes of two characters of the text, and give PDFium's number for the first."""
        if not self._is_direct:
            first = raw.FPDFText_GetCharIndexFromTextIndex(
                self._handle, first + bisect_left(self._wide, first)
            )
            last = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, last + bisect_left(self._wide, last))
        raw.FPDFText_GetLooseCharBox(self._handle, first, self._to_first)
        raw.FPDFText_GetLooseCharBox(self._handle, last, self._to_last)
        return first

    def is_raised(self, place: int, base: int) -> bool:
        """Whether a character is smaller than the one before it, and stands higher."""
        self._measure(place, base)
        mark, letter = self._first, self._last
        height = letter.top - letter.bottom
        return mark.top - mark.bottom < 0.9 * height and 0.2 * height < mark.bottom - letter.bottom < height

    def erase(self, spans: list[tuple[int, int]]) -> None:
        for start, end in spans:
            self.text = self.text[:start] + _ERASED * (end - start) + self.text[end:]

    def parts(self, start: int, end: int) -> list[tuple[int, int]]:
        """A line cut at the gaps between columns."""
        parts, space = [], start + COLUMN_LINE - 1
        while (space := self.text.find(" ", space + 1, end - 1)) >= 0:
            self._measure(space - 1, space + 1)
            if self._last.left - self._first.right > GUTTER * (self._first.top - self._first.bottom):
                parts.append((start, space))
                start, space = space + 1, space + COLUMN_LINE
        return [*parts, (start, end)]

    def lines(self, spans: list[tuple[int, int]]) -> list[Line]:
        """The lines, except any that is blank or lies off the page."""
        lines, first, last, (left, bottom, right, top) = [], self._first, self._last, self._edges
        for start, end in spans:
            text = self.text[start:end].rstrip()
            number = self._measure(start, start + len(text) - 1)
            if not text.isprintable():
                text = _CONTROLS.sub(" ", text.replace(_BROKEN, "-").replace(_ERASED, "")).strip()
            x, low, high = first.left, first.bottom, first.top
            if not text or high < bottom or low > top or x > right or (x < left and last.right < left):
                continue
            if size := self._sizes.get(height := int(100 * (high - low))):
                lines.append(Line(text, x, last.right, -low, size))
                continue
            raw.FPDFText_GetMatrix(self._handle, number, self._matrix)
            across, up = self._matrix.a, self._matrix.b
            size = round(raw.FPDFText_GetFontSize(self._handle, number) * math.hypot(across, up), 1)
            if across >= abs(up):
                self._sizes[height] = size
                lines.append(Line(text, x, last.right, -low, size))
            elif up > 0:  # the text runs up the page, as it does on one that is shown turned
                lines.append(Line(text, low, last.top, first.right, size))
            else:
                lines.append(Line(text, -high, -last.bottom, -x, size))
        return lines
