"""A word's uses as they were written, with their documents and positions."""

import re
from functools import cache
from typing import Any

import numpy as np

from ..corpus import Corpus
from ..errors import at_least
from ..space import Space
from ..table import Table
from ..text.tokens import fold
from .uses import documents_of, passages_of, positions_of, terms_of

QUOTE = ("id", "passage", "position", "before", "match", "after")
WIDTH = 60
_SPACES = re.compile(r"\s+")


def concordance(
    space: Space,
    word: str,
    *,
    n: int = 20,
    start: int = 0,
    width: int = WIDTH,
    near: str | None = None,
    by: str | None = None,
) -> Table:
    """n uses of a word or phrase in corpus order, after the first `start`, with `width` characters a side.

    `near` keeps the passages that also hold another word, and `by` adds a metadata column. `passage` and
    `position` (in words) count from 1 within the document.
    """
    at_least(1, n=n)
    at_least(0, start=start, width=width)
    corpus = space.corpus
    cells = None if by is None else corpus.column(by)
    terms = terms_of(corpus, word)
    positions = positions_of(corpus, terms)
    if near is not None:
        wanted = passages_of(corpus, positions_of(corpus, terms_of(corpus, near)))
        positions = positions[np.isin(passages_of(corpus, positions), wanted)]
    documents, shown = documents_of(corpus, positions), slice(start, start + n)
    columns = quote(corpus, positions[shown], len(terms), width)
    if by is not None and cells is not None:
        name = f"{by}_column" if by in columns else by
        columns = {"id": columns["id"], name: [cells[document] for document in documents[shown]]} | columns
    return Table(columns, occurrences=len(positions), documents=len(np.unique(documents)))


def quote(corpus: Corpus, positions: np.ndarray, length: int = 1, width: int = WIDTH) -> dict[str, list[Any]]:
    """The `QUOTE` columns for the `length` tokens at each position."""

    @cache
    def source(passage: int) -> tuple[str, list[tuple[int, int]]]:
        text = corpus.passage_text(passage)
        return text, token_spans(corpus, text)

    rows = []
    for position, passage in zip(positions.tolist(), passages_of(corpus, positions).tolist(), strict=True):
        document = corpus.documents[passage]
        first, (text, spans) = int(corpus.first_passages[document]), source(passage)
        matched = spans[position - corpus.offsets[passage] :][:length] or [(0, 0)]
        begin, end = matched[0][0], matched[-1][1]
        where = corpus.ids[document], passage - first + 1, position - int(corpus.offsets[first]) + 1
        rows.append((*where, *_around(text, begin, end, width)))
    return {name: [row[place] for row in rows] for place, name in enumerate(QUOTE)}


def _around(text: str, begin: int, end: int, width: int) -> tuple[str, str, str]:
    """The text before, within and after a span, on one line and cut between words."""
    before = _SPACES.sub(" ", text[max(0, begin - 2 * width - 1) : begin]).lstrip()
    after = _SPACES.sub(" ", text[end : end + 2 * width + 1]).rstrip()
    if len(before) > width:
        before = before[-width - 1 :]
        before = before.partition(" ")[2] or before[1:]
    if len(after) > width:
        after = after[: width + 1].rpartition(" ")[0] or after[:width]
    return before, _SPACES.sub(" ", text[begin:end]), after


def token_spans(corpus: Corpus, text: str) -> list[tuple[int, int]]:
    """Where each of a passage's tokens stands in its text, whose case and spelling the tokens have lost."""
    if corpus.analyser.tokens != "words" and not corpus.analyser.phrases:
        return [token.span() for token in re.finditer("[^ \n]+", text)]
    folded, origins = text.lower(), np.arange(len(text) + 1)
    if not text.isascii():
        import regex

        letters = regex.findall(r"\X", text)
        folds = list(map(cache(fold), letters))
        starts = np.cumsum([0, *map(len, letters)])
        folded, origins = "".join(folds), np.repeat(starts, [*map(len, folds), 1])
    bounds, at = [], 0
    for form in map(fold, corpus.analyser.split(text, corpus.words.index)):
        begin = folded.find(form, at)
        begin, at = (at, at) if begin < 0 else (begin, begin + len(form))
        bounds += [begin, at]
    places = origins[bounds].tolist() if bounds else []
    return list(zip(places[::2], places[1::2], strict=True))
