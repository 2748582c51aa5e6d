"""The one way that a result reaches a file: written beside its target, then renamed over it.

A file is replaced only if it is empty or is just as semspace wrote it, unless the caller forces it.
"""

import os
import platform
import re
import shutil
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._runtime.store import belongs_to_space
from ..errors import SemspaceError
from . import ledger

PathLike = str | os.PathLike[str]

_DRAFT = re.compile(r"\.semspace-draft-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}-.+")
_ABANDONED_SECONDS = 24 * 3600  # A draft whose writer cannot be looked up counts as abandoned at this age.


def check_target(path: PathLike, inputs: Iterable[object] = (), *, force: bool = False) -> None:
    """Refuse a path that cannot be written, or whose file would be lost. Call it before long work.

    Even `force` does not allow one of the `inputs` (those that are paths), or a part of a saved space.
    """
    target = Path(path)
    with suppress(FileNotFoundError, NotADirectoryError):
        target.stat()  # raises for a circle of links, which `exists` would pass over
    if target.is_dir():
        raise SemspaceError(f"{path} is a folder; give the name of a file to write")
    if not target.parent.is_dir():
        raise SemspaceError(f"cannot write {path}: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise SemspaceError(f"cannot write {path}: the folder is read-only; choose another")
    if not target.exists():
        return
    if belongs_to_space(target.resolve()):
        raise SemspaceError(f"{path} is part of a saved space, and is never overwritten; choose another name")
    if not target.is_file():
        raise SemspaceError(f"{path} is not an ordinary file; give the name of a file to write")
    for source in inputs:
        if not isinstance(source, str | os.PathLike) or not os.path.exists(source):
            continue
        if target.samefile(source) or Path(source).resolve() in target.resolve().parents:
            raise SemspaceError(f"{path} is an input, and is never overwritten; choose another name")
    if not force and (reason := _reason_to_keep(target)):
        raise SemspaceError(f"{path} {reason}; choose another name, or give --force to replace it")


def _reason_to_keep(file: Path) -> str | None:
    status = file.stat()
    if not (status.st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        return "is read-only"
    if status.st_size == 0:
        return None
    if (written := ledger.recorded_digest(file)) is None:
        return "exists, and semspace has no record of writing it"
    return None if written == ledger.content_digest(file) else "has changed since semspace wrote it"


@contextmanager
def replacing(path: PathLike, *, force: bool = False) -> Iterator[Path]:
    """A temporary file with the same ending, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    before = _version(target)
    check_target(path, force=force)
    _clear_abandoned_drafts(target.parent)
    name = f".semspace-draft-{_machine()}-{os.getpid()}-{os.urandom(4).hex()}-{target.name[-40:]}"
    draft = target.with_name(name)
    try:
        draft.touch(mode=0o600 if before else 0o666, exist_ok=False)
        yield draft
        digest = ledger.content_digest(draft)
        if _version(target) != before:  # someone saved it while the draft was being written
            check_target(path, force=force)
        _put_in_place(draft, target)
        ledger.record(target, digest)
    except OSError as error:
        raise SemspaceError(f"cannot write {path}: {_cause(error)}; nothing was changed") from error
    except UnicodeEncodeError as error:
        raise SemspaceError(f"cannot write {path}: {error.reason}; give the text as UTF-8") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _version(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode


def _put_in_place(draft: Path, target: Path) -> None:
    """A file that is replaced keeps its owner, group and permissions, as far as the system allows."""
    if not target.exists():
        draft.replace(target)
        return
    old = target.stat()
    if os.name == "nt":  # Its one permission is the read-only flag, which also forbids replacing the file.
        target.chmod(stat.S_IWRITE)
        try:
            draft.replace(target)
        finally:
            target.chmod(old.st_mode)
        return
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.chown(draft, owner, group)
    with suppress(OSError):  # Some drives have no permissions.
        shutil.copystat(target, draft)
        os.utime(draft)
    draft.replace(target)


def _cause(error: OSError) -> str:
    if os.name == "nt" and isinstance(error, PermissionError):
        return "it is open in another program, or you may not change it"
    return error.strerror or str(error)


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _clear_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts that killed writers left there."""
    with suppress(OSError):
        for found in filter(None, map(_DRAFT.fullmatch, os.listdir(folder))):
            from psutil import pid_exists

            with suppress(OSError):
                draft = folder / found[0]
                has_ended = found["machine"] == _machine() and not pid_exists(int(found["process"]))
                if has_ended or time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    draft.unlink()
