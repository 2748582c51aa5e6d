"""A text's paragraphs, and the parts of them whose likeness is its coherence."""

import re

from ..errors import SemspaceError
from ..text.sentences import sentences

UNITS = ("sentence", "line", "paragraph")
_BLANK_LINE = re.compile(r"\n\s*\n")
_CLOSED = re.compile(r"[.!?…:。！？][\"'”’»)\]]*\s*$")


def check_segments(unit: str | int, language: str | None) -> None:
    if language is not None and not re.fullmatch(r"[a-z]{2,3}", language):
        raise SemspaceError(f"--language takes a code such as de or ja, not {language!r}")
    if unit not in UNITS and not (isinstance(unit, int) and unit > 0):
        raise SemspaceError(f"unknown unit {unit!r}; choose from {', '.join(UNITS)}, or a number of words")


def paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs. Without any, line ends do, if most lines close a sentence."""
    parts = _BLANK_LINE.split(text.strip())
    if len(parts) == 1:
        lines = parts[0].split("\n")
        if 2 * sum(bool(_CLOSED.search(line[-12:])) for line in lines[:-1]) >= len(lines):
            parts = lines
    return [part.strip() for part in parts if _has_words(part)]


def segments(text: str, unit: str | int, language: str | None = None) -> list[str]:
    """The sentences, lines or paragraphs that hold a word, or the full runs of that many words."""
    if isinstance(unit, int):
        words = text.split()
        return [" ".join(words[start : start + unit]) for start in range(0, len(words) - unit + 1, unit)]
    if unit == "paragraph":
        return paragraphs(text)
    if unit == "line":
        return [line.strip() for line in text.split("\n") if _has_words(line)]
    return [part for whole in paragraphs(text) for part in sentences(whole, language) if _has_words(part)]


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
