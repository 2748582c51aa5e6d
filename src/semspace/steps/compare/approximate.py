"""Approximate nearest rows by cosine, from a USearch HNSW graph; what it finds is scored exactly."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..._runtime.progress import Progress, silent, tracked
from ..._runtime.store import Damage, check_indices
from ..._runtime.workers import cores, spans
from ...errors import SemspaceError, require
from .measures import best
from .rows import Rows

CANDIDATES = 64  # A query fetches twice as many as it asks for, and at least this many.
# With fewer rows one thread builds the graph, since several add rows in an order that changes it.
FEWEST_FOR_THREADS = 1 << 10


def _new_index(dims: int) -> Any:
    usearch = require("usearch.index", "ann", "an approximate index")
    return usearch.Index(ndim=dims, metric="cos", dtype="i8", expansion_search=CANDIDATES)


@contextmanager
def _interruptible() -> Iterator[None]:
    """USearch catches Ctrl-C and raises an error of its own."""
    try:
        yield
    except RuntimeError as error:
        if "terminated" in str(error):
            raise KeyboardInterrupt from None
        raise


def build_index(rows: Rows, progress: Progress = silent) -> np.ndarray:
    """The graph of the rows that have a direction, as bytes."""
    if not isinstance(rows.vectors, np.ndarray):
        raise SemspaceError("an unreduced space needs no index: its search already skips unrelated rows")
    index, present = _new_index(rows.vectors.shape[1]), np.flatnonzero(rows.sizes > 0)
    parts = spans(len(present), 1 << 14)
    threads = 1 if len(present) < FEWEST_FOR_THREADS else cores()
    for part in tracked(parts, "indexing", len(parts), progress):
        chosen = present[part]
        with _interruptible():
            index.add(chosen, rows.vectors[chosen] / rows.sizes[chosen, None], threads=threads)
    return np.frombuffer(index.save(), np.uint8)


class ApproximateRows:
    """`Rows.nearest` through an index that `build_index` made for the same rows."""

    def __init__(self, vectors: np.ndarray, lengths: np.ndarray, saved: np.ndarray) -> None:
        self._vectors, self._lengths = vectors, lengths
        self._saved, self._index = saved, _new_index(vectors.shape[1])  # The index reads `saved` in place.
        try:
            self._index.view(saved.data)
        except (RuntimeError, ValueError) as error:
            raise Damage("its approximate index cannot be read") from error

    def nearest(self, queries: np.ndarray, n: int, *, skip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = np.full((len(queries), min(n, len(self._lengths))), -1, np.int32)
        scores = np.full(found.shape, np.nan, np.float32)
        sizes = np.linalg.norm(queries, axis=1)
        asked = np.flatnonzero(sizes)
        units = queries[asked] / sizes[asked, None]
        if not len(asked):
            return found, scores
        with _interruptible():
            matches = self._index.search(
                units, min(max(CANDIDATES, 2 * n), len(self._lengths)), threads=cores()
            )
        for query, unit, match in zip(asked, units, [matches] if len(asked) == 1 else matches, strict=True):
            rows = np.sort(match.keys[match.keys != skip[query]].astype(np.int64))
            check_indices("approximate neighbours", rows, len(self._lengths))
            cosines = self._vectors[rows] @ unit / self._lengths[rows]
            order = best(cosines, n)
            found[query, : len(order)], scores[query, : len(order)] = rows[order], cosines[order]
        return found, scores
