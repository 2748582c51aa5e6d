"""What names have in common, learned from the names found so far: their neighbours, and their stems."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import digamma, gammaln

from ..situations import Situations, gather

FRAME_WORDS = 30
"""A neighbour is one of this many commonest words, any other word, or the edge of the utterance."""
SHRINKAGE = FRAME_WORDS * 8.0 ** np.arange(5)
"""Names' neighbours are drawn toward everyone's by whichever of these weights predicts them best."""
LONGEST_STEM = 16

Resemblance = Callable[[np.ndarray], np.ndarray]
"""From each candidate link's probability to Σ P(its word | another name of its object) / P(its word)."""


class Frames:
    """The neighbours of each word on one side, as draws from a Dirichlet about its class's distribution."""

    def __init__(self, situations: Situations, side: int) -> None:
        """`side` is −1 for the word before and 1 for the word after."""
        tokens, words, width = situations.tokens, len(situations.words), FRAME_WORDS + 2
        ranks = np.empty(words, np.int64)
        ranks[np.argsort(-np.bincount(tokens), kind="stable")] = np.arange(words)
        neighbours = np.minimum(ranks, FRAME_WORDS)[np.roll(tokens, -side)]
        # A repeat, as in "oink oink", is no frame.
        neighbours[np.roll(tokens, -side) == tokens] = FRAME_WORDS
        spoken = np.flatnonzero(np.diff(situations.token_offsets))
        edges = situations.token_offsets[spoken] if side < 0 else situations.token_offsets[spoken + 1] - 1
        neighbours[edges] = width - 1
        counts = np.bincount(tokens * np.int64(width) + neighbours)
        self.words, self.neighbours = np.divmod(np.flatnonzero(counts), width)
        self.counts, self.totals = counts[counts > 0], np.bincount(tokens)

        # This becomes each cell's count, less what mere repetition explains.
        self.informative = np.ones(len(self.counts))
        for _ in range(3):
            self.usual = np.bincount(self.neighbours, self.informative, width) + 0.5
            self.usual /= self.usual.sum()
            self.concentration = np.exp(
                minimize_scalar(self._misfit, bounds=(-2, 9), options={"xatol": 0.05}).x
            )
            expected = self.concentration * self.usual[self.neighbours]
            self.informative = expected * (digamma(expected + self.counts) - digamma(expected))

    def _misfit(self, log_concentration: float) -> float:
        concentration = np.exp(log_concentration)
        expected = concentration * self.usual[self.neighbours]
        by_word = gammaln(concentration) - gammaln(concentration + self.totals)
        return -by_word.sum() - np.sum(gammaln(expected + self.counts) - gammaln(expected))

    def log_ratio(self, is_name: np.ndarray) -> np.ndarray:
        """log P(a word's neighbours | name) / P(... | not), with the word left out of both classes."""
        usual = self._log_probability(1 - is_name, SHRINKAGE[0])
        ratios = [self._log_probability(is_name, prior) - usual for prior in SHRINKAGE]
        return max(ratios, key=lambda ratio: is_name @ ratio)

    def _log_probability(self, member: np.ndarray, prior: float) -> np.ndarray:
        own = member[self.words] * self.informative
        others = (
            np.bincount(self.neighbours, own)[self.neighbours] - own + prior * self.usual[self.neighbours]
        )
        total = own.sum() - np.bincount(self.words, own)[self.words] + prior
        expected = self.concentration * others / total
        return np.bincount(self.words, gammaln(expected + self.counts) - gammaln(expected))


class SharedStems:
    """How much a word resembles an object's other names, as "piggies" does "piggy". Labels play no part.

    A related name is made by taking a start or an end of a known name, the longer the likelier, and then
    any word of the vocabulary that starts or ends so. Rare stems therefore count, and common ones do not.
    Digits are left out: ids such as w171 and w172 are alike only by the order in which they were given out.
    """

    def __init__(self, spellings: Sequence[str]) -> None:
        ids: dict[tuple[bool, str], int] = {}
        stems, lengths, offsets = [], [], [0]
        for word in spellings:
            spelling = re.sub(r"\d", "", word.casefold()) or "0"
            for length in range(1, min(len(spelling), LONGEST_STEM) + 1):
                for stem in (True, spelling[:length]), (False, spelling[-length:]):
                    stems.append(ids.setdefault(stem, len(ids)))
                    lengths.append(length)
            offsets.append(len(stems))
        self.stems, self.offsets = np.array(stems, np.int64), np.array(offsets)
        words, weights = np.repeat(np.arange(len(spellings)), np.diff(offsets)), np.square(lengths)
        self.chosen = weights / np.bincount(words, weights)[words]
        self.rarity = len(spellings) / np.bincount(self.stems)[self.stems]

    def among(self, words: np.ndarray, objects: np.ndarray) -> Resemblance:
        """The resemblance of each of these candidate links to the others of its object."""
        entries, starts = gather(self.offsets, words)
        links = np.repeat(np.arange(len(words)), np.diff(starts))
        cells = np.unique(self.stems[entries] << 32 | objects[links], return_inverse=True)[1]
        chosen, rarity = self.chosen[entries], self.rarity[entries]

        def resemblance(probability: np.ndarray) -> np.ndarray:
            own = probability[links] * chosen
            return np.bincount(
                links, np.maximum(np.bincount(cells, own)[cells] - own, 0) * rarity, len(words)
            )

        return resemblance
