"""Learning curves: how good the lexicon is as the situations accumulate."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from .._runtime.progress import Progress, silent, tracked
from ..errors import at_least, check_options
from ..learning import Learner, find_learner, learn, read_situations, takes
from ..learning.situations import Situations, gather
from ..tables.table import Table
from .lexicon import link_agreement, read_links


def learning_curve(
    situations: Any,
    gold: Any,
    models: str | Learner | Sequence[str | Learner] = "adaptive",
    *,
    points: int = 8,
    orders: int = 5,
    seeds: int = 1,
    seed: int = 0,
    threshold: float | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Table:
    """Each model's precision, recall and F against the whole gold lexicon, on ever longer beginnings.

    Order 0 is the one given. The others shuffle episodes (runs of one scene), so that talk about an object
    stays together. A model that draws at random is run with each of `seeds` seeds, from `seed` up.
    """
    at_least(1, points=points, orders=orders, seeds=seeds)
    situations, gold = read_situations(situations), read_links(gold)
    learners = dict(map(find_learner, [models] if isinstance(models, str) or callable(models) else models))
    for name, learner in learners.items():
        check_options(learner, options, f"the {name} model")
    sizes = np.unique(np.ceil(np.linspace(0, len(situations), points + 1)[1:]).astype(int)).tolist()
    episodes, rng = _episodes(situations), np.random.default_rng(seed)
    shuffles = [gather(episodes, rng.permutation(len(episodes) - 1))[0] for _ in range(orders - 1)]
    rows = []
    parts = product(enumerate([np.arange(len(situations)), *shuffles]), sizes)
    for (order, indices), size in tracked(parts, "learning curves", orders * len(sizes), progress):
        part = situations.take(indices[:size])
        for name, learner in learners.items():
            for run in range(seed, seed + (seeds if takes(learner, "seed") else 1)):
                links = (
                    learn(part, learner, seed=run, threshold=threshold, **options).links
                    if part.learnable
                    else ()
                )
                agreement = link_agreement(links, gold)._asdict()
                rows.append({"model": name, "situations": size, "order": order, "seed": run, **agreement})
    return Table.from_rows(
        sorted(rows, key=lambda row: (list(learners).index(row["model"]), row["situations"]))
    )


def _episodes(situations: Situations) -> np.ndarray:
    """The offsets of the runs of situations with one session and one set of objects."""
    seen = situations.seen()
    changes = (abs(seen[1:] - seen[:-1]).sum(axis=1) > 0) | (np.diff(situations.sessions) != 0)
    return np.concatenate([[0], np.flatnonzero(changes) + 1, [len(situations)]])
