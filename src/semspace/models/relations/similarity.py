"""Relational similarity: how alike A:B and C:D are, by each kind of evidence and by all together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...errors import choose
from .profiles import Profiles

INGREDIENTS = ("patterns", "offsets", "words", "roles")
METHODS = ("combined", "lra", *INGREDIENTS)
# Patterns always decide at least this share of a score, even where the words are interchangeable.
LEAST_DOUBT = 0.05
_ROUNDING = 1e-5


def check_method(method: str) -> None:
    choose("method", method, dict.fromkeys(METHODS))


def mean_of_present(values: np.ndarray, axis: int) -> np.ndarray:
    """The mean of the values that are not NaN; NaN, without NumPy's warning, where all are."""
    counts = np.sum(~np.isnan(values), axis=axis, dtype=np.float32)
    return np.asarray(np.nansum(values, axis=axis) / np.where(counts > 0, counts, np.nan))


@dataclass
class Comparison:
    """Each pair of `first` against its partner in `second`; with `grid`, against all (first x second).

    Every score is NaN where its evidence is missing.
    """

    first: Profiles
    second: Profiles
    grid: bool = False

    def _beside(self, values: np.ndarray) -> np.ndarray:
        """Values for `first`, shaped to meet those for `second`."""
        return values[:, None] if self.grid else values

    def _cosines(self, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """size x size x pairs: between the vectors of one pair's members and the other's."""
        ours = ours[self.first.members]
        if not self.grid:
            return np.moveaxis(ours @ theirs[self.second.members].mT, 0, -1)
        by_entry = np.tensordot(ours, theirs, (2, 1))
        return by_entry.take(self.second.members.T, axis=2).transpose(1, 2, 0, 3)

    @cached_property
    def _word_cosines(self) -> np.ndarray:
        return self._cosines(self.first.words, self.second.words)

    @cached_property
    def words(self) -> np.ndarray:
        """The mean of cos(A, C) and cos(B, D)."""
        return np.asarray(np.trace(self._word_cosines) / len(self._word_cosines))

    @cached_property
    def _role_cosines(self) -> np.ndarray:
        return self._cosines(self.first.roles, self.second.roles)

    @cached_property
    def roles(self) -> np.ndarray:
        """The lower of cos(A, C) and cos(B, D) for role vectors: both words must play like parts."""
        cosines = self._role_cosines
        return np.asarray(np.minimum.reduce([cosines[place, place] for place in range(len(cosines))]))

    def _offsets(self, cosines: np.ndarray, our_ties: np.ndarray, their_ties: np.ndarray) -> np.ndarray:
        product = np.trace(np.diff(np.diff(cosines, axis=0), axis=1))
        squares = (np.sum(2 - 2 * ties, axis=1) for ties in (our_ties, their_ties))
        ours, theirs = (np.sqrt(np.where(each > _ROUNDING, each, np.nan)) for each in squares)
        return np.asarray(product / (self._beside(ours) * theirs))

    @cached_property
    def offsets(self) -> np.ndarray:
        """cos(B − A, D − C), averaged over word and role vectors. A tuple's steps are set end to end."""
        by_words = self._offsets(self._word_cosines, self.first.ties, self.second.ties)
        by_roles = self._offsets(self._role_cosines, self.first.role_ties, self.second.role_ties)
        return mean_of_present(np.stack([by_words, by_roles]), 0)

    @cached_property
    def patterns(self) -> np.ndarray:
        """The cosine of the pairs' pattern vectors."""
        ours, theirs = self.first.patterns, self.second.patterns
        assert ours is not None and theirs is not None
        return np.asarray(ours @ theirs.T if self.grid else np.vecdot(ours, theirs))

    @cached_property
    def lra(self) -> np.ndarray:
        """The mean of those cosines among the pairs' variants that reach the originals' (Turney 2006)."""
        assert self.first.variants is not None
        assert self.second.variants is not None
        cosines = self._beside(self.first.variants) @ self.second.variants.mT
        cosines = cosines.reshape(*cosines.shape[:-2], -1)
        return mean_of_present(np.where(cosines < cosines[..., :1], np.nan, cosines), -1)

    @cached_property
    def combined(self) -> np.ndarray:
        """1 − (1 − v) (1 − patterns²) (1 − √(cos(A, B) cos(C, D)) / 4), for v the mean of the other three.

        A faint likeness of wording counts for little, and the same wording settles the matter. Pairs whose
        words are related at all have that in common. In those two factors a negative cosine counts as 0.
        Without word vectors it is the patterns alone.
        """
        by_vectors = mean_of_present(np.stack([self.offsets, self.words, self.roles]), 0)
        ours, theirs = (np.sqrt(np.maximum(each.ties.mean(axis=1), 0)) for each in (self.first, self.second))
        doubt = np.maximum(1 - by_vectors, LEAST_DOUBT * ~np.isnan(self.patterns), dtype=np.float32)
        doubt *= (1 - np.fmax(self.patterns, 0) ** 2) * (1 - self._beside(ours) * theirs / 4)
        return np.where(np.isnan(self.words), self.patterns, 1 - doubt)

    def score(self, method: str) -> np.ndarray:
        return np.clip(getattr(self, method), -1, 1).astype(np.float32, copy=False)

    def evidence(self, method: str) -> list[str | None]:
        """What each score rests on, such as "offsets+words+roles"; in a grid, over all of `first`."""
        names = {"combined": INGREDIENTS, "lra": ("patterns", "variants")}.get(method, (method,))
        is_scored = ~np.isnan(self.score(method))
        codes = np.zeros(len(self.second), int)
        for bit, name in enumerate(names):
            has = is_scored & (self._has_variants() if name == "variants" else ~np.isnan(getattr(self, name)))
            codes |= (has.any(axis=0) if self.grid else has) << bit
        texts = [
            "+".join(name for bit, name in enumerate(names) if code >> bit & 1) or None
            for code in range(1 << len(names))
        ]
        return [texts[code] for code in codes.tolist()]

    def _has_variants(self) -> np.ndarray:
        return ~(np.abs(self.lra - self.patterns) < _ROUNDING)
