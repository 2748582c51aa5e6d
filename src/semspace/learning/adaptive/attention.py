"""What the speaker is attending to: a hidden Markov chain over the objects in view, or none of them."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..._runtime.jit import kernel
from ..._runtime.workers import one_blas_thread
from ...spaces.ranges import gather
from ..situations import Situations
from .constants import Constants

SAMPLE, SAMPLE_RUN = 20_000, 200
"""The weights are fitted on this many situations at most, taken in runs spread over the corpus."""
FEATURES = ("any object", "utterance length")
DYNAMICS = ("stay on object", "stay on none", "name the focus", "name another")
"""The weights that follow those of the features and the cues. All are log odds."""


@kernel
def _forward_backward(
    offsets: np.ndarray,
    following: np.ndarray,
    pull: np.ndarray,
    inertia: np.ndarray,
    fit: np.ndarray,
    out: np.ndarray,
) -> float:
    """The log likelihood of a chain with P(j → p) ∝ pull[p] · (inertia[j] if p follows on from j).

    `fit` is each state's emission. The rows of `out` receive each state's posterior, and the gradients by
    log pull and log inertia; the last two are work space. A step costs O(states), not O(states²).
    """
    posterior, by_pull, by_inertia, forward, totals = out[0], out[1], out[2], out[3], out[4]
    log_likelihood, before = 0.0, 0
    for t in range(len(offsets) - 1):
        first, last = offsets[t], offsets[t + 1]
        total = 0.0
        for p in range(first, last):
            total += pull[p]
            forward[p] = 0.0
        free = 0.0 if t else 1.0 / total
        for j in range(before, first):
            p = following[j]
            totals[j] = total + ((inertia[j] - 1.0) * pull[p] if p >= 0 else 0.0)
            free += forward[j] / totals[j]
            if p >= 0:
                forward[p] = (inertia[j] - 1.0) * forward[j] / totals[j]
        evidence = 0.0
        for p in range(first, last):
            forward[p] = (forward[p] + free) * pull[p] * fit[p]
            evidence += forward[p]
        for p in range(first, last):
            forward[p] /= evidence
            posterior[p] = 1.0  # This holds the backward message until it is multiplied in.
            by_inertia[p] = 0.0
        log_likelihood += np.log(evidence)
        before = first

    for t in range(len(offsets) - 2, -1, -1):
        first, last = offsets[t], offsets[t + 1]
        before = offsets[max(t - 1, 0)]
        total = ahead = evidence = 0.0
        for p in range(first, last):
            total += pull[p]
            ahead += pull[p] * fit[p] * posterior[p]
            by_pull[p] = forward[p] * posterior[p]
        for j in range(before, first):
            p = following[j]
            staying = pull[p] * fit[p] * posterior[p] if p >= 0 else 0.0
            by_inertia[j] = inertia[j] * staying / totals[j]
            posterior[j] = (ahead + (inertia[j] - 1.0) * staying) / totals[j]
            evidence += forward[j] * posterior[j]
        for p in range(first, last):
            posterior[p] = by_pull[p]
        free = 0.0 if t else 1.0 / total
        for j in range(before, first):
            p = following[j]
            posterior[j] /= evidence
            leaving = forward[j] * posterior[j] / totals[j]
            free += leaving
            if p >= 0:
                by_inertia[j] = forward[j] * by_inertia[j] / evidence - leaving * inertia[j] * pull[p]
                by_pull[p] -= leaving * (inertia[j] - 1.0) * pull[p]
        for p in range(first, last):
            by_pull[p] -= free * pull[p]
    return log_likelihood


@dataclass(frozen=True)
class Chain:
    """The states of all situations, end to end: each distinct object in view, then "none"."""

    offsets: np.ndarray
    objects: np.ndarray  # -1 stands for "none".
    following: np.ndarray  # This is the same state in the session's next situation, or -1.
    features: np.ndarray  # A state's row holds FEATURES and then the cues. It is zero for "none".

    def prior_weights(self, constants: Constants) -> np.ndarray:
        cues = self.features.shape[1] - len(FEATURES)
        by_cue = np.full(cues, constants.cue / max(cues, 1))
        return np.concatenate([np.zeros(len(FEATURES)), by_cue, [0, 0, 0, constants.aside]])

    def run(
        self, weights: np.ndarray, named: np.ndarray, nameable: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The log likelihood of the namings, its gradient, and each state's posterior.

        P(focus = o) ∝ exp(weights·features(o) + stay·[o was the focus]). `named` is the probability that a
        state's object is named, and `nameable` that it has a name at all: if not, silence says nothing.
        """
        real = self.objects >= 0
        stay, idle = np.exp(weights[-4:-2])
        in_focus, aside = expit(weights[-2:])
        silent = np.maximum(nameable - named, 0)
        if_focus, if_aside = (named * np.log(p) + silent * np.log1p(-p) for p in (in_focus, aside))
        pull = np.exp(self.features @ weights[:-4].astype(np.float32), dtype=float)
        out = np.empty((5, len(real)))
        value = _forward_backward(
            self.offsets, self.following, pull, np.where(real, stay, idle), np.exp(if_focus - if_aside), out
        )
        posterior, by_pull, by_inertia = out[:3]
        dynamics = [
            by_inertia @ real,
            by_inertia @ ~real,
            posterior @ (named * (1 - in_focus) - silent * in_focus),
            (1 - posterior) @ (named * (1 - aside) - silent * aside),
        ]
        gradient = np.concatenate([by_pull.astype(np.float32) @ self.features, dynamics])
        return value + if_aside.sum(), gradient, posterior.copy()

    def naming_rate(self, weights: np.ndarray) -> np.ndarray:
        """The probability that each state's object is named in an utterance of average length.

        It rests on the scenes and cues alone, so that no word is evidence for its own meaning.
        """
        silence, weights = np.zeros(len(self.objects)), weights.copy()
        weights[FEATURES.index("utterance length")] = 0
        in_focus, aside = expit(weights[-2:])
        return (aside + (in_focus - aside) * self.run(weights, silence, silence)[2]) * (self.objects >= 0)

    def fit(self, named: np.ndarray, nameable: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """The most probable weights, under a standard normal prior about those given."""
        chain, states = self._sample()
        named, nameable = named[states], nameable[states]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient, _ = chain.run(weights, named, nameable)
            return np.sum((weights - prior) ** 2) / 2 - value, weights - prior - gradient

        bounds = [(-12, 12)] * len(prior)
        with one_blas_thread():  # The products are tiny, and idle threads would spin.
            return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x

    def _sample(self) -> tuple["Chain", np.ndarray]:
        each = np.arange(len(self.offsets) - 1)
        runs, stride = each // SAMPLE_RUN, math.ceil(len(each) / SAMPLE)
        states, offsets = gather(self.offsets, each[runs % stride == 0])
        following = find(states, self.following[states])
        return Chain(offsets, self.objects[states], following, self.features[states]), states


class States:
    """The chain of some situations, and the way from a situation and an object to its state."""

    def __init__(self, situations: Situations, constants: Constants) -> None:
        n, self._width = len(situations), len(situations.objects) + 1
        positions = self._key(situations.position_situations, situations.scenes)
        hidden = self._hidden(situations, positions, constants)
        keys = np.concatenate([positions, self._key(np.arange(n), self._width - 1), *hidden])
        self._keys, inverse = np.unique(keys, return_inverse=True)
        self.of_positions = inverse[: len(positions)]
        self.situations, objects = np.divmod(self._keys, self._width)
        objects[objects == self._width - 1] = -1
        offsets = np.searchsorted(self.situations, np.arange(n + 1))
        following = find(self._keys, self._keys + self._width)
        following[np.append(np.diff(situations.sessions), 1)[self.situations] != 0] = -1
        features = self._features(situations, objects >= 0)
        self.chain = Chain(offsets, objects, following, features)

    def find(self, situations: np.ndarray, objects: np.ndarray) -> np.ndarray:
        """The state of each object in each situation, or −1 where it is not in view."""
        return find(self._keys, self._key(situations, objects))

    def _key(self, situations: np.ndarray, objects: np.ndarray | int) -> np.ndarray:
        return situations.astype(np.int64) * self._width + objects

    def _hidden(
        self, situations: Situations, positions: np.ndarray, constants: Constants
    ) -> list[np.ndarray]:
        """The keys of objects briefly out of view, where scenes last: people ask where a toy is."""
        in_view, sessions = np.sort(positions), situations.sessions
        stays = np.mean(find(in_view, in_view + self._width) >= 0)
        by_chance = np.mean(np.bincount(situations.scenes)[situations.scenes]) / len(sessions)
        if stays < (1 + by_chance) / 2:
            return []
        by_object = in_view[np.argsort(in_view % self._width, kind="stable")]
        waits, changes = np.divmod(np.diff(by_object), self._width)
        same_session = np.diff(sessions[by_object // self._width]) == 0
        returns = (changes == 0) & same_session & (waits <= constants.absence + 1)
        steps = range(1, constants.absence + 1)
        return [by_object[:-1][returns & (waits > step)] + step * self._width for step in steps]

    def _features(self, situations: Situations, real: np.ndarray) -> np.ndarray:
        lengths = np.log(np.maximum(np.diff(situations.token_offsets), 1))[self.situations]
        features = np.zeros((len(real), len(FEATURES) + len(situations.cue_names)), np.float32)
        features[:, 0] = real
        features[:, 1] = (lengths - lengths[real].mean()) * real
        positions, cues = np.nonzero(situations.cues)
        features[self.of_positions[positions], len(FEATURES) + cues] = 1
        return features


def find(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The place of each value in a sorted array, or −1."""
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)
