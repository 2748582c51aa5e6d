"""The words of a space that may serve as stimuli."""

import re
from collections.abc import Sequence

import numpy as np

from ...errors import some, warn
from ...spaces.proper_names import names_among
from ...spaces.space import Space
from ...text.analyser import split_tag

DEPTH = 4  # This many words are asked about for each that is needed, and then as many times more.
_UNPRONOUNCEABLE = re.compile(r"[a-z]|[b-df-hj-np-tv-xz]+", re.IGNORECASE)
_NAMES_UNKNOWN = "these vectors do not show which words are names; give --norms or --pool to keep names out"


def is_spelled(word: str) -> bool:
    """No digits and no punctuation. Beyond ASCII, a letter may carry marks that `isalpha` refuses."""
    return word.isalpha() or not any(sign.isascii() and not sign.isalpha() for sign in word)


def untagged(space: Space, words: Sequence[str]) -> list[str]:
    """Words as a participant would see them."""
    return [split_tag(word)[0] for word in words] if space.analyser.tokens == "tagged" else list(words)


def listed_words(space: Space, pool: Sequence[str]) -> np.ndarray:
    """Which of the space's words are in the user's pool."""
    rows = space.find(pool)
    if lacking := [word for word, row in zip(pool, rows, strict=True) if word and row < 0]:
        warn(f"words of the pool that are not in this space: {some(lacking)}")
    return np.isin(np.arange(len(space)), rows)


def spelled_words(space: Space) -> np.ndarray:
    """Which of the space's words are written with letters alone."""
    return np.fromiter(map(is_spelled, untagged(space, space.words.names)), bool, len(space))


class OrdinaryWords:
    """Tells words from names and abbreviations. That takes reading, so only contenders are asked about."""

    def __init__(self, space: Space, given: np.ndarray) -> None:
        """`given` has the rows of the user's own words. If most of those are names, names may be chosen."""
        self._space, self._given = space, given
        self._is_read, self._is_name = np.zeros((2, len(space)), bool)
        if not space.has_corpus:
            self._is_read[:] = True
            self._is_name[:] = [word != word.lower() for word in untagged(space, space.words.names)]
            if not self._is_name.any():
                warn(_NAMES_UNKNOWN)

    def first(self, rankings: Sequence[np.ndarray], count: int) -> list[np.ndarray]:
        """The first `count` ordinary words among each of some arrays of rows."""
        found, waiting, depth = list(rankings), list(range(len(rankings))), DEPTH * count
        while waiting:
            self._read(np.concatenate([self._given, *(rankings[place][:depth] for place in waiting)]))
            for place in waiting:
                found[place] = self._among(rankings[place][:depth])[:count]
            waiting = [at for at in waiting if len(found[at]) < count and len(rankings[at]) > depth]
            depth *= DEPTH
        return found

    def _read(self, rows: np.ndarray) -> None:
        if len(rows := np.unique(rows[~self._is_read[rows]])):
            ids = self._space.word_ids
            self._is_name[rows] = names_among(self._space.corpus, ids[rows], ids[self._given])
            self._is_read[rows] = True

    def _among(self, rows: np.ndarray) -> np.ndarray:
        if 2 * self._is_name[self._given].sum() <= len(self._given):
            rows = rows[~self._is_name[rows]]
        words = untagged(self._space, self._space.words.names_at(rows.tolist()))
        return rows[[not _UNPRONOUNCEABLE.fullmatch(word) for word in words]]
