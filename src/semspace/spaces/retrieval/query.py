"""A query's words and quoted phrases."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from ...text.analyser import Analyser

PROSE = 8  # with more words than this outside them, quotation marks are only punctuation
_QUOTED = re.compile(r'["“”„«「]([^"“”„«»「」]+)["“”»」]')


@dataclass
class Query:
    """`forms` are the words as typed, after case folding, and `keys` their stems.

    `ignored` says why each word that plays no part was left out.
    """

    text: str
    forms: list[str]
    keys: list[str]
    phrases: list[list[str]] = field(default_factory=list)
    ignored: dict[str, str] = field(default_factory=dict)
    is_document: bool = False


def parse_query(text: str, analyser: Analyser, known: Container[str], phrases: bool | None = None) -> Query:
    """`phrases` says whether quoted words must occur together. With None they must, except in long prose."""
    forms = analyser.split(text, known)
    query = Query(text, forms, analyser.keys(forms))
    if phrases is False:
        return query
    quoted = [words for part in _QUOTED.findall(text) if (words := analyser.split(part, known))]
    if phrases or len(forms) - sum(map(len, quoted)) <= PROSE:
        query.phrases = quoted
    elif quoted:
        query.ignored['""'] = "quotes in a long query"
    return query
