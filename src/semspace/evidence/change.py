"""The words whose use differs between periods or groups."""

from collections.abc import Sequence
from math import lgamma, log

import numpy as np

from .._runtime.progress import Progress, silent
from ..errors import SemspaceError, at_least, warn
from ..spaces.space import Space
from ..tables.table import Table
from .contexts import Contexts
from .history import history
from .periods import FEWEST_DOCUMENTS, MOST_VALUES, Periods, group_documents
from .permutation import q_values
from .shifts import group_counts, measure_shifts, sample_uses, testable

RATE = 0.05


def change(
    space: Space,
    by: str,
    word: str | None = None,
    *,
    n: int | None = None,
    periods: Periods = None,
    groups: Sequence[str] | None = None,
    min_count: int = 10,
    seed: int = 0,
    progress: Progress = silent,
) -> Table:
    """The n (20) words whose contexts differ most between the groups of the metadata column `by`.

    `change` is the share of the variation in a word's contexts that lies between groups, beyond chance and
    the drift common to all words. `q_value` is the false discovery rate at which its contexts differ at all.
    With `word`: its course through the groups, with n (8) neighbours in each.

    Many numbers or dates go into bins: `periods` is their number, or the values at which later ones start.
    `groups` names the ones to compare. A word needs `min_count` uses to be tested.
    """
    at_least(1, n=1 if n is None else n, min_count=min_count)
    at_least(0, seed=seed)
    corpus = space.corpus
    grouping = group_documents(corpus, by, periods, groups)
    if word is not None:
        return history(space, word, grouping, by, n or 8, seed)
    contexts = Contexts.of(space)
    words = np.flatnonzero((corpus.frequencies >= min_count) & ~corpus.stop_mask())
    counts = group_counts(corpus, grouping, words)
    positions = testable(corpus, grouping, sample_uses(corpus, grouping, words, counts, seed), min_count)
    if not len(positions):
        raise SemspaceError(
            f"no word has {min_count} uses and {FEWEST_DOCUMENTS} documents in each of two groups of {by!r}; "
            "give more text, fewer --periods or a lower --min-count"
        )
    shifts = measure_shifts(contexts, grouping, positions, seed, progress)
    q, tokens = q_values(shifts.p), grouping.tokens(corpus)
    arrangements = lgamma(grouping.sizes.sum() + 1) - sum(map(lgamma, grouping.sizes + 1))
    if q.min() > RATE and arrangements < log(len(q) / RATE):
        warn("there are too few documents to rule out chance; build with each chapter as a row of its own")
    # Among thousands of rare words, some always look changed.
    changes = shifts.change * np.minimum(RATE / q, 1) ** 2
    order = np.lexsort((shifts.p, -changes))[: n or 20]
    shown = counts[np.searchsorted(words, shifts.words[order])]
    by_group = {f"in {name}": column for name, column in zip(grouping.names, shown.T, strict=True)}
    return Table(
        {
            "word": corpus.words.take(shifts.words[order]).names,
            "change": changes[order],
            "q_value": q[order],
            "frequency": shown.sum(axis=1),
            **(by_group if len(grouping) <= MOST_VALUES else {}),
        },
        by=by,
        tested=len(q),
        discoveries=int(np.count_nonzero(q <= RATE)),
        periods=Table({"period": grouping.names, "documents": grouping.sizes, "tokens": tokens}),
    )
