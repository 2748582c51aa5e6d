"""Search in any space that holds its corpus: the cosine of the query with each passage."""

from typing import TYPE_CHECKING

import numpy as np

from ..compare.measures import best
from ..errors import SemspaceError
from .collection import Collection
from .finder import NO_HITS, Finder, Part, Ranker, Ranking
from .query import Query

if TYPE_CHECKING:
    from ..space import Space


class CosineFinder(Finder):
    def __init__(self, space: "Space") -> None:
        super().__init__(Collection([space.corpus]), space.analyser, space.words)
        self._space = space

    def ranker(self, mode: str | None, exact: bool) -> Ranker:
        if mode not in (None, "latent"):
            raise SemspaceError(f"--mode {mode} needs a search space; build one with --model search")
        return self._rank

    def _rank(self, query: Query, n: int, allowed: np.ndarray | None) -> Ranking:
        space, firsts = self._space, self.collection.first_passages
        bags = space.bags([query.text])
        if not space.lengths[bags.rows].any():
            if not query.phrases:
                return NO_HITS
            raise SemspaceError(f"{query.text!r} has no word with a vector; add one, or build --model search")
        known = [form for form, key in zip(query.forms, query.keys, strict=True) if key in self.terms.index]
        scores = space.passage_scores(" ".join(known) if bags.unknown else query.text)
        if allowed is not None:
            scores[~allowed] = np.nan
        documents = best(np.fmax.reduceat(scores, firsts[:-1]), n)
        passages = np.array(
            [firsts[d] + np.nanargmax(scores[firsts[d] : firsts[d + 1]]) for d in documents], int
        )
        weights = dict(zip(bags.rows.tolist(), space.weights[bags.rows].tolist(), strict=True))
        return Ranking(passages, scores[passages], {"cosine": Part(scores[passages], weights)})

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
