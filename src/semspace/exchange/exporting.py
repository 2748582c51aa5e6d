"""A space's word vectors in the formats that other programs read. The corpus's text is left out."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from xopen import xopen

from .._runtime.progress import Progress, silent, tracked
from .._runtime.workers import spans
from ..errors import SemspaceError, choose, some, warn
from ..read.files import suffix_of
from ..tables.formulas import guarded
from ..tables.table import Table, json_bytes
from ..tables.targets import PathLike, check_target, replacing
from ..tables.writing import WRITERS

if TYPE_CHECKING:
    from ..spaces.space import Space

MAX_SPARSE_CELLS = 1 << 28  # of an unreduced space, whose zeros must all be written out
_BY_SUFFIX = {".txt": "word2vec", ".vec": "fasttext", ".bin": "binary", **dict.fromkeys(WRITERS, "table")}
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SPACE = re.compile(r"\s")

Encode = Callable[[np.ndarray], list[bytes]]
Layout = tuple[bytes, list[bytes], Encode]
"""A file's header, what stands before each vector, and how some vectors are written."""


def export(
    space: "Space",
    path: PathLike,
    *,
    format: str | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> int:
    """Write the vectors that `similarity` compares, and return how many.

    `format` is "word2vec", "binary", "glove", "fasttext" or "table"; by default the extension names it.
    All but tables have `_` for white space within a word. Add .gz, .xz, .bz2 or .zst to compress.
    `force` replaces a file that is read-only, or is not just as semspace wrote it.
    """
    suffix = suffix_of(path)
    if format is None and suffix not in _BY_SUFFIX:
        raise SemspaceError(
            f"cannot tell what to write to {path}; end it in {', '.join(_BY_SUFFIX)} or give --format"
        )
    layouts: dict[str, Callable[[list[str], int], Layout]] = {
        **dict.fromkeys(("word2vec", "fasttext"), partial(_word2vec, encode=_as_text)),
        "binary": partial(_word2vec, encode=_as_binary),
        "glove": lambda words, dims: (b"", _keys(words), _as_text),
        "table": partial(_delimited, separator=_SEPARATORS.get(suffix, ",")),
    }
    format = format or _BY_SUFFIX[suffix]
    layout = choose("format", format, layouts)
    check_target(path, [space.path], force=force)
    rows = _rows_with_vectors(space)
    words = space.words.take(rows).names
    if format == "table" and suffix not in _SEPARATORS:
        columns = dict(zip(_column_names(space.dims), _dense(space, rows).T, strict=True))
        Table({"word": words, **columns}).save(path, force=force)
        return len(rows)
    with replacing(path, force=force) as draft, xopen(draft, "wb", threads=0) as file:
        for chunk in _chunks(space, rows, layout(words, space.dims), progress):
            file.write(chunk)
    return len(rows)


def _rows_with_vectors(space: "Space") -> np.ndarray:
    if space.is_sparse and len(space) * space.dims > MAX_SPARSE_CELLS:
        raise SemspaceError(
            f"this unreduced space would fill {len(space):,} x {space.dims:,} cells; "
            "build it with --dims to export it"
        )
    if empty := np.flatnonzero(space.lengths == 0).tolist():
        warn(f"left out words that have no vector: {some(space.words[row] for row in empty)}")
    return np.flatnonzero(space.lengths)


def _dense(space: "Space", rows: np.ndarray) -> np.ndarray:
    vectors = space.vectors[rows]
    return np.ascontiguousarray(vectors.toarray() if space.is_sparse else vectors, np.float32)


def _chunks(space: "Space", rows: np.ndarray, layout: Layout, progress: Progress) -> Iterator[bytes]:
    header, keys, encode = layout
    yield header
    parts = spans(len(rows), max(1, (1 << 16) // space.dims))
    for part in tracked(parts, "Writing vectors", len(parts), progress):
        yield b"".join(
            [b"%b%b\n" % pair for pair in zip(keys[part], encode(_dense(space, rows[part])), strict=True)]
        )


def _as_text(vectors: np.ndarray, separator: bytes = b" ") -> list[bytes]:
    """orjson gives each float32 the fewest digits that read back as the same number."""
    return [json_bytes(vector)[1:-1].replace(b",", separator) for vector in vectors]


def _as_binary(vectors: np.ndarray) -> list[bytes]:
    return [vector.tobytes() for vector in vectors.astype("<f4", copy=False)]


def _word2vec(words: list[str], dims: int, encode: Encode) -> Layout:
    return b"%d %d\n" % (len(words), dims), _keys(words), encode


def _keys(words: list[str]) -> list[bytes]:
    """Readers split at spaces, so those within a word become `_`, doubled while another word has that key."""
    taken, keys = set(words), []
    for word in words:
        key, joint = word, "_"
        if _SPACE.search(word):
            while (key := _SPACE.sub(joint, word)) in taken:
                joint += "_"
            taken.add(key)
        keys.append(key.encode() + b" ")
    return keys


def _delimited(words: list[str], dims: int, separator: str) -> Layout:
    mark = b"" if all(map(str.isascii, words)) else codecs.BOM_UTF8
    header = mark + separator.join(["word", *_column_names(dims)]).encode() + b"\n"
    keys = ['"{}"{}'.format(word.replace('"', '""'), separator).encode() for word in guarded([words])[0]]
    return header, keys, partial(_as_text, separator=separator.encode())


def _column_names(dims: int) -> list[str]:
    return [f"d{number}" for number in range(1, dims + 1)]
