"""Pair-pattern counts, for pairs and for longer tuples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ..._runtime import store
from ..._runtime.disk import Stored
from ..._runtime.job import Job
from ..._runtime.tally import Tally, highest, runs
from ...corpus.corpus import Corpus, TokenBlock
from ...errors import SemspaceError, at_least, checks_keywords, some, warn
from ...text.labels import Labels
from ..matrix import Matrix
from ..sparse import Sparse
from .patterns import (
    LONGEST,
    ROW_BITS,
    SLOTS,
    PhraseFinder,
    groups,
    look_up,
    pattern_text,
    sentences,
    split_cells,
)

SPAN, PAIRS, PATTERNS = 5, 50_000, 30_000
MOST_TUPLES = 1 << (ROW_BITS - 1)  # A pair takes two rows.
FUNCTION_WORDS = 150
BLOCK_TOKENS = 1 << 18  # Blocks are small, since a token may lie in many phrases, each with many patterns.
# Frequent pairs show in a sample of this many blocks, so mining costs no more past 64M words.
MINED_BLOCKS = 64
ASSOCIATION = 4  # A mined pair's words meet this many times more often than by chance, where enough pairs do.


@dataclass(frozen=True, eq=False)
class PairCounts:
    """The matrix, with the word ids of each row and the ascending key of each column's pattern."""

    matrix: Matrix
    tuples: np.ndarray
    keys: np.ndarray

    def arrays(self) -> store.Arrays:
        return {**self.matrix.arrays(), "tuples": self.tuples, "keys": self.keys}

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        return cls(Matrix.from_arrays(arrays), np.asarray(arrays["tuples"]), np.asarray(arrays["keys"]))


def content_words(corpus: Corpus) -> np.ndarray:
    """Which words can be mined as members of a pair: neither stop words nor function words.

    Function words are the most frequent, up to half of all tokens, and so need no list for the language.
    They are over twice as frequent as the median word, which matters only in a tiny vocabulary.
    """
    common = corpus.frequencies[:FUNCTION_WORDS].cumsum() <= len(corpus.tokens) / 2
    common &= corpus.frequencies[:FUNCTION_WORDS] > 2 * np.median(corpus.frequencies)
    mask = ~corpus.stop_mask()
    mask[: np.count_nonzero(common)] = False
    return mask


def _meetings(block: TokenBlock, heads: Stored, span: int) -> np.ndarray:
    """Sorted keys of the words that meet with something between them. `heads` is -1 for a word to skip."""
    tokens, marks = sentences(block)
    words = np.asarray(heads).take(tokens)
    places = np.flatnonzero(words >= 0)
    words, parts = words.take(places).astype(np.int64), []
    for first, second in groups(places, marks, 2, span):
        a, b = words.take(first), words.take(second)
        kept = (a != b) & (places.take(second) - places.take(first) > 1)
        parts.append((np.minimum(a, b) << 32 | np.maximum(a, b))[kept])
    return np.sort(np.concatenate(parts))


def mine_pairs(corpus: Corpus, n: int, *, span: int, forms: np.ndarray, job: Job) -> np.ndarray:
    """The n pairs of content words that meet most often, the associated ones first: n x 2 word ids."""
    frequencies = np.bincount(forms, corpus.frequencies, len(forms))
    usable = content_words(corpus)
    heads = np.where(usable & usable.take(forms), forms, -1)
    blocks = corpus.blocks()
    blocks = blocks[:: math.ceil(len(blocks) / MINED_BLOCKS)]
    chance = 2 * (span - 2) * sum(len(block.tokens) for block in blocks) / len(corpus.tokens) ** 2

    def scored(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if len(corpus.tokens) > 100 * n:  # Pairs that were met once cannot make the list.
            keys, counts = keys[counts > 1], counts[counts > 1]
        expected = chance * frequencies.take(keys >> 32) * frequencies.take(keys & 0xFFFFFFFF)
        return keys, np.where(counts >= ASSOCIATION * expected, counts, -expected / counts)

    meetings = partial(_meetings, heads=job.share(heads), span=span)
    keys = highest((scored(*part) for part in Tally(job.map("mining pairs", meetings, blocks), job)), n)
    if not len(keys):
        raise SemspaceError(
            "no content words meet with a word between them; give running text, or your own --pairs"
        )
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)


def _joined_rows(block: TokenBlock, finder: PhraseFinder) -> np.ndarray:
    return finder(*sentences(block)).rows


def count_phrases(
    corpus: Corpus, tuples: np.ndarray, *, span: int, forms: np.ndarray, job: Job
) -> np.ndarray:
    """How many phrases join the words of each row of ids, by one pass over the corpus."""
    counts = np.zeros(len(tuples), np.int64)
    joined = partial(_joined_rows, finder=PhraseFinder(tuples, forms, span))
    for rows in job.map("counting phrases", joined, corpus.blocks(BLOCK_TOKENS)):
        np.add.at(counts, rows, 1)
    return counts


def _cells(block: TokenBlock, finder: PhraseFinder) -> np.ndarray:
    return finder(*sentences(block)).cells()


def _examples(block: TokenBlock, finder: PhraseFinder, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that the block's phrases match, and their symbols."""
    patterns = finder(*sentences(block)).patterns()
    met, first = np.unique(patterns.keys, return_index=True)
    columns = look_up(keys, met)
    return columns[columns >= 0], patterns.symbols(first[columns >= 0])


def _columns(tally: Tally, keys: np.ndarray, height: int) -> Iterator[Sparse]:
    for cells, counts in tally:
        patterns, rows = split_cells(cells)
        met, sizes = runs(patterns)
        is_kept = look_up(keys, met) >= 0
        kept = np.repeat(is_kept, sizes)
        yield Sparse(np.append(0, np.cumsum(sizes[is_kept])), rows[kept], counts[kept], height)


def _rows(tuples: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """Each tuple once, whatever the forms of its words, and after a pair its reverse."""
    if tuples.shape[1] == 2:
        tuples = np.hstack([tuples, tuples[:, ::-1]]).reshape(-1, 2)
    return tuples[np.sort(np.unique(forms.take(tuples), axis=0, return_index=True)[1])]


def count_tuples(
    corpus: Corpus, tuples: np.ndarray, *, patterns: int, span: int, forms: np.ndarray, job: Job
) -> PairCounts:
    """Count for rows of word ids, and keep the patterns that most of them share."""
    tuples, blocks = _rows(tuples, forms), corpus.blocks(BLOCK_TOKENS)
    count = partial(_cells, finder=PhraseFinder(tuples, forms, span))
    tally = Tally(job.map("counting patterns", count, blocks), job, low_bits=ROW_BITS)
    keys = np.sort(highest((runs(cells >> ROW_BITS) for cells, _ in tally), patterns))
    if not len(keys):
        raise SemspaceError(
            f"no pair's words occur within {2 * span} words of each other in a sentence; "
            "give more text, other --pairs or a longer --span"
        )
    cells = Sparse.stack(_columns(tally, keys, len(tuples)), len(tuples), np.int32, job.scratch)

    # Keys are hashes, so each pattern is spelled out from the phrases of its last and rarest tuple.
    last = np.concatenate([np.asarray(block.indices)[block.indptr[1:] - 1] for block in cells.blocks()])
    examples = partial(_examples, finder=PhraseFinder(tuples[np.unique(last)], forms, span), keys=keys)
    symbols = np.zeros((len(keys), span), np.int32)
    for columns, found in job.map("naming patterns", examples, blocks):
        symbols[columns] = found
    names = corpus.words.names
    rows = Labels(":".join(map(names.__getitem__, row)) for row in tuples.tolist())
    matrix = Matrix(cells, rows, Labels(pattern_text(row, names) for row in symbols), by_column=True)
    return PairCounts(matrix, tuples, keys)


def check_shape(size: int, span: int, count: int) -> None:
    """Refuse `count` tuples of `size` words that phrases of `span` words cannot join."""
    if not 2 <= size <= len(SLOTS):
        raise SemspaceError(f"a pair or tuple has from 2 to {len(SLOTS)} words, not {size}")
    if not size < span <= LONGEST:
        raise SemspaceError(f"span must be from {size + 1} to {LONGEST} words here, not {span}")
    if count > MOST_TUPLES:
        raise SemspaceError(f"a matrix holds at most {MOST_TUPLES:,} pairs, not {count:,}; give fewer")


def tuple_ids(corpus: Corpus, tuples: Sequence[Sequence[str]]) -> np.ndarray:
    """The word ids of the tuples whose members are each one word of the corpus. A warning names the rest."""
    if len({len(members) for members in tuples}) != 1:
        raise SemspaceError("give one pair or more, or tuples that all have the same number of words")
    terms = corpus.analyser.analyse([word for members in tuples for word in members], corpus.words.index)
    lengths, found = np.array(terms.lengths), np.append(corpus.words.find_all(terms.keys), -1)
    ids = np.where(lengths == 1, found[np.cumsum(lengths) - 1], -1).reshape(len(tuples), -1)
    if lacking := [":".join(tuples[row]) for row in np.flatnonzero((ids < 0).any(axis=1)).tolist()]:
        warn(f"left out pairs with a member that is not one word of the corpus: {some(lacking)}")
    return ids[(ids >= 0).all(axis=1)].astype(np.int32)


@checks_keywords
def pair_pattern(
    corpus: Corpus,
    pairs: Sequence[Sequence[str]] | int = PAIRS,
    *,
    patterns: int = PATTERNS,
    span: int = SPAN,
    job: Job | None = None,
) -> Matrix:
    """Count how often each pattern, such as "X of * Y", joins each pair of words (Turney 2006).

    Parameters
    ----------
    corpus
        From `tokenise` or `make_terms`.
    pairs
        Pairs, triples or longer tuples (as words, or as "a:b"), or how many frequent pairs to mine.
    patterns
        How many patterns to keep.
    span
        Phrases of up to this many words in a sentence give exact patterns, and those of up to twice as
        many give loose ones, such as "X … made … Y".
    job
        The threads, memory and progress to work with.

    Returns
    -------
    Matrix
        Pairs × patterns. A pair has a row for each order.

    Examples
    --------
    >>> corpus = semspace.tokenise(["The bee lives in a hive.", "The fox lives in a den."] * 5)
    >>> semspace.pair_pattern(corpus, ["bee:hive", "fox:den"]).shape[0]
    4
    """
    job, forms = job or Job(), np.arange(len(corpus.words), dtype=np.int32)
    at_least(1, patterns=patterns)
    if isinstance(pairs, int):
        at_least(1, pairs=pairs)
        check_shape(2, span, pairs)
        tuples = mine_pairs(corpus, pairs, span=span, forms=forms, job=job)
    else:
        tuples = tuple_ids(corpus, [pair.split(":") if isinstance(pair, str) else pair for pair in pairs])
        check_shape(tuples.shape[1], span, len(tuples))
    return count_tuples(corpus, tuples, patterns=patterns, span=span, forms=forms, job=job).matrix
