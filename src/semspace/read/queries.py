"""A batch of queries: a table with ids and texts, one query a line, or TREC topics."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import SemspaceError
from . import files, folders
from .files import Upload
from .rows import fold, is_frame
from .sheets import Sheet, read_sheet

ID_NAMES = ("query_id", "qid", "id", "_id", "query-id", "topic_id", "number", "num")
TEXT_NAMES = ("text", "query", "query_text", "queries", "question", "title")
_SAVED_ID = re.compile(r'"[^"\t]*"[\t,;]|[\w-]*\d[,;]')
_TOPIC = re.compile(
    r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", re.DOTALL | re.IGNORECASE
)


def read_queries(source: Any, encoding: str | None = None) -> dict[str, str]:
    """Each query's text by its id. Queries with no ids are numbered from 1."""
    if isinstance(source, Mapping):
        return {str(id): text for id, text in source.items()}
    if not isinstance(source, str | os.PathLike | Upload):
        listed = source if is_frame(source) or isinstance(source, Sheet) else list(source)
        if isinstance(listed, list) and all(isinstance(text, str) for text in listed):
            return {str(number): text for number, text in enumerate(listed, 1)}
        return _from_sheet(read_sheet(listed))
    suffix = files.suffix_of(source)
    if suffix in (*folders.TABLES, *folders.RECORDS) and suffix != ".tsv":
        return _from_sheet(read_sheet(source, header=None, columns=ID_NAMES + TEXT_NAMES, encoding=encoding))
    return _from_text(files.read_text(source, encoding), files.name_of(source), suffix)


def _from_text(text: str, name: str, suffix: str) -> dict[str, str]:
    """Commas and quotation marks are part of a query here, and only a tab separates an id."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise SemspaceError(f"{name} holds no queries")
    if topics := _TOPIC.findall(text):
        return _unique((name, id, " ".join(title.split())) for id, title in topics)
    if _is_table([line for _, line in lines], suffix):
        upload = Upload(name, text.encode())
        return _from_sheet(read_sheet(upload, header=None, columns=ID_NAMES + TEXT_NAMES, encoding="utf-8"))
    if not any("\t" in line.strip() for _, line in lines):
        return {str(number): line.strip() for number, (_, line) in enumerate(lines, 1)}
    if bare := [number for number, line in lines if "\t" not in line.lstrip()]:
        raise SemspaceError(f"{name}, line {bare[0]:,}: no tab; write each line as an id, a tab and a query")
    cells = ((number, line.lstrip().partition("\t")) for number, line in lines)
    return _unique((f"{name}, line {n:,}", id.strip(), query.strip()) for n, (id, _, query) in cells)


def _is_table(lines: list[str], suffix: str) -> bool:
    """Whether the lines are JSON, have a header, or have ids as a spreadsheet writes them."""
    for line in lines[:5]:
        cells = {fold(cell.strip(' "')) for cell in re.split("[\t,;]", line)}
        if cells & {*map(fold, TEXT_NAMES)} and (suffix == ".tsv" or cells & {*map(fold, ID_NAMES)}):
            return True
    return lines[0].lstrip().startswith('{"') or (suffix == ".tsv" and all(map(_SAVED_ID.match, lines)))


def _from_sheet(sheet: Sheet) -> dict[str, str]:
    if not len(sheet):
        raise SemspaceError(f"{sheet.name} holds no queries")
    id, text = sheet.find(*ID_NAMES), sheet.find(*TEXT_NAMES)
    if not sheet.has_header and len(sheet.header) <= 2:
        id, text = (0, 1) if len(sheet.header) == 2 else (None, 0)
    elif text is None and len(others := [place for place in range(len(sheet.header)) if place != id]) == 1:
        text = others[0]
    if text is None:
        raise SemspaceError(f"{sheet.name} has no column of queries; head it 'text', and their ids 'id'")
    ids = map(str, range(1, len(sheet) + 1)) if id is None else sheet.column(id)
    return _unique(zip(map(sheet.where, range(len(sheet))), ids, sheet.column(text), strict=True))


def _unique(rows: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """From each query's place, id and text."""
    queries: dict[str, str] = {}
    for place, id, text in rows:
        if not id or id in queries:
            fault = f"the query id {id!r} is used twice" if id else "a query has no id"
            raise SemspaceError(f"{place}: {fault}; give each its own")
        queries[id] = text
    return queries
