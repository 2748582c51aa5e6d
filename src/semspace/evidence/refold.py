"""Words' vectors as a rebuild on resampled documents would give them, without the rebuild.

With the weighted matrix A ≈ U S Vᵀ, a word is its row of A folded onto V. A resample changes the row, and
moves the basis too. To first order that amplifies the row's change along a dimension by λ / (λ − μ), where
λ = S² and μ is the eigenvalue of whatever discarded dimension the change comes from. `DISCARDED` stands for
those: it is fitted once, against full rebuilds of both models.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np

from .._runtime.job import Job
from ..corpus.corpus import Corpus
from ..models.lsa import recipe as lsa
from ..models.words import recipe as words
from ..spaces.space import Space
from ..steps.count.nearness import TOKEN, Window, block_tokens
from ..steps.count.passages import frequent_words, term_document, word_rows
from ..steps.count.windows import count_band
from ..steps.products import Operator
from ..steps.reduction.refine import first_rows
from ..steps.sparse import Sparse
from ..steps.transpose import transpose
from ..steps.weighting import WEIGHTINGS, Rule, matrix_margins, reweigh
from .resampling import Draws
from .uses import documents_of

DISCARDED = 0.4  # of the last eigenvalue that is kept
MOST_ITEMS = 5000  # a word's passages or uses; a commoner word is sampled


class Fold(Protocol):
    def changes(
        self, rows: np.ndarray, positions: Sequence[np.ndarray], draws: Draws
    ) -> Iterator[np.ndarray]:
        """For the word of each row, whose uses are at `positions`: its change, resamples x dims."""


def make_fold(space: Space) -> Fold:
    return PassageFold.of(space) if space.model == "lsa" else WindowFold.of(space)


def _recorded(space: Space, kind: Any) -> Any:
    """The `Settings` that a space was built with."""
    settings = space.settings
    return kind(**{field.name: settings[field.name] for field in fields(kind) if field.name in settings})


def _eigenvalues(space: Space) -> np.ndarray:
    return np.square(space.array("singular_values"), dtype=np.float32)


def moved(space: Space, row: int, change: np.ndarray) -> np.ndarray:
    """A word's vector in each resample. Only its turning is amplified, since its length does not move it."""
    vector, values = space.vectors[row], _eigenvalues(space)
    turning = change - np.outer(change @ vector, vector) / (vector @ vector)
    return np.asarray(vector + change + turning * (values / (values - DISCARDED * values[-1]) - 1))


@dataclass(frozen=True)
class PassageFold:
    """A term-document row is a sum over the word's passages, and a resample repeats or drops its terms."""

    cells: Any  # passages x words, weighted
    documents: np.ndarray  # of each passage
    vectors: np.ndarray
    values: np.ndarray  # λ

    @classmethod
    def of(cls, space: Space) -> "PassageFold":
        corpus, job = space.corpus, Job()
        counts = term_document(corpus, words=corpus.words.find_all(space.words.keys), job=job)
        cells = _recorded(space, lsa.Settings).weigh(counts, job).cells.to_scipy()
        return cls(cells, corpus.documents, space.vectors, _eigenvalues(space))

    def changes(
        self, rows: np.ndarray, positions: Sequence[np.ndarray], draws: Draws
    ) -> Iterator[np.ndarray]:
        columns = self.cells[:, rows].tocsc()
        for own in map(slice, columns.indptr[:-1], columns.indptr[1:]):
            passages, weights = columns.indices[own], columns.data[own]
            part = draws.part(self.documents[passages], MOST_ITEMS)
            terms = self.cells[passages[part.kept]] @ self.vectors * weights[part.kept, None]
            yield (part.weights - 1) @ part.sum(terms) / (self.values * part.share**0.5)


def _context_basis(weighted: Sparse, vectors: np.ndarray, job: Job) -> np.ndarray:
    """C such that A C ≈ X, the vectors. After a plain SVD it is Aᵀ X / λ; least squares for a matrix in place
    of 1 / λ also takes in the refinements that followed."""
    spanning = np.asarray(Operator(transpose(weighted, job), job).times(vectors))
    folded = np.asarray(Operator(weighted, job).times(spanning), np.float64)
    mixture = np.linalg.lstsq(folded.T @ folded, folded.T @ vectors, rcond=1e-12)[0]
    return np.asarray(spanning @ mixture.astype(np.float32))


@dataclass(frozen=True)
class WindowFold:
    """A word-context row is counted for each document, added up for each resample, and weighed again."""

    corpus: Corpus
    window: Window
    tokens: np.ndarray  # as `count_band` reads them
    rule: Rule
    totals: np.ndarray  # of each row's counts
    basis: np.ndarray  # contexts x dims

    @classmethod
    def of(cls, space: Space) -> "WindowFold":
        corpus, job, settings = space.corpus, Job(), _recorded(space, words.Settings)
        counts, window = settings.count(corpus, job), settings.nearness()
        margins = matrix_margins(counts, job)
        rule = WEIGHTINGS[settings.weighting](*margins, **settings.weighting_options())
        fitted = reweigh(first_rows(counts, words.FIT_ROWS) if settings.refine else counts, rule, job).cells
        basis = _context_basis(fitted, space.vectors[: len(fitted)], job)
        contexts = frequent_words(corpus, settings.min_count)[: settings.contexts]
        packed = window.word_tokens(corpus, word_rows(contexts, len(corpus.words))).view(np.int64)
        end = np.array([(-1, 0, 0, 1)], TOKEN).view(np.int64)
        tokens = np.concatenate(
            [*(block_tokens(block, packed, window.repeats, window.within) for block in corpus.blocks()), end]
        )
        return cls(corpus, window, tokens, rule, margins[0].total.astype(np.float32), basis)

    def changes(
        self, rows: np.ndarray, positions: Sequence[np.ndarray], draws: Draws
    ) -> Iterator[np.ndarray]:
        contexts = len(self.basis) // len(self.window.slots)
        for row, uses in zip(rows, positions, strict=True):
            part = draws.part(documents_of(self.corpus, uses), MOST_ITEMS)
            cells = count_band(
                (part.starts, uses[part.kept].astype(np.int32)),
                self.tokens,
                self.window,
                contexts,
                np.float32,
            )
            columns, places = np.unique(np.asarray(cells.indices), return_inverse=True)
            by_bundle = Sparse(cells.indptr, places, cells.data, len(columns)).to_scipy()
            counts = np.vstack([np.ones_like(part.weights[0]), part.weights]) @ by_bundle
            counts *= self.totals[row] / np.maximum(counts.sum(axis=1, keepdims=True), 1e-20)
            with np.errstate(divide="ignore"):
                weights = self.rule(counts, np.array([row]), columns) * (counts > 0)
            folded = weights @ self.basis[columns]
            yield (folded[1:] - folded[0]) * part.share**0.5
