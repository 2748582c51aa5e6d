"""Tokens in two bytes each. Words are numbered from the most frequent, so few tokens need more."""

from collections.abc import Callable
from functools import cached_property, partial, reduce
from operator import ior
from typing import TYPE_CHECKING

import numpy as np

from .._runtime import store
from .._runtime.coded import NarrowArray
from .._runtime.deferred import deferred, inner
from .._runtime.disk import Stored
from .._runtime.memory import Appender
from .._runtime.workers import spans

if TYPE_CHECKING:
    from .._runtime.job import Job

RARE = 0xFFFF  # It stands for any word from this number on.
STRIDE = 128  # tokens between two counts of the rare ones
PANEL = 1 << 20  # tokens
SCAN = 1 << 18  # tokens that are tested at a time
FEW_WORDS = 10  # Comparing each token with this many words is as quick as looking it up.
_BEFORE = np.tri(STRIDE, k=-1, dtype=bool)  # for each place in a stride, the places before it

Stream = tuple[np.ndarray, np.ndarray, np.ndarray]
"""For kernels: each token or RARE; the words that RARE stands for, in order; and how many of those come
before each `STRIDE`th token. If there are none, the first array has every token as it is."""


class NarrowTokens(NarrowArray):
    """They read as ordinary tokens, of a corpus with so many `words`."""

    def __init__(self, arrays: store.Arrays, words: int) -> None:
        self._short, self._rare, self._counts = (arrays[name] for name in ("tokens", "rare", "rare_counts"))
        self._words = words
        super().__init__(np.int32, self._short.shape)

    @cached_property
    def stream(self) -> Stream:
        short, rare, counts = np.asarray(self._short), np.asarray(self._rare), np.asarray(self._counts)
        if len(counts) != -(-len(short) // STRIDE) or short.dtype != np.uint16:
            raise store.Damage("its corpus arrays differ in length")
        store.check_indices("tokens", rare, self._words)
        if self._words <= RARE:
            store.check_indices("tokens", short, self._words)
        store.check_indices("tokens", counts, len(rare) + 1)
        return short, rare, counts

    def decode(self, start: int, stop: int) -> np.ndarray:
        short, rare, counts = self.stream
        skipped = start % STRIDE
        tokens = short[start - skipped : stop].astype(np.int32)
        places = np.flatnonzero(tokens == RARE)
        tokens[places] = rare[counts[start // STRIDE] :][: len(places)]
        return tokens[skipped:]

    @cached_property
    def _rare_places(self) -> np.ndarray:
        short, rare, _ = self.stream
        places = places_where(short, lambda panel: panel == RARE) if len(rare) else np.empty(0, np.int64)
        if len(places) != len(rare):
            raise store.Damage("its corpus arrays differ in length")
        return places

    def rare_before(self, positions: np.ndarray) -> np.ndarray:
        """How many rare tokens come before each position."""
        return np.searchsorted(self._rare_places, positions)

    def pick(self, positions: np.ndarray) -> np.ndarray:
        short, rare, _ = self.stream
        tokens = short.take(positions, mode="clip").astype(np.int32, order="C")
        if len(found := np.flatnonzero(tokens == RARE)):
            places = positions.take(found).clip(0, len(self) - 1)
            tokens.put(found, rare.take(self._ranks(places), mode="clip"))
        return tokens

    def _ranks(self, places: np.ndarray) -> np.ndarray:
        """`rare_before`. A few are counted within their strides, which spares a pass over all the tokens."""
        short, _, counts = self.stream
        strides, within = np.divmod(places, STRIDE)
        whole = len(short) // STRIDE
        if len(places) > whole or strides.max() >= whole:
            return self.rare_before(places)
        is_earlier = short[: whole * STRIDE].reshape(whole, STRIDE).take(strides, axis=0) == RARE
        is_earlier &= _BEFORE.take(within, axis=0)
        return np.asarray(counts.take(strides) + is_earlier.sum(axis=1, dtype=np.uint8))

    def positions(self, words: np.ndarray) -> np.ndarray:
        """Where any of those words stands, in order."""
        short, rare, _ = self.stream
        common, others = words[words < RARE], words[words >= RARE]
        found = [positions_among(short, common, RARE + 1)] if len(common) or not len(others) else []
        if len(others):
            found.append(self._rare_places[positions_among(rare, others, self._words)])
        return np.insert(found[0], found[0].searchsorted(found[1]), found[1]) if found[1:] else found[0]


def places_where(tokens: np.ndarray, test: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Where the test holds. It is given a few tokens at a time, so that its answers stay in the cache."""
    found = [np.flatnonzero(test(tokens[rows])) + rows.start for rows in spans(len(tokens), SCAN)]
    return np.concatenate([np.empty(0, np.int64), *found])


def positions_among(tokens: np.ndarray, words: np.ndarray, size: int) -> np.ndarray:
    """Where any of the words stands among tokens that are all below `size`."""
    if 0 < len(words) <= FEW_WORDS:
        ids = words.tolist()
        return places_where(tokens, lambda panel: reduce(ior, (panel == word for word in ids)))
    wanted = np.zeros(size, bool)
    wanted[words] = True
    return places_where(tokens, partial(wanted.take, mode="wrap"))


def narrow_arrays(tokens: Stored, job: "Job") -> store.Arrays:
    """The arrays of `NarrowTokens`."""

    def narrow(rows: slice) -> Stream:
        panel = np.asarray(tokens[rows])
        places = np.flatnonzero(panel >= RARE)
        short = panel.astype(np.uint16)
        short[places] = RARE
        return short, panel[places], np.searchsorted(places, np.arange(0, len(panel), STRIDE))

    short, rare, counts = (Appender(job.scratch, dtype) for dtype in (np.uint16, np.int32, np.uint32))
    for own, words, before in job.workers.local.map(narrow, spans(len(tokens), PANEL)):
        counts.append(before + rare.length)
        short.append(own)
        rare.append(words)
    return {"tokens": short.finish(), "rare": rare.finish(), "rare_counts": counts.finish()}


def stream_of(tokens: Stored) -> Stream:
    if isinstance(tokens, NarrowTokens):
        return tokens.stream
    return np.asarray(tokens), np.empty(0, np.int32), np.empty(0, np.uint32)


@inner
def rare_at(stream: Stream, at: int) -> int:
    """The word of a token that is RARE."""
    short, rare, counts = stream
    if not len(rare):
        return RARE
    rank = np.int64(counts[at // STRIDE])
    for before in range(np.uint64(at // STRIDE * STRIDE), np.uint64(at)):
        rank += short[before] == RARE
    return int(rare[min(int(rank), len(rare) - 1)])


def tokens_read(stream: Stream, offsets: np.ndarray, passages: np.ndarray, *others: object) -> int:
    """About how many tokens the passages have: the steps of a kernel that reads them."""
    return len(passages) * (len(stream[0]) // (len(offsets) - 1) + 1)


@deferred(tokens_read)
def tokens_of(stream: Stream, offsets: np.ndarray, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens of some passages, end to end, and the offsets of each among them."""
    short, ends = stream[0], np.zeros(len(passages) + 1, np.int64)
    for place, passage in enumerate(passages):
        ends[place + 1] = ends[place] + offsets[passage + 1] - offsets[passage]
    tokens = np.empty(ends[-1], np.int32)
    for place, passage in enumerate(passages):
        shift = offsets[passage] - ends[place]
        for at in range(ends[place], ends[place + 1]):
            token = short[np.uint64(at + shift)]
            tokens[np.uint64(at)] = token
            if token == RARE:
                tokens[at] = rare_at(stream, at + shift)
    return tokens, ends
