"""Word spaces: word-context counts, PPMI and SVD, refined by morphology and coordination."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...errors import SemspaceError
from ...spaces.make_space import make_space, row_lengths
from ...spaces.space import Space
from ...spaces.text_rules import SUM, TextRule
from ...steps.compare.measures import unit
from ...steps.count.passages import frequent_words, term_document, word_rows
from ...steps.margins import Margins
from ...steps.matrix import Matrix
from ...steps.reduction.dimensions import FEWEST_ROWS, choose_dims
from ...steps.reduction.reduce import Reduction
from ...steps.reduction.refine import centre, move, pair_cosines, rewrite
from ...steps.reduction.warm import WarmStart
from ...steps.sparse import Sparse
from ...steps.weighting import row_margins, topic_weights, weight
from .compression import compression
from .coordination import coordinators, partners
from .morphology import WORD_BYTES, relatives
from .settings import FIT_ROWS, WordSettings

HELD_TOKENS = 100  # in a stretch that --dims auto holds out


def refined(
    reduction: Reduction, corpus: Corpus, margins: Margins, settings: WordSettings, job: Job
) -> Reduction:
    """Turn the vectors in place, keeping their lengths. `margins` are their words' over the passages.

    They are centred on the average text, moved towards their words' relatives, and then moved by the words
    that they are coordinated with.
    """
    vectors, words = reduction.vectors, reduction.rows
    assert not isinstance(vectors, Sparse)
    sizes, in_text = row_lengths(vectors, job), margins.total * topic_weights(margins)
    share, cosines = compression(vectors.shape[1], len(vectors)), partial(pair_cosines, vectors, job=job)
    job.progress("refining", 0, None)
    rewrite(vectors, lambda x, rows: unit(x), job)
    centre(vectors, in_text, job)
    if share and settings.spelling:
        job.scratch.require(WORD_BYTES * len(words), "the spelling step", "give --spelling 0")
        tagged = corpus.analyser.tokens == "tagged"
        links = relatives(words.keys if tagged else words.names, tagged, margins.total, cosines, job)
        move(vectors, links, share * settings.spelling, job)
    if share and settings.coordination:
        rows = word_rows(corpus.words.positions_of(words), len(corpus.words))
        if len(joining := coordinators(corpus, rows, cosines, job)):
            move(vectors, partners(corpus, rows, joining, cosines, job), share * settings.coordination, job)
            job.notes.append(f"Coordination was read from: {', '.join(corpus.words.take(joining))}.")
    if share:
        centre(vectors, in_text, job)
    rewrite(vectors, lambda x, rows: x * sizes[rows, None], job)
    return reduction


def _chosen_dims(corpus: Corpus, settings: WordSettings, job: Job) -> int:
    """Stretches of the text are held out, since a row of the matrix shares its text with other rows."""
    cuts = np.append(np.arange(0, len(corpus.tokens), HELD_TOKENS), len(corpus.tokens))
    stretches = replace(corpus, offsets=cuts, documents=np.arange(len(cuts) - 1))
    words = frequent_words(corpus, settings.min_count)[:FIT_ROWS]
    if len(cuts) <= FEWEST_ROWS or not len(words):
        raise SemspaceError(
            f"--dims auto needs {FEWEST_ROWS * HELD_TOKENS:,} tokens or more, and words that reach "
            "--min-count; give more text, or name a number"
        )

    def matrix_of(kept: np.ndarray) -> Sparse:
        return settings.weigh(settings.count(stretches, job, words=words, passages=kept), job).cells

    passages = weight(term_document(stretches, words=words, job=job), job=job).cells
    return choose_dims(passages, settings.seed, job, settings.exponent, matrix_of)


def _factored(corpus: Corpus, settings: WordSettings, job: Job, start: WarmStart | None) -> Reduction:
    if settings.dims == "auto":
        settings = replace(settings, dims=_chosen_dims(corpus, settings, job))
    counts = job.stage("counting", Matrix, lambda: settings.count(corpus, job))
    if not len(counts.cells.data):
        raise SemspaceError(
            f"no two words that occur {settings.min_count} times or more are near each other in a passage; "
            "give running text, or change --unit or --min-count"
        )
    return settings.smooth(counts, job, start)


def build(
    corpus: Corpus, settings: WordSettings, job: Job, start: WarmStart | None = None, rule: TextRule = SUM
) -> Space:
    @cache
    def passages() -> Matrix:
        return term_document(corpus, words=frequent_words(corpus, settings.min_count), job=job)

    def vectors() -> Reduction:
        reduction = _factored(corpus, settings, job, start)
        if not settings.refine:
            return reduction
        return refined(reduction, corpus, row_margins(passages(), job), settings, job)

    reduction = job.stage("factoring", Reduction, vectors)
    weights = None if settings.reduction == "none" else topic_weights
    space = make_space(
        reduction, corpus, model="words", counts=passages(), weights=weights, rule=rule, job=job
    )
    if settings.refine:
        space.manifest["settings"]["exponent"] = reduction.exponent
    return space
