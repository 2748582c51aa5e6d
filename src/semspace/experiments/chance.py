"""Where a similarity stands among those of random pairs."""

from typing import Any

import numpy as np

from ..errors import warn
from ..spaces.space import Space
from ..spaces.texts import Texts, find_text_measure
from ..steps.compare.measures import COSINE
from ..text.analyser import Analysed

LONGEST = 4096  # words; a longer text is set against random texts of this length
TIE = 1e-6  # Scores closer than this share of their range differ by rounding alone, and count as equal.


class Chance:
    """Random words of a space, and random stretches of its corpus.

    Cosines and overlaps rise with length, so a text is set against stretches about as long as it is.
    """

    def __init__(self, space: Space, measure: str = "cosine", seed: int = 0) -> None:
        self._space, self._measure, self._seed = space, find_text_measure(measure), seed
        self._sign = -1 if self._measure.is_distance else 1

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
        if not usable.any():
            return percentiles
        distinct = np.unique(kinds[usable]).tolist()
        chances = self._chances([divmod(kind, LONGEST + 1) for kind in distinct])
        for kind, chance in zip(distinct, chances, strict=True):
            pairs = kinds == kind
            scores = self._sign * values[pairs]
            if len(chance):
                tie = TIE if self._measure.code == COSINE else TIE * np.abs(chance).max()
                below = np.searchsorted(chance, scores - tie) + np.searchsorted(chance, scores + tie, "right")
                percentiles[pairs] = np.round(50 * below / len(chance), 2)
        return percentiles

    def word_threshold(self, percentile: float) -> float:
        """The value at that percentile of random pairs of words, or 0 if the space has too few."""
        [chance] = self._chances([(1, 1)])
        return self._sign * float(np.percentile(chance, percentile)) if len(chance) else 0

    def _chances(self, sizes: list[tuple[int, int]]) -> list[np.ndarray]:
        """`_scores` for each pair of sizes. The space keeps those of the latest measure and seed."""
        derived, key = self._space.derived, (self._measure.name, self._seed)
        latest, known = derived.get("chance", (key, {}))
        known = known if latest == key else {}
        derived["chance"] = key, known
        if new := [pair for pair in sizes if pair not in known]:
            texts, drawn = self._draw(*(sorted({*side}) for side in zip(*new, strict=True)))
            known |= {(a, b): self._scores(texts, drawn[a, 0], drawn[b, 1], b) for a, b in new}
        return [known[pair] for pair in sizes]

    def _scores(self, texts: Texts, a: np.ndarray, b: np.ndarray, longer: int) -> np.ndarray:
        """Of every random text of `a` with every one of `b`, from the least alike. No word meets itself."""
        scores = self._sign * texts.crossed(a, b, self._measure.name)
        if longer == 1:
            scores[self._words(0)[:, None] == self._words(1)] = np.nan
        return np.sort(scores[~np.isnan(scores)])

    def _draw(self, *sizes: list[int]) -> tuple[Texts, dict[tuple[int, int], np.ndarray]]:
        """Random texts of each size for each side, and their numbers by size and side."""
        space, ids, drawn = self._space, [], {}
        keys: list[str] = []
        lengths: list[int] = []
        for side, own in enumerate(sizes):
            for size in own:
                tokens = self._words(side)[:, None] if size == 1 else self._stretches(size, side)
                distinct, places = np.unique(tokens, return_inverse=True)
                drawn[size, side] = len(lengths) + np.arange(len(tokens))
                ids.append(len(keys) + places.ravel())
                keys += (space.words if size == 1 else space.corpus.words).take(distinct).keys
                lengths += [tokens.shape[1]] * len(tokens)
        return Texts(space, Analysed(keys, keys, lengths), np.concatenate(ids)), drawn

    def _count(self, size: int) -> int:
        """How many to draw for each side; every one meets every one of the other."""
        return int(np.clip(2000 // size, 200, 700)) // (4 if self._space.is_sparse else 1)

    def _words(self, side: int) -> np.ndarray:
        words = np.flatnonzero(self._space.lengths)
        return np.random.default_rng([self._seed, side]).choice(words, min(self._count(1), len(words)), False)

    def _stretches(self, size: int, side: int) -> np.ndarray:
        """Runs of the corpus's tokens that hold about `size` of the space's words."""
        space, corpus = self._space, self._space.corpus
        tokens, rng = corpus.tokens, np.random.default_rng([self._seed, side, size])
        kept = len(tokens) if space.frequencies is None else int(space.frequencies.sum())
        span = min(round(size * len(tokens) / kept), len(tokens))
        starts = rng.integers(len(tokens) - span + 1, size=(self._count(size), 1))
        return corpus.tokens_at(starts + np.arange(span))


def _rounded(sizes: np.ndarray) -> np.ndarray:
    """To the nearest of 1, 2, 3, 4, 6, 8, 11, 16 and so on, which are half an octave apart."""
    steps = np.rint(2 * np.log2(np.clip(sizes, 1, LONGEST)))
    return np.rint(2 ** (steps / 2)).astype(np.int64)


def above(score: Any, baseline: Any) -> Any:
    """How far a score is above its baseline, and exactly 0 where they differ by rounding alone."""
    return np.round(score - baseline, 6) + 0  # Adding 0 turns -0 into 0.
