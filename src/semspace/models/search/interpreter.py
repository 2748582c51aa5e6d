"""Queries of a search index."""

from ...spaces.retrieval.interpreter import Interpreter
from .scoring import Scorer


class IndexInterpreter(Interpreter):
    def __init__(self, scorer: Scorer) -> None:
        index = scorer.index
        super().__init__(
            scorer.collection,
            index.analyser,
            index.terms,
            lambda forms: scorer.holding(
                forms,
                [term for term in index.terms.find_all(index.analyser.keys(forms)).tolist() if term >= 0],
            ),
        )
