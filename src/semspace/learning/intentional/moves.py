"""Batches of the moves that `kernels.apply` takes: rows of (word, object, word, object)."""

import numpy as np

from ...spaces.ranges import gather
from ..situations import Situations

MOST_COMPANIONS = 16


def toggles(pairs: np.ndarray) -> np.ndarray:
    """Add or remove each pair."""
    return np.column_stack([pairs, np.full((len(pairs), 2), -1)]).astype(np.int32)


def swaps(links: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Trade each link for each of the pairs that shares its word or its object."""
    moves = np.concatenate([_matching(links, pairs, side) for side in (0, 1)])
    return moves[(moves[:, :2] != moves[:, 2:]).any(axis=1)]


def exchanges(links: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Let two links trade objects, where both results are among the pairs."""
    moved = _matching(links, pairs, 0)  # Each row is a link, and the same word with another object.
    first, second = _join(moved[:, 3], links[:, 1])
    moves = np.column_stack([moved[first, :2], links[second]]).astype(np.int32)
    wanted = np.isin(keys(moves[:, [2, 1]]), keys(pairs))
    return moves[wanted & (moves[:, 0] < moves[:, 2]) & (moves[:, 1] != moves[:, 3])]


def companions(situations: Situations) -> np.ndarray:
    """The pairs of objects that are most often seen together, and more often than apart."""
    seen = (situations.seen() > 0).astype(np.int64)
    together, totals = (seen.T @ seen).tocoo(), seen.sum(axis=0)
    overlap = together.data / (totals[together.row] + totals[together.col] - together.data)
    close = np.flatnonzero((together.row < together.col) & (overlap > 0.5))
    closest = close[np.argsort(-overlap[close], kind="stable")[:MOST_COMPANIONS]]
    return np.column_stack([together.row, together.col])[closest]


def keys(pairs: np.ndarray) -> np.ndarray:
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]


def distinct(*batches: np.ndarray) -> np.ndarray:
    """The pairs of all the batches, once each."""
    pairs = np.concatenate(batches)
    return pairs[np.unique(keys(pairs), return_index=True)[1]]


def _matching(links: np.ndarray, pairs: np.ndarray, side: int) -> np.ndarray:
    first, second = _join(links[:, side], pairs[:, side])
    return np.column_stack([links[first], pairs[second]]).astype(np.int32)


def _join(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices (i, j) at which left[i] equals right[j]."""
    order = np.argsort(right, kind="stable")
    matches, offsets = gather(np.searchsorted(right[order], np.arange(left.max(initial=0) + 2)), left)
    return np.repeat(np.arange(len(left)), np.diff(offsets)), order[matches]
