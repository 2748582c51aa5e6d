"""The places where a word is used, and the words around them. A position counts tokens over the corpus."""

from typing import Any

import numpy as np

from ...corpus.corpus import Corpus
from ...errors import SemspaceError, UnknownWordError
from ...text.marked_words import is_marked
from ...text.misspellings import unknown_words
from .positions import passages_of


def terms_of(corpus: Corpus, text: str) -> np.ndarray:
    """The corpus ids of a word or a phrase. Rare words and stop words have them too."""
    terms = corpus.analyser.analyse([text], corpus.words.index)
    if not terms.keys:
        raise SemspaceError(f"{text!r} holds no words; give a word or a phrase")
    ids = corpus.words.find_all(terms.keys)
    if (ids < 0).any():
        if is_marked(text):
            raise UnknownWordError(text, reason="is not in this space's documents")
        lacking = [terms.forms[place] for place in np.flatnonzero(ids < 0)]
        raise unknown_words(text, lacking, corpus.words, "this space's documents")
    return ids


def documents_of(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    return corpus.documents[passages_of(corpus, positions)]


def positions_of(corpus: Corpus, terms: np.ndarray) -> np.ndarray:
    """Where those terms start, one after another within a passage."""
    positions = corpus.positions(terms[:1])
    positions = positions[positions + len(terms) <= corpus.offsets[passages_of(corpus, positions) + 1]]
    for step, term in enumerate(terms[1:], 1):
        positions = positions[corpus.tokens_at(positions + step) == term]
    return positions


def positions_of_each(corpus: Corpus, words: np.ndarray) -> list[np.ndarray]:
    """Where each of those words is, from one pass over the corpus."""
    positions = corpus.positions(words)
    numbers = np.zeros(len(corpus.words), np.min_scalar_type(len(words)))  # NumPy sorts narrow ones fastest.
    numbers[words] = np.arange(len(words))
    found = numbers.take(corpus.tokens_at(positions))
    sizes = np.bincount(found, minlength=len(words))
    by_word = np.split(positions.take(np.argsort(found, kind="stable")), np.cumsum(sizes)[:-1])
    return [by_word[number] for number in numbers[words].tolist()]


def windows(corpus: Corpus, positions: np.ndarray, reach: int) -> np.ndarray:
    """uses x 2·reach: the ids of the words around each use; -1 past its passage, and for the word itself."""
    passages = passages_of(corpus, positions)
    places = positions[:, None] + np.delete(np.arange(-reach, reach + 1), reach)
    words = corpus.tokens_at(places)
    outside = (places < corpus.offsets[passages, None]) | (places >= corpus.offsets[passages + 1, None])
    words[outside | (words == corpus.tokens_at(positions)[:, None])] = -1
    return words


def sum_runs(rows: np.ndarray, starts: np.ndarray) -> Any:
    """The sum of each run of rows; several times faster than `np.add.reduceat`."""
    from scipy.sparse import csr_array

    size = len(rows)
    return csr_array((np.ones(size, rows.dtype), np.arange(size), starts), (len(starts) - 1, size)) @ rows
