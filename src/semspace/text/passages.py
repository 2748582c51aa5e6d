"""Documents to passages: the columns of a term-document matrix, and the reach of a window."""

import math
import re

import numpy as np

from .._runtime.jit import kernel

UNITS = ("paragraph", "line", "sentence", "document")
LONG_PARAGRAPH = 10_000  # bytes; with no unit named, a longer paragraph is taken as one passage a line
# With no unit named, a line of over LONG_LINE bytes is cut into passages of about STRETCH.
LONG_LINE, STRETCH = 1 << 20, 2_000
_GAPS = [re.compile(gap.encode()) for gap in (r"\n[ \t]*\n", r"[.?!]\s|。|।", r"\s|、|，")]


@kernel
def _find_blank(text: np.ndarray, lines: np.ndarray, blank: np.ndarray) -> None:
    for line in range(len(lines)):
        at, end = lines[line, 0], lines[line, 1]
        while at < end and (
            text[at] <= 32 or text[at] == 0xA0 or (text[at] == 0xC2 and text[at + 1] == 0xA0)
        ):
            at += 1
        blank[line] = at == end


def split_passages(
    text: np.ndarray, ends: np.ndarray, unit: str | None, language: str | None = None, longest: int = 0
) -> tuple[np.ndarray, np.ndarray, int]:
    """Each passage's (start, end) and document, and how many long paragraphs or lines were split.

    Document i ends with the newline at `ends[i]`. An empty document keeps its place with one empty passage.
    With the unit "document", one of over `longest` bytes is cut into passages of about that size.
    """
    documents = _between(ends)
    if unit == "document":
        return *_sections(text, documents, longest or len(text)), 0
    lines = line_spans(text)
    owners = np.searchsorted(ends, lines[:, 1])
    blank = np.empty(len(lines), bool)
    _find_blank(text, lines, blank)
    opens = np.concatenate([[True], blank[:-1] | (owners[1:] != owners[:-1])])[~blank] | (unit == "line")
    lines, owners = lines[~blank], owners[~blank]
    long = 0
    if unit is None:
        paragraph = np.cumsum(opens) - 1
        too_long = np.bincount(paragraph, lines[:, 1] - lines[:, 0]) > LONG_PARAGRAPH
        long = int((too_long & (np.bincount(paragraph) > 1)).sum())
        opens |= too_long[paragraph]
    spans, owners = np.column_stack([lines[opens, 0], lines[np.roll(opens, -1), 1]]), owners[opens]
    if unit is None and len(cuts := _stretches(text, spans)):
        long += len(np.unique(np.searchsorted(spans[:, 1], cuts)))
        spans = np.sort(np.concatenate([spans.ravel(), cuts, cuts + 1])).reshape(-1, 2)
        owners = np.searchsorted(ends, spans[:, 1])
    if unit == "sentence":
        spans, owners = _sentences(text, spans, owners, language)
    empty = np.flatnonzero(np.bincount(owners, minlength=len(ends)) == 0)
    places = np.searchsorted(owners, empty)
    return np.insert(spans, places, documents[empty], axis=0), np.insert(owners, places, empty), long


def _stretches(text: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The spaces at which to cut very long lines, such as text8's."""
    cuts = [np.empty(0, np.int64)]
    for start, end in lines[lines[:, 1] - lines[:, 0] > LONG_LINE].tolist():
        spaces = start + np.flatnonzero(text[start : end - 1] == ord(" "))
        following = np.unique(np.searchsorted(spaces, np.arange(start + STRETCH, end - STRETCH, STRETCH)))
        cuts.append(spaces[following[following < len(spaces)]])
    return np.concatenate(cuts)


def _sections(text: np.ndarray, documents: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """Long documents in even parts, each ending with a paragraph if it can, or else a sentence or a word."""
    cuts = []
    for start, end in documents[documents[:, 1] - documents[:, 0] > longest].tolist():
        document, at = text[start:end].tobytes(), 0
        while (left := len(document) - at) > longest:
            size = left // math.ceil(left / longest)
            near = at + size * 3 // 4, at + size * 5 // 4
            found = next(filter(None, (gap.search(document, *near) for gap in _GAPS)), None)
            if not (found := found or _GAPS[-1].search(document, near[1])):
                break
            cuts.append(start + (at := found.end()))
    spans = np.sort(np.concatenate([documents.ravel(), np.repeat(np.array(cuts, np.int64), 2)]))
    return spans.reshape(-1, 2), np.searchsorted(documents[:, 1], spans[1::2])


def line_spans(text: np.ndarray) -> np.ndarray:
    """(start, end) of each line that a newline ends."""
    return _between(np.flatnonzero(text == ord("\n")))


def _between(ends: np.ndarray) -> np.ndarray:
    return np.column_stack([np.concatenate([[0], ends + 1])[:-1], ends])


def _sentences(
    text: np.ndarray, paragraphs: np.ndarray, owners: np.ndarray, language: str | None
) -> tuple[np.ndarray, np.ndarray]:
    from .sentences import sentences

    found = []
    for (start, end), owner in zip(paragraphs.tolist(), owners.tolist(), strict=True):
        paragraph, at = text[start:end].tobytes().replace(b"\n", b" "), 0
        for sentence in map(str.encode, sentences(paragraph.decode(), language)):
            at = paragraph.index(sentence, at) + len(sentence)
            found.append((start + at - len(sentence), start + at, owner))
    table = np.array(found, np.int64).reshape(-1, 3)
    return np.ascontiguousarray(table[:, :2]), table[:, 2]
