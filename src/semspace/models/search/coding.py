"""Postings on disk, in two bytes each; and in memory, decoded when a query first needs their term.

A cell has the gap from the term's last passage in its upper 12 bits, and the count in its lower 4. A cell
without a count moves on by 4,096 times its gap, and one without a gap adds to the last count.
"""

import threading
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._runtime import store
from ..._runtime.deferred import deferred, inner, unsigned
from ..._runtime.memory import Appender
from ..._runtime.workers import weighted_spans
from ...spaces.retrieval.query import Match
from ...steps.sparse import Sparse
from .rows import Postings, Rows, as_rows, pack_row

if TYPE_CHECKING:
    from ..._runtime.job import Job

COUNT_BITS, GAP_BITS = 4, 12
MOST_COUNT, MOST_GAP = 2**COUNT_BITS - 1, 2**GAP_BITS - 1
PANEL = 1 << 20  # cells


@inner
def _put(cells: np.ndarray, used: int, gap: int, count: int) -> int:
    """Write one posting after the `used` cells. Returns how many are used then."""
    while gap > MOST_GAP:
        jump = min(gap >> GAP_BITS, MOST_GAP)
        cells[unsigned(used)], gap, used = jump << COUNT_BITS, gap - (jump << GAP_BITS), used + 1
    while count:
        cells[unsigned(used)] = gap << COUNT_BITS | min(count, MOST_COUNT)
        gap, count, used = 0, max(count - MOST_COUNT, 0), used + 1
    return used


@deferred(lambda indptr, passages, *others: len(passages))
def _encode(indptr: np.ndarray, passages: np.ndarray, counts: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Returns where each term's cells end."""
    ends, used = np.empty(len(indptr) - 1, np.int64), 0
    for term in range(len(ends)):
        last = -1
        for at in range(unsigned(indptr[term]), unsigned(indptr[term + 1])):
            used = _put(cells, used, int(passages[at]) - last, int(counts[at]))
            last = int(passages[at])
        ends[term] = used
    return ends


def _encode_block(block: Sparse) -> tuple[np.ndarray, np.ndarray]:
    indptr, passages, counts = block.load()
    jumps = len(passages) + len(block) * (block.width >> 2 * GAP_BITS - 1)
    cells = np.empty(len(passages) + jumps + int(counts.sum()) // MOST_COUNT, np.uint16)
    ends = _encode(indptr, passages, counts, cells)
    return cells[: ends[-1]], ends


def posting_arrays(counts: Sparse, job: "Job") -> store.Arrays:
    """Of counts that are terms x passages, in order."""
    cells, ends = Appender(job.scratch, np.uint16), [np.zeros(1, np.int64)]
    for own, own_ends in job.workers.map(_encode_block, counts.blocks()):
        ends.append(own_ends + cells.length)
        cells.append(own)
    sizes = np.diff(np.concatenate(ends)), np.diff(counts.indptr)
    return {
        "cells": cells.finish(),
        "sizes": sizes[0].astype(np.uint32),
        "spread": sizes[1].astype(np.uint32),
    }


@deferred(lambda starts, cells, *others: len(cells))
def _renumber(
    starts: np.ndarray, cells: np.ndarray, numbers: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Write the postings that stay to `kept`. Returns each term's cells there, and its passages."""
    sizes, spread, used = np.zeros(len(starts) - 1, np.uint32), np.zeros(len(starts) - 1, np.uint32), 0
    for term in range(len(sizes)):
        passage, last, first, passages = -1, -1, used, 0
        for at in range(unsigned(starts[term]), unsigned(starts[term + 1])):
            cell = np.int64(cells[at])
            gap, count = int(cell >> COUNT_BITS), int(cell & MOST_COUNT)
            passage += gap if count else gap << GAP_BITS
            if not count or not 0 <= passage < len(numbers):
                continue
            number = int(numbers[unsigned(passage)])
            if number >= 0:
                used = _put(kept, used, number - last, count)
                passages += number != last
                last = number
        sizes[term], spread[term] = used - first, passages
    return sizes, spread


def renumbered_postings(arrays: store.Arrays, numbers: np.ndarray, job: "Job") -> store.Arrays:
    """Saved postings with each passage's new number, in the same order. Those numbered -1 are left out."""
    starts = _starts(arrays)

    def renumber(terms: slice) -> tuple[np.ndarray, ...]:
        own = starts[terms.start : terms.stop + 1]
        cells = np.asarray(arrays["cells"][own[0] : own[-1]])
        kept = np.empty_like(cells)  # A posting that goes makes room for the jump that may replace it.
        sizes, spread = _renumber(own - own[0], cells, numbers, kept)
        return kept[: sizes.sum()], sizes, spread

    cells, sizes, spread = (Appender(job.scratch, dtype) for dtype in (np.uint16, np.uint32, np.uint32))
    for parts in job.workers.local.map(renumber, weighted_spans(starts, PANEL)):
        for whole, part in zip((cells, sizes, spread), parts, strict=True):
            whole.append(part)
    return {"cells": cells.finish(), "sizes": sizes.finish(), "spread": spread.finish()}


def _starts(arrays: store.Arrays) -> np.ndarray:
    """Where each term's cells start, and where the last ends."""
    starts = np.zeros(len(arrays["spread"]) + 1, np.int64)
    np.cumsum(store.checked_array(arrays, "sizes", len(starts) - 1), out=starts[1:])
    store.check_offsets("postings", starts, len(store.shaped(arrays, "cells", None)))
    return starts


@deferred(lambda low, high, starts, *others: starts[high] - starts[low], allocates=False)
def _decode(
    low: int,
    high: int,
    starts: np.ndarray,
    cells: np.ndarray,
    dampings: np.ndarray,
    first: int,
    places: np.ndarray,
    spread: np.ndarray,
    passages: np.ndarray,
    saturations: np.ndarray,
) -> bool:
    """Write each term's postings from its place on. False if they do not fit the shard."""
    for term in range(low, high):
        begin, end = int(places[term]), int(places[term] + spread[term])
        passage, last, at = -1, -1, begin
        for place in range(unsigned(starts[term]), unsigned(starts[term + 1])):
            cell = int(cells[place])
            gap, count = cell >> COUNT_BITS, cell & MOST_COUNT
            passage += gap if count else gap << GAP_BITS
            if count and passage > last and at < end:
                passages[unsigned(at)], saturations[unsigned(at)] = first + passage, count
                last, at = passage, at + 1
            elif count:
                if passage > last or at == begin:
                    return False
                saturations[at - 1] += count
        if at != end or last >= len(dampings):
            return False
        for place in range(unsigned(begin), unsigned(end)):  # The counts become saturations.
            saturations[place] /= saturations[place] + dampings[unsigned(passages[place] - first)]
    return True


def spread_of(arrays: store.Arrays) -> np.ndarray:
    """For each term of a shard's saved postings, the passages that have it."""
    if "indptr" in arrays:
        return np.diff(store.checked_array(arrays, "indptr", None))
    return store.checked_array(arrays, "spread", None).astype(np.int64)


class _Saved:
    """A shard's postings. Its passages count from `first`, and each term's go to its entry of `places`."""

    def __init__(self, arrays: store.Arrays, dampings: np.ndarray, first: int, places: np.ndarray) -> None:
        self.spread = spread_of(arrays)
        self._first, self._places, self._plain = first, places, None
        if "indptr" in arrays:  # format 1 has the saturations themselves
            self._plain = Sparse.from_arrays(arrays)
            if self._plain.width != len(dampings):
                raise store.Damage("its postings do not fit its passages")
            return
        cells = store.checked_array(arrays, "cells", None)
        self._coded = _starts(arrays), cells, dampings, first, places, self.spread

    def write(self, low: int, high: int, passages: np.ndarray, saturations: np.ndarray) -> None:
        """The postings of the terms from `low` up to `high`. The shard may be older than some of them."""
        if low >= (high := min(high, len(self.spread))):
            return
        if self._plain is not None:
            indptr, held, values = self._plain[low:high].load()
            to = np.arange(len(held)) + np.repeat(self._places[low:high] - indptr[:-1], self.spread[low:high])
            passages[to], saturations[to] = held + self._first, values
        elif not _decode(low, high, *self._coded, passages, saturations):
            raise store.Damage("its postings are out of range")


class PostingLists:
    """terms x the passages of all shards, in order: f / (f + damping). It may be used from several threads.

    Room is set aside for all, but the system gives memory only to those that have been written.
    """

    def __init__(
        self, shards: Sequence[store.Arrays], dampings: Sequence[np.ndarray], spread: np.ndarray
    ) -> None:
        self._indptr = np.concatenate([[0], np.cumsum(spread)])
        self._saved: list[_Saved] = []
        self._width, places = 0, self._indptr[:-1]
        for arrays, own in zip(shards, dampings, strict=True):
            self._saved.append(saved := _Saved(arrays, own, self._width, places))
            self._width += len(own)
            places = places + np.pad(saved.spread, (0, len(places) - len(saved.spread)))
        self._held, self._lock = self._room(), threading.Lock()
        self._written: dict[int, tuple[int, int]] = {}  # the size and the start of each term's row

    def _room(self) -> Postings:
        return np.empty(self._indptr[-1], np.int32), np.empty(self._indptr[-1], np.float32)

    def _write(self, term: int) -> tuple[int, int]:
        with self._lock:  # A row is written only once, or another thread might read it half done.
            if term not in self._written:
                for saved in self._saved:
                    saved.write(term, term + 1, *self._held)
                start = self._indptr.item(term)
                self._written[term] = self._indptr.item(term + 1) - start, start
        return self._written[term]

    def rows(
        self, weights: Mapping[int, float], matches: Sequence[Match] = (), required: Collection[int] = ()
    ) -> Rows:
        """Of the weighted terms, of which some may be `required`, and of the matches."""
        table: list[tuple[int, int, bytes]] = []
        for term, weight in weights.items():
            size, start = self._written.get(term) or self._write(term)
            table.append((size, len(table), pack_row(size, start, weight, False, term in required)))
        return as_rows(table, self._held, matches)

    def whole(self) -> Sparse:
        room = self._room()
        for saved in self._saved:
            saved.write(0, len(self._indptr) - 1, *room)
        return Sparse(self._indptr, *room, self._width)
