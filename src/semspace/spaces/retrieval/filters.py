"""Conditions on documents' metadata, such as year>=1950."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...errors import SemspaceError, some, warn
from ...text.tokens import fold
from .collection import Collection

Where = str | Iterable[str] | Mapping[str, Any] | None

_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>|~)\s*(.*?)\s*", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_PLAIN_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?")  # unlike a code, such as 007 or an ISBN
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE = re.compile(r"\d{4}-\d\d(-\d\d([t ].*)?)?")
_LOCAL_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}")
_SEVERAL = re.compile(r"(\s(and|or)\s|[,;&|])\s*\w+\s*(!=|[<>=~])", re.IGNORECASE)


class Condition(NamedTuple):
    field: str
    sign: str
    value: str


def parse_where(where: Where) -> tuple[Condition, ...]:
    """From "year>=1950", several of those, or a mapping from field to a value or a list of values."""
    if isinstance(where, Mapping):
        return tuple(
            Condition(str(field), "=", str(value))
            for field, values in where.items()
            for value in ([values] if np.isscalar(values) or values is None else list(values) or [None])
        )
    texts = where if isinstance(where, Iterable) and not isinstance(where, str) else [where] * bool(where)
    return tuple(_parse(str(text)) for text in texts)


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
    if sign in _ORDERS and _LOCAL_DATE.fullmatch(value) and not _DATE.fullmatch(value):
        raise SemspaceError(f"cannot order by the date {value!r}; write dates as 2000-12-31")
    return Condition(field, sign, value)


class Filters:
    """Remembers the passages that recent conditions allowed."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._remembered = lru_cache(maxsize=8)(self._apply)

    def allowed(self, where: Where) -> np.ndarray | None:
        """For each passage, whether its document meets all. Several = on one field are alternatives."""
        if not (conditions := parse_where(where)):
            return None
        passages, doubts = self._remembered(conditions)
        for doubt in doubts:
            warn(doubt)
        return passages

    def _apply(self, conditions: tuple[Condition, ...]) -> tuple[np.ndarray, list[str]]:
        groups: dict[object, np.ndarray] = {}
        doubts = []
        for condition in conditions:
            field, value = self._field(condition.field), fold(condition.value)
            cells = self._columns[field]
            verdicts = {cell: _meets(cell, condition.sign, value) for cell in dict.fromkeys(cells)}
            if unlike := [repr(cell) for cell, verdict in verdicts.items() if verdict is None]:
                doubts.append(f"{''.join(condition)} leaves out what it cannot compare: {some(unlike, 3)}")
            group = field if condition.sign == "=" else condition
            meeting = np.fromiter(map(verdicts.__getitem__, cells), bool, len(cells))
            groups[group] = groups.get(group, False) | meeting
        documents = np.logical_and.reduce(list(groups.values()))
        if not documents.any():
            doubts.append(f"no document has {' and '.join(map(''.join, conditions))}")
        return documents[self._collection.documents], doubts

    @property
    def _columns(self) -> dict[str, Sequence[str | None]]:
        return {"id": self._collection.ids, **self._collection.metadata}

    def _field(self, name: str) -> str:
        named = [field for field in self._columns if fold(field) == fold(name)]
        if not named:
            raise SemspaceError(f"cannot filter on {name!r}; the fields are {some(self._columns, 20)}")
        return name if name in named else named[0]


def _meets(cell: str | None, sign: str, value: str) -> bool | None:
    """None where the two have no order: a number, an ISO date and other text compare only with their like."""
    if cell is None:
        return False
    cell = fold(cell)
    if sign == "~":
        return value in cell
    dates = _DATE.fullmatch(cell) and (_DATE.fullmatch(value) or (len(value) == 4 and value.isdecimal()))
    if dates:  # a year, a month or a day stands for all of it
        cell, value = cell[: len(value)].replace(" ", "t"), value.replace(" ", "t")
    if sign not in _ORDERS:
        numbers = _PLAIN_NUMBER.fullmatch(cell) and _PLAIN_NUMBER.fullmatch(value)
        return (float(cell) == float(value) if numbers else cell == value) == (sign == "=")
    if _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(value):
        return bool(_ORDERS[sign](float(cell), float(value)))
    if dates or not any(kind.fullmatch(side) for kind in (_NUMBER, _DATE) for side in (cell, value)):
        return bool(_ORDERS[sign](cell, value))
    return None
