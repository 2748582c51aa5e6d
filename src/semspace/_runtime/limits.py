"""The memory and processor limits that Slurm, systemd and containers set through Linux's control groups."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path, PurePosixPath

ROOT = Path("/")


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""


@cache
def _groups(controller: str, root: Path) -> tuple[Path, ...]:
    """The folders of this process's group and of those above it, since the limit of any of them binds.

    Version 1 has a tree for each controller. Version 2 has one tree, whose controller's name is empty.
    """
    own: dict[str, PurePosixPath] = {}
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, names, group = line.split(":", 2)
        own |= dict.fromkeys(names.split(","), PurePosixPath(group))
    folders = []
    for line in _text(root / "proc/self/mountinfo").splitlines():
        mount, _, filesystem = (part.split() for part in line.partition(" - "))
        if filesystem[:1] == ["cgroup2"]:
            path = own.get("")
        elif filesystem[:1] == ["cgroup"] and controller in filesystem[-1].split(","):
            path = own.get(controller)
        else:
            continue
        # A container may have only its own part of the tree mounted.
        top, point = mount[3], root / mount[4].lstrip("/")
        inside = path.relative_to(top) if path and path.is_relative_to(top) else PurePosixPath()
        folders += [point / each for each in (inside, *inside.parents)]
    return tuple(folders)


def _numbers(*paths: Path) -> list[int]:
    """The whole numbers in the files. "max" and -1, which mean no limit, are left out."""
    return [int(word) for path in paths for word in _text(path).split() if word.isdigit()]


def _memory_limits() -> Iterator[int]:
    for folder in _groups("memory", ROOT):
        yield from _numbers(folder / "memory.max", folder / "memory.high", folder / "memory.limit_in_bytes")


def memory_limit() -> int | None:
    """In bytes."""
    return min(_memory_limits(), default=None)


@cache
def core_limit() -> int | None:
    """The processor quota, rounded up to whole cores."""
    cores = []
    for folder in _groups("cpu", ROOT):
        found = _numbers(folder / "cpu.max", folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us")
        if len(found) == 2:
            quota, period = found
            cores.append(ceil(quota / period))
    return min(cores, default=None)
