"""Who may read a space, so that what replaces its files is no more open than they were."""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from operator import and_
from pathlib import Path

from .manifest import MANIFEST, named_files


@dataclass(frozen=True)
class Access:
    """A mode and its owners. With no mode, a new file gets what the system gives it."""

    mode: int | None = None
    user: int = -1
    group: int = -1

    def give(self, path: Path) -> None:
        if self.mode is None or sys.platform == "win32":
            return
        mode = self.mode
        try:
            os.chown(path, -1, self.group)
        except OSError:
            if path.stat().st_gid != self.group:  # another group gets no more than everyone has
                mode &= ~0o070 | mode << 3
        with suppress(OSError):  # some disks have no modes
            path.chmod(mode)
        with suppress(OSError):  # only an administrator can
            os.chown(path, self.user, -1)

    def create(self, path: Path) -> None:
        """An empty file to write, which others cannot open until `give` lets them."""
        path.touch(0o666 if self.mode is None else 0o600, exist_ok=False)


def _stem(name: str) -> str:
    """A file's name without its generation and extension."""
    return name.rsplit(".", 2)[0]


class Permissions:
    """Those of a folder and of the space in it, if any. Windows' files inherit their folder's instead."""

    def __init__(self, folder: Path) -> None:
        self._files: dict[str, os.stat_result] = {}
        self._folder: os.stat_result | None = None
        if sys.platform != "win32" and folder.is_dir():
            self._folder = folder.stat()
            for name in sorted({*named_files(folder), MANIFEST}):
                with suppress(OSError):
                    self._files[_stem(name)] = (folder / name).stat()

    def of_file(self, name: str) -> Access:
        """Those of the file that this one replaces. A new kind of file gets what all the others allow."""
        like = [self._files[_stem(name)]] if _stem(name) in self._files else list(self._files.values())
        if not like:
            return Access()
        return Access(reduce(and_, (each.st_mode for each in like), 0o777), like[0].st_uid, like[0].st_gid)

    def of_work_file(self) -> Access:
        """For a lock or a journal, which its owner must be able to write."""
        access = self.of_file("")
        return access if access.mode is None else Access(access.mode | 0o600, access.user, access.group)

    def of_work_folder(self) -> Access:
        """The space's folder's, less all who may not read every file."""
        if self._folder is None:
            return Access()
        mode, files = stat.S_IMODE(self._folder.st_mode) | stat.S_IRWXU, self.of_file("")
        if files.mode is not None:
            if not files.mode & stat.S_IRGRP or files.group != self._folder.st_gid:
                mode &= ~stat.S_IRWXG
            if not files.mode & stat.S_IROTH:
                mode &= ~stat.S_IRWXO
        return Access(mode, self._folder.st_uid, self._folder.st_gid)
