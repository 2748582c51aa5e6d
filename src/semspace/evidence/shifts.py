"""Every word's change between groups of documents, tested by permutation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..corpus import Corpus
from ..count.passages import word_rows
from ..progress import Progress, tracked
from ..workers import Workers, weighted_spans
from .contexts import Contexts
from .periods import FEWEST_DOCUMENTS, Grouping
from .permutation import ENOUGH, MATCHES, PERMUTATIONS, SQUARES, SUM, TALLY, Sample, p_values
from .uses import documents_of, run_starts

MOST_USES = 1200  # of a word, shared among the groups; a commoner word is sampled
FEWEST_KEPT = 100  # in a group, however many groups there are
BLOCK_USES = 1 << 14
DRIFT_USES = 1 << 16
PERMUTATIONS_A_WORD = 200  # so the least q-value is about 1 / 200
FEWEST_PERMUTATIONS = 20_000
CHANCE = 3  # a word's effect shrinks by the part of its T that is within this many SDs of the null


@dataclass(frozen=True)
class Shifts:
    """For each tested corpus word: how far it changed, and its p-value."""

    words: np.ndarray
    change: np.ndarray
    p: np.ndarray


def _cells(corpus: Corpus, grouping: Grouping, words: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each block's first position, and its tokens' cells in a table of (other, *words) x (none, *groups)."""
    rows = (word_rows(words, len(corpus.words)).astype(np.int64) + 1) * (len(grouping) + 1)
    for block in corpus.blocks():
        groups = np.repeat(grouping.labels[corpus.documents[block.passages]] + 1, np.diff(block.offsets))
        yield corpus.offsets[block.passages.start], rows.take(np.asarray(block.tokens)) + groups


def group_counts(corpus: Corpus, grouping: Grouping, words: np.ndarray) -> np.ndarray:
    """words x groups"""
    counts = np.zeros((len(words) + 1, len(grouping) + 1), np.int64)
    for _, cells in _cells(corpus, grouping, words):
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
    return counts[1:, 1:]


def sample_uses(
    corpus: Corpus, grouping: Grouping, words: np.ndarray, counts: np.ndarray, seed: int
) -> np.ndarray:
    """Positions in order of word, then group, then place; a random part where there are many."""
    wanted, size = max(MOST_USES / len(grouping), FEWEST_KEPT), len(corpus.tokens)
    chances = np.pad(wanted / np.maximum(counts, 1), (1, 0)).astype(np.float32)
    keys, rng = [], np.random.default_rng(seed)
    for first, cells in _cells(corpus, grouping, words):
        kept = np.flatnonzero(rng.random(len(cells), np.float32) < chances.take(cells))
        keys.append(cells[kept] * size + first + kept)
    return np.asarray(np.sort(np.concatenate(keys)) % size)


def testable(corpus: Corpus, grouping: Grouping, positions: np.ndarray, min_count: int) -> np.ndarray:
    """The ordered positions, less a word's groups of too few documents, and words left with too little."""
    ids, documents = np.asarray(corpus.tokens)[positions].astype(np.int64), documents_of(corpus, positions)
    cells = run_starts(ids * len(grouping) + grouping.labels[documents])
    rows = run_starts(ids * len(corpus.ids) + documents)
    enough, owners = np.diff(np.searchsorted(rows, cells)) >= FEWEST_DOCUMENTS, ids[cells[:-1]]
    groups, uses = np.bincount(owners, enough), np.bincount(owners, enough * np.diff(cells))
    return positions[np.repeat(enough & ((groups >= 2) & (uses >= min_count))[owners], np.diff(cells))]


def general_drift(contexts: Contexts, grouping: Grouping, rng: np.random.Generator) -> np.ndarray:
    """groups x DIMS: the mean use of any word, which moves with a period's style and subjects."""
    positions = np.sort(rng.integers(len(contexts.corpus.tokens), size=DRIFT_USES))
    members = grouping.labels[documents_of(contexts.corpus, positions)] == np.arange(len(grouping))[:, None]
    shares = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return np.asarray(shares.astype(np.float32) @ contexts.at(positions))


def measure_shifts(
    contexts: Contexts, grouping: Grouping, positions: np.ndarray, seed: int, progress: Progress
) -> Shifts:
    """Test the words at those `testable` positions.

    Each round shares the same number of permutations among the words that chance has not yet matched often
    enough, so p-values are as fine as false discovery control needs, and only where it needs them.
    """
    ids = np.asarray(contexts.corpus.tokens)[positions]
    starts = run_starts(ids)
    drift = general_drift(contexts, grouping, np.random.default_rng([seed, 1]))
    waiting, most = np.arange(len(starts) - 1), 0
    budget = max(PERMUTATIONS_A_WORD * len(waiting), FEWEST_PERMUTATIONS)
    tallies, (observed, effects) = np.zeros((len(waiting), len(TALLY))), np.zeros((2, len(waiting)))

    def test(words: np.ndarray, most: int) -> None:
        uses = np.concatenate([positions[starts[word] : starts[word + 1]] for word in words.tolist()])
        sample, tally = Sample.of(contexts, uses, grouping.labels), tallies[words]
        sample.permute(most, np.random.default_rng([seed, most, words[0]]), tally)
        tallies[words], observed[words], effects[words] = tally, sample.statistics(), sample.effects(drift)

    while len(waiting) and budget // len(waiting) > 1.5 * most:
        most, ends = budget // len(waiting), np.append(0, np.cumsum(np.diff(starts)[waiting]))
        blocks = [waiting[span] for span in weighted_spans(ends, min(ends[-1] // 16 + 1, BLOCK_USES))]
        done = Workers().map(partial(test, most=most), blocks)
        list(tracked(done, f"permuting {len(waiting):,} words", len(blocks), progress))
        waiting = np.flatnonzero(tallies[:, MATCHES] < ENOUGH)
    mean = tallies[:, SUM] / tallies[:, PERMUTATIONS]
    spread = np.sqrt(np.maximum(tallies[:, SQUARES] / tallies[:, PERMUTATIONS] - mean**2, 0))
    excess = observed - mean
    change = effects * np.maximum(excess - CHANCE * spread, 0) / np.where(excess > 0, excess, 1)
    return Shifts(ids[starts[:-1]], change, p_values(tallies))
