"""The best passages of the best documents, from a score for each passage.

Passages are offered to a heap in order. A document's are consecutive, so its best so far is `held` until
another's turns up. Ties go to the earlier passage. Wording only ever lowers a score, so a passage's tokens
are read only if it could be among the best.
"""

from collections.abc import Sequence

import numpy as np

from ..._runtime.deferred import deferred, unsigned
from ...steps.compare.heap import push
from .wording import NO_FORMS, Wording, closeness, reading

CHUNK = 128  # passages that are passed over together, if none could be among the best

Heap = tuple[np.ndarray, np.ndarray]  # passages and scores


@deferred()
def _peaks(totals: np.ndarray) -> np.ndarray:
    """Each chunk's highest total. Floats from 0 up are in the order of their bits, which SIMD compares."""
    bits, peaks = totals.view(np.int32), np.empty(-(-len(totals) // CHUNK), np.int32)
    for chunk in range(len(peaks)):
        peak = np.int32(0)
        for at in range(unsigned(chunk * CHUNK), unsigned(min((chunk + 1) * CHUNK, len(bits)))):
            peak = max(peak, bits[at])
        peaks[chunk] = peak
    return peaks.view(np.float32)


@deferred()
def _floor(
    totals: np.ndarray, peaks: np.ndarray, documents: np.ndarray, wording: Wording, n: int
) -> np.float32:
    """A score that n documents are sure to beat, from the best passage of each of the 2n best chunks."""
    chunks, heights = np.zeros(2 * n, np.int32), np.zeros(2 * n, np.float32)
    for chunk in range(len(peaks)):
        push(chunks, heights, chunk, peaks[chunk])
    leaders, reached, last = np.zeros(n, np.int32), np.zeros(n, np.float32), -1
    for chunk in range(len(peaks)):
        if peaks[chunk] > heights[0]:
            passage = wording[0] + chunk * CHUNK
            while totals[passage] != peaks[chunk]:
                passage += 1
            if documents[passage] != last:
                push(leaders, reached, passage, totals[passage] * closeness(wording, passage))
            last = int(documents[passage])
    return np.float32(reached[0] * np.float32(0.9999))


@deferred(lambda heap, documents, allowed, wording, totals: 2 * len(totals) + reading(wording, len(heap[0])))
def _fill(
    heap: Heap, documents: np.ndarray, allowed: np.ndarray, wording: Wording, totals: np.ndarray
) -> None:
    (found, scores), first = heap, wording[0]
    end = first + len(wording[2]) - 1 if len(wording[2]) else len(totals)
    peaks, everyone = _peaks(totals[first:end]), not len(allowed)
    # The floor spares most of the reading and the heap.
    floor = _floor(totals, peaks, documents, wording, len(found)) if everyone else np.float32(0)
    held, best, is_worded = first, np.float32(0), len(wording[3]) > 0
    for chunk in range(len(peaks)):
        if peaks[chunk] > max(scores[0], floor):
            for passage in range(first + chunk * CHUNK, min(first + (chunk + 1) * CHUNK, end)):
                if totals[passage] > max(scores[0], floor) and (everyone or allowed[passage]):
                    if is_worded:
                        totals[passage] *= closeness(wording, passage)
                    if documents[passage] != documents[held]:
                        push(found, scores, held, best)
                        held, best = passage, totals[passage]
                    elif totals[passage] > best:
                        held, best = passage, totals[passage]
    push(found, scores, held, best)


EVERYONE = np.empty(0, bool)
_NO_TOKENS = np.empty(0, np.uint16), np.empty(0, np.int32), np.empty(0, np.uint32)
_ANY_WORDING = [(0, _NO_TOKENS, np.empty(0, np.int64), NO_FORMS)]


def best_passages(
    totals: np.ndarray,
    documents: np.ndarray,
    allowed: np.ndarray | None,
    n: int,
    wordings: Sequence[Wording] = (),
) -> np.ndarray:
    """The best passage of each of the n best documents that score above 0.

    With a wording for each shard, the total of a passage that could be among them is first multiplied, in
    place, by its closeness to the typed words.
    """
    heap = np.zeros(n, np.int32), np.zeros(n, np.float32)  # An entry that scores 0 gives way to any other.
    totals = np.ascontiguousarray(totals, np.float32)
    for wording in wordings or _ANY_WORDING:
        _fill(heap, documents, EVERYONE if allowed is None else allowed, wording, totals)
    keys = heap[0] - (heap[1].view(np.int32).astype(np.int64) << 32)
    keys.sort()
    return keys[keys < 0].astype(np.int32)  # The passage is in a key's lower half.
