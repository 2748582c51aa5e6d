"""Which words are proper names, by the capitals that they have inside a sentence.

Tokens have lost their case, so the capitals are counted in the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._runtime.compression import read_bytes
from .._runtime.progress import Progress, silent, tracked
from .._runtime.workers import weighted_spans
from ..corpus.corpus import BLOCK_TOKENS, Corpus
from ..corpus.spellings import spelling_counts
from ..steps.count.positions import evenly, passages_of
from ..steps.count.uses import documents_of, positions_of_each
from ..text.analyser import split_tag
from ..text.tokens import Mark
from .ranges import gather

FIRM_USES = 10  # The habit of one group decides a word's kind if the group has this many uses of it.
LOOKS = 32  # This many uses of a word are looked at in each group.
COMMONEST = 500
NOUNS = 0.15  # Where every noun is capitalised, at least this share of the commonest words are.
SHOUTED = 0.7  # A text in which this share of the tokens are capitalised is all in capitals.
TITLE = 0.7  # A word that is followed by a full stop this often is an abbreviation.
WITH_ARTICLE = 0.25  # At least this share of a noun's uses follow an article.
BACKGROUND = 20_000  # An excerpt has about this many tokens besides, which show the habits of the language.


@dataclass(frozen=True)
class Looks:
    """Some words' uses, by cell: a word in a group of documents.

    Cell c has the `positions` from `starts[c]`, and is of the word `words[rows[c]]`. The words rise.
    """

    words: np.ndarray
    rows: np.ndarray
    positions: np.ndarray
    starts: np.ndarray

    def spaced(self, halfway: bool = False) -> np.ndarray:
        """cells x `LOOKS` evenly spaced positions, starting from a cell's first use or from `halfway`."""
        sizes = np.diff(self.starts)[:, None]
        steps = np.arange(LOOKS) * sizes // LOOKS + halfway * (sizes // 2)
        return np.asarray(self.positions[self.starts[:-1, None] + steps % sizes])

    def habit(self, values: np.ndarray, least: float) -> np.ndarray:
        """The words whose looks reach that mean in one firm group, or in all their groups together."""
        means, sizes = values.mean(axis=1), np.diff(self.starts)
        uses = np.where(sizes > 1, sizes, 0)
        found = np.bincount(self.rows, (means - least) * uses, len(self.words)) > 0
        found[self.rows[(means >= least) & (uses >= FIRM_USES)]] = True
        return np.asarray(found)


def names_by_group(
    corpus: Corpus,
    looks: Looks,
    counts: np.ndarray,
    groups: np.ndarray,
    titles: Sequence[str],
    progress: Progress = silent,
    typical: np.ndarray | None = None,
) -> np.ndarray:
    """Which of the words that are looked at are names or acronyms. They must include the commonest.

    `counts` is those words x groups, `groups` has each document's or -1, and `titles` name them. If some
    `typical` words are given, nouns are taken to have capitals only where most of those have too.
    """
    words, tokens, at = looks.words, np.asarray(corpus.tokens), looks.spaced()
    is_capitalised, is_acronym, marks_nouns = _capitalised(corpus, words, counts, groups, titles, progress)
    before, after = tokens.take(at - 1, mode="clip"), tokens.take(at + 1, mode="clip")
    if marks_nouns and (typical is None or 2 * is_capitalised[typical].sum() > len(typical)):
        has_article = _articles(corpus, is_capitalised)[before] & (np.asarray(corpus.marks)[at] == Mark.NONE)
        is_name = is_capitalised[words] & ~looks.habit(has_article, WITH_ARTICLE)
    else:
        is_name = is_capitalised[words] | looks.habit(is_capitalised[before] & is_capitalised[after], 0.5)
    return np.asarray(is_name | is_acronym)


def names_among(corpus: Corpus, words: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """`names_by_group` for some words, from the passages of only a few uses of each.

    So few passages, of an encyclopedia above all, may seem to capitalise nouns, hence the `typical` words.
    """
    wanted = np.union1d(words, typical)
    excerpt, kept = _excerpt(corpus, _passages_using(corpus, wanted))
    judged = np.flatnonzero(np.isin(kept, wanted) | (np.arange(len(kept)) < COMMONEST))
    uses = positions_of_each(excerpt, judged)
    looks = Looks(judged, np.arange(len(judged)), np.concatenate(uses), np.cumsum([0, *map(len, uses)]))
    counts, typical = excerpt.frequencies[judged, None], np.flatnonzero(np.isin(kept, typical))
    is_name = names_by_group(excerpt, looks, counts, np.zeros(1, int), ["an excerpt"], typical=typical)
    return np.isin(words, kept[judged[is_name]])


def _passages_using(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    """Passages at random, with about `2 * FIRM_USES` uses of each word.

    Every word takes them in the same order, so that many words need few more passages than the rarest does.
    """
    turns = np.random.default_rng(0).random(corpus.passages, np.float32)
    background, shares = BACKGROUND / len(corpus.tokens), 2 * FIRM_USES / corpus.frequencies.clip(min=1)
    positions = corpus.positions(words[shares[words] > background])
    passages, is_taken = passages_of(corpus, positions), turns < background
    is_taken[passages[turns[passages] < shares[corpus.tokens_at(positions)]]] = True
    return np.flatnonzero(is_taken)


def _excerpt(corpus: Corpus, passages: np.ndarray) -> tuple[Corpus, np.ndarray]:
    """Those passages as a corpus of one document, and the number that each of its words had."""
    positions, offsets = gather(corpus.offsets, passages)
    tokens = corpus.tokens_at(positions)
    frequencies = np.bincount(tokens)
    kept = np.flatnonzero(frequencies)
    texts = [read_bytes(corpus.text, start, end) for start, end in corpus.spans[passages].tolist()]
    edges = np.cumsum([0, *map(len, texts)])
    excerpt = replace(
        corpus,
        words=corpus.words.take(kept),
        frequencies=frequencies[kept],
        tokens=np.cumsum(frequencies > 0, dtype=np.int32).take(tokens) - 1,
        marks=corpus.marks_at(positions),
        offsets=offsets,
        spans=np.column_stack([edges[:-1], edges[1:]]),
        documents=np.zeros(len(passages), np.int32),
        text=np.frombuffer(b"".join(texts), np.uint8),
        ids=["1"],
        metadata={},
    )
    return excerpt, kept


def _capitalised(
    corpus: Corpus,
    words: np.ndarray,
    counts: np.ndarray,
    groups: np.ndarray,
    titles: Sequence[str],
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Which corpus words mostly have a capital inside a sentence, and which of the `words` mostly have one
    after their first letter; and whether every noun has a capital, as in German.

    If only some groups capitalise their nouns, as old English texts do, the others decide.
    """
    anywhere, capitals, later = np.zeros(len(corpus.words)), np.zeros(counts.shape), np.zeros(counts.shape)
    for group, title in enumerate(titles):
        first, others = _capitals(corpus, groups == group, f"finding names in {title}", progress)
        anywhere += first
        capitals[:, group], later[:, group] = first[words], others[words]
    openings = _openings(corpus)
    rows = np.full(len(corpus.words), len(words))
    rows[words] = np.arange(len(words))
    initial = np.zeros((len(words) + 1, len(titles) + 1), np.int64)
    np.add.at(initial, (rows[np.asarray(corpus.tokens)[openings]], groups[documents_of(corpus, openings)]), 1)
    inner, small = np.maximum(capitals - initial[:-1, :-1], 0), np.maximum(counts - capitals, 0)

    shares = np.sum((inner > small)[:COMMONEST], axis=0) / np.sum(counts[:COMMONEST] > 0, axis=0).clip(min=1)
    marks_nouns = bool(np.all(shares >= NOUNS))
    telling = capitals.sum(axis=0) < SHOUTED * counts.sum(axis=0) if marks_nouns else shares < NOUNS
    inner, small = inner[:, telling], small[:, telling]
    overall = inner.sum(axis=1) > small.sum(axis=1)
    is_capitalised = 2 * anywhere > corpus.frequencies  # This rough rule serves for rare words.
    is_capitalised[words] = overall | np.any((inner > small) & (inner + small >= FIRM_USES), axis=1)
    return is_capitalised, (2 * later - counts)[:, telling].sum(axis=1) > 0, marks_nouns


def _openings(corpus: Corpus) -> np.ndarray:
    """Where sentences start. A word that nearly always has a full stop, as "Mr." has, does not end one."""
    is_opening = np.asarray(corpus.marks) == Mark.STOP
    stops = np.flatnonzero(is_opening)
    ends = np.asarray(corpus.tokens)[stops - 1]
    is_title = np.bincount(ends, minlength=len(corpus.words)) >= np.maximum(
        TITLE * corpus.frequencies, FIRM_USES
    )
    is_opening[stops[is_title[ends]]] = False
    is_opening[corpus.offsets[:-1][np.diff(corpus.offsets) > 0]] = True
    return np.flatnonzero(is_opening)


def _articles(corpus: Corpus, is_capitalised: np.ndarray) -> np.ndarray:
    """Which words are small ones that mostly stand before a capital, as articles do in German."""
    tokens = np.asarray(corpus.tokens)
    places = evenly(np.flatnonzero(np.asarray(corpus.marks)[1:] == Mark.NONE), BLOCK_TOKENS)
    votes = np.bincount(tokens[places], is_capitalised[tokens[places + 1]] - 0.5, len(corpus.words))
    return np.asarray((votes > 0) & ~is_capitalised & (np.arange(len(votes)) < COMMONEST))


def _capitals(corpus: Corpus, documents: np.ndarray, stage: str, progress: Progress) -> list[np.ndarray]:
    """How often each word starts with a capital in the marked documents, and how often it has one later."""
    passages, as_words = np.flatnonzero(documents[corpus.documents]), corpus.analyser.tokens == "words"
    blocks = weighted_spans(np.append(0, np.cumsum(np.diff(corpus.offsets)[passages])), BLOCK_TOKENS)
    parts = (passages[block] for block in tracked(blocks, stage, len(blocks), progress))
    spellings = spelling_counts(corpus, parts, as_words)
    terms = forms = [form for form in spellings if not form.islower()]
    if forms and as_words:
        terms = corpus.analyser.lower("\n".join(forms)).split("\n")
    ids = corpus.words.find_all(corpus.analyser.keys(terms))
    uses = np.fromiter(map(spellings.__getitem__, forms), int, len(forms))
    if corpus.analyser.tokens == "tagged":
        forms = [split_tag(form)[0] for form in forms]
    kinds = [form[:1].isupper() for form in forms], [form[1:] != form[1:].lower() for form in forms]
    return [np.bincount(ids + 1, uses * kind, len(corpus.words) + 1)[1:] for kind in kinds]
