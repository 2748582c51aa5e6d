"""The SMART format of the classic test collections: Cranfield, MED, CISI and CACM."""

import re
from collections.abc import Iterator

START = re.compile(rb"\s*\.I +\d+\s*\n\.[A-Z]\s")
_RECORD = re.compile(r"^\.I +0*(\d+)[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"^\.([A-Z])(?:[ \t]*$|(?<=W) )", re.MULTILINE)


def smart_records(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each record's number, and its fields by their letters: T is the title, W the words, A the author."""
    parts = _RECORD.split(text)
    for id, record in zip(parts[1::2], parts[2::2], strict=True):
        fields: dict[str, str] = {}
        pieces = _FIELD.split(record)
        for letter, content in zip(pieces[1::2], pieces[2::2], strict=True):
            fields[letter] = " ".join([*fields.get(letter, "").split(), *content.split()])
        yield id, fields
