"""Learners that meet each situation once, in order. Each counts a repeated word or object once."""

import numpy as np

from .._runtime.jit import kernel
from ..errors import at_least, within
from .lexicon import Learned, dense_shape
from .situations import Situations

Trials = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""The distinct words of each situation and their offsets, then the same for objects."""


def _trials(situations: Situations) -> Trials:
    return (*situations.distinct_words, *situations.distinct_objects)


@kernel
def _propose_but_verify(trials: Trials, recall: np.ndarray, draws: np.ndarray, guesses: np.ndarray) -> None:
    words, word_offsets, objects, object_offsets = trials
    for s in range(len(word_offsets) - 1):
        scene = objects[object_offsets[s] : object_offsets[s + 1]]
        for i in range(word_offsets[s], word_offsets[s + 1] if len(scene) else 0):
            guess = guesses[words[i]]  # A guess is an object, and whether it has been confirmed.
            if draws[i, 0] < recall[guess[1]] and guess[0] in scene:
                guess[1] = 1
            else:
                guess[0], guess[1] = scene[int(draws[i, 1] * len(scene))], 0


def propose_but_verify(
    situations: Situations, *, recall: float = 0.75, confirmed_recall: float = 1.0, seed: int = 0
) -> Learned:
    """Trueswell et al. (2013): one guess a word, kept if it is recalled and in view, else drawn afresh.

    A guess is recalled with probability `recall`, or `confirmed_recall` once it has been verified.

    Parameters
    ----------
    recall
        The chance of recalling a guess.
    confirmed_recall
        The chance of recalling a guess that has been verified.
    """
    within(0, 1, recall=recall, confirmed_recall=confirmed_recall)
    trials = _trials(situations)
    guesses = np.tile([-1, 0], (len(situations.words), 1))
    draws = np.random.default_rng(seed).random((len(trials[0]), 2))
    _propose_but_verify(trials, np.array([recall, confirmed_recall], float), draws, guesses)
    return Learned(1.0 * (guesses[:, :1] == np.arange(dense_shape(situations)[1])))


@kernel
def _pursue(trials: Trials, rate: float, draws: np.ndarray, strengths: np.ndarray, best: np.ndarray) -> None:
    words, word_offsets, objects, object_offsets = trials
    for s in range(len(word_offsets) - 1):
        scene = objects[object_offsets[s] : object_offsets[s + 1]]
        for i in range(word_offsets[s], word_offsets[s + 1] if len(scene) else 0):
            word, start = words[i], int(draws[i] * len(scene))
            row, rewarded = strengths[word], scene[start]
            if best[word] < 0:
                least = np.inf
                for step in range(len(scene)):  # Starting from a random place makes ties fall at random.
                    thing = scene[(start + step) % len(scene)]
                    claim = strengths[:, thing].max()
                    if claim < least:
                        least, rewarded = claim, thing
            elif best[word] in scene:
                rewarded = best[word]
            else:
                row[best[word]] *= 1.0 - rate
            row[rewarded] += rate * (1.0 - row[rewarded])
            if rewarded != best[word]:
                best[word] = row.argmax()


def pursuit(
    situations: Situations, *, rate: float = 0.02, smoothing: float = 0.001, tau: float = 0.79, seed: int = 0
) -> Learned:
    """Stevens et al. (2017): reward a word's best guess if it is in view, else cut it and try another.

    A new word takes the object in view that other words claim least. A reward is A += rate·(1 − A) and a
    cut is A ×= 1 − rate. A link needs (A + smoothing) / (ΣA + objects·smoothing) above `tau`.

    Parameters
    ----------
    rate
        How far a reward or a cut moves an association.
    smoothing
        What is added to each association before it becomes a probability.
    tau
        The probability that a link needs.
    """
    within(0, 1, rate=rate, tau=tau)
    at_least(1e-12, smoothing=smoothing)
    trials, strengths = _trials(situations), np.zeros(dense_shape(situations))
    draws = np.random.default_rng(seed).random(len(trials[0]))
    _pursue(trials, float(rate), draws, strengths, np.full(len(strengths), -1))
    strengths += smoothing
    return Learned(strengths / strengths.sum(axis=1, keepdims=True), threshold=tau)


@kernel
def _fazly(
    trials: Trials, smoothing: float, strengths: np.ndarray, totals: np.ndarray, shares: np.ndarray
) -> None:
    words, word_offsets, objects, object_offsets = trials
    for s in range(len(word_offsets) - 1):
        said = words[word_offsets[s] : word_offsets[s + 1]]
        for word in said:
            shares[word] = 0.0
        for thing in objects[object_offsets[s] : object_offsets[s + 1]]:
            claims = 0.0
            for word in said:
                claims += (strengths[word, thing] + smoothing) / totals[word]
            for word in said:
                alignment = (strengths[word, thing] + smoothing) / totals[word] / claims
                strengths[word, thing] += alignment
                shares[word] += alignment
        for word in said:
            totals[word] += shares[word]


def fazly(situations: Situations, *, smoothing: float = 1e-5, meanings: float = 8500) -> Learned:
    """Fazly, Alishahi & Stevenson (2010): align each object to the words in proportion to p(o|w).

    Alignments add up in A, and p(o|w) = (A + smoothing) / (Σ_o A + meanings·smoothing).

    Parameters
    ----------
    smoothing
        What is added to each association before it becomes a probability.
    meanings
        How many meanings a word could have.
    """
    at_least(1e-12, smoothing=smoothing)
    strengths = np.zeros(dense_shape(situations))
    at_least(1, meanings=meanings)
    totals = np.full(len(strengths), max(meanings, strengths.shape[1]) * float(smoothing))
    _fazly(_trials(situations), float(smoothing), strengths, totals, np.zeros(len(strengths)))
    return Learned((strengths + smoothing) / totals[:, None])


@kernel
def _set_strength(
    strengths: np.ndarray, rows: np.ndarray, columns: np.ndarray, w: int, o: int, new: float
) -> None:
    """Keep ΣM and ΣM·log M for each row and column, so that an entropy costs one logarithm."""
    old = strengths[w, o]
    term = (new * np.log(new) if new else 0.0) - (old * np.log(old) if old else 0.0)
    strengths[w, o] = new
    rows[w, 0] += new - old
    rows[w, 1] += term
    columns[o, 0] += new - old
    columns[o, 1] += term


@kernel
def _kachergis(
    trials: Trials,
    settings: tuple[float, float, float],
    strengths: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
) -> None:
    """Decay is lazy: `unit` grows as the old strengths would shrink, and is folded in before it overflows."""
    words, word_offsets, objects, object_offsets = trials
    attention, uncertainty, decay = settings
    unit = 1.0
    for s in range(len(word_offsets) - 1):
        said = words[word_offsets[s] : word_offsets[s + 1]]
        scene = objects[object_offsets[s] : object_offsets[s + 1]]
        if unit > 1e100:
            rows[:], columns[:] = 0.0, 0.0
            for w in range(len(rows)):
                for o in range(len(columns)):
                    old, strengths[w, o] = strengths[w, o], 0.0
                    if old:
                        _set_strength(strengths, rows, columns, w, o, max(old / unit, 1e-150))
            unit = 1.0
        for w in said:
            for o in scene:
                if strengths[w, o] == 0:
                    _set_strength(strengths, rows, columns, w, o, 0.01 * unit)
        for w in said:
            rows[w, 2] = np.exp(uncertainty * (np.log(rows[w, 0]) - rows[w, 1] / rows[w, 0]))
        for o in scene:
            columns[o, 2] = np.exp(uncertainty * (np.log(columns[o, 0]) - columns[o, 1] / columns[o, 0]))
        total = 0.0
        for w in said:
            for o in scene:
                total += strengths[w, o] * rows[w, 2] * columns[o, 2]
        unit /= decay
        for w in said:
            for o in scene:
                share = strengths[w, o] * rows[w, 2] * columns[o, 2] / total
                _set_strength(strengths, rows, columns, w, o, strengths[w, o] + attention * unit * share)


def kachergis(
    situations: Situations, *, attention: float = 0.1, uncertainty: float = 1.0, decay: float = 0.97
) -> Learned:
    """Kachergis, Yu & Shiffrin (2012): attend to familiar pairs and to uncertain words and objects.

    All strengths M decay by `decay` (α). A trial then shares `attention` (χ) among its pairs in proportion
    to M·exp(λ·(H(w) + H(o))), with λ the `uncertainty` and H the entropy of a row or column. A new pair
    starts at .01. The result is M with each row scaled to sum to 1.

    Parameters
    ----------
    attention
        The strength that a trial shares among its pairs.
    uncertainty
        How strongly uncertain words and objects draw attention.
    decay
        The share of each strength that is kept from one trial to the next.
    """
    within(0.01, 1, decay=decay)
    within(0, 10, uncertainty=uncertainty)
    within(0, 1_000_000, attention=attention)
    words, objects = dense_shape(situations)
    strengths, settings = np.zeros((words, objects)), (float(attention), float(uncertainty), float(decay))
    _kachergis(_trials(situations), settings, strengths, np.zeros((words, 3)), np.zeros((objects, 3)))
    return Learned(strengths / np.maximum(strengths.sum(axis=1, keepdims=True), 1e-300))
