"""The posterior probability of each link under the intentional model, by Markov chain Monte Carlo."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from ...progress import Progress, silent, tracked
from .model import SMALL_TABLE, IntentionalModel
from .moves import companions, distinct, exchanges, keys, swaps, toggles

SLICES = 4
"""A sweep tries the shortlist and one in this many of the other pairs."""
MOST_SWAPS = 2_000


def default_sweeps(model: IntentionalModel) -> int:
    """More for small problems, where a sweep costs next to nothing."""
    return int(np.clip(1_000_000 // (len(model.pairs()) + len(model.situations)), 100, 6_000))


def link_probabilities(
    model: IntentionalModel, sweeps: int, *, seed: int = 0, progress: Progress = silent
) -> csr_array:
    """P(w is linked to o | the situations), words × objects, starting from the model's lexicon.

    A burn-in fixes a shortlist, and the moves never again depend on the lexicon, so the chain is exact.
    Every pair can be proposed. Where the table is small, hotter chains trade places with the sampled one,
    which carries it between distant modes.
    """
    rng, shape = np.random.default_rng(seed), model.situations.shape
    small = shape[0] * shape[1] <= SMALL_TABLE
    temperatures = 2.0 ** np.arange(4 if small else 1)
    chains = [model.copy() for _ in temperatures]
    meeting = model.pairs()
    shortlist = meeting if small else _burn_in(chains[0], toggles(meeting), rng)
    trades = np.concatenate([swaps(shortlist, shortlist), exchanges(shortlist, shortlist)])
    trades = rng.permutation(trades[keys(trades[:, :2]) < keys(trades[:, 2:])])
    regular = toggles(shortlist)
    portions = np.array_split(trades, len(trades) // MOST_SWAPS + 1)
    others = np.array_split(rng.permutation(toggles(meeting)), SLICES)
    object_pairs = np.array_split(companions(model.situations)[: 0 if small else None], SLICES)

    samples = []
    for sweep in tracked(range(sweeps), "sampling", sweeps, progress):
        batches = [regular, portions[sweep % len(portions)]]
        if not small:
            anywhere = rng.integers(shape, size=(len(others[0]) + 1, 2))
            batches += [others[sweep % SLICES], toggles(anywhere)]
        moves = np.concatenate(batches)
        for chain, temperature in zip(chains, temperatures, strict=True):
            chain.sweep(moves, temperature, rng)
        for first, second in object_pairs[sweep % SLICES]:
            chains[0].trade_names(first, second, rng.logistic())
        for i in range(sweep % 2, len(chains) - 1, 2):
            gain = (chains[i + 1].score - chains[i].score) * (1 / temperatures[i] - 1 / temperatures[i + 1])
            if gain > rng.logistic():
                chains[i], chains[i + 1] = chains[i + 1], chains[i]
        samples.append(chains[0].links)
    links = np.concatenate(samples)
    return _even_out_ties(coo_array((np.ones(len(links)), tuple(links.T)), shape).tocsr(), model) / sweeps


def _burn_in(model: IntentionalModel, moves: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The starting links, and those that the chain holds in a fifth of its first sweeps."""
    start, visited = model.links, []
    for _ in range(20):
        model.sweep(moves, 1.0, rng)
        visited.append(model.links)
    links = np.concatenate(visited)
    _, first, counts = np.unique(keys(links), return_index=True, return_counts=True)
    return distinct(start, links[first[counts >= 4]])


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
