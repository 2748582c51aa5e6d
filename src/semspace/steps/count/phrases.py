"""Multi-word terms, found as neighbours that go together far more often than chance."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..._runtime.job import Job
from ..._runtime.memory import Appender
from ...corpus.corpus import Corpus, TokenBlock
from ...corpus.vocabulary import by_frequency, renumber
from ...text.analyser import joins
from ...text.labels import Labels
from ...text.tokens import Mark
from .nearness import Window
from .passages import frequent_words
from .windows import word_context

THRESHOLD = 0.5
MIN_USES = 5
ROUNDS = 2  # Each round joins two terms, so a term has four words at most.
_NEIGHBOURS = Window(size=1, subsample=0, repeats=0, order="direction", within="clause")


def find_phrases(corpus: Corpus, threshold: float, job: Job) -> Labels:
    """Pairs of neighbours whose normalised PMI, log(p(ab) / (p(a) p(b))) / −log p(ab), reaches `threshold`.

    They come from the weakest. No stop word is in one, and no punctuation but a hyphen (Bouma 2009).
    """
    words = frequent_words(corpus, MIN_USES)
    if not len(words):
        return Labels([])
    counts = word_context(corpus, _NEIGHBOURS, min_count=MIN_USES, contexts=len(words), job=job)
    logs = np.log(corpus.frequencies[words] / len(corpus.tokens))
    found: list[tuple[float, int, int]] = []
    for block in counts.cells.blocks():
        indptr, columns, uses = block.load()
        cells = np.flatnonzero((columns >= len(words)) & (uses >= MIN_USES))
        first, second = (
            block.first_row + np.searchsorted(indptr, cells, "right") - 1,
            columns[cells] - len(words),
        )
        scores = (logs[first] + logs[second]) / np.log(uses[cells] / len(corpus.tokens)) - 1
        kept = (scores >= threshold) & (first != second)
        found += zip(scores[kept].tolist(), first[kept].tolist(), second[kept].tolist(), strict=True)
    keys, names = counts.rows.keys, counts.rows.names
    phrases = {f"{keys[a]} {keys[b]}": f"{names[a]} {names[b]}" for _, a, b in sorted(found)}
    return Labels(phrases.values(), phrases)


def _pairs(phrases: Labels, words: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of terms that spells a phrase, as first · len(words) + second, sorted; and its strength."""
    pairs = []
    for strength, key in enumerate(phrases.keys, 1):
        parts = key.split(" ")
        for cut in range(1, len(parts)):
            first, second = words.find(" ".join(parts[:cut])), words.find(" ".join(parts[cut:]))
            if first is not None and second is not None:
                pairs.append((first * len(words) + second, strength))
    codes, strengths = np.array(sorted(pairs)).T.copy()
    return codes, strengths


def _join_block(
    block: TokenBlock, codes: np.ndarray, strengths: np.ndarray, terms: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The block's tokens, marks and passage lengths. The phrase of strength s becomes `terms[s - 1]`."""
    tokens, marks = np.array(block.tokens), np.asarray(block.marks)
    joinable = np.append(marks <= Mark.HYPHEN, False)
    joinable[block.offsets] = False
    starts, ends = np.zeros((2, size), bool)
    starts[codes // size] = ends[codes % size] = True
    places = np.flatnonzero(joinable[1:-1] & starts.take(tokens[:-1]) & ends.take(tokens[1:]))
    pairs = tokens[places].astype(np.int64) * size + tokens[places + 1]
    nearest = np.searchsorted(codes[:-1], pairs)
    found = np.zeros(len(tokens), np.int32)
    found[places] = strengths[nearest] * (codes[nearest] == pairs)
    joined = joins(found)
    tokens[joined] = terms[found[joined] - 1]
    lengths = np.diff(block.offsets - np.searchsorted(joined, block.offsets))
    return np.delete(tokens, joined + 1), np.delete(marks, joined + 1), lengths


def join_phrases(corpus: Corpus, phrases: Labels, job: Job) -> Corpus:
    """The corpus with each use of a phrase as one token, and an analyser that does the same to queries."""
    old = corpus.words
    new = phrases.take(np.flatnonzero(old.find_all(phrases.keys) < 0))
    words = Labels(old.names + new.names, old.keys + new.keys)
    codes, strengths = _pairs(phrases, old)
    join = partial(
        _join_block, codes=codes, strengths=strengths, terms=words.find_all(phrases.keys), size=len(old)
    )
    tokens, marks = Appender(job.scratch, np.int32), Appender(job.scratch, np.uint8)
    lengths, frequencies = [np.zeros(1, np.int64)], np.zeros(len(words), np.int64)
    for block_tokens, block_marks, block_lengths in job.map("joining phrases", join, corpus.blocks()):
        tokens.append(block_tokens)
        marks.append(block_marks)
        lengths.append(block_lengths)
        frequencies += np.bincount(block_tokens, minlength=len(words))
    order, ranks = by_frequency(frequencies)
    order, ids = order[: np.count_nonzero(frequencies)], tokens.finish()
    renumber(ids, ranks, ids, job.workers.local)
    return replace(
        corpus,
        words=words.take(order),
        frequencies=frequencies[order],
        tokens=ids,
        marks=marks.finish(),
        offsets=np.cumsum(np.concatenate(lengths)),
        analyser=replace(corpus.analyser, phrases=(*corpus.analyser.phrases, tuple(phrases.keys))),
    )


def with_phrases(corpus: Corpus, threshold: float = THRESHOLD, job: Job | None = None) -> Corpus:
    """Find phrases and join them; a second round joins those to further words."""
    job = job or Job()
    for _ in range(ROUNDS):
        if not len(phrases := find_phrases(corpus, threshold, job)):
            break
        corpus = join_phrases(corpus, phrases, job)
    job.notes.append(f"Found {sum(' ' in key for key in corpus.words.keys):,} multi-word terms.")
    return corpus
