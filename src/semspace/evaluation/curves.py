"""Learning curves: how good the lexicon is as the situations accumulate."""

from collections.abc import Sequence
from inspect import signature
from itertools import product
from typing import Any, Unpack

import numpy as np

from .._runtime.progress import Progress, silent, tracked
from .._runtime.workers import Workers
from ..errors import at_least, check_options, collected_warnings, warn
from ..learning.learners import (
    LEARNERS,
    Learner,
    LearnerOptions,
    find_learners,
    learn,
    learner_options,
    takes,
)
from ..learning.reading import Scenes, read_situations
from ..learning.situations import Situations
from ..options import spell_out
from ..read.sources import TableSource
from ..spaces.ranges import gather
from ..tables.table import Table
from .lexicon import link_agreement, read_links


def learning_curve(
    situations: Scenes,
    gold: TableSource,
    models: str | Learner | Sequence[str | Learner] = "adaptive",
    *,
    points: int = 8,
    orders: int = 5,
    seeds: int = 1,
    seed: int = 0,
    threshold: float | None = None,
    progress: Progress = silent,
    **options: Unpack[LearnerOptions],
) -> Table:
    """Score word learners on ever longer beginnings of the situations.

    Parameters
    ----------
    situations
        Whatever `learn` takes.
    gold
        The table of words and objects that the links are scored against.
    models
        The learners to compare, as for learn.
    points
        How many beginnings to score.
    orders
        How many orders of the situations. Order 0 is the one given, and the others shuffle runs of one scene.
    seeds
        How many seeds, for the models that draw at random.
    seed
        The first seed.
    threshold
        Link the pairs that are stronger than this. Default: each model's own choice.
    progress
        Called with the stage, the work done and the work in all.
    {options}

    Returns
    -------
    Table
        The `precision`, `recall` and `f` for each `model`, number of `situations`, `order` and `seed`.

    Examples
    --------
    >>> situations, gold = semspace.learning.generate(100)
    >>> semspace.learning_curve(situations, gold, "frequency", points=2, orders=1)["situations"]
    [50, 100]
    """
    at_least(1, points=points, orders=orders, seeds=seeds)
    situations, answers = read_situations(situations), read_links(gold)
    learners = find_learners(models)
    for name, learner in learners.items():
        check_options(learner, options, f"the {name} model", signature(learning_curve).parameters)
    sizes = np.unique(np.ceil(np.linspace(0, len(situations), points + 1)[1:]).astype(int)).tolist()
    episodes, rng = _episodes(situations), np.random.default_rng(seed)
    shuffles = [gather(episodes, rng.permutation(len(episodes) - 1))[0] for _ in range(orders - 1)]
    indices = [np.arange(len(situations)), *shuffles]

    def scored(point: tuple[int, int]) -> tuple[list[dict[str, Any]], list[str]]:
        order, size = point
        part, rows = situations.take(indices[order][:size]), []
        with collected_warnings() as messages:
            for name, learner in learners.items():
                for run in range(seed, seed + (seeds if takes(learner, "seed") else 1)):
                    links = (
                        learn(part, learner, seed=run, threshold=threshold, **options).links
                        if part.learnable
                        else ()
                    )
                    agreement = link_agreement(links, answers)._asdict()
                    rows.append({"model": name, "situations": size, "order": order, "seed": run, **agreement})
        return rows, messages

    # A learner of the user's own may not be safe to call from several threads.
    each = Workers().map if all(learner in LEARNERS.values() for learner in learners.values()) else map
    done = list(
        tracked(each(scored, product(range(orders), sizes)), "learning curves", orders * len(sizes), progress)
    )
    for message in dict.fromkeys(message for _, messages in done for message in messages):
        warn(message)
    rows = [row for own, _ in done for row in own]
    return Table.from_rows(
        sorted(rows, key=lambda row: (list(learners).index(row["model"]), row["situations"]))
    )


spell_out(learning_curve, learner_options())


def _episodes(situations: Situations) -> np.ndarray:
    """The offsets of the runs of situations with one session and one set of objects."""
    seen = situations.seen()
    changes = (abs(seen[1:] - seen[:-1]).sum(axis=1) > 0) | (np.diff(situations.sessions) != 0)
    return np.concatenate([[0], np.flatnonzero(changes) + 1, [len(situations)]])
