"""A set of dense or sparse rows, ready to be compared with queries under one measure."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..._runtime.checksums import MappedArray
from ..._runtime.workers import Workers, spans
from .measures import best, find_measure, finish, overlap, prepare

FEW_QUERIES = 16  # For up to this many queries, loading a kernel costs more than it saves.
RESULT_CELLS = 1 << 22


class Rows:
    """Queries are rows of the same kind and width. All scores are higher for closer rows (see `Measure`)."""

    def __init__(self, vectors: Any, measure: str = "cosine", lengths: np.ndarray | None = None) -> None:
        self.measure, self._source = find_measure(measure), vectors
        if isinstance(vectors, MappedArray) and (lengths is None or not self.measure.is_product):
            vectors = np.asarray(vectors)
        self._prepared, self.sizes = prepare(vectors, self.measure, lengths)

    @cached_property
    def vectors(self) -> Any:
        """As the measure reads them: a NumPy array or a SciPy CSR array."""
        return np.asarray(self._prepared) if isinstance(self._prepared, MappedArray) else self._prepared

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def postings(self) -> Any:
        """The rows that hold each column."""
        return self.vectors.tocsc()

    def scores(self, queries: Any) -> np.ndarray:
        """queries x rows; NaN where either is missing."""
        queries, sizes = prepare(queries, self.measure)
        if isinstance(self._prepared, MappedArray) and len(sizes) == 1:
            totals = np.hstack([queries @ panel.T for panel in self._prepared.checked_panels()])
        elif isinstance(queries, np.ndarray):
            totals = queries @ self.vectors.T
        else:
            totals = np.zeros((len(sizes), len(self)), np.float32)
            for number in range(len(sizes)):
                cells = slice(*queries.indptr[number : number + 2])
                shared = self.postings[:, queries.indices[cells]]
                values = np.repeat(queries.data[cells], np.diff(shared.indptr))
                totals[number] = np.bincount(
                    shared.indices, overlap(self.measure.code, values, shared.data), len(self)
                )
        return np.asarray(finish(self.measure.code, totals, sizes[:, None], self.sizes))

    def nearest(
        self, queries: Any, n: int, *, skip: np.ndarray | None = None, floor: float = -np.inf
    ) -> tuple[np.ndarray, np.ndarray]:
        """The n nearest rows to each query and their scores, nearest first, padded with -1 and NaN.

        Query i never gets row `skip[i]`, nor a score under `floor`. Ties go to the earlier row. A sparse row
        that shares no column with the query is no neighbour, except by Euclidean distance.
        """
        count, n = queries.shape[0], max(1, min(n, len(self)))
        skip = np.full(count, -1) if skip is None else skip.astype(np.int64)
        if count > FEW_QUERIES or not isinstance(self._prepared, np.ndarray | MappedArray):
            from .topk import top_k

            return top_k(self, *prepare(queries, self.measure), n, skip, floor, Workers())
        found, scores = np.full((count, n), -1, np.int32), np.full((count, n), np.nan, np.float32)
        for number, row_scores in enumerate(self.scores(queries)):
            if skip[number] >= 0:
                row_scores[skip[number]] = np.nan
            chosen = best(row_scores, n)
            chosen = chosen[row_scores[chosen] >= floor]
            found[number, : len(chosen)], scores[number, : len(chosen)] = chosen, row_scores[chosen]
        return found, scores

    def pairs_above(self, floor: float) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Batches of (row, later row, score) for every pair that scores at least `floor`."""
        for batch in spans(len(self), 1 << 13):
            waiting, n = np.arange(batch.start, batch.stop), 256
            while len(waiting):
                unfinished = []
                for part in spans(len(waiting), max(1, RESULT_CELLS // n)):
                    rows = waiting[part]
                    found, scores = self.nearest(self._source[rows], n, skip=rows, floor=floor)
                    full = found[:, -1] >= 0
                    unfinished.append(rows[full])
                    wanted = (found > rows[:, None]) & ~full[:, None]
                    yield np.repeat(rows, wanted.sum(axis=1)), found[wanted], scores[wanted]
                waiting, n = np.concatenate(unfinished), 16 * n
