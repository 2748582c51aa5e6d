"""Pairs of words or texts with people's ratings, as in WordSim-353, MEN and SimLex-999."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..errors import SemspaceError, some
from ..read.cells import is_number
from ..read.column_names import fold
from ..read.sheets import Sheet
from ..tables.table import Table
from .scoring import complete_rows, result_row, similarities, unknown_words
from .statistics import estimate, pearson, spearman

if TYPE_CHECKING:
    from ..spaces.space import Space

FIRST = ("word1", "w1", "term1", "sentence1", "text1", "a")
SECOND = ("word2", "w2", "term2", "sentence2", "text2", "b")
RATING = (
    "rating",
    "human (mean)",
    "simlex999",
    "gold",
    "mean_relatedness",
    "score",
    "similarity",
    "sim",
    "relatedness",
    "mean",
)
_LEMMA = re.compile(r"\S+-[nvj]")  # MEN writes a lemma with its part of speech, as in sun-n.


@dataclass
class Ratings:
    """Pairs, and how alike people found each."""

    name: str
    a: list[str]
    b: list[str]
    ratings: np.ndarray

    @classmethod
    def from_sheet(
        cls, sheet: Sheet, name: str, a: str | None = None, b: str | None = None, rating: str | None = None
    ) -> "Ratings":
        """Columns that are not named are found by their usual names, and else by what they hold."""
        numeric = numeric_columns(sheet)
        first = sheet.named(a) if a else sheet.find(*FIRST)
        second = sheet.named(b) if b else sheet.find(*SECOND)
        if first is None or second is None:
            first, second = _word_columns(sheet, numeric, first, second)
        numeric = [place for place in numeric if place not in (first, second)]
        values = sheet.numbers(sheet.named(rating) if rating else _rating_column(sheet, numeric, second))
        left, right = sheet.column(first), sheet.column(second)
        if all(map(_LEMMA.fullmatch, left + right)):
            left, right = [word[:-2] for word in left], [word[:-2] for word in right]
        rows = complete_rows(sheet, list(map(all, zip(left, right, ~np.isnan(values), strict=True))))
        return cls(name, [left[row] for row in rows], [right[row] for row in rows], values[rows])

    def __len__(self) -> int:
        return len(self.ratings)

    def score(self, space: "Space") -> float:
        """Spearman's ρ over the covered pairs."""
        return spearman(similarities(space, self.a, self.b), self.ratings)

    def items(self, space: "Space", measure: str = "cosine") -> Table:
        """Each pair with its rating and its similarity (a distance is negated)."""
        scores = similarities(space, self.a, self.b, measure).astype(np.float32)
        return Table({"a": self.a, "b": self.b, "rating": self.ratings, "similarity": scores})

    def summary(self, space: "Space", measure: str = "cosine", seed: int = 0) -> Table:
        """Spearman's and Pearson's correlations over the covered pairs."""
        scores = similarities(space, self.a, self.b, measure)
        covered = ~np.isnan(scores)
        rows = [
            result_row(
                self.name,
                name,
                estimate(statistic, scores[covered], self.ratings[covered], seed=seed),
                scores,
            )
            for name, statistic in (("spearman", spearman), ("pearson", pearson))
        ]
        return Table.from_rows(rows, unknown=unknown_words(space, self.a + self.b))


def numeric_columns(sheet: Sheet) -> list[int]:
    """The columns in which most of the first filled cells are numbers."""
    samples = [[cell for cell in column[:200] if cell not in ("", None)] for column in sheet.cells]
    return [place for place, cells in enumerate(samples) if 2 * sum(map(is_number, cells)) > len(cells)]


def _word_columns(sheet: Sheet, numeric: list[int], first: int | None, second: int | None) -> tuple[int, int]:
    others = [place for place in range(len(sheet.header)) if place not in (*numeric, first, second)]
    needed = [first, second].count(None)
    if len(others) < needed or (sheet.has_header and len(others) > needed):
        raise SemspaceError(
            f"{sheet.name}: cannot tell which two of {some(sheet.header, 40)} hold the pairs; "
            "name them with --a and --b"
        )
    if first is None:
        first = others.pop(0)
    if second is None:
        second = others.pop(0)
    return first, second


def _rating_column(sheet: Sheet, numeric: list[int], after: int) -> int:
    """Without a header it is the first number after the pair."""
    if (named := sheet.find(*RATING)) is not None:
        return named
    numeric = [place for place in numeric if fold(sheet.header[place]).strip("#") not in ("", "id", "index")]
    if not sheet.has_header:
        numeric = [place for place in numeric if place > after][:1] or numeric
    if len(numeric) != 1:
        raise SemspaceError(
            f"{sheet.name}: cannot tell which of {some(sheet.header, 40)} holds the ratings; "
            "name it with --rating"
        )
    return numeric[0]
