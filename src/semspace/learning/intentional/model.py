"""The intentional model of Frank, Goodman & Tenenbaum (2009): a lexicon and its exact score."""

import copy
from collections.abc import Iterable

import numpy as np

from ...errors import SemspaceError, some
from ...spaces.ranges import gather
from ..lexicon import dense_shape
from ..situations import UNRECORDED, Situations
from . import kernels
from .kernels import HITS, KNOWN, LINKS, PROPOSALS, QUEUED, WORK, Evidence, Parameters, State

LONGEST = 200
"""The most words in an utterance, and objects in a scene."""
SMALL_TABLE = 400


class IntentionalModel:
    """A lexicon L on some situations, rescored as it changes.

        P_NR(w)  = (κ if w has a link, else 1) / (V − |K| + κ|K|),  K the words with a link
        P_R(w|o) = 1[w ∈ N(o)] / |N(o)|,  or P_NR(w) where o has no names N(o)
        p(w|I)   = (1−γ)·P_NR(w) + γ/|I| · Σ_{o∈I} P_R(w|o),  or P_NR(w) where I is empty
        score(L) = −α|L| + Σ_situations log[ 2^−|O| · Σ_{I⊆O} Π_w p(w|I) ]

    V is `vocabulary_size`, by default the number of words heard. With `observed_intentions`, a situation
    whose intention is recorded has that one term, and no 2^−|O|. `empty_intentions=False` leaves out the
    empty I. An `informative` speaker picks among an object's names in inverse proportion to the number of
    objects in view that each also names.
    """

    def __init__(
        self,
        situations: Situations,
        *,
        alpha: float = 7.0,
        gamma: float = 0.1,
        kappa: float = 0.05,
        vocabulary_size: int | None = None,
        observed_intentions: bool = False,
        empty_intentions: bool = True,
        informative: bool = False,
    ) -> None:
        size = len(situations.words) if vocabulary_size is None else vocabulary_size
        self.parameters = Parameters(
            float(alpha), float(gamma), float(kappa), float(size), bool(empty_intentions), bool(informative)
        )
        _check(situations, self.parameters)
        self.situations = situations
        self.evidence = _index(situations, observed_intentions)
        self.state = _empty_state(situations)
        self._move = np.empty((4, 2), np.int32)
        self.score = self.reset(np.empty((0, 2), np.int32))

    @property
    def links(self) -> np.ndarray:
        """The current lexicon, as rows of (word id, object id)."""
        return self.state.links[: self.state.totals[LINKS]].copy()

    @property
    def sweep_cost(self) -> int:
        """Roughly the microseconds that trying every pair takes, by which runs are sized."""
        tokens, sizes = np.diff(self.evidence.token_offsets), np.diff(self.evidence.scene_offsets)
        rescoring = tokens @ (sizes * (sizes + 1) ** 2) // 100
        return int(rescoring + len(self.pairs()) + len(sizes))

    @property
    def work(self) -> int:
        """The terms summed so far: a measure of time that is the same on every machine."""
        return int(self.state.totals[WORK])

    @property
    def most_swaps(self) -> int:
        """How many swaps a sweep may try. They cost more in large scenes."""
        return int(2_000 / max(np.mean(np.diff(self.evidence.scene_offsets) ** 2) / 30, 1)) + 20

    def copy(self) -> "IntentionalModel":
        """A model with a lexicon of its own, on the same situations."""
        twin = copy.copy(self)
        twin.state, twin._move = _empty_state(self.situations), self._move.copy()
        twin.reset(self.links)
        return twin

    def score_of(self, links: Iterable[tuple[str, str]]) -> float:
        """Make these (word, object) pairs the lexicon, and return its score."""
        words = {word: i for i, word in enumerate(self.situations.words)}
        objects = {thing: i for i, thing in enumerate(self.situations.objects)}
        pairs = list(dict.fromkeys(links))
        absent = [w for w, _ in pairs if w not in words] + [o for _, o in pairs if o not in objects]
        if absent:
            raise SemspaceError(f"the lexicon links what no situation holds: {some(absent)}")
        return self.reset(np.array([(words[w], objects[o]) for w, o in pairs], np.int32).reshape(-1, 2))

    def reset(self, links: np.ndarray, **parameters: float) -> float:
        """Replace the lexicon, and any of the parameters, and score it from scratch."""
        self.parameters = model = self.parameters._replace(**{k: float(v) for k, v in parameters.items()})  # type: ignore[arg-type]
        state, data = self.state, self.evidence
        state.linked[tuple(self.links.T)] = False
        state.linked[tuple(links.T)] = True
        state.links[: len(links)] = links
        state.senses[:] = np.bincount(links[:, 0], minlength=len(state.senses))
        state.names[:] = np.bincount(links[:, 1], minlength=len(state.names))
        state.totals[[LINKS, KNOWN]] = len(links), np.count_nonzero(state.senses)
        state.log_f[:] = self._log_f(data, np.arange(len(state.log_f), dtype=np.int32))
        state.hits[:] = state.new_hits
        state.totals[HITS] = state.hits.sum()
        normaliser = model.vocabulary_size - state.totals[KNOWN] * (1 - model.kappa)
        self.score = float(
            -model.alpha * len(links)
            + data.word_counts[state.senses > 0].sum() * np.log(model.kappa)
            - len(data.tokens) * np.log(normaliser)
            + state.log_f.sum()
        )
        return self.score

    def apply(self, moves: np.ndarray, floors: np.ndarray) -> None:
        """Try the moves, as `kernels.apply` describes."""
        self.score += kernels.apply(self.evidence, self.state, self.parameters, moves, floors, self._move)

    def sweep(self, moves: np.ndarray, temperature: float, rng: np.random.Generator) -> None:
        """Try each move by Barker's rule, which leaves exp(score / temperature) invariant."""
        self.apply(moves, temperature * rng.logistic(size=len(moves)))

    def trade_names(self, first: int, second: int, floor: float) -> None:
        """Let two objects trade all their names, if that changes the score by more than `floor`."""
        links, before = self.links, self.score
        objects, traded = links[:, 1], links.copy()
        traded[objects == first, 1], traded[objects == second, 1] = second, first
        if (traded != links).any() and not self.reset(traded) - before > floor:
            self.reset(links)

    def pairs(self, *, idle_too: bool = False) -> np.ndarray:
        """The pairs that meet in some situation, or could be links all the same.

        Linking a word lowers P_NR's normaliser, so for a rare word any object may do. Such pairs are listed
        with `idle_too` where that gain can repay α, and always when the whole table is small.
        """
        listed, model, counts = self.evidence.pair_ids >= 0, self.parameters, self.evidence.word_counts
        if listed.size <= SMALL_TABLE:
            listed[:] = True
        elif idle_too:
            normaliser = model.vocabulary_size - self.state.totals[KNOWN] * (1 - model.kappa)
            gain = counts * np.log(model.kappa) - counts.sum() * np.log1p((model.kappa - 1) / normaliser)
            listed[gain > model.alpha] = True
        return np.argwhere(listed)

    def intentions(self) -> np.ndarray:
        """P(the position is intended | the lexicon): one less the share of intentions that lack it."""
        data, situations = self.evidence, self.situations
        probability = situations.intended.astype(float)
        sizes = np.where(data.observed, 0, np.diff(situations.scene_offsets))
        for rank in range(sizes.max()):
            which = np.flatnonzero(sizes > rank).astype(np.int32)
            lacking = self._log_f(data._replace(left_out=rank), which) - self.state.log_f[which]
            probability[situations.scene_offsets[which] + rank] = -np.expm1(np.minimum(lacking, 0))
        return probability

    def _log_f(self, data: Evidence, which: np.ndarray) -> np.ndarray:
        self.state.totals[PROPOSALS] += 1
        self.state.totals[QUEUED] = 0
        kernels.rescore(data, self.state, self.parameters, which, False, -np.inf)
        return self.state.new_log_f[: len(which)]


def _check(situations: Situations, model: Parameters) -> None:
    if not 0 <= model.alpha < np.inf:
        raise SemspaceError(f"--alpha must be a finite number from 0, not {model.alpha}")
    if not 0 < model.gamma <= 1:
        raise SemspaceError(f"--gamma must be above 0 and at most 1, not {model.gamma}")
    if not 1e-9 <= model.kappa <= 1e9:
        raise SemspaceError(f"--kappa must be from 1e-9 to 1e9, not {model.kappa}")
    words, _ = dense_shape(situations)
    if model.vocabulary_size < max(words, 1):
        raise SemspaceError(f"--vocabulary-size must be at least the {words:,} words that are heard")
    for what, offsets in ("words", situations.token_offsets), ("objects", situations.scene_offsets):
        sizes = np.diff(offsets)
        if sizes.max() > LONGEST:
            raise SemspaceError(
                f"situation {sizes.argmax() + 1} has {sizes.max():,} {what}, and the intentional model takes "
                f"{LONGEST}; split it, or use the default model"
            )


def _index(situations: Situations, observed_intentions: bool) -> Evidence:
    """Index the situations by object and by word-object pair. An observed intention replaces its scene."""
    owners = situations.position_situations
    observed = np.zeros(len(situations), bool)
    if observed_intentions:
        observed[owners[situations.intended != UNRECORDED]] = True
    kept = ~observed[owners] | (situations.intended == 1)
    scenes, owners = situations.scenes[kept], owners[kept]
    scene_offsets = np.searchsorted(owners, np.arange(len(situations) + 1))

    width = len(situations.objects)
    object_situations, object_offsets = _inverted(scenes, owners, width)
    positions, token_starts = gather(scene_offsets, situations.token_situations)
    keys = np.repeat(situations.tokens.astype(np.int64), np.diff(token_starts)) * width + scenes[positions]
    pairs, pair_of, pair_tokens = np.unique(keys, return_inverse=True, return_counts=True)
    pair_ids = np.full(situations.shape, -1, np.int32)
    pair_ids.flat[pairs] = np.arange(len(pairs))
    pair_situations, pair_offsets = _inverted(pair_of, owners[positions], len(pairs))

    most = np.diff(scene_offsets).max() + 1
    binomials = np.zeros((most, most))
    binomials[:, 0] = 1
    for n in range(1, most):
        binomials[n, 1:] = binomials[n - 1, 1:] + binomials[n - 1, :-1]
    return Evidence(
        tokens=situations.tokens,
        token_offsets=situations.token_offsets,
        scenes=scenes,
        scene_offsets=scene_offsets,
        observed=observed,
        left_out=-1,
        word_counts=np.bincount(situations.tokens, minlength=len(situations.words)),
        pair_ids=pair_ids,
        pair_tokens=pair_tokens,
        pair_situations=pair_situations,
        pair_offsets=pair_offsets,
        object_situations=object_situations,
        object_offsets=object_offsets,
        binomials=binomials,
        subsets=2.0 ** np.arange(most),
    )


def _inverted(keys: np.ndarray, values: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The values grouped by key, and the offsets of the groups."""
    order = np.argsort(keys, kind="stable")
    return values[order], np.searchsorted(keys[order], np.arange(size + 1))


def _empty_state(situations: Situations) -> State:
    words, objects = situations.shape
    n = len(situations)
    tokens, positions = np.diff(situations.token_offsets).max(), np.diff(situations.scene_offsets).max()
    return State(
        linked=np.zeros((words, objects), bool),
        senses=np.zeros(words, np.int64),
        names=np.zeros(objects, np.int64),
        links=np.zeros((words * objects + 2, 2), np.int32),
        totals=np.zeros(6, np.int64),
        log_f=np.zeros(n),
        hits=np.zeros(n, np.int64),
        visited=np.zeros(n, np.int64),
        queue=np.zeros(n, np.int64),
        new_log_f=np.zeros(n),
        new_hits=np.zeros(n, np.int64),
        weights=np.zeros((positions + 1, tokens)),
        vectors=np.zeros((6, max(tokens, positions) + 2)),
    )
