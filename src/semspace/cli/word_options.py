"""The options of `semspace build --model words`."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter


@Parameter(name="*", group="--model words")
@dataclass(frozen=True, kw_only=True)
class WordsOptions:
    """Each is passed to `semspace.build` under its own name, unless it is None."""


@Parameter(name="*", group="Text steps")
@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """The steps between tokens and counts, for any model.

    Parameters
    ----------
    language
        The text's language as a code such as en or es, for sentences, stop words, stems and lemmas.
    stem
        Count words by their stems.
    lemmas
        Count words by their dictionary forms.
    """

    language: str | None = None
    stem: Annotated[bool | None, Parameter(negative="--no-stem")] = None
    lemmas: bool | None = None
