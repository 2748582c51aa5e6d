"""How a word's row of a term-document matrix moves when the documents are resampled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..._runtime.job import Job
from ..._runtime.tally import runs
from ...corpus.corpus import TokenBlock
from ...corpus.narrow import tokens_of
from ...spaces.space import Space
from ...steps.count.passages import count_block, term_document, word_rows
from ...steps.resampling import Draws
from ..refold import MOST_ITEMS, eigenvalues, moved, recorded_settings
from .recipe import LsaSettings


@dataclass(frozen=True)
class PassageFold:
    """A term-document row is a sum over the word's passages, and a resample repeats or drops its terms."""

    space: Space
    cells_of: Callable[[np.ndarray], Any]  # from some passages to those passages x words, weighted

    @classmethod
    def of(cls, space: Space, job: Job, weights: np.ndarray | None) -> "PassageFold":
        """If the matrix was log(1 + f) times known `weights` of the words, it need not be counted whole."""
        corpus = space.corpus
        if weights is not None and not (space.settings.get("normalise") or space.settings.get("min_weight")):
            rows = word_rows(space.word_ids, len(corpus.words))
            return cls(space, partial(_counted_cells, space, rows, weights))
        counts = term_document(corpus, words=space.word_ids, job=job)
        return cls(
            space, recorded_settings(space, LsaSettings).weigh(counts, job).cells.to_scipy().__getitem__
        )

    def vectors(self, row: int, uses: np.ndarray, passages: np.ndarray, draws: Draws) -> np.ndarray:
        space, passages = self.space, runs(passages)[0]
        part = draws.part(space.corpus.documents[passages], MOST_ITEMS)
        cells = self.cells_of(passages[part.kept])
        weights = cells[:, [row]].toarray()
        change = (part.weights - 1) @ part.sum(cells @ space.vectors * weights)
        return moved(space, space.vectors[row], space.divided(change, eigenvalues(space) * part.share**0.5))


def _counted_cells(space: Space, rows: np.ndarray, weights: np.ndarray, passages: np.ndarray) -> Any:
    """`rows` gives each corpus word's row in the space, or -1."""
    tokens, offsets = tokens_of(space.corpus.stream, space.corpus.offsets, passages.astype(np.int32))
    block = TokenBlock(slice(len(passages)), offsets, tokens, np.zeros(len(tokens), np.uint8))
    cells = count_block(block, rows, len(space)).to_scipy()
    cells.data = np.log1p(cells.data, dtype=np.float32) * weights.take(cells.indices)
    return cells
