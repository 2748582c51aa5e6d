"""A search space's arrays, read and checked when first used.

Documents lie in a main shard and, after `add`, a small recent one. Both number their terms alike.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._runtime import store
from ..._runtime.compression import FRAME, PANEL
from ..._runtime.disk import Stored
from ...corpus.columns import joined
from ...corpus.corpus import Corpus
from ...errors import SemspaceError
from ...steps.bm25 import bm25_damping, bm25_idf
from ...text.analyser import Analyser
from ...text.labels import Labels
from ...text.packed_labels import packed_labels
from .coding import PostingLists, spread_of
from .identifiers import closed_key

LONGEST = 4000  # bytes in a passage of a whole document: some 650 words of English
NOISE = 1e-3  # a projection of a unit vector this short has no direction of its own
RECENT = "recent"
KEY_SHIFT = 16  # A hyphenated word is looked for among the keys that agree with its own above these bits.

# The arrays that are saved compressed: all that would gain much, but for those that kernels read in place.
_READ_WHOLE = [
    *(
        f"corpus.{name}"
        for name in ("about", "documents", "frequencies", "punctuation", "offsets", "spans", "words")
    ),
    *("corpus.rare_counts", "postings.sizes", "postings.spread", "passage_terms", "term_counts", "terms"),
    *("hyphenated", "hyphenated_keys", "hyphenated_passages", "variant_uses"),
]
# Each snippet decompresses a frame of text. Half the usual frame takes 40% less time, and 5% more room.
_FRAMES = {"corpus.text": FRAME // 2, "corpus.cells": FRAME} | dict.fromkeys(_READ_WHOLE, PANEL)
FRAMES = _FRAMES | {f"{RECENT}.{name}": size for name, size in _FRAMES.items()}


@dataclass(frozen=True)
class Statistics:
    """For each term, the passages that have it and its occurrences; and the passages in all."""

    spread: np.ndarray
    counts: np.ndarray
    passages: int

    def __add__(self, later: "Statistics") -> "Statistics":
        """With those of a later shard, which may know more terms."""
        padding = 0, len(later.spread) - len(self.spread)
        return Statistics(
            np.pad(self.spread, padding) + later.spread,
            np.pad(self.counts, padding) + later.counts,
            self.passages + later.passages,
        )

    @cached_property
    def idf(self) -> np.ndarray:
        return bm25_idf(self.spread, self.passages)


class _Arrays:
    def __init__(self, arrays: Mapping[str, Stored]) -> None:
        self.arrays = arrays

    def _array(self, name: str, *shape: int | None) -> np.ndarray:
        return store.checked_array(self.arrays, name, *shape)


class Shard(_Arrays):
    """A corpus of word forms, with each term's postings and each passage's latent vector."""

    @cached_property
    def passages(self) -> int:
        return len(self._array("corpus.documents", None))

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_arrays(store.unnest("corpus", self.arrays))

    @cached_property
    def form_terms(self) -> np.ndarray:
        """The term of each of the corpus's words; -1 for a stop word."""
        terms = self._array("form_terms", len(self.corpus.words))
        store.check_indices("terms", terms + 1, self.terms + 1)
        return terms

    def forms_of(self, term: int) -> list[int]:
        """The corpus's words that have the term, from the most frequent."""
        starts, forms = self._form_lists
        return forms[starts[term] : starts[term + 1]].tolist() if term < self.terms else []

    @cached_property
    def _form_lists(self) -> tuple[memoryview, memoryview]:
        """Where each term's words start among all, in the order of their terms."""
        keys = self.form_terms.astype(np.int64) << 32 | np.arange(len(self.form_terms))
        starts = np.cumsum(np.bincount(self.form_terms + 1, minlength=self.terms + 1))
        return starts.data, np.sort(keys).astype(np.int32).data

    def variants_of(self, stem: str) -> list[int]:
        """The terms that have the stem as a part, or with accents."""
        stems, terms = self.variants
        if (start := self._variant_starts.get(stem)) is None:
            return []
        end = start + 1
        while end < len(stems) and stems[end] == stem:
            end += 1
        return terms.data[start:end].tolist()

    @cached_property
    def _variant_starts(self) -> dict[str, int]:
        stems = self.variants[0]
        return dict(zip(reversed(stems), reversed(range(len(stems))), strict=True))

    def variants_starting(self, prefix: str) -> list[int]:
        """`variants_of` every stem that starts so."""
        stems, terms = self.variants
        return list(terms[bisect_left(stems, prefix) : bisect_left(stems, prefix + "\U0010ffff")].tolist())

    @cached_property
    def variants(self) -> tuple[list[str], np.ndarray]:
        if "variant_stems" not in self.arrays:
            return [], np.empty(0, np.int32)
        stems = store.unpack(self._array("variant_stems", None))
        terms = self._array("variant_terms", len(stems))
        store.check_indices("variants", terms, self.terms)
        return stems, terms

    def hyphenated(self, word: str) -> list[tuple[str, np.ndarray]]:
        """Each way of writing the word with a hyphen, and the passage of each use of that, in order."""
        (keys, cuts), key, found = self._hyphenated_keys, closed_key(word), []
        low, high = cuts[key >> KEY_SHIFT], cuts[(key >> KEY_SHIFT) + 1]
        start, stop = bisect_left(keys, key, low, high), bisect_right(keys, key, low, high)
        while start < stop:
            pairs, passages = self._hyphenated
            end = bisect_right(pairs, pairs[start], start, stop)
            head, tail = self.corpus.words.names_at(divmod(pairs[start], 1 << 32))
            if head + tail == word:
                found.append((f"{head}-{tail}", passages[start:end]))
            start = end
        return found

    @cached_property
    def _hyphenated_keys(self) -> tuple[Sequence[int], Sequence[int]]:
        """The keys, and where those with each value of the upper bits start."""
        keys = self._array("hyphenated_keys", None) if "hyphenated_keys" in self.arrays else np.empty(0, int)
        counts = np.bincount(keys >> KEY_SHIFT, minlength=1 << 32 - KEY_SHIFT)
        return keys.data, np.append(0, np.cumsum(counts)).data

    @cached_property
    def _hyphenated(self) -> tuple[Sequence[int], np.ndarray]:
        pairs, passages = (
            self._array(name, len(self._hyphenated_keys[0])) for name in ("hyphenated", "hyphenated_passages")
        )
        store.check_indices("hyphenated words", pairs.view(np.int32), len(self.corpus.words))
        store.check_indices("hyphenated words", passages, self.passages)
        return pairs.data, passages

    @property
    def postings(self) -> store.Arrays:
        """As they are saved; `Index.postings` reads them."""
        return store.unnest("postings", self.arrays)

    @cached_property
    def terms(self) -> int:
        """How many the index had when the shard was written."""
        return len(self.statistics.spread)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each passage's length in terms."""
        return self._array("passage_terms", self.passages)

    @cached_property
    def title_lengths(self) -> np.ndarray:
        """Each document's title in tokens. A keyword-only index, or one of format 1, knows of none."""
        documents = len(self.corpus.ids)
        if "title_tokens" not in self.arrays:
            return np.zeros(documents, np.uint8)
        return self._array("title_tokens", documents)

    @cached_property
    def statistics(self) -> Statistics:
        spread = spread_of(self.postings)
        return Statistics(spread, self._array("term_counts", len(spread)), self.passages)

    @cached_property
    def vectors(self) -> np.ndarray:
        """passages x dims, of length 1 or 0, on the basis of the time when the shard was written."""
        return self._array("passage_vectors", self.passages, None)

    @cached_property
    def rotation(self) -> np.ndarray:
        """`vectors` times this are on today's basis."""
        return self._array("rotation", self.arrays["passage_vectors"].shape[1], None)


@dataclass(frozen=True)
class LatentBasis:
    """The latent part: U and s of the passages' unit BM25 vectors, over the `terms` that have a row."""

    terms: np.ndarray
    vectors: Stored
    values: np.ndarray

    @property
    def dims(self) -> int:
        return len(self.values)

    def rows(self, terms: int) -> np.ndarray:
        """For each of that many terms, its row or -1."""
        rows = np.full(terms, -1, np.int32)
        rows[self.terms] = np.arange(len(self.terms))
        return rows


NO_BASIS = LatentBasis(np.empty(0, np.int32), np.empty((0, 0), np.float32), np.empty(0))


class Index(_Arrays):
    def __init__(self, arrays: Mapping[str, Stored], settings: Mapping[str, Any]) -> None:
        super().__init__(arrays)
        self.settings = settings
        recent = store.unnest(RECENT, arrays)
        self.shards = [Shard(arrays), Shard(recent)] if recent else [Shard(arrays)]

    @cached_property
    def ids(self) -> Sequence[str]:
        return joined([shard.corpus.ids for shard in self.shards])

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser.from_json(store.unpack(self._array("analyser", None)))

    @cached_property
    def terms(self) -> Labels:
        """Every stem but the stop words, shown as its most frequent form."""
        terms = packed_labels(self._array("terms", None), len(self.statistics.spread))
        if len(terms) != len(self.statistics.spread):
            raise store.Damage("its postings do not fit its terms")
        return terms

    @cached_property
    def statistics(self) -> Statistics:
        first, *rest = (shard.statistics for shard in self.shards)
        return sum(rest, first)

    @cached_property
    def mean_length(self) -> float:
        """Of the main shard's passages, in terms."""
        return float(self._array("mean_length", 1)[0])

    def damping(self, relative_lengths: np.ndarray) -> np.ndarray:
        return bm25_damping(relative_lengths, self.settings["k1"], self.settings["b"])

    @cached_property
    def dampings(self) -> list[np.ndarray]:
        """Of each shard's passages."""
        return [self.damping(shard.lengths / self.mean_length) for shard in self.shards]

    @cached_property
    def postings(self) -> PostingLists:
        return PostingLists([shard.postings for shard in self.shards], self.dampings, self.statistics.spread)

    @cached_property
    def basis(self) -> LatentBasis:
        terms, values = self._array("word_terms", None), self._array("singular_values", None)
        store.check_indices("latent words", terms, len(self.statistics.spread))
        return LatentBasis(terms, self._array("vectors", len(terms), len(values)), values)

    def require_basis(self) -> None:
        """Refuse a question that needs the latent part, if there is none."""
        if not self.basis.dims:
            raise SemspaceError(
                "this space is keyword-only; build it without --keyword-only to compare meanings"
                if self.settings["keyword_only"]
                else "this space has no latent part, since its documents share no words; add more"
            )

    def counts(self, documents: int) -> dict[str, int]:
        """For the manifest."""
        lengths = [np.diff(np.asarray(shard.arrays["corpus.offsets"])) for shard in self.shards]
        return {
            "documents": documents,
            "passages": self.statistics.passages,
            "empty_passages": sum(int(np.count_nonzero(each == 0)) for each in lengths),
            "tokens": sum(int(each.sum()) for each in lengths),
            "dropped_words": int(np.count_nonzero(np.asarray(self.arrays["form_terms"]) < 0)),
        }
