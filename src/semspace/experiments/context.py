"""A word's meaning in a context that the user gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import at_least, counted, warn
from ..spaces.space import Space
from ..spaces.uses import REACH, WINDOW, ContextWords, leading, nearness
from ..steps.compare.measures import lengths, unit
from ..steps.sparse import Vectors
from ..tables.table import Table
from .cells import Cells
from .mentions import read_context

PULL = 3.0  # A context moves a word by at most this many times its length, so the word is never lost.
DECISIVE = 0.68  # A context whose words agree this well has the whole pull.
STEEPNESS = 5  # Below that, the pull falls by this power of the agreement.
FAINT = 0.01  # Words that weigh this much in all, a tenth of one telling word, count as half a context.


def in_context(space: Space, word: str, context: str) -> Vectors:
    """The vector of a word as a sentence or a passage colours it, for `similarity` and `neighbors`.

    The word is found in the context in any inflection, and moves towards the words around it. Rare, close
    and related words count most. A context of common words leaves the word nearly as it is.

    Parameters
    ----------
    space
        Any space with word vectors.
    word
        A word of the space.
    context
        The text that the word stands in. To choose one of several mentions, put it between <b> and </b>.

    Returns
    -------
    array
        A vector of the space's dimensions.

    Examples
    --------
    >>> import semspace
    >>> texts = ["the bank lends money", "money and loans", "the bank of a river", "a river with fish"]
    >>> space = semspace.build(texts * 5, dims=3)
    >>> muddy = semspace.in_context(space, "bank", "the fish of a river bank")
    >>> space.similarity(muddy, "fish") > space.similarity("bank", "fish")
    True
    """
    space.query(word)
    contexts = Cells(space, [context])
    if contexts.masses[0]:
        space.query(context)  # names the words that the space lacks
    else:
        warn(f"the context is empty or has no word of this space, so {word!r} is taken alone")
    return contextual(Cells(space, [word]), contexts)[0]


def neighbors_in_context(space: Space, word: str, context: str, n: int = 10, **options: Any) -> Table:
    """`Space.neighbors` of the sense that a context selects.

    The word's own forms are left out, since they blend the same senses and would lead every list.
    """
    at_least(1, n=n)
    moved, row = in_context(space, word, context), int(space.find([word])[0])
    forms = space.inflections.rows(row) if row >= 0 else []
    table = space.neighbors(moved, n + len(forms), **options)
    kept = np.flatnonzero(~np.isin(space.find(table["word"]), forms))[:n]
    return Table({name: [column[row] for row in kept] for name, column in table.to_dict().items()})


def tell_empty_contexts(*columns: Cells | None) -> None:
    """Warn of the rows in which any of these columns of contexts has nothing to go by."""
    empty = np.any([column.masses == 0 for column in columns if column is not None], axis=0)
    if empty.any():
        warn(
            f"in {empty.sum():,} of {counted(len(empty), 'row')} a context is empty or has no word of this "
            "space, so the word is taken alone"
        )


def contextual(words: Cells, contexts: Cells, rows: slice = slice(None)) -> Any:
    """`in_context` for some rows of two columns. A context that says nothing leaves its word as it is."""
    from scipy.sparse import csr_array

    space, own = words.space, words.vectors(rows)
    owners, around, near = _windows(
        space,
        [words.texts[place] for place in words.places[rows]],
        [contexts.texts[place] for place in contexts.places[rows]],
    )
    distinct, around = np.unique(around, return_inverse=True)
    table = ContextWords.of(space, distinct)
    weights = table.weigh(around, leading(space, own)[owners, None], near[:, None])[1]
    cells = weights.ravel(), (np.repeat(owners, 2 * REACH), around.ravel())
    weights = csr_array(cells, (own.shape[0], len(distinct)))
    if space.is_sparse:
        uses = weights @ unit(space.vectors[distinct])
    else:
        uses = weights @ table.directions(np.arange(len(distinct)))
        uses = np.pad(uses, ((0, 0), (0, space.dims - uses.shape[1])))
        if space.axes is not None:  # Uses are in the SVD's own axes, from which an update turns the vectors.
            uses = uses @ space.axes
    # Words that point the same way select a sense. The scattered words of a long passage move it less.
    agreement = lengths(uses) / (weights.sum(axis=1) + FAINT)
    pull = PULL * np.minimum(agreement / DECISIVE, 1) ** STEEPNESS
    moved = own + unit(uses) * (pull * lengths(own))[:, None]
    return moved.tocsr() if space.is_sparse else moved


def _windows(space: Space, words: Sequence[str], contexts: Sequence[str]) -> tuple[np.ndarray, ...]:
    """For each mention of a word: whose it is, the space's rows of the words around it, and their nearness.

    A context that does not mention its word is cut into windows in which all words are equally near.
    """
    owners, windows, near = [], [], []
    steps, even = np.delete(np.arange(2 * REACH + 1), REACH), nearness(np.full(2 * REACH, REACH // 4))
    for owner, (word, context) in enumerate(zip(words, contexts, strict=True)):
        own = space.analyser.analyse([word], space.words.index).keys
        keys, places = read_context(space, own, context)
        rows = space.words.find_all(keys)
        rows[[*places, *(place for place, key in enumerate(keys) if key in own)]] = -1
        if places:
            found = np.pad(rows, REACH, constant_values=-1)[np.array(places)[:, None] + steps]
        else:
            found = np.pad(rows, (0, 2 * REACH - len(rows) % (2 * REACH)), constant_values=-1)
            found = found.reshape(-1, 2 * REACH)
        owners += [owner] * len(found)
        windows.append(found)
        near += [WINDOW if places else even] * len(found)
    return np.array(owners), np.concatenate(windows), np.array(near)
