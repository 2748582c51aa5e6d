"""Word spaces: word-context counts, PPMI and SVD, refined by spelling and by passages."""

from dataclasses import dataclass

import numpy as np

from ..assemble import make_space, row_lengths
from ..corpus import Corpus
from ..count.nearness import Window
from ..count.passages import frequent_words, term_document
from ..count.windows import CONTEXTS, word_context
from ..errors import SemspaceError, at_least
from ..job import Job
from ..margins import Margins
from ..matrix import Matrix
from ..reduction.reduce import Reduction, reduce
from ..reduction.refine import first_rows, fold_in, passage_sums, rewrite, standardise, turn, unit
from ..reduction.spelling import relatives, shared_grams
from ..space import Space
from ..sparse import Sparse
from ..text.analyser import split_tag
from ..weighting import Weighting, entropy_weights, matrix_margins, reweigh, unit_columns
from .smoothing import Smoothing

FIT_ROWS = 25_000  # rarer words, mostly names, would take the dimensions from the words that people compare
WHITENING = 0.5
REFINED = {"spelling": 0.6, "topics": 0.3, "tolerance": 0.1}


@dataclass(frozen=True, kw_only=True)
class Settings(Smoothing):
    """`Window` explains the options from `window` to `within`, and `refined` the last three.

    A named exponent gives the literature's plain U·S^p, unless `refine` is asked for too.
    """

    min_count: int = 5
    weighting: str | Weighting = "ppmi"
    window: int = Window.size
    decay: str = Window.decay
    subsample: float = Window.subsample
    repeats: float = Window.repeats
    order: str = Window.order
    within: str = Window.within
    contexts: int = CONTEXTS
    refine: bool | None = None
    spelling: float | None = None
    topics: float | None = None

    EXPONENT = 0.25

    def __post_init__(self) -> None:
        strengths = self._given("spelling", "topics")
        if self.refine is None:
            plain = self.reduction != "svd" or self.exponent is not None
            object.__setattr__(self, "refine", bool(strengths) or not plain)
        if (self.refine and self.reduction != "svd") or (strengths and not self.refine):
            raise SemspaceError("--refine, --spelling and --topics need --reduction svd, and not --no-refine")
        for name, value in REFINED.items() if self.refine else ():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        super().__post_init__()
        at_least(0, **strengths)
        at_least(1, contexts=self.contexts)
        self.nearness()

    def nearness(self) -> Window:
        return Window(size=self.window, **self._given("decay", "subsample", "repeats", "order", "within"))

    def count(
        self, corpus: Corpus, job: Job, *, words: np.ndarray | None = None, passages: np.ndarray | None = None
    ) -> Matrix:
        """The counts behind a space, or those of some of its `words` or `passages`: see `word_context`."""
        limits = {"min_count": self.min_count, "contexts": self.contexts}
        return word_context(corpus, self.nearness(), words=words, passages=passages, job=job, **limits)

    def smooth(self, counts: Matrix, job: Job) -> Reduction:
        """With `refine`, the SVD is of the `FIT_ROWS` commonest words, and the rest are folded in."""
        if not self.refine:
            return super().smooth(counts, job)
        weighted = self.weigh(counts, job)
        common = first_rows(weighted, FIT_ROWS)
        dims, options = self.size(common, job), self._given("exponent", "damp", "tolerance")
        options["exponent"] = max(options["exponent"], 1 - _compression(dims, len(common.rows)))
        return fold_in(weighted, reduce(common, dims=dims, seed=self.seed, job=job, **options), job)


def _compression(dims: int, words: int) -> float:
    """Near 1 for a real vocabulary, and 0 where there are nearly as many dimensions as words.

    Evening out the dimensions helps only if the noise has been cut off: at full rank it makes all words
    equally unlike. So a small vocabulary is refined less, and a tiny one keeps the cosines of its rows.
    """
    return max(0.0, 1 - 3 * dims / words)


def _text_weights(rows: Margins) -> np.ndarray:
    return entropy_weights(rows) ** 2


def refined(
    reduction: Reduction, corpus: Corpus, passages: Matrix, settings: Settings, job: Job
) -> Reduction:
    """Turn the vectors in place, keeping their lengths. `passages` has their words' term-document counts.

    They are centred on the average word of running text; turned by `spelling` towards words spelled like
    them, and by `topics` towards the passages that they are in; and half whitened.
    """
    vectors, margins = reduction.vectors, matrix_margins(passages, job)[0]
    assert not isinstance(vectors, Sparse)
    sizes, weights = row_lengths(vectors, job), _text_weights(margins)
    share = _compression(vectors.shape[1], len(vectors))
    job.progress("refining", 0, None)
    rewrite(vectors, lambda x, rows: unit(x), job)
    standardise(vectors, margins.total * weights, 0, job)
    if spelling := share * (settings.spelling or 0):
        words, tags = reduction.rows.names, None
        if corpus.analyser.tokens == "tagged":  # so that bank/VERB is no relative of bank/NOUN
            words, tags = zip(*map(split_tag, reduction.rows.keys), strict=True)
            tags = np.unique(tags, return_inverse=True)[1]
        turn(vectors, relatives(vectors, shared_grams(words, tags), margins.total, job), spelling, job)
    if topics := share * (settings.topics or 0):
        texts = reweigh(passages, lambda f, row, column: np.log1p(f) * weights.take(row), job)
        texts = reweigh(texts, unit_columns(*matrix_margins(texts, job)), job)
        turn(vectors, passage_sums(vectors, texts.cells, job), topics, job)
    standardise(vectors, margins.total * weights, share * WHITENING, job)
    rewrite(vectors, lambda x, rows: x * sizes[rows, None], job)
    return reduction


def _factored(corpus: Corpus, settings: Settings, job: Job) -> Reduction:
    counts = job.stage("counting", Matrix, lambda: settings.count(corpus, job))
    if not len(counts.cells.data):
        raise SemspaceError(
            f"no two words that occur {settings.min_count} times or more are near each other in a passage; "
            "give running text, or change --unit or --min-count"
        )
    return settings.smooth(counts, job)


def build(corpus: Corpus, settings: Settings, job: Job) -> Space:
    if not settings.refine:
        reduction = job.stage("factoring", Reduction, lambda: _factored(corpus, settings, job))
        return make_space(reduction, corpus, model="words", job=job)
    passages = term_document(corpus, words=frequent_words(corpus, settings.min_count), job=job)
    reduction = job.stage(
        "factoring",
        Reduction,
        lambda: refined(_factored(corpus, settings, job), corpus, passages, settings, job),
    )
    sizes = row_lengths(reduction.vectors, job)

    def weights(rows: Margins) -> np.ndarray:
        """A vector's length tells how much is known of a word, which is not how much it says in a text."""
        return np.divide(_text_weights(rows), sizes, out=np.zeros_like(sizes), where=sizes > 0)

    space = make_space(reduction, corpus, model="words", counts=passages, weights=weights, job=job)
    space.manifest["settings"]["exponent"] = reduction.exponent
    return space
