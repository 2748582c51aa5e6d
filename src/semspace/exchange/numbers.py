"""The kernel that reads lines of a key and its numbers."""

import numpy as np

from .._runtime.jit import kernel

_POWERS = 10.0 ** np.arange(-300, 301)
_SPACE, _TAB, _PLUS, _MINUS, _POINT, _ZERO, _E = b" \t+-.0e"


@kernel
def parse_rows(text: np.ndarray, ends: np.ndarray, vectors: np.ndarray, key_ends: np.ndarray) -> int:
    """Read each line's numbers from its end back, so that the key before them may hold spaces.

    Line i ends before `ends[i]`. Returns the first line that lacks a key and enough numbers, or -1.
    """
    for line in range(len(ends)):
        first, at = ends[line - 1] + 1 if line else 0, ends[line]
        for column in range(vectors.shape[1] - 1, -1, -1):
            while at > first and (text[at - 1] == _SPACE or text[at - 1] == _TAB):
                at -= 1
            stop = at
            while at > first and text[at - 1] != _SPACE and text[at - 1] != _TAB:
                at -= 1
            vectors[line, column] = _number(text, at, stop)
            if at == first or not np.isfinite(vectors[line, column]):
                return line
        key_ends[line] = at - 1
    return -1


@kernel
def _number(text: np.ndarray, at: int, stop: int) -> float:
    """A decimal such as -1.5e-3; NaN for anything else."""
    sign = -1.0 if text[at] == _MINUS else 1.0
    if text[at] == _MINUS or text[at] == _PLUS:
        at += 1
    whole, digits, scale, after_point = 0, 0, 0, 0
    while at < stop and text[at] | 32 != _E:
        digit = text[at] - _ZERO
        if 0 <= digit <= 9:
            digits += 1
            if whole < 10**17:
                whole, scale = 10 * whole + digit, scale - after_point
            else:
                scale += 1 - after_point
        elif text[at] == _POINT and not after_point:
            after_point = 1
        else:
            return np.nan
        at += 1
    if at < stop:
        negative = text[at + 1] == _MINUS
        at += 2 if negative or text[at + 1] == _PLUS else 1
        if at >= stop:
            return np.nan
        exponent = 0
        for place in range(at, stop):
            if not 0 <= text[place] - _ZERO <= 9:
                return np.nan
            exponent = min(10 * exponent + text[place] - _ZERO, 1000)
        scale += -exponent if negative else exponent
    return sign * whole * _POWERS[min(max(scale, -300), 300) + 300] if digits else np.nan
