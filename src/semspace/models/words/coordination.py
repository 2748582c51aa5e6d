"""What "X and Y" says: the two words are of one kind.

The words that coordinate are found without a list. They are the common words whose pattern is symmetric:
where "X and Y" occurs, "Y and X" tends to occur too (Davidov & Rappoport 2006).
"""

from functools import partial

import numpy as np

from ..._runtime.job import Job
from ...corpus.corpus import Corpus, TokenBlock
from ...steps.alternations import Cosines
from ...steps.count.positions import evenly
from ...steps.reduction.refine import Links
from ...text.tokens import Mark

COMMON = 100  # This many of the commonest words may coordinate, and are never X or Y.
BLOCK_TOKENS = 1 << 18
BLOCKS_JUDGED, BLOCKS_READ = 16, 256  # at most, evenly spaced, to find the coordinators and their pairs
FEWEST_REVERSED = 20  # pairs that a coordinator must have in both orders
ABOVE_MEDIAN, OF_BEST = 5, 1 / 3  # a coordinator's symmetry, against that of the other common words
LIKENESS = 0.85  # the mean cosine of a coordinator's pairs, against that of the most symmetric word
PRIOR = 2  # added to a word's partners and coordinations, so that a few of them move it little
ATTRACTION, CONTRAST = 1.0, 2.5
# No partner counts for more than this share, so "cold" stays beside "hot", and "wife" beside "husband".
LARGEST_SHARE = 0.03
PAIR_BYTES = 160  # of memory for each coordination, on its way to two links


def _triples(block: TokenBlock, rows: np.ndarray, joins: np.ndarray) -> np.ndarray:
    """The middle word, and the rows of X and Y, for each "X word Y" whose middle word `joins`."""
    ids, marks = np.asarray(block.tokens), np.array(block.marks)
    marks[block.offsets[block.offsets < len(ids)]] = Mark.STOP
    at = np.flatnonzero(joins.take(ids[1:-1])) + 1
    at = at[(marks[at] < Mark.STOP) & (marks[at + 1] == Mark.NONE)]
    x, y = rows[ids[at - 1]], rows[ids[at + 1]]
    return np.stack([ids[at], x, y]).astype(np.int32)[:, (x >= 0) & (y >= 0) & (x != y)]


def _read(corpus: Corpus, rows: np.ndarray, middles: np.ndarray, most_blocks: int, job: Job) -> np.ndarray:
    joins, rows = np.zeros(len(rows), bool), rows.copy()
    joins[middles], rows[:COMMON] = True, -1
    blocks = corpus.blocks(BLOCK_TOKENS)
    chosen = [blocks[number] for number in evenly(np.arange(len(blocks)), most_blocks)]
    return np.hstack(list(job.workers.local.map(partial(_triples, rows=rows, joins=joins), chosen)))


def coordinators(corpus: Corpus, rows: np.ndarray, cosines: Cosines, job: Job) -> np.ndarray:
    """The corpus words that coordinate, such as "and" and "or". `rows` has each corpus word's row, or -1."""
    middle, x, y = _read(corpus, rows, np.arange(min(COMMON, len(rows))), BLOCKS_JUDGED, job).astype(np.int64)
    size = len(rows)
    triples, first = np.unique((middle * size + x) * size + y, return_index=True)
    both = np.intersect1d(triples, ((middle * size + y) * size + x)[first], assume_unique=True)
    reversed_, pairs = (np.bincount(keys // size**2, minlength=COMMON) for keys in (both, triples))
    symmetry = reversed_ / np.maximum(pairs, 1)
    symmetry[reversed_ < FEWEST_REVERSED] = 0
    least = max(ABOVE_MEDIAN * np.median(symmetry), OF_BEST * symmetry.max())
    symmetric = np.flatnonzero(symmetry > least)
    if len(symmetric) < 2:
        return symmetric
    # A word as common as "of" can reverse some pairs by chance, but it does not join like with like.
    judged = first[np.isin(middle[first], symmetric)]
    likeness = np.bincount(middle[judged], cosines(x[judged], y[judged]))[symmetric] / pairs[symmetric]
    return symmetric[likeness >= LIKENESS * likeness[symmetry[symmetric].argmax()]]


def partners(corpus: Corpus, rows: np.ndarray, joining: np.ndarray, cosines: Cosines, job: Job) -> Links:
    """Links to the words that each word is coordinated with, by any of the `joining` words.

    A word moves towards the mean of its partners, which shows its kind. It also gives up a little of what it
    already shares with each of them, which is mostly their topic.
    """
    _, x, y = _read(corpus, rows, joining, BLOCKS_READ, job)
    job.scratch.require(PAIR_BYTES * len(x), "the coordination step", "give --coordination 0")
    size = np.int64(len(rows))
    pairs, counts = np.unique(np.minimum(x, y) * size + np.maximum(x, y), return_counts=True)
    first, second = (half.astype(np.int32) for half in np.divmod(pairs, size))
    closeness = np.tile(np.maximum(cosines(first, second), 0), 2)
    sources, targets, counts = np.append(first, second), np.append(second, first), np.tile(counts, 2)
    attraction = ATTRACTION / (np.bincount(sources)[sources] + PRIOR)
    shares = np.minimum(counts / (np.bincount(sources, counts)[sources] + PRIOR), LARGEST_SHARE)
    return Links(sources, targets, attraction - CONTRAST * shares * closeness)
