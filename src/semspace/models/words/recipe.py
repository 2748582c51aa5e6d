"""Word spaces: word-context counts, PPMI and SVD, refined by spelling."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...errors import SemspaceError, at_least
from ...spaces.make_space import make_space, row_lengths
from ...spaces.space import Space
from ...steps.compare.measures import unit
from ...steps.count.nearness import Window
from ...steps.count.passages import frequent_words, term_document
from ...steps.count.windows import CONTEXTS, word_context
from ...steps.margins import Margins
from ...steps.matrix import Matrix
from ...steps.reduction.dimensions import FEWEST_ROWS, choose_dims
from ...steps.reduction.reduce import Reduction, reduce
from ...steps.reduction.refine import centre, first_rows, fold_in, rewrite, turn
from ...steps.sparse import Sparse
from ...steps.weighting import Weighting, matrix_margins, topic_weights, weight
from ...text.analyser import split_tag
from ..smoothing import Smoothing
from .spelling import WORD_BYTES, relatives, shared_grams

FIT_ROWS = 25_000  # rarer words, mostly names, would take the dimensions from the words that people compare
HELD_TOKENS = 100  # in a stretch that --dims auto holds out
REFINED = {"spelling": 0.8, "tolerance": 0.1}


@dataclass(frozen=True, kw_only=True)
class Settings(Smoothing):
    """`Window` explains the options from `window` to `within`, and `refined` the last two.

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

    EXPONENT = 0.25

    def __post_init__(self) -> None:
        if self.refine is None:
            plain = self.reduction != "svd" or self.exponent is not None
            object.__setattr__(self, "refine", bool(self.spelling) or not plain)
        if (self.refine and self.reduction != "svd") or (self.spelling and not self.refine):
            raise SemspaceError("--refine and --spelling need --reduction svd, and not --no-refine")
        for name, value in REFINED.items() if self.refine else ():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        super().__post_init__()
        at_least(0, **self._given("spelling"))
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
        options["exponent"] = max(options["exponent"], 1 - compression(dims, len(common.rows)))
        return fold_in(weighted, reduce(common, dims=dims, seed=self.seed, job=job, **options), job)


def compression(dims: int, words: int) -> float:
    """Near 1 for a real vocabulary, and 0 where there are nearly as many dimensions as words.

    Evening out the dimensions helps only if the noise has been cut off: at full rank it makes all words
    equally unlike. So a small vocabulary is refined less, and a tiny one keeps the cosines of its rows.
    """
    return max(0.0, 1 - 3 * dims / words)


def refined(reduction: Reduction, margins: Margins, tagged: bool, spelling: float, job: Job) -> Reduction:
    """Turn the vectors in place, keeping their lengths. `margins` are their words' over the passages.

    They are centred on the average text, and turned towards the words spelled like them.
    """
    vectors, words = reduction.vectors, reduction.rows
    assert not isinstance(vectors, Sparse)
    sizes, in_text = row_lengths(vectors, job), margins.total * topic_weights(margins)
    share = compression(vectors.shape[1], len(vectors))
    job.progress("refining", 0, None)
    rewrite(vectors, lambda x, rows: unit(x), job)
    centre(vectors, in_text, job)
    if share and spelling:
        job.scratch.require(WORD_BYTES * len(words), "the spelling step", "give --spelling 0")
        # With tags, bank/VERB is no relative of bank/NOUN.
        spellings = zip(*map(split_tag, words.keys), strict=True) if tagged else [words.names]
        grams = shared_grams(*spellings)
        turn(vectors, relatives(vectors, grams, margins.total, job), share * spelling, job)
        centre(vectors, in_text, job)
    rewrite(vectors, lambda x, rows: x * sizes[rows, None], job)
    return reduction


def _chosen_dims(corpus: Corpus, settings: Settings, job: Job) -> int:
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


def _factored(corpus: Corpus, settings: Settings, job: Job) -> Reduction:
    if settings.dims == "auto":
        settings = replace(settings, dims=_chosen_dims(corpus, settings, job))
    counts = job.stage("counting", Matrix, lambda: settings.count(corpus, job))
    if not len(counts.cells.data):
        raise SemspaceError(
            f"no two words that occur {settings.min_count} times or more are near each other in a passage; "
            "give running text, or change --unit or --min-count"
        )
    return settings.smooth(counts, job)


def build(corpus: Corpus, settings: Settings, job: Job) -> Space:
    @cache
    def passages() -> Matrix:
        return term_document(corpus, words=frequent_words(corpus, settings.min_count), job=job)

    def vectors() -> Reduction:
        reduction = _factored(corpus, settings, job)
        if not settings.refine:
            return reduction
        margins, tagged = matrix_margins(passages(), job)[0], corpus.analyser.tokens == "tagged"
        return refined(reduction, margins, tagged, settings.spelling or 0, job)

    reduction = job.stage("factoring", Reduction, vectors)
    weights = None if settings.reduction == "none" else topic_weights
    space = make_space(reduction, corpus, model="words", counts=passages(), weights=weights, job=job)
    if settings.refine:
        space.manifest["settings"]["exponent"] = reduction.exponent
    return space
