"""A metadata column as periods or groups of documents."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..corpus.corpus import Corpus
from ..errors import SemspaceError, at_least, some, split_commas, warn
from ..spaces.space import Space

FEWEST_DOCUMENTS = 3  # in a period, to tell its documents' differences from the period's own
MOST_VALUES = 10  # more numbers or dates than this are put in bins
BINS = 6
MOST_GROUPS = 200
_MISSING = {"", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NaT", "null", "NULL", "None"}
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?(?:[T ].*)?")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")

Periods = int | str | Sequence[float | str] | None


@dataclass(frozen=True)
class Grouping:
    """Document d belongs to `names[labels[d]]`, or to none if its label is -1."""

    names: list[str]
    labels: np.ndarray
    ordered: bool

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self))

    def tokens(self, corpus: Corpus) -> np.ndarray:
        """How many each group holds."""
        sizes = np.diff(corpus.offsets[corpus.first_passages])
        return np.bincount(self.labels + 1, sizes, len(self) + 1)[1:].astype(np.int64)

    def only(self, kept: Sequence[int]) -> "Grouping":
        numbers = np.full(len(self) + 1, -1)
        numbers[list(kept)] = np.arange(len(kept))
        return Grouping([self.names[group] for group in kept], numbers[self.labels], self.ordered)


def group_documents(
    corpus: Corpus, by: str, periods: Periods = None, groups: Sequence[str] | None = None
) -> Grouping:
    """Categories in order of appearance, or numbers and dates in rising order and, if many, in bins.

    `periods` is the number of bins, which hold about equally many documents, or the values at which the
    second and later bins start; a number over 200 is such a value. It may be text, such as "1865,1945".
    `groups` chooses some of the resulting names, and their order. Commas part the names in an item that
    is not itself one.
    """
    grouping, notes = _grouping(corpus, by, periods, groups)
    for note in notes:
        warn(note)
    return grouping


def usable_columns(space: Space) -> list[str]:
    """The metadata columns that divide the documents into groups large enough to compare."""
    usable = []
    for name in space.corpus.metadata if space.has_corpus else ():
        with suppress(SemspaceError):
            _grouping(space.corpus, name, None, None)
            usable.append(name)
    return usable


def _grouping(
    corpus: Corpus, by: str, periods: Periods, groups: Sequence[str] | None
) -> tuple[Grouping, list[str]]:
    if isinstance(periods, str):
        periods = int(periods) if periods.strip().isdecimal() else periods.replace(",", " ").split()
    if isinstance(periods, int) and periods > MOST_GROUPS:
        periods = [periods]
    cells = [(cell or "").strip() for cell in corpus.column(by)]
    counts = Counter(cell for cell in cells if cell not in _MISSING)
    if groups is not None:
        groups = [
            part for name in map(str, groups) for part in ([name] if name in counts else split_commas(name))
        ]
    named = groups is not None and periods is None and all(name in counts for name in groups)
    scale = _scale(counts)
    if periods is not None and not scale:
        raise SemspaceError(f"--periods needs numbers or dates, but {by!r} holds {some(counts, 3)}")
    if scale and periods is None and not named and _needs_bins(counts):
        periods = int(np.clip(counts.total() // 15, 2, BINS))
    if periods is not None:
        grouping = _bins(cells, scale, periods)
    else:
        names = sorted(counts, key=lambda cell: scale.get(cell, (math.inf, cell))[0])
        merged = {cell: cell.removesuffix(".0") if scale else cell for cell in names}
        numbers = {name: number for number, name in enumerate(dict.fromkeys(merged.values()))}
        labels = [numbers[merged[cell]] if cell in merged else -1 for cell in cells]
        grouping = Grouping(list(numbers), np.array(labels), bool(scale))
    notes = []
    if lost := np.count_nonzero(grouping.labels < 0):
        notes.append(f"left out {lost:,} documents with no usable {by!r}")
    if groups is not None:
        typed = {name.replace("–", "-"): name for name in grouping.names}
        names = list(dict.fromkeys(typed.get(name, name) for name in groups))
        if absent := [name for name in names if name not in grouping.names]:
            raise SemspaceError(f"{by!r} has no group {absent[0]!r}; it has {some(grouping.names, 20)}")
        grouping = grouping.only([grouping.names.index(name) for name in names])
    large = grouping.sizes >= FEWEST_DOCUMENTS
    if large.sum() < 2:
        raise SemspaceError(
            f"{by!r} does not give two groups of {FEWEST_DOCUMENTS} or more documents; choose another "
            "column or fewer --periods, or build with each chapter or section as a row of its own"
        )
    if large.sum() > MOST_GROUPS:
        raise SemspaceError(
            f"{by!r} gives {large.sum():,} groups; choose at most {MOST_GROUPS} with --groups"
        )
    if small := [name for name, enough in zip(grouping.names, large, strict=True) if not enough]:
        notes.append(f"left out groups of fewer than {FEWEST_DOCUMENTS} documents: {some(small)}")
    return grouping.only(np.flatnonzero(large).tolist()), notes


def _point(cell: str) -> tuple[float, str] | None:
    """A number, an ISO date in years, or the first year that a cell names; and how to show it."""
    if date := _ISO_DATE.fullmatch(cell):
        whole, month, day = (int(part or 1) for part in date.groups())
        if month <= 12:
            return whole + (month - 1) / 12 + (day - 1) / 372, re.split("[T ]", cell)[0]
    with suppress(ValueError):
        number = float(cell)
        return (number, cell.removesuffix(".0")) if math.isfinite(number) else None
    year = _YEAR.search(cell)
    return (float(year[0]), year[0]) if year else None


def _scale(counts: Counter[str]) -> dict[str, tuple[float, str]]:
    """Each value's `_point`, if most values have one. A few such as "undated" are then missing."""
    points = {cell: point for cell in counts if (point := _point(cell))}
    distinct = len({value for value, _ in points.values()})
    return points if distinct > 1 and len(points) >= 0.8 * len(counts) else {}


def _needs_bins(counts: Counter[str]) -> bool:
    return len(counts) > MOST_VALUES or bool(np.median(list(counts.values())) < FEWEST_DOCUMENTS)


def _bins(
    cells: list[str], scale: dict[str, tuple[float, str]], periods: int | Sequence[float | str]
) -> Grouping:
    values = np.array([scale[cell][0] if cell in scale else np.nan for cell in cells])
    known = ~np.isnan(values)
    distinct, places, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    if isinstance(periods, int | np.integer):
        at_least(2, periods=int(periods))
        bins = (np.cumsum(sizes) - sizes / 2) * min(periods, sizes.sum()) // sizes.sum()
    else:
        starts = [_point(str(start).strip()) for start in periods]
        if None in starts:
            raise SemspaceError(
                f"a period starts at a number or a date such as 1945-09-02, not {some(periods)}"
            )
        bins = np.searchsorted(sorted(start[0] for start in starts if start), distinct, "right")
    _, firsts, numbers = np.unique(bins, return_index=True, return_inverse=True)
    shown = dict(scale.values())
    ends = zip(distinct[firsts], distinct[np.append(firsts[1:], len(distinct)) - 1], strict=True)
    labels = np.full(len(cells), -1)
    labels[known] = numbers[places]
    return Grouping(["–".join(dict.fromkeys([shown[low], shown[high]])) for low, high in ends], labels, True)
