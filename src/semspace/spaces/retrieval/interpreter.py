"""A query's text to the terms and passages of one space."""

import re
from collections.abc import Callable

import numpy as np

from ...text.analyser import Analyser
from ...text.labels import Labels
from .collection import Collection
from .query import UNKNOWN, Query

PROSE = 8  # with more words than this outside them, quotation marks are only punctuation
_QUOTED = re.compile(r'["“”„«「]([^"“”„«»「」]+)["“”»」]')


class Interpreter:
    """`holding` gives the passages that have some forms in a row."""

    def __init__(
        self,
        collection: Collection,
        analyser: Analyser,
        terms: Labels,
        holding: Callable[[list[str]], np.ndarray],
    ) -> None:
        self.collection, self.analyser, self.terms, self._holding = collection, analyser, terms, holding

    def read(self, text: str, phrases: bool | None, is_document: bool = False) -> Query:
        """`phrases` says whether quotes count. With None they do, except in long prose."""
        known, stops = self.terms.index, self.analyser.stop_words
        forms = self.analyser.split(text, known)
        query = Query(text, forms, self.analyser.keys(forms), is_document=is_document)
        query.terms = [known[key] for key in query.keys if key in known]
        if is_document:
            return query
        quoted = [words for part in _QUOTED.findall(text) if (words := self.analyser.split(part, known))]
        if phrases is False:
            quoted = []
        elif quoted and not phrases and len(forms) - sum(map(len, quoted)) > PROSE:
            query.ignored['""'], quoted = "quotes in a long query", []
        if forms and not quoted and stops.issuperset(query.keys):
            quoted = [forms]  # to be or not to be
        query.condition, query.marked = quoted or None, [" ".join(phrase) for phrase in quoted]
        for form, key in zip(forms, query.keys, strict=True):
            if key not in known and not any(form in phrase for phrase in quoted):
                query.ignored[form] = "stop word" if key in stops else UNKNOWN
        return query

    def allowed(self, query: Query) -> np.ndarray | None:
        """For each passage, whether it may be a hit; None if all may."""
        if not query.condition:
            return None
        documents, marked = self.collection.documents, np.zeros(len(self.collection.documents), bool)
        held = [self._holding(phrase) for phrase in query.condition]
        passages = np.concatenate(held)
        if len(held) > 1:
            for each in held:
                passages = passages[np.isin(documents[passages], documents[each])]
        marked[passages] = True
        return marked
