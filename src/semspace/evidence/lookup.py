"""Finding a word, a phrase or a pattern in the text, and the part of the corpus that a filter allows."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any, Self

import numpy as np

from ..corpus.corpus import Corpus
from ..errors import SemspaceError, UnknownWordError, some, warn
from ..read.filters import Where, meeting, parse_where
from ..spaces.retrieval.quotes import quote, token_spans
from ..steps.count.positions import passages_of
from ..steps.count.uses import documents_of, terms_of
from ..tables.table import Table
from ..text import patterns
from ..text.analyser import Analyser, split_tag
from ..text.hyphens import line_breaks, mended
from ..text.labels import Labels
from ..text.marked_words import as_written, is_marked
from ..text.misspellings import respellings
from ..text.tokens import lower

MOST_MATCHED = 50  # A result lists this many of the words that a pattern matched.


@dataclass(frozen=True)
class Uses:
    """Where each use starts, in order, and its length in tokens.

    `terms` are the corpus words that were asked for by name or by some of their letters.
    """

    corpus: Corpus
    name: str
    is_pattern: bool
    terms: np.ndarray
    positions: np.ndarray
    lengths: np.ndarray

    def take(self, kept: np.ndarray) -> Self:
        return replace(self, positions=self.positions[kept], lengths=self.lengths[kept])

    def within(self, documents: np.ndarray | None) -> Self:
        """The uses in the documents that are marked, or in all."""
        return self if documents is None else self.take(documents[documents_of(self.corpus, self.positions)])

    def quote(self, positions: np.ndarray, **options: int) -> dict[str, list[Any]]:
        """The `QUOTE` columns for some of the uses."""
        lengths = self.lengths[np.searchsorted(self.positions, positions)]
        return quote(self.corpus, positions, lengths, **options)

    def wordings(self) -> dict[str, int]:
        """The words or phrases that were found, from the commonest, with their counts."""
        tokens_at, counts = self.corpus.tokens_at, Counter[tuple[int, ...]]()
        for length in np.unique(self.lengths).tolist():
            starts = self.positions[self.lengths == length]
            counts.update(zip(*(tokens_at(starts + step).tolist() for step in range(length)), strict=True))
        names = self.corpus.words.names
        return {" ".join(names[word] for word in words): count for words, count in counts.most_common()}

    def extras(self) -> dict[str, Any]:
        """For a pattern, a table of what it `matched`, and how many wordings in all if that is cut short."""
        if not self.is_pattern:
            return {}
        wordings = self.wordings()
        table = Table({"word": list(wordings), "count": list(wordings.values())})[:MOST_MATCHED]
        return {"matched": table} | ({"matched_in_all": len(wordings)} if len(wordings) > len(table) else {})


def allowed_documents(corpus: Corpus, where: Where, needs_any: bool = True) -> np.ndarray | None:
    """For each document, whether it meets the filter. None if there is no filter."""
    if not (conditions := parse_where(where)):
        return None
    documents, doubts = meeting(conditions, {"id": corpus.ids, **corpus.metadata})
    if needs_any and not documents.any():
        raise SemspaceError("; ".join(reversed(doubts)))
    for doubt in doubts:
        warn(doubt)
    return documents


def described_filter(where: Where) -> str:
    """For a methods paragraph, to follow the word "documents". Empty if there is no filter."""
    conditions = " and ".join(map(str, parse_where(where)))
    return f" (those with {conditions})" if conditions else ""


def fitting_words(words: Labels, word: str, analyser: Analyser, match_case: bool = False) -> np.ndarray:
    """The words that fit one with wildcards, by the form that is shown or by their stem."""
    found = set()
    for names in [words.names] if words.keys is words.names else [words.names, words.keys]:
        if analyser.tokens == "tagged" and "/" not in word:
            names = [split_tag(name)[0] for name in names]
        found.update(patterns.fitting(word, names, analyser, match_case and analyser.tokens == "given"))
    return np.array(sorted(found), np.int32)


def find_uses(corpus: Corpus, text: str, match_case: bool = False) -> Uses:
    """Every use of a word, a phrase or a pattern. Of two that start together, the longer counts."""
    is_pattern = patterns.is_pattern(text, corpus.words.index)
    alternatives = patterns.alternatives(text) if is_pattern else [text]
    phrases, marked, errors = [], list[list[str]](), []
    for alternative in alternatives:
        try:
            phrases += _phrases(corpus, alternative, match_case) if is_pattern else [_plain(corpus, text)]
        except UnknownWordError as error:
            errors.append(error)
        own = list(filter(is_marked, alternative.split())) if corpus.analyser.tokens == "words" else []
        marked += [own] * (len(phrases) - len(marked))
    patterns.warn_of_marks(text, corpus.analyser)
    if not phrases:
        raise _lacking(text, errors)
    if errors:
        warn(f"not in this space's documents: {some(dict.fromkeys(error.word for error in errors), 20)}")
    named = [slot for slot in chain(*phrases) if len(slot) < len(corpus.words)] or phrases[0]
    terms = np.concatenate(named)
    is_as_typed = is_pattern or match_case or any(marked)
    name = text.strip() if is_as_typed else " ".join(corpus.words.take(terms).names)
    uses = Uses(corpus, name, is_pattern, terms, *_find(corpus, phrases, marked))
    if match_case:
        uses = uses.take(_in_case(uses, alternatives))
    return uses.take(np.diff(uses.positions, prepend=-1) > 0)


def _lacking(text: str, errors: list[UnknownWordError]) -> UnknownWordError:
    """One error for all of a pattern's alternatives."""
    spellings = {error.word: error.suggestions for error in errors}
    if len(spellings) == 1:
        return errors[0]
    reason = f"has words that are not in this space's documents: {some(spellings)}"
    return UnknownWordError(text, respellings(text, spellings), reason)


def _plain(corpus: Corpus, text: str) -> list[np.ndarray]:
    return list(terms_of(corpus, text)[:, None])


def _phrases(corpus: Corpus, alternative: str, match_case: bool) -> list[list[np.ndarray]]:
    """The ways to read an alternative, each with the words that may stand in each of its places."""
    analyser, slots = corpus.analyser, []
    stretches = patterns.stretches(alternative, analyser)
    phrases = []
    if analyser.phrases and len(stretches) > 1:
        joined = fitting_words(corpus.words, " ".join(stretches), analyser, match_case)
        phrases = [[joined]] if len(joined) else []
    try:
        for stretch in stretches:
            if "*" not in stretch:
                slots += _plain(corpus, stretch)
            elif not stretch.strip("*"):
                slots.append(np.arange(len(corpus.words)))
            elif len(words := fitting_words(corpus.words, stretch, analyser, match_case)):
                slots.append(words)
            else:
                raise UnknownWordError(stretch, (), "matches no word in this space's documents")
    except UnknownWordError:
        if phrases:
            return phrases
        raise
    return [*phrases, slots]


def _find(
    corpus: Corpus, phrases: list[list[np.ndarray]], marked: list[list[str]]
) -> tuple[np.ndarray, np.ndarray]:
    """Where the phrases start within a passage, and their lengths: in order, and then from the longest.

    `marked` has each phrase's words such as U.S. or C++, which the text must write with their marks.
    """

    def holds(ids: np.ndarray, words: np.ndarray) -> np.ndarray:
        if len(words) == 1:
            return np.asarray(ids == int(words[0]))
        wanted = np.zeros(len(corpus.words), bool)
        wanted[words] = True
        return np.asarray(wanted[ids])

    rarest = [int(np.argmin([corpus.frequencies[slot].sum() for slot in slots])) for slots in phrases]
    anchors = np.concatenate([slots[place] for slots, place in zip(phrases, rarest, strict=True)])
    candidates = corpus.positions(anchors)
    ids = corpus.tokens_at(candidates)
    found = []
    for slots, place, words in zip(phrases, rarest, marked, strict=True):
        at = candidates[holds(ids, slots[place])]
        if len(slots) > 1:
            passages, at = passages_of(corpus, at), at - place
            at = at[(at >= corpus.offsets[passages]) & (at + len(slots) <= corpus.offsets[passages + 1])]
            for step, slot in enumerate(slots):
                at = at[holds(corpus.tokens_at(at + step), slot)]
        for word in words:
            at = at[_written_so(corpus, at, len(slots), word)]
        found.append(at)
    positions, lengths = np.concatenate(found), np.repeat(list(map(len, phrases)), list(map(len, found)))
    order = np.lexsort((-lengths, positions)) if len(phrases) > 1 else slice(None)
    return positions[order], lengths[order]


def _written_so(corpus: Corpus, positions: np.ndarray, length: int, word: str) -> np.ndarray:
    """Whether the word, with its marks, starts at one of the `length` tokens from each position."""
    written = as_written(word)

    @cache
    def places(passage: int) -> set[int]:
        text = corpus.passage_text(passage)
        starts = {found.start() for found in written.finditer(text)}
        spans = enumerate(token_spans(corpus, text, passage) if starts else (), int(corpus.offsets[passage]))
        return {place for place, (start, _) in spans if start in starts}

    uses = zip(positions.tolist(), passages_of(corpus, positions).tolist(), strict=True)
    return np.array([not places(passage).isdisjoint(range(at, at + length)) for at, passage in uses], bool)


def _in_case(uses: Uses, alternatives: list[str]) -> np.ndarray:
    """Which uses are written as one of the alternatives is, capitals and all."""
    corpus, analyser = uses.corpus, uses.corpus.analyser
    wanted = [patterns.cased_words(alternative, analyser) for alternative in alternatives]
    tests = [list(map(patterns.wildcard, words)) for words in wanted]
    pieces = [[piece for word in words for piece in word.split("*") if piece] for words in wanted]
    is_verbatim = analyser.tokens == "words" and not (analyser.stem or analyser.lemmas)

    @cache
    def fits(*tokens: str) -> bool:
        whole = " ".join(mended(token, lambda *_: True) for token in tokens).replace("*", " ")
        words = patterns.cased_words(whole, analyser)
        return any(
            len(each) == len(words) and all(test(word) for test, word in zip(each, words, strict=True))
            for each in tests
        )

    def at_a_glance(text: str) -> bool | None:
        """Most passages lack the spelling, or have no other. None where each use must be read."""
        if any(line_breaks(text)):
            return None
        text = text if text.isascii() else lower(text, "kept")
        if not any(all(piece in text for piece in each) for each in pieces):
            return False
        small = text.casefold()
        has_one_case = all(small.count(piece.casefold()) == text.count(piece) for piece in chain(*pieces))
        return True if is_verbatim and has_one_case else None

    kept = np.zeros(len(uses.positions), bool)
    passages, firsts = np.unique(passages_of(corpus, uses.positions), return_index=True)
    for passage, own in zip(passages.tolist(), np.split(np.arange(len(kept)), firsts[1:]), strict=False):
        text = corpus.passage_text(passage)
        if (verdict := at_a_glance(text)) is not None:
            kept[own] = verdict
            continue
        spans, starts = token_spans(corpus, text, passage), uses.positions[own] - corpus.offsets[passage]
        for use, start, length in zip(own.tolist(), starts.tolist(), uses.lengths[own].tolist(), strict=True):
            kept[use] = fits(*(text[begin:end] for begin, end in spans[start : start + length]))
    return kept
