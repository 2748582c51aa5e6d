"""The paper's model: log counts over entropy, an SVD, and the cosine between rows of U·S."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...errors import choose
from ...experiments.segments import segments
from ...spaces.make_space import describe, word_arrays
from ...spaces.space import Space
from ...spaces.text_rules import LOG
from ...steps.count.passages import term_document
from ...steps.matrix import Matrix
from ...steps.reduction.dimensions import keep_rows
from ...steps.reduction.reduce import Reduction, reduce
from ...steps.weighting import inverse_entropy, log_entropy, matrix_margins, reweigh

WEIGHTINGS = {"inverse-entropy": inverse_entropy, "log-entropy": log_entropy}
TOLERANCE = 0.05  # the last of many dimensions need not be exact; the first 300 of 1,000 come out so
UNSEEN = 1000  # passages set aside at most, and never over one in fifty
FEWEST_SENTENCES = 4


@dataclass
class Model:
    """LSA of the passages in `counts`. One SVD of `most` dimensions gives the space of `dims` too."""

    corpus: Corpus
    counts: Matrix
    weighting: str
    dims: int
    most: int
    seed: int
    job: Job

    def of_passages(self, kept: np.ndarray) -> "Model":
        """What a reader of only those passages would have."""
        cells = keep_rows(self.counts.cells, kept, self.job)
        return replace(self, counts=replace(self.counts, cells=cells), most=self.dims)

    @cached_property
    def _rule(self) -> Any:
        return choose("weighting", self.weighting, WEIGHTINGS)(*matrix_margins(self.counts, self.job))

    @cached_property
    def weighted(self) -> Matrix:
        return reweigh(self.counts, self._rule, self.job)

    @cached_property
    def passages(self) -> Any:
        """passages x words, weighted."""
        return self.weighted.cells.to_scipy()

    @cached_property
    def widest(self) -> Space:
        dims = min(self.most, *self.weighted.shape)
        return self._space(
            reduce(self.weighted, dims=dims, seed=self.seed, job=self.job, tolerance=TOLERANCE)
        )

    @cached_property
    def space(self) -> Space:
        return self.widest.truncated(min(self.dims, self.widest.dims))

    @cached_property
    def texts(self) -> Space:
        """Where a text is a pseudo-document, qᵀU: a weighted sum of rows of U, as each row of V·S is."""
        return self.space.truncated(exponent=0)

    def unreduced(self) -> Space:
        return self._space(reduce(self.weighted, "none", job=self.job))

    def fold_in(self, cells: Any) -> np.ndarray:
        """Vectors for words given as r Aᵀ, r being a word's row over the passages: r V = r Aᵀ U S⁻¹."""
        assert self.space.singular_values is not None
        return np.asarray(cells @ self.space.vectors / self.space.singular_values**2, np.float32)

    def _space(self, reduction: Reduction) -> Space:
        """A word's weight in a text is that of its cells, read off at f = e − 1, where log(1 + f) is 1."""
        words = np.arange(len(reduction.rows))
        weights = self._rule(np.full(len(words), np.expm1(1), np.float32), words, words)
        arrays = word_arrays(reduction, self.corpus, weights, self.job)
        return Space(describe("lsa", self.corpus, len(words), LOG), arrays)


def count_passages(corpus: Corpus, set_aside: bool, seed: int, job: Job) -> tuple[Matrix, list[list[str]]]:
    """The counts, and the sentences of the passages that were set aside from them."""
    counts = term_document(corpus, job=job)
    kept, unseen = np.ones(corpus.passages, bool), list[list[str]]()
    wanted = min(UNSEEN, corpus.passages // 50) * set_aside
    for passage in np.random.default_rng(seed).permutation(corpus.passages)[: 20 * wanted]:
        sentences = segments(corpus.passage_text(passage), "sentence", corpus.analyser.language)
        if len(sentences) >= FEWEST_SENTENCES and len(unseen) < wanted:
            kept[passage] = False
            unseen.append(sentences)
    return replace(counts, cells=keep_rows(counts.cells, kept, job)), unseen
