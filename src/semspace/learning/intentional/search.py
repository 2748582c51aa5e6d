"""Finding the intentional model's best lexicon, and its best γ and κ."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import kl_div

from ..._runtime.progress import Progress, silent, tracked
from .model import IntentionalModel
from .moves import companions, distinct, exchanges, swaps, toggles

TIED = 1e-7
"""Scores this close are equal."""
COOLING_SWEEPS = 3
HOT, COLD = 1.5, 0.15


def search(
    model: IntentionalModel, *, cycles: int | None = None, seed: int = 0, progress: Progress = silent
) -> None:
    """Leave the model at the best lexicon found by cycles of heating and cooling.

    A hot sweep tries every pair that meets in some situation, and the links that it leaves join a shortlist.
    Cooling adds, removes and swaps among those. Objects hardly interact, so after each cycle every object
    keeps the better of its new names and its old. Small problems get more cycles, and hotter ones.
    The last descent stops only where no link at all is worth adding or removing.
    """
    rng = np.random.default_rng(seed)
    meeting, object_pairs = model.pairs(), companions(model.situations)
    everything, best, shortlist = toggles(meeting), model.links, model.links
    cycles = cycles or int(np.clip(5_000 // model.sweep_cost, 4, 24))
    for cycle in tracked(range(cycles), "searching", cycles, progress):
        hottest = HOT * 2 ** (cycle // 4 % 4)
        model.sweep(rng.permutation(everything), hottest, rng)
        shortlist = distinct(shortlist, model.links)
        for temperature in np.geomspace(hottest, COLD, COOLING_SWEEPS):
            model.sweep(_nearby(model, shortlist, rng), temperature, rng)
        _descend(model, shortlist, rng)
        best = _recombine(model, best)

    before = -np.inf
    while model.score > before + TIED:
        before = model.score
        _shed_words(model, shortlist, rng)
        for first, second in object_pairs:
            model.trade_names(first, second, TIED)
        other_objects = meeting[model.state.senses[meeting[:, 0]] > 0]
        _descend(model, distinct(shortlist, other_objects), rng)
        last = toggles(model.pairs(idle_too=True))
        model.apply(last, np.full(len(last), TIED))
        if model.score <= before + TIED:
            _adopt_words(model, meeting)
    model.reset(model.links)


def _nearby(model: IntentionalModel, shortlist: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    trades = np.concatenate([swaps(model.links, shortlist), exchanges(model.links, shortlist)])
    return rng.permutation(np.concatenate([toggles(shortlist), rng.permutation(trades)[: model.most_swaps]]))


def _descend(model: IntentionalModel, pairs: np.ndarray, rng: np.random.Generator) -> None:
    """Take every improving move among the pairs until none is left."""
    before = -np.inf
    while model.score > before:
        before, moves = model.score, _nearby(model, distinct(pairs, model.links), rng)
        model.apply(moves, np.full(len(moves), TIED))


def _shed_words(model: IntentionalModel, shortlist: np.ndarray, rng: np.random.Generator) -> None:
    """Try doing without each word that has several links. They share its cost, so none can go alone."""
    best, best_score = model.links, model.score
    for word in np.flatnonzero(model.state.senses > 1):
        freed = np.isin(shortlist[:, 1], best[best[:, 0] == word, 1]) & (shortlist[:, 0] != word)
        model.reset(best[best[:, 0] != word])
        _descend(model, shortlist[freed], rng)
        if model.score > best_score + TIED:
            best, best_score = model.links, model.score
    model.reset(best)


def _adopt_words(model: IntentionalModel, meeting: np.ndarray) -> None:
    """Try the likeliest unlinked words with several links at once, where no one link repays the word."""
    data, (words, objects) = model.evidence, meeting.T
    pairs = data.pair_ids[words, objects]
    met = np.append(data.pair_tokens, 0)[pairs]
    expected = data.word_counts[words] * np.bincount(objects, met)[objects] / len(data.tokens)
    surprise = np.where(met > expected, kl_div(met, expected), 0) * (model.state.senses[words] == 0)
    promise = np.bincount(words, surprise)
    tried = min(8 + len(promise) // 40, np.count_nonzero(promise))
    for word in np.argsort(-promise, kind="stable")[:tried]:
        own = np.flatnonzero((words == word) & (surprise > 0))
        own = own[np.argsort(-surprise[own], kind="stable")]
        links, score = model.links, model.score
        rivals = links[np.isin(links[:, 1], objects[own[:3]])]
        moves = toggles(np.concatenate([meeting[own], meeting[own[:3]][::-1], rivals]))
        model.apply(moves, np.where(np.arange(len(moves)) < min(len(own), 3), -np.inf, TIED))
        if model.score <= score + TIED:
            model.reset(links)


def _recombine(model: IntentionalModel, other: np.ndarray) -> np.ndarray:
    """From the better of two lexicons, take each object's names from the worse where that helps."""
    best, best_score = model.links, model.score
    if model.reset(other) > best_score:
        best, best_score, other = other, model.score, best
    differing = set(map(tuple, best.tolist())) ^ set(map(tuple, other.tolist()))
    for thing in sorted({thing for _, thing in differing}):
        mixed = np.concatenate([best[best[:, 1] != thing], other[other[:, 1] == thing]])
        if model.reset(mixed) > best_score + TIED:
            best, best_score = mixed, model.score
    model.reset(best)
    return best


def fit_parameters(
    model: IntentionalModel, names: list[str], *, seed: int = 0, progress: Progress = silent
) -> None:
    """Empirical Bayes: maximise the score over the named parameters, then the lexicon, then them again.

    Further turns do harm on real speech. P_NR is flat, so the score goes on rising as frequent words are
    linked to every object, and κ drifts to 1.
    """
    bounds = {"gamma": np.log([1e-3, 0.999]), "kappa": np.log([1e-4, 1])}

    def loss(logs: np.ndarray) -> float:
        return -model.reset(model.links, **dict(zip(names, np.exp(logs), strict=True)))

    def maximise() -> None:
        start = [np.clip(np.log(getattr(model.parameters, name)), *bounds[name]) for name in names]
        loss(minimize(loss, start, bounds=[bounds[name] for name in names], options={"eps": 1e-5}).x)

    maximise()
    search(model, seed=seed + 1, progress=progress)
    maximise()
