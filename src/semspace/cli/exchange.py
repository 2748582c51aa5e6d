"""Commands that bring vectors in from other programs and write them out."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import semspace

from .options import Encoding, Space
from .output import progress_bar, say


def import_(
    file: Path,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    format: Literal["word2vec", "binary", "glove", "fasttext", "rda", "table"] | None = None,
    limit: int | None = None,
    encoding: Encoding = None,
) -> None:
    """Make a space from word2vec, GloVe, fastText or LSAfun vectors, or from a table of them.

    Parameters
    ----------
    file
        The vectors, compressed or not; - for stdin.
    output
        The folder to save the space in.
    format
        Only needed where the file's name and first bytes mislead.
    limit
        Keep only this many words, from the first.
    """
    from .._runtime import store

    store.check_target(output)
    with progress_bar() as progress:
        space = semspace.import_vectors(
            file, format=format, limit=limit, encoding=encoding, progress=progress
        )
        space.save(output)
    say(f"Saved {len(space):,} words in {space.dims:,} dimensions to {output}")


def export(
    space: Space,
    /,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    *,
    format: Literal["word2vec", "binary", "glove", "fasttext", "table"] | None = None,
    force: bool = False,
) -> None:
    """Write the word vectors that 'similarity' compares. The corpus's text is left out.

    Parameters
    ----------
    output
        .txt or .vec for word2vec text, .bin for binary; .csv, .tsv, .xlsx, .parquet or .jsonl for a table.
        Add .gz to compress.
    format
        Only needed for GloVe, or with another extension.
    force
        Replace a file that semspace did not write, that you have changed, or that is read-only.
    """
    loaded = semspace.load(space)
    with progress_bar() as progress:
        count = semspace.export(loaded, output, format=format, force=force, progress=progress)
    say(f"Wrote {count:,} words in {loaded.dims:,} dimensions to {output}")
