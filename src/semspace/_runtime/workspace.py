"""The folder that a build works in, and what lets a stopped build go on from there."""

import errno
import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import Outage, SemspaceError, warn
from ..version import __version__
from .job import Job
from .memory import format_size
from .store import LOCK

DISK_PER_BYTE = 3  # the least that a space takes: its text, tokens and counts


def job_key(settings: object, inputs: object, others: Iterable[Path]) -> str:
    """Differs when the version does, the settings, the `inputs`' sizes and times, or those of `others`."""
    states = [(file, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in others]
    return hashlib.sha256(repr((__version__, settings, Path.cwd(), inputs, states)).encode()).hexdigest()[:16]


def _clear(folder: Path, key: str | None) -> bool:
    """Delete all but the finished stages of the job `key`. True if another job's stages went."""
    stale = [path for path in folder.iterdir() if path.name != LOCK and not path.name.startswith(f"{key}.")]
    stages = [path for path in stale if path.is_dir()]
    for path in stale:
        shutil.rmtree(path) if path in stages else path.unlink()
    return bool(stages)


@contextmanager
def workspace(job: Job, folder: Path, size: int | None) -> Iterator[None]:
    """Give the job a scratch folder for `size` bytes of text, and delete it afterwards.

    The folder outlasts only an interrupted build that has finished a stage, or a killed one.
    """
    lock, resumable = FileLock(folder / LOCK), False
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise SemspaceError(f"another build is using {folder}; wait for it, or choose another -o") from None
    except OSError as error:
        raise SemspaceError(
            f"cannot write in {folder.parent}: {error.strerror}; choose another -o"
        ) from error
    try:
        if _clear(folder, job.key):
            warn("The input or settings changed since a stopped build, so this one began afresh.")
        if (free := shutil.disk_usage(folder).free) < (needed := DISK_PER_BYTE * (size or 0)):
            raise SemspaceError(
                f"this build needs at least {format_size(needed)} of disk in {folder.parent}, which has "
                f"{format_size(free)}; free some room or choose another -o"
            )
        job.scratch.folder = folder
        yield
    except (KeyboardInterrupt, Outage):
        resumable = any(folder.glob(f"{job.key}.*"))
        raise
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SemspaceError(
            f"the disk is full in {folder.parent} ({error.strerror}); free some room or choose another -o"
        ) from error
    finally:
        if not resumable:
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
