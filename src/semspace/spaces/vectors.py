"""Labelled vectors in saved arrays, and how words and texts become vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .._runtime import store
from .._runtime.checksums import MappedArray
from ..corpus.corpus import Corpus
from ..errors import SemspaceError, UnknownWordError, checks_keywords, some, warn
from ..steps.compare.rows import Rows
from ..steps.sparse import Sparse, Vectors
from ..text.analyser import Analyser
from ..text.labels import Labels
from ..text.marked_words import is_marked
from ..text.misspellings import MOST_MENDED, respellings
from ..text.packed_labels import packed_labels
from ..text.patterns import is_pattern
from .bags import Bags
from .saved import SavedSpace
from .text_rules import LOG, TEXT_RULES, TextRule
from .texts import TEXT_MEASURES

if TYPE_CHECKING:
    from .overlap import Stems


class WordVectors(SavedSpace):
    """A view of a manifest and its arrays; each part is read and checked when first used.

    docs/format.md lists the arrays. `Space` adds the questions.
    """

    @property
    def model(self) -> str:
        return str(self.manifest["model"])

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.manifest["settings"])

    @cached_property
    def words(self) -> Labels:
        """From the most frequent."""
        return packed_labels(self.array("words"), len(self.arrays.get("lengths", ())))

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser.from_json(store.unpack(self.array("analyser")))

    @cached_property
    def vectors(self) -> Any:
        """words x dims, float32: a NumPy array, or a SciPy CSR array if the space is unreduced."""
        if not self.is_sparse:
            return self.array("vectors", len(self))
        self.array("vectors.indptr", len(self) + 1)
        return Sparse.from_arrays(store.unnest("vectors", self.arrays)).to_scipy()

    @property
    def is_sparse(self) -> bool:
        return "vectors.indptr" in self.arrays

    @property
    def dims(self) -> int:
        return int(self._unread_vectors.shape[1])

    @cached_property
    def _unread_vectors(self) -> Any:
        """`vectors`, except that those of a loaded space are checked only as they are read."""
        return self.vectors if self.is_sparse else self.stored("vectors", len(self))

    def vectors_for(self, rows: np.ndarray) -> Any:
        """`vectors`, to read those rows of and no others."""
        vectors = self._unread_vectors
        return vectors.checked_at(rows) if isinstance(vectors, MappedArray) else vectors

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each word's vector. A word of length 0 has no direction, and counts as missing."""
        return self.array("lengths", len(self))

    @cached_property
    def weights(self) -> np.ndarray:
        """Each word's weight in a text."""
        return self.array("weights", len(self))

    @cached_property
    def text_rule(self) -> TextRule:
        """How a text's words add up to its vector. Spaces of format 1 name no rule, and use log(1 + f)."""
        name = self.manifest.get("text_rule", LOG.name)
        if not isinstance(name, str) or name not in TEXT_RULES:
            raise store.Damage(f"{name!r} is not a rule for texts", self.path or "the space")
        return TEXT_RULES[name]

    @cached_property
    def stems(self) -> "Stems":
        """How words are matched and weighed in the overlap of two texts."""
        from .overlap import Stems

        return Stems(self)

    @property
    def frequencies(self) -> np.ndarray | None:
        """Each word's count in the corpus; None for imported vectors."""
        return self.array("frequencies", len(self)) if "frequencies" in self.arrays else None

    @property
    def singular_values(self) -> np.ndarray | None:
        return self.array("singular_values", self.dims) if "singular_values" in self.arrays else None

    @property
    def exponent(self) -> float | None:
        """The p of the word vectors U·S^p; None where there was no SVD."""
        return float(self.array("exponent", 1)[0]) if "exponent" in self.arrays else None

    @property
    def is_damped(self) -> bool:
        """Whether the first singular value counts only as much as the last."""
        return "damp" in self.arrays and bool(self.array("damp", 1)[0])

    @cached_property
    def axes(self) -> np.ndarray | None:
        """The rotation that an update turned the vectors by, or None. Row i is the SVD's dimension i."""
        return self.array("axes", self.dims) if "axes" in self.arrays else None

    def strongest(self, vectors: np.ndarray, dims: int) -> np.ndarray:
        """Vectors of this space in its first dimensions, by the order of the singular values."""
        return vectors[:, :dims] if self.axes is None else np.asarray(vectors @ self.axes[:dims].T)

    def divided(self, vectors: np.ndarray, by: np.ndarray) -> np.ndarray:
        """Vectors of this space, divided by a number for each singular value along that one's dimension."""
        return np.asarray(vectors / by if self.axes is None else (vectors @ self.axes.T / by) @ self.axes)

    @property
    def has_corpus(self) -> bool:
        return "corpus.tokens" in self.arrays

    @cached_property
    def corpus(self) -> Corpus:
        if not self.has_corpus:
            raise SemspaceError(
                "this space holds vectors but no documents, as imported ones do; build a space from the text"
            )
        return Corpus.from_arrays(store.unnest("corpus", self.arrays))

    @cached_property
    def word_ids(self) -> np.ndarray:
        """Each word's number in the corpus."""
        if "word_ids" not in self.arrays:
            return self.corpus.words.find_all(self.words.keys)
        store.check_indices("word_ids", ids := self.array("word_ids", len(self)), len(self.corpus.words))
        return ids

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find([word])[0] >= 0

    @cached_property
    def _rows(self) -> dict[str, Rows]:
        return {}

    def rows(self, measure: str = "cosine") -> Rows:
        """The word vectors, ready to be compared under a measure."""
        if measure in TEXT_MEASURES:
            raise SemspaceError(f"--measure {measure} is for pairs of texts, in similarity and score")
        if measure not in self._rows:
            self._rows[measure] = Rows(self._unread_vectors, measure, self.lengths)
        return self._rows[measure]

    def bags(self, texts: Sequence[str]) -> Bags:
        """The known and unknown words of each text."""
        if isinstance(texts, str):
            raise SemspaceError("give a list of words or texts, not one string")
        return Bags.of(texts, self.analyser, self.words, self.text_rule)

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row; -1 for one that is unknown, has no vector, or is really several words."""
        bags = self.bags(words)
        rows = np.where(bags.total == 1, bags.lone_rows, -1)
        return np.where(self.lengths[rows] > 0, rows, -1)

    def row(self, word: str) -> int:
        """A word's row, or `UnknownWordError`."""
        if (row := int(self.find([word])[0])) < 0:
            raise self.unknown(word)
        return row

    @checks_keywords
    def embed(self, texts: Sequence[str] | Bags, *, as_texts: bool | np.ndarray = False) -> Vectors:
        """Fold texts into the space.

        Parameters
        ----------
        texts
            Words or texts. A single word gets its own vector.
        as_texts
            For all or for each: make a single word a text of one word, which differs only where texts are
            pseudo-documents.

        Returns
        -------
        array
            Texts × dimensions; sparse if the space is unreduced. A text with no known word gives zeros,
            which every measure reads as missing.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> space = semspace.build(texts, dims=2)
        >>> space.embed(["a doctor", "the ship sails", "unheard"]).shape
        (3, 2)
        """
        bags = texts if isinstance(texts, Bags) else self.bags(texts)
        return self._embedded(bags, as_texts)

    def _embedded(self, bags: Bags, as_texts: bool | np.ndarray) -> Any:
        sums = bags.sums(self.weights, self.vectors_for(bags.rows))
        return self.as_texts(sums, (bags.total > 1) | as_texts) if self.text_rule.is_pseudo_document else sums

    def as_texts(self, sums: Any, chosen: bool | np.ndarray = True) -> Any:
        """Sums of word vectors, with the chosen rows moved to the coordinates that texts are compared in."""
        if not self.text_rule.is_pseudo_document or self.singular_values is None:
            return sums
        scales = (self.singular_values**self.exponent).astype(np.float32)
        return np.where(np.reshape(chosen, (-1, 1)), self.divided(sums, scales), sums)

    def query(self, item: Any, *, as_text: bool = False) -> Any:
        """One word, text or vector as a matrix of one row. Unknown words are named: in a warning if the
        text has others, else in an `UnknownWordError`."""
        if not isinstance(item, str):
            return self._as_row(item)
        bags = self.bags([item])
        vector = self._embedded(bags, as_text)
        if not (vector.count_nonzero() if self.is_sparse else np.count_nonzero(vector)):
            raise self.unknown(item)
        if " " not in item.strip() and is_pattern(item, self.words.index):
            warn(f"{item!r} is read without its marks; patterns work in concordance, senses, change and axis")
        elif bags.total[0] > 1 and "-" in item and " " not in item.strip():
            warn(f"{item!r} is read as a text of separate words, since words are cut at hyphens")
        if bags.unknown:
            warn(f"ignored words that are not in this space: {some(bags.unknown[0], 20)}")
        return vector

    def _as_row(self, vector: Any) -> Any:
        row = (vector if hasattr(vector, "tocsr") else np.asarray(vector)).reshape(1, -1)
        if row.shape[1] != self.dims or row.dtype.kind not in "biuf":
            raise SemspaceError(f"give a word, a text, or a vector of {self.dims} numbers")
        if self.is_sparse:
            from scipy.sparse import csr_array

            return csr_array(row, dtype=np.float32)
        return row.astype(np.float32, copy=False)

    def vector(self, text: str) -> Vectors:
        """Get the vector of a word or a text.

        Parameters
        ----------
        text
            A word or a text.

        Returns
        -------
        array
            One number for each dimension; sparse if the space is unreduced.

        Examples
        --------
        >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})
        >>> space.vector("cat").tolist()
        [1.0, 0.0]
        """
        return self.query(text)[0]

    def document_vector(self, id: object) -> Vectors:
        """Get the vector of one of the corpus's documents, which is that of its text.

        Parameters
        ----------
        id
            The document's id.

        Returns
        -------
        array
            One number for each dimension; sparse if the space is unreduced.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> space = semspace.build(texts, dims=2)
        >>> space.similarity(space.document_vector("3"), "ship") > 0.9
        True
        """
        return self.embed([self.corpus.document_text(self.corpus.document(id))], as_texts=True)[0]

    def unknown(self, text: str) -> SemspaceError:
        """The error for a word or text that has no vector, saying why."""
        if is_marked(text) and self.analyser.tokens == "words":
            kept = " ".join(self.analyser.split(text))
            reason = f"has no vector, since words are cut at such marks and it is kept as {kept!r}"
            return UnknownWordError(text, reason=f"{reason}; its uses can still be counted and read")
        terms = self.analyser.analyse([text], self.words.index, whole=True)
        if not terms.keys:
            return SemspaceError(f"{text!r} holds no words; give a word or a text")
        if len(terms.keys) > 1:
            if not (lacking := self.bags([text]).unknown_words):
                return UnknownWordError(text, reason="is not one known word")
            spellings = {form: self.words.close_to(form) for form in lacking[:MOST_MENDED]}
            reason = f"has words that are not in this space: {some(lacking)}"
            return UnknownWordError(text, respellings(text, spellings), reason)
        key = terms.keys[0]
        uses = self._uses(key)
        if key in self.analyser.stop_words:
            return UnknownWordError(text, reason="is a stop word in this space", uses=uses)
        if key in self.words.index:
            reason = "has no vector: it is spread too evenly, or needs more --dims"
            return UnknownWordError(text, reason=reason, uses=uses)
        tagged = (
            [word for word in self.words if word.startswith(f"{key}/")]
            if self.analyser.tokens == "tagged"
            else []
        )
        reason = "is too rare for this space (see --min-count)" if uses else "is not in this space"
        return UnknownWordError(text, tagged or self.words.close_to(terms.forms[0]), reason, uses)

    def _uses(self, key: str) -> int:
        """How often the corpus has a word, if the space holds one."""
        keys = Labels.unpacked(self.array("corpus.words")).keys if self.has_corpus else []
        return int(self.array("corpus.frequencies")[keys.index(key)]) if key in keys else 0
