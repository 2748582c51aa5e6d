"""Every word's change between groups of documents, tested by permutation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._runtime.progress import Progress, tracked
from .._runtime.tally import run_starts
from .._runtime.workers import Workers, weighted_spans
from ..corpus.corpus import Corpus
from ..steps.compare.measures import best
from ..steps.count.passages import word_rows
from ..steps.count.positions import passages_of
from ..steps.count.uses import documents_of
from .contexts import Contexts
from .periods import FEWEST_DOCUMENTS, Grouping
from .permutation import ENOUGH, MATCHES, PERMUTATIONS, SQUARES, SUM, TALLY, Sample, p_values

MOST_USES = 1200  # A word with more uses than this is sampled, and the groups share the sample.
FEWEST_KEPT = 100  # A sample keeps this many uses in each group, however many groups there are.
# A repeated passage of this many words is a reprint. A shorter one may recur by chance or as a formula.
REPRINT = 40
BLOCK_USES = 1 << 14
DRIFT_USES = 1 << 16
PERMUTATIONS_A_WORD = 200  # With this many permutations for each word, the least q-value is about 1 / 200.
# A round makes at least this many permutations, so a small vocabulary gets finer q-values.
FEWEST_PERMUTATIONS = 60_000
CHANCE = 3  # a word's effect shrinks by the part of its T that is within this many SDs of the null
UNSTABLE = 0.1  # the change from which a word is no longer a context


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


def without_reprints(corpus: Corpus, grouping: Grouping, positions: np.ndarray) -> np.ndarray:
    """The positions, less those in long passages that repeat an earlier one of their group word for word."""
    tokens, passages = np.asarray(corpus.tokens), passages_of(corpus, positions)
    long = np.flatnonzero(
        (np.bincount(passages, minlength=corpus.passages) > 0) & (np.diff(corpus.offsets) >= REPRINT)
    )
    spans = map(slice, corpus.offsets[long].tolist(), corpus.offsets[long + 1].tolist())
    digests = np.array([hash(tokens[span].tobytes()) for span in spans], np.int64)
    firsts = np.unique(digests ^ grouping.labels[corpus.documents[long]], return_index=True)[1]
    return positions[~np.isin(passages, np.delete(long, firsts))]


def testable(corpus: Corpus, grouping: Grouping, positions: np.ndarray, min_count: int) -> np.ndarray:
    """The ordered positions, less reprints, a word's groups of few documents, and words left with little."""
    positions = without_reprints(corpus, grouping, positions)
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


class _Tests:
    """Each word's permutation test so far. Word w has the `positions` from `starts[w]`."""

    def __init__(self, grouping: Grouping, positions: np.ndarray, starts: np.ndarray, seed: int) -> None:
        self.grouping, self.positions, self.starts, self.seed = grouping, positions, starts, seed
        self.tallies = np.zeros((len(starts) - 1, len(TALLY)))
        self.observed, self.effects = np.zeros((2, len(self.tallies)))

    @property
    def waiting(self) -> np.ndarray:
        return np.flatnonzero(self.tallies[:, MATCHES] < ENOUGH)

    def run(self, contexts: Contexts, most: int, progress: Progress) -> None:
        """Take each waiting word up to `most` permutations."""
        waiting, starts = self.waiting, self.starts
        drift = general_drift(contexts, self.grouping, np.random.default_rng([self.seed, 1]))

        def test(words: np.ndarray) -> None:
            uses = np.concatenate(
                [self.positions[starts[word] : starts[word + 1]] for word in words.tolist()]
            )
            sample, tallies = Sample.of(contexts, uses, self.grouping.labels), self.tallies[words]
            sample.permute(most, np.random.default_rng([self.seed, most, words[0]]), tallies)
            self.tallies[words], self.observed[words] = tallies, sample.statistics()
            self.effects[words] = sample.effects(drift)

        ends = np.append(0, np.cumsum(np.diff(starts)[waiting]))
        blocks = [waiting[span] for span in weighted_spans(ends, min(ends[-1] // 16 + 1, BLOCK_USES))]
        list(tracked(Workers().map(test, blocks), f"permuting {len(waiting):,} words", len(blocks), progress))

    def change(self) -> np.ndarray:
        mean, square = self.tallies[:, [SUM, SQUARES]].T / self.tallies[:, PERMUTATIONS]
        excess, spread = self.observed - mean, np.sqrt(np.maximum(square - mean**2, 0))
        return np.asarray(
            self.effects * np.maximum(excess - CHANCE * spread, 0) / np.where(excess > 0, excess, 1)
        )


def measure_shifts(
    contexts: Contexts, grouping: Grouping, positions: np.ndarray, seed: int, progress: Progress
) -> Shifts:
    """Test the words at those `testable` positions.

    After a first round, the few words that changed most stop serving as contexts, or the words around them
    would seem changed too. Each later round shares the same number of permutations among the words that
    chance has not yet matched often enough, so p-values are fine only where false discovery control needs it.
    """
    ids = np.asarray(contexts.corpus.tokens)[positions]
    starts = run_starts(ids)
    words, tests = ids[starts[:-1]], _Tests(grouping, positions, starts, seed)
    tests.run(contexts, PERMUTATIONS_A_WORD, progress)
    change = tests.change()
    unstable = best(np.where(change >= UNSTABLE, change, np.nan), len(words) // 10)
    if len(unstable):
        contexts = contexts.without(words[unstable])
        tests.tallies[tests.waiting] = 0
    budget, most = max(PERMUTATIONS_A_WORD * len(words), FEWEST_PERMUTATIONS), 0
    while (waiting := len(tests.waiting)) and budget // waiting > 1.5 * most:
        most = budget // waiting
        tests.run(contexts, most, progress)
    return Shifts(words, tests.change(), p_values(tests.tallies))
