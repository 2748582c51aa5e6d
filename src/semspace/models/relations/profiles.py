"""All that is known of some pairs, ready to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._runtime.workers import spans
from ...steps.compare.measures import unit
from .index import IndexedSpace
from .reading import Members
from .variants import variants

_BY_PAIR = ("members", "ties", "role_ties", "patterns", "variants")


def _ties(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    ties = np.empty((len(members), members.shape[1] - 1), np.float32)
    for part in spans(len(members), 1024):
        ties[part] = np.vecdot(vectors[members[part, :-1]], vectors[members[part, 1:]])
    return ties


@dataclass(frozen=True)
class Profiles:
    """Pair i is made of the entries `members[i]`: words or short texts, each listed once.

    Vectors have length 1, or are NaN where they are missing.
    """

    members: np.ndarray
    ids: np.ndarray  # This holds each entry's id in the corpus, or -1.
    words: np.ndarray  # Each entry has a word vector and a role vector.
    roles: np.ndarray
    ties: np.ndarray  # Row i holds the cosine between each member of pair i and the next.
    role_ties: np.ndarray  # These are the same cosines between role vectors.
    patterns: np.ndarray | None = None  # Each pair has a pattern vector, once it has been looked up.
    # For LRA, each pair has a pattern vector for each variant. Its own comes first.
    variants: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.members)

    @property
    def tuples(self) -> np.ndarray:
        return self.ids[self.members]

    def take(self, pairs: np.ndarray | slice) -> Self:
        by_pair = {name: getattr(self, name) for name in _BY_PAIR}
        return replace(self, **{name: rows[pairs] for name, rows in by_pair.items() if rows is not None})

    def looked_up(self, space: IndexedSpace, method: str) -> Self:
        """With the pattern vectors that the method compares."""
        if method != "lra":
            return self if self.patterns is not None else replace(self, patterns=space.fold_in(self.tuples))
        distinct, back = np.unique(self.tuples, axis=0, return_inverse=True)
        tuples = variants(space, distinct, space.phrase_counts)
        vectors = space.fold_in(tuples.reshape(-1, tuples.shape[2])).reshape(*tuples.shape[:2], -1)[back]
        return replace(self, patterns=vectors[:, 0], variants=vectors)

    def followed_by(self, others: "Profiles", entries: np.ndarray) -> "Profiles":
        """The one row of members here, followed by each of those entries of `others` in turn."""
        last = len(self.ids) + np.arange(len(entries))
        members = np.column_stack([np.tile(self.members, (len(entries), 1)), last])
        words, roles = (
            np.vstack([self.words, others.words[entries]]),
            np.vstack([self.roles, others.roles[entries]]),
        )
        return Profiles.of_vectors(members, np.append(self.ids, others.ids[entries]), words, roles)

    @classmethod
    def of_vectors(cls, members: np.ndarray, ids: np.ndarray, words: np.ndarray, roles: np.ndarray) -> Self:
        words, roles = unit(words, np.nan), unit(roles, np.nan)
        return cls(members, ids, words, roles, _ties(words, members), _ties(roles, members))

    @classmethod
    def of_ids(cls, space: IndexedSpace, tuples: np.ndarray) -> Self:
        ids, members = np.unique(tuples, return_inverse=True)
        rows = space.word_rows[ids]
        has_vector = rows[:, None] >= 0
        words, roles = space.vectors[rows] * has_vector, space.roles[rows] * has_vector
        return cls.of_vectors(members.reshape(tuples.shape), ids, words, roles)

    @classmethod
    def of_texts(cls, space: IndexedSpace, pairs: Sequence[Members]) -> Self:
        """A member of several words, all known, has their weighted sum for its vector, and no patterns."""
        entries: dict[str, int] = {}
        members = np.array([[entries.setdefault(text, len(entries)) for text in pair] for pair in pairs])
        texts = [
            text if text.lower() in space.corpus.words.index else text.replace("_", " ") for text in entries
        ]
        rows, bags = space.find(texts), space.bags(texts)
        is_word = rows[:, None] >= 0
        words, roles = space.vectors_for(rows)[rows] * is_word, space.roles[rows] * is_word
        if len(several := np.flatnonzero((bags.known > 1) & (bags.known == bags.total))):
            weights = bags.weighted(space.weights)[several]
            words[several], roles[several] = weights @ space.vectors, weights @ space.roles
        ids = np.where(rows >= 0, space.word_ids[rows], -1)
        # These are single words with no vector: rare words or stop words.
        for place in np.flatnonzero((rows < 0) & (bags.total <= 1)):
            known = space.corpus.words
            if len(keys := space.analyser.analyse([texts[place]], known.index).keys) == 1:
                ids[place] = known.find_all(keys)[0]
        return cls.of_vectors(members, ids, words, roles)

    def unknown(self, pairs: Sequence[Members]) -> list[list[str]]:
        """The members of each pair that have no vector."""
        lacking = np.isnan(self.words[:, 0])[self.members].tolist()
        return [
            [text for text, lacks in zip(pair, flags, strict=True) if lacks and text]
            for pair, flags in zip(pairs, lacking, strict=True)
        ]
