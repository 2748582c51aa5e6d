"""Words' vectors as a rebuild on resampled documents would give them, without the rebuild.

With the weighted matrix A ≈ U S Vᵀ, a word is its row of A folded onto V. A resample changes the row, and
moves the basis too. To first order that amplifies the row's change along a dimension by λ / (λ − μ), where
λ = S² and μ is the eigenvalue of whatever discarded dimension the change comes from. `DISCARDED` stands for
those: it is fitted once, against full rebuilds of both models.

A refined space then draws a word towards its relatives and partners. That rests on the same uses as the
words' own cosine does, so it multiplies that cosine's error as much as the cosine.
"""

from dataclasses import fields
from typing import Any, Protocol

import numpy as np

from ..errors import SemspaceError
from ..spaces.space import Space
from ..steps.resampling import Draws
from ..steps.weighting import WEIGHTINGS

DISCARDED = 0.4  # A discarded dimension's eigenvalue is taken as this share of the last one that is kept.
MOST_ITEMS = 5000  # A word with more passages or uses than this is sampled.
CHANCE = 0.2  # About one random pair in a hundred has this cosine, and a lower one is not multiplied.


class Fold(Protocol):
    """Threads share it."""

    def vectors(self, row: int, uses: np.ndarray, passages: np.ndarray, draws: Draws) -> np.ndarray:
        """What its own counts give the word of that row, used at those positions in those passages.

        The first vector is for the corpus as it is, and the others are for the resamples.
        """


def recorded_settings(space: Space, kind: Any, **changes: Any) -> Any:
    """The settings that a space was built with, but for the `changes`."""
    settings = space.settings | changes
    return kind(**{field.name: settings[field.name] for field in fields(kind) if field.name in settings})


def eigenvalues(space: Space) -> np.ndarray:
    return np.square(space.array("singular_values"), dtype=np.float32)


def moved(space: Space, vector: np.ndarray, change: np.ndarray) -> np.ndarray:
    """A vector, and then itself in each resample. Only its turning is amplified, and not its length."""
    values = eigenvalues(space)
    turning = change - np.outer(change @ vector, vector) / (vector @ vector)
    amplified = space.divided(turning, 1 - DISCARDED * values[-1] / values)
    return np.vstack([vector, vector + change + amplified - turning])


def as_refined(cosines: np.ndarray, own: np.ndarray) -> np.ndarray:
    """A space's `cosines` in each resample, from those between the words' `Fold.vectors`.

    Errors are multiplied on Fisher's scale, on which a cosine near 1 has little room to move.
    """
    refined, own, least = (np.arctanh(np.clip(x, -1 + 1e-6, 1 - 1e-6)) for x in (cosines, own, CHANCE))
    gains = np.maximum(refined / np.maximum(own[0], least), 1)
    return np.asarray(np.tanh(refined + gains * (own[1:] - own[0])))


def check_replayable(space: Space) -> None:
    """Refuse a space whose weighting or reduction cannot be done again."""
    settings = space.settings
    if settings.get("reduction") != "svd" or settings.get("weighting") not in WEIGHTINGS:
        raise SemspaceError("intervals need a space built with --reduction svd and a named --weighting")
