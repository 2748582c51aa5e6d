"""Vectors made elsewhere, as a space."""

import hashlib
import io
import os
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._runtime import store
from .._runtime.progress import Progress, silent
from ..errors import SemspaceError, at_least, checks_keywords, choose, refuse_unused, some, warn
from ..read import files, rows
from ..read.decoding import codec_name, decoded
from ..read.formats import RECORDS, TABLES
from ..read.remote.addresses import Address, is_address
from ..read.remote.fetching import fetch_file
from ..read.sources import TableSource
from ..read.workbooks import WORKBOOK_MARKS, WORKBOOKS
from ..spaces.space import Space
from ..spaces.text_rules import SUM
from ..steps.compare.measures import lengths
from ..text.analyser import Analyser
from ..text.labels import Labels
from ..version import __version__
from .matrices import r_parts, table_parts
from .word2vec import HEADER, VectorBatch, binary_parts, numbers_in, text_parts

_FASTTEXT_MODEL, _PICKLE = b"\xba\x16\x4f\x2f", b"\x80"
_ZIP = WORKBOOK_MARKS[0]
_BESIDE_VECTORS = re.compile(r"/$|(?:^|/)(?:\.|__MACOSX|readme|licen[cs]e|meta\.json)", re.IGNORECASE)
_R_NAMES = re.compile(rb'"[^"\n]*"(?:[ \t]"[^"\n]*")+\r?\n')  # the header that R's write.table gives
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@checks_keywords
def import_vectors(
    source: "TableSource | KeyedVectors",
    *,
    format: str | None = None,
    limit: int | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Space:
    """Make a space from vectors that another program learned.

    Parameters
    ----------
    source
        A file of vectors or its https:// or hf:// address, a DataFrame, a dict of word to vector, or gensim's
        `KeyedVectors`.
    format
        word2vec, binary, glove, fasttext, rda or table. Only needed where the file's name and first
        bytes mislead.
    limit
        Keep only this many words, from the first.
    encoding
        The file's encoding, where it is not found by itself.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Space
        It has no documents and no frequencies.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})
    >>> space
    <Space: imported, 3 words, 2 dimensions>
    """
    if limit is not None:
        at_least(1, limit=limit)
    if is_address(source):
        source = fetch_file(Address(str(source)), progress)
    if isinstance(source, str | os.PathLike | files.Upload):
        name, parts = files.name_of(source), _file_parts(source, format, encoding)
    else:
        refuse_unused(import_vectors, "where no file is read", format=format, encoding=encoding)
        name, parts = f"the {type(source).__name__}", _memory_parts(source)
    words: list[str] = []
    cells = bytearray()  # grows in place, where joining the parts would hold everything twice
    for keys, part in parts:
        room = None if limit is None else limit - len(words)
        words += keys[:room]
        cells += np.ascontiguousarray(part[:room], np.float32).data
        progress("reading vectors", len(words), limit)
        if len(words) == limit:
            break
    if not cells:
        raise SemspaceError(f"{name} holds no vectors")
    return _space(words, np.frombuffer(cells, np.float32).reshape(len(words), -1), name)


def _file_parts(file: files.File, format: str | None, encoding: str | None) -> Iterator[VectorBatch]:
    first, blocks = files.peek(files.byte_blocks(file))
    if first.startswith(_ZIP) and files.suffix_of(file) not in WORKBOOKS:
        yield from _zipped_parts(file, blocks, format, encoding)
    else:
        yield from _parts(file, first, blocks, format, encoding)


def _zipped_parts(
    file: files.File, blocks: Iterator[bytes], format: str | None, encoding: str | None
) -> Iterator[VectorBatch]:
    """The vectors in a zip archive, as GloVe's and fastText's are published."""
    name = files.name_of(file)
    in_place = not isinstance(file, files.Upload) and os.path.isfile(file)
    stored = name if in_place else io.BytesIO(b"".join(files.limited(blocks, name)))
    with files.open_zip(stored, name) as archive:
        members = [member for member in archive.infolist() if not _BESIDE_VECTORS.search(member.filename)]
        if len(members) != 1:
            held = some(member.filename for member in members) or "no vectors"
            raise SemspaceError(f"{name} holds {held}; unpack it, and import the one file that you want")
        inner = f"{name}/{members[0].filename}"
        first, blocks = files.peek(files.member_blocks(archive, members[0], inner))
        yield from _parts(files.Upload(inner, b""), first, blocks, format, encoding)


def _parts(
    file: files.File, first: bytes, blocks: Iterator[bytes], format: str | None, encoding: str | None
) -> Iterator[VectorBatch]:
    name = files.name_of(file)

    def text() -> Iterator[VectorBatch]:
        return text_parts(decoded(blocks, name, encoding), name)

    readers = {
        **dict.fromkeys(("word2vec", "glove", "fasttext"), text),
        "binary": lambda: binary_parts(blocks, name, encoding and codec_name(encoding)),
        "rda": lambda: r_parts(b"".join(blocks), name, encoding),
        "table": lambda: table_parts(rows.file_rows(file, encoding=encoding, blocks=blocks)),
    }
    return choose("format", format or _format_of(first, files.suffix_of(file), name), readers)()


def _format_of(first: bytes, suffix: str, name: str) -> str:
    if first.startswith(_FASTTEXT_MODEL):
        raise SemspaceError(f"{name} is a whole fastText model; import the .vec file that comes with it")
    if first.startswith(_PICKLE):
        raise SemspaceError(f"{name} is a pickle, which is never opened; use gensim's save_word2vec_format")
    if suffix in (".rda", ".rdata", ".rds"):
        return "rda"
    if header := HEADER.match(first):
        body = first[header.end() : header.end() + 65536]
        is_text = numbers_in(body.partition(b"\n")[0]) >= int(header[2])
        return "binary" if not is_text and (suffix == ".bin" or _CONTROL.search(body)) else "word2vec"
    return "table" if suffix in TABLES + RECORDS or _R_NAMES.match(first) else "glove"


def _memory_parts(source: Any) -> Iterator[VectorBatch]:
    if hasattr(source, "index_to_key"):
        yield [str(key) for key in source.index_to_key], source.vectors
    elif rows.is_frame(source):
        yield from table_parts(
            rows.frame_rows(source if source.index.dtype.kind in "iu" else source.reset_index())
        )
    elif isinstance(source, Mapping) and len({np.shape(vector) for vector in source.values()}) < 2:
        yield [str(key) for key in source], np.array(list(source.values()), np.float32)
    else:
        raise SemspaceError(
            "give a path, a DataFrame, gensim's KeyedVectors, or a dict of vectors of one length"
        )


def _space(words: list[str], vectors: np.ndarray, name: str) -> Space:
    """A repeated word keeps its first vector. One with a missing number is left out."""
    sizes = lengths(vectors)
    if broken := np.flatnonzero(~np.isfinite(sizes)).tolist():
        warn(f"{name}: left out words with missing or infinite numbers: {some(words[row] for row in broken)}")
    first: dict[str, int] = {}
    repeated = []
    for row in np.flatnonzero(np.isfinite(sizes)).tolist():
        if first.setdefault(words[row], row) != row:
            repeated.append(words[row])
    if repeated:
        warn(f"{name}: kept the first vector of words that come again: {some(dict.fromkeys(repeated))}")
    if not first:
        raise SemspaceError(f"{name} holds no complete vector")
    if len(first) < len(words):
        vectors, sizes = vectors[list(first.values())], sizes[list(first.values())]
    labels = Labels(first).packed()
    digest = hashlib.sha256(labels.data)
    digest.update(vectors.data)
    manifest = {
        "model": "imported",
        "settings": {
            "source": os.path.basename(name).encode(errors="replace").decode(),
            "dims": vectors.shape[1],
        },
        "counts": {},
        "text_rule": SUM.name,
        "fingerprint": digest.hexdigest()[:16],
        "version": __version__,
        "notes": [],
    }
    arrays = {
        "words": labels,
        "vectors": vectors,
        "lengths": sizes,
        "weights": np.ones(len(first), np.float32),
        "analyser": store.pack(Analyser(tokens="given", compounds=True).to_json()),
    }
    return Space(manifest, arrays)
