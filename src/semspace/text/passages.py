"""Documents to passages: the columns of a term-document matrix, and the reach of a window."""

import math
import re
from collections import Counter

import numpy as np

from .layout import find_layout
from .lines import Lines, spans_between
from .sections import section_starts

UNITS = ("paragraph", "line", "sentence", "document")
# With no unit named, a line of over LONG_LINE bytes is cut into passages of about STRETCH.
LONG_LINE, STRETCH = 1 << 20, 2_000
_ONE_LINE = bytes.maketrans(b"\n\r\f", b"   ")
_GAPS = [re.compile(gap.encode()) for gap in (r"\n[ \t\r]*\n", r"[.?!]\s|。|।", r"\s|、|，")]


def split_passages(
    text: np.ndarray,
    ends: np.ndarray,
    unit: str | None,
    language: str | None = None,
    longest: int = 0,
    is_prose: bool = True,
) -> tuple[np.ndarray, np.ndarray, Counter[str]]:
    """Each passage's (start, end) and document, and a count of the passages that are not plain paragraphs.

    Those are "wrapped" paragraphs, and the "lines" and "stretches" that long text was split into.
    Document i ends with the newline at `ends[i]`. An empty document keeps its place with one empty passage.
    With the unit "document" and a `longest`, each section is a passage, or several if it has more bytes.
    """
    documents, tally = spans_between(ends), Counter[str]()
    if unit == "document":
        spans = documents
        if longest:
            spans = _divided(spans, section_starts(text, spans))
            spans = _divided(spans, _even_cuts(text, spans, longest))
        return spans, np.searchsorted(ends, spans[:, 1]), tally
    lines = Lines.of(text, ends)
    spans, owners = lines.spans, lines.documents
    if unit != "line" and len(spans):
        last, is_wrapped, is_split_off = find_layout(lines, is_prose, splits_long=unit is None)
        tally.update(wrapped=int(is_wrapped[last].sum()), lines=int(is_split_off[last].sum()))
        spans, owners = np.column_stack([spans[np.roll(last, 1), 0], spans[last, 1]]), owners[last]
    if unit is None and len(cuts := _stretches(text, spans)):
        tally["stretches"] = len(cuts) + len(np.unique(np.searchsorted(spans[:, 1], cuts)))
        spans = cut_spans(spans, cuts)
        owners = np.searchsorted(ends, spans[:, 1])
    if unit == "sentence":
        spans, owners = _sentences(text, spans, owners, language)
    # Offsets count from a document's first passage, which therefore takes in any blank lines above it.
    is_first = np.diff(owners, prepend=-1) > 0
    spans[is_first, 0] = documents[owners[is_first], 0]
    empty = np.flatnonzero(np.bincount(owners, minlength=len(ends)) == 0)
    places = np.searchsorted(owners, empty)
    return np.insert(spans, places, documents[empty], axis=0), np.insert(owners, places, empty), tally


def cut_spans(spans: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The spans, cut in two at each of these bytes, which neither half keeps."""
    return np.sort(np.concatenate([spans.ravel(), cuts, cuts + 1])).reshape(-1, 2)


def _stretches(text: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The spaces at which to cut very long lines, such as text8's."""
    cuts = [np.empty(0, np.int64)]
    for start, end in lines[lines[:, 1] - lines[:, 0] > LONG_LINE].tolist():
        spaces = start + np.flatnonzero(text[start : end - 1] == ord(" "))
        following = np.unique(np.searchsorted(spaces, np.arange(start + STRETCH, end - STRETCH, STRETCH)))
        cuts.append(spaces[following[following < len(spaces)]])
    return np.concatenate(cuts)


def _divided(spans: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The spans, with a new one starting at each of these bytes."""
    return np.sort(np.concatenate([spans.ravel(), np.repeat(cuts, 2)])).reshape(-1, 2)


def _even_cuts(text: np.ndarray, sections: np.ndarray, longest: int) -> np.ndarray:
    """Cuts for even parts, each ending with a paragraph if it can, or else a sentence or a word."""
    cuts = []
    for start, end in sections[sections[:, 1] - sections[:, 0] > longest].tolist():
        document, at = text[start:end].tobytes(), 0
        while (left := len(document) - at) > longest:
            size = left // math.ceil(left / longest)
            near = at + size * 3 // 4, at + size * 5 // 4
            found = next(filter(None, (gap.search(document, *near) for gap in _GAPS)), None)
            if not (found := found or _GAPS[-1].search(document, near[1])):
                break
            cuts.append(start + (at := found.end()))
    return np.array(cuts, np.int64)


def _sentences(
    text: np.ndarray, paragraphs: np.ndarray, owners: np.ndarray, language: str | None
) -> tuple[np.ndarray, np.ndarray]:
    from .sentences import sentences

    found = []
    for (start, end), owner in zip(paragraphs.tolist(), owners.tolist(), strict=True):
        paragraph, at = text[start:end].tobytes().translate(_ONE_LINE), 0
        for sentence in map(str.encode, sentences(paragraph.decode(), language)):
            at = paragraph.index(sentence, at) + len(sentence)
            found.append((start + at - len(sentence), start + at, owner))
    table = np.array(found, np.int64).reshape(-1, 3)
    return np.ascontiguousarray(table[:, :2]), table[:, 2]
