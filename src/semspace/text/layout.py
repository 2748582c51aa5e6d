"""Where paragraphs end, told for each document from the shape of its lines.

A document is wrapped prose if many lines stop in mid-sentence at one margin, and its sentences end anywhere
but there. Verse fails the test by its capitals or by its stops at the margin, and a list by its ragged or
missing margin. Every array here has an entry for each line, and a paragraph's end is marked on its last line.
"""

from typing import NamedTuple

import numpy as np

from .lines import Lines

LONG_PARAGRAPH = 10_000  # bytes; with no unit named, a longer run of lines that is not prose is split at them
NARROWEST, WIDEST = 18, 250  # characters in a line of wrapped prose
_NEAR, _BEYOND = 0.85, 1.25  # of the usual width: proportional type leaves a ragged count of characters
_LINES_A_SENTENCE = 40  # at most, in prose
_DOUBLE_SPACED = 20  # sentences must run over this many blank lines before those are taken as spacing


class Layout(NamedTuple):
    """Whether each line ends a paragraph, is of wrapped prose, and is a passage for want of blank lines."""

    ends: np.ndarray
    is_wrapped: np.ndarray
    is_split_off: np.ndarray


class _Groups:
    """Sums and quantiles over runs of lines, handed back to each line of the run."""

    def __init__(self, ends: np.ndarray) -> None:
        self._numbers = np.cumsum(ends) - ends
        self._starts = np.flatnonzero(_previous(ends))

    def sum(self, values: np.ndarray) -> np.ndarray:
        if len(self._starts) == 1:
            return np.broadcast_to(values.sum(), len(values))
        return np.add.reduceat(values, self._starts, dtype=np.int64)[self._numbers]

    def quantile(self, values: np.ndarray, among: np.ndarray, share: float) -> np.ndarray:
        """Of the values `among` the run, or 0 if it has none."""
        numbers = self._numbers[among]
        ranked = np.sort(numbers << 32 | values[among]) & 0xFFFFFFFF
        counts = np.bincount(numbers, minlength=len(self._starts))
        places = np.cumsum(counts) - counts + (share * (counts - 1) + 0.5).astype(np.int64)
        return np.append(ranked, 0)[np.where(counts > 0, places, -1)][self._numbers]


def _next(values: np.ndarray) -> np.ndarray:
    return np.roll(values, -1)


def _previous(values: np.ndarray) -> np.ndarray:
    return np.roll(values, 1)


def find_layout(lines: Lines, is_prose: bool, splits_long: bool) -> Layout:
    """Unless `is_prose`, only blank lines end paragraphs. With `splits_long`, `LONG_PARAGRAPH` applies."""
    ends = lines.before_blank | lines.is_last
    is_wrapped = is_split_off = is_joined = np.zeros(len(ends), bool)
    if ends.all() and (not is_prose or lines.starts_lower.sum() < _DOUBLE_SPACED):
        return Layout(ends, is_wrapped, is_split_off)
    documents, blocks = _Groups(lines.is_last), _Groups(ends)
    if is_prose:
        is_joined = lines.ends_hyphen & _next(lines.starts_lower) & (lines.width >= NARROWEST)
        by_line = _has_paragraph_a_line(lines, documents, blocks, ends)
        prose = _Prose(lines, documents)
        is_wrapped = prose.is_wrapped()
        is_split_off = by_line & ~is_wrapped & (blocks.sum(~ends & ~is_joined) > 0)
        ends = ends | (is_split_off & ~is_joined)
        if is_wrapped.any():
            ends = np.where(is_wrapped, prose.paragraph_ends(), ends)
    if splits_long:
        paragraphs = _Groups(ends)
        is_long = paragraphs.sum(lines.spans[:, 1] - lines.spans[:, 0]) > LONG_PARAGRAPH
        is_split_off = is_split_off | is_long & ~is_wrapped & (paragraphs.sum(~ends & ~is_joined) > 0)
        ends = ends | (is_split_off & ~is_joined)
    return Layout(ends, is_wrapped, is_split_off)


def _has_paragraph_a_line(lines: Lines, documents: _Groups, blocks: _Groups, ends: np.ndarray) -> np.ndarray:
    """Whether the lines between two blank ones are paragraphs.

    They are if they mostly close sentences, and either hold several or have no blank line in their document.
    A document that parts most of its paragraphs by blank lines is taken at its word.
    """
    widths = lines.width * ~ends
    mostly_closed = 2 * blocks.sum(widths * lines.ends_sentence) > blocks.sum(widths)
    hold_several = blocks.sum(lines.inner_stops - 1) >= 0
    are_wide = blocks.sum(lines.width > WIDEST) > 0
    has_no_blank = documents.sum(lines.before_blank) == 0
    by_line = (mostly_closed & (hold_several | has_no_blank)) | (are_wide & hold_several)
    return np.asarray(by_line & (documents.sum(by_line & ~ends) >= documents.sum(lines.before_blank)))


class _Prose:
    """The lines as wrapped prose would have them."""

    def __init__(self, lines: Lines, documents: _Groups) -> None:
        self._lines, self._documents = lines, documents
        runs_on = lines.ends_word & _next(lines.starts_plain) & ~lines.is_last
        runs_on &= (lines.width >= NARROWEST) & (lines.width <= WIDEST)
        over_blanks = documents.sum(runs_on & lines.before_blank & _next(lines.starts_lower))
        self._is_double_spaced = (over_blanks >= _DOUBLE_SPACED) & (2 * over_blanks > documents.sum(runs_on))
        self._before_blank = lines.before_blank & ~self._is_double_spaced
        self._runs_on = runs_on & ~self._before_blank
        self._usual = documents.quantile(lines.width, self._runs_on, 0.5)
        self._reach = lines.width + 1 + _next(lines.first_word)  # had the next word stayed on the line

    def is_wrapped(self) -> np.ndarray:
        lines, total, runs_on = self._lines, self._documents.sum, self._runs_on
        often_runs_on = total(lines.width * runs_on) > 0.25 * total(lines.width * ~lines.is_last)
        if not often_runs_on.any():
            return often_runs_on
        near, is_beyond = _NEAR * self._usual, lines.width > _BEYOND * self._usual
        count, stops = total(np.ones(len(runs_on), bool)), total(lines.inner_stops + lines.ends_sentence)
        stops_at_margin = total(lines.ends_sentence & (lines.width >= near) & ~lines.is_last)
        return np.asarray(
            often_runs_on
            & (total(runs_on & (self._reach >= near) & ~is_beyond) >= 0.7 * total(runs_on))
            & (total(is_beyond) <= 0.2 * count)
            & (stops * _LINES_A_SENTENCE >= count)
            & (2 * stops_at_margin <= stops)
        )

    def paragraph_ends(self) -> np.ndarray:
        """By the document's own sign: blank lines, else indents, else lines that had room for more."""
        lines, documents, total = self._lines, self._documents, self._documents.sum
        widest = documents.quantile(lines.width, np.ones(len(lines.width), bool), 1)
        margin = np.minimum(documents.quantile(self._reach, self._runs_on, 0.02), widest + 1)
        has_room = (self._reach < margin) & ~lines.is_last
        falls_short = has_room & (self._reach < _NEAR * margin)
        # A page may end in the middle of a sentence, and leave a blank line, an indent or its number there.
        goes_on = _next(lines.starts_lower) & ~lines.ends_sentence
        closes = has_room & lines.ends_sentence
        may_open = _previous(lines.ends_sentence | falls_short | lines.is_last | lines.before_blank)
        is_heading = may_open & falls_short & ~goes_on & ~lines.ends_hyphen

        usual_indent = documents.quantile(_next(lines.indent), self._runs_on, 0.5)
        before_indent = (_next(lines.indent) > usual_indent) & ~goes_on
        before_indent &= lines.ends_sentence | has_room | (lines.indent <= usual_indent) & ~lines.ends_word
        before_blank = self._before_blank & ~(goes_on & (~falls_short | lines.ends_hyphen))

        by_blanks = 2 * total(closes & before_blank) > total(closes)
        by_indents = 2 * total(closes & before_indent) > total(closes)
        unmarked = (closes | is_heading) & ~by_indents
        ends = before_blank | ((before_indent | unmarked) & ~by_blanks)
        in_sentence = lines.is_number & _previous(~lines.ends_sentence & ~falls_short & ~lines.is_last)
        return np.asarray(lines.is_last | (ends & ~in_sentence & ~_next(in_sentence)))
