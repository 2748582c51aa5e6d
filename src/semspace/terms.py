"""The text steps between tokens and counts: stop words, stems and lemmas."""

from dataclasses import replace

import numpy as np

from .corpus import Corpus
from .job import Job
from .labels import Labels
from .text.analyser import Analyser
from .vocabulary import by_frequency, renumber


def apply_analyser(corpus: Corpus, analyser: Analyser, job: Job) -> Corpus:
    """Merge the words that `analyser` gives one key. Each term is shown as its most frequent form."""
    keys = analyser.keys(corpus.words.names)
    if keys == corpus.words.names:
        return replace(corpus, analyser=analyser)
    numbers: dict[str, int] = {}
    merged = np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int32)
    frequencies = np.bincount(merged, corpus.frequencies).astype(np.int64)
    order, ranks = by_frequency(frequencies)
    forms = np.unique(merged, return_index=True)[1][order]
    tokens = job.scratch.empty(corpus.tokens.shape, np.int32)
    renumber(corpus.tokens, ranks[merged], tokens, job.workers.local)
    words = Labels(corpus.words.names, keys).take(forms)
    return replace(corpus, words=words, frequencies=frequencies[order], tokens=tokens, analyser=analyser)


def make_terms(
    corpus: Corpus,
    *,
    language: str | None = None,
    stop_words: frozenset[str] = frozenset(),
    stem: bool = False,
    lemmas: bool = False,
    job: Job | None = None,
) -> Corpus:
    """The corpus with the text steps applied; its analyser replays them on queries."""
    language = language or corpus.analyser.language
    analyser = replace(
        corpus.analyser, language=language, stop_words=frozenset(stop_words), stem=stem, lemmas=lemmas
    )
    return apply_analyser(corpus, analyser, job or Job())
