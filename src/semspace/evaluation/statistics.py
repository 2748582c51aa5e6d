"""Rank statistics and the bootstrap. SciPy's take longer to import than a whole evaluation takes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._runtime.workers import spans

RESAMPLES = 1000
_DRAWN_AT_ONCE = 1 << 13


def ranks(values: ArrayLike) -> np.ndarray:
    """From 1 for the smallest. Equal values share the mean of their ranks."""
    return np.asarray(_ranks_of_levels(_levels(values)[None])[0])


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r over the pairs with no NaN; NaN for fewer than three, or if either side is constant."""
    return float(_correlations(*_complete(x, y)))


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
        arrays = [_levels(column) for column in _complete(*arrays)]
    if len(arrays[0]) < 2:
        return np.nan, np.nan
    by_row = _BY_ROW.get(statistic)
    if by_row and any(np.isnan(array).any() for array in arrays):
        by_row = None
    found: list[Any] = []
    for draws in drawn_rows(len(arrays[0]), seed, resamples):
        if by_row:
            found.extend(by_row(*(array[draws] for array in arrays)))
        else:
            found.extend(statistic(*(array[rows] for array in arrays)) for rows in draws)
    return central(found)


def drawn_rows(count: int, seed: int, resamples: int = RESAMPLES) -> Iterator[np.ndarray]:
    """The rows of each resample of so many, a few resamples at a time."""
    random = np.random.default_rng(seed)
    for batch in spans(resamples, max(1, _DRAWN_AT_ONCE // count)):
        yield random.integers(count, size=(batch.stop - batch.start, count))


def central(found: ArrayLike) -> tuple[float, float]:
    """The ends of the central 95% of the values that are not NaN."""
    (values,) = _complete(found)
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
    """Within each row."""
    width = int(levels.max(initial=0)) + 1
    cells = levels + width * np.arange(len(levels))[:, None] if len(levels) > 1 else levels
    counts = np.bincount(cells.ravel(), minlength=width * len(levels)).reshape(-1, width)
    return np.asarray((np.cumsum(counts, axis=1) - (counts - 1) / 2).take(cells))


def _correlations(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Pearson's r along the last axis."""
    if a.shape[-1] < 3:
        return np.full(a.shape[:-1], np.nan)
    a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
    varies = (a.min(axis=-1) < a.max(axis=-1)) & (b.min(axis=-1) < b.max(axis=-1))
    a, b = a - a.mean(axis=-1, keepdims=True), b - b.mean(axis=-1, keepdims=True)
    squares = np.where(varies, np.vecdot(a, a) * np.vecdot(b, b), np.nan)
    return np.asarray(np.clip(np.vecdot(a, b) / np.sqrt(squares), -1, 1))


# These give a statistic for each row of draws at once. A call for each draw would take most of the time.
_BY_ROW: dict[Callable[..., Any], Callable[..., np.ndarray]] = {
    mean: lambda values: values.mean(axis=1, dtype=np.float64),
    pearson: _correlations,
    spearman: lambda x, y: _correlations(_ranks_of_levels(x), _ranks_of_levels(y)),
}
