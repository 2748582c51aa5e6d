"""The documents of a listing's files. A file that cannot be read costs only itself."""

import itertools
from collections.abc import Iterable, Iterator

from ..errors import SemspaceError
from . import files
from .document import Document, Entry
from .folders import Listing
from .formats import ARCHIVES, ReadingPass, read_documents

TRIAL = 8 << 20  # bytes of a file's text that are held back, so that it can still be left out whole
_OVERHEAD = 256  # bytes that a held document counts for beside its text


def listed_documents(listing: Listing, reading: ReadingPass) -> Iterator[Document]:
    """Every document in order. `reading.unread` gathers the files that failed."""
    for entry in listed_entries(listing, reading):
        reading.file = entry.label
        reading.unread.files += 1
        _check_kind(entry, reading)
        if listing.is_one_file and entry.file in listing.labels:
            yield from read_documents(entry, reading)
            continue
        try:
            documents = _tried(read_documents(entry, reading))
        except SemspaceError as error:
            reading.unread.add(entry.label, files.name_of(entry.file), error)
        else:
            yield from documents


def listed_entries(listing: Listing, reading: ReadingPass) -> Iterator[Entry]:
    """The files, with the members of each archive in its place."""
    several = len(listing.labels) > 1
    for path, label in listing.labels.items():
        entry = Entry(path, label, f"{label}:" if several else "", files.suffix_of(path))
        if entry.suffix in ARCHIVES:
            from .archives import Unpacking

            members = Unpacking(entry, reading).entries(listing.is_one_file)
            yield from (member for member in members if member.label not in listing.left_out)
        else:
            yield entry


def _check_kind(entry: Entry, reading: ReadingPass) -> None:
    """Tagged and untagged text cannot be one corpus."""
    reading.kinds.setdefault("tagged" if entry.suffix == ".conllu" else "words", entry.label)
    if len(reading.kinds) > 1:
        tagged, other = reading.kinds["tagged"], reading.kinds["words"]
        raise SemspaceError(f"{tagged} is tagged and {other} is not; name only one kind of file")


def _tried(documents: Iterable[Document]) -> Iterable[Document]:
    """The same documents, with the first `TRIAL` bytes read already. A later failure stops the corpus."""
    documents, held, size = iter(documents), [], 0
    for document in documents:
        size += _OVERHEAD
        if isinstance(document.text, bytes):
            size += len(document.text)
        else:
            blocks, start = iter(document.text), []
            while size <= TRIAL and (block := next(blocks, None)) is not None:
                start.append(block)
                size += len(block)
            document = document._replace(text=itertools.chain(start, blocks))
        held.append(document)
        if size > TRIAL:
            return itertools.chain(held, documents)
    return held
