"""How often each word fills the slot of a short pattern, such as "the X", "X of" or "to * X"."""

from functools import partial

import numpy as np

from ..._runtime.disk import Stored
from ..._runtime.job import Job
from ..._runtime.tally import Tally, runs
from ...corpus.corpus import Corpus, TokenBlock
from ...steps.count.patterns import scramble, sentences
from ...steps.matrix import Matrix
from ...steps.sparse import Sparse
from ...text.tokens import Mark

OFFSETS = (-2, -1, 1, 2)
FRAME_WORDS = 1000  # Patterns are made of punctuation and this many of the most frequent words.
USES = 1000  # About this many of a word's uses are sampled.
_SYMBOLS = len(Mark) + FRAME_WORDS
_COLUMN_BITS = (len(OFFSETS) * _SYMBOLS).bit_length()


def _cells(block: TokenBlock, rows: Stored, rates: Stored) -> np.ndarray:
    """The sorted key of a cell for each sampled use of a word and each frame word or mark around it."""
    tokens, marks = sentences(block)
    places = np.arange(2, len(tokens) + 2) + np.cumsum(marks > 0)
    stream = np.full(len(tokens) + np.count_nonzero(marks) + 4, Mark.STOP, np.int32)
    stream[places - 1] = marks
    stream[places] = tokens + len(Mark)
    draws = scramble(places + (block.passages.start << 32))
    uses = np.flatnonzero(draws < np.asarray(rates).take(tokens) * 2.0**64)
    places, keys = places.take(uses), np.asarray(rows).take(tokens.take(uses)) << _COLUMN_BITS
    parts = []
    for number, offset in enumerate(OFFSETS):
        symbols = stream.take(places + offset)
        kept = symbols < _SYMBOLS
        if abs(offset) == 2:
            kept &= stream.take(places + offset // 2) != Mark.STOP
        parts.append((keys + symbols)[kept] + number * _SYMBOLS)
    return np.sort(np.concatenate(parts))


def word_slot(corpus: Corpus, words: np.ndarray, job: Job) -> Matrix:
    """words x slots, for those corpus ids. A slot is a frequent word or a mark at one of `OFFSETS`."""
    rows, rates = np.zeros(len(corpus.words), np.int64), np.zeros(len(corpus.words), np.float32)
    rows[words], rates[words] = np.arange(len(words)), USES / np.maximum(corpus.frequencies[words], 1)
    count = partial(_cells, rows=job.share(rows), rates=job.share(rates))
    tally = Tally(job.map("counting slots", count, corpus.blocks()), job, low_bits=_COLUMN_BITS)
    sizes, width = np.zeros(len(words), np.int64), len(OFFSETS) * _SYMBOLS

    def block(keys: np.ndarray, counts: np.ndarray) -> Sparse:
        met, cells = runs(keys >> _COLUMN_BITS)
        sizes[met] = cells
        return Sparse(np.array([0, len(keys)]), keys % (1 << _COLUMN_BITS), counts, width)

    cells = Sparse.stack((block(*part) for part in tally), width, np.int32, job.scratch)
    by_word = Sparse(np.append(0, np.cumsum(sizes)), cells.indices, cells.data, width)
    return Matrix(by_word, corpus.words.take(words))
