"""The positional index: where in a corpus each word occurs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..._runtime import store
from ..._runtime.disk import Stored
from ..._runtime.job import Job
from ..._runtime.memory import Appender
from ..._runtime.tally import Tally
from ..._runtime.workers import spans
from ...corpus.corpus import BLOCK_TOKENS, Corpus


def passages_of(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    return np.searchsorted(corpus.offsets, positions, "right") - 1


def evenly(items: np.ndarray, most: int) -> np.ndarray:
    """At most that many of the items, evenly spaced."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


@dataclass(frozen=True, eq=False)
class Positions:
    """Word w is the token at each of `positions[starts[w]:starts[w + 1]]`, which ascend."""

    starts: np.ndarray
    positions: Stored

    @classmethod
    def of(cls, corpus: Corpus, job: Job) -> Self:
        """Every token is sorted by a key that has its word above its position."""
        size = len(corpus.tokens)
        bits = size.bit_length()

        def keys(part: slice) -> np.ndarray:
            words = np.asarray(corpus.tokens[part]).astype(np.int64)
            return np.sort(words << bits | np.arange(part.start, part.stop))

        positions = Appender(job.scratch, np.int32 if size < 2**31 else np.int64)
        for merged, _ in Tally(job.local.map("indexing", keys, spans(size, BLOCK_TOKENS)), job):
            positions.append(merged & (1 << bits) - 1)
        return cls(np.append(0, np.cumsum(corpus.frequencies)), positions.finish())

    def find(self, words: np.ndarray, step: int = 1) -> np.ndarray:
        """Every position of any of those words, or every `step`th of each, ascending."""
        found = [
            self.positions[self.starts[word] : self.starts[word + 1]] for word in sorted({*words.tolist()})
        ]
        kept = [np.asarray(each)[::step] for each in found]
        return self._checked(
            kept[0] if len(kept) == 1 else np.sort(np.concatenate([np.empty(0, np.int32), *kept]))
        )

    def sample(self, word: int, most: int) -> np.ndarray:
        """At most that many of a word's positions, evenly spaced."""
        positions = np.asarray(self.positions[self.starts[word] : self.starts[word + 1]])
        return self._checked(positions[:: len(positions) // most + 1])

    def _checked(self, positions: np.ndarray) -> np.ndarray:
        store.check_indices("word positions", positions, len(self.positions))
        return positions.astype(np.int64)

    def arrays(self) -> store.Arrays:
        return {"starts": self.starts, "positions": self.positions}

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        index = cls(np.asarray(arrays["starts"]), arrays["positions"])
        store.check_offsets("word positions", index.starts, len(index.positions))
        return index
