"""Multiple-choice analogies, read as they are published, and answered."""

import os
import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from ...errors import SemspaceError, some, warn
from ...read import files
from ...read.cells import cell_text
from ...read.rows import fold
from ...read.sheets import Sheet, read_sheet
from ...tables.table import Table
from .index import IndexedSpace
from .ranking import compare
from .reading import LETTERS, Members, parse_pair, split_pair

STEM = ("stem", "question", "query", "pair")
ANSWER = ("answer", "correct", "correct answer", "key", "solution", "label", "gold")
COLUMNS = (*STEM, *ANSWER, "choice", "choices", "choice1", *"abcd")
TIE = 1e-6
_CHOICE = re.compile(r"(?:choice|option|alternative|candidate|distractor)\w{0,8}|[a-d]\d|[a-h]")
_NUMBERING = re.compile(r"(?:question|query|pair|item)?(?:id|no\.?|nr|num|number|index)|item")
_KEY_LINE = re.compile(
    r"(?:(?:answer|ans|key|solution)\W+)?\(?([a-h])\)?\.?|(?:answer|key|solution)\W+(\d)", re.I
)
_BULLET = re.compile(r"(?:^|(?<=\s))(?:\(?(?:[a-h]|\d+)[.)])\s+", re.I)
_TAGS = re.compile(r"\s+[a-z]:[a-z]$")  # parts of speech, as in "mason stone n:n"
_TRUE, _FALSE = {"1", "true", "yes", "y", "x"}, {"0", "false", "no", "n", ""}


@dataclass
class Question:
    """`key` is the answer as it was written, and `answer` its place among the choices."""

    where: str
    stem: Members
    choices: list[Members] = field(default_factory=list)
    key: str = ""
    answer: int | None = None


def _pair(cell: Any) -> Members:
    """From "a:b", "a b" or a list of the two."""
    if isinstance(cell, list | tuple):
        return tuple(map(cell_text, cell))
    text = _TAGS.sub("", cell_text(cell).strip()).strip(":? ")
    members = split_pair(text)
    if len(members) > 1:
        return members
    return tuple(re.findall(r"[^\s,;\[\]()\"]+", text.replace("'", " ") if text[:1] == "[" else text))


def _items(cell: Any) -> list[Any]:
    """A cell's word or pair, or the pairs that it lists: as a list, as a printed list, or as "a:b; c:d"."""
    if isinstance(cell, list | tuple):
        is_pair = any(isinstance(item, str) and ":" not in item for item in cell)
        return [cell] if is_pair else list(cell)
    text = cell_text(cell).strip()
    if text.startswith(("[[", "[(")):
        return re.findall(r"[\[(]([^\[\]()]+)[\])]", re.sub("['\"]", " ", text))
    parts = re.split("[;|,]", text)
    return [part.strip("[]'\" ") for part in parts] if all(":" in part for part in parts) else [text]


def is_question_text(source: Any, encoding: str | None = None) -> bool:
    """Whether this is a text file with each question's pairs, and its answer, on lines of their own."""
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)
    if not is_file or files.suffix_of(source) not in (".txt", ".text", ""):
        return False
    head = [
        line.strip() for _, line in islice(files.lines(source, encoding), 500) if not line.startswith("#")
    ]
    head = [line for line in head if line]
    keys = sum(bool(_KEY_LINE.fullmatch(line)) for line in head)
    bullets = sum(bool(_BULLET.match(line)) and ":" in line for line in head)
    return 20 * keys > len(head) or 2 * bullets > len(head)


def _from_text(source: Any, encoding: str | None) -> list[Question]:
    """Blocks that end at an answer or a blank line: perhaps a title, then the stem and the choices."""
    questions: list[Question] = []
    block: list[tuple[int, str]] = []
    for number, line in [*files.lines(source, encoding), (0, "")]:
        key = _KEY_LINE.fullmatch(line := line.strip())
        if line.startswith("#"):
            continue
        if line and not key:
            block += [(number, part.strip()) for part in _BULLET.split(line) if part.strip()]
            continue
        if any(":" in text for _, text in block):  # then a line with no colon is a title
            block = [(number, text) for number, text in block if ":" in text]
        block = block[1:] if block and len(_pair(block[0][1])) != 2 else block
        if block:
            pairs = [_pair(text) for _, text in block]
            questions.append(Question(f"{files.name_of(source)}, line {block[0][0]}", pairs[0], pairs[1:]))
        if key and questions:
            questions[-1].key = key[1] or key[2]
        block = []
    return questions


def _is_numbering(sheet: Sheet, place: int) -> bool:
    """Whether the column names the questions, by its header or by cells such as 7 or Q7."""
    name = fold(sheet.header[place])
    is_numbered = re.fullmatch(r"[^\W\d]?\W?\d+", cell_text(sheet.cells[place][0]).strip())
    return bool(_NUMBERING.fullmatch(name) or (name in STEM and is_numbered))


def _from_long_table(sheet: Sheet, answer: int) -> list[Question]:
    """A row for each choice: a, b, c, d and whether it is right."""
    marks, questions = [mark.lower() for mark in sheet.column(answer)], []
    numbering = [sheet.column(place) for place in range(len(sheet.header)) if _is_numbering(sheet, place)]
    names = next((column for column in numbering if len(set(column)) < len(sheet)), [""] * len(sheet))
    a, b, c, d = map(sheet.column, "abcd")
    groups: dict[tuple[str, str, str], list[int]] = {}
    for row, question in enumerate(zip(names, a, b, strict=True)):
        groups.setdefault(question, []).append(row)
    for (_, *stem), rows in groups.items():
        right = [LETTERS[place % 26] for place, row in enumerate(rows) if marks[row] in _TRUE]
        if len(right) != 1:
            raise SemspaceError(
                f"{sheet.where(rows[0])}: the question has {len(right)} right choices; "
                "mark one, and tell questions with the same stem apart in a column id"
            )
        questions.append(
            Question(sheet.where(rows[0]), tuple(stem), [(c[row], d[row]) for row in rows], right[0])
        )
    return questions


def _is_long(sheet: Sheet) -> bool:
    answer = sheet.find(*ANSWER)
    if answer is None or None in map(sheet.find, "abcd") or ":" in sheet.column("a")[0]:
        return False
    return {mark.lower() for mark in sheet.column(answer)} <= _TRUE | _FALSE


def _row_pairs(cells: list[Any]) -> list[Members]:
    """The pairs in a row's cells, each of which holds a word, a pair or a list of pairs."""
    pairs: list[Members] = []
    for members in (_pair(item) for cell in cells for item in _items(cell)):
        if pairs and len(pairs[-1]) == 1:
            pairs[-1] += (" ".join(members),)
        else:
            pairs.append(members)
    while pairs and not pairs[-1]:  # a question with fewer choices than the others
        pairs.pop()
    return pairs


def _layout(sheet: Sheet) -> tuple[list[int], int | None]:
    """The columns of the stem and the choices, in that order, and the column of the answer."""
    places = list(range(len(sheet.header)))
    if not sheet.has_header:
        is_keyed = all(len(cell) <= 1 for cell in sheet.column(places[-1])) and any(sheet.column(places[-1]))
        return (places[:-1], places[-1]) if is_keyed else (places, None)
    answer, names = sheet.find(*ANSWER), [fold(name) for name in sheet.header]
    stem = [place for place in places if names[place].startswith(STEM) and not _is_numbering(sheet, place)]
    choices = [place for place in places if _CHOICE.fullmatch(names[place]) and place != answer]
    has_distractors = any(names[place].startswith("distractor") for place in choices)
    apart = [answer] if answer is not None and has_distractors else []

    def order(place: int) -> tuple[int, str]:
        return int(re.sub(r"\D", "", names[place]) or 0), names[place]

    return sorted(stem, key=order) + sorted(choices, key=order) + apart, answer


def recognises(sheet: Sheet) -> bool:
    """Whether the table holds multiple-choice analogies, rather than choices among single words."""
    places, _ = _layout(sheet)
    cells = [sheet.cells[place][0] for place in places]
    has_pairs = sum(isinstance(cell, list | tuple) or ":" in cell_text(cell) for cell in cells) > 1
    has_columns = any(None not in map(sheet.find, names) for names in (("c1", "d1"), ("a1", "b1")))
    return _is_long(sheet) or ((has_pairs or has_columns) and len(_row_pairs(cells)) > 2)


def _from_table(sheet: Sheet) -> list[Question]:
    places, answer = _layout(sheet)
    if answer is not None and _is_long(sheet):
        return _from_long_table(sheet, answer)
    first = fold(sheet.header[places[0]]) if places else ""
    is_word = first == "a" and ":" not in sheet.column(places[0])[0]
    if sheet.has_header and not (first.startswith(STEM) or is_word):
        raise SemspaceError(f"{sheet.name} needs a column stem; it has {some(sheet.header, 40)}")
    questions, stems = [], sheet.column(places[0])
    is_apart = answer in places  # the answer is itself the last choice, and no letter counts the others
    for row in range(len(sheet)):
        if not stems[row]:
            raise SemspaceError(f"{sheet.where(row)}: the stem is empty; fill it or remove the row")
        cells = [sheet.cells[place][row] for place in places]
        stem, *choices = _row_pairs([*filter(cell_text, cells)] if is_apart else cells) or [()]
        key = "" if answer is None else ":".join(_pair(sheet.cells[answer][row]))
        questions.append(Question(sheet.where(row), stem, choices, key))
    return questions


def _first_number(questions: list[Question], name: str) -> int:
    """The number of the first choice: what the answers show, or else 0 in JSON and 1 elsewhere."""
    numbered = [(int(each.key), len(each.choices)) for each in questions if each.key.isdecimal()]
    if any(number == 0 for number, _ in numbered):
        return 0
    if not numbered or any(number == size for number, size in numbered):
        return 1
    first = 0 if files.suffix_of(name) in (".json", ".jsonl") else 1
    warn(f"{name}: answers are taken to count from {first}; write them as letters if that is wrong")
    return first


def read_questions(source: Any, encoding: str | None = None) -> list[Question]:
    """From the text layout of the SAT analogies, JSON Lines with stem, choice and answer, or a table."""
    if is_question_text(source, encoding):
        name, questions = files.name_of(source), _from_text(source, encoding)
    else:
        sheet = read_sheet(source, header=None, columns=COLUMNS, encoding=encoding, spaces=True)
        name, questions = sheet.name, _from_table(sheet) if len(sheet) else []
    if not questions:
        raise SemspaceError(f"{name} holds no questions; give the columns stem, choice1, choice2 and so on")
    first = _first_number(questions, name)
    for each in questions:
        if len(each.choices) < 2 or len(each.stem) < 2 or {*map(len, each.choices)} != {len(each.stem)}:
            raise SemspaceError(
                f"{each.where}: a question needs a stem and two choices or more, each written as a:b, "
                "with no empty cell between them"
            )
        places = range(len(each.choices))
        names = {":".join(pair).casefold(): place for place, pair in enumerate(each.choices)}
        names |= {str(place + first): place for place in places} | dict(zip(LETTERS, places, strict=False))
        each.answer = names.get(each.key.casefold().strip("()."))
        if each.key and each.answer is None:
            raise SemspaceError(f"{each.where}: the answer {each.key!r} is none of the choices; mend it")
    return questions


def answer(space: IndexedSpace, questions: list[Question], method: str) -> Table:
    """Each question's best choice among those that can be scored, its margin over the next, and its credit.

    Tied choices share the credit. A question with fewer than two scored choices has no answer.
    """
    size = space.tuples.shape[1]
    stems = [stem for each in questions for stem in [parse_pair(each.stem, size)] * len(each.choices)]
    columns = compare(space, stems, [choice for each in questions for choice in each.choices], method)
    rows, end = [], 0
    for each in questions:
        start, end = end, end + len(each.choices)
        scores = columns["similarity"][start:end]
        lacking = dict.fromkeys(w for cell in columns["unknown"][start:end] if cell for w in cell.split(", "))
        row: dict[str, Any] = {"stem": ":".join(each.stem), "unknown": ", ".join(lacking) or None}
        row["answer"] = None if each.answer is None else ":".join(each.choices[each.answer])
        if len(scored := np.sort(scores[~np.isnan(scores)])) > 1:
            tied = np.flatnonzero(scores >= scored[-1] - TIE)
            row["chosen"] = " | ".join(":".join(each.choices[place]) for place in tied)
            row |= {"similarity": scored[-1], "margin": scored[-1] - scored[-2]}
            row["evidence"] = columns["evidence"][start + tied[0]]
            row["credit"] = None if each.answer is None else (each.answer in tied) / len(tied)
        rows.append(row)
    return Table.from_rows(
        rows, ("stem", "chosen", "similarity", "margin", "answer", "credit", "evidence", "unknown")
    )
