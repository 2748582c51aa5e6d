"""The loops of a query that score every passage."""

import numpy as np

from ..._runtime.deferred import deferred, unsigned
from .rows import Rows, postings_in


@deferred(lambda rows, totals: postings_in(rows), allocates=False)
def add_postings(rows: Rows, totals: np.ndarray) -> None:
    """totals += Σ weight · postings."""
    for row in rows[0]:
        (passages, saturations), weight = rows[2] if row["is_match"] else rows[1], row["weight"]
        for cell in range(unsigned(row["start"]), unsigned(row["start"] + row["size"])):
            totals[np.uint32(passages[cell])] += weight * saturations[cell]


@deferred(lambda rows, *others: 4 * postings_in(rows), allocates=False)
def add_whole_postings(
    rows: Rows,
    documents: np.ndarray,
    passage_damping: np.ndarray,
    document_damping: np.ndarray,
    totals: np.ndarray,
) -> None:
    """`add_postings` for whole documents. A saturation s = f / (f + damping) gives its count f back."""
    for row in rows[0]:
        passages, saturations = rows[2] if row["is_match"] else rows[1]
        count, end = np.float64(0), row["start"] + row["size"]
        for cell in range(row["start"], end):
            passage, s = np.uint32(passages[cell]), np.float64(saturations[cell])
            count += max(passage_damping[passage] * s / max(1 - s, 1e-9), 1)
            document = documents[passage]
            if cell + 1 == end or documents[passages[cell + 1]] != document:
                totals[document] += row["weight"] * count / (count + document_damping[document])
                count = np.float64(0)


@deferred(lambda totals, *others: 2 * len(totals), allocates=False)
def blend(totals: np.ndarray, documents: np.ndarray, whole: np.ndarray) -> None:
    """Average each passage's total, if it is above 0, with its document's."""
    for passage in range(len(totals)):
        mean = (totals[passage] + whole[np.uint32(documents[passage])]) * np.float32(0.5)
        totals[passage] = mean * np.float32(totals[passage] > 0)
