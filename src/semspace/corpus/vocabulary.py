"""One numbering of words for a whole corpus, merged from the numberings of its blocks."""

import numpy as np

from .._runtime.disk import Stored, panels
from .._runtime.memory import Appender, Scratch
from .._runtime.workers import Workers
from ..text.runs import intern

MERGE_BYTES = 8 << 20
WORD_BYTES = 110  # what a distinct word costs in memory, as a Python string and its counts


class Vocabulary:
    """Collects blocks of tokens, and renumbers them from the most frequent word."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._tokens = Appender(scratch, np.int32)
        self._words, self._counts = np.empty(0, np.uint8), np.empty(0, np.int64)
        self._waiting: list[tuple[Stored, np.ndarray, np.ndarray]] = []

    def add(self, ids: np.ndarray, words: np.ndarray, counts: np.ndarray) -> None:
        """A block's tokens, its own distinct words (UTF-8, one a line) and their counts."""
        self._waiting.append((self._scratch.keep(ids), words, counts))
        # A merge reads all known words again, so wait for as many new bytes: the total stays linear.
        if sum(len(words) for _, words, _ in self._waiting) > max(MERGE_BYTES, len(self._words)):
            self._merge()

    def _merge(self) -> None:
        lists = [self._words, *(words for _, words, _ in self._waiting)]
        counts = np.concatenate([self._counts, *(counts for _, _, counts in self._waiting)])
        edges = np.cumsum([0, *map(len, lists)])
        merged = intern(
            np.concatenate(lists), np.column_stack([edges[:-1], edges[1:]]), expected=len(counts) // 2
        )
        for first, (ids, _, _) in zip(merged.offsets[1:], self._waiting, strict=False):
            self._tokens.append(merged.ids[first:].take(np.asarray(ids)))
        self._words, self._counts = merged.words, np.bincount(merged.ids, counts).astype(np.int64)
        self._waiting.clear()
        self._scratch.require(
            WORD_BYTES * len(merged), f"a vocabulary of {len(merged):,} words", "read less text"
        )

    def finish(self, workers: Workers) -> tuple[list[str], np.ndarray, Stored]:
        """The words, their frequencies and the tokens."""
        self._merge()
        order, ranks = by_frequency(self._counts)
        words = self._words.tobytes().decode().split("\n")
        tokens = self._tokens.finish()
        renumber(tokens, ranks, tokens, workers)
        return list(map(words.__getitem__, order.tolist())), self._counts[order], tokens


def by_frequency(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Words from the most frequent, ties in order of first appearance; and each word's place among them."""
    order = np.argsort(-counts, kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return order, ranks


def renumber(tokens: Stored, numbers: np.ndarray, into: Stored, workers: Workers) -> None:
    def rewrite(rows: slice) -> None:
        into[rows] = numbers.take(np.asarray(tokens[rows]))

    workers.each(rewrite, panels(tokens))
