"""A batch of queries: a table with ids and texts, one query a line, or TREC or SMART topics."""

import html
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import orjson

from ..errors import SemspaceError
from . import files, formats, smart
from .column_names import fold
from .files import Upload
from .rows import is_frame
from .sheets import Sheet, read_sheet

ID_NAMES = ("query_id", "qid", "id", "_id", "query-id", "topic_id", "topic", "number", "num")
TEXT_NAMES = ("text", "query", "query_text", "queries", "question", "title")
_SAVED_ID = re.compile(r'"[^"\t]*"[\t,;]|[\w-]*\d[,;]')
_TOPIC = re.compile(r"<top>|<topic(?=[\s>])", re.IGNORECASE)
_TOPIC_ID = re.compile(r"""^[^<>]*\b(?:number|id)=["']([^"']+)|<num>\s*(?:Number\s*:)?\s*([^\s<]+)""", re.I)
_TOPIC_TEXTS = [  # the first that a TREC topic has is its query
    re.compile(rf"<(?:\w\w-)?{tag}>\s*(?:(?:Topic|Description)\s*:)?([^<]*)", re.IGNORECASE)
    for tag in ("title", "query", "desc(?:ription)?", "question", "summary")
]
_BARE_ID = re.compile(r"\d+\t\s*")
_NUMBERED = re.compile(r"\s*(\d+)[.):]? +(.+)")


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
    if _is_plain(saved := json_value(source, encoding)):
        return read_queries(saved)
    if suffix in (*formats.TABLES, *formats.RECORDS) and suffix != ".tsv":
        return _from_sheet(read_sheet(source, header=None, columns=ID_NAMES + TEXT_NAMES, encoding=encoding))
    return _from_text(files.read_text(source, encoding), files.name_of(source), suffix)


def json_value(source: Any, encoding: str | None) -> Any:
    """What a .json file holds, if that is one value; else None, and `read_sheet` will name any fault."""
    if isinstance(source, str | os.PathLike | Upload) and files.suffix_of(source) == ".json":
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(files.read_text(source, encoding))
    return None


def _is_plain(saved: object) -> bool:
    """Whether JSON is a list of queries or an object of them by id, rather than records."""
    if isinstance(saved, dict):
        return saved.keys().isdisjoint(TEXT_NAMES) and _is_plain(list(saved.values()))
    return isinstance(saved, list) and bool(saved) and all(isinstance(text, str) for text in saved)


def _from_text(text: str, name: str, suffix: str) -> dict[str, str]:
    """Commas and quotation marks are part of a query here, and only a tab separates an id."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise SemspaceError(f"{name} holds no queries")
    numbered = re.split("(?i)(?=<num>)", text)[1:]  # for topics that lack their <top>
    topics = max(_TOPIC.split(text)[1:], numbered, key=len)
    if topics and text.lstrip().startswith("<"):
        return _unique(_topic(topic, f"{name}, topic {place}") for place, topic in enumerate(topics, 1))
    if smart.START.match(text[:200].encode()):
        records = smart.smart_records(text)
        return _unique((name, id, fields.get("W") or fields.get("T", "")) for id, fields in records)
    if _is_table([line for _, line in lines], suffix):
        upload = Upload(name, text.encode())
        return _from_sheet(read_sheet(upload, header=None, columns=ID_NAMES + TEXT_NAMES, encoding="utf-8"))
    if len(lines) > 1 and all(_BARE_ID.fullmatch(line) for _, line in lines):
        raise SemspaceError(f"{name} holds ids and no queries; write each line as an id, a tab and a query")
    if not any("\t" in line.strip() for _, line in lines):
        return _from_lines([line.strip() for _, line in lines])
    if " " in lines[0][1].strip() and "\t" not in lines[0][1].strip() and lines[0][1].endswith("\t"):
        lines = lines[1:]  # a title, which a spreadsheet saves with an empty cell after it
    if bare := [number for number, line in lines if "\t" not in line.lstrip()]:
        raise SemspaceError(f"{name}, line {bare[0]:,}: no tab; write each line as an id, a tab and a query")
    cells = ((number, line.lstrip().partition("\t")) for number, line in lines)
    return _unique((f"{name}, line {n:,}", id.strip(), query.strip()) for n, (id, _, query) in cells)


def _topic(topic: str, place: str) -> tuple[str, str, str]:
    """The place, id and query of a TREC topic. Judgments write the number 051 as 51."""
    match = _TOPIC_ID.search(topic)
    id = (match[1] or match[2]) if match else ""
    texts = (found[1] for form in _TOPIC_TEXTS if (found := form.search(topic)))
    if (query := next(filter(str.strip, texts), None)) is None:
        raise SemspaceError(f"{place} has no <title>, <query> or <desc>; give it one")
    return place, unpadded(id), html.unescape(" ".join(query.split()))


def unpadded(id: str) -> str:
    """An id without the zeros round its number: 51 for 051, and for the 51.0 that pandas may write."""
    number = id.removesuffix(".0")
    return str(int(number)) if number.isdecimal() and len(number) < 100 else id


def _from_lines(lines: list[str]) -> dict[str, str]:
    """Numbers that count the lines, as in "1. heart attack", are not part of the queries."""
    ids = [str(number) for number in range(1, len(lines) + 1)]
    numbered = [match for line in lines if (match := _NUMBERED.fullmatch(line))]
    if len(lines) > 1 and [match[1] for match in numbered] == ids:
        lines = [match[2] for match in numbered]
    return dict(zip(ids, lines, strict=True))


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
