"""The loops of a query."""

import numpy as np

from ..compare.topk import push
from ..jit import kernel

CHUNK = 128


@kernel
def add_postings(
    indptr: np.ndarray,
    passages: np.ndarray,
    saturations: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """totals += Σ weight · postings. Terms that are newer than the postings have none."""
    for place in range(len(terms)):
        term, weight = terms[place], weights[place]
        if term < len(indptr) - 1:
            for cell in range(np.uint64(indptr[term]), np.uint64(indptr[term + 1])):
                totals[np.uint32(passages[cell])] += weight * saturations[cell]


@kernel
def _fill_heap(
    totals: np.ndarray, documents: np.ndarray, allowed: np.ndarray, found: np.ndarray, scores: np.ndarray
) -> None:
    """A document's passages are consecutive, so its best so far is `held` until another's turns up."""
    held, everyone = 0, not len(allowed)
    best = np.float32(0)
    for start in range(0, len(totals), CHUNK):
        worst, better = scores[0], start + CHUNK > len(totals)
        if not better:  # most chunks hold nothing good enough; a fixed length lets SIMD find that out
            for i in range(CHUNK):
                better |= totals[np.uint64(start + i)] > worst
        if better:
            for passage in range(start, min(start + CHUNK, len(totals))):
                if totals[passage] > scores[0] and (everyone or allowed[passage]):
                    if documents[passage] != documents[held]:
                        push(found, scores, held, float(best))
                        best = np.float32(0)
                    if totals[passage] > best:
                        held, best = passage, totals[passage]
    push(found, scores, held, float(best))


_EVERYONE = np.empty(0, bool)


def best_passages(
    totals: np.ndarray, documents: np.ndarray, allowed: np.ndarray | None, n: int
) -> np.ndarray:
    """The best passage of each of the n best documents that score above 0. Ties go to the earlier."""
    found, scores = np.full(n, -1, np.int32), np.zeros(n, np.float32)
    _fill_heap(totals, documents, _EVERYONE if allowed is None else allowed, found, scores)
    return found[np.lexsort((found, -scores))[: np.count_nonzero(scores)]]


@kernel
def count_pairs(
    tokens: np.ndarray,
    offsets: np.ndarray,
    form_terms: np.ndarray,
    passages: np.ndarray,
    pairs: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Each passage's length in terms, and how often it has each pair (first << 32 | second) side by side."""
    for place in range(len(passages)):
        before = np.int64(-1)
        for at in range(np.uint64(offsets[passages[place]]), np.uint64(offsets[passages[place] + 1])):
            term = np.int64(form_terms[np.uint32(tokens[at])])
            if term >= 0:
                key, before = before << 32 | term, term
                lengths[place] += 1
                for pair in range(len(pairs)):
                    if pairs[pair] == key:
                        counts[place, pair] += 1
