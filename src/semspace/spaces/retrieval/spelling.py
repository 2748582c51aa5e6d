"""The word that an unknown one was probably meant to be."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

SHORTEST, LONGEST = 4, 40  # Words of other lengths are left as they are.
ANY_START = 6  # From this many letters on, the first one may be the mistake.
LONG = 8  # From this many letters on, a word may have two mistakes.


class Speller:
    """`words` may repeat, and `frequency` gives the uses of the word at a place."""

    def __init__(self, words: Sequence[str], frequency: Callable[[int], int]) -> None:
        self._words, self._frequency = words, frequency

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.fromiter(map(len, self._words), np.int32, len(self._words))

    def likely(self, word: str, in_prose: bool) -> str | None:
        """The commonest of the words that are fewest edits away. Swapping two letters is one edit.

        Prose has many sound words that a collection lacks, such as "trust" beside its "thrust", and other
        words to go by. So there only a long word with one mistake is corrected.
        """
        if not ((LONG if in_prose else SHORTEST) <= len(word) <= LONGEST and word.replace("_", "").isalpha()):
            return None
        from rapidfuzz import distance, process

        edits = 2 if len(word) >= LONG and not in_prose else 1
        places = np.flatnonzero(np.abs(self._lengths - len(word)) <= edits).tolist()
        alike = list(map(self._words.__getitem__, places))
        near = process.extract(word, alike, scorer=distance.OSA.distance, score_cutoff=edits, limit=None)
        ranked = [
            (cost, -self._frequency(places[place]), other)
            for other, cost, place in near
            if _is_slip(word, other, cost)
        ]
        return min(ranked)[2] if ranked else None


def _is_slip(word: str, other: str, edits: int) -> bool:
    """Changing any letter of a very short word, or the first of a short one, makes too many other words."""
    if len(word) == len(other) == SHORTEST and sorted(word) != sorted(other):
        return False
    return edits > 0 and (other[0] == word[0] or (len(word) >= ANY_START and edits == 1))
