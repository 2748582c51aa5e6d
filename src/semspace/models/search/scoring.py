"""The scores that a ranking is made of, over all of an index's shards."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain

import numpy as np

from ..._runtime import store
from ...spaces.retrieval.collection import Collection
from ...spaces.retrieval.phrases import count_words, holding_phrase
from ...spaces.retrieval.query import Match, Query, Typed
from ...steps.weighting import bm25_damping
from .index import Index, Shard
from .intersection import holding_all
from .kernels import Wording, add_postings, add_whole_postings, best_passages, blend, find_forms, tally_terms
from .latent import NOISE

SHORT = 4  # In a query of more terms than this, all the forms of a stem count alike.


def unit(vector: np.ndarray) -> np.ndarray:
    """Zeros for a vector too short to have a direction."""
    size = float(np.sqrt(vector @ vector))
    return vector / size if size > NOISE else vector * 0


def as_arrays(weights: Mapping[int, float]) -> tuple[np.ndarray, np.ndarray]:
    return np.fromiter(weights, np.int32), np.fromiter(weights.values(), np.float32)


class Scorer:
    """Passages are numbered as in `collection`. It may be used from several threads."""

    def __init__(self, index: Index) -> None:
        self.index, self.collection = index, Collection([shard.corpus for shard in index.shards])
        self._shards = list(
            zip(index.shards, map(slice, self.collection.starts, self.collection.starts[1:]), strict=True)
        )
        self._postings = [shard.postings.load() for shard in index.shards]
        self._rows = index.basis.rows(len(index.terms))
        self._thread = threading.local()
        if any(shard.rotation.shape[1] != index.basis.dims for shard in index.shards):
            raise store.Damage("its passage vectors do not fit its words'")

    def buffers(self) -> np.ndarray:
        """This thread's two lines of a score for each passage; fresh memory would cost more than a query."""
        if not hasattr(self._thread, "lines"):
            self._thread.lines = np.empty((2, len(self.collection.documents)), np.float32)
        return np.asarray(self._thread.lines)

    def split(self, passages: np.ndarray) -> Iterator[tuple[Shard, np.ndarray, np.ndarray]]:
        """Each shard, which of the passages are in it, and their numbers there."""
        for shard, span in self._shards:
            inside = (passages >= span.start) & (passages < span.stop)
            yield shard, inside, passages[inside] - span.start

    def add_terms(
        self, weights: Mapping[int, float], totals: np.ndarray, matches: Sequence[Match] = ()
    ) -> None:
        """totals += Σ weight · saturation: BM25, if the weights are idf."""
        query = as_arrays(weights)
        for postings, (_, span) in zip(self._postings, self._shards, strict=True):
            add_postings(*postings, *query, totals[span])
        for match in matches:
            add_postings(*match.as_row, totals)

    def best_as_typed(
        self, query: Query, totals: np.ndarray, documents: np.ndarray, allowed: np.ndarray | None, n: int
    ) -> np.ndarray:
        """`best_passages`, after lowering the `totals` of contenders that have a word only in other forms."""
        if len(query.terms) > SHORT or not any(word.has_other_forms for word in query.typed):
            return best_passages(totals, documents, allowed, n)
        wordings = [self._wording(query.typed, part) for part in range(len(self._shards))]
        return best_passages(totals, documents, allowed, n, wordings)

    def _wording(self, words: Sequence[Typed], part: int) -> Wording:
        (shard, span), forms = self._shards[part], [word.forms[part] for word in words]
        return Wording(
            span.start,
            self._tokens[part],
            shard.corpus.offsets,
            np.array([0, *accumulate(map(len, forms))], np.int32),
            np.array([*chain(*forms)], np.int32),
            np.array([share for word in words for share in word.shares[part]], np.float32),
            np.array([word.weight for word in words], np.float32),
        )

    @cached_property
    def _tokens(self) -> list[np.ndarray]:
        return [np.asarray(shard.corpus.tokens) for shard in self.index.shards]

    def blend_documents(
        self, weights: Mapping[int, float], totals: np.ndarray, matches: Sequence[Match] = ()
    ) -> None:
        """Average each matching passage's BM25 with that of its whole document."""
        documents = self.collection.documents
        if len(documents) == len(self.collection.ids):
            return
        query, (by_passage, by_document) = as_arrays(weights), self.dampings
        whole = np.zeros(len(by_document), np.float32)
        for postings, (_, span) in zip(self._postings, self._shards, strict=True):
            add_whole_postings(*postings, *query, documents[span], by_passage[span], by_document, whole)
        for match in matches:
            add_whole_postings(*match.as_row, documents, by_passage, by_document, whole)
        blend(totals, documents, whole)

    @cached_property
    def dampings(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each passage and of each document."""
        lengths = np.concatenate([shard.lengths for shard in self.index.shards])
        whole = np.bincount(self.collection.documents, lengths)
        return self.damping(lengths / self.index.mean_length), self.damping(whole / whole.mean())

    def damping(self, relative_lengths: np.ndarray) -> np.ndarray:
        return bm25_damping(relative_lengths, self.index.settings["k1"], self.index.settings["b"])

    def _saturated(self, counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.asarray(counts / np.maximum(counts + self.damping(lengths / self.index.mean_length), 1))

    def forms_in(self, passages: np.ndarray, terms: Iterable[int]) -> list[dict[str, int]]:
        """For each passage, the forms in which it has any of the terms, and the term of each."""
        wanted = np.fromiter(terms, np.int32)
        held: list[dict[str, int]] = [{} for _ in range(len(passages))]
        for shard, span in self._shards:
            corpus, names = shard.corpus, shard.corpus.words.names
            text = np.asarray(corpus.tokens), corpus.offsets, shard.form_terms
            for place, form, term in find_forms(*text, passages, span.start, wanted):
                held[place][names[form]] = term
        return held

    def _terms_of(self, passage: int) -> np.ndarray:
        """The term of each of a passage's tokens."""
        part, local = self.collection.locate(passage)
        shard = self.index.shards[part]
        start, end = shard.corpus.offsets[local : local + 2]
        return shard.form_terms.take(self._tokens[part][start:end])

    def saturations(self, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The terms of a few passages, and their saturations: passages x those terms."""
        held = [self._terms_of(passage) for passage in passages.tolist()]
        terms, counts = tally_terms(np.concatenate(held), np.array([0, *accumulate(map(len, held))]))
        return terms, self._saturated(counts, counts.sum(axis=1, keepdims=True))

    def holding(self, forms: list[str], terms: Sequence[int]) -> np.ndarray:
        """The passages with these forms in a row, among those that have all the terms."""
        held, ranked = [np.empty(0, np.int32)], sorted(set(terms), key=self.index.statistics.spread.item)
        for (indptr, passages, _), (shard, span) in zip(self._postings, self._shards, strict=True):
            if max(ranked, default=-1) < len(indptr) - 1:
                among = holding_all(indptr, passages, np.array(ranked, np.int32)) if ranked else None
                held.append(holding_phrase(shard.corpus, forms, among) + span.start)
        return np.concatenate(held)

    def form_counts(self, form: str) -> np.ndarray:
        """How often each passage has exactly this form."""
        counts = np.zeros(len(self.collection.documents), np.int32)
        held = self.holding(
            [form], [term for term in self.index.terms.find_all([form]).tolist() if term >= 0]
        )
        for shard, inside, local in self.split(held):
            if len(local):
                counts[held[inside]] = count_words(shard.corpus, shard.corpus.words.find_all([form]), local)
        return counts

    def occurrences(self, form: str) -> int:
        """How often the corpus has exactly this form."""
        found = ((corpus, corpus.words.find(form)) for corpus in self.collection.parts)
        return sum(int(corpus.frequencies[word]) for corpus, word in found if word is not None)

    def fold_in(self, weights: Mapping[int, float]) -> np.ndarray:
        """The unit latent vector of weighted terms: qᵀ U."""
        rows = self._rows[list(weights)]
        values = unit(np.fromiter(weights.values(), np.float32)[rows >= 0])
        return unit(values @ np.asarray(self.index.basis.vectors)[rows[rows >= 0]])

    def centroid(self, passages: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of the passages' latent vectors."""
        total = np.zeros(self.index.basis.dims, np.float32)
        for shard, inside, local in self.split(passages):
            total += weights[inside] @ shard.vectors[local] @ shard.rotation
        return total

    def cosines(self, vector: np.ndarray, passages: np.ndarray | None = None) -> np.ndarray:
        """Of a unit latent vector with those passages, or with all. What is not above rounding error is 0."""
        if passages is None:
            cosines = np.concatenate(
                [shard.vectors @ (shard.rotation @ vector) for shard in self.index.shards]
            )
        else:
            cosines = np.empty(len(passages), np.float32)
            for shard, inside, local in self.split(passages):
                cosines[inside] = shard.vectors.take(local, axis=0) @ (shard.rotation @ vector)
        return np.asarray(np.minimum(cosines, 1) * (cosines > NOISE))
