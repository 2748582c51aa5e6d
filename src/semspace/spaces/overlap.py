"""Word overlap: the cosine between two texts' sets of stems, each weighted by −log p in the corpus.

It needs no vectors, so a word that the space lacks still matches itself, at the greatest weight.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from ..corpus.language import function_words, has_stemmer, language_of_words
from ..steps.compare.measures import unit
from ..text.analyser import Analysed, Analyser
from ..text.tokens import fold

if TYPE_CHECKING:
    from .vectors import WordVectors


class Stems:
    """How a space's words are matched, and how much each match tells.

    Imported vectors have no counts. Their function words are left out, and the rest weigh the same.
    """

    def __init__(self, space: "WordVectors") -> None:
        analyser, counts = space.analyser, space.frequencies
        # Most files of vectors start with the commonest words, which is enough to tell their language.
        shares = 1 / np.arange(1, len(space) + 1) if counts is None else counts
        language = analyser.language or language_of_words(space.words.names, shares, shares.sum()) or "en"
        is_plain = not (analyser.stem or analyser.lemmas or analyser.tokens == "tagged")
        self._stemmer = Analyser(language=language, stem=is_plain and has_stemmer(language))
        self._is_folded = analyser.tokens != "given"
        self.function_words = function_words(language)
        self.ignored = analyser.stop_words if counts is not None else self.function_words
        self._counts: Counter[str] = Counter()
        if counts is not None:
            for stem, count in zip(self.of(space.words.keys), counts.tolist(), strict=True):
                self._counts[stem] += count

    def of(self, keys: Sequence[str]) -> list[str]:
        """The stem of each term."""
        return self._stemmer.keys(keys if self._is_folded else [fold(key).strip() or key for key in keys])

    def weights(self, stems: Sequence[str]) -> np.ndarray:
        """−log p for each stem. One use is added to each, and two to the total, so that 0 < p < 1."""
        counts = np.array([self._counts[stem] for stem in stems], float)
        return np.log((self._counts.total() + 2) / (counts + 1))


@dataclass
class StemSets:
    """`cells` is texts x stems, each row at length 1, so the product of two rows is their overlap."""

    cells: csr_array
    columns: np.ndarray  # each term's column, or -1 for one that is ignored

    @classmethod
    def of(cls, terms: Analysed, ids: np.ndarray, stems: Stems) -> "StemSets":
        """From what `read_terms` gives."""
        keys = [key for key in dict.fromkeys(terms.keys) if key not in stems.ignored]
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(stem, len(numbers)) for stem in stems.of(keys)]
        column_of = dict(zip(keys, places, strict=True))
        columns = np.fromiter((column_of.get(key, -1) for key in terms.keys), np.int32, len(terms.keys))
        tokens = columns[ids]
        starts = np.searchsorted(np.flatnonzero(tokens >= 0), np.cumsum([0, *terms.lengths]))
        shape = len(terms.lengths), max(len(numbers), 1)
        cells = csr_array((np.ones(starts[-1]), tokens[tokens >= 0], starts), shape)
        cells.sum_duplicates()
        cells.data = stems.weights(list(numbers))[cells.indices]
        return cls(unit(cells), columns)

    def paired(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The overlap of text a[i] with text b[i]; NaN where either has no words."""
        if len(b) and (b == b[0]).all():  # one text, which may be long, is not copied for each row
            return self.crossed(a, b[:1])[:, 0]
        return self._finish(self.cells[a].multiply(self.cells[b]).sum(axis=1), a, b)

    def crossed(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The overlap of each text of `a` with each of `b`."""
        return self._finish((self.cells[a] @ self.cells[b].T).toarray(), a[:, None], b)

    def _finish(self, products: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        starts = self.cells.indptr
        has_words = (starts[a + 1] > starts[a]) & (starts[b + 1] > starts[b])
        return np.where(has_words, np.minimum(products, 1), np.nan).astype(np.float32)
