"""`semspace index`."""

from pathlib import Path
from typing import TYPE_CHECKING

import semspace

from .output import progress_bar, say

if TYPE_CHECKING:
    from .._runtime.job import Job
    from ..spaces.space import Space


def index(space: Path, /) -> None:
    """Add an index to a space, for 'neighbors --approximate' among millions of words.

    Parameters
    ----------
    space
        A saved space.
    """
    from ..spaces.updates.writer import Outcome, update

    def add_index(current: "Space", job: "Job") -> Outcome[float]:
        return Outcome(current.add_index(progress=job.progress), (current.manifest, current.arrays))

    opened = semspace.load(space)
    with progress_bar() as progress:
        recall = update(opened, add_index, progress=progress)
    say(f"Indexed {len(opened):,} words. On a sample it finds {recall:.1%} of the exact top 10.")
