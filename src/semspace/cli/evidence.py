"""Commands for the evidence behind a figure."""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import semspace

from .declared import Command, adapts
from .options import Words

if TYPE_CHECKING:
    from ..spaces.space import Space
    from ..tables.table import Table

Groups = Annotated[list[str], Parameter(consume_multiple=True)]

explain = Command("explain", plot="evidence:explain_plot")
concordance = Command("concordance")
senses = Command("senses", plot="senses:senses_plot", groups=Groups)


@adapts("interval", plot="evidence:interval_plot", b=None)
def interval(space: "Space", a: str, /, *others: str, **options: Any) -> "Table":
    """
    Parameters
    ----------
    others
        Words to compare it with. Default: its neighbours, with how often each stays among them.
    """
    return semspace.interval(space, a, others or None, **options)


@adapts("change", plot="evidence:change_plot", groups=Groups)
def change(space: "Space", word: str | None = None, /, **options: Any) -> "Table":
    return semspace.change(space, word=word, **options)


@adapts("axis", plot="evidence:axis_plot", low=Words, high=Words)
def axis(space: "Space", /, *words: str, **options: Any) -> "Table":
    return semspace.axis(space, words=words or None, **options)
