"""A query as a ranking sees it: terms, looser matches, and a condition on the documents."""

from dataclasses import dataclass, field

import numpy as np

UNKNOWN = "not in this space"


@dataclass(frozen=True)
class Match:
    """Postings made for a query, such as those of a prefix: passages in order, and a saturation for each.

    It adds `weight` times the saturation to a passage's BM25.
    """

    passages: np.ndarray
    saturations: np.ndarray
    weight: float


@dataclass
class Query:
    """What to rank by, and what to tell the user about it.

    `forms` are the words to rank by, in lower case, and `keys` their stems. `terms` are the numbers of the
    known ones, in order. `matches` add what no one term stands for, and `loose` gives a weight to each term
    behind them. A snippet also shows the `marked` strings. `ignored` says why each word that plays no part
    was left out, and `notes` say what was done with quotes, operators and spellings.
    """

    text: str
    forms: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    terms: list[int] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    loose: dict[int, float] = field(default_factory=dict)
    condition: list[list[str]] | None = None
    marked: list[str] = field(default_factory=list)
    ignored: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_document: bool = False

    @property
    def has_words(self) -> bool:
        """Whether there is anything to search by."""
        return bool(self.terms or self.matches or self.condition)
