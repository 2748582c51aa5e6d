"""What the readers of PDF, Word, EPUB, HTML, XML and subtitles take, and the documents that they make."""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from zipfile import ZipFile

from ..errors import SemspaceError
from . import files, gutenberg
from .decoding import decoded
from .document import Document

MAX_MARKUP = 128 << 20  # bytes of HTML, XML or subtitles in one file, which is parsed whole
EVERY_SPEAKER = "ALL"
FILE_CREATED = "file_created"  # kept apart from "date", since a scan or a transcript is younger than its text
_DATE = re.compile(r"\d{4}(?:-\d\d){1,2}(?=[T ]\d)")


@dataclass
class Extraction:
    """One file to take the text from. It can go to another process, and comes back with what was found."""

    file: files.File
    label: str
    suffix: str
    encoding: str | None
    speakers: set[str]
    heard: set[str] = field(default_factory=set)
    detected: list[str] = field(default_factory=list)  # encodings
    documents: list[Document] = field(default_factory=list)
    is_mostly_blank: bool = False
    error: SemspaceError | None = None

    @property
    def name(self) -> str:
        return files.name_of(self.file)

    def data(self, limit: int | None = None) -> bytes:
        return b"".join(files.limited(files.byte_blocks(self.file), self.name, limit))

    def stored(self) -> str | io.BytesIO:
        """The path of a file that a library can read in place, or else the content."""
        if isinstance(self.file, str) and self.file.lower().endswith(self.suffix):
            return self.file
        return io.BytesIO(self.data())

    def part(self, archive: ZipFile, path: str) -> bytes:
        """A file within a Word file or an EPUB."""
        try:
            member = archive.getinfo(path)
        except KeyError:
            raise SemspaceError(f"{self.name} is damaged: it lacks {path}; copy it again") from None
        return b"".join(files.limited(files.member_blocks(archive, member, self.name), self.name, MAX_MARKUP))

    def utf8(self, data: bytes, declared: str = "") -> bytes:
        """`declared` is the encoding that the file names. It counts only for bytes that are not UTF-8."""
        encoding = _legacy(declared) or self.encoding
        return b"".join(decoded([data], self.name, encoding, lambda _, found: self.detected.append(found)))

    def add(self, paragraphs: Iterable[str], metadata: dict[str, str | None], number: int = 0) -> None:
        """Make a document. `number` tells apart those of a file that has several."""
        text = "\n\n".join(paragraphs).encode(errors="replace")
        if b"GUTENBERG" in text:
            text = b"".join(gutenberg.book([text], self.name))
        self.documents.append(Document(self._id(number), text, _tidied(metadata)))

    def add_speeches(
        self, speeches: Iterable[tuple[str, str]], metadata: dict[str, str | None], number: int = 0
    ) -> None:
        """Make a document of all that each wanted speaker says."""
        said = defaultdict(list)
        for speaker, text in speeches:
            said[speaker].append(text)
        self.heard.update(map(speaker_code, said))
        for speaker, texts in said.items():
            if is_wanted(speaker, self.speakers):
                details = {"file": self.label, "speaker": speaker} | _tidied(metadata)
                text = "\n\n".join(filter(None, texts))
                self.documents.append(Document(f"{self._id(number)}:{speaker}", text.encode(), details))

    def _id(self, number: int) -> str:
        return f"{self.label}:{number}" if number else self.label


def speaker_code(name: str) -> str:
    """A name as `--speakers` matches it: in capitals, and as one word."""
    return "_".join(name.upper().replace(",", " ").split())


def is_wanted(speaker: str, wanted: set[str]) -> bool:
    return not wanted or EVERY_SPEAKER in wanted or speaker_code(speaker) in wanted


def heading(text: str, level: int) -> str:
    """A heading as Markdown writes it."""
    return "#" * min(max(level, 1), 6) + " " + " ".join(text.split())


def _legacy(declared: str) -> str | None:
    """Files that declare Latin-1 or ASCII hold Windows' quotation marks, as browsers assume too."""
    try:
        "a".encode(declared)
        name = codecs.lookup(declared).name
    except (LookupError, ValueError):
        return None
    if name.startswith("utf"):
        return None
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}.get(
        name, name
    )


def _tidied(metadata: dict[str, str | None]) -> dict[str, str | None]:
    """Each value on one line, a date without its time of day, and no empty values."""
    found = {name: " ".join(value.replace("\0", " ").split()) for name, value in metadata.items() if value}
    for name in ("date", FILE_CREATED):
        if day := _DATE.match(found.get(name, "")):
            found[name] = day[0]
    return {name: value.encode(errors="replace").decode() for name, value in found.items() if value}
