"""A word's uses as they were written, with their documents and positions."""

import numpy as np

from ..errors import SemspaceError, at_least, checks_keywords
from ..read.cells import shown_cell
from ..read.filters import Where
from ..spaces.retrieval.quotes import WIDTH
from ..spaces.space import Space
from ..steps.count.positions import passages_of
from ..steps.count.uses import documents_of
from ..tables.table import Table
from .lookup import Uses, allowed_documents, find_uses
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
    where: Where = None,
    match_case: bool = False,
) -> Table:
    """List a word's uses as they were written, in the order of the corpus.

    Parameters
    ----------
    space
        A space that holds its documents.
    word
        A word, a phrase, or a pattern such as nation* or liberty|freedom.
    n
        How many to list.
    start
        How many uses to pass over first.
    width
        Characters on each side.
    near
        Only passages that also hold this word or pattern.
    sense
        Only the uses that have this sense, by its number in `senses`.
    by
        Show this metadata column too.
    where
        Only the documents that meet a filter on metadata, such as party=Whig or "year>=1950".
    match_case
        Only the uses written with the same capitals, so that US is not us.

    Returns
    -------
    Table
        Each use with the text `before` and `after` it. `passage` and `position` (in words) count from 1
        within the document. For a pattern, the extra `matched` counts the words that it matched.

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
    allowed = allowed_documents(corpus, where, needs_any=False)
    uses = find_uses(corpus, word, match_case) if sense is None else _in_sense(space, word, sense, match_case)
    uses = uses.within(allowed)
    if near is not None:
        wanted = passages_of(corpus, find_uses(corpus, near, match_case).positions)
        uses = uses.take(np.isin(passages_of(corpus, uses.positions), wanted))
    documents, shown = documents_of(corpus, uses.positions), slice(start, start + n)
    columns = uses.quote(uses.positions[shown], width=width)
    if by is not None and cells is not None:
        name = f"{by}_column" if by in columns else by
        columns = {
            "id": columns["id"],
            name: [shown_cell(cells[document]) for document in documents[shown]],
        } | columns
    return Table(columns, occurrences=len(documents), documents=len(np.unique(documents)), **uses.extras())


def _in_sense(space: Space, word: str, sense: int, match_case: bool) -> Uses:
    found = find_senses(space, word, match_case)
    if sense not in range(1, len(found) + 1):
        held = "only sense 1" if len(found) == 1 else f"senses 1 to {len(found)}"
        raise SemspaceError(f"{word!r} has {held} in this space, so --sense cannot be {sense!r}")
    return found.uses.take(found.labels == sense - 1)
