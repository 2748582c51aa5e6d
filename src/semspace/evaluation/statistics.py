"""Rank statistics and the bootstrap. SciPy's take longer to import than a whole evaluation takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


def ranks(values: ArrayLike) -> np.ndarray:
    """From 1 for the smallest. Equal values share the mean of their ranks."""
    return _ranks_of_levels(_levels(values))


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r over the pairs with no NaN; NaN for fewer than three, or if either side is constant."""
    a, b = _complete(x, y)
    if len(a) < 3 or a.min() == a.max() or b.min() == b.max():
        return np.nan
    a, b = a - a.mean(), b - b.mean()
    return float(np.clip(a @ b / np.sqrt((a @ a) * (b @ b)), -1, 1))


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """Spearman's ρ: `pearson` on the ranks of the pairs with no NaN."""
    a, b = _complete(x, y)
    return pearson(ranks(a), ranks(b))


def auc(positives: ArrayLike, negatives: ArrayLike) -> float:
    """The chance that a positive scores above a negative, ties counting half (Mann & Whitney 1947)."""
    (high,), (low,) = _complete(positives), _complete(negatives)
    if not len(high) or not len(low):
        return np.nan
    mean_rank = ranks(np.concatenate([high, low]))[: len(high)].mean()
    return float((mean_rank - (len(high) + 1) / 2) / len(low))


def mean(values: ArrayLike) -> float:
    """The mean of the values that are not NaN; NaN if there are none."""
    (present,) = _complete(values)
    return float(present.mean()) if len(present) else np.nan


def bootstrap(
    statistic: Callable[..., Any], *columns: ArrayLike, seed: int = 0, resamples: int = RESAMPLES
) -> tuple[float, float]:
    """The 95% percentile interval of `statistic(*columns)`, drawing rows with replacement (Efron 1979)."""
    arrays = [np.asarray(column) for column in columns]
    if statistic is spearman:  # Sort once, and not again for each draw.
        statistic, arrays = _spearman_of_levels, [_levels(column) for column in _complete(*arrays)]
    count, random = len(arrays[0]), np.random.default_rng(seed)
    if count < 2:
        return np.nan, np.nan
    draws = (random.integers(count, size=count) for _ in range(resamples))
    (values,) = _complete([statistic(*(array[rows] for array in arrays)) for rows in draws])
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    return float(low), float(high)


def estimate(statistic: Callable[..., Any], *columns: ArrayLike, seed: int = 0) -> dict[str, float]:
    """The statistic and its interval, as the cells `score`, `low` and `high` of a row."""
    low, high = bootstrap(statistic, *columns, seed=seed)
    return {"score": float(statistic(*map(np.asarray, columns))), "low": low, "high": high}


def _complete(*columns: ArrayLike) -> list[np.ndarray]:
    arrays = [np.asarray(column, np.float64) for column in columns]
    missing = np.isnan(sum(arrays))
    return [array[~missing] for array in arrays] if missing.any() else arrays


def _levels(values: ArrayLike) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _ranks_of_levels(levels: np.ndarray) -> np.ndarray:
    counts = np.bincount(levels)
    return (np.cumsum(counts) - (counts - 1) / 2)[levels]


def _spearman_of_levels(x: np.ndarray, y: np.ndarray) -> float:
    return pearson(_ranks_of_levels(x), _ranks_of_levels(y))
