"""An orthonormal basis that grows a slab at a time, held in panels of coordinates that may spill to disk."""

import numpy as np
from numpy.typing import DTypeLike

from ..disk import Stored
from ..job import Job
from ..lanes import WIDTH
from ..workers import spans

PANEL = 4096  # coordinates


class Basis:
    """Panel p holds coordinates `rows[p]` of every vector, one vector a row. Unused rows cost nothing."""

    def __init__(self, side: int, capacity: int, dtype: DTypeLike, job: Job) -> None:
        self.side, self.dtype, self.size = side, np.dtype(dtype), 0
        self._scratch, self._workers = job.scratch, job.workers.local
        self._rows = spans(side, PANEL)
        self._panels = [job.scratch.empty((capacity, rows.stop - rows.start), dtype) for rows in self._rows]

    def _vectors(self, panel: int, count: int) -> np.ndarray:
        """The last `count` vectors."""
        return np.asarray(self._panels[panel][self.size - count : self.size])

    def append(self, slab: np.ndarray) -> None:
        def write(panel: int) -> None:
            if self.size + WIDTH > len(self._panels[panel]):
                vectors = self._vectors(panel, self.size)
                self._panels[panel] = self._scratch.empty((2 * self.size, vectors.shape[1]), self.dtype)
                self._panels[panel][: self.size] = vectors
            self._panels[panel][self.size : self.size + WIDTH] = slab[self._rows[panel]].T

        self._workers.each(write, range(len(self._rows)))
        self.size += WIDTH

    def _sweep(self, slab: np.ndarray, remove: np.ndarray | None, measure: int) -> np.ndarray:
        """Take the combination `remove` of the last vectors from the slab, in place. Then return its
        inner products with the last `measure` vectors, or with itself if that is 0."""

        def step(panel: int) -> np.ndarray:
            part = slab[self._rows[panel]]
            if remove is not None:
                part -= self._vectors(panel, len(remove)).T @ remove
            return (self._vectors(panel, measure) if measure else part.T) @ part

        return sum(part.astype(np.float64) for part in self._workers.map(step, range(len(self._rows))))

    def orthogonalise(self, slab: np.ndarray, *, recent: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Remove the basis from the slab, in place; return the coefficients and the rest's Gram matrix.

        The last `recent` vectors, where a Lanczos step puts nearly everything, are removed once before.
        """
        recent = min(recent, self.size)
        near = self._sweep(slab, None, recent).astype(self.dtype) if recent else None
        coefficients = self._sweep(slab, near, self.size).astype(self.dtype) if self.size else None
        gram = self._sweep(slab, coefficients, 0)
        total = np.zeros((0, WIDTH)) if coefficients is None else coefficients.astype(np.float64)
        if near is not None:
            total[-recent:] += near
        return total, gram

    def transform(self, slab: np.ndarray, matrix: np.ndarray) -> None:
        """slab = slab @ matrix"""
        matrix = matrix.astype(self.dtype)

        def step(rows: slice) -> None:
            slab[rows] = slab[rows] @ matrix

        self._workers.each(step, self._rows)

    def combine(self, coefficients: np.ndarray) -> Stored:
        """The combinations as columns, side x k. This uses the basis up, so that memory does not grow."""
        coefficients = np.ascontiguousarray(coefficients, self.dtype)
        out = self._scratch.empty((self.side, coefficients.shape[1]), self.dtype)

        def step(panel: int) -> None:
            out[self._rows[panel]] = self._vectors(panel, len(coefficients)).T @ coefficients
            self._panels[panel] = np.empty(0)

        self._workers.each(step, range(len(self._rows)))
        return out
