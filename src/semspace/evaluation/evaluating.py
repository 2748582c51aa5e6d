"""Scoring a space on tests of any kind."""

import os
from typing import Any, Literal

from .._runtime.progress import Progress, silent
from ..errors import at_least, checks_keywords, warn
from ..options import describe
from ..read.sources import FilePath, TableSource
from ..spaces.space import Space
from ..tables.table import Table
from .analogies import CANDIDATES
from .kinds import OWN_OPTIONS, READING, WordKind, WordTest, identify, refuse_other_options, word_test


@checks_keywords
def evaluate(
    space: Space,
    test: "TableSource | WordTest",
    *more: "TableSource | WordTest",
    kind: Literal[WordKind, "relations", "retrieval"] | None = None,
    items: bool = False,
    measure: str = "cosine",
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    method: Literal["add", "mul"] = "add",
    candidates: int = CANDIDATES,
    train: "TableSource | None" = None,
    qrels: "TableSource | None" = None,
    run: FilePath | None = None,
    depth: int = 1000,
    force: bool = False,
    seed: int = 0,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Score a space on ratings, multiple choice, analogies, relations or queries.

    Parameters
    ----------
    space
        Any space. A test of relations needs a relations space.
    test, more
        Each a file as it is published, a DataFrame, a list of rows, or what `read_test` returns.
    {options}
    items
        List each item's result instead of the scores.
    measure
        Ratings and multiple choice: how to compare two words or texts, as for similarity.
    train
        Relations: labelled pairs to learn from.
    qrels
        Queries: TREC or BEIR relevance judgments.
    run
        Queries: write the ranking to this TREC run file.
    depth
        Queries: how many documents to rank for each.
    force
        Let the run file replace one that semspace did not write.
    seed
        For the bootstrap.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Table
        Each `score` with its 95% interval from `low` to `high`, and how many of the `items` are `covered`.
        The extra `unknown` lists the words that the space lacks.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.9, 0.3], "wolf": [0.6, 0.6], "car": [0, 1]})
    >>> first = semspace.evaluate(space, [("cat", "dog", 9), ("cat", "wolf", 6), ("cat", "car", 1)])[0]
    >>> first.measure, round(first.score, 3), first.covered
    ('spearman', 1.0, 3)
    """
    options = dict(locals())
    at_least(0, seed=seed)
    kind = kind or (None if qrels is None else "retrieval")
    found = [identify(each, kind, options) for each in (test, *more)]
    refuse_other_options(evaluate, {kind for kind, _ in found}, options)
    tables = [_score(space, kind, each, options) for kind, each in found]
    if not more:
        return tables[0]
    names = [_name(each, number) for number, each in enumerate((test, *more), 1)]
    rows = [{"test": name} | row for name, table in zip(names, tables, strict=True) for row in table.rows]
    unknown = dict.fromkeys(word for table in tables for word in table.extras.get("unknown", ()))
    return Table.from_rows(rows, unknown=list(unknown))


describe(evaluate, READING)


def _name(test: object, number: int) -> str:
    return os.path.basename(test) if isinstance(test, str | os.PathLike) else f"test {number}"


def _score(space: Space, kind: str, test: Any, options: dict[str, Any]) -> Table:
    own = {name: options[name] for name in (*OWN_OPTIONS.get(kind, ()), "items", "encoding")}
    if kind == "retrieval":
        from .retrieval import evaluate_retrieval

        return evaluate_retrieval(space, test, progress=options["progress"], **own)
    if kind == "relations":
        from .relations import evaluate_relations

        return evaluate_relations(space, test, seed=options["seed"], **own)
    test = word_test(kind, test, options)
    if options["items"]:
        return test.items(space, options["measure"])
    table = test.summary(space, options["measure"], options["seed"])
    if table[0].score is None:
        warn(f"{test.name} has no score: the space covers {table[0].covered} of its {len(test):,} items")
    return table
