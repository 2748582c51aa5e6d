"""Which cells of a CSV file a spreadsheet could compute, and the apostrophe that keeps them text.

The apostrophe changes the cell for R and pandas, so words and affixes such as -ing and @user never get one.
"""

import re
from collections.abc import Sequence
from typing import Any

from ..errors import counted, warn

FORMULA = re.compile(
    r"""\s*+(?:
        =\s*+\S
      | (?=[-+@])(?:
            .*?\w\(                                     # calls a function: +SUM(A1)
          | .*?[-+*/^&=<>,;(@]\s*+[\w.]++\s++\(         # the same, with a space: +SUM (A1)
          | [^|]*+\|[^!]*+!                             # starts a program: -cmd|' /C calc'!A0
          | .*?[\w'\]](?:!|\#\$)[$'\w]                  # reads another sheet or file: +Sheet2!A1
        )
      | (?![-+][\d.,\s]++(?:e[-+]?\d++)?%?\s*+\Z)       # A signed number is only a number.
        [-+][-+(\s]*+(?=[\d.$"a-z])                     # Arithmetic has numbers, strings and cells alone.
        (?:[-+*/^&=<>%():,\s]|[\d.]++(?:e[-+]?\d++)?|"[^"]*+"|\$?[a-z]{1,3}\$?\d++|true|false)++
        (?<![-+*/^&=<>(:,])\Z
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAYBE_FORMULA = re.compile(r"\x00\s*(?:[=@]|[-+](?![\d.]+(?:\x00|\Z)))")  # tries a whole column at once


def _may_compute(values: list[Any]) -> bool:
    try:  # Most columns are all text.
        whole = "\0".join(values)
    except TypeError:
        whole = "\0".join([value for value in values if isinstance(value, str)])
    return any(sign in whole for sign in "=@+-") and _MAYBE_FORMULA.search("\0" + whole) is not None


def guarded(columns: Sequence[list[Any]]) -> list[list[Any]]:
    """The columns with an apostrophe before each cell that could compute. A warning says how many."""
    results, count = [], 0
    for values in columns:
        if _may_compute(values):
            values = list(values)
            for row, value in enumerate(values):
                if isinstance(value, str) and FORMULA.match(value):
                    values[row] = "'" + value
                    count += 1
        results.append(values)
    if count:
        warn(
            f"put an apostrophe before {counted(count, 'cell')} that a spreadsheet would "
            "compute; .xlsx and .parquet keep such cells as they are"
        )
    return results


def unguarded(cell: str) -> str:
    """The cell without the apostrophe that `guarded` gave it."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell
