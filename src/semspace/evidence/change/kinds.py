"""Which words are names, numbers or parts of fixed formulae, whose contexts change for other reasons."""

import numpy as np

from ..._runtime.progress import Progress, tracked
from ...corpus.corpus import Corpus
from ...spaces.proper_names import Looks, names_by_group
from ...text.tokens import Mark
from ..periods import Grouping
from .draws import Draw

WORD, NAME, NUMBER, LETTER, FORMULA = "word", "name", "number", "letter", "formula"
FORMULA_REACH = 3
FIXED = 2  # On average, two uses of a formula have this many of the same words in the same places.


def word_kinds(
    corpus: Corpus, grouping: Grouping, words: np.ndarray, counts: np.ndarray, draw: Draw, progress: Progress
) -> np.ndarray:
    """The kind of each of `words`, which are in rising order and have those `counts` in the groups."""
    looks = Looks(words, np.searchsorted(words, draw.words), draw.positions, draw.starts)
    is_name = names_by_group(corpus, looks, counts, grouping.labels, grouping.names, progress)

    tokens, marks = np.asarray(corpus.tokens), np.asarray(corpus.marks)
    at, others = looks.spaced(), looks.spaced(halfway=True)
    same = np.zeros(at.shape, np.int8)
    reach = (*range(-FORMULA_REACH, 0), *range(1, FORMULA_REACH + 1))
    for step in tracked(reach, "finding formulae", len(reach), progress):
        same += tokens.take(at + step, mode="clip") == tokens.take(others + step, mode="clip")
    is_joined = (marks[at] == Mark.HYPHEN) | (marks.take(at + 1, mode="clip") == Mark.HYPHEN)
    is_formula = looks.habit(same, FIXED) | looks.habit(is_joined, 0.5)

    names = corpus.words.take(words).names
    is_number = [name[:1].isdigit() for name in names]
    is_letter = [len(name) == 1 and name.upper() != name.lower() for name in names]
    return np.select([is_number, is_letter, is_name, is_formula], [NUMBER, LETTER, NAME, FORMULA], WORD)
