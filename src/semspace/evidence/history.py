"""One word through the periods: a curve with a band, its neighbours and quotations."""

from dataclasses import dataclass, replace

import numpy as np

from .._runtime.progress import silent
from .._runtime.tally import run_starts
from ..spaces.space import Space
from ..steps.compare.measures import best, unit
from ..steps.count.positions import evenly
from ..steps.count.uses import documents_of, sum_runs
from ..steps.resampling import band, resample
from ..tables.table import Table
from ..text.labels import Labels
from .contexts import Contexts
from .lookup import Uses
from .periods import FEWEST_DOCUMENTS, Grouping
from .permutation import drift_share, group_weights
from .shifts import general_drift, group_counts, measure_shifts, sample_uses, testable, without_reprints

MOST_USES = 4000  # At most this many of a word's uses are read in each period.
RESAMPLES = 400
FIRM_DOCUMENTS = 10  # The period that the others are compared with needs this many documents.
LEAST_SIGNAL = 0.25  # the share of a mean's squared length that must be more than sampling noise
NEIGHBOUR_COUNT = 5  # A word needs this many uses in a period to be a neighbour there.
QUOTES = 2


@dataclass(frozen=True)
class PeriodUses:
    """A word's uses in one period, and their sum and number in each document."""

    positions: np.ndarray
    vectors: np.ndarray
    sums: np.ndarray
    uses: np.ndarray

    @classmethod
    def of(cls, contexts: Contexts, positions: np.ndarray) -> "PeriodUses":
        positions = evenly(positions, MOST_USES)
        vectors, starts = contexts.at(positions), run_starts(documents_of(contexts.corpus, positions))
        return cls(positions, vectors, sum_runs(vectors, starts), np.diff(starts).astype(np.float32))

    @property
    def mean(self) -> np.ndarray:
        return np.asarray(self.sums.sum(axis=0) / max(len(self.positions), 1))

    @property
    def direction(self) -> np.ndarray:
        return np.asarray(unit(self.mean[None])[0])

    def less(self, shift: np.ndarray) -> "PeriodUses":
        """With `shift` taken from every use."""
        return PeriodUses(
            self.positions, self.vectors - shift, self.sums - np.outer(self.uses, shift), self.uses
        )

    def resampled(self, rng: np.random.Generator) -> np.ndarray | None:
        """The mean use, as observed and then in each resample, over its length free of sampling noise.

        That length comes from products between different documents. None if they show no common direction.
        """
        if len(self.sums) < FEWEST_DOCUMENTS:
            return None
        weights = np.vstack([np.ones(len(self.sums), np.float32), resample(len(self.sums), RESAMPLES, rng)])
        totals, uses = weights @ self.sums, weights @ self.uses
        products = np.vecdot(totals, totals) - weights**2 @ np.vecdot(self.sums, self.sums)
        squares = products / np.maximum(uses**2 - weights**2 @ self.uses**2, 1)
        least = LEAST_SIGNAL * np.sum((totals[0] / uses[0]) ** 2)
        if squares[0] <= least:
            return None
        return np.asarray(totals / (uses * np.sqrt(np.maximum(squares, least)))[:, None])


def _as_one_word(contexts: Contexts, uses: Uses) -> tuple[Contexts, np.ndarray]:
    """Contexts over a corpus in which the uses, and only they, are one word; and that word's id.

    A phrase's later words become a second new word. Neither has a vector, so they are no part of a context.
    """
    corpus, new = contexts.corpus, len(contexts.corpus.words)
    if (
        len(uses.terms) == 1
        and corpus.frequencies[uses.terms[0]] == len(uses.positions) == uses.lengths.sum()
    ):
        return contexts, uses.terms
    tokens = np.array(corpus.tokens)
    for step in range(1, uses.lengths.max(initial=0)):
        tokens[uses.positions[uses.lengths > step] + step] = new + 1
    tokens[uses.positions] = new
    words, frequencies = Labels([*corpus.words, uses.name, ""]), np.pad(corpus.frequencies, (0, 2))
    merged = replace(corpus, words=words, frequencies=frequencies, tokens=tokens)
    return Contexts(
        merged, np.pad(contexts.vectors, ((0, 2), (0, 0))), np.pad(contexts.weights, (0, 2))
    ), np.array([new])


def history(space: Space, uses: Uses, grouping: Grouping, by: str, n: int, seed: int) -> Table:
    """A row for each period. One in which the word has too few documents is a gap."""
    contexts, ids = _as_one_word(Contexts.of(space), uses)
    corpus = contexts.corpus
    candidates = np.union1d(np.flatnonzero(corpus.frequencies >= NEIGHBOUR_COUNT), ids)
    counts = group_counts(corpus, grouping, candidates)
    own = counts[candidates == ids[0]]
    positions = without_reprints(corpus, grouping, uses.positions)
    groups = grouping.labels[documents_of(corpus, positions)]
    usages = [PeriodUses.of(contexts, positions[groups == group]) for group in range(len(grouping))]
    usages = _without_drift(usages, general_drift(contexts, grouping, np.random.default_rng(seed)))
    holders = grouping.labels[np.unique(documents_of(corpus, positions))]
    documents = np.bincount(holders[holders >= 0], minlength=len(grouping))
    attested = np.flatnonzero(documents >= FEWEST_DOCUMENTS).tolist()

    curve, reference = _curve(usages, seed)
    neighbours: dict[int, list[str]] = {}
    for group in attested:
        present = candidates[
            (counts[:, group] >= NEIGHBOUR_COUNT) & ~np.isin(candidates, [*ids, *uses.terms])
        ]
        present = present[contexts.weights[present] > 0]
        cosines = contexts.vectors[present] @ usages[group].direction
        nearest = best(np.where(cosines > 0, cosines, np.nan), 2 * n)
        neighbours[group] = corpus.words.take(present[nearest]).names
    first, last = (neighbours[attested[end]] if len(attested) > 1 else [] for end in (0, -1))

    tested = testable(corpus, grouping, sample_uses(corpus, grouping, ids, own, seed), 1)
    shifts = measure_shifts(contexts, grouping, tested, seed, silent) if len(tested) else None
    return Table(
        {
            "period": grouping.names,
            "documents": documents,
            "count": own[0],
            "per_million": 1e6 * own[0] / np.maximum(grouping.tokens(corpus), 1),
            **dict(zip(("similarity", "low", "high"), curve, strict=True)),
            "neighbors": [", ".join(neighbours.get(group, [])[:n]) or None for group in range(len(grouping))],
        },
        word=uses.name,
        by=by,
        ordered=grouping.ordered,
        compared_with=None if reference is None else grouping.names[reference],
        change=None if shifts is None else float(shifts.change[0]),
        p_value=None if shifts is None else float(shifts.p[0]),
        gained=[name for name in last[:n] if name not in first],
        lost=[name for name in first[:n] if name not in last],
        **uses.within(grouping.labels >= 0).extras(),
        quotations=_quotations(uses, grouping, usages),
    )


def _without_drift(usages: list[PeriodUses], drift: np.ndarray) -> list[PeriodUses]:
    """Take out as much of the drift of all words as this word shares, as `Sample.effects` does."""
    weights = group_weights(np.array([len(usage.sums) for usage in usages]))
    common = drift - weights @ drift / (weights.sum() or 1)
    along = weights @ np.vecdot([usage.mean for usage in usages], common)
    slope = drift_share(along, weights @ np.vecdot(common, common))
    return [usage.less(slope * shift) for usage, shift in zip(usages, common, strict=True)]


def _curve(usages: list[PeriodUses], seed: int) -> tuple[np.ndarray, int | None]:
    """Each period's cosine with a reference period and its band, 3 x periods; and which the reference is."""
    rng, curve = np.random.default_rng(seed), np.full((3, len(usages)), np.nan)
    means = {group: mean for group, usage in enumerate(usages) if (mean := usage.resampled(rng)) is not None}
    if not means:
        return curve, None
    reference = max(means, key=lambda group: min(len(usages[group].sums), FIRM_DOCUMENTS))
    cosines = np.clip([np.vecdot(mean, means[reference]) for mean in means.values()], -1, 1)
    curve[:, list(means)] = cosines[:, 0], *band(cosines[:, 0], cosines[:, 1:].T, 0.95)
    curve[:, reference] = 1
    return curve, reference


def _quotations(uses: Uses, grouping: Grouping, usages: list[PeriodUses]) -> Table:
    """In each period, from different documents, the uses most like it and least like the other periods."""
    directions = np.array([usage.direction for usage in usages])
    periods, chosen = [], []
    for name, usage, direction in zip(grouping.names, usages, directions, strict=True):
        marked = direction - directions.mean(axis=0) / 2
        ranked = usage.positions[np.argsort(-(usage.vectors @ marked), kind="stable")]
        firsts = np.sort(np.unique(documents_of(uses.corpus, ranked), return_index=True)[1])[:QUOTES]
        periods += [name] * len(firsts)
        chosen.append(ranked[firsts])
    return Table({"period": periods, **uses.quote(np.concatenate(chosen))})
