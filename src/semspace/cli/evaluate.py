"""The command that scores a space on tests."""

from pathlib import Path
from typing import Any, Literal

import semspace

from ..errors import SemspaceError, some
from .options import Encoding, Measure, Space
from .output import Output, say


def evaluate(
    space: Space,
    /,
    *files: Path,
    kind: Literal["ratings", "choices", "analogies", "relations", "retrieval"] | None = None,
    items: bool = False,
    measure: Measure | None = None,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    method: Literal["add", "mul"] | None = None,
    candidates: int | None = None,
    train: Path | None = None,
    queries: Path | None = None,
    qrels: Path | None = None,
    run: Path | None = None,
    depth: int | None = None,
    seed: int | None = None,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """Score a space on ratings, multiple choice, analogies, relations or queries.

    Parameters
    ----------
    files
        Tests as they are published. Each file's layout tells its kind.
    kind
        The kind of test, where the layout leaves it open.
    items
        List each item's result instead of the scores.
    a
        Ratings: the column of the first word or text.
    b
        Ratings: the column of the second.
    rating
        Ratings: the column of people's ratings.
    method
        Analogies: 3CosAdd (the default) or 3CosMul.
    candidates
        Analogies: answer among this many of the most frequent words (default 30000; 0 for all).
    train
        Relations: labelled pairs to learn from.
    queries
        Queries: their file, which may also stand alone as a test.
    qrels
        Queries: TREC or BEIR relevance judgments.
    run
        Queries: write the ranking to this TREC run file.
    depth
        Queries: how many documents to rank for each (default 1000).
    seed
        For the bootstrap.
    """
    files += (queries,) if queries else ()
    if not files:
        raise SemspaceError("name a test: semspace evaluate SPACE FILE")
    out.check(space, *files, train, qrels)
    given: dict[str, Any] = {"items": items or None, "measure": measure, "a": a, "b": b, "rating": rating}
    given |= {
        "method": method,
        "candidates": candidates,
        "train": train,
        "qrels": qrels,
        "run": run,
        "seed": seed,
    }
    given |= {"depth": depth, "force": True if run and out.force else None}
    options = {name: value for name, value in given.items() if value is not None}
    loaded = semspace.load(space)
    tables = [semspace.evaluate(loaded, file, kind=kind, encoding=encoding, **options) for file in files]
    table = tables[0]
    if len(tables) > 1:
        rows = [
            {"test": file.name} | row for file, each in zip(files, tables, strict=True) for row in each.rows
        ]
        unknown = dict.fromkeys(word for each in tables for word in each.extras.get("unknown", ()))
        table = semspace.Table.from_rows(rows, unknown=list(unknown))
    if not out.json and (unknown := table.extras.pop("unknown", None)):
        say(f"Not in this space: {some(unknown, 20)}")
    out.show(table)
