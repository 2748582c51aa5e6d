"""When each word is said: of an object, in the background, or as an echo of its last use.

A word's utterances are a point process. In utterance t its intensity is

    k·v_t + b·u_t + h(t − the word's last utterance),

where v spreads k uses over the times that an object is likely to be named, u spreads b uses over all
speech, and the echo h, shared by all words, keeps a burst of repeats from counting as fresh evidence.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, xlogy

from ..._runtime.jit import kernel
from ...spaces.ranges import gather
from ..situations import Situations
from .attention import States

CANDIDATES = 8
"""A word is tried against its likeliest objects, and any tied with them."""
LEAST_PRESENT = 0.2
"""A candidate must be in view in this share of the word's utterances."""
STEPS = 15


@dataclass(frozen=True)
class SenseUses:
    """The utterances that hold each sense of each word, in order. Most words have one sense."""

    words: np.ndarray  # This holds the word of each sense.
    offsets: np.ndarray
    situations: np.ndarray
    speech: np.ndarray  # This is u at each use.
    echo: np.ndarray  # This is h at each use.
    recall: float  # Each use counts by this weight, which is 1 with a perfect memory.

    @classmethod
    def of(cls, situations: Situations, recall: float, horizon: int) -> "SenseUses":
        heard = situations.heard().tocsc()
        lengths = utterance_lengths(situations)
        speech = lengths[heard.indices] / (len(situations) * recall)
        echo = _echo(heard.indptr, heard.indices, situations.sessions, horizon) * lengths[heard.indices]
        return cls(np.arange(len(situations.words)), heard.indptr, heard.indices, speech, echo, recall)

    @property
    def senses(self) -> np.ndarray:
        """The sense of each use."""
        return np.repeat(np.arange(len(self.words)), np.diff(self.offsets))

    def split(self, moved: np.ndarray) -> "SenseUses":
        """The same uses, with those where `moved` is true as a further sense of their word."""
        senses = self.senses
        divided, new = np.unique(senses[moved], return_inverse=True)
        senses[moved] = len(self.words) + new
        order = np.argsort(senses, kind="stable")
        words = np.concatenate([self.words, self.words[divided]])
        offsets = np.searchsorted(senses[order], np.arange(len(words) + 1))
        return SenseUses(
            words, offsets, self.situations[order], self.speech[order], self.echo[order], self.recall
        )


def utterance_lengths(situations: Situations) -> np.ndarray:
    """Each utterance's length, as a multiple of the mean."""
    return np.diff(situations.token_offsets) * len(situations) / len(situations.tokens)


def _echo(offsets: np.ndarray, times: np.ndarray, sessions: np.ndarray, horizon: int) -> np.ndarray:
    """The echo at each use, fitted by EM together with each word's background count.

    It is a step function of the gap, with steps that end at 1, 2, 4 and so on up to the horizon.
    """
    if not horizon:
        return np.zeros(len(times))
    gaps = 2 ** np.arange(horizon.bit_length())
    counts = np.diff(offsets)
    ends = np.append(np.flatnonzero(np.diff(sessions)), len(sessions) - 1)
    # The wait lasts until the word's next use, or until the session ends.
    wait = ends[np.searchsorted(ends, times)] - times
    gap = np.diff(times, append=0)
    gap[offsets[1:] - 1] = len(sessions)
    repeats = np.flatnonzero(gap <= np.minimum(wait, gaps[-1]))
    wait = np.minimum(wait, gap)
    exposure = np.maximum(np.diff([np.minimum(wait, end).sum() for end in gaps], prepend=0), 1)

    # Speech and echo both grow with the utterance's length, so only the word and the step matter.
    steps = np.searchsorted(gaps, gap[repeats])
    words = np.searchsorted(offsets, repeats, side="right") - 1
    table = np.bincount(words * len(gaps) + steps, minlength=len(counts) * len(gaps)).reshape(-1, len(gaps))
    rate, background = 0.01 / gaps, counts * 1.0
    for _ in range(200):
        echoed = table * rate / (rate + background[:, None] / len(sessions))
        rate, background = echoed.sum(axis=0) / exposure, counts - echoed.sum(axis=1)
    echo = np.zeros(len(times))
    echo[repeats + 1] = rate[steps]
    return echo


class Usage:
    """Each sense fitted alone, and against each of its candidate objects.

    `gain` is the log ratio of the two fits. It leaves out the prior on the counts k and b, which is the
    caller's, and so gives Cheeseman & Stutz's approximation to the Bayes factor.
    """

    def __init__(self, uses: SenseUses, states: States, rate: np.ndarray) -> None:
        self.uses = uses
        objects = states.chain.objects
        self.exposure = np.bincount(objects + 1, rate)[1:] * uses.recall
        density = rate / np.append(np.maximum(self.exposure, 1e-300), 1)[objects]
        self.senses, self.objects = _candidates(uses, states, density)

        alone, self.unprompted, _ = _fit(uses, slice(None), uses.offsets, np.zeros(len(uses.speech)))
        tried, offsets = gather(uses.offsets, self.senses)
        candidates = np.repeat(np.arange(len(self.senses)), np.diff(offsets))
        at = states.find(uses.situations[tried], self.objects[candidates])
        fit, self.idle, self.prompted = _fit(uses, tried, offsets, density[at])
        self.gain = fit - alone[self.senses]
        # Keep the uses at which a candidate's object is in view.
        met = at >= 0
        self.met_uses, self.met_candidates = tried[met], candidates[met]

    def unexplained(self, least_gain: float) -> np.ndarray:
        """The uses of each sense that lack its best object, for senses that surely go with one."""
        best = np.lexsort((-self.gain, self.senses))
        best = best[np.diff(self.senses[best], prepend=-1) > 0]
        best = best[self.gain[best] > least_gain]
        left = np.isin(self.uses.senses, self.senses[best])
        left[self.met_uses[np.isin(self.met_candidates, best)]] = False
        return left


def with_homonyms(uses: SenseUses, states: States, rate: np.ndarray) -> Usage:
    """Usage in which a word has a second sense if the uses that its best object leaves go with another.

    Each sense must gain more than it costs to pick one word-object pair out of all.
    """
    usage = Usage(uses, states, rate)
    cost = np.log(len(uses.words) * len(usage.exposure) + 1.0)
    left = usage.unexplained(cost)
    if not left.any():
        return usage
    trial = Usage(uses.split(left), states, rate)
    second = (trial.senses >= len(uses.words)) & (trial.gain > cost) & (trial.prompted > trial.idle)
    left &= np.isin(uses.senses, trial.uses.words[trial.senses[second]])
    return Usage(uses.split(left), states, rate) if left.any() else usage


def _candidates(uses: SenseUses, states: States, density: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (sense, object) pairs worth fitting: those whose uses fall where v is above u on average."""
    chain, counts = states.chain, np.diff(uses.offsets)
    shape = (len(chain.offsets) - 1, chain.objects.max() + 2)

    def summed(by_use: np.ndarray, by_state: np.ndarray) -> csr_array:
        said = csr_array((by_use, uses.situations, uses.offsets), (len(counts), shape[0]))
        return (said @ csr_array((by_state, chain.objects + 1, chain.offsets), shape))[:, 1:]

    met = summed(np.ones(len(uses.speech), np.float32), np.ones(len(density), np.float32)).tocoo()
    often = met.data >= LEAST_PRESENT * counts[met.row]
    senses, objects = met.row[often], met.col[often]
    if not len(senses):
        return senses, objects
    ratio = summed(1 / uses.speech, density)[senses, objects] / counts[senses]
    score = np.round(met.data[often] * np.log(ratio), 9)
    order = np.lexsort((objects, -score, senses))
    senses, objects, score = senses[order], objects[order], score[order]
    starts, ends = np.searchsorted(senses, senses), np.searchsorted(senses, senses, side="right")
    last = np.minimum(starts + CANDIDATES, ends) - 1  # the last candidate that each sense has room for
    kept = (score >= score[last]) & (score > 0)
    return senses[kept], objects[kept]


def _fit(
    uses: SenseUses, tried: np.ndarray | slice, offsets: np.ndarray, prompt: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log evidence, b and k for each segment of the uses tried. `prompt` is v at each."""
    evidence, idle, prompted = _expectation_maximisation(
        offsets.astype(np.int64), prompt, uses.speech[tried], uses.echo[tried], uses.recall
    )
    for count in idle, prompted:
        evidence += gammaln(count + 1) - xlogy(count, count)
    return evidence, idle, prompted


@kernel
def _expectation_maximisation(
    offsets: np.ndarray, prompt: np.ndarray, speech: np.ndarray, echo: np.ndarray, recall: float
) -> np.ndarray:
    fitted = np.empty((3, len(offsets) - 1))
    for segment in range(len(offsets) - 1):
        first, last = offsets[segment], offsets[segment + 1]
        k = b = recall * (last - first) / 2
        for _ in range(STEPS):
            new_k = new_b = 0.0
            for i in range(first, last):
                inverse = recall / (k * prompt[i] + b * speech[i] + echo[i])
                new_k += k * prompt[i] * inverse
                new_b += b * speech[i] * inverse
            k, b = new_k, new_b
        evidence = 0.0
        for i in range(first, last):
            evidence += recall * np.log(k * prompt[i] + b * speech[i] + echo[i])
        fitted[:, segment] = evidence, b, k
    return fitted
