"""A table's cells as plain Python values and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from ..errors import SemspaceError

Column = Sequence[Any] | np.ndarray
_PLAIN = {str, int, bool, type(None)}


def is_table(value: object) -> bool:
    """Whether it is a `Table`, whose own module imports this one."""
    return hasattr(value, "extras") and hasattr(value, "columns")


def json_bytes(value: Any) -> bytes:
    """JSON of anything that a result holds: arrays, tables and paths too. NaN becomes null."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    try:
        return orjson.dumps(value, default=_for_json, option=options)
    except TypeError as error:  # such as an argument that the shell did not pass as UTF-8
        raise SemspaceError(f"cannot write the result as JSON: {error}; give the text as UTF-8") from None


def _for_json(value: Any) -> Any:
    if is_table(value):
        return value.rows
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return list(value)
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def plain(column: Column) -> list[Any]:
    """The column as Python values, with None for missing."""
    if isinstance(column, np.ndarray):
        if column.dtype == np.float32 and not np.isinf(column).any():
            return orjson.loads(json_bytes(np.array(column, order="C")))  # 0.3, not 0.30000001192092896
        if column.dtype.kind == "M" and np.datetime_data(column.dtype)[0] == "ns":
            column = column.astype("datetime64[us]")  # Nanoseconds would come out as a plain number.
        column = column.tolist()
    kinds = set(map(type, column))
    if kinds <= _PLAIN:
        return list(column)
    if not kinds <= _PLAIN | {float}:
        column = [value.tolist() if isinstance(value, np.generic | np.ndarray) else value for value in column]
    return [value if value == value else None for value in column]
