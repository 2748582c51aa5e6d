"""Passage scores to a table of documents, with snippets."""

import numpy as np

from .compare.measures import best
from .corpus import Corpus
from .table import Table

SNIPPET = 200  # characters


def best_hits(corpus: Corpus, scores: np.ndarray, n: int) -> Table:
    """The n best documents, each by its best passage."""
    firsts = corpus.first_passages
    documents = best(np.fmax.reduceat(scores, firsts[:-1]), n)
    passages = [firsts[d] + np.nanargmax(scores[firsts[d] : firsts[d + 1]]) for d in documents]
    return Table(
        {
            "query_id": ["1"] * len(documents),
            "rank": list(range(1, len(documents) + 1)),
            "id": [corpus.ids[document] for document in documents],
            "score": scores[passages],
            "snippet": [" ".join(corpus.passage_text(passage).split())[:SNIPPET] for passage in passages],
        }
    )
