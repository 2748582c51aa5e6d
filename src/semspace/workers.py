"""The ordered map over blocks. Threads run it here; `cluster.ClusterWorkers` runs it on Dask."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np
import psutil
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


class Workers:
    """Runs a function over blocks and returns the results in order.

    Block boundaries come from the data and never from the number of threads, so that number does not
    change an answer. A function meant for a cluster too must be picklable, and safe to run twice.
    """

    remote = False

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or cores()

    @property
    def local(self) -> "Workers":
        """The threads of this process, for work on arrays that it alone holds."""
        return Workers(self.threads)

    def map(self, function: Callable[[T], R], blocks: Iterable[T]) -> Iterator[R]:
        """Lazily, with few blocks in flight, and with BLAS held to one thread inside each."""
        pending: deque[Future[R]] = deque()
        with _blas().limit(limits=1, user_api="blas"), ThreadPoolExecutor(self.threads) as pool:
            try:
                for block in blocks:
                    pending.append(pool.submit(function, block))
                    if len(pending) >= 2 * self.threads:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                for future in pending:
                    future.cancel()

    def each(self, function: Callable[[T], Any], blocks: Iterable[T]) -> None:
        """`map` for a function that writes its own results."""
        deque(self.map(function, blocks), maxlen=0)

    def sum(
        self, function: Callable[[Sequence[T]], np.ndarray], blocks: Sequence[T], groups: int
    ) -> np.ndarray:
        """Add up `function(group)` over at most that many groups of blocks, in order."""
        groups = max(1, min(groups, len(blocks)))
        parts = self.map(function, [blocks[first::groups] for first in range(groups)])
        total = next(parts)
        for part in parts:
            total += part
        return total


def spans(length: int, step: int) -> list[slice]:
    """Consecutive slices of at most `step` that cover `length`."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def weighted_spans(offsets: np.ndarray, size: int) -> list[slice]:
    """Consecutive slices of the segments that `offsets` delimit, each holding about `size` items."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    edges = np.unique(np.concatenate([[0], cuts, [len(offsets) - 1]])).tolist()
    return list(map(slice, edges[:-1], edges[1:]))
