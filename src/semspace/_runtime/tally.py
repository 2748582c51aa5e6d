"""Counting more 64-bit keys than memory holds."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from .disk import DiskArray, Stored
from .job import Job
from .memory import Appender

RANGE_KEYS = 1 << 20
_SAMPLE = 1 << 8  # one key in this many helps to cut the ranges


def run_starts(keys: np.ndarray) -> np.ndarray:
    """Where each run of equal keys starts, and then where the last ends."""
    changes = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = run_starts(values)
    return values[starts[:-1]], np.diff(starts)


def _gathered(keys: Stored, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Those stretches end to end. A file's are read, since a map of each would hold many pages around it."""
    pieces = zip(starts.tolist(), stops.tolist(), strict=True)
    if not isinstance(keys, DiskArray):
        return np.concatenate([keys[:0], *(keys[start:stop] for start, stop in pieces)])
    gathered, done = np.empty((stops - starts).sum(), keys.dtype), 0
    with keys.path.open("rb") as file:
        for start, stop in pieces:
            file.seek(keys.offset + start * keys.dtype.itemsize)
            file.readinto(gathered[done : done + stop - start].data)
            done += stop - start
    return gathered


class Tally:
    """Sorted parts, set aside and then merged one range of keys at a time.

    Keys that differ only in their `low_bits` come in the same range.
    """

    def __init__(self, parts: Iterable[np.ndarray], job: Job, *, low_bits: int = 0) -> None:
        self._workers, self._low_bits = job.workers.local, low_bits
        keys, bounds, samples = Appender(job.scratch, np.int64), [0], [np.empty(0, np.int64)]
        for part in parts:
            keys.append(part)
            bounds.append(keys.length)
            samples.append(part[::_SAMPLE].copy())
        self._keys = keys.finish()
        step = max(1, RANGE_KEYS // _SAMPLE)
        cuts = np.unique(np.sort(np.concatenate(samples))[step::step])
        self._edges = np.empty((len(cuts) + 2, len(bounds) - 1), np.int64)  # of each range, in each part
        for number, (start, stop) in enumerate(pairwise(bounds)):
            within = np.searchsorted(np.asarray(self._keys[start:stop]), cuts)
            self._edges[:, number] = np.concatenate([[start], start + within, [stop]])

    def _merged(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        keys = _gathered(self._keys, self._edges[number], self._edges[number + 1])
        keys.sort()
        return runs(keys)

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Ranges of distinct keys, ascending, with their counts."""
        keys = counts = np.empty(0, np.int64)
        for more_keys, more_counts in self._workers.map(self._merged, range(len(self._edges) - 1)):
            keys, counts = np.append(keys, more_keys), np.append(counts, more_counts)
            # The keys that share the last one's high bits wait, since the next range may have more of them.
            if len(keys) and (cut := np.searchsorted(keys, keys[-1] >> self._low_bits << self._low_bits)):
                yield keys[:cut], counts[:cut]
                keys, counts = keys[cut:], counts[cut:]
        yield keys, counts


def highest(scored: Iterable[tuple[np.ndarray, np.ndarray]], n: int) -> np.ndarray:
    """Of batches of keys and scores, the n keys that score highest, in that order; ties go to the earlier."""
    keys, scores = np.empty(0, np.int64), np.empty(0)
    for more_keys, more_scores in scored:
        enters = more_scores > (scores[-1] if len(keys) == n else -np.inf)
        keys, scores = np.append(keys, more_keys[enters]), np.append(scores, more_scores[enters])
        order = np.argsort(-scores, kind="stable")[:n]
        keys, scores = keys[order], scores[order]
    return keys
