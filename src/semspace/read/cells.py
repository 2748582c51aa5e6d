"""What a cell holds: the one grammar for missing values, for numbers and for dates.

A cell such as 1,250 or 03/04/1999 has two readings. The other cells of its column may settle which is
meant; if they do not, it is never guessed.
"""

import calendar
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from ..errors import SemspaceError

_MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL", "-", "–", "—", "."]
)
_NO_NUMBER = frozenset([*map(str.lower, _MISSING), "none", "n.a.", "--"])


class Absent(str):
    """The `NA` that R writes without quote marks. It is written back as it was, but is never a word."""


ABSENT = Absent("NA")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return re.compile(rf"[-+]?(?={decimal}?\d)(?:{grouped}|\d*)(?:{decimal}\d*)?(?:[eE][-+]?\d+)?")


_NUMBERS = {".": _number_pattern(r"\.", ","), ",": _number_pattern(",", r"\.")}  # by decimal mark
_OTHER = {".": ",", ",": "."}
_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, len(name))
}
_TIME = r"(?:(?:t|,? +)(?P<time>\d\d?:\d\d(?::\d\d)?)(?: ?(?P<half>[ap])m)?(?![:\d]).*)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(pattern + _TIME)
    for pattern in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        rf"(?:{_DAY}\.?[- ])?(?P<month>[a-z]{{3,9}})\.?,?[- ](?P<year>\d{{4}})",
        rf"(?P<month>[a-z]{{3,9}})\.? {_DAY},? (?P<year>\d{{4}})",
    )
]
_YEAR_LAST = re.compile(r"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<year>\d{4})" + _TIME)


def cell_text(value: Any) -> str:
    """A cell as a spreadsheet shows it: 7 and not 7.0, TRUE, a list as its items, missing as empty."""
    if isinstance(value, str):
        return value
    value = plain(value)
    if is_null(value):
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, list | tuple):
        return " ".join(map(cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def list_cell(items: Iterable[Any]) -> str | None:
    """A list as a cell of metadata holds it: its items' texts, as JSON. An empty list is missing."""
    texts = [text for item in items if (text := cell_text(item).strip())]
    return orjson.dumps(texts).decode() if texts else None


def list_items(cell: str | None) -> list[str] | None:
    """The items of a cell that is a JSON list of texts, such as ["hr","policy"]. None for any other."""
    if not (cell and cell.startswith('["')):
        return None
    try:
        items = orjson.loads(cell)
    except orjson.JSONDecodeError:
        return None
    return items if all(isinstance(item, str) for item in items) else None


def shown_cell(cell: str | None) -> str | list[str] | None:
    """A cell of metadata as a result gives it, where a list is a list again."""
    return list_items(cell) or cell


def plain(value: Any) -> Any:
    """A NumPy array or scalar as a Python list or scalar."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_null(value: object) -> bool:
    """Whether a value is None, NaN, or pandas's NA or NaT."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_missing(value: object, *, among_numbers: bool = False) -> bool:
    """Whether a cell stands for no value. Nan and None may be names, but not among numbers or dates."""
    text = cell_text(value).strip()
    return text.lower() in _NO_NUMBER if among_numbers else text in _MISSING


def _bare(text: str) -> str:
    """A number with plain digits and minus, and without the spaces or apostrophes that group thousands."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    return _GROUPING.sub("", text.strip())


def number_readings(text: str) -> dict[str, float]:
    """The value of a text under each decimal mark that can read it."""
    text = _bare(text)
    return {
        mark: float(text.replace(_OTHER[mark], "").replace(",", "."))
        for mark, pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }


def is_number(value: object) -> bool:
    """Whether a cell is a number in any usual spelling."""
    return bool(number_readings(cell_text(value)))


def read_numbers(cells: Sequence[object], where: Callable[[int], str]) -> np.ndarray:
    """A column as float64, with NaN for each cell that is no number.

    `where` names the place of a cell, for the error raised if the column does not show which mark is its
    decimal one. A point is, unless the column has decimal commas.
    """
    readings = {cell: number_readings(cell) for cell in dict.fromkeys(c for c in cells if isinstance(c, str))}
    try:
        mark = _decimal_mark(readings)
    except _Unclear as doubt:
        cell, problem = doubt.args
        raise SemspaceError(
            f"{where(list(cells).index(cell))}: {problem}; write numbers with a decimal point and no commas"
        ) from None
    numbers = [readings[c].get(mark, math.nan) if isinstance(c, str) else _stored_number(c) for c in cells]
    return np.array(numbers, np.float64)


def _stored_number(value: Any) -> float:
    """A workbook's or a DataFrame's own number needs no reading."""
    try:
        return math.nan if isinstance(value, bool | np.bool_) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


class _Unclear(Exception):
    """A cell, and what is unclear about it."""


def _decimal_mark(readings: dict[str, dict[str, float]]) -> str:
    telling = {mark: [cell for cell, found in readings.items() if found.keys() == {mark}] for mark in ".,"}
    if telling["."] and telling[","]:
        first, second = sorted((telling["."][0], telling[","][0]), key=list(readings).index)
        raise _Unclear(second, f"{second!r} and {first!r} do not have the same decimal mark")
    mark = "," if telling[","] else "."
    other = _OTHER[mark]
    if not any(other in _bare(cell) for cell in telling[mark]):  # no cell such as 1.200,5 shows thousands
        for cell, found in readings.items():
            if len(found) == 2 and other in _bare(cell):
                name = "comma" if other == "," else "point"
                meanings = f"{found[other]:g} or {found[mark]:g}"
                raise _Unclear(cell, f"the {name} in {cell!r} may mark decimals or thousands ({meanings})")
    return mark


class Date(NamedTuple):
    """The year, month, day, hour, minute and second, as far as they are known.

    Where the day and the month could be either way round, only the year is known, and `doubt` names both.
    """

    parts: tuple[int, ...]
    doubt: str = ""

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in self.parts[:3])


def read_dates(cells: Iterable[str]) -> dict[str, Date]:
    """The cells of a column that are dates, such as 1999-12-31, 1999-12, 31 Dec 1999 or 12/31/1999."""
    dates: dict[str, Date] = {}
    either: dict[str, tuple[Date | None, Date | None]] = {}  # with the day first, and with the month first
    for cell in dict.fromkeys(cells):
        text = cell.strip().lower()
        if match := _YEAR_LAST.fullmatch(text):
            fields = match.groupdict()
            swapped = fields | {"day": fields["month"], "month": fields["day"]}
            either[cell] = _date(fields), _date(swapped)
            continue
        match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
        if match and (date := _date(match.groupdict())):
            dates[cell] = date
    some_day_first = any(first and not second for first, second in either.values())
    some_month_first = any(second and not first for first, second in either.values())
    for cell, (day_first, month_first) in either.items():
        if not (day_first and month_first) or day_first == month_first:
            date = day_first or month_first
        elif some_day_first != some_month_first:
            date = day_first if some_day_first else month_first
        elif "." in cell[:3] and not some_month_first:  # 3.4.1999 is written only with the day first
            date = day_first
        else:
            date = Date(day_first.parts[:1], f"{cell!r} may be {day_first} or {month_first}")
        if date:
            dates[cell] = date
    return dates


def _date(fields: dict[str, Any]) -> Date | None:
    """None if the calendar has no such day."""
    year = int(fields["year"])
    month = int(fields["month"]) if fields["month"].isdecimal() else _MONTH_NUMBERS.get(fields["month"], 0)
    if not 1 <= month <= 12:
        return None
    if not fields.get("day"):
        return Date((year, month))
    if not 1 <= int(fields["day"]) <= calendar.monthrange(year, month)[1]:
        return None
    time = [int(part) for part in fields["time"].split(":")] if fields["time"] else []
    if fields["half"]:
        time[0] = time[0] % 12 + (12 if fields["half"] == "p" else 0)
    return Date((year, month, int(fields["day"]), *time))
