"""The four association baselines of Frank et al. (2009), as weightings of the word-object matrix."""

from collections.abc import Callable

import numpy as np

from ..steps.margins import Margins
from ..steps.matrix import Matrix
from ..steps.sparse import Sparse
from ..steps.weighting import Rule, Weighting, weight
from ..text.labels import Labels
from .lexicon import Learned
from .situations import Situations


def word_object(situations: Situations) -> Matrix:
    """C(w, o): the count of pairs of a word token and a listed object within situations."""
    return Matrix(Sparse.from_scipy(situations.pairs()), Labels(situations.words), Labels(situations.objects))


def given_row(rows: Margins, columns: Margins) -> Rule:
    """C / Σ_o C"""
    return lambda f, row, column: f / rows.total[row]


def given_column(rows: Margins, columns: Margins) -> Rule:
    """C / Σ_w C"""
    return lambda f, row, column: f / columns.total[column]


def mutual_information(rows: Margins, columns: Margins) -> Rule:
    """C / (C(w)·C(o))"""
    return lambda f, row, column: f / (rows.total[row] * columns.total[column])


def association(weighting: str | Weighting) -> Callable[[Situations], Learned]:
    """A learner whose strengths are the weights of the word-object matrix, divided by the largest."""

    def learner(situations: Situations) -> Learned:
        weights = weight(word_object(situations), weighting).to_scipy().astype(np.float64)
        return Learned(weights / weights.data.max())

    return learner
