"""A word's uses as they were written, with their documents and positions."""

import numpy as np

from ..errors import SemspaceError, at_least, checks_keywords
from ..read.cells import shown_cell
from ..spaces.retrieval.quotes import WIDTH, quote
from ..spaces.space import Space
from ..steps.count.positions import passages_of
from ..steps.count.uses import documents_of, positions_of, terms_of
from ..tables.table import Table
from .sense_labels import find_senses


@checks_keywords
def concordance(
    space: Space,
    word: str,
    *,
    n: int = 20,
    start: int = 0,
    width: int = WIDTH,
    near: str | None = None,
    sense: int | None = None,
    by: str | None = None,
) -> Table:
    """List a word's uses as they were written, in the order of the corpus.

    Parameters
    ----------
    space
        A space that holds its documents.
    word
        A word or a phrase.
    n
        How many to list.
    start
        How many uses to pass over first.
    width
        Characters on each side.
    near
        Only passages that also hold this word.
    sense
        Only the uses that have this sense, by its number in `senses`.
    by
        Show this metadata column too.

    Returns
    -------
    Table
        Each use with the text `before` and `after` it. `passage` and `position` (in words) count from 1
        within the document.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> space = semspace.build(texts, dims=2)
    >>> semspace.concordance(space, "nurse")["id"]
    ['1', '2']
    """
    at_least(1, n=n)
    at_least(0, start=start, width=width)
    corpus = space.corpus
    cells = None if by is None else corpus.column(by)
    terms = terms_of(corpus, word)
    positions = positions_of(corpus, terms) if sense is None else _positions_in_sense(space, word, sense)
    if near is not None:
        wanted = passages_of(corpus, positions_of(corpus, terms_of(corpus, near)))
        positions = positions[np.isin(passages_of(corpus, positions), wanted)]
    documents, shown = documents_of(corpus, positions), slice(start, start + n)
    columns = quote(corpus, positions[shown], len(terms), width)
    if by is not None and cells is not None:
        name = f"{by}_column" if by in columns else by
        columns = {
            "id": columns["id"],
            name: [shown_cell(cells[document]) for document in documents[shown]],
        } | columns
    return Table(columns, occurrences=len(positions), documents=len(np.unique(documents)))


def _positions_in_sense(space: Space, word: str, sense: int) -> np.ndarray:
    found = find_senses(space, word)
    if sense not in range(1, len(found) + 1):
        held = "only sense 1" if len(found) == 1 else f"senses 1 to {len(found)}"
        raise SemspaceError(f"{word!r} has {held} in this space, so --sense cannot be {sense!r}")
    return found.positions[found.labels == sense - 1]
