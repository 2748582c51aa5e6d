"""The variables that stimuli are matched on: the space's own, and the columns of the user's norms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from math import isnan

import numpy as np

from ...errors import SemspaceError, some, warn
from ...read.cells import is_missing, is_number
from ...read.column_names import find_column
from ...read.sheets import Sheet
from ...spaces.space import Space
from .pool import untagged

MOST_UNNAMED = 5  # More columns of numbers than this are unlikely to be all wanted.
SKEWED = 2  # Above this skewness a variable is compared as its logarithm, as frequencies are.
OWN = ("frequency", "letters")


@dataclass(frozen=True)
class Variable:
    """A value for each word, by its lower case. Labels, such as parts of speech, are numbered."""

    name: str
    values: Mapping[str, float]
    labels: Sequence[str] = ()
    is_own: bool = False

    def of(self, words: Sequence[str]) -> np.ndarray:
        """NaN where a word has no value."""
        if self.is_own and self.name == "letters":
            sizes = np.fromiter(map(len, words), np.float64, len(words))
            return np.where(sizes > 0, sizes, np.nan)
        return np.fromiter(
            map(self.values.get, map(str.lower, words), repeat(np.nan)), np.float64, len(words)
        )

    def shown(self, words: Sequence[str]) -> list[object]:
        """The cells of a result's column."""
        values = [None if np.isnan(value) else value for value in self.of(words).tolist()]
        if self.labels:
            return [None if value is None else self.labels[int(value)] for value in values]
        is_whole = all(value is None or value.is_integer() for value in values)
        return [int(value) if is_whole and value is not None else value for value in values]

    @cached_property
    def _least(self) -> float | None:
        """For a variable that is compared as its logarithm, the least value above 0."""
        values = np.fromiter(self.values.values(), np.float64)
        if self.labels or not len(values) or values.min() < 0 or not values.any():
            return None
        is_skewed = np.mean((values - values.mean()) ** 3) > SKEWED * values.std() ** 3 > 0
        return float(values[values > 0].min()) if is_skewed or self.is_own else None

    @property
    def title(self) -> str:
        return self.name if self._least is None else f"log {self.name}"

    def compared(self, words: Sequence[str]) -> np.ndarray:
        """The values on the scale that they are matched on. A count of 0 is half of the least count."""
        values = self.of(words)
        return values if self._least is None else np.log10(np.maximum(values, self._least / 2))


class Variables:
    """Every variable that can be named. A column of the norms hides a variable of the space of that name."""

    def __init__(self, space: Space, norms: Sequence[Sheet]) -> None:
        self._space = space
        self._columns: dict[str, tuple[Sheet, int, int]] = {}
        for sheet in norms:
            words = _word_column(sheet)
            for place, name in enumerate(sheet.header):
                if place != words and self._columns.setdefault(name, (sheet, words, place))[0] is not sheet:
                    raise SemspaceError(f"two tables of --norms have a column {name!r}; rename one")

    def has_column(self, name: str) -> bool:
        return name in self._columns

    def named(self, name: str) -> Variable:
        columns = list(self._columns)
        if (place := find_column(columns, [name], "the norms")) is not None:
            return _from_norms(*self._columns[columns[place]])
        if name.lower() not in OWN:
            raise SemspaceError(f"there is no variable {name!r}; there are {some([*OWN, *columns], 30)}")
        if name.lower() == "frequency" and self._space.frequencies is None:
            raise SemspaceError("these vectors have no frequencies; give a table of them with --norms")
        return self.own(name.lower())

    def own(self, name: str) -> Variable:
        counts: dict[str, float] = {}
        if name == "frequency" and self._space.frequencies is not None:
            words = list(map(str.lower, untagged(self._space, self._space.words.names)))
            frequencies = self._space.frequencies.tolist()
            counts = dict(zip(words, frequencies, strict=True))
            if len(counts) < len(words):  # Some differ only in their tags or capitals.
                counts = dict.fromkeys(counts, 0)
                for word, count in zip(words, frequencies, strict=True):
                    counts[word] += count
        return Variable(name, counts, is_own=True)

    def usual(self) -> list[Variable]:
        """What is matched if nothing is named: length, and the norms' numbers or else corpus frequency."""
        names = [name for name, (sheet, _, place) in self._columns.items() if _holds_numbers(sheet, place)]
        if len(names) > MOST_UNNAMED:
            raise SemspaceError(f"name the columns to match with --on; the norms have {some(names, 30)}")
        if not names and self._space.frequencies is not None:
            names = ["frequency"]
        elif not names:
            warn("these vectors have no frequencies, so words are matched on length alone; give --norms")
        return list({each.name: each for each in map(self.named, [*names, "letters"])}.values())


def _holds_numbers(sheet: Sheet, place: int) -> bool:
    """Whether most of a column's first cells are numbers, so that a stray word in it is reported."""
    cells = [cell for cell in sheet.column(place)[:1000] if not is_missing(cell, among_numbers=True)]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _word_column(sheet: Sheet) -> int:
    place = sheet.find("word", "words", "spelling")
    if place is None:
        place = next((at for at in range(len(sheet.header)) if not _holds_numbers(sheet, at)), None)
    if place is None:
        raise SemspaceError(f"{sheet.name} has no column of words; head it 'word'")
    return place


def _from_norms(sheet: Sheet, words: int, place: int) -> Variable:
    """Where a word has several rows, the first in lower case counts: bill before Bill."""
    labels: list[str] = []
    if _holds_numbers(sheet, place):
        values = sheet.numbers(place).tolist()
    else:
        cells = sheet.column(place)
        labels = sorted({cell for cell in cells if not is_missing(cell)})
        numbers = {label: float(number) for number, label in enumerate(labels)}
        values = [numbers.get(cell, np.nan) for cell in cells]
    rows = [row for row in zip(sheet.column(words), values, strict=True) if row[0] and not isnan(row[1])]
    by_word: dict[str, float] = {}
    for word, value in sorted(rows, key=lambda row: not row[0].islower()):
        by_word.setdefault(word.lower(), value)
    return Variable(sheet.header[place], by_word, labels)
