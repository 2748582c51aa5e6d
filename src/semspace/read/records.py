"""Documents from the rows of a table or the records of JSON Lines: which column is the text, which the id."""

import itertools
import os
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import SemspaceError, some, split_commas
from ..tables.table import json_bytes
from . import wiki
from .cells import cell_text, list_cell, plain
from .column_names import find_column, fold
from .decoding import unix_lines
from .document import OVERHEAD, RUN_SIZE, Run
from .regular_rows import RowBlock
from .rows import TableRows
from .sheets import need_column

ID_NAMES = ("id", "_id", "doc_id", "document_id", "docno")
SAMPLE = 30  # records from which the columns are chosen
_MOST_KEYS = 200  # past this, a rare key gets no column, which would take a cell for every document
_OTHER_KEYS = "other keys"


class _RecordBlock:
    """Many records with the same keys, by column."""

    def __init__(self, keys: list[str], block: RowBlock) -> None:
        self.columns, self._length = dict(zip(keys, block.columns, strict=True)), len(block.lines)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        rows = zip(*self.columns.values(), strict=True)
        return (dict(zip(self.columns, cells, strict=True)) for cells in rows)


Group = list[Mapping[str, Any]] | _RecordBlock


@dataclass
class Columns:
    """The columns that the user named, and what was taken from each file."""

    text: str | None = None
    id: str | None = None
    titles: bool = (
        False  # whether a title or a message's subject heads the text, where the user names no column
    )
    taken: dict[str, list[str]] = field(default_factory=dict)  # a choice in words -> the files
    textless: int = 0
    has_ids: bool = False
    keys: set[str] = field(default_factory=set)  # those that have a column of metadata
    gathered: bool = False
    headings: dict[str, None] = field(default_factory=dict)  # every column that was there to choose from

    @property
    def names(self) -> list[str]:
        """The names by which to know the header."""
        return [*split_commas(self.text or "text"), *([self.id] if self.id else ID_NAMES)]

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

    def from_rows(self, table: TableRows, prefix: str = "") -> Iterator[Run]:
        """A document for each row. Its other cells are its metadata."""
        header = [name.strip() for name in table.header]
        for name in (*self._named(header, table.name), self.id or "id"):
            find_column(header, [name], table.name)  # refuses two of that name
        keys = [
            name if name and name not in header[:place] else f"column {place + 1}"
            for place, name in enumerate(header)
        ]
        self.headings |= dict.fromkeys(keys)
        for name in self._named(keys, table.name) if self.text else ():
            need_column(keys, name, table.name)
        return self.from_records(_records(table, keys), table.name, prefix)

    def from_records(
        self, records: Iterable[Mapping[str, Any]], name: str, prefix: str = "", is_utf8: bool = False
    ) -> Iterator[Run]:
        """A document for each record. One without an id has its number, after the `prefix`.

        `is_utf8` says that any bytes among the values are known to be valid text.
        """
        records = iter(records)
        sample = list(itertools.islice(records, SAMPLE))
        if not sample:
            return
        texts, id = self._choose(sample, name)
        for text in texts:
            if any(_is_nested(record.get(text)) for record in sample):
                raise SemspaceError(
                    f"{name}: {text!r} holds objects and not text; save one object for each document, "
                    "as JSON Lines or as one list"
                )
        text = texts[-1]
        self.has_ids |= id is not None
        is_wiki = texts == ["text"] and wiki.is_article(sample[0])
        is_beir = self.text is None and "_id" in sample[0] and "title" in sample[0] and text == "text"
        title = None if is_wiki or is_beir else self._title(sample, text, id)
        if is_beir:
            texts = ["title", text]
        ids = f"the id from {id!r}" if id else "the row's number as the id"
        parts = " with ".join(map(repr, [title, text] if title else texts))
        self.taken.setdefault(f"took the text from {parts} and {ids}", []).append(os.path.basename(name))
        apart = {id, *(key for key in texts if len(texts) == 1 or fold(key) != "title")}
        uses = Counter(key for record in sample for key in record)
        self.keys.update(key for key, count in uses.items() if 2 * count > len(sample))
        count = 0
        for group in _groups(itertools.chain(sample, records), texts):
            metadata, contents = self._metadata(group, apart), _texts(group, text, is_utf8)
            if is_wiki:
                contents = list(map(wiki.paragraphs, contents, metadata.get("title", [None] * len(group))))
            elif title:
                contents = list(map(_titled, [utf8(record.get(title)) for record in group], contents))
            elif len(texts) > 1:
                columns = zip(*(_texts(group, key) for key in texts[:-1]), contents, strict=True)
                contents = [b"\n\n".join(filter(None, cells)) for cells in columns]
            self.textless += contents.count(b"")
            given = enumerate(_cells(group, id) if id else [None] * len(group), count + 1)
            yield Run([cell or f"{prefix}{number}" for number, cell in given], contents, metadata)
            count += len(group)

    def _metadata(self, records: Group, apart: set[str | None]) -> dict[str, list[str | None]]:
        """New keys get a column while there is room, and are else gathered in one cell, as JSON."""
        held = (
            records.columns if isinstance(records, _RecordBlock) else itertools.chain.from_iterable(records)
        )
        keys = [key for key in dict.fromkeys(held) if key not in apart]
        new = [key for key in keys if key not in self.keys]
        room = max(0, _MOST_KEYS - len(self.keys))
        self.keys.update(new[:room])
        metadata = {key: _cells(records, key) for key in keys if key in self.keys}
        if others := set(new[room:]):
            rest = ({key: metadata_cell(each[key]) for key in each if key in others} for each in records)
            metadata[_OTHER_KEYS] = [metadata_cell(cells or None) for cells in rest]
            self.gathered = True
        return metadata

    def _named(self, keys: list[str], name: str) -> list[str]:
        """The names of the text's columns. Commas part them, unless a column's own name holds them."""
        text = self.text or "text"
        if "," not in text or find_column(keys, [text], name) is not None:
            return [text]
        return list(dict.fromkeys(split_commas(text))) or [text]

    def _title(self, sample: list[Mapping[str, Any]], text: str, id: str | None) -> str | None:
        """The column that heads each text without being asked for."""
        if not self.titles or self.text:
            return None
        keys = {fold(str(key)): key for record in sample for key in record if key not in (text, id)}
        # Elsewhere a "subject" is a topic or a person who took part.
        is_message = fold(str(text)) == "body"
        return keys.get("title", keys.get("subject") if is_message else None)

    def _choose(self, sample: list[Mapping[str, Any]], name: str) -> tuple[list[str], str | None]:
        """The text is in the columns named, or the one called so, or else the one with the most words."""
        keys = list(dict.fromkeys(key for record in sample for key in record))
        self.headings |= dict.fromkeys(keys)
        usual = ID_NAMES if self.id is None else ()  # "" asks for the rows' numbers
        id_place = need_column(keys, self.id, name) if self.id else find_column(keys, usual, name)
        id = None if id_place is None else keys[id_place]
        if self.text:
            return [keys[need_column(keys, text, name)] for text in self._named(keys, name)], id
        if (place := find_column(keys, ["text"], name)) is not None:
            return [keys[place]], id
        words = {key: _wordiness(record.get(key) for record in sample) for key in keys if key != id}
        if not words or max(words.values()) == (0, 0):
            raise SemspaceError(f"{name} has no column of text; name one of {some(keys, 40)} with --text")
        return [max(words, key=words.__getitem__)], id


def _records(table: TableRows, keys: list[str]) -> Iterator[Any]:
    """A record for each row. After the first `SAMPLE` of them, many may come as one `_RecordBlock`."""
    for count, row in enumerate(table.rows):
        if not isinstance(row, RowBlock):
            yield dict(zip(keys, row[1], strict=True))
        elif count < SAMPLE:
            yield from _RecordBlock(keys, row)
        else:
            yield _RecordBlock(keys, row)


def _groups(records: Iterable[Any], texts: list[str]) -> Iterator[Group]:
    """The records, a few hundred at a time, or fewer if their `texts` are long."""
    group, size = list[Mapping[str, Any]](), 0
    for record in records:
        if type(record) is _RecordBlock:
            if group:
                yield group
            yield record
            group, size = [], 0
            continue
        group.append(record)
        for key in texts:
            text = record.get(key)
            size += len(text) + OVERHEAD if isinstance(text, (str, bytes)) else RUN_SIZE // SAMPLE
        if size > RUN_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _texts(records: Group, key: str, is_utf8: bool = False) -> list[bytes]:
    if isinstance(records, _RecordBlock) and key in records.columns:
        return list(map(utf8, records.columns[key]))
    values = [record[key] if key in record else _loosely(record, key) for record in records]
    return [
        unix_lines(value.removeprefix(BOM_UTF8)) if is_utf8 and type(value) is bytes else utf8(value)
        for value in values
    ]


def _cells(records: Group, key: str) -> list[str | None]:
    values = (
        records.columns[key] if isinstance(records, _RecordBlock) else [each.get(key) for each in records]
    )
    return [value.strip() or None if type(value) is str else metadata_cell(value) for value in values]


def utf8(value: Any) -> bytes:
    """A text or a cell as a document's bytes. Missing is empty."""
    text = value if type(value) is str else cell_text(value)
    return unix_lines(text.removeprefix("\ufeff").encode(errors="replace"))


def _titled(title: bytes, text: bytes) -> bytes:
    """A text under its title, unless it starts with it already."""
    if text.lstrip(b"# ").startswith(title):
        return text
    return b"\n\n".join(filter(None, [title, text]))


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


def metadata_cell(value: Any) -> str | None:
    """A value as metadata holds it: as text, with a list or an object as JSON."""
    if type(value) is int:
        return str(value)
    if type(value) is not str:
        value = plain(value)
        if isinstance(value, list | tuple) and not _is_nested(value):
            return list_cell(value)
        value = json_bytes(value).decode() if isinstance(value, dict | list) else cell_text(value)
    return value.strip() or None
