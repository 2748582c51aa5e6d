"""How close a passage's words are to the forms that were typed."""

from collections.abc import Sequence
from struct import pack

import numpy as np

from ..._runtime.deferred import deferred, inner
from ...corpus.narrow import Stream
from ...spaces.retrieval.phrases import has_word
from .identifiers import unaccented
from .index import Shard

CLOSE = 0.95  # A form earns this share if it differs from the typed one by accents or a short ending.
ENDING = 2  # letters
NO_FORMS = np.frombuffer(b"")

Wording = tuple[int, Stream, np.ndarray, np.ndarray]
"""A shard's first passage, its tokens and their offsets; and a query's words as they were typed.

Those are pairs of numbers: each form of a word's stem with the share that it earns, and then `END` with the
word's weight.
"""
END = -1


def typed_forms(
    shards: Sequence[Shard], typed: str, term: int, weight: float, loose: float
) -> tuple[list[bytes], bool]:
    """A word's part of each shard's wording, and whether any form of its stem earns less than another.

    Keys is close to key, and conservation only a `loose` match of conservative. The closest earns all.
    """
    plain, every, each = unaccented(typed), [], []
    for shard in shards:
        words = shard.forms_of(term)
        pairs: list[float] = []
        for word, form in zip(words, shard.corpus.words.names_at(words), strict=True):
            other = form if form.isascii() else unaccented(form)
            is_close = other.startswith(plain) or plain.startswith(other)
            share = CLOSE if is_close and abs(len(plain) - len(other)) <= ENDING else loose
            pairs += word, 1 if form == typed else share
        every += pairs[1::2]
        each.append(pairs)
    best, packed = max(every), []
    for pairs in each:
        if best < 1:
            pairs[1::2] = [share / best for share in pairs[1::2]]
        packed.append(pack(f"{len(pairs) + 2}d", *pairs, END, weight))
    return packed, min(every) < best


def reading(wording: Wording, hits: int) -> int:
    """About the steps that the wording of the contenders for so many hits takes."""
    return min(len(wording[1][0]), 200 * hits) * len(wording[3]) // 2


@inner
def closeness(wording: Wording, passage: int) -> np.float32:
    """The mean share that the words of a passage earn, each by its closest form there."""
    first, stream, offsets, typed = wording
    earned = possible = share = np.float32(0)
    for at in range(0, len(typed), 2):
        word, value = int(typed[at]), np.float32(typed[at + 1])
        if word != END:
            start, stop = offsets[passage - first], offsets[passage - first + 1]
            if value > share and has_word(stream, start, stop, word):
                share = value
        elif share:
            earned, possible, share = earned + value * share, possible + value, np.float32(0)
    return earned / possible if possible else np.float32(1)


@deferred(lambda wording, passages, totals: 100 * len(passages), allocates=False)
def lower(wording: Wording, passages: np.ndarray, totals: np.ndarray) -> None:
    """Multiply the totals of those passages that are in the shard by their closeness."""
    for place, passage in enumerate(passages):
        if totals[place] > 0 and 0 <= passage - wording[0] < len(wording[2]) - 1:
            totals[place] *= closeness(wording, passage)
