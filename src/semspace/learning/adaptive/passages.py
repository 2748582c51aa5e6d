"""Which situations are fresh evidence, and the order in which each speaker said them."""

import numpy as np

from ..situations import Situations

PASSAGE = 64
"""So many situations do not recur by chance, either in a row or all equally often. A power of two."""


def originals(situations: Situations) -> np.ndarray:
    """For each situation its own index, or that of the earlier one of which it is a mere copy.

    A file that is given twice says nothing new, but would make each chance meeting look like a habit.
    """
    if len(situations) < 2 * PASSAGE:
        return np.arange(len(situations))
    marked = situations.scenes
    for cue in situations.cues.T:
        marked = _joined(marked, cue)
    hashes = _joined(
        _hashes(situations.tokens, situations.token_offsets), _hashes(marked, situations.scene_offsets)
    )
    counts = np.unique(hashes, return_counts=True)[1]
    if len(counts) >= PASSAGE and (copies := np.gcd.reduce(counts)) > 1:
        return _of_whole_copies(hashes, counts, copies)
    return _of_passages(hashes)


def _of_whole_copies(hashes: np.ndarray, counts: np.ndarray, copies: int) -> np.ndarray:
    """Originals where the corpus is there several times, in any order. `counts` are of the sorted hashes."""
    order, firsts = np.argsort(hashes, kind="stable"), np.repeat(counts.cumsum() - counts, counts)
    original = np.empty_like(order)
    places = np.arange(len(order)) - firsts
    in_one_copy = np.repeat(counts // copies, counts)
    original[order] = order[firsts + places % in_one_copy]
    return original


def _of_passages(hashes: np.ndarray) -> np.ndarray:
    """Originals where a passage repeats an earlier one that it does not overlap."""
    original = np.arange(len(hashes))
    # Each round doubles the span of a hash, until it covers the whole passage that starts there.
    for half in 2 ** np.arange(PASSAGE.bit_length() - 1):
        hashes = _joined(hashes[:-half], hashes[half:])
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    starts = np.flatnonzero(np.arange(len(hashes)) - first[inverse] >= PASSAGE)
    for step in range(PASSAGE):
        original[starts + step] = first[inverse[starts]] + step
    while (original[original] != original).any():  # Follow copies of copies back to the first.
        original = original[original]
    return original


def by_session(situations: Situations, original: np.ndarray) -> np.ndarray:
    """The indices of the originals, with each session's together and in their order."""
    kept = np.unique(original)
    return kept[np.argsort(situations.sessions[kept], kind="stable")]


def _hashes(items: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each segment's items, in order."""
    places = np.arange(len(items)) - np.repeat(offsets[:-1], np.diff(offsets))
    sums = np.zeros(len(items) + 1, np.uint64)
    np.cumsum(_joined(items, places), out=sums[1:])
    return np.diff(sums[offsets])


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A hash of each pair: multiply by 2^64 over the golden ratio, and fold the high bits down."""
    mixed = np.ones(len(first), np.uint64)
    for part in first, second:
        mixed += part.astype(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed
