"""A query's postings as kernels take them, and the loops that look up passages in them."""

from collections.abc import Sequence
from struct import Struct

import numpy as np

from ..._runtime.deferred import count_below, deferred, inner, unsigned
from ..._runtime.lanes import LEAP
from ...spaces.retrieval.query import Match

ROW = np.dtype([("size", "i8"), ("start", "i8"), ("weight", "f4"), ("is_match", "i2"), ("is_required", "i2")])
pack_row = Struct("qqfhh").pack
Postings = tuple[np.ndarray, np.ndarray]
"""Passages in order, and a saturation for each."""
Rows = tuple[np.ndarray, Postings, Postings]
"""A table with a `ROW` for each term and match, from the shortest; the index's postings; and the matches'."""

NO_POSTINGS = np.empty(0, np.int32), np.empty(0, np.float32)


def end_to_end(parts: Sequence[Postings]) -> Postings:
    if len(parts) < 2:
        return parts[0] if parts else NO_POSTINGS
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def as_rows(table: list[tuple[int, int, bytes]], held: Postings, matches: Sequence[Match]) -> Rows:
    """Of some terms, whose postings are `held`, and of the matches.

    The `table` has each term's size, its place in the query and its packed `ROW`.
    """
    start, made = 0, []
    for match in matches:
        size = len(match.postings[0])
        table.append((size, len(table), pack_row(size, start, match.weight, True, False)))
        made.append(match.postings)
        start += size
    table.sort()
    return np.frombuffer(b"".join([row[2] for row in table]), ROW), held, end_to_end(made)


def postings_in(rows: Rows) -> int:
    return int(rows[0]["size"].sum())


@inner
def _leap(passages: np.ndarray, at: int, end: int, passage: int) -> int:
    """A place from `at` on, within `LEAP` of which the passage would stand."""
    while at + LEAP < end and passages[unsigned(at + LEAP)] < passage:
        at += LEAP
        while at + LEAP * LEAP < end and passages[unsigned(at + LEAP * LEAP)] < passage:
            at += LEAP * LEAP
    return at


@inner
def advance(passages: np.ndarray, at: int, end: int, passage: int) -> int:
    """The first place from `at` on that has this passage or a later one; else `end`."""
    at = _leap(passages, at, end, passage)
    if at + LEAP < end:  # Counting has no branch to mispredict.
        return at + int(count_below(passages, at, passage))
    while at < end and passages[at] < passage:
        at += 1
    return at


@deferred(lambda rows, wanted, totals: 8 * len(rows[0]) * len(wanted), allocates=False)
def add_at(rows: Rows, wanted: np.ndarray, totals: np.ndarray) -> int:
    """Add each row to the totals of the `wanted` passages, which are in order.

    Those that every required row has are moved to the front of both arrays. Returns how many they are.
    """
    count = len(wanted)
    for row in rows[0]:
        passages, saturations = rows[2] if row["is_match"] else rows[1]
        at, end, weight, kept = row["start"], row["start"] + row["size"], row["weight"], 0
        is_optional = not row["is_required"]
        for place in range(count):
            passage, total = wanted[unsigned(place)], totals[unsigned(place)]
            at = _leap(passages, at, end, passage)  # The next need not wait for this one's very cell.
            cell = advance(passages, at, end, passage)
            is_held = cell < end and passages[unsigned(cell)] == passage
            if is_held:
                total += weight * saturations[unsigned(cell)]
            if is_held or is_optional:
                wanted[unsigned(kept)], totals[unsigned(kept)] = passage, total
                kept += 1
        count = kept
    return count


def intersecting(rows: Rows) -> int:
    """About the steps that `holding_all` takes."""
    table = rows[0]
    return 8 * len(table) * int(table["size"][table["is_required"] > 0][0])


@deferred(intersecting)
def holding_all(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The passages that every required row has, and their totals."""
    table, (passages, saturations), matches = rows
    first = 0
    while not table[first]["is_required"]:
        first += 1
    cells = slice(table[first]["start"], table[first]["start"] + table[first]["size"])
    wanted = passages[cells].copy()
    if first:
        totals = np.zeros(len(wanted), np.float32)
    else:  # It need not be looked up in itself.
        totals, table = table[0]["weight"] * saturations[cells], table[1:]
    count = add_at((table, rows[1], matches), wanted, totals)
    return wanted[:count], totals[:count]
