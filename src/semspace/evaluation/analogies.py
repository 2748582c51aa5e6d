"""a is to b as c is to d, as in the Google analogies (Mikolov et al. 2013)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..errors import SemspaceError, at_least
from ..read.sheets import Sheet
from ..steps.compare.analogies import analogy_scores
from ..steps.compare.rows import Rows
from ..tables.table import Table
from .scoring import TIE, complete_rows, result_row, unknown_words
from .statistics import estimate, mean

if TYPE_CHECKING:
    from ..spaces.space import Space

CANDIDATES = 30_000
HEADERS = (("a", "b", "c", "d"), ("word1", "word2", "word3", "word4"), ("word1", "word2", "word3", "target"))
SECTION = ("section", "category", "type", "relation")


@dataclass
class Analogies:
    """Questions of four words. The answer is sought among the `candidates` most frequent words."""

    name: str
    questions: list[tuple[str, ...]]
    sections: list[str | None]
    method: str = "add"
    candidates: int = CANDIDATES

    @classmethod
    def from_sheet(
        cls, sheet: Sheet, name: str, method: str = "add", candidates: int = CANDIDATES
    ) -> "Analogies":
        """A line that starts with a colon names the section below it, as does a column `section`."""
        at_least(0, candidates=candidates)
        columns = named_columns(sheet)
        if columns is None and len(sheet.header) != 4:
            raise SemspaceError(f"{sheet.name} needs four words a line, or the columns a, b, c and d")
        rows = list(zip(*map(sheet.column, columns or range(4)), strict=True))
        section = sheet.title[1:].strip() if sheet.title.startswith(":") else None
        sections: list[str | None] = []
        is_heading = [row[0].startswith(":") and not row[3] for row in rows]
        for row, heading in zip(rows, is_heading, strict=True):
            section = " ".join(row)[1:].strip() if heading else section
            sections.append(section)
        if (place := sheet.find(*SECTION)) is not None:
            sections = [cell or None for cell in sheet.column(place)]
        whole = complete_rows(
            sheet, [heading or all(row) for row, heading in zip(rows, is_heading, strict=True)]
        )
        kept = [row for row in whole if not is_heading[row]]
        return cls(name, [rows[row] for row in kept], [sections[row] for row in kept], method, candidates)

    def __len__(self) -> int:
        return len(self.questions)

    def answer(self, space: "Space") -> tuple[np.ndarray, np.ndarray]:
        """Each question's best row and its credit; -1 and NaN unless all four words are candidates."""
        count = min(self.candidates or len(space), len(space))
        words, places = np.unique(self.questions, return_inverse=True)
        rows = space.find(words.tolist())[places.reshape(-1, 4)]
        covered = np.flatnonzero(((rows >= 0) & (rows < count)).all(axis=1))
        candidates = Rows(space.vectors[:count], "cosine", space.lengths[:count])
        best, credits = np.full(len(self), -1), np.full(len(self), np.nan)
        for item, scores in zip(
            covered, analogy_scores(candidates, rows[covered, :3], self.method), strict=True
        ):
            tied = np.flatnonzero(scores >= np.fmax.reduce(scores) - TIE).tolist()
            best[item] = tied[0] if tied else -1
            credits[item] = 1 / len(tied) if rows[item, 3] in tied else 0
        return best, credits

    def score(self, space: "Space") -> float:
        """The accuracy on the covered questions."""
        return mean(self.answer(space)[1])

    def items(self, space: "Space", measure: str = "cosine") -> Table:
        """Each question with the space's answer."""
        _only_cosine(measure)
        best, credits = self.answer(space)
        words = dict(zip("abcd", map(list, zip(*self.questions, strict=True)), strict=True))
        chosen = [space.words[row] if row >= 0 else None for row in best.tolist()]
        sections = {"section": self.sections} if any(self.sections) else {}
        return Table({**sections, **words, "chosen": chosen, "credit": credits})

    def summary(self, space: "Space", measure: str = "cosine", seed: int = 0) -> Table:
        """The accuracy on the covered questions: of the whole test, and then of each section."""
        _only_cosine(measure)
        credits, sections = self.answer(space)[1], np.array(self.sections, object)
        parts = {
            f"{self.name}: {name}": credits[sections == name] for name in dict.fromkeys(self.sections) if name
        }
        rows = [
            result_row(name, "accuracy", estimate(mean, values[~np.isnan(values)], seed=seed), values)
            for name, values in {self.name: credits, **parts}.items()
        ]
        unknown = unknown_words(space, [word for question in self.questions for word in question])
        return Table.from_rows(
            rows, candidates=min(self.candidates or len(space), len(space)), unknown=unknown
        )


def named_columns(sheet: Sheet) -> list[int] | None:
    """The four columns, if the header has one of the usual sets of names."""
    for names in HEADERS:
        places = [place for name in names if (place := sheet.find(name)) is not None]
        if len(places) == 4:
            return places
    return None


def _only_cosine(measure: str) -> None:
    if measure != "cosine":
        raise SemspaceError("analogies are solved by cosine; leave out --measure")
