"""The questions that the page can ask. Each hands its fields to one library call and returns the table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import semspace

from ..errors import SemspaceError, choose
from ..evidence.pages import document_page
from ..experiments.columns import describe_columns
from ..read.files import read_text
from ..read.sheets import Sheet, read_sheet
from ..spaces.space import Space
from ..tables.table import Table
from .fields import Fields

if TYPE_CHECKING:
    from ..models.relations.space import RelationSpace

MOST_ROWS = 100  # A list of neighbours, hits or the like may be this long.
MOST_LINES = 1000  # A concordance or a ranking of change may be this long.
MOST_SHEET_ROWS, MOST_SHEET_CELLS, MOST_MATRIX_ROWS = 200_000, 5_000_000, 1000
SWITCH = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False}


def _count(fields: Fields, default: int, most: int = MOST_ROWS) -> int:
    return fields.number("n", default, most=most)


def neighbors(space: Space, fields: Fields) -> Table:
    return space.neighbors(fields.text("word"), _count(fields, 20))


def similarity(space: Space, fields: Fields) -> Table:
    a, b = fields.text("a"), fields.text("b")
    words = a in space and b in space
    return Table({"a": [a], "b": [b], "similarity": [space.similarity(a, b)]}, words=words)


def interval(space: Space, fields: Fields) -> Table:
    a, b = fields.text("a"), fields.optional("b")
    return semspace.interval(space, a, b) if b else semspace.interval(space, a, n=_count(fields, 20))


def explain(space: Space, fields: Fields) -> Table:
    return semspace.explain(space, fields.text("a"), fields.text("b"), n=_count(fields, 10))


def concordance(space: Space, fields: Fields) -> Table:
    return semspace.concordance(
        space,
        fields.text("word"),
        n=_count(fields, 25, MOST_LINES),
        start=fields.number("start", 0, least=0),
        near=fields.optional("near"),
        by=fields.optional("by"),
    )


def search(space: Space, fields: Fields) -> Table:
    where = [part for part in (fields.optional("where") or "").split(";") if part.strip()]
    options: dict[str, Any] = {name: fields.optional(name) for name in ("like", "mode")}
    options["passages"] = choose("passages", fields.optional("passages") or "false", SWITCH)
    return space.search(fields.optional("query"), _count(fields, 10), where=where or None, **options)


def document(space: Space, fields: Fields) -> Table:
    passage, page = fields.number("passage", 0, least=0), fields.number("page", 0, least=0)
    return document_page(space, fields.optional("id") or "", passage, fields.optional("quote"), page)


def _sheet(fields: Fields) -> Sheet:
    upload, header = fields.upload("the pasted sheet"), fields.optional("header") != "no"
    sheet = read_sheet(upload, header=header, most_cells=MOST_SHEET_CELLS)
    if not len(sheet):
        raise SemspaceError(f"{sheet.name} has no rows to score; is its first row really a header?")
    if len(sheet) > MOST_SHEET_ROWS:
        raise SemspaceError(f"{sheet.name} has over {MOST_SHEET_ROWS:,} rows; use 'semspace score' for it")
    return sheet


def columns(space: Space, fields: Fields) -> Table:
    return describe_columns(space, _sheet(fields))


def score(space: Space, fields: Fields) -> Table:
    sheet, mode = _sheet(fields), fields.optional("mode")
    a = fields.number("a", 1)
    if mode == "against":
        return semspace.score(space, sheet, a=a, against=fields.text("against"))
    if mode != "matrix":
        return semspace.score(space, sheet, a=a, b=fields.number("b", 2))
    if len(sheet) > MOST_MATRIX_ROWS:
        raise SemspaceError(f"a matrix of over {MOST_MATRIX_ROWS:,} rows needs 'semspace score --matrix'")
    return semspace.score(space, sheet, a=a, matrix=True)


def coherence(space: Space, fields: Fields) -> Table:
    """The transitions, with the whole text's row beside them as `summary`."""
    texts = {"your text": read_text(fields.upload("the text"))}
    unit, prompt = fields.optional("unit") or "sentence", fields.optional("prompt")
    whole = semspace.coherence(space, texts, unit=unit, prompt=prompt, transitions=True)
    if whole[0].coherence is None:
        raise SemspaceError(f"there is nothing to measure: {whole[0].note}")
    return Table(whole.extras["transitions"].columns, summary=Table(whole.columns))


def change(space: Space, fields: Fields) -> Table:
    word = fields.optional("word")
    n = None if word else _count(fields, 20, MOST_LINES)
    periods, groups = fields.optional("periods"), fields.items("groups") or None
    return semspace.change(space, fields.text("by"), word, n=n, periods=periods, groups=groups)


def axis(space: Space, fields: Fields) -> Table:
    low, high = fields.words("low"), fields.words("high")
    words, by = fields.words("words") or None, fields.optional("by")
    documents = fields.optional("documents") is not None
    ends: dict[str, Any] = {} if words or by else {"n": _count(fields, 10)}  # the form always sends n
    return semspace.axis(space, low, high, words, documents=documents, by=by, **ends)


def _method(fields: Fields) -> str:
    return fields.optional("method") or "combined"


def relate(space: "RelationSpace", fields: Fields) -> Table:
    return space.relate(fields.text("pair"), fields.text("other"), method=_method(fields))


def nearest_pairs(space: "RelationSpace", fields: Fields) -> Table:
    return space.nearest_pairs(fields.text("pair"), _count(fields, 10), method=_method(fields))


def complete(space: "RelationSpace", fields: Fields) -> Table:
    return space.complete(
        fields.text("pair"), fields.text("other"), _count(fields, 10), method=_method(fields)
    )


def support(space: "RelationSpace", fields: Fields) -> Table:
    return space.support(fields.text("pair"), fields.optional("other"))


def paraphrases(space: "RelationSpace", fields: Fields) -> Table:
    return space.paraphrases(fields.text("pattern"), _count(fields, 10))


@dataclass(frozen=True)
class Question:
    """`needs` is an ability of the space. A `slow` answer is kept, and few are worked out at once."""

    ask: Callable[[Any, Fields], Table]
    needs: str
    slow: bool = False


QUESTIONS = {
    "neighbors": Question(neighbors, "neighbors"),
    "similarity": Question(similarity, "similarity"),
    "interval": Question(interval, "interval", slow=True),
    "explain": Question(explain, "explain", slow=True),
    "concordance": Question(concordance, "concordance"),
    "search": Question(search, "search"),
    "document": Question(document, "document"),
    "columns": Question(columns, "score", slow=True),
    "score": Question(score, "score", slow=True),
    "coherence": Question(coherence, "coherence", slow=True),
    "change": Question(change, "change", slow=True),
    "axis": Question(axis, "axis", slow=True),
    "relate": Question(relate, "relations", slow=True),
    "nearest_pairs": Question(nearest_pairs, "relations", slow=True),
    "complete": Question(complete, "relations", slow=True),
    "support": Question(support, "relations", slow=True),
    "paraphrases": Question(paraphrases, "paraphrases", slow=True),
}
