"""The passages that several terms' postings share."""

import numpy as np

from ..._runtime.jit import kernel


@kernel
def holding_all(indptr: np.ndarray, passages: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The passages that have every term. It is quickest if the terms go from the rarest."""
    kept = passages[indptr[terms[0]] : indptr[terms[0] + 1]].copy()
    for term in terms[1:]:
        others, count, at = passages[indptr[term] : indptr[term + 1]], 0, 0
        for passage in kept:
            while at + 16 < len(others) and others[at + 16] < passage:
                at += 16
            while at < len(others) and others[at] < passage:
                at += 1
            if at < len(others) and others[at] == passage:
                kept[count] = passage
                count += 1
        kept = kept[:count]
    return kept
