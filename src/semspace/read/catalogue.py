"""A table of metadata, kept in a temporary database so that it may be larger than memory."""

import hashlib
import weakref
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import orjson

from ..errors import SemspaceError
from .cells import ABSENT
from .file_names import stems
from .records import metadata_cell
from .rows import TableRows
from .sheets import column_blocks

Cells = list[str | None]
_CACHE_KILOBYTES = 32_000
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -{_CACHE_KILOBYTES};
CREATE TABLE records (row INTEGER PRIMARY KEY, line INTEGER, cells BLOB);
CREATE TABLE stems (place INTEGER, hashes BLOB);
CREATE TABLE names (key TEXT, row INTEGER);
CREATE TABLE folders (name TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_NAMED = "SELECT row, cells FROM names JOIN records USING (row) WHERE "


def _cells(values: Iterable[Any]) -> Cells:
    return [None if value is ABSENT else metadata_cell(value) for value in values]


class Catalogue:
    """Its cells are as metadata holds them: text, or None. Rows are numbered from 0.

    SQLite writes to a file only what outgrows its cache, and the system deletes that file with the process.
    """

    def __init__(self, table: TableRows, most_cells: int | None = None) -> None:
        import sqlite3

        self.name, self.unit, self.notes = table.name, table.unit, table.notes
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.executescript(_SCHEMA)
        self._length, self._digest = 0, hashlib.sha256(orjson.dumps(table.header))
        filled = {place for place, name in enumerate(table.header) if name.strip()}
        for lines, values in column_blocks(table, most_cells):
            columns = list(map(_cells, values))
            filled.update(place for place, cells in enumerate(columns) if any(cells))
            self._append(lines, columns)
        names = table.header if table.has_header else [f"column {n + 1}" for n in range(len(table.header))]
        self.headings = {place: names[place].strip() for place in sorted(filled)}  # by each column's place

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        """It differs when a cell does, so a stopped build can tell whether it has the same table."""
        return f"<Catalogue {self.name}: {self._digest.hexdigest()}>"

    @contextmanager
    def _writing(self) -> Iterator[Any]:
        try:
            with self._database:
                yield self._database
        except self._database.OperationalError as error:
            raise SemspaceError(
                f"cannot keep {self.name} in a temporary file ({error}); free some room, or name another "
                "folder in the environment variable TMPDIR"
            ) from error

    def _append(self, lines: Sequence[int], columns: list[Cells]) -> None:
        # orjson leaves kilobytes spare in each record, so they are made one at a time.
        records = map(orjson.dumps, zip(*columns, strict=True))
        rows = range(self._length, self._length + len(lines))
        hashes = (np.fromiter(map(hash, stems(cells)), np.int64).tobytes() for cells in columns)
        with self._writing() as database:
            database.executemany(
                "INSERT INTO records VALUES (?, ?, ?)", zip(rows, lines, records, strict=False)
            )
            database.executemany("INSERT INTO stems VALUES (?, ?)", enumerate(hashes))
        self._digest.update(orjson.dumps(columns))
        self._length += len(lines)

    def rows(self) -> Iterator[Cells]:
        return (orjson.loads(cells) for (cells,) in self._database.execute("SELECT cells FROM records"))

    def column(self, place: int) -> Iterator[str]:
        """Missing is ""."""
        return (cells[place] or "" for cells in self.rows())

    def row(self, row: int) -> tuple[int, Cells]:
        """Its line in the file, and its cells."""
        [(line, cells)] = self._database.execute("SELECT line, cells FROM records WHERE row = ?", (row,))
        return line, orjson.loads(cells)

    def stems_held(self, wanted: Collection[str]) -> dict[int, int]:
        """For each column, how many of those stems its cells have."""
        hashes, held = set(map(hash, wanted)), {place: set[int]() for place in self.headings}
        for place, found in self._database.execute("SELECT place, hashes FROM stems") if wanted else ():
            if found:
                held[place] |= hashes.intersection(np.frombuffer(found, np.int64).tolist())
        return {place: len(found) for place, found in held.items()}

    def index(self, keys: Iterable[tuple[str, int]]) -> None:
        """Let rows be found by those keys. This is done once."""
        with self._writing() as database:
            database.executemany("INSERT INTO names VALUES (?, ?)", keys)
            database.execute("CREATE INDEX by_key ON names (key, row)")

    def add_folders(self, names: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO folders VALUES (?)", zip(names))

    def has_folder(self, name: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM folders WHERE name = ?", (name,)).fetchall())

    def with_key(self, key: str) -> dict[int, Cells]:
        found = self._database.execute(_NAMED + "key = ?", (key,))
        return {row: orjson.loads(cells) for row, cells in found}

    def under_key(self, key: str) -> dict[int, Cells]:
        """The rows whose keys start with that one and a slash, after which "0" is the next character."""
        found = self._database.execute(_NAMED + "key > ? AND key < ? ORDER BY row", (key + "/", key + "0"))
        return {row: orjson.loads(cells) for row, cells in found}
