"""What a word's relatives say about it: "rivers" about "river", "argued" about "argue"."""

from collections.abc import Sequence

import numpy as np

from ...steps.alternations import FEWEST_PAIRS, STEM_CLASSES, Cosines, WordPairs, chance_cosine, word_pairs
from ...steps.reduction.refine import Links

CHANCE = 0.99  # a pair agrees in use if it is closer than this share of random pairs
LEAST_AGREEMENT = 0.4  # times chance's cosine; a relative counts from here, and in full from one more
DEFERENCE = 0.15  # the power of the ratio of two words' counts, by which the rarer moves further
WORD_BYTES = 1000  # of memory, for a word's pairs and its part of the slabs in use


def relatives(names: Sequence[str], tagged: bool, frequencies: np.ndarray, cosines: Cosines) -> Links:
    """Links to the words that differ from each word by an affix, and are used like it.

    A link weighs the root of its alternation's reliability, and less where the two words' own cosine is low,
    so "card" learns nothing from "car". Prefixes and suffixes each count by how much the language uses them.
    """
    chance = max(chance_cosine(cosines, len(names), CHANCE), 1e-3)
    (suffixed, suffix_weights, by_suffix), (prefixed, prefix_weights, by_prefix) = (
        _pairs_at_one_end(names, tagged, prefixes, cosines, chance) for prefixes in (False, True)
    )
    first = np.append(suffixed.first, prefixed.first)
    second = np.append(suffixed.second, prefixed.second)
    weights = np.append(suffix_weights * by_suffix, prefix_weights * by_prefix)
    weights = np.tile(weights / max(by_suffix, by_prefix, 1), 2)
    sources, targets = np.append(first, second), np.append(second, first)
    # A large family says more than a small one, but not in proportion.
    weights /= np.sqrt(1 + np.bincount(sources, weights)[sources])
    weights *= (frequencies[targets] / frequencies[sources]) ** DEFERENCE
    # An alternation is four kinds of link: at either end of the word, and in either direction.
    kinds = np.concatenate([4 * end.alternation + n for n, end in enumerate([suffixed, prefixed] * 2)])
    return Links(sources, targets, weights, np.where(kinds >= 4 * STEM_CLASSES, kinds, -1))


def _pairs_at_one_end(
    names: Sequence[str], tagged: bool, prefixes: bool, cosines: Cosines, chance: float
) -> tuple[WordPairs, np.ndarray, float]:
    """The pairs that count, their weights, and how many reliable pairs the language has at this end."""
    pairs = word_pairs(names, prefixes=prefixes, tagged=tagged)
    closeness = cosines(pairs.first, pairs.second)
    agreeing = pairs.count(closeness > chance)
    reliability = np.where(agreeing >= FEWEST_PAIRS, agreeing / np.maximum(pairs.count(), 1), 0)
    weights = np.sqrt(reliability)[pairs.alternation] * np.clip(closeness / chance - LEAST_AGREEMENT, 0, 1)
    kept = weights > 0
    counting = WordPairs(pairs.first[kept], pairs.second[kept], pairs.alternation[kept])
    return counting, weights[kept], float(agreeing @ reliability)
