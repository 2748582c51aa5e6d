"""The words that may still be chosen for a study's targets, and the choice among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..._runtime.progress import Progress, silent, tracked
from ..._runtime.workers import spans
from ...errors import some
from ...spaces.space import Space
from ..cells import Cells
from .assignment import FEWEST_BALANCED, distances, matched
from .pool import OrdinaryWords, untagged
from .variables import Variable

SPARE = 200  # Each target keeps this many of its best matches beyond those that it needs.
MOST_NAMES = 5000  # No more than this many names are passed over on the way to a target's words.


def ranked(rows: np.ndarray, costs: np.ndarray, needed: int) -> np.ndarray:
    """The rows from the least cost, as far as `Candidates.first` could look."""
    return np.asarray(rows[np.argsort(costs, kind="stable")[: needed + SPARE + MOST_NAMES]])


@dataclass(frozen=True)
class Band:
    """A range of cosines. With no `high`, it ends at each target's median cosine with the pool."""

    low: float = -1
    high: float | None = 1

    def holds(self, cosines: np.ndarray, pool: np.ndarray) -> np.ndarray:
        high = np.median(cosines[pool]) if self.high is None and pool.any() else self.high
        return (cosines >= self.low) & (cosines <= (1 if high is None else high))


class Candidates:
    """`notes` says, by a target's place, why it cannot have a word.

    `limits` has the greatest difference allowed in each variable, on the scale that it is compared on.
    With `ordinary`, the names and abbreviations in the `pool` are passed over.
    """

    def __init__(
        self,
        space: Space,
        targets: Sequence[str],
        pool: np.ndarray,
        ordinary: OrdinaryWords | None,
        variables: Sequence[Variable],
        limits: Sequence[float],
        reuse: bool,
        progress: Progress = silent,
    ) -> None:
        self.space, self.targets, self.variables, self.reuse = space, targets, variables, reuse
        self.cells, self._ordinary, self._progress = Cells(space, targets), ordinary, progress
        self.own = space.find(targets)
        self.notes = {
            place: f"not a word of this space: {some(w)}" for place, w in self.cells.unknown.items()
        }
        self.notes |= {place: "an empty cell" for place, target in enumerate(targets) if not target}
        values = self._compared(space.words.names)
        self.pool = pool & np.isfinite(values).all(axis=1) & (space.lengths > 0)
        spreads = values[self.pool].std(axis=0) if self.pool.any() else np.ones(len(variables))
        self._spreads = np.where(spreads > 0, spreads, 1)
        self.values, self._limits = values / self._spreads, (np.array(limits) + 1e-9) / self._spreads
        self.free = self.pool.copy()
        self.use(self.own)

    def _compared(self, words: Sequence[str]) -> np.ndarray:
        words = untagged(self.space, words)
        return np.column_stack([variable.compared(words) for variable in self.variables])

    def aims(self, words: Sequence[str]) -> np.ndarray:
        """The values of the word to match for each target. A target whose word lacks one gets a note."""
        values = self._compared(words)
        for place in np.flatnonzero(np.isnan(values).any(axis=1)).tolist():
            variable = self.variables[np.isnan(values[place]).argmax()]
            reason = "not a word of this space" if variable.is_own else f"the norms have no {variable.name}"
            self.notes.setdefault(place, f"{reason}: {words[place]}" if words[place] else "an empty cell")
        return values / self._spreads

    def usable(self) -> np.ndarray:
        """The places of the targets that have no note."""
        return np.setdiff1d(np.arange(len(self.targets)), list(self.notes)).astype(np.int64)

    def use(self, rows: np.ndarray) -> None:
        if not self.reuse:
            self.free[rows[rows >= 0]] = False

    def cosines(self) -> Iterator[tuple[int, np.ndarray]]:
        """The place of each target that has no note, and its cosines with every word but itself."""
        parts = spans(len(self.targets), 64)
        for part in tracked(parts, "comparing", len(parts), self._progress):
            scores = np.clip(self.space.rows().scores(self.cells.vectors(part)), -1, 1)
            for place, cosines in enumerate(scores, part.start):
                if place not in self.notes:
                    if self.own[place] >= 0:
                        cosines[self.own[place]] = np.nan
                    yield place, cosines

    def first(self, rankings: Sequence[np.ndarray], count: int) -> list[np.ndarray]:
        """Of each array of rows, the first `count` that may serve."""
        if self._ordinary is None:
            return [rows[:count] for rows in rankings]
        self._progress("reading spellings", 0, None)
        return self._ordinary.first(rankings, count)

    def fits(
        self, values: np.ndarray, aims: np.ndarray, compared: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """Which of the values are within the limits of the aims, in all the `compared` variables."""
        return (np.abs(values - aims) <= self._limits)[..., compared].all(axis=-1)

    def choose(self, band: Band, models: Sequence[str], n: int = 1) -> np.ndarray:
        """For each target, the rows of n words in the band that match its model, the best first, or -1."""
        aims, model_rows, values = self.aims(models), self.space.find(models), self.values
        self.use(model_rows)
        n = max(1, min(n, int(self.free.sum()) + 1))  # More places than words would all be empty.
        places, rankings, in_band = [], [], []
        for place, cosines in self.cosines():
            rows = np.flatnonzero(self.free & band.holds(cosines, self.pool & ~np.isnan(cosines)))
            rows = rows[rows != model_rows[place]]
            fits = rows[self.fits(values[rows], aims[place])]
            places.append(place)
            in_band.append(len(rows))
            rankings.append(ranked(fits, distances(values[fits], aims[place]), n))
        # Where no means are to be balanced, a target needs only as many spares as the others can take.
        spare = SPARE if len(places) >= FEWEST_BALANCED else min(SPARE, n * (len(places) - 1))
        choices = self.first(rankings, n + spare)
        for place, fits, size in zip(places, choices, in_band, strict=True):
            if not len(fits):
                self.notes[place] = (
                    f"none of {size:,} in the band is a match" if size else "no word is in the band"
                )
        chosen = np.full((len(self.targets), n), -1)
        if self.reuse and n > 1:
            for place, fits in zip(places, choices, strict=True):
                chosen[place, : len(fits[:n])] = fits[:n]
        elif places:
            wanted = aims[places].repeat(n, axis=0)
            found = matched([fits for fits in choices for _ in range(n)], wanted, values, reuse=self.reuse)
            misfits = np.where(found >= 0, distances(values[found], wanted), np.inf).reshape(-1, n)
            chosen[places] = np.take_along_axis(found.reshape(-1, n), misfits.argsort(kind="stable"), axis=1)
        for place in np.flatnonzero(chosen[:, 0] < 0).tolist():
            self.notes.setdefault(place, "its only matches serve other targets")
        self.use(chosen.ravel())
        return chosen
