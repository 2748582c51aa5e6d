"""The one grammar of conditions on documents' metadata, such as year>=1950."""

import operator
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..errors import SemspaceError, some
from ..text.tokens import fold
from . import column_names
from .cells import Date, is_missing, is_number, list_items, number_readings, read_dates, read_numbers
from .sources import Where

_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>|~)\s*(.*?)\s*", re.DOTALL)
_CODE = re.compile(r"[-+]?(?:0\d|\d{16}|[\d.,]*e).*")  # equal only as text: 007, a long id, 1e5
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE_LIKE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}")
_SEVERAL = re.compile(r"(\s(and|or)\s|[,;&|])\s*\w+\s*(!=|[<>=~])", re.IGNORECASE)


class Condition(NamedTuple):
    field: str
    sign: str
    value: str

    def __str__(self) -> str:
        """As it would be typed."""
        needs_quotes = not self.value or self.value[0] in "<>=" or _SEVERAL.search(self.value)
        quote = "'" if '"' in self.value else '"'
        return f"{self.field}{self.sign}{quote}{self.value}{quote}" if needs_quotes else "".join(self)


def parse_where(where: Where) -> tuple[Condition, ...]:
    """From "year>=1950", several of those, or a mapping from field to a value or a list of values."""
    if isinstance(where, Mapping):
        return tuple(
            Condition(str(field), "=", str(value))
            for field, values in where.items()
            for value in ([values] if np.isscalar(values) or values is None else list(values) or [None])
        )
    if isinstance(where, Iterable) and not isinstance(where, str):
        return tuple(_parse(str(text)) for text in where if text != "")
    return (_parse(str(where)),) if where else ()


def _parse(text: str) -> Condition:
    match = _CONDITION.fullmatch(text)
    if not match or not match[3] or match[3][0] in "<>=":
        raise SemspaceError(
            f"cannot read the filter {text!r}; write FIELD=VALUE, or use !=, <, <=, >, >= or ~ (contains)"
        )
    field, sign, value = match[1], match[2].replace("==", "="), match[3]
    if value[0] == value[-1] in "'\"" and value.count(value[0]) == 2:
        value = value[1:-1]
    elif _SEVERAL.search(value):
        raise SemspaceError(
            f"the filter {text!r} holds several; give each its own --where, or quote the value"
        )
    if sign in _ORDERS and _DATE_LIKE.fullmatch(value):
        date = read_dates([value]).get(value)
        if date is None or date.doubt:
            problem = date.doubt if date else f"cannot order by the date {value!r}"
            raise SemspaceError(f"{problem}; write dates as 2000-12-31")
    return Condition(field, sign, value)


def meeting(
    conditions: Sequence[Condition], columns: Mapping[str, Sequence[str | None]]
) -> tuple[np.ndarray, list[str]]:
    """Whether each document meets the conditions, and what to warn of. The ids are the column "id"."""
    documents, unlike = compare_columns(conditions, columns)
    return documents, doubts_about(conditions, unlike, bool(documents.any()))


def compare_columns(
    conditions: Sequence[Condition], columns: Mapping[str, Sequence[str | None]]
) -> tuple[np.ndarray, dict[Condition, list[str]]]:
    """Whether each document meets all, and the cells that each condition could not compare.

    Several = on one field are alternatives.
    """
    groups: dict[object, np.ndarray] = {}
    unlike = {}
    for condition in conditions:
        field = find_field(condition.field, columns)
        cells = columns[field]
        verdicts = _cell_verdicts(cells, condition)
        unlike[condition] = [str(cell) for cell, verdict in verdicts.items() if verdict is None]
        group = field if condition.sign == "=" else condition
        meets = np.fromiter(map(verdicts.__getitem__, cells), bool, len(cells))
        groups[group] = groups.get(group, False) | meets
    return np.logical_and.reduce(list(groups.values())), unlike


def doubts_about(
    conditions: Sequence[Condition], unlike: Mapping[Condition, Iterable[str]], is_met: bool
) -> list[str]:
    """What a user should be told of a filter that left out cells of another kind, or everything."""
    doubts = [
        f"{condition} leaves out what it cannot compare: {some(map(repr, cells), 3)}"
        for condition, cells in unlike.items()
        if cells
    ]
    if not is_met:
        doubts.append(f"no document has {' and '.join(map(str, conditions))}")
    return doubts


def in_words(conditions: Sequence[Condition]) -> str:
    """For a methods paragraph: "(party=Whig or party=Federalist) and year>=1800"."""
    groups: dict[object, list[str]] = {}
    for condition in conditions:
        group = column_names.fold(condition.field) if condition.sign == "=" else condition
        groups.setdefault(group, []).append(str(condition))
    parts = [" or ".join(group) for group in groups.values()]
    if len(parts) > 1:
        parts = [
            f"({part})" if len(group) > 1 else part
            for part, group in zip(parts, groups.values(), strict=True)
        ]
    return " and ".join(parts)


def find_field(name: str, fields: Collection[str]) -> str:
    """The field that a filter means by that name."""
    if (place := column_names.find_column(list(fields), [name], "the metadata")) is None:
        raise SemspaceError(f"cannot filter on {name!r}; the fields are {some(fields, 20)}")
    return list(fields)[place]


def _cell_verdicts(column: Iterable[str | None], condition: Condition) -> dict[str | None, bool | None]:
    """A list meets a condition if one of its items does, and != if all of them do."""
    cells = dict.fromkeys(column)
    lists = {cell: items for cell in cells if (items := list_items(cell)) is not None}
    single = [cell for cell in cells if cell not in lists]
    verdicts = _verdicts(chain(single, *lists.values()), condition)
    quantifier = all if condition.sign == "!=" else any
    return verdicts | {cell: quantifier(verdicts[item] for item in items) for cell, items in lists.items()}


def _verdicts(column: Iterable[str | None], condition: Condition) -> dict[str | None, bool | None]:
    """Whether each distinct cell meets the condition, or None where the two have no order.

    A number, a date and other text compare only with their like. A missing value has no order, and
    is neither equal nor unequal to a number or a date.
    """
    sign, value = condition.sign, fold(condition.value)
    cells = [cell for cell in dict.fromkeys(column) if cell is not None]
    verdicts: dict[str | None, bool | None] = {None: False}
    if sign == "~":
        return verdicts | {cell: value in fold(cell) for cell in cells}
    number, numbers = _as_numbers(cells, condition)
    date = Date((int(value),)) if len(value) == 4 and value.isdecimal() else read_dates([value]).get(value)
    dates = read_dates(cells) if date or sign in _ORDERS else {}
    is_text = date is None and not is_number(value)
    compare = _ORDERS.get(sign, operator.eq if sign == "=" else operator.ne)
    for cell in cells:
        text = fold(cell)
        if sign not in _ORDERS and text == value:
            verdicts[cell] = sign == "="
        elif is_missing(cell, among_numbers=not is_text) and (sign in _ORDERS or not is_text):
            verdicts[cell] = False
        elif cell in numbers:
            verdicts[cell] = compare(numbers[cell], number)
        elif date and not date.doubt and cell in dates:
            parts = _date_parts(dates[cell], date, condition)
            verdicts[cell] = None if parts is None else compare(*parts)
        elif sign not in _ORDERS or (is_text and cell not in dates and not is_number(cell)):
            verdicts[cell] = compare(text, value)
        else:
            verdicts[cell] = None
    return verdicts


def _as_numbers(cells: list[str], condition: Condition) -> tuple[float, dict[str, float]]:
    """The condition's value and the cells that are numbers, as a sheet reads them; or no cells."""
    value, ordering = condition.value, condition.sign in _ORDERS
    readings = set(number_readings(value).values())
    if not readings or (not ordering and _CODE.fullmatch(value.lower())):
        return 0, {}
    numeric = [cell for cell in cells if is_number(cell) and (ordering or not _CODE.fullmatch(cell.lower()))]
    unsettled = [value] if len(readings) > 1 else []  # 1,250 is read as the column would read it
    try:
        numbers = read_numbers(numeric + unsettled, lambda _: f"the filter {condition}").tolist()
    except SemspaceError:
        if ordering or value not in cells:
            raise
        return 0, {}
    return numbers.pop() if unsettled else readings.pop(), dict(zip(numeric, numbers, strict=True))


def _date_parts(cell: Date, value: Date, condition: Condition) -> tuple[tuple[int, ...], ...] | None:
    """The parts that both have, or None if they do not decide. A year, month or day stands for all of it."""
    shared = min(len(cell.parts), len(value.parts))
    if shared == len(value.parts) or cell.parts != value.parts[:shared]:
        return cell.parts[:shared], value.parts[:shared]
    if cell.doubt:
        raise SemspaceError(
            f"the filter {condition}: {cell.doubt}; write the dates as 2000-12-31, or filter by year"
        )
    return None
