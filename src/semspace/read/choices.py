"""Multiple-choice tests, whose cells are words or pairs of words."""

import os
import re
from dataclasses import dataclass
from itertools import islice
from string import ascii_lowercase
from typing import Any

from ..errors import SemspaceError, some, warn
from . import files
from .cells import cell_text
from .column_names import fold
from .sheets import Sheet, read_sheet

STEM = ("stem", "word", "question", "target", "probe", "cue")
ANSWER = ("answer", "correct", "correct answer", "key", "solution")
_CHOICE = re.compile(r"(?:choice|option|alternative|distractor|other|foil|wrong|answer)\w{0,2}|[a-h]")
_LETTER = re.compile("[a-h]", re.IGNORECASE)


@dataclass
class MultipleChoice:
    """A question. `answer` is the place of the right choice, if the test gives it. A pair is "a:b"."""

    where: str
    stem: str
    choices: list[str]
    answer: int | None


def read_choices(source: Any, encoding: str | None = None) -> list[MultipleChoice]:
    """The questions of a table, or of text in the layout of the SAT analogies.

    An answer names a choice by its text, letter or number. If most name none, each is a further choice.
    """
    if is_sat_text(source, encoding):
        source = _sat_sheet(source, encoding)
    sheet = read_sheet(
        source, header=None, columns=[*STEM, *ANSWER, "choice1"], encoding=encoding, spaces=True
    )
    stem, answer, others = _columns(sheet)
    stems = list(map(_text, sheet.cells[stem]))
    keys = [""] * len(sheet) if answer is None else list(map(_text, sheet.cells[answer]))
    choices = _choices(sheet, others)
    places = _places(keys, choices, from_zero=_is_nested(sheet.cells[others[0]][0]))
    is_apart = answer is not None and sheet.has_header and 2 * places.count(None) >= len(places)
    questions, lacking = [], []
    for row, (key, cells, place) in enumerate(zip(keys, choices, places, strict=True)):
        if is_apart:
            cells, place = [key, *cells], 0
        if not stems[row] or sum(map(bool, cells)) < 2 or (answer is not None and not key):
            lacking.append(sheet.lines[row])
            continue
        if key and place is None:
            raise SemspaceError(f"{sheet.where(row)}: the answer {key!r} is none of the choices; mend it")
        place = place and place - cells[:place].count("")
        questions.append(MultipleChoice(sheet.where(row), stems[row], list(filter(None, cells)), place))
    if not questions:
        raise SemspaceError(f"{sheet.name} has no complete question; each needs a stem and two choices")
    if lacking:
        warn(f"{sheet.name}: left out rows with an empty cell, at {sheet.unit} {some(lacking)}")
    return questions


def is_sat_text(source: object, encoding: str | None = None) -> bool:
    """Whether this is a text file with each pair, and each answer's letter, on a line of its own."""
    if not isinstance(source, str | os.PathLike):
        return False
    if not os.path.isfile(source) or files.suffix_of(source) not in (".txt", ""):
        return False
    head = [
        line.strip() for _, line in islice(files.lines(source, encoding), 500) if not line.startswith("#")
    ]
    return 20 * sum(bool(_LETTER.fullmatch(line)) for line in head) > len(head)


def _sat_sheet(source: files.File, encoding: str | None) -> Sheet:
    """Blocks of a title if any, the stem and the choices (each as "mason stone n:n"), and a letter."""
    rows: list[list[Any]] = []
    block, numbers = list[list[str]](), []
    for number, line in files.lines(source, encoding):
        if _LETTER.fullmatch(line.strip()):
            tagged = [words for words in block if ":" in words[-1]]
            pairs = [words[:2] for words in tagged or block if tagged or len(words) == 2]
            rows.append([pairs[0] if pairs else "", pairs[1:], line.strip()])
            numbers.append(number)
            block = []
        elif line.strip() and not line.startswith("#"):
            block.append(line.split())
    if block:
        raise SemspaceError(f"{files.name_of(source)} ends without its last answer; add the letter")
    cells = [list(column) for column in zip(*rows, strict=True)]
    return Sheet(files.name_of(source), ["stem", "choices", "answer"], cells, numbers, "line", True, [])


def holds_pairs(sheet: Sheet) -> bool:
    """Whether the first row has a stem and two choices or more that are pairs."""
    [cells] = _choices(sheet, list(range(len(sheet.header))), rows=1)
    return sum(bool(re.fullmatch(r"[^:\d]+:[^:\d]+", cell)) for cell in cells) > 2


def ends_in_answers(sheet: Sheet) -> bool:
    """Whether the last column mostly names one of the columns between it and the first."""
    middle = list(range(1, len(sheet.header) - 1))
    places = _places(sheet.column(len(sheet.header) - 1), _choices(sheet, middle), from_zero=False)
    return bool(middle) and 2 * places.count(None) < len(places)


def _columns(sheet: Sheet) -> tuple[int, int | None, list[int]]:
    """The columns of the stem, the answer and the choices."""
    places = list(range(len(sheet.header)))
    if not sheet.has_header and len(places) > 2 and len(sheet):
        has_letters = holds_pairs(sheet) and all(len(cell) == 1 for cell in sheet.column(places[-1]))
        is_keyed = has_letters or ends_in_answers(sheet)
        return (0, places[-1], places[1:-1]) if is_keyed else (0, None, places[1:])
    stem, answer = sheet.find(*STEM), sheet.find(*ANSWER)
    rest = [at for at in places if at not in (stem, answer) and not all(map(str.isdecimal, sheet.column(at)))]
    named = [place for place in rest if _CHOICE.fullmatch(fold(sheet.header[place]))]
    if stem is None and rest and rest[0] not in named:
        stem = rest.pop(0)
    if stem is None or not rest:
        raise SemspaceError(
            f"{sheet.name} needs rows under the columns word (or stem), choice1, choice2 and so on, "
            f"and answer; it has {some(sheet.header, 40)}"
        )
    return stem, answer, sorted(named, key=lambda place: fold(sheet.header[place]).zfill(20)) or rest


def _is_nested(cell: object) -> bool:
    return isinstance(cell, list | tuple) and all(isinstance(item, list | tuple) for item in cell)


def _text(cell: object) -> str:
    return ":".join(map(cell_text, cell)) if isinstance(cell, list | tuple) else cell_text(cell).strip()


def _choices(sheet: Sheet, places: list[int], rows: int | None = None) -> list[list[str]]:
    """Each row's cells in those columns. One that lists pairs, as in JSON Lines, gives them all."""
    by_row = [[sheet.cells[place][row] for place in places] for row in range(len(sheet))[:rows]]
    return [
        [_text(item) for cell in row for item in (cell if _is_nested(cell) else [cell])] for row in by_row
    ]


def _places(keys: list[str], choices: list[list[str]], from_zero: bool) -> list[int | None]:
    """Where each answer is among its choices. Numbers count from 0 if one is 0, or by default `from_zero`."""
    names_last = any(key == str(len(cells)) for key, cells in zip(keys, choices, strict=True))
    first = 0 if "0" in keys or (from_zero and not names_last) else 1
    places = []
    for key, cells in zip(keys, choices, strict=True):
        filled = [place for place, cell in enumerate(cells) if cell]
        names = {str(place + first): place for place in filled}
        names |= {ascii_lowercase[place]: place for place in filled if place < 26}
        names |= {cells[place].casefold(): place for place in reversed(filled)}
        places.append(names.get(key.casefold()))
    return places
