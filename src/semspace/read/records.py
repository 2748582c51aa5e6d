"""Documents from the rows of a table or the records of JSON Lines: which column is the text, which the id."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import SemspaceError, some
from ..tables.table import json_bytes
from . import wiki
from .cells import cell_text
from .decoding import unix_lines
from .document import Document
from .rows import TableRows, fold
from .sheets import find_column, need_column

ID_NAMES = ("id", "_id", "doc_id", "document_id", "docno")
_SAMPLE = 30  # records from which the columns are chosen
_MOST_KEYS = 200  # past this, a rare key gets no column, which would take a cell for every document
_OTHER_KEYS = "other keys"


@dataclass
class Columns:
    """The columns that the user named, and what was taken from each file."""

    text: str | None = None
    id: str | None = None
    taken: dict[str, list[str]] = field(default_factory=dict)  # a choice in words -> the files
    textless: int = 0
    has_ids: bool = False
    keys: set[str] = field(default_factory=set)  # those that have a column of metadata
    gathered: bool = False

    @property
    def names(self) -> list[str]:
        """The names by which to know the header."""
        return [self.text or "text", *([self.id] if self.id else ID_NAMES)]

    @property
    def notes(self) -> list[str]:
        notes = [f"{some(names, 2)}: {choice}." for choice, names in self.taken.items()]
        if self.textless:
            notes.append(f"Rows without text, kept as empty documents: {self.textless:,}.")
        if self.gathered:
            notes.append(
                f"Past {_MOST_KEYS} different keys, new ones are kept together under {_OTHER_KEYS!r}."
            )
        return notes

    def from_rows(self, table: TableRows, prefix: str = "") -> Iterator[Document]:
        """A document for each row. Its other cells are its metadata."""
        header = [name.strip() for name in table.header]
        for name in (self.text or "text", self.id or "id"):
            find_column(header, [name], table.name)  # refuses two of that name
        keys = [
            name if name and name not in header[:place] else f"column {place + 1}"
            for place, name in enumerate(header)
        ]
        if self.text:
            need_column(keys, self.text, table.name)
        records = (dict(zip(keys, cells, strict=True)) for _, cells in table.rows)
        return self.from_records(records, table.name, prefix)

    def from_records(
        self, records: Iterable[Mapping[str, Any]], name: str, prefix: str = ""
    ) -> Iterator[Document]:
        """A document for each record. One without an id has its number, after the `prefix`."""
        records = iter(records)
        sample = list(itertools.islice(records, _SAMPLE))
        if not sample:
            return
        text, id = self._choose(sample, name)
        if any(_is_nested(record.get(text)) for record in sample):
            raise SemspaceError(
                f"{name}: {text!r} holds objects and not text; save one object for each document, "
                "as JSON Lines or as one list"
            )
        self.has_ids |= id is not None
        is_wiki = text == "text" and wiki.is_article(sample[0])
        is_beir = self.text is None and "_id" in sample[0] and "title" in sample[0] and text == "text"
        ids = f"the id from {id!r}" if id else "the row's number as the id"
        texts = "'title' with 'text'" if is_beir else repr(text)
        self.taken.setdefault(f"took the text from {texts} and {ids}", []).append(os.path.basename(name))
        uses = Counter(key for record in sample for key in record)
        self.keys.update(key for key, count in uses.items() if 2 * count > len(sample))
        for number, record in enumerate(itertools.chain(sample, records), 1):
            metadata = {key: _detail(value) for key, value in record.items() if key != text and key != id}
            if not self.keys.issuperset(metadata):
                self._admit(metadata)
            content = utf8(record[text] if text in record else _loosely(record, text))
            if is_wiki:
                content = wiki.paragraphs(content, metadata.get("title"))
            elif is_beir:
                content = b"\n\n".join(filter(None, [utf8(record.get("title")), content]))
            self.textless += not content
            yield Document((id and _detail(record.get(id))) or f"{prefix}{number}", content, metadata)

    def _admit(self, metadata: dict[str, str | None]) -> None:
        """Give new keys a column while there is room, and else gather them in one cell, as JSON."""
        new = [key for key in metadata if key not in self.keys]
        room = max(0, _MOST_KEYS - len(self.keys))
        self.keys.update(new[:room])
        if new[room:]:
            metadata[_OTHER_KEYS] = _detail({key: metadata.pop(key) for key in new[room:]})
            self.gathered = True

    def _choose(self, sample: list[Mapping[str, Any]], name: str) -> tuple[str, str | None]:
        """The text is the column named so, or else the one that holds the most words."""
        keys = list(dict.fromkeys(key for record in sample for key in record))
        usual = ID_NAMES if self.id is None else ()  # "" asks for the rows' numbers
        id_place = need_column(keys, self.id, name) if self.id else find_column(keys, usual, name)
        id = None if id_place is None else keys[id_place]
        place = need_column(keys, self.text, name) if self.text else find_column(keys, ["text"], name)
        if place is not None:
            return keys[place], id
        words = {key: _wordiness(record.get(key) for record in sample) for key in keys if key != id}
        if not words or max(words.values()) == (0, 0):
            raise SemspaceError(f"{name} has no column of text; name one of {some(keys, 40)} with --text")
        return max(words, key=words.__getitem__), id


def utf8(value: Any) -> bytes:
    """A text or a cell as a document's bytes. Missing is empty."""
    text = value if type(value) is str else cell_text(value)
    return unix_lines(text.removeprefix("\ufeff").encode(errors="replace"))


def _wordiness(values: Iterable[Any]) -> tuple[int, int]:
    """Letters in cells that are no address, and then letters in all."""
    texts = [cell_text(value)[:10_000] for value in values if isinstance(value, str | list)]
    letters = [sum(map(str.isalpha, text)) for text in texts]
    in_prose = [count for count, text in zip(letters, texts, strict=True) if " " in text or "/" not in text]
    return sum(in_prose), sum(letters)


def _is_nested(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _loosely(record: Mapping[str, Any], name: str) -> Any:
    return next((value for key, value in record.items() if fold(key) == fold(name)), None)


def _detail(value: Any) -> str | None:
    if type(value) is not str:
        value = json_bytes(value).decode() if isinstance(value, dict) else cell_text(value)
    return value.strip() or None
