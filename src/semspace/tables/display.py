"""Values as text for a terminal or a page. Users' text is never taken as an instruction by either."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..errors import some

# Control codes, the marks that reorder text, and the surrogates that stand for bad bytes in a file name
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[\t\r\n]+")
_NARROWEST = 24  # characters that a column keeps when a table is cut to fit
_GAP = "  "
_FLOATS = (float, np.floating)


def harmless(text: str) -> str:
    """The text with its control codes spelled out, as in `\\x1b`. Line ends and tabs stay."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def cell(value: Any) -> str:
    """A value on one line, rounded for reading. Missing is empty."""
    if isinstance(value, str):
        return value if value.isprintable() else harmless(_BREAKS.sub(" ", value))
    if isinstance(value, _FLOATS):
        return "" if value != value else f"{value:.1e}" if 0 < abs(float(value)) < 1e-4 else f"{value:.4f}"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{cell(key)} {cell(item)}" for key, item in value.items())
    if isinstance(value, list | tuple | np.ndarray):
        return some(map(cell, value), limit=20)
    return "" if value is None else cell(str(value))


def aligned(columns: Mapping[str, list[Any]], width: int | None = None) -> list[str]:
    """The lines of a table, numbers to the right. With `width`, the widest columns are cut to fit."""
    texts = [[cell(name), *_cells(values)] for name, values in columns.items()]
    lengths = [_lengths(column) for column in texts]
    widths = [max(column) for column in lengths]
    if width is not None:
        widths = _fitted(widths, width - len(_GAP) * (len(widths) - 1))
    padded = []
    for values, column, sizes, room in zip(columns.values(), texts, lengths, widths, strict=True):
        pad = str.rjust if _numeric(values) else str.ljust
        cells = [
            pad(text, room + len(text) - size) if size <= room else _cut(text, room)
            for text, size in zip(column, sizes, strict=True)
        ]
        padded.append([cells[0], "-" * room, *cells[1:]])
    return [_GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def html_table(columns: Mapping[str, list[Any]], notes: Iterable[str] = ()) -> str:
    """An HTML table, and a paragraph for each note, with all text escaped."""

    def row(tag: str, values: Iterable[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell(value))}</{tag}>" for value in values) + "</tr>"

    body = "".join(row("td", values) for values in zip(*columns.values(), strict=True))
    below = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    # Notebooks would otherwise typeset whatever stands between two dollar signs.
    table = f"<table><thead>{row('th', columns)}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{below}</div>'


def _cells(values: list[Any]) -> Iterable[str]:
    """`cell` of each value. Most columns of text need no change, and that is found at once."""
    if set(map(type, values)) == {str} and "".join(values).isprintable():
        return values
    return map(cell, values)


def _numeric(values: list[Any]) -> bool:
    return set(map(type, values)) <= {int, float, type(None)}


def _lengths(texts: list[str]) -> list[int]:
    """Terminal cells: two for a Chinese character, none for a combining mark."""
    if all(map(str.isascii, texts)):
        return list(map(len, texts))
    from rich.cells import cell_len

    return [len(text) if text.isascii() else cell_len(text) for text in texts]


def _fitted(widths: list[int], room: int) -> list[int]:
    cap = max(room, _NARROWEST)
    while cap > _NARROWEST and sum(min(width, cap) for width in widths) > room:
        cap -= 1
    return [min(width, cap) for width in widths]


def _cut(text: str, room: int) -> str:
    from rich.cells import set_cell_size

    return set_cell_size(text, room - 1) + "…"
