"""Uses of words as vectors on the space's own basis, so that periods need no aligning.

A use is the sum of the words around it, at unit length (compare Schütze 1998, Computational Linguistics 24).
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..corpus.corpus import Corpus
from ..spaces.space import Space
from ..steps.compare.measures import lengths, unit
from ..steps.count.uses import windows

REACH = 10
DIMS = 128
COMMON = 1e-4  # a word with more than this share of the tokens is damped, as in word2vec's subsampling


@dataclass(frozen=True)
class Contexts:
    """`vectors` has a centred unit row for each corpus word, and zeros for a word that the space lacks."""

    corpus: Corpus
    vectors: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, space: Space) -> Self:
        corpus = space.corpus
        if space.is_sparse:
            signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (space.dims, DIMS))
            leading = space.vectors @ signs
        else:
            leading = space.vectors[:, :DIMS]
        ids = corpus.words.find_all(space.words.keys)
        vectors = np.zeros((len(corpus.words), DIMS), np.float32)
        vectors[ids[ids >= 0], : leading.shape[1]] = leading[ids >= 0]
        vectors = unit(vectors)
        known = lengths(vectors) > 0
        shares = np.maximum(corpus.frequencies, 1) / len(corpus.tokens)
        weights = (np.minimum(1, np.sqrt(COMMON / shares)) * known).astype(np.float32)
        mass = weights * shares.astype(np.float32)
        np.subtract(vectors, mass @ vectors / mass.sum(), out=vectors, where=known[:, None])
        return cls(corpus, unit(vectors), np.append(weights, np.float32(0)))

    def without(self, words: np.ndarray) -> Self:
        weights = self.weights.copy()
        weights[words] = 0
        return replace(self, weights=weights)

    def at(self, positions: np.ndarray) -> np.ndarray:
        """uses x DIMS; zeros for a use with no known word near it."""
        words = windows(self.corpus, positions, REACH).ravel()
        starts = np.arange(0, len(words) + 1, 2 * REACH, dtype=np.int32)
        cells = self.weights[words], np.maximum(words, 0), starts
        return unit(csr_array(cells, (len(positions), len(self.vectors))) @ self.vectors)
