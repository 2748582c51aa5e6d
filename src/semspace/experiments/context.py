"""A word's meaning in its context."""

from typing import Any

import numpy as np

from ..errors import at_least
from ..spaces.space import Space
from ..steps.compare.measures import paired, unit
from ..tables.table import Table
from .cells import Cells

OWN_SHARE = 0.25  # any more, and a word's commonest sense outweighs the one that its context selects


def in_context(space: Space, word: str, context: str) -> Any:
    """The vector of a word as a sentence or a passage colours it, for `similarity` and `neighbors`.

    It is the context's direction plus a quarter of the word's. Each word of the context counts by its usual
    weight times its cosine with the word, so that those that select a sense outweigh the rest (after Kintsch
    2001).
    """
    space.query(word)
    space.query(context)
    return contextual(Cells(space, [word]), Cells(space, [context]))[0]


def neighbors_in_context(space: Space, word: str, context: str, n: int = 10, **options: Any) -> Table:
    """`Space.neighbors` of a word in its context, without the word itself."""
    at_least(1, n=n)
    table = space.neighbors(in_context(space, word, context), n + 1, **options)
    kept = np.flatnonzero(space.find(table["word"]) != space.find([word])[0])[:n]
    return Table({name: [column[row] for row in kept] for name, column in table.to_dict().items()})


def contextual(words: Cells, contexts: Cells, rows: slice = slice(None)) -> Any:
    """`in_context` for some rows of two columns. A context that says nothing leaves its word as it is."""
    space, own = words.space, words.vectors(rows)
    weights = contexts.weights[contexts.places[rows]]
    weights = (weights - weights.multiply(words.weights[words.places[rows]] != 0)).tocsr()
    owners = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
    for start in range(0, len(owners), 1 << 14):
        part = slice(start, start + (1 << 14))
        cosines = paired(own[owners[part]], space.vectors[weights.indices[part]])
        weights.data[part] *= np.fmax(cosines, 0)
    return OWN_SHARE * unit(own) + unit(weights @ space.vectors)
