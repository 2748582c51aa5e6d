"""A table of metadata, joined to files or documents by the column that names them."""

from collections.abc import Iterable, Iterator
from itertools import compress, islice
from os.path import basename

import numpy as np

from ..errors import SemspaceError, some
from .catalogue import Catalogue, Cells
from .column_names import fold
from .file_names import EXTENSIONS, path_parts, stem, stems
from .records import ID_NAMES

FILE_NAMES = ("file", "filename", "path", "filepath")
KEY_NAMES = (*FILE_NAMES, *ID_NAMES)
_SHOWN = 8  # A note gives this many of the names that are unmatched.


def naming_column(table: Catalogue, names: Iterable[str], keys_only: bool = False) -> int | None:
    """The column that holds most of the names. Among equals, one headed "file" or the like is taken."""
    wanted, merits = stems(names), {}
    # Files that are named by numbers would also be found in a column of ratings or of row numbers.
    are_numbers = all(map(str.isdecimal, wanted))
    for place, shared in table.stems_held(wanted).items():
        if shared and ((is_key := _only_names(table, place)) or not keys_only):
            merits[place] = is_key and are_numbers, shared, is_key
    top = max(merits.values(), default=None)
    best = [place for place, merit in merits.items() if merit == top]
    is_tied = are_numbers and len(best) > 1 and not _only_names(table, best[0])
    if is_tied and any(len({cells[place] for place in best}) > 1 for cells in table.rows()):
        headings = " and ".join(repr(table.headings[place]) for place in best[:2])
        raise SemspaceError(f"{table.name}: both {headings} could name the files; head the right one 'file'")
    return best[0] if best else None


def names_files(table: Catalogue, labels: list[str]) -> bool:
    """Whether a table is about these files: half of its rows name one, or it lists half of them as files."""
    if (place := naming_column(table, labels)) is None:
        return False
    distinct = np.unique(np.fromiter(map(hash, table.column(place)), np.int64))
    if 2 * len(distinct) <= len(table):  # a corpus may give the source of each of its rows
        return False
    wanted = stems(labels)
    naming = sum(stem(path_parts(cell)[-1]) in wanted for cell in table.column(place))
    if 2 * naming >= len(table) and len(wanted) > 1:
        return True
    is_of_files = fold(table.headings[place]) in FILE_NAMES or _has_extensions(table, place)
    return is_of_files and 2 * table.stems_held(wanted)[place] >= len(wanted)


def _only_names(table: Catalogue, place: int) -> bool:
    """Whether a column is there to name things, and says nothing else."""
    return fold(table.headings[place]) in map(fold, KEY_NAMES) or _has_extensions(table, place)


def _has_extensions(table: Catalogue, place: int) -> bool:
    cells = islice(table.column(place), 20)
    return any("." + cell.lower().rpartition(".")[2] in EXTENSIONS for cell in cells if "." in cell)


def _key(parts: list[str]) -> str:
    """A path backwards from its name's stem, so that paths which end alike have keys that start alike."""
    return "/".join([stem(parts[-1]), *parts[-2::-1]])


class Join:
    """Finds the row of each file, and keeps count of what is unmatched on each side."""

    def __init__(self, table: Catalogue, column: int, by_id: bool = False) -> None:
        self.by_id, self._table, self._column = by_id, table, column
        self._places = _other_columns(table, column)
        self._is_spare = bytearray(len(table))  # whether a row has a name that nothing has matched
        self._deepest = 0  # the most folders that a row names
        table.index(self._keys())
        self.restart()

    def _keys(self) -> Iterator[tuple[str, int]]:
        for row, name in enumerate(self._table.column(self._column)):
            if name:
                parts, self._is_spare[row] = path_parts(name), True
                if folders := parts[:-1]:
                    self._table.add_folders(folders)
                    self._deepest = max(self._deepest, len(folders))
                yield _key(parts), row

    def restart(self) -> None:
        """Count the files afresh, as they are about to be read again."""
        self._last: tuple[str | None, dict[str, str | None]] = None, {}
        self._asked, self._described, self._bare = 0, 0, list[str]()

    def fields(self, label: str, path: str) -> dict[str, str | None]:
        """The metadata of the file with that label and full path. Calls for one file follow each other."""
        if label != self._last[0]:
            found = self._find(label, path)
            self._last = label, found or {}
            self._asked += 1
            self._described += found is not None
            if found is None and len(self._bare) < _SHOWN:
                self._bare.append(label)
        return self._last[1]

    def _find(self, label: str, path: str) -> dict[str, str | None] | None:
        parts = path_parts(path)
        if not (rows := next(filter(None, self._candidates(label, parts)), None)):
            return None
        if len(rows) > 1:
            rows = self._closest(rows, label, parts[-1])
        first, *others = rows
        values = self._values(rows[first])
        for other in others:
            if self._values(rows[other]) != values:
                lines = " and ".join(f"{self._table.row(row)[0]:,}" for row in (first, other))
                raise SemspaceError(
                    f"{self._table.name}, {self._table.unit}s {lines} both name {label} and differ; "
                    "keep one, or add their folders"
                )
        for row in rows:
            self._is_spare[row] = False
        return values

    def _candidates(self, label: str, path: list[str]) -> Iterator[dict[int, Cells]]:
        """Rows that end the file's path, from the longest; then rows that name folders which it has left."""
        for length in range(min(len(path), self._deepest + 1), 0, -1):
            yield self._table.with_key(_key(path[-length:]))
        if self._deepest:
            own = path_parts(label)
            if not any(map(self._table.has_folder, path[-len(own) - 1 : -len(own)])):
                yield self._table.under_key(_key(own))

    def _closest(self, rows: dict[int, Cells], label: str, name: str) -> dict[int, Cells]:
        """Of rows with the same stem, those with the extension too; and a.txt rather than A.txt."""
        names = {row: cells[self._column] or "" for row, cells in rows.items()}
        whole = [row for row in rows if path_parts(names[row])[-1] == name] or list(rows)
        return {row: rows[row] for row in [row for row in whole if names[row] == label] or whole}

    def _values(self, cells: Cells) -> dict[str, str | None]:
        return {name: cells[place] for name, place in self._places.items()}

    @property
    def columns(self) -> list[str]:
        """The names of the fields that it gives."""
        return list(self._places)

    @property
    def is_used(self) -> bool:
        return self._described > 0

    def notes(self, is_part: bool = False) -> list[str]:
        """`is_part` says that only some of the corpus was read, so rows may well be left over."""
        table, kind = self._table, "documents" if self.by_id else "files"
        name, described = basename(table.name), f"{self._described:,} of the {self._asked:,} {kind}"
        notes = [
            *table.notes,
            f"{name}: took metadata for {described}, by its column {table.headings[self._column]!r}.",
        ]
        if bare := self._asked - self._described:
            notes.append(f"{kind.capitalize()} with no row in {name}: {_first_of(self._bare, bare)}.")
        if (spare := self._is_spare.count(True)) and not is_part:
            rows = islice(compress(range(len(table)), self._is_spare), _SHOWN)
            names = [table.row(row)[1][self._column] for row in rows]
            notes.append(f"Rows of {name} that name none of the {kind} read: {_first_of(names, spare)}.")
        return notes


def _first_of(names: list[str] | Cells, count: int) -> str:
    return some(names, _SHOWN) + (f" and {count - len(names):,} more" if count > len(names) else "")


def names_nothing(table: Catalogue, names: Iterable[str]) -> SemspaceError:
    return SemspaceError(
        f"no column of {table.name} names the input's files; add one with names such as {some(names, 3)}"
    )


def _other_columns(table: Catalogue, key: int) -> dict[str, int]:
    """The place of each field. The column of names is left out, unless it says more, as "author" may."""
    only_names, places = _only_names(table, key), dict[str, int]()
    for number, (place, heading) in enumerate(table.headings.items(), 1):
        if place != key or not only_names:
            places[heading if heading and heading not in places else f"column {number}"] = place
    return places
