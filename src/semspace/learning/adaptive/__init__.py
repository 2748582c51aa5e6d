"""The default learner, which follows the speaker's attention and learns how far to trust each cue."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..._runtime.progress import Progress, silent, tracked
from ...errors import at_least, warn
from ...spaces.ranges import gather
from ..lexicon import Learned
from ..situations import Situations
from .attention import DYNAMICS, FEATURES, States
from .constants import Constants
from .copies import fresh
from .forms import Frames, stems_of
from .naming import infer_names
from .usage import SenseUses, utterance_lengths, with_homonyms

__all__ = ["Constants", "adaptive", "infer"]

ROUNDS = 2
NEGLIGIBLE = 0.01
"""A link that is less probable than this is left out when the intentions are inferred."""


def adaptive(
    situations: Situations,
    *,
    stems: bool = True,
    informative: bool = False,
    memory: float | None = None,
    progress: Progress = silent,
) -> Learned:
    """Infer the speaker's attention and the lexicon, each in turn from the other.

    Attention (`attention`) says when each object is likely to be named. Each word's uses are fitted against
    that (`usage`), and the fits compete to be the object's names (`naming`), helped by what names have in
    common (`forms`). The names found then train the attention. `stems=False` ignores spelling altogether.
    An `informative` speaker names an object in proportion to the surprisal that doing so removes, so less
    often when the cues give it away.

    Each session is followed on its own, wherever its situations lie, and a copied passage counts once.

    Parameters
    ----------
    stems
        Let words such as pig and piggy lend each other support.
    informative
        The speaker chooses words so as to be informative.
    memory
        How many pairings of a name with an object the learner can work on at once. Memory-bound pursuit
        counts words instead.
    """
    if memory is not None:
        at_least(1, memory=memory)
    return infer(
        situations, Constants(), stems=stems, informative=informative, memory=memory, progress=progress
    )


def infer(
    situations: Situations,
    constants: Constants,
    *,
    stems: bool = True,
    informative: bool = False,
    memory: float | None = None,
    progress: Progress = silent,
) -> Learned:
    """The default learner, with constants of your own."""
    order = np.argsort(situations.sessions, kind="stable")
    ordered = _part(situations, order)
    kept = fresh(ordered)
    if copies := len(situations) - len(kept):
        warn(f"{copies:,} situations are copies or near copies of earlier ones, and count as no evidence")
    heard = ordered.take(kept) if copies else ordered  # A word that only copies hold is never heard.
    spellings = heard.words if stems else [""] * len(heard.words)
    states = States(heard, constants)
    learned = _learn(heard, states, stems_of(spellings), constants, informative, memory, progress)
    if copies:
        learned = replace(learned, strengths=_renumbered(learned.strengths, heard, situations))
        states = States(ordered, constants)
    if not learned.parameters:
        return learned
    named, nameable = _namings(ordered, states, learned.strengths)
    focus = states.chain.run(np.array([*learned.parameters.values()]), named, nameable)[2]
    meant = np.minimum(focus + named - focus * named, 1)  # It is the focus, or is named, or both.
    intentions = np.empty(len(situations.scenes))
    intentions[gather(situations.scene_offsets, order)[0]] = meant[states.of_positions]
    return replace(learned, intentions=intentions)


def _part(situations: Situations, indices: np.ndarray) -> Situations:
    """Those situations. Where they are all there and in order, a large corpus need not be copied."""
    whole = np.array_equal(indices, np.arange(len(situations)))
    return situations if whole else situations.rearranged(indices)


def _renumbered(strengths: csr_array, part: Situations, whole: Situations) -> csr_array:
    """The strengths that a part of the situations taught, by the word and object ids of the whole."""

    def ids(names: Sequence[str], among: Sequence[str]) -> np.ndarray:
        places = {name: place for place, name in enumerate(among)}
        return np.array([places[name] for name in names], np.int64)

    links = strengths.tocoo()
    pairs = ids(part.words, whole.words)[links.row], ids(part.objects, whole.objects)[links.col]
    return csr_array((links.data, pairs), whole.shape)


def _learn(
    situations: Situations,
    states: States,
    stems: csr_array,
    constants: Constants,
    informative: bool,
    memory: float | None,
    progress: Progress,
) -> Learned:
    uses = SenseUses.of(situations, _recall(situations, memory), constants.echo)
    chain, lengths = states.chain, utterance_lengths(situations)[states.situations]
    frames = [Frames(situations, side, constants.neighbours) for side in (-1, 1)]

    weights = prior = chain.prior_weights(constants)
    for number in tracked(range(1, ROUNDS + 1), "learning", ROUNDS, progress):
        rate = chain.naming_rate(weights)
        if informative:
            rate *= -np.log(np.maximum(rate, 1e-300))
        usage = with_homonyms(uses, states, rate * lengths)
        if not len(usage.senses):  # No word leans toward any object.
            return Learned(csr_array(situations.shape), log_score=0.0)
        probability, log_score = infer_names(usage, frames, stems, constants, rough=number < ROUNDS)
        links = usage.uses.words[usage.senses], usage.objects
        strengths = csr_array((probability, links), situations.shape).minimum(1)
        weights = chain.fit(*_namings(situations, states, strengths), prior)

    names = [*FEATURES, *(f"cue {name}" for name in situations.cue_names), *DYNAMICS]
    parameters = dict(zip(names, weights.tolist(), strict=True))
    return Learned(strengths, constants.link, log_score=log_score, parameters=parameters)


def _recall(situations: Situations, memory: float | None) -> float:
    """The chance that a pairing is in memory. Each object's name could go with any object in view."""
    if memory is None:
        return 1.0
    sizes = np.diff(situations.distinct_objects[1])
    return min(1.0, memory / (len(situations.objects) * float(sizes[sizes > 0].mean())))


def _namings(situations: Situations, states: States, strengths: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """For each state, the probability that its utterance names its object, and that the object has a name."""
    misses = strengths.copy()
    misses.data = np.log1p(-np.minimum(misses.data, 1 - 1e-9)) * (misses.data >= NEGLIGIBLE)
    misses.eliminate_zeros()
    said = (situations.heard().sign() @ misses).tocoo()
    at = states.find(said.row, said.col)
    named = np.zeros(len(states.situations))
    named[at[at >= 0]] = -np.expm1(said.data[at >= 0])
    return named, np.append(-np.expm1(misses.sum(axis=0)), 0)[states.chain.objects]
