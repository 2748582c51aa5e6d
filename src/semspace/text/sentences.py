"""Sentence boundaries."""

import re

import sentencex

from .languages import language_code, spoken_code

_WRAP = re.compile(r"(?<!\n)\n(?!\s*\n)")


def sentences(text: str, language: str | None = None) -> list[str]:
    """The sentences of `text`, stripped. A single line end is taken as wrapping and read as a space."""
    found = sentencex.segment(spoken_code(language_code(language) or "en"), _WRAP.sub(" ", text))
    return [stripped for sentence in found if (stripped := sentence.strip())]
