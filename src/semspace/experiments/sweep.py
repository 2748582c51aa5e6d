"""A test's score at each number of dimensions, from one SVD."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._runtime.progress import Progress, silent, tracked
from ..errors import SemspaceError, at_least, warn
from ..evaluation import WordTest, read_test
from ..spaces.space import Space
from ..tables.table import Table

STEPS = (2, 5, 10, 20, 50, 100, 150, 200, 300, 400, 500, 600, 800, 1000, 1500, 2000)
UNREDUCED = 600  # dimensions taken from an unreduced space, unless more are named


def sweep(
    space: Space,
    *tests: Any,
    dims: Sequence[int] | None = None,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Any,
) -> Table:
    """Each test's score, with its 95% interval, on the space's first k dimensions for each k in `dims`.

    A test is ratings, multiple choice or analogies, as `evaluate` takes them; `reading` holds its options,
    such as `a`, `b` and `rating`. The extra `best_dims` has the highest mean score. Vectors that did not come
    from an SVD are put through one.
    """
    if not tests:
        raise SemspaceError("name a test to score: ratings, multiple choice or analogies")
    if not space.dims:
        raise SemspaceError("this space has no dimensions to sweep; build it without --keyword-only")
    at_least(0, seed=seed)
    dims = [] if dims is None else list(map(int, dims))
    at_least(1, dims=min(dims, default=1))
    read = [test if isinstance(test, WordTest) else read_test(test, **reading) for test in tests]
    if dims and max(dims) > space.dims:
        raise SemspaceError(
            f"this space has {space.dims} dimensions; to sweep up to {max(dims)}, build it with --dims "
            f"{max(dims)}"
        )
    remedy = "name more with --dims" if space.is_sparse else "build with more --dims"
    space = _ordered(space, max(dims) if dims else UNREDUCED if space.is_sparse else space.dims)
    steps = sorted({min(k, space.dims) for k in dims or (*STEPS, space.dims)})
    rows = []
    for k in tracked(steps, "scoring", len(steps), progress):
        cut = space.truncated(k)
        rows += [{"dims": k, **test.summary(cut, seed=seed).rows[0]} for test in read]
    table = Table.from_rows(rows)
    scores = np.array(table["score"], float).reshape(len(steps), len(read))
    scored = ~np.isnan(scores).all(axis=0)
    if not scored.any():
        raise SemspaceError(f"the space covers too few items of {read[0].name} to score it")
    table.extras["best_dims"] = steps[
        int(np.nan_to_num(scores[:, scored].mean(axis=1), nan=-np.inf).argmax())
    ]
    if table.extras["best_dims"] == space.dims and len(steps) > 1:
        warn(f"the best score is at the last of {space.dims} dimensions; to look further, {remedy}")
    return table


def _ordered(space: Space, dims: int) -> Space:
    """The space with its dimensions in order of singular value. With all of them, no cosine changes."""
    if space.singular_values is not None:
        return space
    from ..steps.reduction.svd import svd

    if space.is_sparse:
        left, s, _ = svd(space.vectors, min(dims, *space.vectors.shape))
        vectors = left * s
    else:
        squares, axes = np.linalg.eigh((space.vectors.T @ space.vectors).astype(np.float64))
        kept = np.flatnonzero(squares > 1e-7 * squares[-1])[::-1]
        vectors, s = space.vectors @ axes[:, kept].astype(np.float32), np.sqrt(squares[kept])
    arrays = {name: array for name, array in space.arrays.items() if not name.startswith("vectors")}
    return Space(space.manifest, arrays | {"vectors": vectors, "singular_values": s, "exponent": np.ones(1)})
