"""A word's vector as a rebuild on resampled documents would give it, without the rebuild."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..count.passages import term_document
from ..job import Job
from ..recipes.smoothing import Smoothing
from ..space import Space
from .resampling import Draws

MOST_PASSAGES = 4000  # of a word; a commoner one is sampled
NEAREST_POLE = 0.8  # of the last eigenvalue: nearer than that, first-order theory overshoots


def recorded(space: Space, kind: Any) -> Any:
    """The `Settings` that a space was built with."""
    settings = space.settings
    return kind(**{field.name: settings[field.name] for field in fields(kind) if field.name in settings})


@dataclass(frozen=True)
class PassageFold:
    """For a term-document matrix A ≈ U S Vᵀ, with λ = S².

    A word is Σ_p A[w, p] V[p] / S over its passages, and a resample repeats or drops terms of that sum. The
    basis would move too. To first order, that amplifies the part of A[w] outside the basis by λ / (λ − μ),
    where μ is that part's Rayleigh quotient.
    """

    basis: np.ndarray  # the words' vectors
    values: np.ndarray  # λ
    documents: np.ndarray  # of each passage
    cells: csr_array  # passages x words
    scales: np.ndarray  # the vectors are U times these

    @classmethod
    def of(cls, space: Space) -> "PassageFold":
        corpus, job = space.corpus, Job()
        counts = term_document(corpus, words=corpus.words.find_all(space.words.keys), job=job)
        cells = recorded(space, Smoothing).weigh(counts, job).cells.to_scipy()
        values, scales = (
            space.array("singular_values") ** 2,
            np.einsum("ij,ij->j", space.vectors, space.vectors),
        )
        return cls(space.vectors, values.astype(np.float32), corpus.documents, cells, np.sqrt(scales))

    def vectors(self, rows: np.ndarray, draws: Draws) -> Iterator[np.ndarray]:
        """For each word, resamples x dims."""
        columns = self.cells[:, rows].tocsc()
        for row, start, end in zip(rows, columns.indptr[:-1], columns.indptr[1:], strict=True):
            yield self._vectors(row, columns.indices[start:end], columns.data[start:end], draws)

    def _vectors(self, row: int, passages: np.ndarray, weights: np.ndarray, draws: Draws) -> np.ndarray:
        vector, values, own = self.basis[row], self.values, self.cells[passages]
        u, gram = vector / self.scales, weights @ own
        outside = weights @ weights - u**2 @ values
        pole = (gram @ gram - u**2 @ values**2) / outside if outside > 0 else 0
        gain = values / (values - np.clip(pole, 0, NEAREST_POLE * values[-1]))

        part = draws.part(self.documents[passages], MOST_PASSAGES)
        folded, weights = own[part.kept] @ self.basis, weights[part.kept]
        residuals = weights - folded @ (u / self.scales)
        terms = folded / values * (weights[:, None] + residuals[:, None] * (gain - 1))
        return np.asarray(vector + (part.weights - 1) @ part.sum(terms) * part.scale)
