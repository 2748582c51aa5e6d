"""The shell's own types of argument, and the conversions that several commands share."""

import os
from collections.abc import Callable, Sequence
from typing import Annotated, Any, get_args

from cyclopts import Parameter, Token, convert

from ..errors import SemspaceError, split_commas

SPACE = "A saved space."
PLOT = "Also draw the result in this .png, .svg or .pdf file."


def _listed(_: object, tokens: Sequence[Token]) -> list[str]:
    return split_commas(*(token.value for token in tokens))


def _numbers(_: object, tokens: Sequence[Token]) -> list[int]:
    parts = " ".join(token.value for token in tokens).replace(",", " ").split()
    if not all(map(str.isdecimal, parts)):
        raise ValueError("give whole numbers with commas between them")
    return list(map(int, parts))


def unrounded(kind: Any, tokens: Sequence[Token]) -> Any:
    """Convert a value that may be a whole number. Cyclopts alone would read --dims 0.95 as 1."""
    text = tokens[-1].value
    try:
        is_fraction = float(text) % 1 > 0
    except ValueError:
        is_fraction = False
    if not is_fraction:
        return convert(kind, tokens)
    if float not in get_args(kind):
        raise ValueError("give a whole number.")
    return float(text)


# Saves the plot that a function of `semspace.plots` draws from some arguments. None without --plot.
Draw = Callable[..., None] | None
Json = Annotated[bool, Parameter(help="Print the summary as JSON.")]
Switch = Annotated[bool, Parameter(show_default=False)]
Names = Annotated[list[str], Parameter(converter=_listed)]  # a,b
Numbers = Annotated[list[int], Parameter(converter=_numbers)]  # 2,3

# The types of these parameters in every command.
SHARED = {"where": list[str], "periods": str}


def text_or_file(given: str | None, encoding: str | None) -> str | None:
    """What looks like a file's name must be one: a slip of the keys is never scored as a text."""
    from ..read.files import read_text, suffix_of
    from ..read.formats import READABLE, TEXTS

    if given is None or not (os.path.isfile(given) or suffix_of(given) in {*READABLE, ".doc"}):
        return given
    if suffix_of(given) not in (*TEXTS, ""):
        raise SemspaceError(f"{given} is not plain text; save the text as .txt, or give it in quotes")
    return read_text(given, encoding)
