"""The command that opens a space in the browser."""

import semspace

from .options import Space
from .output import say


def explore(space: Space, /, *, port: int | None = None, no_browser: bool = False) -> None:
    """Open a space in the browser. The page is served to this computer alone, until you press Ctrl-C.

    Parameters
    ----------
    port
        Default: the first free one from 8765.
    no_browser
        Only print the address.
    """
    explorer = semspace.explore(space, port=port, browser=not no_browser)
    say(f"The explorer is at {explorer.url} and stops when you press Ctrl-C.")
    explorer.wait()
