"""The options of `semspace build --model relations`."""

from dataclasses import dataclass
from pathlib import Path

from cyclopts import Parameter


@Parameter(name="*", group="--model relations")
@dataclass(frozen=True, kw_only=True)
class RelationOptions:
    """Each is passed to `semspace.build` under its own name, unless it is None.

    Parameters
    ----------
    pairs
        A table of your own pairs to count (columns a and b, and perhaps c and d), or of triples
        (a, b and c) or longer tuples (word1, word2 and so on).
    mine
        How many frequent pairs to find in the corpus (50000, or none with --pairs).
    patterns
        Keep this many patterns, those that most pairs share (30000).
    pattern_dims
        The dimensions of the pair-pattern space (128).
    span
        The most words in an exact pattern, the pair included (5). Loose ones reach twice as far.
    thesaurus
        A word and its synonyms on each line, for LRA's variants. Default: the nearest words.
    """

    pairs: Path | None = None
    mine: int | None = None
    patterns: int | None = None
    pattern_dims: int | None = None
    span: int | None = None
    thesaurus: Path | None = None
