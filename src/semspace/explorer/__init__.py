"""A space in the browser: a local server, and a page that asks it the library's questions."""

import os
from typing import TYPE_CHECKING

from ..errors import require
from ..models.load import load
from ..spaces.space import Space

if TYPE_CHECKING:
    from .server import Explorer

__all__ = ["explore"]


def explore(
    space: Space | str | os.PathLike[str], *, port: int | None = None, browser: bool = True
) -> "Explorer":
    """Serve a space to this computer alone, in the background, and open the page in the browser.

    The result has the `url`, `wait()` to keep a script alive, and `stop()`. The default port is the first
    free one from 8765; 0 takes any.
    """
    for module in ("starlette", "uvicorn", "matplotlib"):
        require(module, "explore", "the explorer")
    from .server import Explorer

    explorer = Explorer(space if isinstance(space, Space) else load(space), port)
    if browser:
        explorer.open()
    return explorer
