"""The text steps between tokens and counts: stop words, stems, lemmas and phrases."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from .._runtime.job import Job
from ..corpus.corpus import Corpus
from ..corpus.language import detect_language, function_words
from ..corpus.spellings import usual_spellings
from ..corpus.vocabulary import by_frequency, renumber
from ..errors import SemspaceError, checks_keywords
from ..read.files import lines
from ..text.analyser import Analyser, lemmas_of, split_tag
from ..text.labels import Labels
from ..text.languages import language_code
from .count.phrases import THRESHOLD, with_phrases

StopWords = bool | str | os.PathLike[str] | Iterable[str]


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


def _language_of(corpus: Corpus, job: Job) -> str | None:
    """Told from the commonest words, without their tags and capitals."""
    totals: Counter[str] = Counter()
    for name, frequency in zip(corpus.words.names[:5000], corpus.frequencies[:5000].tolist(), strict=False):
        totals[_bare(name, corpus.analyser)] += frequency
    language = detect_language(
        replace(corpus, words=Labels(totals), frequencies=np.array([*totals.values()]))
    )
    if language:
        job.notes.append(f"The language is taken as {language!r}; --language chooses otherwise.")
    return language


def _bare(word: str, analyser: Analyser) -> str:
    return analyser.lower(split_tag(word)[0] if analyser.tokens == "tagged" else word)


def _listed(stop_words: StopWords, language: str | None) -> Iterable[str]:
    """The entries of a stop list, however it was given."""
    if not isinstance(stop_words, bool | str | os.PathLike):
        return stop_words
    if stop_words is False or stop_words == "none":
        return ()
    if stop_words is True or stop_words == "auto":
        if listed := function_words(language or ""):
            return listed
        problem = f"there is no stop list for {language!r}" if language else "the language was not recognised"
        raise SemspaceError(f"{problem}; give --stop-words a language code such as en, or a file of words")
    if isinstance(stop_words, str) and not os.path.isfile(stop_words):
        if listed := function_words(stop_words):
            return listed
        raise SemspaceError(
            f"--stop-words {stop_words!r} is neither a file nor a language with a stop list; "
            "give auto, a code such as en, or a file of words"
        )
    # Lists are published with comments after # or, by Snowball, after |.
    text = " ".join(re.split("[#|]", line)[0] for _, line in lines(Path(stop_words)))
    if entries := re.findall(r'[^\s,;"]+', text):
        return entries
    raise SemspaceError(f"the stop list {stop_words} holds no words; fill it, or leave out --stop-words")


def _stop_words(listed: Iterable[str], corpus: Corpus) -> frozenset[str]:
    """A list's words as the corpus spells them: in any case, and with any tag unless one is listed."""
    analyser, entries = corpus.analyser, list(listed)
    if analyser.tokens == "words":
        tokens = (analyser.cut(entry)[1::2] for entry in entries)
        return frozenset(found[0] for found in tokens if len(found) == 1)
    folded = set(map(analyser.lower, entries))
    names = corpus.words.names if folded else []
    used = [name for name in names if _bare(name, analyser) in folded or analyser.lower(name) in folded]
    return frozenset([*folded, *analyser.keys(used)])


def _telling_spellings(corpus: Corpus, language: str) -> tuple[str, ...]:
    """The corpus's usual spellings, and those of their lemmas, where lower case gives another lemma."""
    lower, usual = corpus.analyser.lower, usual_spellings(corpus)
    capitalised = [spelling for word, spelling in usual.items() if spelling != word]
    for lemma in lemmas_of(capitalised, language):  # A query may ask for a lemma that the corpus lacks.
        usual.setdefault(lower(lemma), lemma)
    usual = {word: spelling for word, spelling in usual.items() if spelling != word}
    pairs = zip(lemmas_of(list(usual), language), lemmas_of(list(usual.values()), language), strict=True)
    differs = [lower(plain) != lower(spelled) for plain, spelled in pairs]
    return tuple(sorted(compress(usual.values(), differs)))


@checks_keywords
def make_terms(
    corpus: Corpus,
    *,
    language: str | None = None,
    stop_words: StopWords = False,
    stem: bool = False,
    lemmas: bool = False,
    phrases: bool = False,
    phrase_threshold: float | None = None,
    job: Job | None = None,
) -> Corpus:
    """Apply the text steps to a corpus. Its analyser then replays them on queries.

    Parameters
    ----------
    corpus
        From `tokenise`.
    language
        A code such as en. Default: told from the corpus; stems and lemmas are English if that fails.
    stop_words
        "auto" (or True) for the language's function words, a language code, a file, or the words
        themselves.
    stem
        Count words by their stems.
    lemmas
        Count words by their dictionary forms.
    phrases
        Join neighbours such as "new york" into one word.
    phrase_threshold
        The normalised PMI that they need for that.
    job
        The threads, memory and progress to work with.

    Returns
    -------
    Corpus
        The same passages, with the new terms as their words.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> "sail" in semspace.make_terms(corpus, stem=True, language="en").words.index
    True
    """
    job = job or Job()
    if stem and lemmas:
        raise SemspaceError("--stem and --lemmas both merge a word's forms; choose one")
    if phrase_threshold is not None and not (phrases and 0 < phrase_threshold <= 1):
        raise SemspaceError("--phrase-threshold needs --phrases, and a number above 0 and at most 1")
    if corpus.analyser.stem or corpus.analyser.lemmas or corpus.analyser.phrases:
        raise SemspaceError("this corpus has had its text steps; start again from semspace.tokenise")
    language = language_code(language) or corpus.analyser.language
    automatic = isinstance(stop_words, bool | str) and stop_words in (True, "auto")
    if not language and (stem or lemmas or automatic):
        language = _language_of(corpus, job)
    stops = _stop_words(_listed(stop_words, language), corpus)
    analyser = replace(corpus.analyser, language=language, stop_words=stops, stem=stem, lemmas=lemmas)
    if lemmas and analyser.tokens != "given":
        analyser = replace(analyser, spellings=_telling_spellings(corpus, language or "en"))
    corpus = apply_analyser(corpus, analyser, job)
    return with_phrases(corpus, phrase_threshold or THRESHOLD, job) if phrases else corpus
