"""Where a similarity stands among those of random pairs."""

from typing import Any

import numpy as np

from ..errors import warn
from ..spaces.bags import Bags
from ..spaces.space import Space
from ..steps.compare.rows import Rows

LONGEST = 4096  # words; a longer text is set against random texts of this length
TIE = 1e-6  # Scores closer than this share of their range differ by rounding alone, and count as equal.


class Chance:
    """Random words of a space, and random stretches of its corpus.

    Cosines rise with length, so a text is set against stretches about as long as it is.
    """

    def __init__(self, space: Space, measure: str = "cosine", seed: int = 0) -> None:
        self._space, self._measure, self._seed = space, measure, seed
        self._drawn: dict[tuple[int, int], Any] = {}

    def percentiles(self, values: np.ndarray, sizes_a: np.ndarray, sizes_b: np.ndarray) -> np.ndarray:
        """The percentage of random pairs that are less alike than each value, with ties counting half.

        The sizes are the pairs' numbers of known words.
        """
        a, b = _rounded(np.minimum(sizes_a, sizes_b)), _rounded(np.maximum(sizes_a, sizes_b))
        usable = ~np.isnan(values)
        if not self._space.has_corpus and (usable & (b > 1)).any():
            warn("this space has no corpus to draw random texts from, so only single words get a percentile")
            usable &= b == 1
        kinds = np.where(usable, a * (LONGEST + 1) + b, 0)
        percentiles = np.full(len(values), np.nan, np.float32)
        for kind in np.unique(kinds[usable]).tolist():
            size_a, size_b = divmod(kind, LONGEST + 1)
            rows, pairs = Rows(self._vectors(size_b, 1), self._measure), kinds == kind
            chance = rows.scores(self._vectors(size_a, 0))
            if size_b == 1:
                chance[self._words(0)[:, None] == self._words(1)] = np.nan
            chance = np.sort(chance[~np.isnan(chance)])
            scores = -values[pairs] if rows.measure.is_distance else values[pairs]
            if len(chance):
                tie = TIE if self._measure == "cosine" else TIE * np.abs(chance).max()
                below = np.searchsorted(chance, scores - tie, "left")
                below += np.searchsorted(chance, scores + tie, "right")
                percentiles[pairs] = np.round(50 * below / len(chance), 2)
        return percentiles

    def _vectors(self, size: int, side: int) -> Any:
        if (size, side) not in self._drawn:
            space = self._space
            vectors = (
                space.vectors[self._words(side)] if size == 1 else space.embed(self._stretches(size, side))
            )
            self._drawn[size, side] = vectors
        return self._drawn[size, side]

    def _count(self, size: int) -> int:
        """How many to draw for each side; every one meets every one of the other."""
        return int(np.clip(2000 // size, 200, 700)) // (4 if self._space.is_sparse else 1)

    def _words(self, side: int) -> np.ndarray:
        words = np.flatnonzero(self._space.lengths)
        return np.random.default_rng([self._seed, side]).choice(words, min(self._count(1), len(words)), False)

    def _stretches(self, size: int, side: int) -> Bags:
        """Runs of the corpus's tokens that hold about `size` of the space's words."""
        space, corpus = self._space, self._space.corpus
        tokens, rng = np.asarray(corpus.tokens), np.random.default_rng([self._seed, side, size])
        kept = len(tokens) if space.frequencies is None else int(space.frequencies.sum())
        span = min(round(size * len(tokens) / kept), len(tokens))
        drawn = tokens[rng.integers(len(tokens) - span + 1, size=(self._count(size), 1)) + np.arange(span)]
        words, places = np.unique(drawn, return_inverse=True)
        rows = space.words.find_all(corpus.words.take(words).keys)[places.reshape(drawn.shape)]
        return Bags.of_rows(rows.ravel(), np.arange(len(rows) + 1) * span, len(space), space.text_rule)


def _rounded(sizes: np.ndarray) -> np.ndarray:
    """To the nearest of 1, 2, 3, 4, 6, 8, 11, 16 and so on, which are half an octave apart."""
    steps = np.rint(2 * np.log2(np.clip(sizes, 1, LONGEST)))
    return np.rint(2 ** (steps / 2)).astype(np.int64)
