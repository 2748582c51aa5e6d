"""A document's text, a page of passages at a time."""

import math

from ..errors import warn, within
from ..read.cells import shown_cell
from ..spaces.space import Space
from ..tables.table import Table

PAGE_PASSAGES, PAGE_CHARACTERS = 40, 200_000


def document_page(space: Space, id: str, passage: int = 0, quote: str | None = None, page: int = 0) -> Table:
    """That `page`, or the one with the marked passage: `passage`, or else the first to hold `quote`.

    Passages and pages count from 1, and 0 names none.
    """
    corpus = space.corpus
    number = corpus.document(id)
    passages = range(*corpus.first_passages[number : number + 2])
    pages = math.ceil(len(passages) / PAGE_PASSAGES)
    within(0, len(passages), passage=passage)
    within(1, pages, page=page or None)
    if not passage and quote:
        texts = (" ".join(corpus.passage_text(each).split()) for each in passages)
        passage = next((place for place, text in enumerate(texts, 1) if quote in text), 0)
    page = page or max(passage - 1, 0) // PAGE_PASSAGES + 1
    shown = passages[(page - 1) * PAGE_PASSAGES :][:PAGE_PASSAGES]
    wholes = list(map(corpus.passage_text, shown))
    if max(map(len, wholes)) > PAGE_CHARACTERS:
        warn(f"only the first {PAGE_CHARACTERS:,} characters of a passage are shown")
    return Table(
        {
            "passage": [each - passages.start + 1 for each in shown],
            "text": [text[:PAGE_CHARACTERS] for text in wholes],
        },
        marked=passage,
        page=page,
        pages=pages,
        metadata={name: shown_cell(cells[number]) for name, cells in corpus.metadata.items()},
    )
