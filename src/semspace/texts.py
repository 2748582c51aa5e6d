"""Texts as weighted bags of a space's words: the one way in which new text is folded in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .labels import Labels
from .text.analyser import Analyser

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass
class Bags:
    """The words of some texts. Stop words count neither as known nor as unknown."""

    rows: np.ndarray  # of every known token, text after text
    known: np.ndarray  # tokens in each text that the space has
    total: np.ndarray  # those and the unknown ones
    unknown: dict[int, list[str]]  # by text, for the texts that have any; each word once
    width: int

    @classmethod
    def of(cls, texts: Sequence[str], analyser: Analyser, words: Labels) -> "Bags":
        terms = analyser.analyse(texts, words.index)
        rows = words.find_all(terms.keys)
        owners = np.repeat(np.arange(len(texts)), terms.lengths)
        known = np.bincount(owners[rows >= 0], minlength=len(texts))
        missed = [at for at in np.flatnonzero(rows < 0).tolist() if terms.keys[at] not in analyser.stop_words]
        unknown: dict[int, dict[str, None]] = {}
        for text, at in zip(owners[missed].tolist(), missed, strict=True):
            unknown.setdefault(text, {})[terms.forms[at]] = None
        total = known + np.bincount(owners[missed], minlength=len(texts))
        return cls(
            rows[rows >= 0], known, total, {text: list(forms) for text, forms in unknown.items()}, len(words)
        )

    @property
    def coverage(self) -> np.ndarray:
        """The share of each text's words that are known; NaN for a text with none at all."""
        return self.known / np.where(self.total > 0, self.total, np.nan)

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
        """log(1 + f) times each word's weight. A text of one word is that word, so its weight is 1."""
        cells = self.counts()
        cells.data = np.log1p(cells.data) * weights[cells.indices]
        cells.data[cells.indptr[:-1][self.known == 1]] = 1
        return cells
