"""The uses on which change is measured: a like number for each word in each group, without reprints."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Self

import numpy as np

from ..._runtime.progress import Progress, silent, tracked
from ..._runtime.tally import run_starts
from ...corpus.corpus import Corpus
from ...spaces.ranges import gather
from ...steps.count.passages import word_rows
from ...steps.count.positions import passages_of
from ..periods import FEWEST_DOCUMENTS, Grouping

# Two groups give this many uses each. More groups give more pairs to average, so each gives fewer.
MOST_USES = 600
FEWEST_KEPT = 100  # A sample keeps this many uses in each group, however many groups there are.
# A repeated passage of this many words is a reprint. A shorter one may recur by chance or as a formula.
REPRINT = 40


def _cells(
    corpus: Corpus, grouping: Grouping, words: np.ndarray, stage: str, progress: Progress
) -> Iterator[tuple[int, np.ndarray]]:
    """Each block's first position, and its tokens' cells in a table of (other, *words) x (none, *groups)."""
    rows = (word_rows(words, len(corpus.words)).astype(np.int64) + 1) * (len(grouping) + 1)
    blocks = corpus.blocks()
    for block in tracked(blocks, stage, len(blocks), progress):
        groups = np.repeat(grouping.labels[corpus.documents[block.passages]] + 1, np.diff(block.offsets))
        yield corpus.offsets[block.passages.start], rows.take(np.asarray(block.tokens)) + groups


def group_counts(
    corpus: Corpus, grouping: Grouping, words: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """words x groups"""
    counts = np.zeros((len(words) + 1, len(grouping) + 1), np.int64)
    for _, cells in _cells(corpus, grouping, words, "counting words", progress):
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
    return counts[1:, 1:]


def reprints(corpus: Corpus, grouping: Grouping, passages: np.ndarray) -> np.ndarray:
    """For each passage, whether it is long and repeats an earlier one of these `passages` in its group."""
    tokens, long = np.asarray(corpus.tokens), passages[np.diff(corpus.offsets)[passages] >= REPRINT]
    spans = map(slice, corpus.offsets[long].tolist(), corpus.offsets[long + 1].tolist())
    digests = np.array([hash(tokens[span].tobytes()) for span in spans], np.int64)
    firsts = np.unique(digests ^ grouping.labels[corpus.documents[long]], return_index=True)[1]
    is_reprint = np.zeros(corpus.passages, bool)
    is_reprint[np.delete(long, firsts)] = True
    return is_reprint


@dataclass(frozen=True)
class Draw:
    """Uses in order of word, then group, then place. A cell is a word in a group.

    Cell c is the word `words[c]` in the group `groups[c]`, and has the uses from `starts[c]`.
    """

    positions: np.ndarray
    documents: np.ndarray
    starts: np.ndarray
    words: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        grouping: Grouping,
        words: np.ndarray,
        counts: np.ndarray,
        is_reprint: np.ndarray,
        seed: int,
        progress: Progress = silent,
    ) -> Self:
        """A word's uses are the same whichever other `words` are drawn. `counts` are their `group_counts`."""
        wanted, rng = max(MOST_USES / comb(len(grouping), 2), FEWEST_KEPT), np.random.default_rng(seed)
        chances = np.pad(wanted / np.maximum(counts, 1), (1, 0)).astype(np.float32)
        drawn = []
        for first, cells in _cells(corpus, grouping, words, "sampling uses", progress):
            kept = np.flatnonzero(rng.random(len(cells), np.float32) < chances.take(cells))
            passages = passages_of(corpus, first + kept)
            kept, passages = kept[~is_reprint[passages]], passages[~is_reprint[passages]]
            drawn.append((cells[kept], first + kept, corpus.documents[passages]))
        cells, positions, documents = map(np.concatenate, zip(*drawn, strict=True))
        # Sorting plain numbers is several times as fast as a stable argsort.
        cells, order = np.divmod(np.sort(cells * len(cells) + np.arange(len(cells))), max(len(cells), 1))
        starts = run_starts(cells) if len(cells) else np.zeros(1, np.int64)
        rows, groups = np.divmod(cells[starts[:-1]], len(grouping) + 1)
        return cls(positions[order], documents[order], starts, words[rows - 1], groups - 1)

    def take(self, cells: np.ndarray) -> "Draw":
        """Only the cells with those numbers."""
        uses, starts = gather(self.starts, cells)
        return Draw(self.positions[uses], self.documents[uses], starts, self.words[cells], self.groups[cells])

    def take_words(self, numbers: np.ndarray) -> "Draw":
        """Only some words, which are numbered from 0 in their order here."""
        return self.take(gather(self.first_cells, numbers)[0])

    @cached_property
    def first_cells(self) -> np.ndarray:
        """Where each word's cells start, and then where the last ends."""
        return run_starts(self.words)

    @cached_property
    def rows(self) -> np.ndarray:
        """Where the uses of each word in each document start, and then where the last ends."""
        is_first = np.ones(len(self.documents) + 1, bool)
        is_first[1:-1] = self.documents[1:] != self.documents[:-1]
        is_first[self.starts] = True
        return np.flatnonzero(is_first)

    @cached_property
    def first_rows(self) -> np.ndarray:
        """Where each cell's rows start, and then where the last ends."""
        return np.searchsorted(self.rows, self.starts)

    def testable(self, min_count: int) -> "Draw":
        """Without a word's groups of few documents, and without the words that are then left with little."""
        enough = np.diff(self.first_rows) >= FEWEST_DOCUMENTS
        groups, uses = np.bincount(self.words, enough), np.bincount(self.words, enough * np.diff(self.starts))
        return self.take(np.flatnonzero(enough & ((groups >= 2) & (uses >= min_count))[self.words]))
