"""The number line: the order and spacing of the digits, from their use in text alone."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...errors import SemspaceError
from ...evaluation.statistics import central, drawn_rows, estimate, pearson, spearman
from ...read.sheets import read_sheet
from ...steps.compare.measures import paired, unit
from ...tables.table import Table
from .model import PaperModel
from .study import Finding, Study, above

VALUES = np.arange(1, 10)
FORMS = {
    "digits": [str(value) for value in VALUES],
    "words": ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"],
}
GROUPS = 100  # The bootstrap draws from this many stretches of the corpus.
RECOVERED = 0.9  # This rank correlation allows a few swaps of neighbours.
STANDARD = 5
NAME = "Number line"
CAUSE = (
    "In an encyclopedia the digits came out roughly in order, and in political speeches they did not. "
    "At the paper's size, whether a logarithm or a straight line fitted better changed between equal "
    "samples, and with the dimensions and the unit. With three and nine times the text the logarithm fitted "
    "better. So the cause is the materials: one corpus of the paper's size is too small to decide it."
)
Times = tuple[np.ndarray, np.ndarray]


def read_times(source: Any, encoding: str | None = None) -> Times:
    """The digits that were judged against 5, and each subject's median time for each, on correct trials."""
    sheet = read_sheet(source, columns=["subject", "digit", "rt_ms", "rt"], encoding=encoding)
    digits, times = sheet.numbers("digit"), sheet.numbers("rt" if sheet.find("rt_ms") is None else "rt_ms")
    subjects = np.array(sheet.column("subject"))
    usable = np.isin(digits, VALUES) & (digits != STANDARD) & ~np.isnan(times)
    if sheet.find("error") is not None:
        usable &= sheet.numbers("error") == 0
    judged, people = np.unique(digits[usable]).astype(int), np.unique(subjects[usable])
    if len(judged) < 4:
        raise SemspaceError(
            f"{sheet.name} needs times for four or more digits from 1 to 9, each judged against 5"
        )
    medians = np.full((len(people), len(judged)), np.nan)
    for row, person in enumerate(people):
        for column, digit in enumerate(judged):
            if (trials := usable & (subjects == person) & (digits == digit)).any():
                medians[row, column] = np.median(times[trials])
    return judged, medians


def number_line(model: PaperModel, times: Times | None) -> Study:
    found = {form: rows for form, names in FORMS.items() if ((rows := model.space.find(names)) >= 0).all()}
    if not found:
        return Study(
            NAME, skipped="The space lacks some of the digits 1 to 9, and some of their English names."
        )
    findings: list[Finding] = []
    lines = {}
    for form, rows in found.items():
        lines[form] = _lines(model, rows)
        order = _measured(lines[form], lambda line: spearman(line, VALUES))
        spacing = _measured(lines[form], _curvature)
        names = f"order of the {form}, Spearman", f"spacing of the {form}, r² with log n less r² with n"
        if findings:
            findings += [Finding(names[0], order), Finding(names[1], spacing)]
        else:
            findings += [
                above(names[0], order, RECOVERED, "recovered"),
                above(names[1], spacing, 0, "above 0"),
            ]
    first = next(iter(found))
    if times is not None:
        findings += _times(model, found[first], times)
    return Study(
        NAME,
        "Classical scaling places the nine numbers on one line from their cosines. The order counts as "
        f"recovered above a rank correlation of {RECOVERED}. Intervals come from resampling stretches of "
        "the corpus, with the SVD held fixed.",
        findings,
        [
            "The method of scaling is not checked against the paper's. Digits in lists and dates count as "
            "any other.",
            "The intervals hold the SVD fixed, so another sample of the same text may fall outside them.",
        ],
        Table({"number": VALUES} | {form: own[0] for form, own in lines.items()}),
        variations=_variations(model, first, found[first], lines[first]),
        cause=CAUSE,
    )


def _curvature(line: np.ndarray) -> float:
    """Above 0 where a logarithm fits the places better than a straight line does."""
    return pearson(line, np.log(VALUES)) ** 2 - pearson(line, VALUES) ** 2


def _variations(model: PaperModel, form: str, rows: np.ndarray, lines: list[np.ndarray]) -> list[Finding]:
    return [
        Finding(
            f"r² of the line of {form} with log n",
            _measured(lines, lambda line: pearson(line, np.log(VALUES)) ** 2),
        ),
        Finding(
            "spacing with no scaling: how much nearer the neighbours from 5 to 9 are than those from 1 to 5",
            estimate(lambda drawn: crowding(drawn.sum(axis=0)), _shares(model, rows), seed=model.seed),
        ),
        *(
            Finding(
                f"spacing of the {form} at {dims:,} dimensions",
                _measured(_lines(model.with_dims(dims), rows), _curvature),
            )
            for dims in model.other_dims
        ),
    ]


def crowding(vectors: np.ndarray) -> float:
    """The mean cosine of neighbours among the larger numbers, less that among the smaller."""
    cosines = paired(vectors[:-1], vectors[1:])
    return float(cosines[STANDARD - 1 :].mean() - cosines[: STANDARD - 1].mean())


def _shares(model: PaperModel, rows: np.ndarray) -> np.ndarray:
    """groups x words x dims: what each stretch of the corpus adds to the words' vectors.

    Stretches keep a document's passages together, since a few documents full of numbers can bend the line.
    """
    cells = model.passages[:, rows].tocoo()
    groups = np.arange(cells.shape[0]) * GROUPS // cells.shape[0]
    places = groups[cells.row] * len(rows) + cells.col
    grouped = csr_array((cells.data, (places, cells.row)), (GROUPS * len(rows), cells.shape[0]))
    return model.fold_in(grouped @ model.passages).reshape(GROUPS, len(rows), -1)


def _lines(model: PaperModel, rows: np.ndarray) -> list[np.ndarray]:
    """The words' places on the line in the corpus, and then in each resample."""
    shares, draws = _shares(model, rows), chain.from_iterable(drawn_rows(GROUPS, model.seed))
    return [scale(shares[groups].sum(axis=0)) for groups in (slice(None), *draws)]


def _measured(lines: list[np.ndarray], measure: Callable[[np.ndarray], float]) -> dict[str, float]:
    score, *resampled = map(measure, lines)
    low, high = central(resampled)
    return {"score": score, "low": low, "high": high}


def scale(vectors: np.ndarray) -> np.ndarray:
    """The first axis of classical scaling (Torgerson 1952) of the unit vectors, turned to rise."""
    units = unit(vectors)
    centred = units - units.mean(axis=0)
    values, axes = np.linalg.eigh(centred @ centred.T)
    line = axes[:, -1] * np.sqrt(max(values[-1], 0))
    return np.asarray(-line if spearman(line, np.arange(len(line))) < 0 else line)


def _times(model: PaperModel, rows: np.ndarray, times: Times) -> list[Finding]:
    digits, medians = times
    vectors = unit(model.space.vectors[rows])
    predictors = {
        f"time to compare with {STANDARD}: correlation with the cosine": vectors[digits - 1]
        @ vectors[STANDARD - 1],
        "the same with nearness on a logarithmic line": -abs(np.log(digits / STANDARD)),
    }

    def measured(values: np.ndarray) -> dict[str, float]:
        return estimate(lambda people: pearson(values, np.nanmean(people, axis=0)), medians, seed=model.seed)

    return [Finding(name, measured(values)) for name, values in predictors.items()]
