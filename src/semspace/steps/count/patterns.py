"""The phrases that join the words of a pair or a longer tuple, and the patterns that they match.

A phrase is a row of symbols, each holding a slot, a wildcard or a word, and the punctuation before it. In a
phrase of up to `span` words, every subset of the inner words, turned into wildcards, gives a pattern (Turney
2006). Rare pairs seldom meet so closely, so in phrases up to twice as long each inner word also gives a
loose pattern, such as "X … made … Y".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...corpus.corpus import TokenBlock
from ...text.tokens import Mark

SLOTS = "XYZWV"
LONGEST = 8  # A phrase has at most this many words. Each one more doubles its patterns.
ROW_BITS = 22  # A cell's key holds its row in this many low bits, and its pattern's hash above them.
_MARK_BITS = 2
_WILDCARD, _FIRST_SLOT, _FIRST_WORD = 1, 2, 2 + len(SLOTS)  # The symbol 0 pads a short phrase.
_GAP = Mark.STOP  # No phrase holds a stop, so this mark is free to stand for any words.
_JOINTS = {Mark.NONE: " ", Mark.HYPHEN: "-", Mark.PAUSE: ", ", _GAP: " … "}


def scramble(numbers: np.ndarray) -> np.ndarray:
    """A fixed 64-bit hash of each number."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(30)
    return mixed * np.uint64(0xBF58476D1CE4E5B9)


_PLACES = scramble(np.arange(LONGEST)) | np.uint64(1)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`arange(start, start + size)` for each, end to end."""
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def sentences(block: TokenBlock) -> tuple[np.ndarray, np.ndarray]:
    """A block's tokens and marks, with a stop before each passage."""
    marks = np.array(block.marks)
    marks[block.offsets[block.offsets < len(marks)]] = Mark.STOP
    return np.asarray(block.tokens), marks


def groups(places: np.ndarray, marks: np.ndarray, size: int, span: int) -> Iterator[list[np.ndarray]]:
    """Every `size` of the ascending `places` that lie within `span` words in one sentence.

    A batch is `size` arrays of positions in `places`, the first for the earliest word.
    """
    apart = places + span * np.cumsum(marks == Mark.STOP, dtype=np.int32).take(places)
    for lags in combinations(range(1, span), size - 1):
        first = np.flatnonzero(apart[lags[-1] :] - apart[: -lags[-1]] < span)
        yield [first + lag for lag in (0, *lags)]


@dataclass(frozen=True)
class Phrases:
    """Phrase i starts at token `starts[i]` and joins tuple `rows[i]`, its members in the order `slots[i]`."""

    rows: np.ndarray
    starts: np.ndarray
    slots: np.ndarray
    symbols: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Phrases"]) -> "Phrases":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, chosen: np.ndarray) -> "Phrases":
        return Phrases(*(array[chosen] for array in vars(self).values()))

    def positions(self, members: np.ndarray) -> np.ndarray:
        """Where that member of each phrase's tuple stands."""
        return np.asarray(
            self.starts + (self.symbols >> _MARK_BITS == _FIRST_SLOT + members[:, None]).argmax(axis=1)
        )

    def cells(self) -> np.ndarray:
        """The key of a cell for each pattern of each phrase, sorted."""
        patterns = self.patterns()
        return np.sort(patterns.keys << ROW_BITS | self.rows.take(patterns.phrases))

    def patterns(self) -> "Patterns":
        span = self.symbols.shape[1] // 2
        short = np.flatnonzero(self.symbols[:, span] == 0)
        owners, loose = self._loose(span)
        bases, phrases = np.concatenate([self.symbols[short, :span], loose]), np.append(short, owners)
        # The hash is Σ symbol · a constant for its place, so a wildcard changes one term.
        hashes = bases.astype(np.uint64) @ _PLACES[:span]
        exact, sources, wild = hashes[: len(short)], np.arange(len(short)), np.zeros(len(short), np.uint8)
        for place in range(1, span - 1):
            words = (bases[: len(short), place] >> _MARK_BITS).take(sources)
            more = np.flatnonzero(words >= _FIRST_WORD)
            change = ((words.take(more) - _WILDCARD) << _MARK_BITS).astype(np.uint64) * _PLACES[place]
            exact = np.append(exact, exact.take(more) - change)
            sources = np.append(sources, sources.take(more))
            wild = np.append(wild, wild.take(more) | np.uint8(1 << place))
        sources = np.append(sources, np.arange(len(short), len(bases)))
        keys = (np.append(exact, hashes[len(short) :]) >> np.uint64(ROW_BITS + 1)).view(np.int64)
        return Patterns(keys, phrases.take(sources), bases, sources, np.pad(wild, (0, len(loose))))

    def _loose(self, span: int) -> tuple[np.ndarray, np.ndarray]:
        """For each inner word of each phrase: that phrase, and the symbols of its slots with the word."""
        codes, size = self.symbols >> _MARK_BITS, self.slots.shape[1]
        inner = np.flatnonzero(codes >= _FIRST_WORD)
        owners, places = np.divmod(inner, codes.shape[1])
        # The slots before a word are its place less the words before it.
        before = places - ranges(np.zeros(len(codes), int), np.bincount(owners, minlength=len(codes)))
        words, loose = codes.take(inner), np.zeros((len(inner), span), np.int32)
        for place in range(size + 1):
            slot = self.slots.take(owners * size + place - (place >= before)) + _FIRST_SLOT
            loose[:, place] = np.where(place == before, words, slot) << _MARK_BITS | (_GAP if place else 0)
        return owners, loose


@dataclass(frozen=True)
class Patterns:
    """Pattern `keys[i]` comes from phrase `phrases[i]`.

    It is `bases[sources[i]]`, with a wildcard at each place whose bit is set in `wild[i]`.
    """

    keys: np.ndarray
    phrases: np.ndarray
    bases: np.ndarray
    sources: np.ndarray
    wild: np.ndarray

    def symbols(self, chosen: np.ndarray) -> np.ndarray:
        symbols = self.bases[self.sources[chosen]]
        is_wild = self.wild[chosen, None] >> np.arange(symbols.shape[1]) & 1
        return np.where(is_wild, _WILDCARD << _MARK_BITS | symbols % (1 << _MARK_BITS), symbols)


def split_cells(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The patterns and the rows of cells' keys."""
    return cells >> ROW_BITS, (cells % (1 << ROW_BITS)).astype(np.int32)


def pattern_text(symbols: np.ndarray, words: Sequence[str]) -> str:
    """Such as "X of the Y" or "Y, * X"."""
    text = ""
    for symbol in symbols[symbols > 0].tolist():
        code, mark = divmod(symbol, 1 << _MARK_BITS)
        text += _JOINTS[Mark(mark)] + (
            words[code - _FIRST_WORD] if code >= _FIRST_WORD else f" *{SLOTS}"[code]
        )
    return text[1:]


def look_up(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each of `wanted` among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(keys, wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


class PhraseFinder:
    """Finds the phrases of some tuples: rows of word ids, where -1 or a repeated word matches nothing.

    A token fills the slot of the word `forms[token]`, so that its other forms count for a word.
    """

    def __init__(self, tuples: np.ndarray, forms: np.ndarray, span: int) -> None:
        self.forms, self.reach = forms, 2 * span
        self.tuples = np.where(tuples >= 0, forms.take(tuples), -1)
        self.rows = np.flatnonzero((np.diff(np.sort(self.tuples), prepend=-1) > 0).all(axis=1))
        keys = scramble(self.tuples[self.rows]).sum(axis=1)  # A sum is the same in any order.
        self.rows = self.rows[np.argsort(keys, kind="stable")]
        self._keys, self._firsts, self._counts = np.unique(
            np.sort(keys), return_index=True, return_counts=True
        )
        self._is_member = np.zeros(len(forms), bool)
        self._is_member[self.tuples[self.rows]] = True
        self._masks = -np.tri(self.reach, dtype=np.int32)  # Row i keeps the symbols up to place i.
        # A sieve on the keys' top bits spares most groups a binary search.
        bits = len(keys).bit_length() + 4
        self._shift, self._sieve = np.uint64(64 - bits), np.zeros(1 << bits, bool)
        self._sieve[keys >> self._shift] = True

    def __call__(self, tokens: np.ndarray, marks: np.ndarray) -> Phrases:
        words = self.forms.take(tokens)
        places = np.flatnonzero(self._is_member.take(words))
        codes, parts = scramble(words.take(places)), []
        stream = np.zeros(len(tokens) + self.reach, np.int32)
        stream[: len(tokens)] = (tokens + _FIRST_WORD) << _MARK_BITS | marks
        windows = sliding_window_view(stream, self.reach)
        for group in groups(places, marks, self.tuples.shape[1], self.reach):
            found, rows = self._match(sum(map(codes.take, group[1:]), codes.take(group[0])))
            at = [places.take(member.take(found)) for member in group]
            parts.append(self._phrases(rows, at, words, windows[at[0]]))
        return Phrases.join(parts)

    def _match(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The groups that hold a tuple's words, once for each such tuple, and those tuples."""
        likely = np.flatnonzero(self._sieve.take((keys >> self._shift).view(np.int64)))
        known = look_up(self._keys, keys.take(likely))
        found, known = likely[known >= 0], known[known >= 0]
        counts = self._counts.take(known)
        return np.repeat(found, counts), self.rows.take(ranges(self._firsts.take(known), counts))

    def _phrases(
        self, rows: np.ndarray, at: list[np.ndarray], words: np.ndarray, symbols: np.ndarray
    ) -> Phrases:
        """`at` holds the places of the tuples' words, from the earliest, where the text's `symbols` start."""
        members, slots = self.tuples.take(rows, axis=0).T, np.empty((len(rows), len(at)), self.tuples.dtype)
        symbols &= self._masks.take(at[-1] - at[0], axis=0)
        shifts = np.arange(0, symbols.size, self.reach) - at[0]
        for number, places in enumerate(at):
            word, cells = words.take(places), places + shifts
            slots[:, number] = slot = sum(place * (members[place] == word) for place in range(1, len(at)))
            mark = symbols.take(cells) % (1 << _MARK_BITS) if number else Mark.NONE
            symbols.put(cells, (_FIRST_SLOT + slot) << _MARK_BITS | mark)
        return Phrases(rows, at[0], slots, symbols)
