"""The benchmark corpora as a peer's user would read them: one string a paragraph."""

import json
import re
from pathlib import Path

WORD = re.compile(r"\w+")


def paragraphs(path):
    """Paragraphs of JSON Lines articles, or of text with one a line; in a file or a folder of files."""
    path = Path(path)
    for part in sorted(path.iterdir()) if path.is_dir() else [path]:
        with part.open(encoding="utf-8") as lines:
            for line in lines:
                yield from json.loads(line)["text"].split("\n\n") if part.suffix == ".jsonl" else [line]


def tokens(text):
    return WORD.findall(text.lower())
