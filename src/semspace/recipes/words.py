"""Word spaces: word-context counts, PPMI, SVD."""

from dataclasses import dataclass

import numpy as np

from ..assemble import make_space
from ..corpus import Corpus
from ..count.nearness import Window
from ..count.windows import CONTEXTS, word_context
from ..errors import SemspaceError, at_least
from ..job import Job
from ..matrix import Matrix
from ..reduction.reduce import Reduction
from ..space import Space
from ..weighting import Weighting
from .smoothing import Smoothing


@dataclass(frozen=True, kw_only=True)
class Settings(Smoothing):
    """`Window` explains the options from `window` to `order`."""

    min_count: int = 5
    weighting: str | Weighting = "ppmi"
    window: int = Window.size
    decay: str = Window.decay
    subsample: float = Window.subsample
    repeats: float = Window.repeats
    order: str = Window.order
    contexts: int = CONTEXTS

    EXPONENT = 0.25

    def __post_init__(self) -> None:
        if self.reduction == "svd" and self.damp is None:
            object.__setattr__(self, "damp", self.exponent is None)
        super().__post_init__()
        at_least(1, contexts=self.contexts)
        self.nearness()

    def nearness(self) -> Window:
        return Window(
            size=self.window,
            decay=self.decay,
            subsample=self.subsample,
            repeats=self.repeats,
            order=self.order,
        )

    def count(
        self, corpus: Corpus, job: Job, *, words: np.ndarray | None = None, passages: np.ndarray | None = None
    ) -> Matrix:
        """The counts behind a space, or those of some of its `words` or `passages`: see `word_context`."""
        limits = {"min_count": self.min_count, "contexts": self.contexts}
        return word_context(corpus, self.nearness(), words=words, passages=passages, job=job, **limits)


def word_vectors(corpus: Corpus, settings: Settings, job: Job) -> Reduction:
    counts = job.stage("counting", Matrix, lambda: settings.count(corpus, job))
    if not len(counts.cells.data):
        raise SemspaceError(
            f"no two words that occur {settings.min_count} times or more are near each other in a passage; "
            "give running text, or change --unit or --min-count"
        )
    return settings.smooth(counts, job)


def build(corpus: Corpus, settings: Settings, job: Job) -> Space:
    reduction = job.stage("factoring", Reduction, lambda: word_vectors(corpus, settings, job))
    return make_space(reduction, corpus, model="words", job=job)
