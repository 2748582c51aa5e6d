"""How much one token counts as the context of another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..._runtime.disk import Stored
from ..._runtime.jit import kernel
from ...corpus.corpus import Corpus, TokenBlock
from ...errors import SemspaceError, at_least, choose
from ...text.tokens import Mark

# Fractions are held as integers, so that sums are exact in any order. Each of these stands for 1.
STEP, WEIGHT, DECAY = 1 << 4, 1 << 15, 1 << 12
STRETCH = 8192  # A word's repeats are damped within this many tokens, which is about a long article.
MAX_WINDOW = 1000

TOKEN = np.dtype([("column", "i4"), ("weight", "u2"), ("step", "u1"), ("first", "u1")])
"""A token's column or -1, its weight, the room it takes in a window, and whether a boundary precedes it."""

DECAYS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "square": lambda between, size: (1 - between / size) ** 2,
    "linear": lambda between, size: 1 - between / size,
    "harmonic": lambda between, size: 1 / (1 + between),
    "none": lambda between, size: np.ones_like(between),
}
ORDERS = ("none", "direction", "position")
BOUNDARIES = {"passage": None, "sentence": Mark.STOP, "clause": Mark.PAUSE}


@dataclass(frozen=True, kw_only=True)
class Window:
    """Two tokens of one passage add weight · weight · decay(the room taken by the tokens between them).

    Subsampling (Mikolov et al. 2013) is taken in expectation, so nothing is random: a word with a share f
    of the corpus is kept with p = min(1, √(`subsample` / f)). Its tokens weigh p and take room in proportion
    to p, scaled so that `size` is still the average reach in tokens. A word used n times in a stretch of
    text weighs n^−`repeats` as much each time, since one article's refrain is not n pieces of evidence.
    `order` keeps contexts apart by "direction" or by "position". A window stays `within` its "passage",
    its "sentence" (up to a full stop or the like) or its "clause" (up to any punctuation but a hyphen).

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> window = semspace.Window(size=2, order="direction")
    >>> semspace.word_context(corpus, window, min_count=2).shape
    (6, 12)
    """

    size: int = 10
    decay: str = "harmonic"
    subsample: float = 1e-4
    repeats: float = 1.0
    order: str = "none"
    within: str = "passage"

    def __post_init__(self) -> None:
        if not isinstance(self.size, int | np.integer) or not 1 <= self.size <= MAX_WINDOW:
            raise SemspaceError(f"window must be a whole number from 1 to {MAX_WINDOW}, not {self.size!r}")
        at_least(0, subsample=self.subsample, repeats=self.repeats)
        if self.repeats > 1:
            raise SemspaceError(f"repeats must be from 0 to 1, not {self.repeats}")
        choose("decay", self.decay, DECAYS)
        choose("order", self.order, dict.fromkeys(ORDERS))
        choose("boundary", self.within, BOUNDARIES)

    @property
    def is_whole(self) -> bool:
        """Whether every pair of tokens adds exactly 1."""
        return (self.decay == "none" or self.size == 1) and not self.subsample and not self.repeats

    @property
    def slots(self) -> list[str]:
        """What follows a context word in the name of each of its columns."""
        if self.order == "position":
            return [f" [{place:+d}]" for place in range(-self.size, self.size + 1) if place]
        return [" [left]", " [right]"] if self.order == "direction" else [""]

    def by_distance(self) -> tuple[np.ndarray, np.ndarray]:
        """For each room between two tokens, in `STEP`s: the decay, and the slot on the left and the right."""
        between = np.arange(self.size * STEP)
        decay = np.ceil(DECAY * DECAYS[self.decay](between / STEP, self.size)).astype(np.int64)
        half, beyond = len(self.slots) // 2, between // STEP * (self.order == "position")
        return decay, np.array([max(half - 1, 0) - beyond, half + beyond])

    def word_tokens(self, corpus: Corpus, columns: np.ndarray) -> np.ndarray:
        """A `TOKEN` for each corpus word, before its repeats are damped."""
        shares = np.maximum(corpus.frequencies, 1) / len(corpus.tokens)
        kept = np.minimum(np.sqrt(self.subsample / shares), 1) if self.subsample else np.ones(len(shares))
        kept /= kept.max()  # In a very small corpus every word is frequent.
        words = np.zeros(len(shares), TOKEN)
        words["column"], words["weight"] = columns, np.ceil(WEIGHT * kept)
        words["step"] = np.clip(np.rint(STEP * kept / np.average(kept, weights=shares)), 1, 255)
        return words


@kernel
def _damp(ids: np.ndarray, damping: np.ndarray, uses: np.ndarray, tokens: np.ndarray) -> None:
    for start in range(0, len(ids), STRETCH):
        stop = min(start + STRETCH, len(ids))
        for at in range(start, stop):
            uses[ids[at]] += 1
        for at in range(start, stop):
            tokens[at].weight = (tokens[at].weight * damping[uses[ids[at]]] + WEIGHT - 1) // WEIGHT
        for at in range(start, stop):
            uses[ids[at]] = 0


def block_tokens(block: TokenBlock, words: Stored, repeats: float, within: str = "passage") -> np.ndarray:
    """The `TOKEN`s of one of `Corpus.blocks()`. Here and in `words` each is packed as a 64-bit integer."""
    ids = np.asarray(block.tokens)
    tokens = np.asarray(words).take(ids).view(TOKEN)
    if mark := BOUNDARIES[within]:
        tokens["first"] = np.asarray(block.marks) >= mark
    tokens["first"][block.offsets[block.offsets < len(ids)]] = 1
    if repeats:
        damping = np.ceil(WEIGHT * np.arange(STRETCH + 1.0).clip(1) ** -repeats).astype(np.int64)
        _damp(ids, damping, np.zeros(len(words), np.uint16), tokens)
    return tokens.view(np.int64)
