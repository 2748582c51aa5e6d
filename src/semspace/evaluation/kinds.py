"""Reading a test file, and telling its kind from its layout."""

import os
from collections.abc import Callable
from typing import Any

from ..errors import SemspaceError, choose
from ..models.relations import questions
from ..read.sheets import Sheet, read_sheet
from . import analogies, choices, ratings
from .analogies import CANDIDATES, Analogies
from .choices import Choices
from .ratings import Ratings

WordTest = Ratings | Choices | Analogies
_NAMES = (*ratings.FIRST, *ratings.SECOND, *ratings.RATING, "word", "answer", "choice1", "c", "d")


def read_test_sheet(source: Any, encoding: str | None = None, *columns: str | None) -> Sheet:
    """A test file of any kind, with or without a header."""
    header = True if any(name and not name.startswith("column ") for name in columns) else None
    sheet = read_sheet(source, header=header, columns=[*_NAMES, *columns], encoding=encoding, spaces=True)
    if not len(sheet):
        raise SemspaceError(f"{sheet.name} has a header and no items")
    return sheet


def kind_of(sheet: Sheet) -> str:
    """Which of "ratings", "choices", "analogies" and "relations" the sheet holds."""
    width, numeric = len(sheet.header), ratings.numeric_columns(sheet)
    if (sheet.find("role") is not None and sheet.find("relation") is not None) or questions.recognises(sheet):
        return "relations"
    if sheet.find(*choices.ANSWER) is not None and not (numeric and width == 3):
        return "choices"
    if analogies.named_columns(sheet):
        return "relations" if sheet.find(*ratings.RATING) is not None else "analogies"
    if (
        not sheet.has_header
        and width > 3
        and numeric in ([], [width - 1])
        and choices.repeats_a_choice(sheet)
    ):
        return "choices"
    if (numeric and width > 2) or sheet.find(*ratings.RATING) is not None:
        return "ratings"
    if width > 4 or (width > 2 and sheet.separator == "|"):
        return "choices"
    if width > 2:
        return "analogies" if width == 4 else "relations"
    raise SemspaceError(
        f"{sheet.name} is no test that can be scored; write a line for each item: 'word word rating', "
        "'word | answer | other | other' or the four words of an analogy; for queries, add --qrels"
    )


def read_test(
    source: Any,
    *,
    kind: str | None = None,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    method: str = "add",
    candidates: int = CANDIDATES,
    encoding: str | None = None,
) -> WordTest:
    """A test of word meaning, read once to be scored on many spaces. See `evaluate` for the options."""
    sheet = read_test_sheet(source, encoding, a, b, rating)
    name = os.path.basename(sheet.name)
    readers: dict[str, Callable[[], WordTest]] = {
        "ratings": lambda: Ratings.from_sheet(sheet, name, a, b, rating),
        "choices": lambda: Choices.from_sheet(sheet, name),
        "analogies": lambda: Analogies.from_sheet(sheet, name, method, candidates),
    }
    test = choose("kind of test", kind or ("ratings" if rating else kind_of(sheet)), readers)()
    if not len(test):
        raise SemspaceError(f"{sheet.name} has no complete item; fill its empty cells")
    return test
