"""The options of a relations space."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...errors import SemspaceError, at_least
from ...options import option
from ...read.sources import FilePath, TableSource
from ...steps.count import pairs as counting
from ...text.analyser import Analyser
from ..words.settings import WordOptions, WordSettings
from .reading import Members, read_pairs

Thesaurus = FilePath | Mapping[str, Iterable[str]]


class RelationOptions(WordOptions, total=False):
    pairs: "TableSource | None"
    mine: int | None
    patterns: int
    pattern_dims: int
    span: int | None
    thesaurus: Thesaurus | None


@dataclass(frozen=True, kw_only=True)
class RelationSettings(WordSettings):
    """A word space's options apply to the word vectors.

    A small corpus has no words to spare, so by default `min_count` depends on its size.
    """

    TITLE = "Pairs and patterns"

    min_count: int | None = None  # type: ignore[assignment]
    pairs: "TableSource | None" = option(
        None,
        "A table of your own pairs to count (columns a and b, and perhaps c and d), or of triples "
        "(a, b and c) or longer tuples (word1, word2 and so on).",
        shell=Path,
    )
    mine: int | None = option(
        None,
        f"How many frequent pairs to find in the corpus: {counting.PAIRS}, or none if you list your own.",
    )
    patterns: int = option(counting.PATTERNS, "Keep this many patterns, those that most pairs share.")
    pattern_dims: int = option(128, "The dimensions of the pair-pattern space.")
    span: int | None = option(
        None,
        f"The most words in an exact pattern, the pair included ({counting.SPAN}). "
        "Loose ones reach twice as far.",
    )
    thesaurus: Thesaurus | None = option(
        None,
        "A word and its synonyms on each line, for LRA's variants. Default: the nearest words.",
        shell=Path,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.reduction == "none":
            raise SemspaceError("a relations space needs dense word vectors; choose another --reduction")
        size = len(self.listed[0]) if self.listed else 2
        if self.mine is None:
            object.__setattr__(self, "mine", 0 if self.listed else counting.PAIRS)
        if self.span is None:
            object.__setattr__(self, "span", counting.SPAN + size - 2)
        assert self.mine is not None
        assert self.span is not None
        at_least(0 if self.listed else 1, mine=self.mine)
        at_least(1, patterns=self.patterns, pattern_dims=self.pattern_dims)
        counting.check_shape(size, self.span, self.mine + 4 * len(self.listed))
        if self.mine and size > 2:
            raise SemspaceError("only pairs can be mined; leave out --mine when --pairs lists longer tuples")
        if self.thesaurus is not None:
            from .variants import read_thesaurus

            read_thesaurus(self.thesaurus, Analyser())

    @cached_property
    def listed(self) -> list[Members]:
        """The columns a, b, c and d hold two pairs, as they do for `relate`."""
        if self.pairs is None:
            return []
        sheet, rows = read_pairs(self.pairs)
        if sheet.has_header and len(rows[0]) == 4 and sheet.find("d") is not None:
            return [pair for row in rows for pair in (row[:2], row[2:])]
        return rows
