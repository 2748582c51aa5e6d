"""The default learner, which sets its own parameters from the situations."""

from dataclasses import asdict, replace

import numpy as np
from scipy.sparse import csr_array

from ..._runtime.progress import Progress, silent, tracked
from ...errors import warn
from ..lexicon import Learned, likeliest
from ..situations import Situations, gather
from .attention import DYNAMICS, FEATURES, States
from .forms import Frames, SharedStems
from .naming import Groups, Naming
from .passages import by_session, originals
from .usage import SenseUses, utterance_lengths, with_homonyms

ROUNDS = 2
LEAST_LINK = 0.25
"""No link is less probable than this, even where there is nothing better to guess."""


def adaptive(
    situations: Situations, *, stems: bool = True, informative: bool = False, progress: Progress = silent
) -> Learned:
    """Infer the speaker's attention and the lexicon, each in turn from the other.

    Attention (`attention`) says when each object is likely to be named. Each word's uses are fitted against
    that (`usage`), and the fits compete to be the object's names (`naming`), helped by what names have in
    common (`forms`). The names found then train the attention. The links are the set with the highest
    expected F. `stems=False` ignores spelling altogether. An `informative` speaker names an object in
    proportion to the surprisal that doing so removes, so less often when the cues give it away.

    Each session is followed on its own, wherever its situations lie, and a copied passage counts once.

    Parameters
    ----------
    stems
        Let words such as pig and piggy lend each other support.
    informative
        The speaker chooses words so as to be informative.
    """
    original = originals(situations)
    kept = by_session(situations, original)
    if copies := len(situations) - len(kept):
        warn(f"{copies:,} situations are copies of earlier ones, and count as no further evidence")
    # Where all are kept, a large corpus need not be copied.
    if np.array_equal(kept, np.arange(len(situations))):
        return _infer(situations, stems, informative, progress)
    fresh = situations.rearranged(kept)
    learned = _infer(fresh, stems, informative, progress)
    if learned.intentions is None:
        return learned
    places = np.empty(len(situations), np.int64)
    places[kept] = np.arange(len(kept))
    return replace(learned, intentions=learned.intentions[gather(fresh.scene_offsets, places[original])[0]])


def _infer(situations: Situations, stems: bool, informative: bool, progress: Progress) -> Learned:
    states, uses = States(situations), SenseUses.of(situations)
    chain, lengths = states.chain, utterance_lengths(situations)[states.situations]
    frames = [Frames(situations, side) for side in (-1, 1)]
    spellings = SharedStems(situations.words) if stems else None
    groups = Groups.of(situations.sessions[states.situations], chain.objects)

    weights = chain.prior_weights()
    for _ in tracked(range(ROUNDS), "learning", ROUNDS, progress):
        rate = chain.naming_rate(weights)
        if informative:
            rate *= -np.log(np.maximum(rate, 1e-300))
        rate *= lengths
        usage = with_homonyms(uses, states, rate)
        if not len(usage.senses):  # No word leans toward any object.
            return Learned(csr_array(situations.shape), log_score=0.0)
        words = usage.uses.words[usage.senses]
        resemblance = spellings.among(words, usage.objects) if spellings else None
        naming = Naming(usage, groups, rate, frames, resemblance)
        probability = naming.infer()
        named = _any(probability[usage.met_candidates], usage.met_states, len(rate))
        nameable = _any(probability, usage.objects, len(situations.objects) + 1)[chain.objects]
        weights = chain.fit(named, nameable, weights)

    focus = chain.run(weights, named, nameable)[2]
    strengths = csr_array((probability, (words, usage.objects)), situations.shape).minimum(1).tocoo()
    chosen = likeliest(strengths.data) & (strengths.data >= LEAST_LINK)
    names = [*FEATURES, *(f"cue {name}" for name in situations.cue_names), *DYNAMICS]
    priors = {name.replace("_", " "): float(value) for name, value in asdict(naming.priors).items()}
    return Learned(
        strengths,
        links=np.column_stack([strengths.row, strengths.col])[chosen],
        intentions=np.clip(focus, named, 1)[states.of_positions],
        log_score=naming.log_evidence,
        parameters=dict(zip(names, weights.tolist(), strict=True)) | priors,
    )


def _any(probabilities: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """The probability that at least one of each group's independent events happens."""
    return -np.expm1(np.bincount(groups, np.log1p(-np.minimum(probabilities, 1 - 1e-9)), size))
