"""Morphology from a vocabulary and its vectors, by one rule for every language.

An alternation is a pair of affixes, such as -e and -ing, that many stems take. Spelling proposes it, and use
judges it: its reliability is the share of its word pairs that are closer than chance allows (after Schone &
Jurafsky 2000, and Soricut & Och 2015).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..text.analyser import split_tag

LONGEST_AFFIX = 6  # An affix has at most this many letters, and is no longer than its stem.
# A stem has at least this many letters. A Chinese character, kana or Korean syllable counts as three.
SHORTEST_STEM = 3
FEWEST_PAIRS = 10  # An alternation needs this many pairs of words.
MOST_AFFIXES = 24  # Only this many of a stem's commonest affixes are paired, which keeps the work linear.
STEM_CLASSES = 10  # Rarer alternations are pooled by the length of their stem, up to this length.
CHANCE_WORDS = 25_000  # Random pairs among this many of the commonest words show what chance allows.
_FIRST_WIDE = 0x2E80  # The scripts of East Asia begin at this code point.
_MIX = np.uint64(0x9E3779B97F4A7C15)

Cosines = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""The cosine of each pair of words, given their positions."""


@dataclass(frozen=True)
class WordPairs:
    """Pairs of words that differ in one affix. Pairs with the same two affixes share an `alternation`.

    The numbers below `STEM_CLASSES` pool the alternations that have too few pairs to be judged alone.
    """

    first: np.ndarray
    second: np.ndarray
    alternation: np.ndarray

    def count(self, values: np.ndarray | None = None) -> np.ndarray:
        """The number of pairs of each alternation, or the sum of their values."""
        return np.bincount(self.alternation, values)


def chance_cosine(cosines: Cosines, words: int, quantile: float, pairs: int = 20_000) -> float:
    """The cosine that this share of random pairs of common words stay below."""
    first, second = np.random.default_rng(0).integers(min(words, CHANCE_WORDS), size=(2, pairs))
    return float(np.quantile(cosines(first, second), quantile))


def word_pairs(names: Sequence[str], *, prefixes: bool = False, tagged: bool = False) -> WordPairs:
    """The pairs of words that differ only in their endings, or only in their beginnings.

    Words with digits take no part, and `tagged` words pair only within their tag.
    """
    words, tags = zip(*map(split_tag, names), strict=True) if tagged else (names, None)
    cuts = _Cuts.of([word[::-1] for word in words] if prefixes else words, tags)
    none = np.empty(0, np.int32)
    lefts, rights, at = [none], [none], np.arange(len(cuts.word), dtype=np.int32)
    for apart in range(1, MOST_AFFIXES):
        at = at[at + apart < len(cuts.word)]
        at = at[cuts.stem[at] == cuts.stem[at + apart]]
        # Affixes that start alike belong to a longer stem, and are paired there.
        lefts.append(at[cuts.initial[at] != cuts.initial[at + apart]])
        rights.append(lefts[-1] + apart)
    left, right = np.concatenate(lefts), np.concatenate(rights)
    affix_pairs = (cuts.affix[left] << 32) + cuts.affix[right]
    _, numbers, counts = np.unique(affix_pairs, return_inverse=True, return_counts=True)
    recurs = counts >= FEWEST_PAIRS
    letters = np.minimum(cuts.stem_letters[left], STEM_CLASSES - 1)
    alternation = np.where(recurs[numbers], STEM_CLASSES - 1 + np.cumsum(recurs)[numbers], letters)
    return WordPairs(cuts.word[left], cuts.word[right], alternation)


@dataclass(frozen=True)
class _Cuts:
    """Each way to cut a word into a stem and an ending, sorted by stem and then from the commonest ending."""

    word: np.ndarray
    stem: np.ndarray  # A stem is held as its hash.
    stem_letters: np.ndarray
    affix: np.ndarray  # Affixes are numbered from the commonest.
    initial: np.ndarray  # This is the ending's first letter, or 0 if it is empty.

    @classmethod
    def of(cls, words: Sequence[str], tags: Sequence[str] | None) -> "_Cuts":
        codes = np.frombuffer(f"{''.join(words)}\0".encode("utf-32-le", "replace"), np.uint32)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        ends = np.cumsum(lengths)
        starts = ends - lengths
        places = np.arange(len(codes) - 1) - np.repeat(starts, lengths)
        powers = np.cumprod(np.full(lengths.max(initial=0), _MIX))
        hashes = _running(codes[:-1] * powers[places])
        widths = _running(np.where(codes >= _FIRST_WIDE, SHORTEST_STEM, 1))
        digits = _running((codes >= ord("0")) & (codes <= ord("9")))
        tag_numbers = np.unique(tags, return_inverse=True)[1] if tags else np.zeros(len(words))

        word = np.flatnonzero(digits[ends] == digits[starts])
        ending, parts = np.zeros(len(words), np.uint64), []
        for size in range(LONGEST_AFFIX + 1):
            word = word[widths[np.maximum(ends[word] - size, 0)] - widths[starts[word]] >= SHORTEST_STEM]
            word = word[lengths[word] >= 2 * size]
            cut = ends[word] - size
            initial = codes[cut] if size else np.zeros(len(word), np.uint32)
            ending[word] = ending[word] * _MIX + initial
            stem = hashes[cut] - hashes[starts[word]] + tag_numbers[word].astype(np.uint64)
            parts.append((word, stem, lengths[word] - size, ending[word], initial))
        word, stem, letters, ending, initial = map(np.concatenate, zip(*parts, strict=True))
        _, numbers, counts = np.unique(ending, return_inverse=True, return_counts=True)
        affix = np.argsort(np.argsort(-counts, kind="stable"))[numbers]
        order = np.lexsort((affix, stem))
        is_surplus = np.zeros(len(order), bool)
        is_surplus[MOST_AFFIXES:] = stem[order[MOST_AFFIXES:]] == stem[order[:-MOST_AFFIXES]]
        order = order[~is_surplus]
        return cls(word[order].astype(np.int32), stem[order], letters[order], affix[order], initial[order])


def _running(values: np.ndarray) -> np.ndarray:
    """The sum of the values before each position, and of all of them."""
    return np.insert(np.cumsum(values), 0, 0)
