"""What a request asks: the fields of a form, and an upload. Nothing here is ever taken for a path."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import Language, SemspaceError, flag_of, keyword_of
from ..read.files import Upload, byte_blocks
from ..read.workbooks import unzipped_size
from .guards import MOST_BYTES, TOO_LARGE

MOST_CHARACTERS = 10_000  # A field may hold this many characters.
MOST_WORDS = 100  # A list may hold this many items.
# A workbook may unpack to this size, since its cells take about ten times the bytes of CSV.
MOST_XML = 10 * MOST_BYTES

# What the page's forms call each field. A form's own names come before those that all share.
LABELS = {
    "n": "How many",
    "where": "Only where",
    "near": "In passages that also hold",
    "by": "Divide by",
    "periods": "Periods",
    "groups": "Only these groups",
    "low": "From",
    "high": "To",
    "words": "Only these words",
    "unit": "Step by",
    "prompt": "Also compare with a topic",
    "method": "Judge by",
    "pair": "A pair",
    "other": "Another pair, or its first word",
    "word": "Word or phrase",
    "query": "Look for",
    "a": "This word",
    "b": "with this one",
    "pattern": "A wording, with X and Y for the two words",
}
OWN_LABELS = {
    "search": {"mode": "Match by"},
    "concordance": {"n": "On a page", "by": "Also show"},
    "change": {"n": "Words to rank", "word": "Word"},
    "axis": {"n": "At each end", "by": "Place", "documents": "Place"},
    "score": {"a": "Compare the cells of", "b": "Column", "against": "Word or text"},
}


class Form(Language):
    """Names an option by its field's label. One that the form lacks is set outside the page."""

    def __init__(self, question: str) -> None:
        self._labels = LABELS | OWN_LABELS.get(question, {})

    def option(self, flag: str, value: str | None) -> str:
        if label := self._labels.get(keyword_of(flag)):
            return f"“{label}”" if value is None else f"“{label}: {value}”"
        name = flag.lstrip("-").replace("-", " ")
        return f"“{name}” setting" if value is None else f"{name} “{value}”"


@dataclass(frozen=True)
class Fields:
    """Hashable, so that an answer can be kept for its plot and its downloads. An empty field is no field."""

    pairs: tuple[tuple[str, str], ...]
    body: bytes = b""

    @classmethod
    def of(cls, values: Mapping[str, str], body: bytes = b"") -> "Fields":
        for name, value in values.items():
            if len(value) > MOST_CHARACTERS:
                raise SemspaceError(f"{name[:40]!r} is over {MOST_CHARACTERS:,} characters long; shorten it")
        return cls(tuple(sorted((name, text.strip()) for name, text in values.items() if text.strip())), body)

    def optional(self, name: str) -> str | None:
        return dict(self.pairs).get(name)

    def text(self, name: str) -> str:
        if (text := self.optional(name)) is None:
            raise SemspaceError(f"fill in {flag_of(name)}")
        return text

    def number(self, name: str, default: int, *, least: int = 1, most: int = 10**9) -> int:
        text = self.optional(name) or str(default)
        if not (text.isdecimal() and len(text) < 12 and least <= int(text) <= most):
            raise SemspaceError(
                f"{flag_of(name)} must be a whole number from {least} to {most:,}, not {text[:40]!r}"
            )
        return int(text)

    def items(self, name: str) -> list[str]:
        """The parts between commas or semicolons."""
        return self._few(name, re.split("[,;，、\n]", self.optional(name) or ""))

    def words(self, name: str) -> list[str]:
        """`items`, or, if there are no commas, the parts between spaces."""
        text = self.optional(name) or ""
        items = self.items(name)
        return self._few(name, text.split()) if items == [text] else items

    def upload(self, name: str) -> Upload:
        """The body under the file's name, which only tells its format. A compressed file counts unpacked."""
        upload, data = Upload((self.optional("name") or name)[-100:], self.body), bytearray()
        for block in byte_blocks(upload):
            data += block
            if len(data) > MOST_BYTES:
                raise SemspaceError(f"unpacked, {TOO_LARGE}")
        if unzipped_size(bytes(data)) > MOST_XML:
            raise SemspaceError(
                f"{upload.name} unpacks to over {MOST_XML >> 20} MB; split it, or use the command line"
            )
        return upload

    @staticmethod
    def _few(name: str, parts: list[str]) -> list[str]:
        parts = [part.strip() for part in parts if part.strip()]
        if len(parts) > MOST_WORDS:
            raise SemspaceError(f"{flag_of(name)} has {len(parts):,} items; give at most {MOST_WORDS}")
        return parts
