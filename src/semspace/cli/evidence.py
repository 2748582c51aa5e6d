"""Commands for the evidence behind a figure."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import semspace

from ..errors import split_commas
from .options import Count, Plot, Seed, Space
from .output import Output, progress_bar

if TYPE_CHECKING:
    from ..tables.table import Table

Bins = Annotated[
    str | None,
    Parameter(
        help="For numbers or dates: how many periods, where later ones start (1865,1945), or their "
        "ranges (1861-65,1939-45). Default: up to 6, with equally many documents."
    ),
]
Words = Annotated[list[str], Parameter(consume_multiple=True)]


def _check(out: Output, plot: Path | None) -> None:
    from ..plots.figure import check_plot

    out.check()
    check_plot(plot, force=out.force)


def _show(table: "Table", out: Output, plot: Path | None, drawing: str) -> None:
    if plot is not None:
        from ..plots import evidence
        from ..plots.figure import save_figure

        save_figure(getattr(evidence, drawing)(table), plot, force=out.force)
    out.show(table)


def explain(
    space: Space,
    a: str,
    b: str,
    /,
    *,
    n: Count = 10,
    quotes: int = 3,
    plot: Plot = None,
    out: Output = Output(),
) -> None:
    """The contexts that two words share, each with its share of their similarity, and passages to show them.

    Parameters
    ----------
    a
        A word.
    b
        Another.
    quotes
        For how many of the contexts to quote each word.
    """
    _check(out, plot)
    _show(semspace.explain(semspace.load(space), a, b, n=n, quotes=quotes), out, plot, "explain_plot")


def concordance(
    space: Space,
    word: str,
    /,
    *,
    n: Count = 20,
    start: int = 0,
    width: int = 60,
    near: str | None = None,
    by: str | None = None,
    out: Output = Output(),
) -> None:
    """A word's uses as they were written, with document, passage and position in words.

    Parameters
    ----------
    word
        A word, or a phrase in quotes.
    start
        How many uses to pass over first.
    width
        Characters on each side.
    near
        Only passages that also hold this word.
    by
        Show this metadata column too.
    """
    out.check()
    out.show(
        semspace.concordance(semspace.load(space), word, n=n, start=start, width=width, near=near, by=by)
    )


def interval(
    space: Space,
    word: str,
    /,
    *others: str,
    n: Count = 10,
    level: float = 0.95,
    resamples: int = 200,
    seed: Seed = 0,
    plot: Plot = None,
    out: Output = Output(),
) -> None:
    """Similarities with intervals from resampling whole documents.

    Parameters
    ----------
    word
        A word.
    others
        Words to compare it with. Default: its neighbours, with how often each stays among them.
    level
        The share of the resamples that an interval holds.
    resamples
        How many times to draw the documents.
    """
    _check(out, plot)
    table = semspace.interval(
        semspace.load(space), word, others or None, n=n, level=level, resamples=resamples, seed=seed
    )
    _show(table, out, plot, "interval_plot")


def change(
    space: Space,
    word: str | None = None,
    /,
    *,
    by: str,
    n: Annotated[int | None, Parameter(name="-n")] = None,
    periods: Bins = None,
    groups: Words | None = None,
    min_count: int = 10,
    seed: Seed = 0,
    plot: Plot = None,
    out: Output = Output(),
) -> None:
    """The words whose contexts differ most between periods or groups, or one word's course through them.

    Parameters
    ----------
    word
        Follow this word: its curve, neighbours gained and lost, and quotations.
    by
        The metadata column, such as year or author, that divides the documents.
    n
        How many words to list (20), or neighbours in each period (8).
    groups
        Compare only these groups, in this order, such as early,late.
    min_count
        The uses that a word needs to be tested.
    """
    _check(out, plot)
    opened = semspace.load(space)
    with progress_bar() as progress:
        table = semspace.change(
            opened,
            by,
            word,
            n=n,
            periods=periods,
            groups=groups,
            min_count=min_count,
            seed=seed,
            progress=progress,
        )
    _show(table, out, plot, "change_plot")


def axis(
    space: Space,
    /,
    *words: str,
    low: Words,
    high: Words,
    n: Annotated[int, Parameter(name="-n")] = 10,
    documents: bool = False,
    by: str | None = None,
    periods: Bins = None,
    min_count: int = 5,
    seed: Seed = 0,
    plot: Plot = None,
    out: Output = Output(),
) -> None:
    """Place words, documents or periods on an axis, as in: axis SPACE army trade --low war --high peace.

    Parameters
    ----------
    words
        Words or texts to place; give them before the options. Default: the words at each end.
    low
        Seed words for the negative end.
    high
        Seed words for the positive end.
    n
        How many to list at each end.
    documents
        List documents instead of words.
    by
        The mean document of each period or group of this metadata column.
    min_count
        The uses that a word needs to be listed at an end.
    """
    _check(out, plot)
    table = semspace.axis(
        semspace.load(space),
        split_commas(*low),
        split_commas(*high),
        words or None,
        n=n,
        documents=documents,
        by=by,
        periods=periods,
        min_count=min_count,
        seed=seed,
    )
    _show(table, out, plot, "axis_plot")
