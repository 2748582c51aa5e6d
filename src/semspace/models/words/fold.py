"""How a word's row of a word-context matrix moves when the documents are resampled."""

from dataclasses import dataclass

import numpy as np

from ..._runtime.job import Job
from ..._runtime.workers import spans
from ...spaces.space import Space
from ...steps.resampling import Draws
from ...steps.sparse import Sparse
from ..refold import MOST_ITEMS, moved, recorded_settings
from .projection import Projection, can_estimate, estimated_projection, fitted_projection
from .recounting import Recounter
from .settings import WordSettings

FEW_TOKENS = 3_000_000  # A corpus with no more than these is counted again whole, in about a second.
COLUMNS = 512  # are weighed at a time, so that their resamples stay in the cache


@dataclass(frozen=True)
class WindowFold:
    """A word-context row is counted for each document, added up for each resample, and weighed again."""

    space: Space
    counter: Recounter
    projection: Projection

    @classmethod
    def of(cls, space: Space, job: Job) -> "WindowFold":
        settings = recorded_settings(space, WordSettings)
        counter = Recounter.of(space, settings, job)
        if can_estimate(settings) and len(space.corpus.tokens) > FEW_TOKENS:
            return cls(space, counter, estimated_projection(space, settings, counter))
        return cls(space, counter, fitted_projection(space, settings, job))

    def vectors(self, row: int, uses: np.ndarray, passages: np.ndarray, draws: Draws) -> np.ndarray:
        space, projection = self.space, self.projection
        part = draws.part(space.corpus.documents.take(passages), MOST_ITEMS)
        cells = self.counter.rows(part.starts, uses[part.kept])
        columns, places = np.unique(np.asarray(cells.indices), return_inverse=True)
        by_bundle = Sparse(cells.indptr, places, cells.data, len(columns)).to_scipy()
        # The first column is the corpus as it is. Each is scaled to the word's own total.
        drawn = np.column_stack([np.ones_like(part.weights[0]), part.weights.T])
        drawn *= projection.totals[row] / np.maximum(by_bundle.sum(axis=1) @ drawn, 1e-20)
        by_context = by_bundle.T.tocsr()
        folded = np.zeros((drawn.shape[1], projection.contexts.shape[1]), np.float32)
        for some in spans(len(columns), COLUMNS):
            counts = by_context[some] @ drawn
            with np.errstate(divide="ignore"):
                weights = projection.rule(counts, np.array([row]), columns[some, None]) * (counts > 0)
            folded += weights.T @ projection.contexts[columns[some]]
        own = folded[0] @ projection.mixture if space.settings.get("refine") else space.vectors[row]
        return moved(space, own, (folded[1:] - folded[0]) @ projection.mixture * part.share**0.5)
