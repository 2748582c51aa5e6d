"""What a word's relatives say about it: "rivers" about "river", "argued" about "argue"."""

from collections.abc import Sequence

import numpy as np

from ..._runtime.job import Job
from ...steps.alternations import FEWEST_PAIRS, STEM_CLASSES, Cosines, WordPairs, chance_cosine, word_pairs
from ...steps.reduction.refine import Links

CHANCE = 0.99  # A pair agrees in use if it is closer than this share of random pairs.
HIGHEST_BAR = 1.7  # Under the least reliable alternation, a pair needs this many times chance's cosine.
HALF_KNOWN = 20  # A word with this few uses has a noisy vector, so its pairs need half as high a cosine.
PULL = 1.2
DEFERENCE = 0.15  # The rarer word moves further, by this power of the ratio of the two counts.
WORD_BYTES = 1000  # A word's pairs and its part of the slabs in use take this much memory.


def relatives(
    names: Sequence[str], tagged: bool, frequencies: np.ndarray, cosines: Cosines, job: Job
) -> Links:
    """Links to the words that differ from each word by an affix, and are used like it.

    A link weighs the root of its alternation's reliability, and counts only as far as the two words' own
    cosine clears a bar. The bar is low for a reliable alternation and high for a doubtful one, so "card"
    learns nothing from "car". Prefixes and suffixes each count by how much the language uses them.
    """
    chance = max(chance_cosine(cosines, len(names), CHANCE), 1e-3)
    ends = list(
        job.workers.local.map(
            lambda at_start: word_pairs(names, prefixes=at_start, tagged=tagged), (False, True)
        )
    )
    (suffixed, suffix_weights, by_suffix), (prefixed, prefix_weights, by_prefix) = (
        _pairs_at_one_end(pairs, frequencies, cosines, chance) for pairs in ends
    )
    first = np.append(suffixed.first, prefixed.first)
    second = np.append(suffixed.second, prefixed.second)
    weights = np.append(suffix_weights * by_suffix, prefix_weights * by_prefix)
    weights = np.tile(weights / max(by_suffix, by_prefix, 1), 2)
    sources, targets = np.append(first, second), np.append(second, first)
    # A large family says more than a small one, but not in proportion.
    weights /= np.sqrt(1 + np.bincount(sources, weights)[sources])
    weights *= PULL * (frequencies[targets] / frequencies[sources]) ** DEFERENCE
    # An alternation is four kinds of link: at either end of the word, and in either direction.
    kinds = np.concatenate([4 * end.alternation + n for n, end in enumerate([suffixed, prefixed] * 2)])
    return Links(sources, targets, weights, np.where(kinds >= 4 * STEM_CLASSES, kinds, -1))


def _pairs_at_one_end(
    pairs: WordPairs, frequencies: np.ndarray, cosines: Cosines, chance: float
) -> tuple[WordPairs, np.ndarray, float]:
    """The pairs that count, their weights, and how many reliable pairs the language has at this end."""
    closeness = cosines(pairs.first, pairs.second)
    agreeing = pairs.count(closeness > chance)
    reliability = np.where(agreeing >= FEWEST_PAIRS, agreeing / np.maximum(pairs.count(), 1), 0)
    uses = np.minimum(frequencies[pairs.first], frequencies[pairs.second])
    bar = HIGHEST_BAR * (1 - reliability[pairs.alternation]) * uses / (uses + HALF_KNOWN)
    weights = np.sqrt(reliability)[pairs.alternation] * np.clip(closeness / chance - bar, 0, 1)
    kept = weights > 0
    counting = WordPairs(pairs.first[kept], pairs.second[kept], pairs.alternation[kept])
    return counting, weights[kept], float(agreeing @ reliability)
