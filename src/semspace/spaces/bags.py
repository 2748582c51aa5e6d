"""Texts as weighted bags of a space's words: the one way in which new text is folded in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .._runtime.tally import runs
from ..text.analyser import Analysed, Analyser
from ..text.labels import Labels
from ..text.marked_words import is_marked
from .text_rules import TextRule

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MUCH_TEXT = 2_000_000  # characters, from which the compiled tokeniser repays the time that it takes to load
FEW_TEXTS = 200  # NumPy adds up this many texts in a small part of the time that SciPy takes to load.


@dataclass
class Bags:
    """The words of some texts. Stop words count neither as known nor as unknown."""

    rows: np.ndarray  # of every known token, text after text
    known: np.ndarray  # tokens in each text that the space has
    total: np.ndarray  # those and the unknown ones
    unknown: dict[int, list[str]]  # by text, for the texts that have any; each word once
    width: int
    rule: TextRule

    @classmethod
    def of(cls, texts: Sequence[str], analyser: Analyser, words: Labels, rule: TextRule) -> "Bags":
        return cls.of_terms(*read_terms(texts, analyser, words), analyser, words, rule)

    @classmethod
    def of_terms(
        cls, terms: Analysed, ids: np.ndarray, analyser: Analyser, words: Labels, rule: TextRule
    ) -> "Bags":
        """From what `read_terms` gives."""
        count = len(terms.lengths)
        rows = words.find_all(terms.keys)
        if not np.count_nonzero(lacking := rows < 0):
            known = np.array(terms.lengths, np.int64)
            return cls(rows[ids], known, known, {}, len(words), rule)
        lacking[lacking] = [
            terms.keys[at] not in analyser.stop_words for at in np.flatnonzero(lacking).tolist()
        ]
        rows, missed = rows[ids], np.flatnonzero(lacking[ids])
        owners = np.repeat(np.arange(count), terms.lengths)
        known = np.bincount(owners[rows >= 0], minlength=count)
        unknown: dict[int, list[str]] = {}
        for text, form in dict.fromkeys(
            zip(owners[missed].tolist(), map(terms.forms.__getitem__, ids[missed].tolist()), strict=True)
        ):
            unknown.setdefault(text, []).append(form)
        total = known + np.bincount(owners[missed], minlength=count)
        return cls(rows[rows >= 0], known, total, unknown, len(words), rule)

    @classmethod
    def of_rows(cls, rows: np.ndarray, offsets: np.ndarray, width: int, rule: TextRule) -> "Bags":
        """From each token's row, or -1, and where each text starts and the last one ends."""
        known = np.diff(np.searchsorted(np.flatnonzero(rows >= 0), offsets))
        return cls(rows[rows >= 0], known, known, {}, width, rule)

    @property
    def coverage(self) -> np.ndarray:
        """The share of each text's words that are known; NaN for a text with none at all."""
        return self.known / np.where(self.total > 0, self.total, np.nan)

    @property
    def unknown_words(self) -> list[str]:
        """Those of all the texts, each once."""
        return list(dict.fromkeys(word for words in self.unknown.values() for word in words))

    def counts(self) -> "csr_array":
        """texts x words"""
        from scipy.sparse import csr_array

        cells = (
            np.ones(len(self.rows), np.float32),
            self.rows.copy(),
            np.concatenate([[0], np.cumsum(self.known)]),
        )
        counts = csr_array(cells, (len(self.known), self.width))
        counts.sum_duplicates()
        return counts

    def weighted(self, weights: np.ndarray) -> "csr_array":
        """Counts under the rule, times each word's weight. A text of one word is that word, at weight 1."""
        cells = self.counts()
        cells.data = self.rule.repeats(cells.data) * weights[cells.indices]
        cells.data[cells.indptr[:-1][self.known == 1]] = 1
        return cells

    @cached_property
    def lone_rows(self) -> np.ndarray:
        """The row of each text's only known word, or -1 if it has none or several."""
        rows, is_lone = np.full(len(self.known), -1), self.known == 1
        rows[is_lone] = self.rows[np.cumsum(self.known)[is_lone] - 1]
        return rows

    @cached_property
    def are_words(self) -> bool:
        """Whether no text has several known words, so that there is nothing to add up."""
        return bool((self.known <= 1).all())

    def sums(self, weights: np.ndarray, vectors: Any) -> Any:
        """`weighted` times the words' vectors. Words and a few texts do without importing SciPy."""
        if not np.count_nonzero(self.known != 1):
            return vectors.take(self.rows, axis=0) if isinstance(vectors, np.ndarray) else vectors[self.rows]
        if len(self.known) > FEW_TEXTS or not isinstance(vectors, np.ndarray):
            return self.weighted(weights) @ vectors
        sums = np.empty((len(self.known), vectors.shape[1]), np.result_type(weights, vectors))
        for number, (size, end) in enumerate(zip(self.known, np.cumsum(self.known), strict=True)):
            rows, counts = runs(np.sort(self.rows[end - size : end]))
            parts = self.rule.repeats(counts.astype(np.float32)) * weights[rows]
            sums[number] = vectors[rows] if size == 1 else (parts[:, None] * vectors[rows]).sum(axis=0)
        return sums


def read_terms(texts: Sequence[str], analyser: Analyser, words: Labels) -> tuple[Analysed, np.ndarray]:
    """The texts' terms, and each token's place among them. Much text is read as a corpus is."""
    is_plain = analyser.tokens == "words" and not analyser.phrases
    if not is_plain or sum(map(len, texts)) < MUCH_TEXT or any(map(is_marked, texts)):
        terms = analyser.analyse(texts, words.index, whole=True)
        return terms, np.arange(len(terms.keys))
    from ..text.runs import intern_words

    encoded = [analyser.mend(text, words.index).encode(errors="replace") for text in texts]
    sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
    ends, joined = np.cumsum(sizes + 1) - 1, np.frombuffer(bytearray(b"\n").join([*encoded, b""]), np.uint8)
    spans = np.column_stack([ends - sizes, ends])
    found = intern_words(joined, spans, analyser.segmented, analyser.casing)[0]
    forms = found.words.tobytes().decode().split("\n")[:-1]
    return Analysed(forms, analyser.keys(forms), np.diff(found.offsets).tolist()), found.ids
