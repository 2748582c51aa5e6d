"""The close pairs among all of a space's words."""

from ..errors import SemspaceError, checks_keywords, refuse_unused
from ..tables.table import Table
from .space import Space

MOST_PAIRS = 20_000_000


@checks_keywords
def pairs(space: Space, *, threshold: float | None = None, n: int = 10, measure: str = "cosine") -> Table:
    """List every word's nearest neighbours, or all pairs of words above a similarity.

    Parameters
    ----------
    space
        Any space with word vectors.
    threshold
        List each pair that is at least this similar, or at most this distant.
    n
        How many neighbours to list for each word, where no `threshold` is given.
    measure
        cosine, dot, euclidean, jaccard or jensen-shannon. The last two need vectors with no negative values.

    Returns
    -------
    Table
        The columns `query`, `rank`, `word` and `similarity`; with a threshold, `a`, `b` and `similarity`.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.9, 0.3], "car": [0, 1]})
    >>> [(row.a, row.b) for row in semspace.pairs(space, threshold=0.9)]
    [('cat', 'dog')]
    """
    if threshold is None:
        return space.neighbors(space.words.names, n, measure=measure)
    refuse_unused(pairs, "with --threshold", n=n)
    columns: dict[str, list[object]] = {}
    for batch in space.pairs_above(threshold, measure=measure):
        for name, cells in batch.to_dict().items():
            columns.setdefault(name, []).extend(cells)
        if len(columns["a"]) > MOST_PAIRS:
            raise SemspaceError(
                f"over {MOST_PAIRS:,} pairs pass; use a stricter --threshold, or pairs_above in Python"
            )
    return Table(columns)
