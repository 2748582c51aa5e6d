"""The intentional model of Frank, Goodman & Tenenbaum (2009), as a learner."""

import math

import numpy as np
from scipy.sparse import csr_array

from ..._runtime.progress import Progress, silent
from ...errors import SemspaceError, warn, within
from ..lexicon import Learned
from ..situations import Situations
from .model import IntentionalModel
from .sample import link_probabilities
from .search import fit_parameters, search

__all__ = ["IntentionalModel", "intentional", "link_probabilities", "search"]


def intentional(
    situations: Situations,
    *,
    alpha: float = 7.0,
    gamma: float | None = None,
    kappa: float | None = None,
    vocabulary_size: int | None = None,
    estimate: bool = False,
    observed_intentions: bool = False,
    empty_intentions: bool = True,
    informative: bool = False,
    cycles: int | None = None,
    sweeps: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Learned:
    """The best lexicon found, with each link's posterior probability. `IntentionalModel` has the formulas.

    Parameters
    ----------
    alpha
        The cost of a link.
    gamma
        The chance that a word refers; 0.1 unless it is given or estimated.
    kappa
        The weight of a name when it does not refer; 0.05 unless it is given or estimated.
    vocabulary_size
        V, if it is not the number of words heard.
    estimate
        Set gamma and kappa, unless given, by empirical Bayes.
    observed_intentions
        Take recorded intentions as given. Otherwise they are hidden from the learner.
    empty_intentions
        Allow that the speaker means no object.
    informative
        The speaker chooses words so as to be informative.
    cycles
        The length of the search; from 4 to 24 by the size of the corpus, unless given.
    sweeps
        The length of each of the sampler's runs. With 0, each link has strength 1.
    """
    free = [name for name, value in [("gamma", gamma), ("kappa", kappa)] if value is None]
    if estimate and not free:
        raise SemspaceError("--estimate has nothing to set when both --gamma and --kappa are given")
    within(0, 10_000_000, cycles=cycles, sweeps=sweeps)
    model = IntentionalModel(
        situations,
        alpha=alpha,
        gamma=0.1 if gamma is None else gamma,
        kappa=0.05 if kappa is None else kappa,
        vocabulary_size=vocabulary_size,
        observed_intentions=observed_intentions,
        empty_intentions=empty_intentions,
        informative=informative,
    )
    search(model, cycles=None if cycles is None else math.ceil(cycles), seed=seed, progress=progress)
    if estimate:
        fit_parameters(model, free, seed=seed, progress=progress)
    if strangers := np.count_nonzero(model.evidence.pair_ids[tuple(model.links.T)] < 0):
        warn(
            f"{strangers:,} of {len(model.links):,} links join a word and an object that never meet: "
            f"at this size of corpus a link is too cheap, so raise --alpha above {alpha:g}"
        )
    if sweeps != 0:
        strengths = link_probabilities(
            model, None if sweeps is None else math.ceil(sweeps), seed=seed, progress=progress
        )
    else:
        strengths = csr_array(model.state.linked, dtype=float)
    used = model.parameters
    return Learned(
        strengths,
        links=model.links,
        intentions=model.intentions(),
        log_score=model.score,
        parameters={
            "alpha": used.alpha,
            "gamma": used.gamma,
            "kappa": used.kappa,
            "vocabulary size": int(used.vocabulary_size),
        },
    )
