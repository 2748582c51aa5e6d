"""The options of `build` that every model takes.

Each class of settings has a `TypedDict` of the same names, which shows them to editors and type checkers.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypedDict

from .._runtime.progress import Progress
from ..options import option
from ..read.sources import TableSource, Where
from ..steps.count.phrases import THRESHOLD
from ..steps.terms import StopWords

if TYPE_CHECKING:
    from distributed import Client

Unit = Literal["paragraph", "line", "sentence", "document"]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How files become passages."""

    TITLE = "Input"

    unit: Unit | None = option(
        None, "What counts as one passage. Default: paragraph, or document for search."
    )
    text: str | Sequence[str] | None = option(
        None, "The column of a table that holds the text, or several, as in title,text.", shell=str
    )
    id: str | None = option(None, 'The column of a table that names each document; "" numbers the rows.')
    encoding: str | None = option(None, "The encoding of the input that is not UTF-8. Default: detected.")
    speakers: Sequence[str] | None = option(
        None,
        "The speakers of transcripts or plays to keep, each as a document: MOT, say, or all.",
        shell=list[str],
    )
    metadata: "TableSource | None" = option(
        None,
        "A table with a row for each file, such as its year and author. One column names the files. "
        'Default: a lone table among the files that names them; "" reads that as text.',
        shell=str,
    )
    pattern: str | None = option(
        None, "How to read metadata from the end of each file's path, such as '{country}_{year}.txt'."
    )
    where: Where = option(
        None,
        'Read only the documents whose metadata meets a filter, such as party=Whig or "year>=1950".',
        shell=list[str],
    )
    max_words: int | str | None = option(
        None, "How many words to sample from an input such as wikipedia:en, or all. Default: 100M.", shell=str
    )
    strict: bool = option(
        False, "Refuse the corpus if any file cannot be read. Default: pass over up to 5% of them."
    )


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The steps between tokens and counts. Those that are given go to the model's `make_terms`."""

    TITLE = "Text steps"

    language: str | None = option(
        None,
        "The text's language, such as es or Spanish, for sentences, stop words, stems and lemmas.",
    )
    stop_words: StopWords | None = option(
        None,
        "Words to leave out: auto for the language's function words, a language code, a file of words, "
        "or none.",
        shell=str,
    )
    stem: bool | None = option(None, "Count words by their stems.")
    lemmas: bool = option(False, "Count words by their dictionary forms.")
    phrases: bool = option(False, 'Find multi-word terms such as "new york", and count each as one word.')
    phrase_threshold: float = option(
        THRESHOLD, "The normalised PMI, up to 1, that a pair of words needs to be a phrase."
    )


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What a build may use. None of it changes the result."""

    TITLE = "Resources"

    memory: int | str | None = option(
        None,
        "The most memory to use, such as 2GB; the rest spills to disk. Default: most of what is free.",
        shell=str,
    )
    threads: int | None = option(None, "How many threads to use. Default: one for each core.")
    client: "Client | str | None" = option(
        None,
        "A Dask client or its scheduler's address. Its workers must share the disk that the output is on.",
        shell=str,
        flag="--cluster",
    )


class BuildOptions(TypedDict, total=False):
    output: str | os.PathLike[str] | None
    progress: Progress
    unit: Unit | None
    text: str | Sequence[str] | None
    id: str | None
    encoding: str | None
    speakers: Sequence[str] | None
    metadata: "TableSource | None"
    pattern: str | None
    where: Where
    max_words: int | str | None
    strict: bool
    language: str | None
    stop_words: StopWords
    stem: bool
    lemmas: bool
    phrases: bool
    phrase_threshold: float | None
    memory: int | str | None
    threads: int | None
    client: "Client | str | None"
