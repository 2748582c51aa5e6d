"""The words of a query in a space that ranks by cosine."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...text.marked_words import is_marked
from .collection import Collection
from .interpreter import Interpreter, starting
from .query import Query
from .spelling import Speller
from .syntax import Item

if TYPE_CHECKING:
    from ..space import Space

PREFIX_WORDS = 20  # A prefix stands for the vectors of this many of its words, the commonest.


class CosineInterpreter(Interpreter):
    """The corpus has stems for words here, and a query's `text` is what gets a vector."""

    def __init__(self, space: "Space") -> None:
        super().__init__(Collection([space.corpus]), space.analyser, space.words)
        self._space, self._corpus = space, space.corpus

    @cached_property
    def _speller(self) -> Speller:
        places = self._space.word_ids
        return Speller(self.terms.names, self._corpus.frequencies[places].item)

    def spelling(self, form: str, key: str, in_prose: bool) -> str | None:
        """A word that is too rare to have a vector is not misspelt."""
        return None if key in self._corpus.words.index else self._speller.likely(form, in_prose)

    def read(self, text: str, operators: bool | None, is_document: bool = False) -> Query:
        query = super().read(text, operators, is_document)
        is_cut = is_marked(query.text) and self.analyser.tokens == "words"
        if is_cut and not (is_document or query.condition):
            query.condition = Item(query.text.strip(), "phrase")
        if query.corrected or is_cut:  # U.S. has no vector, but its letters can rank its uses.
            query.text = " ".join(query.forms)
        return query

    def prefixed(self, prefix: str) -> Query:
        words = self._corpus.words.take(starting(self._corpus, self.analyser.lower(prefix)))
        known = [name for name, key in zip(words, words.keys, strict=True) if key in self.terms.index]
        return self.words(" ".join(known[:PREFIX_WORDS]))

    def holding(self, forms: list[str]) -> np.ndarray:
        from .phrases import holding_phrase

        return holding_phrase(self._corpus, self.analyser.keys(forms))

    def holding_prefix(self, prefix: str) -> np.ndarray:
        from .phrases import count_words

        words = starting(self._corpus, self.analyser.lower(prefix))
        return np.flatnonzero(
            count_words(self._corpus, words, np.arange(self._corpus.passages, dtype=np.int32))
        )
