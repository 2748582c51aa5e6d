"""The corpus reader: any source, streamed as batches of UTF-8 documents."""

import itertools
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import SemspaceError, at_least, some
from ..tables.table import Table
from . import chat, conllu, files, folders, rows, wiki
from .cells import is_null
from .document import Document, pieces
from .records import Columns, utf8

_PEEK = 100  # items by which an iterable's kind is told
_OVERHEAD = 64  # bytes that a document counts for beside its text, so that empty ones fill a batch too
_UNPACKED = dict.fromkeys((*files.COMPRESSED, *rows.WORKBOOKS), 3.5) | {".parquet": 2.0}  # text per byte
_JSON_LINE = re.compile(rb'\s*\{\s*"[^"\n]*"\s*:')
_CHAT = re.compile(rb"@(UTF8|Begin)\s")
_ZIP, _TAR = rows.WORKBOOK_MARKS[0], (b"ustar\0", b"ustar  \0")
_SPACE = re.compile(r"\s")


class Batch(NamedTuple):
    """Documents in order. With `continues`, the first is more of the last one of the batch before."""

    texts: list[bytes]
    ids: list[str]
    metadata: dict[str, list[str | None]]
    continues: bool


class Reader:
    """A corpus, read in batches of about `piece` bytes. docs/input.md has the formats and their rules.

    `source` is a path, "-" for stdin, a list of paths, a DataFrame or `Table`, a dict from id to text, or
    an iterable of texts, of token lists or of dicts. `text` and `id` name a table's columns, and `speakers`
    those to keep from CHAT transcripts.

    `tokens` is "words" for running text, "given" for token lists and "tagged" for CoNLL-U.
    """

    def __init__(
        self,
        source: Any,
        *,
        text: str | None = None,
        id: str | None = None,
        encoding: str | None = None,
        piece: int = 4 << 20,
        speakers: Iterable[str] | str | None = None,
    ) -> None:
        at_least(1, piece=piece)
        self.encoding, self.piece, self.tokens = encoding, piece, "words"
        text, id = (
            None if name is None else str(name) for name in (text, id)
        )  # a DataFrame's may be numbers
        self._columns, self._speakers = Columns(text, id), chat.speaker_codes(speakers)
        self._heard: set[str] = set()
        self.needs_speakers = True  # whether an input without one of them is refused
        self._notes: list[str] = []
        self._listing: folders.Listing | None = None
        self._source = self._classify(source)

    @property
    def notes(self) -> list[str]:
        """What the user should know of the choices made. It is complete once all has been read."""
        passed = self._listing.passed_over if self._listing else []
        skipped = [f"Passed over {some(passed)}."] if passed else []
        return [*skipped, *self._columns.notes, *self._notes]

    @property
    def numbered(self) -> bool:
        """Whether the ids are only the numbers of rows or texts. It is known once all has been read."""
        if self._columns.taken:
            return not self._columns.has_ids
        return self._listing is None and not isinstance(self._source, Mapping)

    @cached_property
    def files(self) -> dict[str, tuple[int, int]] | None:
        """The size and time of each file that will be read. None for stdin, a pipe or a source in memory."""
        if self._listing is None or "-" in self._listing.labels:
            return None
        found = {}
        for path in self._listing.labels:
            if not stat.S_ISREG((status := os.stat(path)).st_mode):
                return None
            found[path] = status.st_size, status.st_mtime_ns
        return found

    @cached_property
    def size(self) -> int | None:
        """About how many bytes of text there are, if that can be told before reading."""
        if self.files is not None:
            ratios = (_UNPACKED.get(path[path.rfind(".") :].lower(), 1) for path in self.files)
            return int(sum(size * r for (size, _), r in zip(self.files.values(), ratios, strict=True)))
        source = self._source
        if not hasattr(source, "__len__"):
            return None
        step = len(source) // _PEEK + 1
        if rows.is_frame(source):
            sample = source.iloc[::step].select_dtypes(exclude="number").astype(str).to_numpy().tolist()
        else:
            sample = list(
                itertools.islice(source.values() if isinstance(source, Mapping) else source, 0, None, step)
            )
        return sum(len(utf8(item)) for item in sample) * len(source) // max(len(sample), 1)

    def __iter__(self) -> Iterator[Batch]:
        self._columns, self._notes = Columns(self._columns.text, self._columns.id), []
        waiting: list[tuple[str, bytes, dict[str, str | None]]] = []
        size, continues = 0, False
        for document in self._documents():
            if isinstance(document.text, bytes) and len(document.text) <= self.piece:
                parts: Iterable[bytes] = (document.text,)
            else:
                blocks = [document.text] if isinstance(document.text, bytes) else document.text
                parts = pieces(blocks, self.piece, document.id)
            for later, part in enumerate(parts):
                if waiting and (later or size + len(part) > self.piece):
                    yield _batch(waiting, continues)
                    waiting, size, continues = [], 0, bool(later)
                waiting.append((document.id, part, document.metadata))
                size += len(part) + _OVERHEAD
        if waiting:
            yield _batch(waiting, continues)
        if self.needs_speakers:
            chat.check_speakers(self._speakers, self._heard, "the input")
        if (self._columns.text or self._columns.id) and not self._columns.taken:
            self._notes.append("No table was read, so --text and --id had no effect.")

    def _classify(self, source: Any) -> Any:
        """List the files if the source is paths, see whether it is tokens, and give back what to iterate."""
        if isinstance(source, str | os.PathLike):
            return self._list([source])
        if isinstance(source, Mapping) and not all(isinstance(text, str | None) for text in source.values()):
            source = Table(source)
        if isinstance(source, Table):
            return source.rows
        if rows.is_frame(source) or isinstance(source, Mapping):
            return source
        if not isinstance(source, Iterable) or isinstance(source, bytes):
            raise SemspaceError(
                f"cannot read a corpus from {type(source).__name__}; give paths, texts or a DataFrame"
            )
        items = iter(source)
        head = list(itertools.islice(items, _PEEK))
        if folders.looks_like_paths(head):
            return self._list([*head, *items])
        if any(map(_is_tokens, head)):
            self.tokens = "given"
        return itertools.chain(head, items) if items is source else source

    def _list(self, paths: Sequence[Any]) -> None:
        self._listing = folders.list_files(paths)
        tagged = [path for path in self._listing.labels if ".conllu" in path.lower() and _is_conllu(path)]
        if 0 < len(tagged) < len(self._listing.labels):
            other = next(path for path in self._listing.labels if not _is_conllu(path))
            raise SemspaceError(f"{tagged[0]} is tagged and {other} is not; name only one kind of file")
        if tagged:
            self.tokens = "tagged"

    def _documents(self) -> Iterator[Document]:
        if self._listing is not None:
            for path, label in self._listing.labels.items():
                yield from self._from_file(path, label, f"{label}:" if len(self._listing.labels) > 1 else "")
        elif rows.is_frame(self._source):
            yield from self._columns.from_rows(rows.frame_rows(self._source))
        elif isinstance(self._source, Mapping):
            yield from (Document(str(id), utf8(text), {}) for id, text in self._source.items())
        else:
            yield from self._from_items(iter(self._source))

    def _from_items(self, items: Iterator[Any]) -> Iterator[Document]:
        for number, item in enumerate(items, 1):
            if number == 1 and isinstance(item, Mapping):
                yield from self._columns.from_records(itertools.chain([item], items), "the table")
            elif is_null(item):
                yield Document(str(number), b"", {})
            elif self.tokens == "words" and isinstance(item, str):
                yield Document(str(number), utf8(item), {})
            elif self.tokens == "given" and _is_tokens(item):
                yield Document(str(number), _joined(item, number), {})
            else:
                kind = "a list of tokens" if self.tokens == "given" else "a text"
                raise SemspaceError(f"document {number:,} is {type(item).__name__} and must be {kind}")

    def _from_file(self, path: str, label: str, prefix: str) -> Iterable[Document]:
        """The extension names the format. Under any other, or none, the first bytes tell it."""
        name, suffix = files.name_of(path), files.suffix_of(path)
        first, raw = files.peek(files.byte_blocks(path))
        if suffix in folders.TEXTS and not (self.encoding or self._columns.text) and _is_short_prose(first):
            return [Document(label, files.unix_lines(first), {})]  # the same as below, in half the time
        if not first and suffix in (*folders.TABLES, *folders.RECORDS):
            return ()
        if suffix in folders.TABLES or (
            not suffix and first.startswith((*rows.WORKBOOK_MARKS, rows.PARQUET_MARK))
        ):
            return self._from_table(path, raw, self.encoding, prefix)
        if first.startswith(_ZIP) or first.startswith(_TAR, 257):
            raise SemspaceError(
                f"{name} is a zip or tar archive, or a Word file; unpack it, or save it as text"
            )
        first, text = files.peek(files.decoded(raw, name, self.encoding, check=suffix not in folders.RECORDS))
        if suffix == ".conllu":
            return conllu.tagged_documents(text, name, label)
        if suffix in folders.RECORDS or (suffix not in folders.TEXTS[2:] and _JSON_LINE.match(first)):
            return self._columns.from_records(
                (record for _, record in files.parse_records(text, name)), name, prefix
            )
        if suffix == ".cha" or _CHAT.match(first):
            return self._from_chat(b"".join(files.limited(text, name)).decode(), name, label)
        if wiki.START.match(first):
            return wiki.articles(text, name)
        if self._is_table(first, path):
            return self._from_table(path, text, "utf-8", prefix)
        return [Document(label, text, {})]

    def _is_table(self, text: bytes, path: str) -> bool:
        """Whether this is a table on stdin, or one saved as .txt whose first line names the text column."""
        if path != "-" and not self._columns.text:
            return False
        line = text[:4096].partition(b"\n")[0].decode(errors="ignore")
        names = [rows.fold(name.strip(' "')) for name in re.split("[\t;,]", line)]
        if self._columns.text:
            return path == "-" or rows.fold(self._columns.text) in names
        return "text" in names and len(names) > 1 and " " not in line

    def _from_table(
        self, path: str, blocks: Iterator[bytes], encoding: str | None, prefix: str
    ) -> Iterator[Document]:
        table = rows.file_rows(path, columns=self._columns.names, encoding=encoding, blocks=blocks)
        self._notes += table.notes
        return self._columns.from_rows(table, prefix)

    def _from_chat(self, text: str, name: str, label: str) -> Iterator[Document]:
        """A document for each speaker, with a paragraph for each utterance."""
        said = defaultdict(list)
        for utterance in chat.parse_chat(text, name):
            said[utterance.speaker].append(utterance.text)
        self._heard.update(said)
        for speaker, texts in said.items():
            if not self._speakers or speaker in self._speakers:
                content = "\n\n".join(filter(None, texts)).encode()
                yield Document(f"{label}:{speaker}", content, {"file": label, "speaker": speaker})


def _batch(documents: list[Any], continues: bool) -> Batch:
    ids, texts, details = zip(*documents, strict=True)
    names = dict.fromkeys(itertools.chain.from_iterable(details))
    metadata = {name: [detail.get(name) for detail in details] for name in names}
    return Batch(list(texts), list(ids), metadata, continues)


def _is_short_prose(first: bytes) -> bool:
    """Whether a file's first block is all of it, in UTF-8, and starts as no other format does."""
    if len(first) == files.BLOCK or not first[:1].isalnum() or b"\0" in first:
        return False
    return first.isascii() or "\ufffd" not in first.decode(errors="replace")


def _is_conllu(path: str) -> bool:
    return files.suffix_of(path) == ".conllu"


def _is_tokens(item: Any) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping)


def _joined(tokens: Iterable[str], number: int) -> bytes:
    """Tokens with spaces between them. White space within one becomes a no-break space."""
    tokens = list(tokens)
    try:
        text = " ".join(tokens)
    except TypeError:
        raise SemspaceError(f"document {number:,} has tokens that are not strings") from None
    if not text.isprintable() or text.count(" ") >= len(tokens) or "" in tokens:
        text = " ".join(_SPACE.sub("\u00a0", token) for token in tokens if token)
    return utf8(text)
