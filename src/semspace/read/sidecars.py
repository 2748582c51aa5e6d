"""A lone table among a corpus's files that names them, and so is their metadata and not more text."""

import os
from collections.abc import Iterator
from typing import Any

from ..errors import SemspaceError, collected_warnings
from . import files
from .catalogue import Catalogue
from .contents import listed_entries
from .document import Entry
from .folders import Listing
from .formats import ARCHIVES, RECORDS, TABLES, ReadingPass
from .joining import KEY_NAMES, names_files
from .records import Columns
from .sheets import table_rows

# A larger table is a corpus, unless it is named as the metadata.
MOST_BYTES, _FREE_BYTES, _BYTES_PER_FILE = 64 << 20, 4 << 20, 16 << 10
_MOST_CELLS = 20_000_000


def is_table(name: str) -> bool:
    return files.suffix_of(name) in (*TABLES, *RECORDS)


def _is_within(path: str, most: int) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) <= most


def _entries(listing: Listing, encoding: str | None) -> Iterator[Entry]:
    return listed_entries(listing, ReadingPass(Columns(), encoding, set()))


def read_catalogue(source: Any, encoding: str | None, most_cells: int | None = None) -> Catalogue:
    return Catalogue(table_rows(source, KEY_NAMES, encoding), most_cells)


def try_table(file: files.File, encoding: str | None, most_cells: int | None = None) -> Catalogue | None:
    """None if it is too large or no table. Whoever reads it as text will say what is wrong."""
    try:
        with collected_warnings() as warnings:
            table = read_catalogue(file, encoding, most_cells)
    except SemspaceError:
        return None
    table.notes += [f"{warning}." for warning in warnings]
    return table


def _describing(file: files.File, labels: list[str], encoding: str | None) -> Catalogue | None:
    table = try_table(file, encoding, _MOST_CELLS)
    return table if table is not None and names_files(table, labels) else None


def find_sidecar(listing: Listing, encoding: str | None) -> Catalogue | None:
    """Among files on disk. Of several tables, one called metadata is tried. It may name archives' members."""
    labels = listing.labels
    tables = [path for path in labels if not path.endswith(".txt") and is_table(path)]
    if len(tables) > 1:
        tables = [path for path in tables if os.path.basename(path).lower().startswith("metadata")]
    if len(tables) != 1 or len(labels) == 1 or not _is_within(tables[0], MOST_BYTES):
        return None
    others = [label for path, label in labels.items() if path != tables[0]]
    if not listing.has_pipes and any(files.suffix_of(label) in ARCHIVES for label in others):
        others = [entry.label for entry in _entries(listing, encoding) if entry.file != tables[0]]
    is_small = _is_within(tables[0], _FREE_BYTES + _BYTES_PER_FILE * (len(others) + 1))
    return _describing(tables[0], others, encoding) if is_small else None


def find_in_archives(listing: Listing, encoding: str | None) -> tuple[str, Catalogue] | None:
    """The table's label and its cells. This unpacks the archives, as far as a second table."""
    table, others = None, []
    for entry in _entries(listing, encoding):
        if not is_table(entry.label):
            others.append(entry.label)
        elif table is not None or not isinstance(entry.file, files.Upload):
            return None
        elif entry.blocks is None:
            table = entry.label, entry.file
        else:
            data = bytearray()
            for block in entry.blocks:
                data += block
                if len(data) > MOST_BYTES:
                    return None
            table = entry.label, files.Upload(entry.file.name, bytes(data))
    if table is None or not others or (found := _describing(table[1], others, encoding)) is None:
        return None
    return table[0], found
