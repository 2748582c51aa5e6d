"""Vectors and their corpus to a `Space`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._runtime import store
from .._runtime.disk import Stored, panels
from .._runtime.job import Job
from ..corpus.corpus import Corpus
from ..errors import checks_keywords
from ..steps.compare.measures import lengths
from ..steps.count.passages import term_document
from ..steps.margins import Margins
from ..steps.matrix import Matrix
from ..steps.products import Operator
from ..steps.reduction.reduce import Reduction
from ..steps.sparse import Sparse
from ..steps.weighting import reweigh, row_margins, text_weights
from ..version import __version__
from .space import Space
from .text_rules import SUM, TextRule

NOISE = 1e-6  # a vector this much shorter than the longest is rounding error, with no direction of its own


def row_lengths(vectors: Stored | Sparse, job: Job) -> np.ndarray:
    if isinstance(vectors, Sparse):
        return np.concatenate([lengths(block.to_scipy()) for block in vectors.blocks()])
    return np.concatenate(
        list(job.workers.local.map(lambda rows: lengths(np.asarray(vectors[rows])), panels(vectors)))
    )


def word_arrays(reduction: Reduction, corpus: Corpus, weights: np.ndarray, job: Job) -> store.Arrays:
    """The arrays of a space that answers for words and texts, and holds its corpus."""
    sizes = row_lengths(reduction.vectors, job)
    if not isinstance(reduction.vectors, Sparse):
        for row in np.flatnonzero((sizes > 0) & (sizes < NOISE * sizes.max())):
            reduction.vectors[row : row + 1] = np.zeros((1, reduction.vectors.shape[1]), np.float32)
            sizes[row] = 0
    ids = corpus.words.positions_of(reduction.rows)
    return {
        **reduction.arrays(),
        "word_ids": ids,
        "lengths": sizes,
        "weights": weights,
        "frequencies": corpus.frequencies[ids],
        "analyser": store.pack(corpus.analyser.to_json()),
        **store.nest("corpus", corpus.compact_arrays(job)),
    }


def describe(model: str, corpus: Corpus, words: int, rule: TextRule = SUM) -> dict[str, Any]:
    """The manifest of a space with that many words. `build` adds its settings and notes."""
    counts = {
        "documents": len(corpus.ids),
        "passages": corpus.passages,
        "empty_passages": int(np.count_nonzero(np.diff(corpus.offsets) == 0)),
        "tokens": len(corpus.tokens),
        "dropped_words": len(corpus.words) - words,
    }
    about = {"fingerprint": corpus.fingerprint, "version": __version__, "notes": [], "layout": corpus.layout}
    return {"model": model, "settings": {}, "counts": counts, "text_rule": rule.name, **about}


def _singular_vectors(reduction: Reduction, job: Job) -> Stored:
    """U, from word vectors that are U·S^p."""
    vectors, values = reduction.vectors, reduction.singular_values
    assert not isinstance(vectors, Sparse) and values is not None
    basis = job.scratch.empty(vectors.shape, np.float32)
    for rows in panels(vectors):
        basis[rows] = (np.asarray(vectors[rows]) / values**reduction.exponent).astype(np.float32)
    return basis


@checks_keywords
def make_space(
    reduction: Reduction,
    corpus: Corpus,
    *,
    model: str = "custom",
    counts: Matrix | None = None,
    weights: Callable[[Margins], np.ndarray] | None = None,
    rule: TextRule = SUM,
    job: Job | None = None,
) -> Space:
    """Make a space from vectors for some of a corpus's words.

    Parameters
    ----------
    reduction
        From `reduce`.
    corpus
        The corpus that was counted.
    model
        The name to record.
    counts
        The words' term-document counts, if they are at hand.
    weights
        Gives each word's weight in a text from its margins in those counts.
    rule
        How a text's weighted words add up.
    job
        The threads, memory and progress to work with.

    Returns
    -------
    Space
        The vectors with the corpus, ready for any question.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> semspace.make_space(semspace.reduce(semspace.term_document(corpus), dims=2), corpus).dims
    2
    """
    job = job or Job()
    if counts is None:
        counts = term_document(corpus, words=corpus.words.positions_of(reduction.rows), job=job)
    margins, sparse = row_margins(counts, job), isinstance(reduction.vectors, Sparse)
    in_text = weights(margins).astype(np.float32) if weights else text_weights(margins, sparse)
    arrays = word_arrays(reduction, corpus, in_text, job)
    if rule.is_linear and not sparse:
        passages, scales = counts.cells, in_text
    else:
        passages = reweigh(counts, lambda f, row, column: rule.repeats(f) * in_text.take(row), job).cells
        scales = np.ones_like(in_text)
    if isinstance(reduction.vectors, Sparse):
        arrays["passage_lengths"] = row_lengths(passages, job)
    else:
        basis = _singular_vectors(reduction, job) if rule.is_pseudo_document else reduction.vectors
        arrays["passage_lengths"] = Operator(passages, job).lengths(basis, scales)
    if not rule.is_linear:  # Otherwise the tokens say as much.
        arrays |= store.nest("passages", passages.arrays())
    return Space(describe(model, corpus, len(reduction.rows), rule), arrays)
