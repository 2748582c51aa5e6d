"""Which words are names: the posterior over links, and the priors, which are learned with it.

A word is one of three kinds.

- A *name* is said of one object, and seldom otherwise. In each session an object is named a negative
  binomial number of times, and the namings fall to words by a hierarchical Chinese restaurant process:
  a speaker keeps to few names, and speakers share them. So an object much attended to must have a name,
  and a second name is credible where the first is not heard.
- An *associate* ("tail", "oink") leans toward an object by any amount. However large the corpus, leaning
  alone is then limited evidence of naming.
- The rest have a background rate only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, digamma, expit, gammaln, logit

from .forms import Frames, Resemblance
from .usage import Usage

UPDATES, SWEEPS, DAMPING = 6, 5, 0.4
NAMING_SHAPE, NAMING_MARGIN = 2.0, 1.5
"""An object's namings have a gamma rate of this shape. Its mean is this multiple of what attention
predicts, because attention is fitted only to the names found so far."""


@dataclass(frozen=True)
class Priors:
    """All are learned. These starting values centre hyperpriors that weigh as a few observations."""

    new_to_speaker: float = 0.3  # This is the concentration of an object's names within a session.
    new_to_language: float = 0.5  # This is their concentration across sessions.
    idle_uses: float = 0.5  # A name's share of background uses is Beta(idle_uses, prompted_uses).
    prompted_uses: float = 5.0
    # This share of all words are associates, half of them with a name's neighbours.
    associates: float = 0.003
    nameless: float = 0.1  # This share of the objects is never named.
    shared_stems: float = 0.3  # This share of further names is formed from another name.


class Groups(NamedTuple):
    """A group is one object in one session."""

    of_states: np.ndarray
    objects: np.ndarray  # -1 stands for no object.

    @classmethod
    def of(cls, sessions: np.ndarray, objects: np.ndarray) -> "Groups":
        keys, of_states = np.unique((objects + 1) << 32 | sessions, return_inverse=True)
        return cls(of_states, (keys >> 32) - 1)


class Naming:
    """Mean-field inference over the candidate links of a `Usage`."""

    def __init__(
        self,
        usage: Usage,
        groups: Groups,
        rate: np.ndarray,
        frames: list[Frames],
        stems: Resemblance | None,
    ) -> None:
        """`rate` is each state's expected namings."""
        self.usage, self.frames, self.stems = usage, frames, stems
        self.priors = Priors()
        self.n_senses = len(usage.uses.words)
        self.group_exposure = np.bincount(groups.of_states, rate)

        # A unit is one candidate in one session, where it takes `counts` of the object's namings.
        keys = usage.met_candidates * np.int64(len(self.group_exposure)) + groups.of_states[usage.met_states]
        units, unit_of = np.unique(keys, return_inverse=True)
        self.candidates, self.groups = np.divmod(units, len(self.group_exposure))
        self.counts = np.bincount(unit_of, usage.met_shares)
        self.seated = np.minimum(self.counts, 1)
        self.tables = self._by_candidate(self.seated)

        # Find the parts of the log Bayes factors against background that no learned prior enters.
        k, b = usage.prompted, usage.idle
        frequency = _log_frequencies(usage.unprompted)
        gain = usage.gain - frequency(usage.unprompted)[usage.senses]
        share = usage.exposure[usage.objects] / usage.exposure.sum()
        self.as_associate = gain + frequency(k + b) - np.log(k + b + 1) + np.log(share)
        within = np.log(usage.exposure[usage.objects][self.candidates] / self.group_exposure[self.groups])
        self.as_name = (
            gain
            + self._by_candidate(self.counts * within + gammaln(np.maximum(self.counts, 1)))
            + gammaln(k + b + 1)
            - 2 * gammaln(k + 1)
            - gammaln(b + 1)
            - np.log(self.n_senses)
        )
        self.probability = np.zeros(len(k))
        self.log_evidence = 0.0
        self.as_only_name = self._log_seating()
        silent = -NAMING_SHAPE * np.log1p(NAMING_MARGIN * self.group_exposure / NAMING_SHAPE)
        self.never_named = np.bincount(groups.objects + 1, silent)[1:]

    def infer(self) -> np.ndarray:
        """The probability of each candidate link."""
        senses = self.usage.senses
        leaning = _log_sum(self.as_associate, senses, self.n_senses)
        self._start_with_one_name_each(self._log_odds_alone())
        for update in range(UPDATES):
            framing, associates = self._framing(), self.priors.associates
            associate = np.log(associates / 2) + leaning + np.logaddexp(0, framing)
            no_name = np.logaddexp(np.log1p(-associates), associate)
            alone = self._log_odds_alone() + (framing - no_name)[senses]
            nameable = self._nameable(alone + no_name[senses])
            if update == 0:
                self._start_with_one_name_each(alone)
            for _ in range(SWEEPS):
                odds = alone + self._log_seating() + np.log(self._resemblance()[0])
                total = np.logaddexp(0, _log_sum(odds, senses, self.n_senses))
                target = np.exp(odds - total[senses]) * nameable[self.usage.objects]
                self.probability += DAMPING * (target - self.probability)
            self.log_evidence = float(total.sum())
            self.priors = self._learned_priors(np.exp(associate - no_name - total).sum(), 1 - nameable)
        return self.probability

    def _start_with_one_name_each(self, alone: np.ndarray) -> None:
        """Let each object's candidates compete, or a crowd of minor words could take its name's place."""
        usage = self.usage
        odds = alone + self.as_only_name
        other_words = _log_sum(odds, usage.objects, len(usage.exposure))[usage.objects]
        other_objects = _log_sum(odds, usage.senses, self.n_senses)[usage.senses]
        self.probability = np.exp(odds - np.maximum(other_words, other_objects))

    def _nameable(self, against_background: np.ndarray) -> np.ndarray:
        """The probability that each object gets named at all, which takes some word that goes with it."""
        odds = against_background + self.as_only_name
        named = np.logaddexp(0, _log_sum(odds, self.usage.objects, len(self.never_named))) + self.never_named
        return expit(named - logit(self.priors.nameless))

    def _by_candidate(self, by_unit: np.ndarray) -> np.ndarray:
        return np.bincount(self.candidates, by_unit, len(self.usage.senses))

    def _of_others(self, by_candidate: np.ndarray) -> np.ndarray:
        """For each candidate, the expected sum over the other names of its object."""
        own, objects = self.probability * by_candidate, self.usage.objects
        return np.maximum(np.bincount(objects, own)[objects] - own, 0)

    def _log_odds_alone(self) -> np.ndarray:
        return self.as_name + self._log_purity(self.priors.idle_uses, self.priors.prompted_uses)

    def _log_purity(self, idle: float, prompted: float) -> np.ndarray:
        """log P(b background uses | k prompted ones), but for terms that hold no parameter."""
        return betaln(idle + self.usage.idle, prompted + self.usage.prompted + 1) - betaln(idle, prompted)

    def _log_seating(self) -> np.ndarray:
        """The log prior odds of adding each candidate's namings to those of its object's other names."""
        theta, lam = self.priors.new_to_speaker, self.priors.new_to_language
        own = self.probability[self.candidates] * self.counts
        others = np.maximum(np.bincount(self.groups, own)[self.groups] - own, 0)
        expected = NAMING_MARGIN * self.group_exposure[self.groups]
        how_often = _log_rising(others + NAMING_SHAPE, self.counts) - self.counts * np.log1p(
            NAMING_SHAPE / expected
        )
        by_speaker = self.seated * np.log(theta) - _log_rising(others + theta, self.counts)
        tables = np.maximum(self.tables, 1)
        by_language = np.log(lam) + gammaln(tables) - _log_rising(self._of_others(self.tables) + lam, tables)
        return self._by_candidate(how_often + by_speaker) + by_language

    def _resemblance(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each candidate's prior lift from stems, the part due to a shared one, and P(it has a sibling)."""
        if self.stems is None:
            return np.ones(1), np.zeros(1), np.zeros(1)
        siblings = self._of_others(np.ones(1))
        shared = self.priors.shared_stems * self.stems(self.probability) / np.maximum(siblings, 1)
        further = np.minimum(siblings, 1)
        return 1 - self.priors.shared_stems * further + shared, shared, further

    def _framing(self) -> np.ndarray:
        """Each sense's evidence from its neighbours.

        A name teaches by its share of its object's namings, and by the share of its uses that are namings.
        Without the second, "a", "the" and "that" would vouch for each other in a small corpus.
        """
        usage, words = self.usage, self.usage.uses.words
        namings = self.probability * usage.prompted
        of_object = namings / (np.bincount(usage.objects, namings)[usage.objects] + 1)
        of_word = namings / np.maximum(usage.prompted + usage.idle, 1e-300)
        is_name = np.minimum(np.bincount(words[usage.senses], of_object * of_word, words.max() + 1), 1)
        return np.sum([side.log_ratio(is_name) for side in self.frames], axis=0)[words]

    def _learned_priors(self, associates: float, nameless: np.ndarray) -> Priors:
        """One M step, given the expected number of associates and each object's chance of having no name."""
        start, now, q = Priors(), self.priors, self.probability
        namings = np.bincount(self.groups, q[self.candidates] * self.counts)
        tables = np.bincount(self.usage.objects, q * self.tables)
        lift, shared, further = self._resemblance()
        centre = np.log([start.idle_uses, start.prompted_uses])
        purity = minimize(
            lambda logs: 2 * np.sum((logs - centre) ** 2) - q @ self._log_purity(*np.exp(logs)),
            np.log([now.idle_uses, now.prompted_uses]),
            bounds=[(-8, 8)] * 2,
            options={"maxiter": 5},
        )
        return Priors(
            new_to_speaker=_concentration(now.new_to_speaker, start.new_to_speaker, tables.sum(), namings),
            new_to_language=_concentration(now.new_to_language, start.new_to_language, q.sum(), tables),
            idle_uses=np.exp(purity.x[0]),
            prompted_uses=np.exp(purity.x[1]),
            associates=(associates + 10 * start.associates) / (self.n_senses + 10),
            nameless=(nameless.sum() + 10 * start.nameless) / (len(nameless) + 10),
            shared_stems=(np.sum(q * shared / lift) + 2 * start.shared_stems)
            / (np.sum(q * (1 - (1 - further) / lift)) + 2),
        )


def _concentration(now: float, start: float, tables: float, customers: np.ndarray) -> float:
    """A fixed-point step for a Chinese restaurant process. Mean field misses rare names, so it only rises."""
    exposure = np.sum(digamma(customers + now) - digamma(now))
    return max(start, (tables + 10) / (exposure + 10 / start))


def _log_rising(base: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return gammaln(base + steps) - gammaln(base)


def _log_frequencies(counts: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """log P(a word has this count), from the histogram of the counts by octave."""
    octaves = np.arange(40)
    histogram = np.bincount(np.log2(counts + 0.5).astype(int), minlength=40) + 0.5 ** (octaves + 1)
    density = np.log(histogram / histogram.sum() / 2.0**octaves)
    return lambda count: np.interp(np.log2(np.maximum(count, 1) + 0.5), octaves + 0.5, density)


def _log_sum(logs: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """log Σ exp in each group."""
    largest = np.full(size, -1e300)
    np.maximum.at(largest, groups, logs)
    return largest + np.log(np.maximum(np.bincount(groups, np.exp(logs - largest[groups]), size), 1))
