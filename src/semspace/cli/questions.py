"""Commands that compare words and texts."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import semspace

from ..errors import SemspaceError
from .options import Count, Measure, Space
from .output import Output

Context = Annotated[
    str | None, Parameter(help="A sentence or passage that colours the first word's meaning.")
]
MOST_PAIRS = 20_000_000


def neighbors(
    space: Space,
    /,
    *words: str,
    n: Count = 10,
    measure: Measure = "cosine",
    context: Context = None,
    approximate: bool = False,
    plot: Path | None = None,
    out: Output = Output(),
) -> None:
    """The words nearest to a word or a text.

    Parameters
    ----------
    words
        A word, or a text in quotes. Several give a table for all of them.
    approximate
        Use the index that 'semspace index' adds, for millions of words.
    plot
        Also draw a map of the words in this .png, .svg or .pdf file.
    """
    if not words:
        raise SemspaceError("name a word: semspace neighbors SPACE WORD")
    out.check()
    if plot is not None:
        from ..plots.figure import check_plot

        check_plot(plot, force=out.force)
    query = words[0] if len(words) == 1 else words
    opened = semspace.load(space)
    if context is None:
        table = opened.neighbors(query, n, measure=measure, approximate=approximate)
    elif len(words) == 1:
        from ..experiments.context import neighbors_in_context

        table = neighbors_in_context(opened, words[0], context, n, measure=measure, approximate=approximate)
    else:
        raise SemspaceError("--context colours one word; name only one, and put the context in quotes")
    if plot is not None:
        from ..plots.figure import save_figure
        from ..plots.neighbors import neighbors_plot

        save_figure(neighbors_plot(opened, query, table), plot, force=out.force)
    out.show(table)


def similarity(
    space: Space,
    a: str,
    b: str,
    /,
    *,
    documents: bool = False,
    context: Context = None,
    measure: Measure = "cosine",
    out: Output = Output(),
) -> None:
    """How alike two words, texts or documents are.

    Parameters
    ----------
    a
        A word, or a text in quotes.
    b
        Another.
    documents
        A and B are the ids of documents in the space.
    """
    from ..steps.compare.measures import find_measure

    opened = semspace.load(space)
    items = [*map(opened.document_vector, (a, b))] if documents else [a, b]
    if context is not None:
        if documents:
            raise SemspaceError("--context colours a word and not a document; leave out --documents")
        items[0] = semspace.in_context(opened, a, context)
    value = opened.similarity(*items, measure=measure)
    out.show(semspace.Table({"a": [a], "b": [b], find_measure(measure).column: [value]}))


def analogy(
    space: Space,
    a: str,
    b: str,
    c: str,
    /,
    *,
    n: Count = 10,
    method: Literal["add", "mul"] = "add",
    out: Output = Output(),
) -> None:
    """A is to B as C is to what? For example: man king woman.

    Parameters
    ----------
    a
        The first word of the example, such as man.
    b
        Its second, such as king.
    c
        The word to find a partner for, such as woman.
    method
        3CosAdd or 3CosMul.
    """
    out.show(semspace.load(space).analogy(a, b, c, n, method=method))


def odd(space: Space, /, *words: str, out: Output = Output()) -> None:
    """Order three or more words by how well each fits the rest, the odd one first.

    Parameters
    ----------
    words
        Three or more words.
    """
    out.show(semspace.load(space).odd_one_out(words))


def clusters(
    space: Space,
    /,
    *words: str,
    k: Annotated[int, Parameter(name="-k")],
    seed: int = 0,
    out: Output = Output(),
) -> None:
    """Group words by k-means.

    Parameters
    ----------
    words
        Default: every word of the space.
    k
        How many clusters.
    """
    out.check()
    out.show(semspace.load(space).clusters(k, words or None, seed=seed))


def pairs(
    space: Space,
    /,
    *,
    threshold: float | None = None,
    n: Count = 10,
    measure: Measure = "cosine",
    out: Output = Output(),
) -> None:
    """Every word's n nearest, or all pairs of words above a similarity.

    Parameters
    ----------
    threshold
        List each pair that is at least this similar, or at most this distant.
    """
    out.check()
    opened = semspace.load(space)
    if threshold is None:
        out.show(opened.neighbors(opened.words.names, n, measure=measure))
        return
    columns: dict[str, list[object]] = {}
    for batch in opened.pairs_above(threshold, measure=measure):
        for name, cells in batch.to_dict().items():
            columns.setdefault(name, []).extend(cells)
        if len(columns["a"]) > MOST_PAIRS:
            raise SemspaceError(
                f"over {MOST_PAIRS:,} pairs pass; use a stricter --threshold, or pairs_above in Python"
            )
    out.show(semspace.Table(columns))
