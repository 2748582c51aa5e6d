"""The scores that a ranking is made of, over all of an index's shards."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..._runtime import store
from ..._runtime.tally import runs
from ...corpus.narrow import tokens_of
from ...spaces.retrieval.collection import Collection
from ...spaces.retrieval.phrases import count_words, holding_phrase
from ...spaces.retrieval.query import Match, Query
from .index import NOISE, Index, Shard
from .kernels import add_postings, add_whole_postings, blend
from .keyword import best_of_any, best_of_shards, best_with_phrase
from .rows import add_at, holding_all
from .selection import EVERYONE, best_passages
from .wording import NO_FORMS, Wording, lower

SHORT = 4  # In a query of more terms than this, all the forms of a stem count alike.


def unit(vector: np.ndarray) -> np.ndarray:
    """Zeros for a vector too short to have a direction."""
    size = float(np.sqrt(vector @ vector))
    return vector / size if size > NOISE else vector * 0


def as_arrays(weights: Mapping[int, float]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([*weights], np.int32), np.array([*weights.values()], np.float32)


class Scorer:
    """Passages are numbered as in `collection`. It may be used from several threads."""

    def __init__(self, index: Index) -> None:
        self.index, self.collection = index, Collection([shard.corpus for shard in index.shards])
        self._shards = list(
            zip(index.shards, map(slice, self.collection.starts, self.collection.starts[1:]), strict=True)
        )
        self._rows = index.basis.rows(len(index.statistics.spread))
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
        add_postings(self.index.postings.rows(weights, matches), totals)

    def best_as_typed(
        self, query: Query, totals: np.ndarray, documents: np.ndarray, allowed: np.ndarray | None, n: int
    ) -> np.ndarray:
        """`best_passages`, after lowering the `totals` of contenders that have a word only in other forms."""
        return best_passages(totals, documents, allowed, n, self._wordings(query))

    def best_keyword(
        self, query: Query, weights: Mapping[int, float], allowed: np.ndarray | None, n: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """What `add_terms` and `best_as_typed` give, and the scores, without a score for every passage.

        The hits have the query's `phrase`, if there is one, whether or not `allowed` sees to that.
        """
        rows = self.index.postings.rows(weights, query.matches, query.phrase_terms)
        documents, mask, found = self.collection.documents, EVERYONE if allowed is None else allowed, []
        for part, wording in enumerate(self._wordings(query)):
            if query.phrase_terms:
                phrase = self.collection.parts[part].words.find_all(query.phrase)
                found.append(best_with_phrase(rows, wording, documents, mask, n, phrase))
            else:
                found.append(best_of_any(rows, wording, documents, mask, n))
        return best_of_shards(found, n)

    def keyword_scores(self, query: Query, weights: Mapping[int, float], passages: np.ndarray) -> np.ndarray:
        """Of any passages, as in `best_keyword`."""
        distinct, places = np.unique(passages, return_inverse=True)
        totals = np.zeros(len(distinct), np.float32)
        add_at(self.index.postings.rows(weights, query.matches), distinct, totals)
        for wording in self._wordings(query):
            lower(wording, distinct, totals)
        return totals[places]

    def _wordings(self, query: Query) -> list[Wording]:
        if len(query.terms) > SHORT or not query.has_other_forms:
            return self._any_wordings
        wordings = []
        for part, (first, stream, offsets, _) in enumerate(self._any_wordings):
            typed = b""
            for word in query.typed:
                typed += word[part]
            wordings.append((first, stream, offsets, np.frombuffer(typed)))
        return wordings

    @cached_property
    def _any_wordings(self) -> list[Wording]:
        return [
            (span.start, shard.corpus.stream, shard.corpus.offsets, NO_FORMS) for shard, span in self._shards
        ]

    def blend_documents(
        self, weights: Mapping[int, float], totals: np.ndarray, matches: Sequence[Match] = ()
    ) -> None:
        """Average each matching passage's BM25 with that of its whole document."""
        documents = self.collection.documents
        if len(documents) == len(self.collection.ids):
            return
        by_passage, by_document = self.dampings
        whole = np.zeros(len(by_document), np.float32)
        rows = self.index.postings.rows(weights, matches)
        add_whole_postings(rows, documents, by_passage, by_document, whole)
        blend(totals, documents, whole)

    @cached_property
    def passage_dampings(self) -> np.ndarray:
        return np.concatenate(self.index.dampings)

    @cached_property
    def dampings(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each passage and of each document."""
        lengths = np.concatenate([shard.lengths for shard in self.index.shards])
        whole = np.bincount(self.collection.documents, lengths)
        return self.passage_dampings, self.damping(whole / whole.mean())

    def damping(self, relative_lengths: np.ndarray) -> np.ndarray:
        return self.index.damping(relative_lengths)

    def _saturated(self, counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.asarray(counts / np.maximum(counts + self.damping(lengths / self.index.mean_length), 1))

    def _read(self, passages: np.ndarray) -> Iterator[tuple[Shard, np.ndarray, np.ndarray]]:
        """For each shard, the tokens of the passages that are in it, and each token's place in `passages`."""
        for shard, inside, local in self.split(passages):
            tokens, offsets = tokens_of(shard.corpus.stream, shard.corpus.offsets, local)
            yield shard, tokens, inside.nonzero()[0].repeat(offsets[1:] - offsets[:-1])

    def forms_in(self, passages: np.ndarray, terms: Iterable[int]) -> list[dict[str, int]]:
        """For each passage, the forms in which it has any of the terms, and the term of each."""
        wanted = np.zeros(len(self._rows) + 1, bool)  # The last is for stop words.
        wanted[[*terms]] = True
        held: list[dict[str, int]] = [{} for _ in range(len(passages))]
        for shard, tokens, owners in self._read(passages):
            read = shard.form_terms.take(tokens)
            found = wanted.take(read).nonzero()[0]
            forms = shard.corpus.words.names_at(tokens[found].tolist())
            for owner, form, term in zip(owners[found].tolist(), forms, read[found].tolist(), strict=True):
                held[owner][form] = term
        return held

    def saturations(self, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The terms of a few passages, and their saturations: passages x those terms."""
        parts = [
            shard.form_terms.take(tokens).astype(np.int64) << 32 | owners
            for shard, tokens, owners in self._read(passages)
        ]
        keys = np.sort(np.concatenate(parts))
        keys = keys[keys.searchsorted(0) :]  # Stop words come first.
        terms, sizes = runs(keys >> 32)
        cells = (keys & 0xFFFFFFFF) * len(terms) + np.arange(len(terms)).repeat(sizes)
        counts = np.bincount(cells, minlength=len(passages) * len(terms)).reshape(len(passages), -1)
        return terms, self._saturated(counts, counts.sum(axis=1, keepdims=True))

    def terms_of(self, forms: list[str]) -> list[int]:
        """Of those forms that have one."""
        terms = map(self.index.terms.index.get, self.index.analyser.keys(forms))
        return [term for term in terms if term is not None]

    def holding_terms(self, terms: Sequence[int]) -> np.ndarray:
        """The passages that have them all."""
        return holding_all(self.index.postings.rows(dict.fromkeys(terms, 0), required=terms))[0]

    def _with_phrase(self, forms: list[str], among: np.ndarray) -> np.ndarray:
        shards = zip(self.split(among), self.collection.starts, strict=False)
        return np.concatenate(
            [holding_phrase(shard.corpus, forms, local) + first for (shard, _, local), first in shards]
        )

    def holding(self, forms: list[str], terms: Sequence[int]) -> np.ndarray:
        """The passages with these forms in a row, among those that have all the terms."""
        if terms:
            return self._with_phrase(forms, self.holding_terms(terms))
        shards = zip(self.collection.parts, self.collection.starts, strict=False)
        return np.concatenate([holding_phrase(corpus, forms) + first for corpus, first in shards])

    def first_holding(self, forms: list[str], allowed: np.ndarray | None, n: int) -> np.ndarray:
        """The first passage with these forms in a row of each of the first n documents that have one."""
        documents, held, start = self.collection.documents, np.empty(0, np.int32), 0
        while len(held) < n and start < len(documents):
            among = np.arange(start, min(4 * start + 256, len(documents)), dtype=np.int32)
            start += len(among)
            found = self._with_phrase(forms, among if allowed is None else among[allowed[among]])
            held = np.concatenate([held, found])
            held = held[np.diff(documents[held], prepend=-1) > 0]
        return held[:n]

    def form_counts(self, form: str, passages: np.ndarray) -> np.ndarray:
        """How often each of the passages has exactly this form."""
        counts = np.zeros(len(passages), np.int32)
        for shard, inside, local in self.split(passages):
            if len(local):
                counts[inside] = count_words(shard.corpus, shard.corpus.words.find_all([form]), local)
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
