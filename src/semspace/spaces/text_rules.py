"""How a text's words add up to its vector. A space records its rule, so its scores never change."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TextRule:
    """A text's vector is Σ repeats(f) · weight · vector, over its distinct words and their counts f.

    A pseudo-document is a sum of rows of U, whatever power of S the word vectors carry.
    """

    name: str
    is_linear: bool = False
    is_pseudo_document: bool = False

    @property
    def repeats(self) -> Callable[[np.ndarray], np.ndarray]:
        """What a word's count in a text is turned into."""
        return np.positive if self.is_linear else np.log1p


# Every token counts alike, so a sample of a text points the same way as the whole. Under log(1 + f) a long
# text leans towards its rare words.
SUM = TextRule("sum", is_linear=True)
LOG = TextRule("log")
PSEUDO_DOCUMENT = TextRule("pseudo-document", is_pseudo_document=True)

TEXT_RULES = {rule.name: rule for rule in (SUM, LOG, PSEUDO_DOCUMENT)}
