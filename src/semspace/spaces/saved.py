"""What every space is at bottom: a manifest and arrays, which may lie in a folder."""

import os
import threading
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._runtime import store
from .._runtime.checksums import MappedArray, SavedArray
from .._runtime.compression import FRAME, PANEL, CompressedArray
from .._runtime.disk import Stored
from .._runtime.manifest import read_bytes, revision
from ..corpus.corpus import Corpus
from ..errors import SemspaceError
from ..steps.sparse import Sparse

if TYPE_CHECKING:
    from ..tables.table import Table

_LABELS = ("words", "terms", "analyser", "patterns.names", "thesaurus")  # format 1's JSON, beside the corpus
# These shrink to a fraction, and either decompress at once or serve only long analyses.
_READ_WHOLE = (
    "frequencies",
    "corpus.documents",
    "corpus.frequencies",
    "corpus.punctuation",
    "corpus.rare_counts",
)


class SavedSpace:
    """`path` is the folder that the space was loaded from, in full, or None for one that is only in memory.

    A copy or a pickle is detached: it has no `path`, so changing it never changes the folder.
    """

    # The arrays that are saved compressed, and the bytes in a frame of each.
    FRAMES: Mapping[str, int] = {"corpus.text": FRAME, "corpus.cells": FRAME} | dict.fromkeys(
        _READ_WHOLE, PANEL
    )

    def __init__(
        self, manifest: Mapping[str, Any], arrays: Mapping[str, Stored], path: Path | None = None
    ) -> None:
        self.manifest, self.arrays = dict(manifest), dict(arrays)
        self.path = None if path is None else Path(path).resolve()
        self.lock = threading.RLock()  # held by the one thread that changes or saves this object
        self.derived: dict[str, Any] = {}  # what analyses keep for their next call, until the space changes

    def become(self, manifest: Mapping[str, Any], arrays: Mapping[str, Stored]) -> None:
        """Take on new contents in one step, and forget all that was worked out from the old."""
        self.__dict__ = vars(type(self)(manifest, arrays, self.path)) | {"lock": self.lock}

    def __copy__(self) -> "SavedSpace":
        with self.lock:
            return type(self)(deepcopy(self.manifest), self.arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            return type(self), (self.manifest, {name: np.asarray(each) for name, each in self.arrays.items()})

    def array(self, name: str, length: int | None = None) -> np.ndarray:
        """A saved array, checked to be there, to have that length and to be as it was saved."""
        return np.asarray(self.stored(name, length))

    def stored(self, name: str, length: int | None = None) -> Any:
        """`array` for reading a few rows of a large one: indexing it checks just those."""
        rest = self.arrays[name].shape[1:] if name in self.arrays else ()
        array = store.shaped(self.arrays, name, length, *rest, path=self.path or "the space")
        return array if isinstance(array, MappedArray | CompressedArray) else np.asarray(array)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a folder that `semspace.load` opens. It replaces a space, and never anything else.

        Parameters
        ----------
        path
            The folder.
        force
            Replace the folder that this space came from even if it has changed since, losing those changes.

        Examples
        --------
        >>> semspace.build(["a red ship", "a red nurse"], dims=2, min_count=1).save("red.space")
        >>> len(semspace.load("red.space"))
        4
        """
        target = Path(path)
        store.check_target(target)
        check_format_1(self.arrays)
        with self.lock:
            if self.path is None or not (
                self.path.exists() and target.exists() and target.samefile(self.path)
            ):
                store.write(target, self.manifest, self.arrays, frames=self.FRAMES)
                return
            with store.writing(target):
                if not force and self._is_stale(target):
                    raise SemspaceError(
                        f"{target} has changed since this space was loaded, and saving would undo that; "
                        "load it again, save to another path, or use --force"
                    )
                store.write(target, self.manifest, self.arrays, frames=self.FRAMES)
                self.become(*store.read(target))

    def refresh(self) -> bool:
        """Take on what another writer has changed in the space's folder. Checking costs one small read.

        Returns
        -------
        bool
            Whether anything had changed.

        Examples
        --------
        >>> writer = semspace.build({"a": "a red ship"}, model="search", output="ships.space")
        >>> reader = semspace.load("ships.space")
        >>> writer.add({"b": "a blue ship"})["added"]
        [1]
        >>> reader.refresh(), reader.refresh(), reader.search("blue")[0].id
        (True, False, 'b')
        """
        with self.lock:
            if (latest := self.latest()) is self:
                return False
            self.become(latest.manifest, latest.arrays)
            return True

    def latest(self) -> Self:
        """`refresh` for a space that threads share: it leaves this one as it is, for questions under way.

        Returns
        -------
        Space
            This space, or the folder's present one if another writer has changed it.

        Examples
        --------
        >>> space = semspace.build({"a": "a red ship"}, model="search", output="ships.space")
        >>> space.latest() is space
        True
        """
        if self.path is None or not self._is_stale(self.path):
            return self
        return self.reopened(self.path)

    def reopened(self, folder: Path, mapped: bool = True) -> Self:
        """The space as its folder now has it."""
        manifest, arrays = store.read(folder, mapped=mapped)
        if manifest["model"] != self.manifest["model"]:
            raise SemspaceError(f"{folder} is no longer a {self.manifest['model']} space; load it again")
        return type(self)(manifest, arrays, folder)

    def _is_stale(self, folder: Path) -> bool:
        loaded = {file.revision for file in map(store.saved_file, self.arrays.values()) if file}
        return bool(text := read_bytes(folder)) and loaded != {revision(text)}

    def verify(self) -> "Table":
        """Check every byte of the space's folder against the checksums that were saved with it.

        A space saved by semspace 0.1 has none. Its sizes, labels and indices are checked, and a note says so.

        Returns
        -------
        Table
            One row: the `files` and `bytes` of the space, and whether it has `checksums`.

        Raises
        ------
        SemspaceError
            If the space is damaged. The message names the file.

        Examples
        --------
        >>> space = semspace.build(["a red ship", "a red nurse"], dims=2, min_count=1, output="red.space")
        >>> space.verify()["checksums"]
        [True]
        """
        from ..tables.table import Table

        if self.path is None:
            raise SemspaceError("this space is only in memory; verify the one that semspace.load() gives")
        files, size, has_checksums = store.verify(self.path)
        note = f"All {files} files are as they were saved."
        if not has_checksums:
            check_format_1(store.read(self.path)[1])
            note = (
                "This space was saved in format 1, which has no checksums. Its files have the right sizes "
                "and headers, its labels can be read, and its corpus and matrix indices are in range. "
                "A changed number or letter would not show; build it again to get checksums."
            )
        return Table({"files": [files], "bytes": [size], "checksums": [has_checksums]}, notes=[note])


def check_format_1(arrays: store.Arrays) -> None:
    """All that can be checked of the arrays that were saved without checksums."""
    for name, array in arrays.items():
        if not isinstance(array, SavedArray) or array.file.checksums is not None:
            continue
        group = store.unnest(name.rpartition(".")[0], arrays)
        if name in _LABELS:
            store.unpack(array)
        elif name.endswith(".indptr"):
            Sparse.from_arrays(group)
        elif name.endswith("corpus.tokens"):
            Corpus.from_arrays(group)
