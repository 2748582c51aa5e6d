"""Columns in reading order. Most PDFs draw them in that order, and those pages are left as they are."""

from bisect import bisect
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

COLUMN_LINE = 20  # characters; shorter lines side by side are a table's cells
COLUMN_LINES = 4  # the fewest lines in a column


class Line(NamedTuple):
    """`depth` grows down the page, and `size` is that of the first letter."""

    text: str
    left: float
    right: float
    depth: float
    size: float


def in_order(page: list[Line]) -> list[Line]:
    """The lines of a page that draws its columns row by row, or the right one first, column by column."""
    long = [line for line in page if len(line.text) >= COLUMN_LINE]
    if not (starts := _column_starts(long)):
        return page
    columns = [bisect(starts, line.left) for line in long]
    if columns == sorted(columns):
        return page

    def column(line: Line) -> int:
        return bisect(starts, line.left)

    across = sorted(line.depth for line in page if bisect(starts, line.right) > column(line))
    within = [line for line in long if bisect(starts, line.right) == column(line)]
    returns = sum(column(after) < column(before) for before, after in pairwise(within))
    if returns <= len(across) and not (within and column(within[0]) and returns):
        return page

    def place(line: Line) -> tuple[int, int]:
        """A line that crosses the columns, such as a title, comes before all that is below it."""
        return bisect(across, line.depth), column(line) if bisect(starts, line.right) == column(line) else -1

    return sorted(page, key=place)


def _column_starts(lines: list[Line]) -> list[float]:
    """Where the second and later columns start: many lines start there, and many others have ended before."""
    starts: list[float] = []
    for left, count in sorted(Counter(int(line.left) for line in lines).items()):
        if count >= COLUMN_LINES:
            ended = sum(line.right < left and (not starts or line.left >= starts[-1]) for line in lines)
            if ended >= COLUMN_LINES:
                starts.append(left - 2)
    return starts
