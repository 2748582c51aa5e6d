"""The best documents by BM25, in one call for each shard and without a score for every passage.

Postings give each passage a total, which its tokens can only lower: it may lack the phrase, or have a word
in another form than was typed. Tokens take longer to read than postings. So the totals are sorted into
`LEVELS`, and passages are read from the top level down until no lower one could be a hit.
"""

import numpy as np

from ..._runtime.deferred import deferred, inner, prefetch, unsigned
from ...spaces.retrieval.phrases import has_phrase
from .rows import Rows, advance, holding_all, intersecting, postings_in
from .wording import Wording, closeness, reading

LEVELS = 256  # equal steps from 0 to the highest total that a query could give
WINDOW = 8192  # passages whose totals are added up at a time; they fit the processor's nearest cache
DEPTH = 4  # contenders for each hit. If they prove too few, there are `DEEPER` times as many.
DEEPER = 16
AHEAD = 8  # Contenders' tokens are fetched this far ahead, and their offsets twice as far.
LINE = 32  # tokens in a line of the cache

Scored = tuple[np.ndarray, np.ndarray]  # passages and their totals


@inner
def _level(total: np.float32, scale: np.float32) -> int:
    return min(int(total * scale), LEVELS - 1)


@inner
def _over_bar(
    rows: Rows, cuts: np.ndarray, low: int, totals: np.ndarray, bar: np.float32, found: Scored, count: int
) -> int:
    """Put a window's passages that are over the bar after the `count` that were `found`; returns how many.

    `cuts` has each row's cells in the window, which starts at `low`. `totals` are 0 before and after.
    """
    last = len(cuts) - 1
    for place, row in enumerate(rows[0][:last]):
        (passages, saturations), weight = rows[2] if row["is_match"] else rows[1], row["weight"]
        for cell in range(unsigned(cuts[place, 0]), unsigned(cuts[place, 1])):
            totals[unsigned(passages[cell] - low)] += weight * saturations[cell]
    # The longest row is only looked through, and most of its passages have too little from the others.
    longest = rows[0][last]
    (passages, saturations), weight = rows[2] if longest["is_match"] else rows[1], longest["weight"]
    needed = bar - weight
    for cell in range(unsigned(cuts[last, 0]), unsigned(cuts[last, 1])):
        at = unsigned(passages[cell] - low)
        if totals[at] >= needed:
            total = totals[at] + weight * saturations[cell]
            if total > bar:
                found[0][count], found[1][count] = passages[cell], total
                totals[at], count = 0, count + 1
    for place, row in enumerate(rows[0][:last]):
        passages, _ = rows[2] if row["is_match"] else rows[1]
        for cell in range(unsigned(cuts[place, 0]), unsigned(cuts[place, 1])):
            at = unsigned(passages[cell] - low)
            if totals[at] > bar:
                found[0][count], found[1][count] = passages[cell], totals[at]
                count += 1
            totals[at] = 0
    return count


@inner
def _move_on(rows: Rows, cuts: np.ndarray, high: int) -> None:
    """To each row's next cells, up to the passage `high`."""
    for place, row in enumerate(rows[0]):
        passages, _ = rows[2] if row["is_match"] else rows[1]
        cuts[place, 0] = cuts[place, 1]
        cuts[place, 1] = advance(passages, cuts[place, 0], row["start"] + row["size"], high)


@deferred()
def _contenders(
    rows: Rows, first: int, end: int, allowed: np.ndarray, scale: np.float32, lowest: int, depth: int
) -> tuple[Scored, int]:
    """All the allowed passages from some level up, with a few below it; and that level.

    It rises from `lowest` for as long as `depth` passages are left.
    """
    cuts, size = np.empty((len(rows[0]), 2), np.int64), 0
    for place, row in enumerate(rows[0]):
        cuts[place, 1], size = row["start"], size + row["size"]
    _move_on(rows, cuts, first)
    found, scores = np.empty(min(size, end - first), np.int32), np.empty(min(size, end - first), np.float32)
    totals, tally, count, above = np.zeros(WINDOW, np.float32), np.zeros(LEVELS, np.int32), 0, 0
    for low in range(first, end if size else first, WINDOW):
        _move_on(rows, cuts, min(low + WINDOW, end))
        bar = np.float32(lowest * 0.9999 / scale)
        for place in range(count, _over_bar(rows, cuts, low, totals, bar, (found, scores), count)):
            level = _level(scores[place], scale)
            if level >= lowest and (not len(allowed) or allowed[found[place]]):
                found[count], scores[count] = found[place], scores[place]
                tally[level] += 1
                count, above = count + 1, above + 1
        while above - tally[lowest] >= depth:
            above, lowest = above - tally[lowest], lowest + 1
    return (found[:count], scores[:count]), lowest


@deferred()
def _by_level(scored: Scored, scale: np.float32) -> tuple[Scored, np.ndarray]:
    """The passages from the top level down, and for each level how many are in it or above."""
    passages, totals = scored
    ends = np.zeros(LEVELS, np.int64)
    for total in totals:
        ends[_level(total, scale)] += 1
    above = 0
    for level in range(LEVELS - 1, -1, -1):
        above, ends[level] = above + ends[level], above
    ordered = np.empty(len(totals), np.int32), np.empty(len(totals), np.float32)
    for place, total in enumerate(totals):
        level = _level(total, scale)
        ordered[0][ends[level]], ordered[1][ends[level]] = passages[place], total
        ends[level] += 1
    return ordered, ends


@inner
def _read(wording: Wording, phrase: np.ndarray, scored: Scored, start: int, stop: int, kept: int) -> int:
    """Lower the totals from `start` to `stop`, and put those that have the phrase after the `kept`."""
    (first, stream, offsets, typed), (passages, totals) = wording, scored
    for place in range(start - 2 * AHEAD, stop):
        if len(phrase) or len(typed):
            if place + 2 * AHEAD < stop:
                prefetch(offsets, passages[place + 2 * AHEAD] - first)
            if start <= place + AHEAD < stop:
                coming = passages[place + AHEAD] - first
                for at in range(offsets[coming], offsets[coming + 1] + LINE - 1, LINE):
                    prefetch(stream[0], at)
        if place >= start:
            passage = int(passages[place])
            if not len(phrase) or has_phrase(
                stream, offsets[passage - first], offsets[passage - first + 1], phrase
            ):
                passages[kept], totals[kept] = passage, totals[place] * closeness(wording, passage)
                kept += 1
    return kept


@inner
def _sink(keys: np.ndarray, size: int, at: int) -> None:
    """Move a key down to its place in a heap of that size, whose root is the least."""
    key, child = keys[at], 2 * at + 1
    while child < size:
        child += child + 1 < size and keys[child + 1] < keys[child]
        if key <= keys[child]:
            break
        keys[at], at, child = keys[child], child, 2 * child + 1
    keys[at] = key


@inner
def _is_new(seen: np.ndarray, document: int) -> bool:
    """Add a document to a hash table that has room, and in which 0 marks a free place."""
    slot = document % len(seen)
    while seen[slot] and seen[slot] != document + 1:
        slot = (slot + 1) % len(seen)
    is_new, seen[slot] = seen[slot] == 0, document + 1
    return bool(is_new)


@deferred()
def _ranked(scored: Scored, size: int, documents: np.ndarray, n: int) -> Scored:
    """The best of the first `size` passages, for each of the n best documents. Ties go to the earlier."""
    keys, bits = np.empty(size, np.int64), scored[1].view(np.int32)
    for place in range(size - 1, -1, -1):  # Floats from 0 up are in the order of their bits.
        keys[place] = scored[0][place] - (np.int64(bits[place]) << 32)
        _sink(keys, size, place)
    best, scores, seen, count = np.empty(n, np.int32), np.empty(n, np.int32), np.zeros(2 * n + 1, np.int32), 0
    while size and count < n and keys[0] < 0:
        best[count], scores[count] = keys[0] & 0xFFFFFFFF, -(keys[0] >> 32)
        count, size = count + _is_new(seen, int(documents[best[count]])), size - 1
        keys[0] = keys[size]
        _sink(keys, size, 0)
    return best[:count], scores[:count].view(np.float32)


@deferred()
def _hits(
    scored: Scored,
    lowest: int,
    scale: np.float32,
    wording: Wording,
    phrase: np.ndarray,
    documents: np.ndarray,
    n: int,
) -> Scored:
    """The best of the contenders that are in the `lowest` level or above."""
    (passages, totals), ends = _by_level(scored, scale)
    level, read, kept = LEVELS - 1, 0, 0
    while True:
        while level > lowest and ends[level] < 2 * max(read, n):
            level -= 1
        kept, read = _read(wording, phrase, (passages, totals), read, ends[level], kept), ends[level]
        if kept >= n or level == lowest:
            hits = _ranked((passages, totals), kept, documents, n)
            if level == lowest or (len(hits[0]) == n and _level(hits[1][-1], scale) >= level):
                return hits


@inner
def _scale(rows: Rows) -> np.float32:
    """What takes a total to its level. No saturation is over 1."""
    most = np.float32(0)
    for row in rows[0]:
        most += row["weight"]
    return np.float32(LEVELS) / most if most else np.float32(1)


@deferred(lambda rows, wording, documents, allowed, n: postings_in(rows) + reading(wording, n))
def best_of_any(rows: Rows, wording: Wording, documents: np.ndarray, allowed: np.ndarray, n: int) -> Scored:
    """A shard's n best documents, each by its best allowed passage. An empty `allowed` allows all."""
    first, end = wording[0], wording[0] + len(wording[2]) - 1
    scale, lowest, depth, no_phrase = _scale(rows), 0, DEPTH * n, np.empty(0, np.int32)
    while True:
        scored, lowest = _contenders(rows, first, end, allowed, scale, lowest, depth)
        hits = _hits(scored, lowest, scale, wording, no_phrase, documents, n)
        reached = _level(hits[1][-1], scale) if len(hits[0]) == n else 0
        if reached >= lowest:
            return hits
        lowest, depth = reached, depth * DEEPER


@deferred(lambda rows, wording, *others: intersecting(rows) + reading(wording, others[2]))
def best_with_phrase(
    rows: Rows, wording: Wording, documents: np.ndarray, allowed: np.ndarray, n: int, phrase: np.ndarray
) -> Scored:
    """`best_of_any` among the passages that have every required row, and the shard's words in a `phrase`."""
    first, end = wording[0], wording[0] + len(wording[2]) - 1
    (passages, totals), count, is_known = holding_all(rows), 0, True
    for word in phrase:
        is_known &= word >= 0
    for place, passage in enumerate(passages):
        if is_known and first <= passage < end and (not len(allowed) or allowed[passage]):
            passages[count], totals[count] = passage, totals[place]
            count += 1
    return _hits((passages[:count], totals[:count]), 0, _scale(rows), wording, phrase, documents, n)


def best_of_shards(found: list[Scored], n: int) -> Scored:
    if len(found) == 1:
        return found[0]
    passages, scores = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-scores, kind="stable")[:n]
    return passages[order], scores[order]
