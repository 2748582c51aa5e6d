"""The passages in which words stand side by side."""

import numpy as np

from ..._runtime.jit import kernel
from ...corpus.corpus import Corpus


@kernel
def _find(
    tokens: np.ndarray, offsets: np.ndarray, phrase: np.ndarray, passages: np.ndarray, held: np.ndarray
) -> None:
    last = np.uint64(len(phrase) - 1)
    first_word, last_word = phrase[0], phrase[last]
    for place in range(len(passages)):
        start, end = offsets[passages[place]], offsets[passages[place] + 1] - len(phrase) + 1
        has_ends = False  # Most passages lack the first and last words so far apart, which SIMD finds out.
        for at in range(np.uint64(start), np.uint64(max(start, end))):
            has_ends |= (tokens[at] == first_word) & (tokens[at + last] == last_word)
        if has_ends and len(phrase) <= 2:
            held[place] = True
        elif has_ends:
            for begin in range(start, end):
                matched = 0
                while matched < len(phrase) and tokens[np.uint64(begin + matched)] == phrase[matched]:
                    matched += 1
                if matched == len(phrase):
                    held[place] = True
                    break


@kernel
def _count(
    tokens: np.ndarray, offsets: np.ndarray, wanted: np.ndarray, passages: np.ndarray, counts: np.ndarray
) -> None:
    for place in range(len(passages)):
        for token in tokens[offsets[passages[place]] : offsets[passages[place] + 1]]:
            counts[place] += wanted[np.uint32(token)]


def count_words(corpus: Corpus, words: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """How many tokens of each of the passages are among these words of the corpus."""
    wanted, counts = np.zeros(len(corpus.words), bool), np.zeros(len(passages), np.int32)
    wanted[words] = True
    _count(np.asarray(corpus.tokens), corpus.offsets, wanted, passages, counts)
    return counts


def holding_phrase(corpus: Corpus, words: list[str], among: np.ndarray | None = None) -> np.ndarray:
    """The passages, of all or of those `among`, that have these words of the corpus in a row."""
    phrase = corpus.words.find_all(words)
    if (phrase < 0).any():
        return np.empty(0, np.int32)
    passages = np.arange(corpus.passages, dtype=np.int32) if among is None else among
    held = np.zeros(len(passages), bool)
    _find(np.asarray(corpus.tokens), corpus.offsets, phrase, passages, held)
    return np.asarray(passages[held])
