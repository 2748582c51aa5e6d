"""The rows of a Parquet file, streamed."""

import io
from collections.abc import Iterator
from typing import Any

from ..errors import SemspaceError, require
from . import files
from .files import File

PARQUET_MARK = b"PAR1\x15"


def parquet_rows(file: File, blocks: Iterator[bytes]) -> tuple[list[str], Iterator[list[Any]]]:
    """The names of the columns, and the rows."""
    arrow, name = require("pyarrow", "tables", "reading Parquet"), files.name_of(file)
    from pyarrow.parquet import ParquetFile

    def damaged(error: Exception) -> SemspaceError:
        return SemspaceError(f"{name} is not a whole Parquet file ({str(error).strip()}); copy it again")

    def rows() -> Iterator[list[Any]]:
        try:
            for batch in parquet.iter_batches(batch_size=512, use_threads=False):
                yield from map(list, zip(*(column.to_pylist() for column in batch.columns), strict=True))
        except (arrow.ArrowException, OSError) as error:
            raise damaged(error) from None

    in_place = not isinstance(file, files.Upload) and name.lower().endswith(".parquet")
    try:
        source = file if in_place else io.BytesIO(b"".join(files.limited(blocks, name)))
        parquet = ParquetFile(source, buffer_size=files.BLOCK, pre_buffer=False)
    except (arrow.ArrowException, OSError) as error:
        raise damaged(error) from None
    return parquet.schema_arrow.names, rows()
