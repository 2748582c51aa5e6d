"""A PDF page's footnotes: small type at the foot, which starts with a number that is raised in the text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import takewhile

from .pdf_columns import Line

SMALLER = 0.94  # times the size of the text, below which type is a note's
FOOT_LINES = 2  # the most that a running foot has under the notes
_LABEL = re.compile(r"[1-9]\d{0,2}(?!\d)|[*∗†‡]")
_WORD = re.compile(r"[^\W\d]{3}")
_MARKED = re.compile(r"""[\w.,;:!?)\]'"’”“»。，]\Z""")  # what a note's mark may follow
_POWER = re.compile(r"(?<!\w)(?:[^\W\d]|[kcm]m|10)\Z")  # what is raised after these is no note's mark


def find_notes(
    text: str, lines: list[Line], is_raised: Callable[[int, int], bool]
) -> tuple[set[Line], list[tuple[int, int]]]:
    """The lines of the notes, and the spans of their marks in the page's text.

    `is_raised` tells whether one character of the text is a superscript to another.
    """
    notes: set[Line] = set()
    marks: list[tuple[int, int]] = []
    small = SMALLER * _text_size(lines)
    for place, line in enumerate(lines):
        if line.size >= small or not (label := _LABEL.match(line.text)):
            continue
        note = _note(lines, place, small)
        if note and (mark := next(_marks(text, label[0], is_raised), None)):
            notes.update(note)
            marks.append(mark)
    return notes, marks


def _text_size(lines: list[Line]) -> float:
    """The largest size that has a fifth of the page's letters, since notes may fill most of it."""
    letters = defaultdict[float, int](int)
    for line in lines:
        letters[line.size] += len(line.text)
    enough = sum(letters.values()) / 5
    return max((size for size, count in letters.items() if count >= enough), default=0)


def _note(lines: list[Line], place: int, small: float) -> list[Line]:
    """The small lines from this one down, if they have words and end their column."""
    first = lines[place]
    if any(line.size >= small and _is_on_row(first, line) for line in lines[max(place - 4, 0) : place]):
        return []  # a subscript or a fraction within a line of the text
    note = list(takewhile(lambda line: line.size < small and line.depth > first.depth - small, lines[place:]))
    if not any(_WORD.search(line.text) for line in note):
        return []
    left, right = min(line.left for line in note), max(line.right for line in note)
    below = [line for line in lines if line.depth > first.depth and line.size >= small]
    return note if sum(line.left < right and line.right > left for line in below) <= FOOT_LINES else []


def _is_on_row(part: Line, line: Line) -> bool:
    return abs(part.depth - line.depth) < line.size


def _marks(text: str, label: str, is_raised: Callable[[int, int], bool]) -> Iterator[tuple[int, int]]:
    for found in re.finditer(rf"{re.escape(label)}(?!\d)", text):
        start = found.start()
        before = text[max(start - 4, 0) : start]
        stem = before.removesuffix(" ")
        last = start - 1 - (len(before) - len(stem))
        if _MARKED.search(stem) and not _POWER.search(stem) and is_raised(start, last):
            yield found.span()
