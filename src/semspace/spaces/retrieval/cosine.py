"""Search in any space that holds its corpus: the cosine of the query with each passage."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._runtime.job import Job
from ..._runtime.workers import Workers
from ...errors import SemspaceError
from ...steps.compare.measures import best, unit
from ...steps.compare.rows import FEW_QUERIES
from ...steps.sparse import Sparse
from .collection import Collection
from .finder import NO_HITS, Finder, Ranker, Ranking, ScorePart
from .interpreter import Interpreter
from .query import Query

if TYPE_CHECKING:
    from ..space import Space


class CosineFinder(Finder):
    def __init__(self, space: "Space") -> None:
        super().__init__(Interpreter(Collection([space.corpus]), space.analyser, space.words, self.holding))
        self._space = space

    def ranker(self, mode: str | None, exact: bool, queries: Sequence[Query]) -> Ranker:
        if mode not in (None, "latent"):
            raise SemspaceError(f"--mode {mode} needs a search space; build one with --model search")
        if exact:
            raise SemspaceError("--exact has no effect outside a search space; leave it out")
        texts = [query.text for query in queries]
        return partial(self._rank, scored=dict(zip(texts, self._cosines(texts), strict=True)))

    def _cosines(self, texts: Sequence[str]) -> np.ndarray:
        """texts x passages; NaN where either has no known word.

        An unreduced space compares weighted words directly, as the plain vector space model does.
        """
        space, bags = self._space, self._space.bags(texts)
        if space.is_sparse:
            through_words = unit(bags.weighted(space.weights).toarray(), np.nan).T
        else:
            queries = unit(space.embed(bags, as_texts=True), np.nan)
            through_words = space.vectors @ space.as_texts(queries).T
        if len(texts) > FEW_QUERIES:
            from ...steps.products import Operator

            cells = space.passages
            operator = Operator(
                Sparse(cells.indptr.astype(np.int64), cells.indices, cells.data, len(space)), Job(Workers(1))
            )
            products = np.asarray(operator.times(through_words))
        else:
            products = space.passages @ through_words
        sizes = space.array("passage_lengths", len(products))
        return np.clip(np.divide(products.T, np.where(sizes > 0, sizes, np.nan), order="C"), -1, 1)

    def _rank(
        self, query: Query, n: int, allowed: np.ndarray | None, scored: Mapping[str, np.ndarray]
    ) -> Ranking:
        space, firsts = self._space, self.collection.first_passages
        bags = space.bags([query.text])
        if not space.lengths[bags.rows].any():
            if not query.condition:
                return NO_HITS
            raise SemspaceError(f"{query.text!r} has no word with a vector; add one, or build --model search")
        scores = scored[query.text]
        if allowed is not None:
            scores = np.where(allowed, scores, np.nan)
        documents = best(np.fmax.reduceat(scores, firsts[:-1]), n)
        passages = np.array(
            [firsts[d] + np.nanargmax(scores[firsts[d] : firsts[d + 1]]) for d in documents], int
        )
        weights = dict(zip(bags.rows.tolist(), space.weights[bags.rows].tolist(), strict=True))
        return Ranking(passages, scores[passages], {"cosine": ScorePart(scores[passages], weights)})

    def holding(self, phrase: list[str]) -> np.ndarray:
        from .phrases import holding_phrase

        return holding_phrase(self._space.corpus, self.analyser.keys(phrase))

    def forms_in(self, passages: np.ndarray, terms: set[int]) -> list[dict[str, int]]:
        held = []
        for passage in passages.tolist():
            words = self.analyser.analyse([self.collection.passage_text(passage)], self.terms.index)
            rows = self.terms.find_all(words.keys).tolist()
            held.append({form: row for form, row in zip(words.forms, rows, strict=True) if row in terms})
        return held

    def unanswerable(self, query: Query) -> None:
        raise self._space.unknown(query.text)
