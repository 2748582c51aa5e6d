"""Conditions on documents' metadata, such as year>=1950."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import SemspaceError, some, warn
from ..text.tokens import fold
from .collection import Collection

Where = str | Iterable[str] | Mapping[str, Any] | None

_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>|~)\s*(.*?)\s*", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_PLAIN_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?")  # unlike a code, such as 007 or an ISBN
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE = re.compile(r"\d{4}-\d\d")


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
    conditions = []
    for text in [where] if isinstance(where, str) else where or ():
        if not (match := _CONDITION.fullmatch(text)) or not match[3]:
            raise SemspaceError(
                f"cannot read the filter {text!r}; write FIELD=VALUE, or use !=, <, <=, >, >= or ~ (contains)"
            )
        conditions.append(Condition(match[1], match[2].replace("==", "="), match[3].strip("'\"")))
    return tuple(conditions)


class Filters:
    """Remembers the passages that recent conditions allowed."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.allowed = lru_cache(maxsize=8)(self._allowed)

    def _allowed(self, conditions: tuple[Condition, ...]) -> np.ndarray:
        """For each passage, whether its document meets all. Several = on one field are alternatives."""
        groups: dict[object, np.ndarray] = {}
        for condition in conditions:
            group = condition.field if condition.sign == "=" else condition
            groups[group] = groups.get(group, False) | self._meeting(condition)
        documents = np.logical_and.reduce(list(groups.values()))
        if not documents.any():
            warn(f"no document has {' and '.join(map(''.join, conditions))}")
        return np.asarray(documents[self._collection.documents])

    def _meeting(self, condition: Condition) -> np.ndarray:
        columns: dict[str, Sequence[str | None]] = {"id": self._collection.ids, **self._collection.metadata}
        named = [name for name in columns if fold(name) == fold(condition.field)]
        if not named:
            raise SemspaceError(f"cannot filter on {condition.field!r}; the fields are {some(columns, 20)}")
        cells = columns[condition.field if condition.field in columns else named[0]]
        test = cache(_test(condition.sign, fold(condition.value)))
        return np.fromiter(map(test, cells), bool, len(cells))


def _test(sign: str, value: str) -> Callable[[str | None], bool]:
    """Numbers compare as numbers and the rest as text, whatever its case. An empty cell meets nothing."""

    def equal(cell: str) -> bool:
        numbers = _PLAIN_NUMBER.fullmatch(cell) and _PLAIN_NUMBER.fullmatch(value)
        return float(cell) == float(value) if numbers else cell == value

    def ordered(cell: str) -> bool:
        if _DATE.match(cell):  # a year or a month stands for all its days
            return bool(_ORDERS[sign](cell[: len(value)], value))
        if _NUMBER.fullmatch(value):
            return bool(_NUMBER.fullmatch(cell) and _ORDERS[sign](float(cell), float(value)))
        return bool(_ORDERS[sign](cell, value))

    tests = {"=": equal, "!=": lambda cell: not equal(cell), "~": lambda cell: value in cell}
    test = tests.get(sign, ordered)
    return lambda cell: cell is not None and test(fold(cell))
