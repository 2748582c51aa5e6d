"""A word's forms, learned from a space's own words and vectors by one rule for every language.

An alternation is a pair of endings, such as -e and -ing, that many stems take. It is accepted if most of
its word pairs are closer in use than chance allows (after Schone & Jurafsky 2000, Soricut & Och 2015).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..steps.compare.measures import paired
from ..text.analyser import split_tag
from .vectors import WordVectors

LONGEST_ENDING = 4  # in letters
SHORTEST_STEM = 3  # in UTF-8 bytes, so that one Chinese character is enough
FEWEST_PAIRS = 10
LEARNED_FROM = 10_000  # the commonest words
# An inflection has at least this share of the pairs of the most productive alternation.
INFLECTION_SHARE = 0.06

Endings = tuple[str, str]


def splits(word: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a word into a stem and a short ending, which may be empty."""
    for cut in range(max(len(word) - LONGEST_ENDING, 1), len(word) + 1):
        if cut >= SHORTEST_STEM or len(word[:cut].encode()) >= SHORTEST_STEM:
            yield word[:cut], word[cut:]


def spelling_pairs(words: Sequence[str], tags: Sequence[str]) -> dict[Endings, list[tuple[int, int]]]:
    """The positions of the words of one tag that differ only in their endings, for each pair of endings."""
    by_stem = defaultdict(list)
    for position, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if not any(map(str.isdigit, word)):
            for stem, ending in splits(word):
                by_stem[stem, tag].append((ending, position))
    pairs = defaultdict(list)
    for members in by_stem.values():
        for (a, first), (b, second) in combinations(sorted(members), 2):
            if a[:1] != b[:1]:
                pairs[a, b].append((first, second))
    return pairs


@dataclass(frozen=True)
class Inflections:
    """The most productive alternations of a space."""

    space: WordVectors
    partners: dict[str, list[str]]  # the endings that each ending alternates with
    least_cosine: float  # that two forms of a word must have

    @classmethod
    def of(cls, space: WordVectors) -> "Inflections":
        names = space.words.names[:LEARNED_FROM]
        vectors = space.vectors[: len(names)]

        def cosines(pairs: np.ndarray) -> np.ndarray:
            return np.nan_to_num(paired(vectors[pairs[:, 0]], vectors[pairs[:, 1]]))

        if space.analyser.stem or space.analyser.lemmas or len(names) < 2 * FEWEST_PAIRS:
            return cls(space, {}, 1)
        chance = cosines(np.random.default_rng(0).integers(len(names), size=(4000, 2)))
        unusual, close = np.quantile(chance, [0.9, 0.95])
        words, tags = zip(*(_untagged(space, name) for name in names), strict=True)
        agreeing = {}
        for endings, pairs in spelling_pairs(words, tags).items():
            if len(pairs) >= FEWEST_PAIRS:
                count = np.count_nonzero(cosines(np.array(pairs)) > close)
                if count > len(pairs) / 2:
                    agreeing[endings] = count
        partners, fewest = defaultdict(list), INFLECTION_SHARE * max(agreeing.values(), default=0)
        for (a, b), count in agreeing.items():
            if count >= fewest:
                partners[a].append(b)
                partners[b].append(a)
        return cls(space, dict(partners), float(unusual))

    def rows(self, row: int) -> list[int]:
        """The rows of a word's forms: its own, then the others from the most frequent."""
        word, tag = _untagged(self.space, self.space.words[row])
        spellings = [
            stem + other + tag for stem, ending in splits(word) for other in self.partners.get(ending, ())
        ]
        found = np.setdiff1d(self.space.words.find_all(spellings), [-1, row])
        cosines = paired(self.space.vectors[np.full(len(found), row)], self.space.vectors[found])
        return [row, *found[cosines > self.least_cosine].tolist()]


def _untagged(space: WordVectors, name: str) -> tuple[str, str]:
    return split_tag(name) if space.analyser.tokens == "tagged" else (name, "")
