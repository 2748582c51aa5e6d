"""How far a similarity or a list of neighbours would hold on other documents of the same kind."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np

from .._runtime.job import Job
from .._runtime.progress import Progress, silent, tracked
from .._runtime.tally import runs
from .._runtime.workers import Workers
from ..errors import SemspaceError, at_least, checks_keywords, refuse_unused
from ..models.refold import Fold, as_refined
from ..models.registry import find_model
from ..spaces.space import Space
from ..steps.compare.measures import paired
from ..steps.count.positions import passages_of
from ..steps.count.uses import positions_of_each
from ..steps.resampling import Draws, band
from ..tables.table import Table
from ..version import __version__
from .support import check_resampling

FEWEST_DOCUMENTS = 10  # An interval is trusted only if this many documents hold each word.
WIDEST = 0.5
RIVALS = 5  # This many words compete for each place among the neighbours.
MOST_NEIGHBOURS = 200
MOST_RESAMPLES = 5000
OK, TOO_LITTLE = "ok", "too little data"

_making = Lock()


@checks_keywords
def interval(
    space: Space,
    a: str,
    b: str | Sequence[str] | None = None,
    *,
    n: int = 10,
    level: float = 0.95,
    resamples: int = 200,
    seed: int = 0,
    progress: Progress = silent,
) -> Table:
    """Give similarities with intervals from resampling whole documents.

    Parameters
    ----------
    space
        A space that holds its documents.
    a
        A word.
    b
        A word or several to compare it with. Default: its neighbours.
    n
        How many neighbours to list.
    level
        The share of the resamples that an interval holds.
    resamples
        How many times to draw the documents.
    seed
        Another seed gives other random draws.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Table
        Each `similarity` from `low` to `high`, and the number of `documents` that hold the rarer word.
        The verdict is "too little data" if that is under 10, or the interval is wider than 0.5.
        Neighbours also have the share of the resamples in which each `stays` among the nearest.
        The extra `methods` is a paragraph for a paper.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> space = semspace.build(texts, dims=2)
    >>> semspace.interval(space, "doctor", "nurse")["verdict"]
    ['too little data']
    """
    at_least(1, n=n)
    at_least(20, resamples=resamples)
    at_least(0, seed=seed)
    if not 0 < level < 1:
        raise SemspaceError(f"--level is a share between 0 and 1, such as 0.95, not {level}")
    if n > MOST_NEIGHBOURS or resamples > MOST_RESAMPLES:
        raise SemspaceError(f"ask for at most {MOST_NEIGHBOURS} neighbours and {MOST_RESAMPLES:,} resamples")
    check_resampling(space)
    row = space.row(a)
    if b is None:
        found = space.rows().nearest(space.vectors[[row]], RIVALS * n, skip=np.array([row]))[0][0]
        others = found[found >= 0]
    else:
        refuse_unused(interval, "where the other words are named", n=n)
        b = [b] if isinstance(b, str) else list(b)
        others = np.array([space.row(word) for word in b], np.int64)
    if not len(others):
        raise SemspaceError(f"there is no word to compare {a!r} with; name one")
    drawn = Draws.of(len(space.corpus.ids), resamples, seed)
    draws, held = _cosines(space, _fold(space, progress), np.append(row, others), drawn, progress)
    shown = slice(n if b is None else None)
    similarity = np.clip(space.rows().scores(space.vectors[[row]])[0, others[shown]], -1, 1)
    low, high = band(similarity, draws[:, shown], level)
    documents = np.minimum(held[0], held[1:][shown])
    enough = (documents >= FEWEST_DOCUMENTS) & (high - low <= WIDEST)

    columns: dict[str, Any] = {"word": space.words.take(others[shown]).names}
    if b is not None:
        columns = {"a": [a] * len(b), "b": b}
    # One document cannot vary, so its interval would be a point that looks like certainty.
    columns |= {"similarity": similarity, "low": np.where(documents > 1, low, np.nan)}
    columns["high"] = np.where(documents > 1, high, np.nan)
    if b is None:
        columns["stays"] = _stays(draws, n)
    columns |= {"documents": documents, "verdict": [OK if each else TOO_LITTLE for each in enough]}
    extras = {"level": level, "resamples": resamples, "methods": _methods(space, level, resamples, seed)}
    return Table(columns, **({"word": a} if b is None else {}), **extras)


def _methods(space: Space, level: float, resamples: int, seed: int) -> str:
    return (
        f"Similarities are cosines. Their {100 * level:g}% intervals were computed with semspace "
        f"{__version__} from {resamples:,} resamples (seed {seed}) of the {len(space.corpus.ids):,} "
        "documents. In each, a word's counts were weighted again and folded into the space, which "
        "approximates a rebuild."
    )


def _fold(space: Space, progress: Progress) -> Fold:
    """Made once for each space, since it may read the whole corpus."""
    while not _making.acquire(timeout=0.2):
        progress("waiting for another interval's count", 0, None)
    try:
        if "fold" not in space.derived:
            progress("counting", 0, None)
            space.derived["fold"] = find_model(space.model).fold(space, Job(progress=progress))
        fold: Fold = space.derived["fold"]
        return fold
    finally:
        _making.release()


def _cosines(
    space: Space, fold: Fold, rows: np.ndarray, draws: Draws, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The first row's cosines with the others, and how many documents hold each row's word.

    The cosines are resamples x the other rows, and NaN where either word was not drawn.
    """
    corpus = space.corpus
    positions = positions_of_each(corpus, space.word_ids[rows])

    def resampled(place: int) -> tuple[np.ndarray, int]:
        row, uses = rows[place], positions[place]
        passages = passages_of(corpus, uses)
        holders = runs(corpus.documents.take(passages))[0]
        is_drawn = np.append(True, draws.any_of(holders))
        return fold.vectors(row, uses, passages, draws) * is_drawn[:, None], len(holders)

    words = tracked(Workers().map(resampled, range(len(rows))), "drawing the documents", len(rows), progress)
    first, held = next(words)
    own, holders = zip(*((paired(first, vectors), count) for vectors, count in words), strict=True)
    cosines = paired(space.vectors[rows[:1].repeat(len(own))], space.vectors[rows[1:]])
    return as_refined(cosines, np.array(own).T), np.array([held, *holders])


def _stays(draws: np.ndarray, n: int) -> np.ndarray:
    """For each of the first n columns, the share of resamples in which it is among the n highest."""
    ranks = np.argsort(np.argsort(-draws, axis=1, kind="stable"), axis=1)
    return np.asarray(((ranks < n) & ~np.isnan(draws))[:, :n].mean(axis=0))
