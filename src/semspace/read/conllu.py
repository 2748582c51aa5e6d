"""CoNLL-U, the format of Universal Dependencies, as `form/UPOS` tokens."""

import itertools
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter

from ..errors import SemspaceError
from .document import Document
from .files import split_lines

_NEW_DOCUMENT = re.compile(rb"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_NEW_PARAGRAPH = re.compile(rb"#\s*newpar\b")
_NO_BREAK_SPACE = "\u00a0".encode()


def tagged_documents(blocks: Iterable[bytes], name: str, label: str) -> Iterator[Document]:
    """A document for each `# newdoc`, or else the whole file, called `label`. A sentence is a line."""
    for (_, document), group in itertools.groupby(_sentences(blocks, name, label), itemgetter(0)):
        yield Document(document, map(itemgetter(1), group), {})


def _sentences(blocks: Iterable[bytes], name: str, label: str) -> Iterator[tuple[tuple[int, str], bytes]]:
    """Each sentence with the line ends before it. Until a `# newpar` is seen, each is a paragraph."""
    document, gap, marks_paragraphs = (0, label), b"", False
    tokens: list[bytes] = []
    for number, line in enumerate(itertools.chain(split_lines(blocks, name), [b"\n"]), 1):
        if not line.startswith(b"#") and not line.isspace():
            tokens += _token(line, name, number)
            continue
        if tokens:
            yield document, gap + b" ".join(tokens)
            tokens, gap = [], b"\n" if marks_paragraphs else b"\n\n"
        if start := _NEW_DOCUMENT.match(line):
            count = document[0] + 1
            document, gap = (count, (start[1] or b"").decode().strip() or f"{label}:{count}"), b""
        elif _NEW_PARAGRAPH.match(line):
            marks_paragraphs, gap = True, gap and b"\n\n"


def _token(line: bytes, name: str, number: int) -> list[bytes]:
    """Nothing for a range (1-2), whose words follow it, or for an empty node (1.1)."""
    fields = line.split(b"\t", 4)
    if len(fields) < 5 or not fields[0][:1].isdigit():
        raise SemspaceError(f"{name}, line {number:,}: expected CoNLL-U's ten fields with tabs between them")
    return [fields[1].replace(b" ", _NO_BREAK_SPACE) + b"/" + fields[3]] if fields[0].isdigit() else []
