"""Multiple choice, as in the TOEFL synonym test of Landauer & Dumais (1997)."""

import re
import string
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..errors import SemspaceError, some
from ..read.rows import fold
from ..read.sheets import Sheet
from ..tables.table import Table
from .ratings import numeric_columns
from .scoring import TIE, complete_rows, result_row, similarities, unknown_words
from .statistics import estimate, mean

if TYPE_CHECKING:
    from ..spaces.space import Space

QUESTION = ("word", "question", "target", "stem", "probe", "cue")
ANSWER = ("answer", "correct", "correct answer", "key", "solution")
_CHOICE = re.compile(r"(?:choice|option|alternative|distractor|other|foil|wrong|answer)\w{0,2}|[a-h]")


@dataclass
class Choices:
    """Words, each with its choices and the place of the right one among them."""

    name: str
    words: list[str]
    choices: list[list[str]]
    answers: np.ndarray

    @classmethod
    def from_sheet(cls, sheet: Sheet, name: str) -> "Choices":
        """The answer is one of the choices, by its word, letter or number, or else a further choice."""
        question, answer, others = _columns(sheet)
        words, keys = sheet.column(question), sheet.column(answer)
        options = [list(cells) for cells in zip(*map(sheet.column, others), strict=True)]
        rows = complete_rows(
            sheet, [bool(w and k and any(o)) for w, k, o in zip(words, keys, options, strict=True)]
        )
        places = [_place(keys[row], options[row]) for row in rows]
        is_listed = 2 * places.count(None) < len(places)
        choices, answers = [], []
        for row, place in zip(rows, places, strict=True):
            if not is_listed:
                place, options[row] = 0, [keys[row], *options[row]]
            if place is None:
                raise SemspaceError(
                    f"{sheet.where(row)}: the answer {keys[row]!r} is none of the choices; mend it"
                )
            choices.append([choice for choice in options[row] if choice])
            answers.append(place - options[row][:place].count(""))
        return cls(name, [words[row] for row in rows], choices, np.array(answers, int))

    def __len__(self) -> int:
        return len(self.words)

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(choices) for choices in self.choices])

    def similarities(self, space: "Space", measure: str = "cosine") -> np.ndarray:
        """questions x choices: NaN where not covered, and -inf past a question's last choice."""
        words = [word for word, choices in zip(self.words, self.choices, strict=True) for _ in choices]
        scores = np.full((len(self), self.sizes.max()), -np.inf)
        is_choice = np.arange(scores.shape[1]) < self.sizes[:, None]
        scores[is_choice] = similarities(
            space, words, [c for choices in self.choices for c in choices], measure
        )
        return scores

    def credits(self, space: "Space", measure: str = "cosine") -> np.ndarray:
        """1 for the right choice, 1/k if it ties with k - 1 others, and NaN if any word is not covered."""
        return self._credits(_highest(self.similarities(space, measure)))

    def _credits(self, chosen: np.ndarray) -> np.ndarray:
        ties = chosen.sum(axis=1)
        return chosen[np.arange(len(self)), self.answers] / np.where(ties > 0, ties, np.nan)

    def score(self, space: "Space") -> float:
        """The accuracy on the covered questions."""
        return mean(self.credits(space))

    def items(self, space: "Space", measure: str = "cosine") -> Table:
        """Each question with the choice or tied choices that the space made."""
        chosen = _highest(self.similarities(space, measure))
        picks = [
            [choices[at] for at in np.flatnonzero(row)]
            for choices, row in zip(self.choices, chosen, strict=True)
        ]
        return Table(
            {
                "word": self.words,
                "answer": [choices[at] for choices, at in zip(self.choices, self.answers, strict=True)],
                "chosen": [" | ".join(pick) or None for pick in picks],
                "credit": self._credits(chosen),
            }
        )

    def summary(self, space: "Space", measure: str = "cosine", seed: int = 0) -> Table:
        """The accuracy on covered questions, and on all with a guess's chance for the rest."""
        credits = self.credits(space, measure)
        guessed = np.where(np.isnan(credits), 1 / self.sizes, credits)
        rows = [
            result_row(self.name, name, estimate(mean, values, seed=seed), credits)
            for name, values in (
                ("accuracy", credits[~np.isnan(credits)]),
                ("accuracy_with_guesses", guessed),
            )
        ]
        texts = self.words + [choice for choices in self.choices for choice in choices]
        return Table.from_rows(rows, unknown=unknown_words(space, texts))


def repeats_a_choice(sheet: Sheet) -> bool:
    """Whether the last column mostly names one of the columns between it and the first."""
    rows = list(zip(*map(sheet.column, range(1, len(sheet.header))), strict=True))
    return 2 * sum(_place(row[-1], list(row[:-1])) is not None for row in rows) > len(rows)


def _highest(scores: np.ndarray) -> np.ndarray:
    """Which choices have the top score; none in a row with a NaN."""
    return scores >= scores.max(axis=1, keepdims=True) - TIE


def _columns(sheet: Sheet) -> tuple[int, int, list[int]]:
    """The question, the answer and the other choices. Without a header the answer is last or second."""
    places = list(range(len(sheet.header)))
    if not sheet.has_header and len(places) > 2:
        return (0, places[-1], places[1:-1]) if repeats_a_choice(sheet) else (0, 1, places[2:])
    question, answer = sheet.find(*QUESTION), sheet.find(*ANSWER)
    rest = [place for place in places if place not in (question, answer, *numeric_columns(sheet))]
    if question is None and rest and not _CHOICE.fullmatch(fold(sheet.header[rest[0]])):
        question = rest.pop(0)
    named = [place for place in rest if _CHOICE.fullmatch(fold(sheet.header[place]))]
    if question is None or answer is None or not rest:
        raise SemspaceError(
            f"{sheet.name} needs the columns word, answer, choice1, choice2 and so on; "
            f"it has {some(sheet.header, 40)}"
        )
    return question, answer, sorted(named, key=lambda place: fold(sheet.header[place]).zfill(20)) or rest


def _place(answer: str, choices: list[str]) -> int | None:
    """Where the answer is among the choices: as their word, as a letter from A, or as a number from 1."""
    numbers = [str(number) for number in range(1, len(choices) + 1)]
    for names in ([choice.casefold() for choice in choices], list(string.ascii_lowercase), numbers):
        if answer.casefold() in names[: len(choices)] and choices[names.index(answer.casefold())]:
            return names.index(answer.casefold())
    return None
