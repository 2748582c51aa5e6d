"""The text around a token as it was written. A position counts tokens over the corpus."""

import re
from functools import cache
from typing import Any

import numpy as np

from ...corpus.corpus import Corpus
from ...steps.count.positions import passages_of
from ...text.tokens import fold

QUOTE = ("id", "passage", "position", "before", "match", "after")
WIDTH = 60
_SPACES = re.compile(r"\s+")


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
