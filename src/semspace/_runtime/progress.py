"""The progress callback that long jobs take. The library itself never prints."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float, float | None], None]
"""Called with the stage, the work done, and the work in all (None where it is not known)."""


def silent(stage: str, done: float, total: float | None) -> None:
    """The default callback."""


def tracked(items: Iterable[T], stage: str, total: int | None, progress: Progress) -> Iterator[T]:
    """The items, reporting after each."""
    progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(stage, done, total)
