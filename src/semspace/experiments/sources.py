"""Whole texts from whatever `build` reads, as a sheet."""

from typing import Any

from ..errors import SemspaceError, warn
from ..read.documents import Reader
from ..read.folders import looks_like_paths
from ..read.sheets import Sheet


def texts_sheet(source: Any, *, lines: bool = False, **options: Any) -> Sheet:
    """A row for each document: its id, its metadata, and last its text. `options` are the `Reader`'s.

    A string is one text, unless it names a file or looks as if it should. With `lines`, each line is one.
    """
    if isinstance(source, str) and not looks_like_paths([source]):
        source = {"1": source}
    reader = Reader(source, **options)
    ids: list[str] = []
    texts: list[bytes] = []
    metadata: dict[str, list[str | None]] = {}
    for batch in reader:
        known, skip = len(ids), int(batch.continues)
        if skip:
            texts[-1] += batch.texts[0]
        ids += batch.ids[skip:]
        texts += batch.texts[skip:]
        for name in metadata | batch.metadata:
            cells = batch.metadata.get(name, [None] * len(batch.ids))
            metadata.setdefault(name, [None] * known).extend(cells[skip:])
    for note in reader.notes:
        warn(note)
    columns: list[list[Any]] = [ids, *metadata.values(), [text.decode(errors="replace") for text in texts]]
    columns = _by_line(columns) if lines else columns
    if not columns[0]:
        raise SemspaceError("the input holds no texts; check its path and --text")
    rows = list(range(1, len(columns[0]) + 1))
    id_name = str(options["id"]) if "id" in metadata and options.get("id") else "id"  # theirs keeps its name
    return Sheet("the input", [id_name, *metadata, "text"], columns, rows, "text", True, [])


def _by_line(columns: list[list[Any]]) -> list[list[Any]]:
    """A line's id is its number, after its document's id if there are several."""
    rows = [
        (f"{id}:{number}" if len(columns[0]) > 1 else str(number), *metadata, line.strip())
        for id, *metadata, text in zip(*columns, strict=True)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    ]
    return [[row[place] for row in rows] for place in range(len(columns))]
