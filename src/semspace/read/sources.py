"""The types of what the readers take."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from pandas import DataFrame

    from .remote.addresses import Address

FilePath: TypeAlias = str | os.PathLike[str]
Text: TypeAlias = str | Iterable[str]  # a string, or its tokens

# Documents: paths, texts, records, texts by id, or a table. A Mapping's key type cannot be widened.
Source: TypeAlias = (
    "FilePath | Iterable[FilePath | Address | Text | Mapping[str, object]] | Mapping[Any, Text] | DataFrame"
)

# A table: a file, its rows, its columns by name, or a DataFrame.
TableSource: TypeAlias = "FilePath | Iterable[Iterable[object]] | Mapping[str, Iterable[object]] | DataFrame"

# A filter: "year>=1950", several of those, or a value or a list of values for each field.
Where: TypeAlias = str | Iterable[str] | Mapping[str, Any] | None
