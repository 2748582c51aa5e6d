"""The XML of scanned pages: ALTO, from libraries and Tesseract, and PAGE, from Transkribus and OCR-D."""

from collections.abc import Callable, Iterator

from .markup import Element, local_name

_FURNITURE = ("page-number", "header", "footer", "catch-word", "signature-mark")


def _alto_blocks(root: Element) -> Iterator[list[str]]:
    """ALTO has its words in attributes. What lies outside the print space is a margin."""
    for block in root.iterfind(".//{*}PrintSpace//{*}TextBlock"):
        yield [_alto_line(line) for line in block.iter("{*}TextLine")]


def _alto_line(line: Element) -> str:
    text = " ".join(word.get("CONTENT", "") for word in line.iter("{*}String"))
    return text if line.find("{*}HYP") is None else text.removesuffix("-") + "-"


def _page_blocks(root: Element) -> Iterator[list[str]]:
    """PAGE repeats its text for the region, its lines and their words."""
    for region in root.iter("{*}TextRegion"):
        if region.get("type") not in _FURNITURE:
            lines = [_transcript(line) for line in region.iterfind("{*}TextLine")]
            is_lowest = region.find("{*}TextRegion") is None
            yield _transcript(region).splitlines() if is_lowest and not any(lines) else lines


def _transcript(element: Element) -> str:
    return element.findtext("{*}TextEquiv/{*}Unicode") or ""


ROOTS: dict[str, Callable[[Element], Iterator[list[str]]]] = {"alto": _alto_blocks, "PcGts": _page_blocks}


def paragraphs(root: Element) -> list[str]:
    """Each block of text, with its lines as they were printed."""
    blocks = ("\n".join(filter(None, map(str.strip, lines))) for lines in ROOTS[local_name(root)](root))
    return list(filter(None, blocks))
