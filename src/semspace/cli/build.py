"""`semspace build`."""

import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

import semspace

from ..errors import Note
from .info import summary
from .options import Encoding
from .output import Output, progress_bar, say
from .relation_options import RelationOptions
from .search_options import SearchOptions
from .word_options import TextOptions, WordsOptions

if TYPE_CHECKING:
    from ..spaces.space import Space


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """How files become passages.

    Parameters
    ----------
    unit
        What counts as one passage. Default: paragraph, or document for search.
    text
        The column of a table that holds the text.
    id
        The column of a table that names each document; "" numbers the rows.
    speakers
        The speakers to keep from CHAT transcripts, such as MOT.
    """

    unit: Literal["paragraph", "line", "sentence", "document"] | None = None
    text: str | None = None
    id: str | None = None
    encoding: Encoding = None
    speakers: list[str] | None = None


@Parameter(name="*", group="Weighting and reduction")
@dataclass(frozen=True, kw_only=True)
class SmoothingOptions:
    """How counts become vectors. The defaults are the model's own.

    Parameters
    ----------
    dims
        The number of dimensions (300; for search, 100 at most), or auto to choose it from the corpus.
    min_count
        Leave out words rarer than this: in passages for lsa and search (2), in tokens for words (5)
        and relations
        (1 to 5, by the corpus's size).
    weighting
        raw, binary, log, tf-idf, log-entropy, inverse-entropy, bm25 or ppmi.
    normalise
        Scale each weighted column to unit length, as tf-idf does.
    min_weight
        Drop weights below this.
    smoothing
        For ppmi, the power that context counts are raised to.
    shift
        For ppmi, subtract the logarithm of this.
    discount
        For ppmi, lower the weight of rare events.
    k1
        For bm25, how slowly repeats stop counting.
    b
        For bm25, how much length counts, from 0 to 1.
    reduction
        svd, random (projection), nmf or none.
    exponent
        Word vectors are U times S to this power.
    damp
        Lower the first singular value to the last, as lsa does unless --exponent is given.
    tolerance
        The relative residual at which the SVD stops.
    seed
        For everything random.
    """

    dims: int | Literal["auto"] | None = None
    min_count: int | None = None
    weighting: str | None = None
    normalise: Annotated[bool | None, Parameter(negative="--no-normalise")] = None
    min_weight: float | None = None
    smoothing: float | None = None
    shift: float | None = None
    discount: Annotated[bool | None, Parameter(negative="--no-discount")] = None
    k1: float | None = None
    b: float | None = None
    reduction: str | None = None
    exponent: float | None = None
    damp: Annotated[bool | None, Parameter(negative="--no-damp")] = None
    tolerance: float | None = None
    seed: int | None = None


@Parameter(name="*", group="Resources")
@dataclass(frozen=True, kw_only=True)
class ResourceOptions:
    """What the build may use.

    Parameters
    ----------
    memory
        The most memory to use, such as 2GB; the rest spills to disk. Default: most of what is free.
    threads
        Default: one for each core.
    client
        The address of a Dask scheduler, whose workers share the disk that -o is on.
    """

    memory: str | None = None
    threads: int | None = None
    client: Annotated[str | None, Parameter(name="--cluster")] = None


def build(
    inputs: list[str],
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    model: Literal["lsa", "words", "search", "relations"] = "lsa",
    json: bool = False,
    reading: InputOptions = InputOptions(),
    steps: TextOptions = TextOptions(),
    smoothing: SmoothingOptions = SmoothingOptions(),
    words: WordsOptions = WordsOptions(),
    search: SearchOptions = SearchOptions(),
    relations: RelationOptions = RelationOptions(),
    resources: ResourceOptions = ResourceOptions(),
) -> None:
    """Build a space from your own text.

    Parameters
    ----------
    inputs
        Files or folders of text, CSV, TSV, XLSX, JSON Lines, Parquet, CHAT or CoNLL-U; - for stdin.
    output
        The folder to save the space in. It may replace a space, and nothing else.
    model
        lsa for passages and topics, words for word meaning, search for retrieval, relations for word pairs.
    json
        Print the summary as JSON.
    """
    started = time.perf_counter()
    groups = reading, steps, smoothing, words, search, relations, resources
    options = {name: value for group in groups for name, value in vars(group).items() if value is not None}
    with progress_bar() as progress, warnings.catch_warnings():
        warnings.simplefilter("ignore", Note)  # the summary gives these
        space = semspace.build(
            [Path(name) for name in inputs], model=model, output=output, progress=progress, **options
        )
    report(space, time.perf_counter() - started)
    if json:
        Output(json=True).show(summary(space))


def report(space: "Space", seconds: float) -> None:
    info = space.info()
    for note in info["notes"]:
        say(note)
    say(
        f"Read {info['documents']:,} documents: {info['passages']:,} passages, {info['tokens']:,} tokens. "
        f"Kept {info['words']:,} words; dropped {info['dropped_words']:,} rare or stop words."
    )
    if info["empty_passages"]:
        say(f"{info['empty_passages']:,} passages hold no words; they keep their places.")
    say(f"Built {space.path} ({space.model}, {info['dims']:,} dimensions) in {seconds:.1f} s.")
    say("The space holds the corpus text. To share its vectors alone, use 'semspace export'.")
