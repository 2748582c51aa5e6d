"""Near-duplicate documents, by MinHash (Broder 1997) with every reported similarity computed exactly."""

from functools import lru_cache

import numpy as np

from ..._runtime.jit import kernel
from ..._runtime.workers import Workers, weighted_spans
from ...corpus.corpus import Corpus
from ...errors import checks_keywords, within
from ...spaces.space import Space
from ...tables.table import Table

HASHES = 64
MISS = 1e-3  # the chance that a pair just at the threshold shares no band
SLACK = 0.25  # signatures that agree this much less than the threshold, four standard errors, are not checked
LOWEST = 0.3


@kernel
def _sign(tokens: np.ndarray, offsets: np.ndarray, salts: np.ndarray, signatures: np.ndarray) -> None:
    """The least of each hash over a document's shingles: each token with the one before it."""
    for document in range(len(signatures)):
        before, least = np.uint64(0), signatures[document]
        for at in range(offsets[document], offsets[document + 1]):
            token = np.uint64(tokens[at] + 1)
            mixed = (before << np.uint64(32) | token) * np.uint64(0x9E3779B97F4A7C15)
            mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
            shingle, before = np.uint32(mixed >> np.uint64(32)), token
            for i in range(len(salts)):
                least[i] = min(least[i], np.uint32(shingle * salts[i]))


def _candidates(signatures: np.ndarray, threshold: float) -> np.ndarray:
    """Pairs (row, earlier row) that agree on a whole band of hashes: each row with the band's first and last
    before it, which keeps a thousand copies from making half a million pairs."""
    width = max(w for w in range(1, HASHES + 1) if (1 - threshold**w) ** (HASHES // w) <= MISS)
    mixers = np.random.default_rng(1).integers(2**64, size=width, dtype=np.uint64) | np.uint64(1)
    found = []
    for band in range(HASHES // width):
        keys = signatures[:, band * width : (band + 1) * width] @ mixers
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
        for earlier in (np.searchsorted(keys, keys[later]), later - 1):
            rows, others = order[later], order[earlier]
            alike = (signatures[rows] == signatures[others]).mean(axis=1) >= threshold - SLACK
            found.append(rows[alike] * len(signatures) + others[alike])
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), len(signatures)))


@checks_keywords
def duplicates(space: Space | Corpus, *, threshold: float = 0.8) -> Table:
    """List the documents that nearly repeat an earlier one.

    Parameters
    ----------
    space
        A space that holds its documents, or a corpus.
    threshold
        The share of their pairs of adjacent words that two documents must have in common, from 0.3 to 1.

    Returns
    -------
    Table
        The `id` of each repeat, the id that it is a `duplicate_of`, and their Jaccard `similarity`.

    Examples
    --------
    >>> texts = {"a": "The ship sails at dawn.", "b": "A nurse came.", "c": "The ship sails at dawn!"}
    >>> semspace.duplicates(semspace.build(texts, model="search")).rows
    [{'id': 'c', 'duplicate_of': 'a', 'similarity': 1.0}]
    """
    within(LOWEST, 1, threshold=threshold)
    corpus = space if isinstance(space, Corpus) else space.corpus
    tokens, offsets = np.asarray(corpus.tokens), corpus.offsets[corpus.first_passages]
    salts = np.random.default_rng(0).integers(2**32, size=HASHES, dtype=np.uint32) | np.uint32(1)
    signatures = np.full((len(corpus.ids), HASHES), 2**32 - 1, np.uint32)
    Workers().each(
        lambda part: _sign(tokens, offsets[part.start : part.stop + 1], salts, signatures[part]),
        weighted_spans(offsets, 1 << 20),
    )

    @lru_cache(maxsize=1024)
    def shingles(document: int) -> set[int]:
        words = tokens[offsets[document] : offsets[document + 1]].astype(np.int64) + 1
        return {*words[:1].tolist(), *(words[:-1] << 32 | words[1:]).tolist()}

    filled = np.flatnonzero(np.diff(offsets))
    rows: dict[int, dict[str, object]] = {}
    for document, earlier in filled[_candidates(signatures[filled], threshold)].tolist():
        if document not in rows:
            a, b = shingles(document), shingles(earlier)
            shared = len(a & b)
            if (similarity := shared / (len(a) + len(b) - shared)) >= threshold:
                names = {"id": corpus.ids[document], "duplicate_of": corpus.ids[earlier]}
                rows[document] = {**names, "similarity": similarity}
    return Table.from_rows(rows.values(), ["id", "duplicate_of", "similarity"])
