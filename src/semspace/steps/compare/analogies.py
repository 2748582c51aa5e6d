"""a : b :: c : ?, by 3CosAdd (Mikolov et al. 2013) or 3CosMul (Levy & Goldberg 2014)."""

from collections.abc import Iterator

import numpy as np

from ..._runtime.workers import spans
from ...errors import choose
from .rows import Rows

CELLS = 1 << 25


def _add(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return b - a + c


def _multiply(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """On cosines moved to [0, 1], with ε = .001."""
    return (b + 1) * (c + 1) / (2 * a + np.float32(2.004))


METHODS = {"add": _add, "mul": _multiply}


def analogy_scores(candidates: Rows, triples: np.ndarray, method: str = "add") -> Iterator[np.ndarray]:
    """For each (a, b, c) of row numbers, every candidate's score as the answer; NaN for a, b and c.

    `candidates` must compare by cosine.
    """
    combine = choose("analogy method", method, METHODS)
    for part in spans(len(triples), max(1, CELLS // len(candidates))):
        words, places = np.unique(triples[part], return_inverse=True)
        cosines = candidates.scores(candidates.vectors[words])
        for triple, (a, b, c) in zip(triples[part], places.reshape(-1, 3), strict=True):
            scores = combine(cosines[a], cosines[b], cosines[c])
            scores[triple] = np.nan
            yield scores
