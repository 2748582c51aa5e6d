"""The posterior probability of each link under the intentional model, by Markov chain Monte Carlo."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..._runtime.progress import Progress, silent, tracked
from ..._runtime.workers import Workers
from .model import SMALL_TABLE, IntentionalModel
from .moves import companions, distinct, exchanges, keys, swaps, toggles

SLICES = 4
"""A sweep tries the shortlist and one in this many of the other pairs."""
RUNS = 2
WORK, SWEEP_OVERHEAD = 12_000_000, 3_000
"""By default a run sums about this many terms, and each chain's sweep counts for that many more."""


class Sampler:
    """One run, starting from the model's lexicon.

    A burn-in fixes a shortlist, and the moves never again depend on the lexicon, so the chain is exact.
    Every pair can be proposed. Where the problem is small, hotter chains trade places with the sampled one,
    which carries it between distant modes.
    """

    def __init__(self, model: IntentionalModel, rng: np.random.Generator) -> None:
        self.rng, self.shape, self.sweeps = rng, model.situations.shape, 0
        self.small = self.shape[0] * self.shape[1] <= SMALL_TABLE and model.sweep_cost < 1_000
        self.temperatures = 2.0 ** np.arange(4 if self.small else 1)
        self.chains = [model.copy() for _ in self.temperatures]
        meeting = model.pairs()
        shortlist = meeting if self.small else _burn_in(self.chains[0], toggles(meeting), rng)
        trades = np.concatenate([swaps(shortlist, shortlist), exchanges(shortlist, shortlist)])
        trades = rng.permutation(trades[keys(trades[:, :2]) < keys(trades[:, 2:])])
        self.regular = toggles(shortlist)
        self.trades = np.array_split(trades, len(trades) // model.most_swaps + 1)
        self.others = np.array_split(rng.permutation(toggles(meeting)), SLICES)
        self.companions = np.array_split(companions(model.situations), SLICES)

    def sweep(self) -> np.ndarray:
        """Move every chain, and return the sampled one's links."""
        chains, rng, turn = self.chains, self.rng, self.sweeps
        batches = [self.regular, self.trades[turn % len(self.trades)]]
        if not self.small:
            anywhere = rng.integers(self.shape, size=(len(self.others[0]) + 1, 2))
            batches += [self.others[turn % SLICES], toggles(anywhere)]
            for first, second in self.companions[turn % SLICES]:
                chains[0].trade_names(first, second, rng.logistic())
        moves = np.concatenate(batches)
        for chain, temperature in zip(chains, self.temperatures, strict=True):
            chain.sweep(moves, temperature, rng)
        for i in range(turn % 2, len(chains) - 1, 2):
            colder = 1 / self.temperatures[i] - 1 / self.temperatures[i + 1]
            if (chains[i + 1].score - chains[i].score) * colder > rng.logistic():
                chains[i], chains[i + 1] = chains[i + 1], chains[i]
        self.sweeps += 1
        return chains[0].links

    def affordable_sweeps(self) -> int:
        """The default length of the run, from the cost of a few trial sweeps."""
        before = sum(chain.work for chain in self.chains)
        for _ in range(SLICES):
            self.sweep()
        each = (sum(chain.work for chain in self.chains) - before) // SLICES
        return max((3 if self.small else 1) * WORK // (each + SWEEP_OVERHEAD * len(self.chains)), 20)


def link_probabilities(
    model: IntentionalModel, sweeps: int | None = None, *, seed: int = 0, progress: Progress = silent
) -> csr_array:
    """P(w is linked to o | the situations), words × objects, from two runs of that many sweeps each."""

    def run(number: int) -> list[np.ndarray]:
        sampler = Sampler(model, np.random.default_rng([seed, number]))
        length = sweeps or sampler.affordable_sweeps()
        return [
            sampler.sweep()
            for _ in tracked(range(length), "sampling", length, silent if number else progress)
        ]

    samples = [links for each in Workers().map(run, range(RUNS)) for links in each]
    links = np.concatenate(samples)
    counts = coo_array((np.ones(len(links)), tuple(links.T)), model.situations.shape).tocsr()
    return _even_out_ties(counts, model) / len(samples)


def _burn_in(model: IntentionalModel, moves: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The starting links, and those that the chain holds in a quarter of its first sweeps."""
    start, visited = model.links, []
    for _ in range(12):
        model.sweep(moves, 1.0, rng)
        visited.append(model.links)
    links = np.concatenate(visited)
    _, first, counts = np.unique(keys(links), return_index=True, return_counts=True)
    return distinct(start, links[first[counts >= 3]])


def _even_out_ties(counts: csr_array, model: IntentionalModel) -> csr_array:
    """Average over words, and objects, that occur in just the same situations: no evidence parts them."""
    data = model.evidence
    heard = model.situations.heard().tocsc()
    word_patterns = np.split(np.column_stack([heard.indices, heard.data]), heard.indptr[1:-1])
    object_patterns = np.split(data.object_situations, data.object_offsets[1:-1])
    words, objects = _classes(word_patterns), _classes(object_patterns)
    sizes = np.outer(words.sum(axis=0), objects.sum(axis=0))
    return csr_array(words @ (words.T @ counts @ objects).multiply(1 / sizes) @ objects.T)


def _classes(patterns: list[np.ndarray]) -> csr_array:
    """Items × classes: 1 for the class of items with the same pattern."""
    ids: dict[bytes, int] = {}
    classes = [ids.setdefault(pattern.tobytes(), len(ids)) for pattern in patterns]
    return csr_array((np.ones(len(classes)), (np.arange(len(classes)), classes)))
