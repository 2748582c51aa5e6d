"""The options of `semspace build --model words`, and the text steps of any model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter


@Parameter(name="*", group="--model words")
@dataclass(frozen=True, kw_only=True)
class WordsOptions:
    """Each is passed to `semspace.build` under its own name, unless it is None.

    Parameters
    ----------
    window
        Words to each side that count as context, on average (10).
    decay
        How a context counts for less with distance (harmonic).
    subsample
        Words with more than this share of the corpus weigh less and take less room (1e-4); 0 for none.
    repeats
        From 0 to 1, how much a word's repeats in one stretch of text are damped (1).
    order
        Keep contexts apart by their side or their position, so that word order counts (none).
    within
        What a window may not leave (passage).
    contexts
        How many of the commonest words serve as contexts (150,000).
    refine
        Improve the vectors after the SVD. On, unless --exponent is given.
    spelling
        How far a word is turned towards words spelled like it (0.8); 0 for not at all.
    """

    window: int | None = None
    decay: Literal["square", "linear", "harmonic", "none"] | None = None
    subsample: float | None = None
    repeats: float | None = None
    order: Literal["none", "direction", "position"] | None = None
    within: Literal["passage", "sentence", "clause"] | None = None
    contexts: int | None = None
    refine: Annotated[bool | None, Parameter(negative="--no-refine")] = None
    spelling: float | None = None


@Parameter(name="*", group="Text steps")
@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """The steps between tokens and counts, for any model.

    Parameters
    ----------
    language
        The text's language as a code such as en or es, for sentences, stop words, stems and lemmas.
    stop_words
        Words to leave out: auto for the language's function words, a language code, a file of words, or none.
    stem
        Count words by their stems.
    lemmas
        Count words by their dictionary forms.
    phrases
        Find multi-word terms such as "new york", and count each as one word.
    phrase_threshold
        The normalised PMI, up to 1, that a pair of words needs to be a phrase (0.5).
    """

    language: str | None = None
    stop_words: str | None = None
    stem: Annotated[bool | None, Parameter(negative="--no-stem")] = None
    lemmas: bool | None = None
    phrases: bool | None = None
    phrase_threshold: float | None = None
