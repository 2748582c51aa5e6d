"""Scoring a space on published tests. Every result says how much of the test the space covers."""

import os
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ..errors import at_least, check_options, choose, warn
from ..models.relations.questions import is_question_text
from ..tables.table import Table
from .analogies import CANDIDATES
from .kinds import WordTest, kind_of, read_test, read_test_sheet

if TYPE_CHECKING:
    from ..spaces.space import Space

__all__ = ["WordTest", "evaluate", "read_test"]

_OWN_MODULES = ("relations", "retrieval")  # imported only when asked for
KINDS = ("ratings", "choices", "analogies", *_OWN_MODULES)


def evaluate(
    space: "Space", test: Any, *, kind: str | None = None, encoding: str | None = None, **options: Any
) -> Table:
    """Score a space on a test: a file, a DataFrame, a list of tuples, or what `read_test` returns.

    The test's layout tells its `kind`, and `qrels=` makes it one of retrieval. The options are those
    of `evaluate_words`, `relations.evaluate_relations` or `retrieval.evaluate_retrieval`.
    """
    if kind is None and ("qrels" in options or (isinstance(test, str | os.PathLike) and os.path.isdir(test))):
        kind = "retrieval"
    if kind is None and is_question_text(test, encoding):
        kind = "relations"
    if kind is None and not isinstance(test, WordTest):
        test = read_test_sheet(test, encoding, *map(options.get, ("a", "b", "rating")))
        kind = "ratings" if options.get("rating") else kind_of(test)
    if kind is not None:
        choose("kind of test", kind, dict.fromkeys(KINDS))
    function = resolve_name(f"{__name__}.{kind}:evaluate_{kind}") if kind in _OWN_MODULES else evaluate_words
    if function is evaluate_words:
        options["kind"] = kind
    check_options(function, options, f"a test of {kind or 'words'}")
    return function(space, test, encoding=encoding, **options)


def evaluate_words(
    space: "Space",
    test: Any,
    *,
    kind: str | None = None,
    items: bool = False,
    measure: str = "cosine",
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    method: str = "add",
    candidates: int = CANDIDATES,
    seed: int = 0,
    encoding: str | None = None,
) -> Table:
    """Ratings, multiple choice or analogies: each score with its 95% bootstrap interval and its coverage.

    With `items` the table has a row for each item instead. `a`, `b` and `rating` name the columns of ratings.
    Analogies are solved by `method` ("add" or "mul") among the `candidates` most frequent words (0 for all).
    """
    at_least(0, seed=seed)
    if not isinstance(test, WordTest):
        test = read_test(
            test, kind=kind, a=a, b=b, rating=rating, method=method, candidates=candidates, encoding=encoding
        )
    if items:
        return test.items(space, measure)
    table = test.summary(space, measure, seed)
    if table[0].score is None:
        warn(f"{test.name} has no score: the space covers {table[0].covered} of its {len(test):,} items")
    return table
