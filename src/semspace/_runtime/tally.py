"""Counting more 64-bit keys than memory holds."""

from collections.abc import Iterable, Iterator

import numpy as np

from .disk import Stored
from .job import Job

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


class Tally:
    """Sorted parts, held within the memory budget and merged one range of keys at a time.

    Keys that differ only in their `low_bits` fall in the same range.
    """

    def __init__(self, parts: Iterable[np.ndarray], job: Job, *, low_bits: int = 0) -> None:
        self._workers = job.workers.local
        self._parts: list[Stored] = []
        samples = [np.empty(0, np.int64)]
        for part in parts:
            samples.append(part[::_SAMPLE] >> low_bits << low_bits)
            self._parts.append(job.scratch.keep(part))
        step = max(1, RANGE_KEYS // _SAMPLE)
        cuts = np.unique(np.sort(np.concatenate(samples))[step::step])
        self._edges = [[0, *np.searchsorted(np.asarray(part), cuts), len(part)] for part in self._parts]
        self._ranges = range(len(cuts) + 1)

    def _merged(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        pieces = (
            np.asarray(part[edges[number] : edges[number + 1]])
            for part, edges in zip(self._parts, self._edges, strict=True)
        )
        keys = np.concatenate([np.empty(0, np.int64), *pieces])
        keys.sort()
        return runs(keys)

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Ranges of distinct keys, ascending, with their counts."""
        return self._workers.map(self._merged, self._ranges)


def highest(scored: Iterable[tuple[np.ndarray, np.ndarray]], n: int) -> np.ndarray:
    """Of batches of keys and scores, the n keys that score highest, in that order; ties go to the earlier."""
    keys, scores = np.empty(0, np.int64), np.empty(0)
    for more_keys, more_scores in scored:
        enters = more_scores > (scores[-1] if len(keys) == n else -np.inf)
        keys, scores = np.append(keys, more_keys[enters]), np.append(scores, more_scores[enters])
        order = np.argsort(-scores, kind="stable")[:n]
        keys, scores = keys[order], scores[order]
    return keys
