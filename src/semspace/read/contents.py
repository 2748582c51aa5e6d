"""The documents of a listing's files. A file that cannot be read costs only itself."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from ..errors import SemspaceError
from . import files
from .document import Document, Entry
from .extraction import EXTRACTORS, WORTH_A_POOL, Extractors, cost
from .folders import Listing
from .formats import ARCHIVES, TEXTS, ReadingPass, read_documents, short_prose
from .prose import Extraction

TRIAL = 8 << 20  # bytes of a file's text that are held back, so that it can still be left out whole
TASK = 1 << 20  # the work that goes to a process at once, as `cost` counts it
_AHEAD = 64 << 20  # the work that may wait for its turn, beside a task for each process
_OVERHEAD = 256  # bytes that a held document counts for beside its text


def listed_documents(listing: Listing, reading: ReadingPass, processes: int) -> Iterator[Document]:
    """Every document in order. `reading.unread` gathers the files that failed."""
    with closing(Extractors(processes)) as extractors:
        for entry, extracted in _extracted_ahead(listed_entries(listing, reading), reading, extractors):
            reading.file = entry.label
            reading.unread.files += 1
            _check_kind(entry, reading)
            if entry.suffix in TEXTS and not listing.has_pipes and (text := short_prose(entry, reading)):
                yield Document(entry.label, text, {})
                continue
            try:
                documents = reading.take(extracted) if extracted else read_documents(entry, reading)
                if not (listing.is_one_file and entry.file in listing.labels):
                    documents = _tried(documents)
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


def _extracted_ahead(
    entries: Iterator[Entry], reading: ReadingPass, extractors: Extractors
) -> Iterator[tuple[Entry, Extraction | None]]:
    """The entries in order, each with its extraction if its format needs one. Those are started early."""
    waiting: deque[tuple[list[Entry], int]] = deque()
    started: deque[Callable[[], list[Extraction]]] = deque()

    def start(is_much: bool) -> None:
        for task, _ in list(waiting)[len(started) :]:
            sources = [reading.extraction(entry) for entry in task if entry.suffix in EXTRACTORS]
            started.append(extractors.start(sources, is_much))

    def finish_first() -> Iterator[tuple[Entry, Extraction | None]]:
        results = iter(started.popleft()())
        for entry in waiting.popleft()[0]:
            yield entry, next(results) if entry.suffix in EXTRACTORS else None

    for first in entries:
        if first.suffix not in EXTRACTORS:
            yield first, None
            continue
        for task in _tasks(itertools.chain([first], entries), reading):
            waiting.append(task)
            ahead = sum(work for _, work in waiting)
            if len(waiting) > 1 and ahead > WORTH_A_POOL:
                start(is_much=True)
            while len(started) > extractors.count and ahead > _AHEAD:
                ahead -= waiting[0][1]
                yield from finish_first()
            if task[0][-1].blocks:  # it must be read before the next entry is asked for
                break
        start(is_much=False)
        while waiting:
            yield from finish_first()


def _tasks(entries: Iterator[Entry], reading: ReadingPass) -> Iterator[tuple[list[Entry], int]]:
    """Runs of entries with their work, which is about `TASK` each. One that is streamed ends its run."""
    task: list[Entry] = []
    work = 0
    for entry in entries:
        try:
            if entry.suffix in EXTRACTORS and entry.blocks:
                entry = entry.held()
        except SemspaceError as error:
            reading.unread.files += 1
            reading.unread.add(entry.label, files.name_of(entry.file), error)
            continue
        task.append(entry)
        if isinstance(entry.file, files.Upload):
            work += cost(entry.suffix, len(entry.file.data))
        else:
            is_work = entry.suffix in EXTRACTORS and os.path.isfile(entry.file)
            work += cost(entry.suffix, os.path.getsize(entry.file) if is_work else 0)
        if work >= TASK or entry.blocks:
            yield task, work
            task, work = [], 0
    if task:
        yield task, work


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
