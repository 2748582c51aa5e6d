"""The command that opens a space in the browser."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import semspace

from .declared import adapts
from .output import say

if TYPE_CHECKING:
    pass


@adapts("explore")
def explore(space: Path, /, **options: Any) -> None:
    explorer = semspace.explore(space, **options)
    say(f"The explorer is at {explorer.url} and stops when you press Ctrl-C.")
    explorer.wait()
