"""The files in zip and tar archives. They are read as a folder's are, and nothing is written to disk."""

import io
import itertools
import os
import stat
import tarfile
from collections.abc import Iterator
from functools import partial
from zipfile import ZipInfo

from ..errors import SemspaceError
from . import files, folders
from .document import Entry
from .formats import ARCHIVES, READABLE, ReadingPass

MAX_DEPTH = 3  # archives within archives
HELD = 4 << 20  # bytes; a larger member is streamed
WINDOW = 32 << 20  # bytes of a tar archive that are chosen from and put in order together
_HEADER = 512  # bytes that a member counts for beside its content


class Unpacking:
    """One archive on disk, with any that it holds. Together they may unpack only so far."""

    def __init__(self, archive: Entry, reading: ReadingPass) -> None:
        self._archive, self._reading = archive, reading
        self._name = files.name_of(archive.file)
        packed = os.path.getsize(self._name) if os.path.isfile(self._name) else 0
        self._left = max(files.FREE_EXPANSION, files.MAX_EXPANSION * packed)

    def entries(self, is_alone: bool) -> Iterator[Entry]:
        """A member's label is its path, after the archive's own label unless that is all the input."""
        return self._entries(self._archive, "" if is_alone else self._archive.label + "/", 1)

    def _entries(self, archive: Entry, folder: str, depth: int) -> Iterator[Entry]:
        """An archive that fails is one unread file."""
        name, others = files.name_of(archive.file), list[str]()
        members = self._zip_members if archive.suffix == ".zip" else self._tar_members
        found = members(archive, folder, others)
        try:
            self._reading.unread.refuse_known(archive.label)
            if depth > MAX_DEPTH:
                raise SemspaceError(f"{name} lies within {MAX_DEPTH} archives, which is the limit; unpack it")
            failures = len(self._reading.unread.causes)
            first = next(found, None)
            if first is None and depth == 1 and not folder and failures == len(self._reading.unread.causes):
                raise folders.nothing_to_read(name, others)
        except SemspaceError as error:
            self._fail(archive.label, name, error)
            return
        try:
            for member in itertools.chain([first] if first else [], found):
                if member.suffix in ARCHIVES:
                    yield from self._entries(member, member.label + "/", depth + 1)
                else:
                    yield member
        except SemspaceError as error:
            if not folder:  # it is all the input
                raise
            self._fail(archive.label, name, error)
            self._reading.unread.late[archive.label] = error
        self._reading.passed_over += others

    def _fail(self, label: str, name: str, error: SemspaceError) -> None:
        if self._left < 0 and name != self._name:
            raise error
        self._reading.unread.files += 1
        self._reading.unread.add(label, name, error)

    def _charged(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self._left -= len(block)
            if self._left < 0:
                raise files.bomb(self._name)
            yield block

    def _member(self, blocks: Iterator[bytes], name: str, label: str) -> Entry:
        """A small member is held in memory, so that it can wait for its turn."""
        blocks, held, size = self._charged(files.unpacked(blocks, name)), [], 0
        entry = partial(Entry, label=label, prefix=f"{label}:", suffix=files.suffix_of(name))
        for block in blocks:
            held.append(block)
            size += len(block)
            if size > HELD:
                return entry(files.Upload(name, b""), blocks=itertools.chain(held, blocks))
        return entry(files.Upload(name, b"".join(held)))

    def _zip_members(self, archive: Entry, folder: str, others: list[str]) -> Iterator[Entry]:
        name = files.name_of(archive.file)
        if isinstance(archive.file, files.Upload) or not name.lower().endswith(".zip"):
            blocks = archive.blocks or files.byte_blocks(archive.file)
            opened = files.open_zip(io.BytesIO(b"".join(files.limited(blocks, name))), name)
        else:
            opened = files.open_zip(name, name)
        with opened:
            members: dict[str, ZipInfo] = {}
            for member in opened.infolist():
                is_link = stat.S_ISLNK(member.external_attr >> 16)
                if not member.is_dir() and (path := _visible(_zip_name(member), is_link, folder, others)):
                    members[path] = member
            left_out = folders.unwanted(list(members), set())
            others += [folder + path for path in left_out]
            wanted = sorted(members.keys() - left_out, key=_order)
            if sum(members[path].file_size for path in wanted) > self._left:
                raise files.bomb(name)
            if wanted and all(members[path].flag_bits & 1 for path in wanted):
                raise files.locked(name)
            for path in wanted:
                inner = f"{name}/{path}"
                try:
                    yield self._member(
                        files.member_blocks(opened, members[path], inner), inner, folder + path
                    )
                except SemspaceError as error:
                    self._fail(folder + path, inner, error)

    def _tar_members(self, archive: Entry, folder: str, others: list[str]) -> Iterator[Entry]:
        """The archive is read once, from start to end, so the members are in order only within a window."""
        name, seen = files.name_of(archive.file), set[str]()
        window: dict[str, Entry] = {}
        size = 0

        def emptied() -> Iterator[Entry]:
            left_out = folders.unwanted(list(window), seen)
            others.extend(folder + path for path in left_out)
            for path in sorted(window.keys() - left_out, key=_order):
                yield window.pop(path)
            window.clear()

        for member, blocks in _tar_stream(archive.blocks or files.byte_blocks(archive.file), name):
            is_link = not member.isfile() or member.issparse()
            if member.isdir() or not (path := _visible(member.name, is_link, folder, others)):
                continue
            if (suffix := files.suffix_of(path)) and suffix not in READABLE:
                others.append(folder + path)
                continue
            try:
                window[path] = entry = self._member(blocks, f"{name}/{path}", folder + path)
            except SemspaceError as error:
                self._fail(folder + path, f"{name}/{path}", error)
                continue
            size += _HEADER + (len(entry.file.data) if isinstance(entry.file, files.Upload) else 0)
            if entry.blocks or size > WINDOW:
                yield from emptied()
                size = 0
        yield from emptied()


def _tar_stream(blocks: Iterator[bytes], name: str) -> Iterator[tuple[tarfile.TarInfo, Iterator[bytes]]]:
    """Each member, with blocks that can be read until the next is asked for."""

    def damaged(cause: object) -> SemspaceError:
        return SemspaceError(f"{name} is damaged or cut short ({cause}); copy it again")

    def content(member: tarfile.TarInfo) -> Iterator[bytes]:
        try:
            if stream := archive.extractfile(member):
                yield from iter(partial(stream.read, files.BLOCK), b"")
        except tarfile.TarError as error:
            raise damaged(error) from None

    try:
        with tarfile.open(fileobj=files.BlockStream(blocks), mode="r|", encoding="utf-8") as archive:
            while member := archive.next():
                yield member, content(member)
                archive.members.clear()  # type: ignore[attr-defined]
            # tarfile takes a broken or missing header for the end. The true end is blocks of zeros.
            rest = iter(partial(archive.fileobj.read, files.BLOCK), b"")
            if {block.count(0) == len(block) for block in rest} != {True}:
                raise damaged("its end is not where it should be")
    except (tarfile.TarError, RecursionError) as error:
        raise damaged(error) from None


def _zip_name(member: ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without setting the flag that says so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _visible(name: str, is_link: bool, folder: str, others: list[str]) -> str | None:
    """The path of a member within its archive. None for a hidden file, and for a link, which may lead out."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    path = "/".join(parts).encode(errors="backslashreplace").decode()
    is_hidden = any(part.startswith(folders.HIDDEN) for part in parts)
    if not (is_hidden or is_link):
        return path
    if not any(part.startswith(folders.MAC_LITTER) for part in parts):
        others.append(f"{folder}{path} ({'hidden' if is_hidden else 'a link'})")
    return None


def _order(path: str) -> list[str]:
    return path.split("/")
