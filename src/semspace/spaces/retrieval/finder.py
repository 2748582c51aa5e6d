"""A search from its queries to its table of hits. Each model supplies the ranking."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from ..._runtime.progress import Progress, tracked
from ..._runtime.workers import Workers, spans
from ...errors import SemspaceError, at_least, some, warn
from ...read.cells import shown_cell
from ...read.filters import Where
from ...read.pagination import FIRST_PAGE
from ...tables.table import Table
from .filters import Filters
from .interpreter import Interpreter
from .query import UNKNOWN, Query
from .ranking import NO_HITS, Ranker, Ranking, ScorePart, end_to_end, taken, total
from .snippets import snippet

Queries = str | Iterable[str] | Mapping[int, str] | os.PathLike[str]
BATCH = 32  # A thread takes this many queries at a time.
WORDS_SHOWN = 5  # Each part of a score names this many words.
DOCUMENTS_READ = 20  # Passages are chosen from at least this many of the best documents.
EXCERPT = ("text", "start", "end", "headings")


class Finder(ABC):
    """`terms` are the words that can be searched for."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.collection = interpreter, interpreter.collection
        self.analyser, self.terms = interpreter.analyser, interpreter.terms

    @abstractmethod
    def ranker(self, mode: str | None, exact: bool, queries: Sequence[Query]) -> Ranker:
        """A function from one of `queries`, n and the passages that are allowed to the n best documents."""

    @abstractmethod
    def forms_in(self, passages: np.ndarray, terms: set[int]) -> list[dict[str, int]]:
        """For each passage, the forms in which it has any of the terms, and the term of each."""

    def prepare(self, query: Query, mode: str | None) -> None:  # noqa: B027
        """Called for each query before anything is said of it."""

    def finds_phrase(self, query: Query, mode: str | None) -> bool:
        """Whether the ranker itself looks for the query's `phrase`, which spares finding every use."""
        return False

    def unanswerable(self, query: Query) -> None:
        """Called for a single query with no known word, which has no hits."""
        unknown = [form for form, reason in query.ignored.items() if reason == UNKNOWN]
        close = [word for form in unknown[:3] for word in self.terms.close_to(form)]
        warn(f"no document has {some(unknown)}" + (f"; close spellings: {some(close)}" if close else ""))

    @cached_property
    def _filters(self) -> Filters:
        return Filters(self.collection)

    def search(
        self,
        queries: Queries | None,
        n: int,
        where: Where,
        like: object,
        mode: str | None,
        exact: bool,
        phrases: bool | None,
        snippets: bool,
        passages: bool,
        progress: Progress,
    ) -> Table:
        """See `Space.search`."""
        if not isinstance(n, (int, Integral)):
            raise SemspaceError(f"-n must be a whole number, not {n!r}")
        if n < 1:
            at_least(1, n=n)
        allowed = None if where is None else self._filters.allowed(where)
        if (queries is None) == (like is None):
            raise SemspaceError("give either a query or a document to find more like")
        if queries is None:
            [document] = self.collection.find([like])
            others = self.collection.documents != document
            allowed = others if allowed is None else allowed & others
            asked = {"1": self.interpreter.read(self.collection.document_text(document), False, True)}
        elif isinstance(queries, str):
            asked = {"1": self.interpreter.read(queries, phrases)}
        else:
            asked = {name: self.interpreter.read(text, phrases) for name, text in _named(queries).items()}
        listed = [*asked.values()]
        for query in listed:
            self.prepare(query, mode)
            query.is_explained = snippets or passages or self.collection.is_one_text
        self._report(asked, queries is None or isinstance(queries, str))
        if len(listed) == 1:
            rankings = self._rankings(n, allowed, mode, exact, passages, listed)
        else:
            rank = partial(self._rankings, n, allowed, mode, exact, passages)
            batches = [listed[batch] for batch in spans(len(listed), BATCH)]
            done = map(rank, batches) if len(batches) < 2 else Workers().map(rank, batches)
            rankings = [*chain.from_iterable(tracked(done, "searching", len(batches), progress))]
        return self._table(asked, rankings, snippets, passages, progress)

    def _rankings(
        self,
        n: int,
        allowed: np.ndarray | None,
        mode: str | None,
        exact: bool,
        by_passage: bool,
        batch: list[Query],
    ) -> list[Ranking]:
        rank, rankings = self.ranker(mode, exact, batch), []
        for query in batch:
            rankings.append(self._ranking(query, n, allowed, rank, mode, by_passage))
        return rankings

    def _report(self, asked: dict[str, Query], single: bool) -> None:
        """Refuse an empty query, and name the words and queries that can find nothing."""
        corrected = []
        for query in asked.values():
            for typed, likely in query.corrected.items():
                corrected.append(f"{likely} for {typed}")
        if corrected:
            warn(f"searched for likely spellings: {some(list(dict.fromkeys(corrected)), 20)}")
        if not single:
            if empty := [name for name, query in asked.items() if not query.has_words]:
                warn(f"queries with no known word, and so no hits: {some(empty)}")
            return
        [query] = asked.values()
        if query.is_document and not query.has_words:
            raise SemspaceError("that document has no words to search by; choose another")
        if not query.text.strip():
            raise SemspaceError("the query is empty; give at least one word")
        if query.ignored and not query.has_words:
            self.unanswerable(query)
        elif UNKNOWN in query.ignored.values():
            unknown = [form for form, reason in query.ignored.items() if reason == UNKNOWN]
            warn(f"ignored words that are not in this space: {some(unknown, 20)}")

    def _ranking(
        self,
        query: Query,
        n: int,
        allowed: np.ndarray | None,
        rank: Ranker,
        mode: str | None,
        by_passage: bool,
    ) -> Ranking:
        collection = self.collection
        if query.condition and (by_passage or collection.is_one_text or not self.finds_phrase(query, mode)):
            meeting = self.interpreter.allowed(query)
            assert meeting is not None
            allowed = meeting if allowed is None else allowed & meeting
        if not query.has_words:
            return NO_HITS
        if not by_passage:
            ranking = rank(query, min(n, collection.size), allowed)
            if not (collection.is_one_text and any(map(collection.is_heading, ranking.passages.tolist()))):
                ranking.parts_of = None  # It may hold a score for every passage.
                return ranking
        ranking = rank(query, min(max(2 * n, DOCUMENTS_READ), collection.size), allowed)
        return self._by_passage(ranking, n, allowed) if len(ranking.passages) else NO_HITS

    def _by_passage(self, ranking: Ranking, n: int, allowed: np.ndarray | None) -> Ranking:
        """The best passages of a ranking's documents. Bare headings are left out, and count for the rest."""
        assert ranking.parts_of
        outlines = self.collection.outlines(ranking.passages)
        hits = [(outline, place) for outline in outlines for place in outline.possible_hits(allowed).tolist()]
        passages = np.array([outline.first + place for outline, place in hits], np.int32)
        parts = ranking.parts_of(passages)
        if ranking.heading_share:
            weights = next(iter(parts.values())).terms
            above = [outline.terms_above(place, self._terms_in) for outline, place in hits]
            bonuses = [sum(weights[term] for term in terms.intersection(weights)) for terms in above]
            parts["heading"] = ScorePart(ranking.heading_share * np.array(bonuses, np.float32))
        scores = total(parts)
        order = np.argsort(-scores, kind="stable")[:n]
        order = order[scores[order] > 0]
        return Ranking(passages[order], scores[order], taken(parts, order), ranking.relevance)

    def _terms_in(self, text: str) -> set[int]:
        known = self.terms.index
        return {known[key] for key in self.analyser.keys(self.analyser.split(text, known)) if key in known}

    def _show(self, query: Query, ranking: Ranking) -> list[tuple[str, str, int]]:
        """Each hit's snippet, reason and passage.

        The snippet marks the words of the first part that has any.
        """
        wanted = {term for part in ranking.parts.values() for term in part.terms}
        quoted = dict.fromkeys(query.marked, 1e3)
        parts = [(name, part.scores.tolist(), part.terms) for name, part in ranking.parts.items()]
        read = list(map(self.collection.shown, ranking.passages.tolist()))
        held, shown = self.forms_in(np.array([passage for passage, _ in read], np.int32), wanted), []
        for hit, ((passage, text), forms) in enumerate(zip(read, held, strict=True)):
            marked: dict[str, float] = {}
            reasons = []
            for name, scores, terms in parts:
                found = {form: terms[term] for form, term in forms.items() if term in terms}
                marked = marked or found
                if scores[hit]:
                    words = ", ".join(sorted(found, key=found.__getitem__, reverse=True)[:WORDS_SHOWN])
                    reasons.append(
                        f"{name} {scores[hit]:.2f} ({words})" if words else f"{name} {scores[hit]:.2f}"
                    )
            shown.append((snippet(text, marked | quoted), " + ".join(reasons), passage))
        return shown

    def _table(
        self,
        asked: dict[str, Query],
        rankings: list[Ranking],
        snippets: bool,
        by_passage: bool,
        progress: Progress,
    ) -> Table:
        names: list[str] = []
        ranks: list[int] = []
        for name, ranking in zip(asked, rankings, strict=True):
            names += [name] * len(ranking.passages)
            ranks += range(1, len(ranking.passages) + 1)
        hits = rankings[0] if len(rankings) == 1 else end_to_end(rankings)
        passages, scores = hits.passages, np.asarray(hits.scores, np.float32)
        documents = self.collection.documents.take(passages).tolist()
        found = self.collection.ids_of(documents)
        columns: dict[str, Any] = {"query_id": names, "rank": ranks, "id": found, "score": scores}
        if snippets:
            # On this thread alone: it is all Python, and threads would only pass the GIL to and fro.
            by_query = tracked(map(self._show, asked.values(), rankings), "snippets", len(asked), progress)
            shown = [hit for hits in by_query for hit in hits]
            columns["snippet"], columns["why"] = [hit[0] for hit in shown], [hit[1] for hit in shown]
        if snippets or by_passage:
            scales = np.array([each.relevance_per_score for each in rankings], np.float32)
            sizes = [len(each.passages) for each in rankings]
            columns["relevance"] = np.maximum(scores * scales.repeat(sizes), 0)
        if snippets:
            columns["passage"] = self.collection.numbers([hit[2] for hit in shown])
        if by_passage:
            excerpts = list(map(self.collection.excerpt, passages.tolist()))
            columns |= {name: [each[place] for each in excerpts] for place, name in enumerate(EXCERPT)}
        if snippets:
            metadata = dict(self.collection.metadata)
            if metadata.pop(FIRST_PAGE, None):
                columns["page"] = list(map(self.collection.page, passages.tolist(), columns["snippet"]))
            for name, cells in metadata.items():
                label = f"metadata.{name}" if name in columns else name
                columns[label] = [shown_cell(cells[document]) for document in documents]
        return Table(columns, **_remarks(asked))


def _remarks(asked: dict[str, Query]) -> dict[str, object]:
    """The extras of a table of hits."""
    ignored: dict[str, list[str]] = {"query_id": [], "word": [], "reason": []}
    corrected: dict[str, str] = {}
    notes = []
    for name, query in asked.items():
        for word, reason in query.ignored.items():
            ignored["query_id"].append(name)
            ignored["word"].append(word)
            ignored["reason"].append(reason)
        corrected |= query.corrected
        notes += query.notes if len(asked) == 1 else [f"Query {name}: {note}" for note in query.notes]
    return {"ignored": Table(ignored), "corrected": corrected, "notes": notes}


def _named(queries: Queries) -> dict[str, str]:
    """Queries by id; those of a list are numbered from 1. A path or a DataFrame is read as a batch."""
    if isinstance(queries, os.PathLike) or hasattr(queries, "columns"):
        from ...read.queries import read_queries

        return read_queries(queries)
    if not isinstance(queries, Iterable):
        raise SemspaceError(f"a query must be text, not {type(queries).__name__}")
    pairs = queries.items() if isinstance(queries, Mapping) else enumerate(queries, 1)
    named = {str(name): text for name, text in pairs}
    for name, text in named.items():
        if not isinstance(text, str):
            raise SemspaceError(f"query {name} is {type(text).__name__} and must be text")
    return named
