"""The best few rows so far, as a heap in two arrays."""

import numpy as np

from ..._runtime.deferred import inner


@inner
def push(found: np.ndarray, scores: np.ndarray, row: int, score: float | np.float32) -> None:
    """Offer a row to a heap whose root is the worst kept: lowest score, then latest row."""
    if not (score > scores[0] or (score == scores[0] and row < found[0])):
        return
    at = 0
    while 2 * at + 1 < len(scores):
        child, other = 2 * at + 1, 2 * at + 2
        if other < len(scores) and (scores[other], -found[other]) < (scores[child], -found[child]):
            child = other
        if scores[child] > score or (scores[child] == score and found[child] < row):
            break
        found[at], scores[at] = found[child], scores[child]
        at = child
    found[at], scores[at] = row, score
