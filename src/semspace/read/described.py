"""A corpus as the user describes it: fetched if it is remote, given its metadata, and filtered.

This is a layer over the batches of `Reader`.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from .._runtime.progress import Progress, silent
from ..errors import SemspaceError, warn
from . import folders, joining
from .catalogue import Catalogue
from .column_names import fold
from .documents import Batch, Reader
from .filters import Where, parse_where
from .remote.addresses import Address, is_address
from .remote.fetching import fetch
from .selection import Selection
from .sidecars import find_in_archives, find_sidecar, is_table, read_catalogue, try_table
from .unread import FailedLate

T = TypeVar("T")
Fields = Mapping[str, str | None]


class _TableFound(Exception):
    """An archive turned out to hold a table of metadata, so the files before it must be read again."""


class DescribedReader(Reader):
    """`metadata` is a table that names the files, `pattern` reads their names, and `where` chooses documents.

    With `titles`, a table's column "title" heads its texts. `origins` say where remote inputs came from.
    """

    def __init__(
        self,
        source: Any,
        *,
        text: str | Sequence[str] | None = None,
        metadata: Any = None,
        pattern: str | None = None,
        where: Where = None,
        max_words: int | str | None = None,
        titles: bool = False,
        progress: Progress = silent,
        **options: Any,
    ) -> None:
        self.conditions = parse_where(where)
        self._selection = Selection(self.conditions)
        self._pattern = None
        if pattern:
            from .patterns import NamePattern

            self._pattern = NamePattern(pattern)
        is_declined = isinstance(metadata, str) and not metadata
        self._declined = "" if is_declined else None
        self._looks_for_table = not (is_declined or text)
        self.sheet: Catalogue | None = None
        if metadata is not None and not is_declined:
            self.sheet = read_catalogue(metadata, options.get("encoding"))
        self.needs_table, self.needs_pattern = self.sheet is not None, True  # to fit some file
        self.is_part = False  # whether the table also names files that the space holds already
        self.origins: list[str] = []
        self._join: joining.Join | None = None
        self._held: Mapping[str, Fields] = {}
        self._lost = ""  # the name of the table that gave them
        self._remarks: list[str] = []
        joined: Any = ",".join(map(str, text)) if isinstance(text, list | tuple) else text
        source, labels = self._fetched(source, max_words, progress)
        super().__init__(source, text=joined, **options)
        self._columns.titles = titles
        if self.listing and labels:
            self.listing.labels = labels
        if isinstance(metadata, str | os.PathLike) and not is_declined:
            self._leave_out(metadata)
        if self.listing and self._looks_for_table and (found := find_sidecar(self.listing, self.encoding)):
            self._leave_out(found.name)
            self._take(found)

    def _fetched(
        self, source: Any, max_words: int | str | None, progress: Progress
    ) -> tuple[Any, dict[str, str]]:
        """The source with local files for its addresses, and if it had any, a label for every file."""
        named = [Address(source)] if is_address(source) else source if isinstance(source, list) else []
        addresses = [each for each in named[:1000] if isinstance(each, Address)]
        if max_words is not None and all(address.scheme != "wikipedia" for address in addresses):
            raise SemspaceError(
                "--max-words has no effect without an input such as wikipedia:en; leave it out"
            )
        if not addresses:
            return source, {}
        local = [each for each in named if not isinstance(each, Address)]
        labels = folders.list_files(local).labels if local else {}
        taken, cached = set(labels.values()), list[Path]()
        for number, address in enumerate(dict.fromkeys(addresses), 1):
            fetched = fetch(address, progress, max_words)
            self.origins.append(fetched.origin)
            folder = "" if taken.isdisjoint(fetched.labels.values()) else f"{number}/"
            labels |= {path: folder + label for path, label in fetched.labels.items()}
            taken.update(labels.values())
            cached += map(Path, fetched.labels)
        return [*local, *cached], labels

    def _classify(self, source: Any) -> Any:
        """Addresses in a list were not named for download, and are not paths either, so they are texts."""
        if isinstance(source, list | tuple) and source and all(map(is_address, source)):
            warn("the addresses in the list are read as texts; to download one, give it by itself")
            return source
        return super()._classify(source)

    def _leave_out(self, table: str | os.PathLike[str]) -> None:
        """A table of metadata is not part of the corpus."""
        if self.listing is None or len(self.listing.labels) == 1 or not os.path.isfile(table):
            return
        for path in list(filter(is_table, self.listing.labels)):
            if os.path.samefile(path, table):
                del self.listing.labels[path]

    def _take(self, found: Catalogue) -> None:
        self._looks_for_table = False
        if self.sheet is None:
            self.sheet = found
        else:
            self._remarks.append(f"Passed over {os.path.basename(found.name)}, as --metadata names a table.")

    def recall(self, name: str, places: Iterable[Path], held: Mapping[str, Fields]) -> None:
        """Find the table that a space was built with. Without it, the documents `held` keep theirs."""
        if self.sheet is not None:
            return
        known = [*held, *(id.rpartition(":")[0] for id in held), *self._labels()]
        for place in dict.fromkeys(places):
            sheet = try_table(place / name, self.encoding) if (place / name).is_file() else None
            if sheet is not None and joining.naming_column(sheet, known) is not None:
                self.sheet = sheet
                self._leave_out(place / name)
                return
        self._held, self._lost = held, name

    @property
    def settings(self) -> dict[str, Any]:
        """The options as a space records them, so that `add` can read in the same way. None is left out."""
        return {
            "text": self._columns.text,
            "metadata": self.table_name,
            "pattern": self._pattern and self._pattern.pattern,
            "where": list(map(str, self.conditions)) or None,
        }

    @property
    def table_name(self) -> str | None:
        """The table of metadata, as a space records it."""
        return os.path.basename(self.sheet.name) if self.sheet is not None else self._lost or self._declined

    @property
    def filtered_files(self) -> set[str]:
        """The files that were read, and of which the filter left something out."""
        return self._selection.files

    @property
    def notes(self) -> list[str]:
        notes = [*self.origins, *super().notes, *self._remarks]
        if self._held and self.sheet is None:
            notes.append(
                f"The table of metadata ({self._lost}) was not found, so documents keep what they had and "
                "new ones get none; name it with --metadata."
            )
        if self._pattern:
            notes += self._pattern.notes
        if self._join:
            notes += self._join.notes(self.is_part)
        elif self.sheet is not None:
            notes.append(f"{self.table_name} names none of the input, which so gets no metadata from it.")
        return [*notes, *self._selection.notes] if self.conditions else notes

    def read_with(self, consume: Callable[[], T]) -> T:
        """The result of a function that iterates over this reader. It may have to be called again."""
        while True:
            with suppress(_TableFound, FailedLate):
                return consume()

    def __iter__(self) -> Iterator[Batch]:
        self._selection = Selection(self.conditions)
        if self._join:
            self._join.restart()
        listed = self.listing.labels if self.listing else {}
        paths = {label: path for path, label in listed.items()}
        unmatched: list[str] = []
        for batch in super().__iter__():
            if self._looks_for_table and any(map(is_table, set(batch.files) - paths.keys())):
                self._look_in_archives()
            if self.sheet is not None and self._join is None:
                self._join = self._start_join(self.sheet, batch)
                unmatched = unmatched or list(dict.fromkeys(batch.files if self.listing else batch.ids))
            if self._pattern or self._join or self._held:
                batch = self._describe(batch, paths)
            if self.conditions:
                batch = self._selection.choose(batch)
            if batch.texts:
                yield batch
        if self._pattern and self.needs_pattern:
            self._pattern.check()
        if self.sheet is not None and self.needs_table and not (self._join and self._join.is_used):
            raise joining.names_nothing(self.sheet, unmatched)
        self._selection.check()

    def _labels(self) -> list[str]:
        return list(self.listing.labels.values()) if self.listing else []

    def _look_in_archives(self) -> None:
        """A tar archive has no index, so its names are listed only once it is seen to hold a table."""
        self._looks_for_table = False
        if self.listing and (found := find_in_archives(self.listing, self.encoding)):
            label, sheet = found
            self.listing.left_out.add(label)
            self._take(sheet)
            raise _TableFound

    def _start_join(self, sheet: Catalogue, batch: Batch) -> joining.Join | None:
        """The table names the files or, failing that, the documents within them."""
        if (column := joining.naming_column(sheet, {*self._labels(), *batch.files})) is not None:
            return joining.Join(sheet, column)
        column = joining.naming_column(sheet, batch.ids, keys_only=self.numbered)
        return None if column is None else joining.Join(sheet, column, by_id=True)

    def _describe(self, batch: Batch, paths: Mapping[str, str]) -> Batch:
        """The table goes before the file's name, and that before what the file says of itself."""
        listed = self._join.columns if self._join else list(next(iter(self._held.values()), ()))

        @cache
        def spelled(name: str) -> str:
            """A table's "Date" and a file's own "date" are one field, under the table's name."""
            same = [column for column in listed if fold(column) == fold(name)]
            return same[0] if same and name not in same and same[0] not in batch.metadata else name

        @cache
        def full_path(file: str) -> str:
            return os.path.abspath(paths[file]).replace(os.sep, "/") if file in paths else file

        metadata = {spelled(name): cells for name, cells in batch.metadata.items()}
        for place, (id, file) in enumerate(zip(batch.ids, batch.files, strict=True)):
            path = full_path(file)
            layers = [self._held.get(id, {})] if self.sheet is None else []
            if self._pattern and file:
                layers.append(self._pattern.fields(file, path))
            if self._join:
                layers.append(
                    self._join.fields(id, id) if self._join.by_id else self._join.fields(file, path)
                )
            for fields in layers:
                for given, value in fields.items():
                    if (name := spelled(given)) not in metadata:
                        metadata[name] = [None] * len(batch.ids)
                    if value is not None:
                        metadata[name][place] = value
        return batch._replace(metadata=metadata)
