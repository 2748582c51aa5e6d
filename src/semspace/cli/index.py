"""`semspace index`."""

from pathlib import Path

import semspace

from .output import progress_bar, say


def index(space: Path, /) -> None:
    """Add an index to a space, for 'neighbors --approximate' among millions of words.

    Parameters
    ----------
    space
        A saved space.
    """
    from .._runtime import store

    semspace.load(space)  # refuses anything else before a lock is put in it
    with store.writing(space), progress_bar() as progress:
        opened = semspace.load(space)
        recall = opened.add_index(progress=progress)
        manifest, arrays = store.read(space, mapped=False)
        store.write(space, manifest, {**arrays, "index": opened.arrays["index"]})
    say(f"Indexed {len(opened):,} words. On a sample it finds {recall:.1%} of the exact top 10.")
