"""What the tests of word meaning share: when an item is covered, and the form of the result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._runtime.workers import spans
from ..errors import some, warn
from ..read.sheets import Sheet
from ..spaces.bags import Bags
from ..spaces.texts import Texts, find_text_measure

if TYPE_CHECKING:
    from ..spaces.space import Space

PHRASE = 3  # In a text of up to this many words all must be known. A longer text needs only some.
TIE = 1e-6  # Scores this close are equal, but for float32 rounding.


def similarities(space: "Space", a: Sequence[str], b: Sequence[str], measure: str = "cosine") -> np.ndarray:
    """Between each word or text of `a` and its partner in `b`, higher for closer; NaN where not covered."""
    scores, is_distance = np.full(len(a), np.nan), find_text_measure(measure).is_distance
    for part in spans(len(a), 8192):
        texts = Texts.of(space, [*a[part], *b[part]])
        left, right = np.arange(2 * len(a[part])).reshape(2, -1)
        covered = _covered(texts.bags)
        scores[part] = np.where(covered[left] & covered[right], texts.paired(left, right, measure), np.nan)
    return -scores if is_distance else scores


def _covered(bags: Bags) -> np.ndarray:
    return (bags.known == bags.total) | (bags.total > PHRASE)


def unknown_words(space: "Space", texts: Sequence[str]) -> list[str]:
    """The words of the texts that the space lacks, each once."""
    unknown = space.bags(list(dict.fromkeys(texts))).unknown
    return list(dict.fromkeys(word for words in unknown.values() for word in words))


def result_row(test: str, measure: str, estimate: dict[str, float], values: np.ndarray) -> dict[str, Any]:
    """A row of `evaluate`'s table. `values` has a number for each item, NaN where it is not covered."""
    covered = int(np.count_nonzero(~np.isnan(values)))
    counts = {"items": len(values), "covered": covered, "coverage": covered / len(values)}
    return {"test": test, "measure": measure, **estimate, **counts}


def complete_rows(sheet: Sheet, is_complete: Sequence[bool]) -> list[int]:
    """The rows that can be scored. The others are named in a warning."""
    lacking = [line for line, complete in zip(sheet.lines, is_complete, strict=True) if not complete]
    if lacking:
        warn(f"{sheet.name}: left out rows with an empty cell, at {sheet.unit} {some(lacking)}")
    return [row for row, complete in enumerate(is_complete) if complete]
