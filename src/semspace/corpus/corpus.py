"""A corpus as arrays: token ids in passages, passages in documents, and the text that they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from .._runtime import store
from .._runtime.coded import NarrowArray
from .._runtime.disk import Stored
from .._runtime.workers import weighted_spans
from ..errors import SemspaceError, counted, some
from ..read.column_names import find_column
from ..read.pagination import FIRST_PAGE, PAGE_END
from ..text.analyser import Analyser
from ..text.labels import Labels
from ..text.packed_labels import packed_labels
from .columns import column_arrays, saved_columns
from .narrow import NarrowTokens, Stream, narrow_arrays, positions_among, stream_of
from .packed_marks import PackedMarks, pack_marks

if TYPE_CHECKING:
    from .._runtime.job import Job

BLOCK_TOKENS = 1 << 20


@dataclass(frozen=True)
class TokenBlock:
    """Consecutive passages, light enough to send to a worker. `offsets` start at 0."""

    passages: slice
    offsets: np.ndarray
    tokens: Stored
    marks: Stored


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Every word is kept, stop words and rare words too, numbered from the most frequent.

    Passage p holds `tokens[offsets[p]:offsets[p + 1]]`, was read from the UTF-8 bytes `text[spans[p, 0]:
    spans[p, 1]]` and belongs to document `documents[p]`. Every document has a passage, if only an empty one.
    `marks[i]` is the punctuation (`text.tokens.Mark`) before token i. Metadata cells are text or None.
    `layout` counts the passages that were "wrapped" paragraphs, single "lines" or "stretches" of a very long
    one, and the words that were "joined" over a line's end.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> corpus.ids
    ['1', '2', '3', '4']
    """

    words: Labels
    frequencies: np.ndarray
    tokens: Stored
    marks: Stored
    offsets: np.ndarray
    spans: np.ndarray
    documents: np.ndarray
    text: Stored
    ids: Sequence[str]
    metadata: dict[str, Sequence[str | None]]
    analyser: Analyser
    unit: str
    fingerprint: str
    layout: dict[str, int] = field(default_factory=dict)

    @property
    def passages(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        counts = len(self.ids), self.passages, len(self.tokens)
        return f"<Corpus: {', '.join(map(counted, counts, ('document', 'passage', 'token')))}>"

    @cached_property
    def first_passages(self) -> np.ndarray:
        """Document d holds the passages from `first_passages[d]` up to `first_passages[d + 1]`."""
        return np.searchsorted(self.documents, np.arange(len(self.ids) + 1))

    @cached_property
    def stream(self) -> Stream:
        """The tokens for the kernels of a search, which read them in whichever form they were saved."""
        return stream_of(self.tokens)

    def tokens_at(self, positions: np.ndarray) -> np.ndarray:
        """The tokens at those positions, or at the nearest end. It is quicker than `np.asarray`."""
        return _at(self.tokens, positions)

    def marks_at(self, positions: np.ndarray) -> np.ndarray:
        """`tokens_at` for the marks."""
        return _at(self.marks, positions)

    def positions(self, words: np.ndarray) -> np.ndarray:
        """Where any of those words stands among the tokens, in order."""
        if isinstance(self.tokens, NarrowTokens):
            return self.tokens.positions(words)
        return positions_among(np.asarray(self.tokens), words, len(self.words))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.ids)}

    def document(self, id: object) -> int:
        """Find a document.

        Parameters
        ----------
        id
            Its id.

        Returns
        -------
        int
            Its position, from 0.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> corpus = semspace.tokenise(texts)
        >>> corpus.document("3")
        2
        """
        if str(id) not in self._positions:
            raise SemspaceError(f"no document has the id {str(id)!r}; ids look like {some(self.ids[:3])}")
        return self._positions[str(id)]

    def column(self, name: str) -> list[str | None]:
        """Get a column of the metadata.

        Parameters
        ----------
        name
            The column's name. Case, spaces, hyphens and underscores make no difference.

        Returns
        -------
        list
            One cell for each document, and None where it is missing.

        Examples
        --------
        >>> rows = [{"text": "a ship", "era": "old"}, {"text": "a jet", "era": "new"}]
        >>> semspace.tokenise(rows).column("era")
        ['old', 'new']
        """
        return list(self.metadata[self.column_name(name)])

    def column_name(self, name: str) -> str:
        """The name of a column as the metadata spells it."""
        if (place := find_column(list(self.metadata), [str(name)], "the metadata")) is None:
            held = f"it has {some(self.metadata, 20)}" if self.metadata else "build from a table to have any"
            raise SemspaceError(f"the corpus has no metadata column {name!r}; {held}")
        return list(self.metadata)[place]

    def passage_text(self, first: int, last: int | None = None) -> str:
        """Get the text of a passage, or of a run of them.

        Parameters
        ----------
        first
            The passage's position, from 0.
        last
            The position of the run's last passage.

        Returns
        -------
        str
            The text as it was read.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> corpus = semspace.tokenise(texts)
        >>> corpus.passage_text(2)
        'The ship sails.'
        """
        start, end = self.spans[first, 0], self.spans[first if last is None else last, 1]
        return np.asarray(self.text[start:end]).tobytes().decode(errors="replace")

    def document_text(self, document: int) -> str:
        """Get the text of a document.

        Parameters
        ----------
        document
            Its position, from 0.

        Returns
        -------
        str
            The text as it was read.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> corpus = semspace.tokenise(texts)
        >>> corpus.document_text(corpus.document("3"))
        'The ship sails.'
        """
        return self.passage_text(self.first_passages[document], self.first_passages[document + 1] - 1)

    @property
    def has_pages(self) -> bool:
        """Whether any document is from a PDF."""
        return FIRST_PAGE in self.metadata

    def pages(self, passages: Iterable[int], places: Iterable[int]) -> list[int | None]:
        """Find the pages of PDFs on which some places in the text stand.

        Parameters
        ----------
        passages
            The passage of each place.
        places
            Bytes of `text`.

        Returns
        -------
        list
            Each page's number as a PDF viewer counts it, from 1. None where a document has no pages.

        Examples
        --------
        >>> corpus = semspace.tokenise([{"text": "a ship", "first_page": 7}, {"text": "a jet"}])
        >>> corpus.pages([0, 1], corpus.spans[:, 0])
        [7, None]
        """
        firsts, ends = self.metadata.get(FIRST_PAGE), dict[int, np.ndarray]()
        pages: list[int | None] = []
        for passage, place in zip(passages, places, strict=True):
            document = int(self.documents[passage])
            if not (firsts and (first := firsts[document]) and first.isdecimal()):
                pages.append(None)
                continue
            if document not in ends:
                spans = self.spans[self.first_passages[document] : self.first_passages[document + 1]]
                text = np.asarray(self.text[spans[0, 0] : spans[-1, 1]])
                ends[document] = spans[0, 0] + np.flatnonzero(text == ord(PAGE_END))
            pages.append(int(first) + int(np.searchsorted(ends[document], place)))
        return pages

    def stop_mask(self) -> np.ndarray:
        """Which words are stop words."""
        mask = np.zeros(len(self.words), bool)
        if self.analyser.stop_words:
            found = self.words.find_all(self.analyser.stop_words)
            mask[found[found >= 0]] = True
        return mask

    def blocks(self, size: int = BLOCK_TOKENS) -> list[TokenBlock]:
        """Whole passages, about `size` tokens at a time."""
        return list(map(self.block, weighted_spans(self.offsets, size)))

    def block(self, passages: slice) -> TokenBlock:
        """Those passages alone."""
        offsets = self.offsets[passages.start : passages.stop + 1]
        held = slice(offsets[0], offsets[-1])
        return TokenBlock(passages, offsets - offsets[0], self.tokens[held], self.marks[held])

    def arrays(self) -> store.Arrays:
        about = {"analyser": self.analyser.to_json(), "unit": self.unit, "fingerprint": self.fingerprint}
        return {
            "words": self.words.packed(),
            "about": store.pack({**about, "columns": list(map(str, self.metadata)), "layout": self.layout}),
            **column_arrays(self.ids, self.metadata),
            **{name: _narrowed(getattr(self, name)) for name in _SMALL},
            **{name: getattr(self, name) for name in ("tokens", "marks", "text")},
        }

    def compact_arrays(self, job: "Job") -> store.Arrays:
        """`arrays` as a space keeps them, with narrow tokens and packed marks."""
        arrays = self.arrays() | narrow_arrays(self.tokens, job)
        arrays["punctuation"] = pack_marks(arrays.pop("marks"), job)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        about = store.unpack(arrays["about"])
        about["analyser"] = Analyser.from_json(about["analyser"])
        if "columns" in about:  # Format 1 has the ids and the metadata in this JSON.
            about["ids"], about["metadata"] = saved_columns(arrays, about.pop("columns"))
        about |= {name: np.asarray(arrays[name], dtype) for name, dtype in _SMALL.items()}
        count = len(about["frequencies"])
        tokens = NarrowTokens(arrays, count) if "rare" in arrays else arrays["tokens"]
        marks = arrays["marks"] if "marks" in arrays else PackedMarks(arrays["punctuation"], len(tokens))
        words = packed_labels(arrays["words"], count)
        corpus = cls(words=words, tokens=tokens, marks=marks, text=arrays["text"], **about)
        corpus._check()
        return corpus

    def _check(self) -> None:
        found = len(self.frequencies), len(self.marks), len(self.offsets) - 1, len(self.spans)
        if found != (len(self.words), len(self.tokens), self.passages, self.passages):
            raise store.Damage("its corpus arrays differ in length")
        if not isinstance(self.tokens, NarrowTokens):  # those check themselves
            store.check_indices("tokens", self.tokens, len(self.words))
        store.check_offsets("passage offsets", self.offsets, len(self.tokens))
        store.check_indices("text positions", self.spans, len(self.text) + 1)
        steps = np.diff(self.documents, prepend=-1, append=len(self.ids))
        if steps.min() < 0 or not steps[0] == steps[-1] == steps.max() == 1:
            raise store.Damage("its document numbers are out of order")


_SMALL = {"frequencies": np.int64, "offsets": np.int64, "spans": np.int64, "documents": np.int32}


def _at(array: Stored, positions: np.ndarray) -> np.ndarray:
    return (
        array.at(positions)
        if isinstance(array, NarrowArray)
        else np.asarray(array).take(positions, mode="clip")
    )


def _narrowed(numbers: np.ndarray) -> np.ndarray:
    """In four bytes each, if they fit."""
    return numbers.astype(np.uint32) if numbers.max(initial=0) < 2**32 else numbers
