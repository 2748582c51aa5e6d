"""Factorial designs: related and unrelated words for each target, at two levels of a variable."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import SemspaceError
from ...steps.compare.measures import paired
from ..cells import Cells
from .assignment import Pairs, cheapest, matched, matched_pairs, trimmed
from .candidates import SPARE, Band, Candidates, ranked

RELATED, UNRELATED = "related", "unrelated"
LEVELS = "high", "low"
RAREST_RELATED = 1e-6  # Rarer words have unreliable cosines, and participants may not know them.
SHARED_LETTERS = 4  # Words that start with this many of the same letters prime each other by their form.


@dataclass(frozen=True)
class Treatment:
    """One condition of a design, with a word for each target. It is "" where there is none."""

    relation: str
    level: str | None
    words: Sequence[str]

    @property
    def name(self) -> str:
        return f"{self.relation} {self.level}" if self.level else self.relation


def words_at(candidates: Candidates, rows: np.ndarray) -> list[str]:
    return [candidates.space.words[row] if row >= 0 else "" for row in rows.ravel().tolist()]


def _looks_like(word: str, target: str) -> bool:
    """Whether the two share a start or an end, or most letters in their places, as foot and feet do."""
    shorter, longer = sorted([word.lower(), target.lower()], key=len)
    if longer.startswith(shorter[:SHARED_LETTERS]) or longer.endswith(shorter):
        return True
    in_place = [a == b for a, b in zip(shorter, longer, strict=False)]
    return in_place[0] and 2 * sum(in_place) >= len(shorter)


def _related_rows(candidates: Candidates, least: float) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """By a target's place, its nearest free words that are no forms of it, and their cosines."""
    space, related, free = candidates.space, {}, candidates.free
    if space.frequencies is not None:
        free = free & (space.frequencies >= RAREST_RELATED * space.frequencies.sum())
    nearest = {}
    for place, cosines in candidates.cosines():
        rows = np.flatnonzero(free & (cosines >= least))
        nearest[place] = ranked(rows, -cosines[rows], 0)
    for place, rows in zip(nearest, candidates.first(list(nearest.values()), SPARE), strict=True):
        rows = rows[[not _looks_like(space.words[row], candidates.targets[place]) for row in rows.tolist()]]
        if len(rows):
            targets = candidates.cells.vectors(np.full(len(rows), place))
            related[place] = rows, paired(targets, space.vectors[rows])
        else:
            candidates.notes[place] = f"no word has a cosine of {least:g} or more"
    return related


def _taken(candidates: Candidates, rows: np.ndarray) -> list[str]:
    for place in np.flatnonzero(rows < 0).tolist():
        candidates.notes.setdefault(place, "its only related words serve other targets")
    candidates.use(rows)
    return words_at(candidates, rows)


def related_words(candidates: Candidates, least: float) -> list[Treatment]:
    """The most closely related word for each target."""
    related, rows = _related_rows(candidates, least), np.full(len(candidates.targets), -1)
    choices, costs = [own for own, _ in related.values()], [-cosines for _, cosines in related.values()]
    rows[list(related)] = cheapest(choices, costs, reuse=candidates.reuse)
    return [Treatment(RELATED, None, _taken(candidates, rows))]


def split_related_words(candidates: Candidates, least: float, split: int) -> list[Treatment]:
    """Two related words for each target, high and low in the variable `split` and alike in the others.

    High and low are the top and bottom thirds of all the related words. The two are also matched in their
    cosines with the target, so that the split does not change how related they are.
    """
    related, offers = _related_rows(candidates, least), {}
    levels, others = candidates.values[:, split], np.arange(len(candidates.variables)) != split
    if related:
        all_rows, all_cosines = map(np.concatenate, zip(*related.values(), strict=True))
        bottom, top = np.quantile(levels[all_rows], [1 / 3, 2 / 3])
    for place, (rows, cosines) in related.items():
        fits = candidates.fits(candidates.values[rows], candidates.values[rows, None], others)
        starts = np.array([word[:SHARED_LETTERS] for word in words_at(candidates, rows)])
        fits &= starts != starts[:, None]
        pairs = np.argwhere(fits & (levels[rows, None] > top) & (levels[rows] <= bottom))
        values = np.column_stack([candidates.values[rows][:, others], cosines / (all_cosines.std() or 1)])
        if len(pairs):
            offers[place] = Pairs(rows[pairs], values[pairs])
        else:
            name = candidates.variables[split].name
            candidates.notes[place] = f"no two related words are high and low in {name}, and otherwise alike"
    chosen = np.full((len(candidates.targets), 2), -1)
    if offers:
        chosen[list(offers)] = matched_pairs(list(offers.values()), reuse=candidates.reuse)
    return [Treatment(RELATED, level, _taken(candidates, chosen[:, at])) for at, level in enumerate(LEVELS)]


def split_targets(candidates: Candidates, split: int) -> list[str | None]:
    """Each target's level in the variable `split`. One that is left out has None, and a note.

    Each target in the top third is paired with one in the bottom half that is like it in the other variables.
    """
    values, name = candidates.aims(candidates.targets), candidates.variables[split].name
    places, others = candidates.usable(), np.arange(len(candidates.variables)) != split
    levels: list[str | None] = [None] * len(values)
    if len(places):
        middle, top = np.quantile(values[places, split], [1 / 2, 2 / 3])
        high, low = places[values[places, split] > top], places[values[places, split] < middle]
        choices = [low[candidates.fits(values[low], values[place], others)] for place in high]
        partners = matched(choices, values[high][:, others], values[:, others])
        pairs = np.column_stack([high, partners])[partners >= 0]
        for first, second in pairs[trimmed(values[pairs][..., others])].tolist():
            levels[first], levels[second] = LEVELS
    for place in places.tolist():
        if levels[place] is None:
            candidates.notes[place] = f"left out: no target is its match at the other level of {name}"
    return levels


def unrelated_words(candidates: Candidates, related: Treatment, band: Band) -> Treatment:
    """A word for each target that is like its related one in every variable."""
    rows = candidates.choose(band, related.words)
    return Treatment(UNRELATED, related.level, words_at(candidates, rows))


def re_paired(candidates: Candidates, related: Treatment, groups: np.ndarray) -> Treatment:
    """The related words again, each with another target of its group, so that cosines are as low as can be.

    The items of a group share a condition in every list, so that no list has a word twice.
    """
    words, primes = [""] * len(groups), Cells(candidates.space, related.words)
    for group in np.unique(groups[groups >= 0]):
        places = np.flatnonzero(groups == group)
        choices, costs = [], []
        for place in places.tolist():
            target, own = candidates.targets[place], related.words[place].lower()
            others = [at for at in places.tolist() if related.words[at].lower() != own]
            others = [at for at in others if not _looks_like(related.words[at], target)]
            pairs = (
                candidates.cells.vectors(np.full(len(others), place)),
                primes.vectors(np.array(others, int)),
            )
            choices.append(np.array(others, np.int64))
            costs.append(np.maximum(paired(*pairs), 0) ** 2)
        for place, other in zip(places.tolist(), cheapest(choices, costs).tolist(), strict=True):
            if other < 0:
                raise SemspaceError(
                    "there are too few items to re-pair: each list needs two in each condition"
                )
            words[place] = related.words[other]
    return Treatment(UNRELATED, related.level, words)


def dealt(candidates: Candidates, levels: Sequence[str | None], groups: int) -> np.ndarray:
    """Each target's group, or -1. They are dealt back and forth by level and frequency, to even both out."""
    places, counts = candidates.usable(), candidates.cells.frequencies
    order = sorted(places.tolist(), key=lambda place: (levels[place] or "", counts[place] or 0))
    dealing = np.full(len(levels), -1)
    dealing[order] = np.resize([*range(groups), *reversed(range(groups))], len(order))
    return dealing
