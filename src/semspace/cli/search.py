"""`semspace search`, `add` and `remove`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

import semspace

from ..errors import SemspaceError, some
from .options import Count, Encoding, Space
from .output import Output, progress_bar, say

if TYPE_CHECKING:
    from ..tables.table import Table


@contextmanager
def _uncollected() -> Iterator[None]:
    """Looking for cycles among Numba's and SciPy's modules as they load would take a sixth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def search(
    space: Space,
    /,
    *query: str,
    queries: str | None = None,
    like: str | None = None,
    duplicates: bool = False,
    n: Count = 10,
    where: list[str] | None = None,
    mode: Literal["fused", "keyword", "latent"] | None = None,
    phrases: Annotated[bool | None, Parameter(negative="--no-phrases")] = None,
    snippets: Annotated[bool, Parameter(name="", negative="--no-snippets", show_default=False)] = True,
    exact: bool = False,
    threshold: float = 0.8,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """Find the documents that match a query.

    Parameters
    ----------
    query
        Words to search for. Those in "double quotes" must stand together: '"heart attack" risk'.
    queries
        A file of queries: one a line, or a table with their ids and texts.
    like
        Find more like the document with this id.
    duplicates
        List the documents that nearly repeat an earlier one.
    where
        A filter on metadata, such as topic=law or "year>=1950". Also !=, <, <=, > and ~ (contains).
    mode
        keyword is BM25 alone and latent is LSA alone. A search space fuses both by default.
    phrases
        Whether quotes mark phrases. By default they do, unless over 8 words lie outside them.
    snippets
        Give only ids and scores, which is faster.
    exact
        Give every passage a latent score, not only the best few hundred by their words.
    threshold
        The share of their word pairs that duplicates have in common.
    """
    if bool(query) + (queries is not None) + (like is not None) + duplicates != 1:
        raise SemspaceError("give one of: a query, --queries FILE, --like ID or --duplicates")
    out.check(space, queries)
    opened = semspace.load(space)
    if duplicates:
        from ..models.search.duplicates import near_duplicates

        if where:
            raise SemspaceError("--duplicates looks at every document; leave out --where")
        out.show(near_duplicates(opened.corpus, threshold))
        return
    asked: str | dict[str, str] | None = " ".join(query) if query else None
    if queries is not None:
        from ..read.queries import read_queries

        asked = read_queries(queries, encoding)
    with _uncollected(), progress_bar() as progress:
        hits = opened.search(
            asked,
            n,
            where=where,
            like=like,
            mode=mode,
            phrases=phrases,
            snippets=snippets,
            exact=exact,
            progress=progress,
        )
    _show(hits, out, single=queries is None)


def _show(hits: "Table", out: Output, single: bool) -> None:
    """JSON has the ignored words beside its rows; otherwise they go to stderr."""
    from ..spaces.retrieval.finder import UNKNOWN

    if out.json:
        out.show(hits)
        return
    reasons: dict[str, dict[str, None]] = {}
    for row in hits.extras["ignored"]:
        if not (single and row.reason == UNKNOWN):  # a warning has named those
            reasons.setdefault(row.reason, {})[row.word] = None
    for reason, words in reasons.items():
        say(f"Ignored ({reason}): {some(words, 20)}")
    if not len(hits):
        say("No document matches.")
    if single and "snippet" in hits and out.output is None and sys.stdout.isatty():
        _print_hits(hits)
    else:
        out.show(semspace.Table(hits.columns))


def _print_hits(hits: "Table") -> None:
    """A paragraph for each hit, since a terminal's table would cut its snippet short."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from ..spaces.retrieval.snippets import MARK
    from ..tables.display import cell

    console = Console(highlight=False)
    for row in hits.rows:
        rank, id, score, snippet, why = (row.pop(name) for name in ("rank", "id", "score", "snippet", "why"))
        details = cell({name: value for name, value in row.items() if value and name != "query_id"})
        heading = Text.assemble((f"{rank:>2}. {cell(id)}", "bold"), f"  {score:.2f}  ", (details, "cyan"))
        pieces = [
            (piece, "bold yellow" * (place % 2)) for place, piece in enumerate(cell(snippet).split(MARK))
        ]
        console.print(heading, no_wrap=True, overflow="ellipsis")
        console.print(Padding(Text.assemble(*pieces, "\n", (cell(why), "dim")), (0, 0, 1, 4), expand=False))


def _report(change: "Table", out: Output) -> None:
    for note in change.extras["notes"]:
        say(note)
    out.show(change if out.json else semspace.Table(change.columns))


def add(
    space: Space,
    inputs: list[str],
    /,
    *,
    text: str | None = None,
    id: str | None = None,
    encoding: Encoding = None,
    replace: bool = False,
    sync: bool = False,
    memory: str | None = None,
    json: bool = False,
) -> None:
    """Add documents to a search space. They can be found at once.

    Parameters
    ----------
    inputs
        Files or folders, as for build; - for stdin.
    text
        The column of a table that holds the text.
    id
        The column of a table that names each document.
    replace
        Replace the documents whose ids are there already, which is otherwise refused.
    sync
        Make the space match the inputs: add new documents, replace changed ones and remove all others.
    memory
        The most memory to use for large arrays, such as 2GB.
    json
        Print the summary as JSON.
    """
    opened, paths = semspace.load(space, model="search"), [Path(name) for name in inputs]
    with _uncollected(), progress_bar() as progress:
        change = opened.add(
            paths,
            text=text,
            id=id,
            encoding=encoding,
            replace=replace,
            sync=sync,
            memory=memory,
            progress=progress,
        )
    _report(change, Output(json=json))


def remove(
    space: Space,
    /,
    *ids: str,
    file: Annotated[str | None, Parameter(name="--ids")] = None,
    memory: str | None = None,
    json: bool = False,
) -> None:
    """Remove documents from a search space, and their text from its folder.

    Parameters
    ----------
    ids
        The documents' ids.
    file
        A file of ids, one a line.
    memory
        The most memory to use for large arrays, such as 2GB.
    json
        Print the summary as JSON.
    """
    from ..read.files import lines

    listed = [line.strip() for _, line in lines(file) if line.strip()] if file else []
    with progress_bar() as progress:
        change = semspace.load(space, model="search").remove(
            [*ids, *listed], memory=memory, progress=progress
        )
    _report(change, Output(json=json))
