"""Corpora read as one, with their passages and documents numbered straight through."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate

import numpy as np

from ..._runtime.compression import read_bytes
from ...corpus.columns import joined, missing_cells
from ...corpus.corpus import Corpus
from ...errors import SemspaceError, some
from ...read.pagination import pages_before
from ...text.sections import may_be_headings
from .outline import Outline

HEADING_TOKENS = 60  # A passage with more tokens than this is no heading.
LISTED_IDS = 1000  # Listing this many ids takes as long as reading one from its page.
LONE_PASSAGES = 50_000  # A lone text of more passages takes too long to outline for one query.


class Collection:
    """Part i holds the passages from `starts[i]` up to `starts[i + 1]`. There are `size` documents."""

    def __init__(self, parts: Sequence[Corpus]) -> None:
        self.parts = list(parts)
        self.starts = [0, *accumulate(part.passages for part in parts)]
        self.ids = joined([part.ids for part in parts])
        self.size, self._listed_ids, self._ids_read = len(self.ids), self.ids, 0
        firsts = accumulate((len(part.ids) for part in parts), initial=0)
        self.documents = np.concatenate(
            [part.documents + first for part, first in zip(parts, firsts, strict=False)], dtype=np.int32
        )

    @cached_property
    def metadata(self) -> dict[str, Sequence[str | None]]:
        names = dict.fromkeys(name for part in self.parts for name in part.metadata)
        return {
            name: joined([part.metadata.get(name) or missing_cells(len(part.ids)) for part in self.parts])
            for name in names
        }

    @cached_property
    def first_passages(self) -> np.ndarray:
        """Document d holds the passages from `first_passages[d]` up to `first_passages[d + 1]`."""
        return np.searchsorted(self.documents, np.arange(len(self.ids) + 1))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    def find(self, ids: Sequence[object]) -> list[int]:
        """The positions of the documents with these ids."""
        if missing := [repr(str(id)) for id in ids if str(id) not in self._positions]:
            raise SemspaceError(f"no document has the id {some(missing)}; ids look like {some(self.ids[:3])}")
        return [self._positions[str(id)] for id in ids]

    def ids_of(self, documents: list[int]) -> list[str]:
        """They are read one by one, until that has taken about as long as listing them all does."""
        if self._listed_ids is self.ids:
            self._ids_read += len(documents)
            if self._ids_read * LISTED_IDS > self.size:
                self._listed_ids = list(self.ids)
        return [*map(self._listed_ids.__getitem__, documents)]

    def locate(self, passage: int) -> tuple[int, int]:
        """A passage's part, and its number there."""
        part = bisect_right(self.starts, passage) - 1
        return part, passage - self.starts[part]

    def numbers(self, passages: Sequence[int]) -> list[int]:
        """Each passage's number within its document, from 1."""
        places = np.array(passages, np.int64)
        numbers: list[int] = (places - self.documents.searchsorted(self.documents[places]) + 1).tolist()
        return numbers

    def passage_text(self, passage: int) -> str:
        part, local = self.locate(passage)
        corpus = self.parts[part]
        return read_bytes(corpus.text, *corpus.spans[local].tolist()).decode(errors="replace")

    def page(self, passage: int, snippet: str) -> int | None:
        """The page of a PDF on which a snippet of a passage has its first match."""
        part, local = self.locate(passage)
        corpus = self.parts[part]
        [first] = corpus.pages([local], [corpus.spans[local, 0]])
        return None if first is None else first + pages_before(corpus.passage_text(local), snippet)

    @cached_property
    def is_one_text(self) -> bool:
        """Whether the documents are the paragraphs or sentences of one text, whose headings span them."""
        first = self.parts[0]
        return (
            first.unit != "line"
            and first.layout.get("lone") == len(self.ids) == first.passages <= LONE_PASSAGES
        )

    @cached_property
    def outline(self) -> Callable[[int], Outline]:
        """A document's outline, by its position. The latest few hundred are kept."""
        if self.is_one_text:
            whole = Outline(self.parts[0], slice(0, len(self.ids)), 0)
            return lambda document: whole
        return lru_cache(256)(partial(_outline, self.parts, self.starts, self.first_passages))

    def outlines(self, passages: Sequence[int] | np.ndarray) -> list[Outline]:
        """Those that hold the passages, each once."""
        return list(dict.fromkeys(map(self.outline, np.unique(self.documents[passages]).tolist())))

    def _in_outline(self, passage: int) -> tuple[Outline, int]:
        outline = self.outline(self.documents.item(passage))
        return outline, passage - outline.first

    def excerpt(self, passage: int) -> tuple[str, int, int, str]:
        """See `Outline.excerpt`."""
        outline, place = self._in_outline(passage)
        text, start, end, headings = outline.excerpt(place)
        before = outline.starts[place] if self.is_one_text else 0
        return text, start - before, end - before, headings

    def is_heading(self, passage: int, text: str | None = None) -> bool:
        """Whether a passage is nothing but headings. For most passages that is told without an outline.

        Its `text` spares reading that again.
        """
        part, local = self.locate(passage)
        corpus = self.parts[part]
        tokens = corpus.offsets.item(local + 1) - corpus.offsets.item(local)
        if corpus.unit == "document" or tokens > HEADING_TOKENS:
            return False
        text = self.passage_text(passage) if text is None else text
        if len(self.documents) == self.size and not self.is_one_text and not text.startswith("#"):
            return False
        opens_document = not local or corpus.documents.item(local - 1) != corpus.documents.item(local)
        if not (opens_document or self.is_one_text or may_be_headings(text.encode())):
            return False
        outline, place = self._in_outline(passage)
        return bool(outline.is_bare[place])

    def shown(self, passage: int) -> tuple[int, str]:
        """The passage or, if it is a heading, the one beneath it; and that one's text."""
        if not self.is_heading(passage, text := self.passage_text(passage)):
            return passage, text
        outline, place = self._in_outline(passage)
        passage = outline.first + outline.beneath(place)
        return passage, self.passage_text(passage)

    def document_text(self, document: int) -> str:
        part, local = self.locate(int(self.first_passages[document]))
        return self.parts[part].document_text(self.parts[part].documents[local])


def _outline(parts: list[Corpus], starts: list[int], first_passages: np.ndarray, document: int) -> Outline:
    """Not a method, since a cache of one would be a cycle that keeps the collection's files open."""
    first, end = first_passages[document : document + 2].tolist()
    part = bisect_right(starts, first) - 1
    return Outline(parts[part], slice(first - starts[part], end - starts[part]), first)
