"""The formats of a corpus. A new one needs a module with its parser, and a line in `FORMATS`."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from os.path import basename

from ..errors import SemspaceError, some
from . import chat, conllu, files, gutenberg, jsonl, rows, smart, wiki
from .decoding import decoded, encoding_note, unix_lines
from .document import Document, Entry, Run
from .extraction import EXTRACTORS, extract
from .parquet import PARQUET_MARK
from .prose import Extraction, is_wanted
from .records import SAMPLE, Columns
from .unread import Unread
from .workbooks import WORKBOOK_MARKS, WORKBOOKS

_ZIP, _TAR = WORKBOOK_MARKS[0], (b"ustar\0", b"ustar  \0")
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html[\s>]", re.IGNORECASE)
_RTF = b"{\\rtf"
_UNREADABLE = (".doc", ".odt", ".pages", ".rtf", ".mht", ".mhtml", ".pptx", ".odp")
_ODD_STARTS = frozenset(b"{[@<.%\xef")  # of other formats, or of a second byte-order mark
_INDENT = 64  # bytes of white space that are looked past
_STAR = ord("*")


@dataclass
class ReadingPass:
    """One pass over a corpus: the user's choices, and what was found that the user should be told."""

    columns: Columns
    encoding: str | None
    speakers: set[str]
    require: Callable[[int, str, str], None] | None = None  # refuses work that does not fit the memory
    file: str = ""  # the label of the file whose documents are being yielded
    heard: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)
    detected: dict[str, list[str]] = field(default_factory=dict)  # an encoding -> the files
    kinds: dict[str, str] = field(default_factory=dict)  # "words" or "tagged" -> the first such file
    unread: Unread = field(default_factory=Unread)
    passed_over: list[str] = field(default_factory=list)  # files of other kinds inside archives
    scans: list[str] = field(default_factory=list)  # PDFs that have text on few of their pages

    @property
    def notes(self) -> list[str]:
        encodings = [encoding_note(some(names, 3), found) + "." for found, names in self.detected.items()]
        scans = [f"Most pages of {some(self.scans)} have no text; if they are scans, run OCR on them."]
        return [*encodings, *(scans if self.scans else ()), *self.columns.notes, *self.remarks]

    def report(self, name: str, encoding: str) -> None:
        self.detected.setdefault(encoding, []).append(basename(name))

    def extraction(self, entry: Entry) -> Extraction:
        """The work of taking a file's text, with the user's choices."""
        return Extraction(entry.file, entry.label, entry.suffix, self.encoding, self.speakers)

    def take(self, done: Extraction) -> list[Document]:
        """The documents of a finished extraction."""
        if done.error:
            raise done.error
        self.heard |= done.heard
        if done.is_mostly_blank:
            self.scans.append(done.label)
        for encoding in dict.fromkeys(done.detected):
            self.report(done.name, encoding)
        return done.documents


@dataclass
class Input:
    """An open file. `label` is its document's id, and `prefix` goes before the numbers of its rows."""

    file: files.File
    label: str
    prefix: str
    first: bytes  # the first of the blocks
    blocks: Iterator[bytes]
    is_decoded: bool = False

    @property
    def name(self) -> str:
        return files.name_of(self.file)

    def text(self, reading: ReadingPass) -> Iterator[bytes]:
        """The blocks as UTF-8."""
        if self.is_decoded:
            return self.blocks
        if self.first.startswith(_ZIP) or self.first.startswith(_TAR, 257):
            raise SemspaceError(
                f"{self.name} is a zip or tar archive, or a Word file; end its name in .zip, .tar or .docx"
            )
        return decoded(self.blocks, self.name, reading.encoding, reading.report)


def read_documents(entry: Entry, reading: ReadingPass) -> Iterable[Document | Run]:
    """The extension names the format. Under any other, or none, the first bytes tell it."""
    first, blocks = files.peek(entry.blocks or files.byte_blocks(entry.file))
    source, suffix = Input(entry.file, entry.label, entry.prefix, first, blocks), entry.suffix
    if suffix not in READABLE and (first.startswith(b"%PDF-") or _PAGE.match(first)):
        entry = entry._replace(suffix=".html" if _PAGE.match(first) else ".pdf", blocks=blocks).held()
    elif suffix in _UNREADABLE or first.startswith(_RTF):
        kind = "RTF" if first.startswith(_RTF) else suffix
        raise SemspaceError(f"{source.name}: {kind} files are not read; save it as .docx, .pdf or plain text")
    if entry.suffix in EXTRACTORS:
        return reading.take(extract([reading.extraction(entry)])[0])
    if not suffix and source.first.startswith((*WORKBOOK_MARKS, PARQUET_MARK)):
        return _table(source, reading)
    return FORMATS.get(suffix, _text)(source, reading)


def _text(source: Input, reading: ReadingPass) -> Iterable[Document | Run]:
    """One document, unless the text starts as another format does."""
    source.first, source.blocks = files.peek(source.text(reading))
    source.is_decoded = True
    if jsonl.START.match(source.first) and files.suffix_of(source.file) not in MARKUP:
        return _records(source, reading)
    if chat.START.match(source.first):
        return _transcript(source, reading)
    if wiki.START.match(source.first):
        return wiki.articles(source.blocks, source.name)
    if smart.START.match(source.first):
        return _collection(source, reading)
    if _is_table(source, reading.columns.text):
        return _table(source, reading)
    if gutenberg.is_book(source.first):
        return [
            Document(source.label, gutenberg.book(source.blocks, source.name), gutenberg.about(source.first))
        ]
    return [Document(source.label, gutenberg.without_licence(source.blocks, source.name), {})]


def short_prose(data: bytes) -> bytes:
    """A small file's text. Empty where `_text` has more to do: for an encoding, format or licence."""
    data = data.removeprefix(BOM_UTF8)
    start = data[:_INDENT].lstrip()
    if not start or start[0] in _ODD_STARTS or 0 in data or start.startswith(b"BZh"):
        return b""
    if _STAR in data and (gutenberg.NAME in data or gutenberg.is_book(data)):
        return b""
    if not data.isascii() and "\ufffd" in data.decode(errors="replace"):
        return b""
    return unix_lines(data)


def _is_table(source: Input, text_column: str | None) -> bool:
    """Whether this is a table on stdin, or one saved as .txt whose first line names the text column."""
    if source.file != "-" and not text_column:
        return False
    line = source.first[:4096].partition(b"\n")[0].decode(errors="ignore")
    names = [rows.fold(name.strip(' "')) for name in re.split('[\t;,]|" "', line)]
    if text_column:
        return source.file == "-" or rows.fold(text_column.rpartition(",")[2]) in names
    return "text" in names and len(names) > 1 and " " not in line


def _table(source: Input, reading: ReadingPass) -> Iterable[Document | Run]:
    if not source.first:
        return ()
    table = rows.file_rows(
        source.file,
        columns=reading.columns.names,
        encoding="utf-8" if source.is_decoded else reading.encoding,
        blocks=source.blocks,
        report=reading.report,
    )
    reading.remarks += table.notes
    return reading.columns.from_rows(table, source.prefix)


def _records(source: Input, reading: ReadingPass) -> Iterable[Document | Run]:
    records = map(itemgetter(1), jsonl.parse_records(source.text(reading), source.name, SAMPLE))
    return reading.columns.from_records(records, source.name, source.prefix, is_utf8=True)


def _transcript(source: Input, reading: ReadingPass) -> Iterator[Document]:
    """A document for each speaker, with a paragraph for each utterance."""
    text = b"".join(files.limited(source.text(reading), source.name)).decode()
    said = defaultdict(list)
    utterances, people = chat.parse_transcript(text, source.name)
    for utterance in utterances:
        said[utterance.speaker].append(utterance.text)
    reading.heard.update(said)
    for speaker, texts in said.items():
        if is_wanted(speaker, reading.speakers):
            content = "\n\n".join(filter(None, texts)).encode()
            metadata = {"file": source.label, "speaker": speaker, **people.get(speaker, {})}
            yield Document(f"{source.label}:{speaker}", content, metadata)


def _collection(source: Input, reading: ReadingPass) -> Iterator[Document]:
    """A document for each SMART record: its title and its words."""
    text = b"".join(files.limited(source.text(reading), source.name)).decode()
    for id, fields in smart.smart_records(text):
        title, words = fields.get("T", ""), fields.get("W", "")
        content = words if words.startswith(title) else f"{title}\n\n{words}".strip()
        yield Document(id, content.encode(), {"title": title or None, "author": fields.get("A") or None})


def _treebank(source: Input, reading: ReadingPass) -> Iterable[Document | Run]:
    return conllu.tagged_documents(source.text(reading), source.name, source.label)


MARKUP = (".md", ".markdown", ".rst")
TEXTS = (".txt", ".text", *MARKUP)
RECORDS = rows.RECORDS
TABLES = (".csv", ".tsv", ".tab", ".parquet", *WORKBOOKS)

FORMATS: dict[str, Callable[[Input, ReadingPass], Iterable[Document | Run]]] = {
    **dict.fromkeys(TEXTS, _text),
    **dict.fromkeys(TABLES, _table),
    **dict.fromkeys(RECORDS, _records),
    ".cha": _transcript,
    ".conllu": _treebank,
}
"""The reader for each extension that is streamed. `EXTRACTORS` has the formats that are parsed whole."""

ARCHIVES = (".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz")
READABLE = frozenset({*FORMATS, *EXTRACTORS, *ARCHIVES})
"""What a folder or an archive is searched for."""
