"""Postings made for a query, over all of an index's shards: of several terms, a prefix or a compound."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from ..._runtime.deferred import deferred
from ...spaces.retrieval.interpreter import starting
from ...spaces.retrieval.phrases import count_words
from ...spaces.retrieval.query import Match
from .rows import Postings, Rows, advance, end_to_end
from .scoring import Scorer

REPEATS = 0.1  # Further uses of a loose match gain this share of what an exact one would.


@deferred()
def _merged(keys: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The keys in order, given that those between each two edges are."""
    other, step, runs = np.empty(len(keys), np.int64), 1, len(edges) - 1
    while step < runs:
        for run in range(0, runs, 2 * step):
            left, middle, end = edges[run], edges[min(run + step, runs)], edges[min(run + 2 * step, runs)]
            right = middle
            for at in range(edges[run], end):
                is_left = right == end or (left < middle and keys[left] < keys[right])
                other[at] = keys[left if is_left else right]
                left, right = left + is_left, right + (not is_left)
        keys, other, step = other, keys, 2 * step
    return keys


@deferred(lambda rows, once: 10 * int(rows[0]["size"][rows[0]["is_required"] == 0].sum()))
def _any_of(rows: Rows, once: float) -> Postings:
    """The passages that the required row lacks and another has, each with its best saturation.

    What a saturation has beyond `once` is cut to its share of `REPEATS`.
    """
    edges, behind, end = np.zeros(len(rows[0]) + 1, np.int64), 0, 0
    for place, row in enumerate(rows[0]):
        edges[place + 1] = edges[place] + (0 if row["is_required"] else row["size"])
        if row["is_required"]:
            behind, end = row["start"], row["start"] + row["size"]
    keys = np.empty(edges[-1], np.int64)
    for place, row in enumerate(rows[0]):  # Floats from 0 up are in the order of their bits.
        passages, saturations = rows[2] if row["is_match"] else rows[1]
        bits, shift = saturations.view(np.int32), row["start"] - edges[place]
        for at in range(edges[place], edges[place + 1]):
            keys[at] = np.int64(passages[at + shift]) << 32 | bits[at + shift]
    kept, bits, count, without = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32), 0, rows[1][0]
    for key in _merged(keys, edges):
        passage = key >> 32
        behind = advance(without, behind, end, passage)
        if behind == end or without[behind] != passage:
            count += not count or kept[count - 1] != passage
            kept[count - 1], bits[count - 1] = passage, key & 0xFFFFFFFF
    best, limit = bits[:count].view(np.float32), np.float32(once)
    for at in range(count):
        best[at] = min(best[at], limit + (best[at] - limit) * np.float32(REPEATS))
    return kept[:count], best


@deferred(lambda uses, *others: len(uses))
def _saturated(uses: np.ndarray, first: int, dampings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The postings of something, from the passage of each use in the shard that starts at `first`."""
    held, counts, count = np.empty(len(uses), np.int32), np.zeros(len(uses), np.float32), 0
    for passage in uses:
        count += not count or held[count - 1] != first + passage
        held[count - 1] = first + passage
        counts[count - 1] += 1
    for place in range(count):
        counts[place] /= counts[place] + dampings[held[place]]
    return held[:count], counts[:count]


def apart_from(postings: Postings, others: Postings) -> Postings:
    kept = ~np.isin(postings[0], others[0])
    return postings[0][kept], postings[1][kept]


def all_of(parts: Sequence[Postings]) -> Postings:
    """The passages that are in every part, each with its least saturation."""
    shared = reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), (part[0] for part in parts))
    each = [saturations[np.searchsorted(passages, shared)] for passages, saturations in parts]
    return shared, np.minimum.reduce(each)


class PostingsMaker:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._shards = list(zip(scorer.index.shards, scorer.collection.starts, strict=False))
        self._once = 1 / (1 + scorer.index.settings["k1"])

    def any_of(
        self,
        terms: Iterable[int],
        parts: Iterable[Postings] = (),
        without: int | None = None,
        flattened: bool = False,
    ) -> Postings:
        """The passages of any of the terms or parts that lack the term `without`, at their best saturation.

        `flattened` ones gain little past one use in a mean passage, so that repeats outweigh no exact match.
        """
        excluded = [] if without is None else [without]
        weights, matches = dict.fromkeys([*terms, *excluded], 0), [Match(part, 0) for part in parts]
        rows = self._scorer.index.postings.rows(weights, matches, excluded)
        return _any_of(rows, self._once if flattened else 1.0)

    def of_counts(self, passages: np.ndarray, counts: np.ndarray | int = 1) -> Postings:
        """Of something that the passages have so many times."""
        saturations = counts / (counts + self._scorer.passage_dampings[passages])
        return passages.astype(np.int32), saturations.astype(np.float32)

    def of_prefix(self, prefix: str) -> tuple[Postings, list[int]]:
        """Of the forms that start so, whatever shares their stems; and their terms, from the commonest."""
        parts, terms = [], []
        for shard, first in self._shards:
            forms = starting(shard.corpus, prefix)
            own = shard.form_terms[forms]
            terms += own[own >= 0].tolist()
            held = np.full(self._scorer.index.statistics.passages, (own < 0).any())
            held[self.any_of(own[own >= 0].tolist())[0]] = True
            among = np.flatnonzero(held[first : first + shard.passages]).astype(np.int32)
            counts = count_words(shard.corpus, forms, among)
            parts.append(self.of_counts(among[counts > 0] + first, counts[counts > 0]))
        return end_to_end(parts), list(dict.fromkeys(terms))

    def of_hyphenated(self, word: str) -> dict[str, Postings]:
        """Of each way in which the corpus writes the word with a hyphen, by that spelling."""
        found: dict[str, Postings] = {}
        for shard, first in self._shards:
            for spelling, uses in shard.hyphenated(word):
                own = _saturated(uses, first, self._scorer.passage_dampings)
                found[spelling] = end_to_end([found[spelling], own]) if spelling in found else own
        return found
