"""Hyphens at the ends of lines, which may break a word (govern-ment) or belong to it (well-known)."""

import re
import unicodedata
from collections.abc import Callable, Iterator

SOFT = "\xad"
HYPHENS = f"-‐¬⸗{SOFT}"  # scans of old print have ¬ and ⸗
_BREAK = re.compile(rf"[{HYPHENS}][^\S\n]*\n\s*")
# Chinese and Japanese are wrapped after any character, with no hyphen. In UTF-8 these start with E3 to E9.
UNSPACED_WRAP = re.compile(r"(?<=[\u3000-\u9fff])[\x00-\t\v- ]*\n(?=[\u3000-\u9fff])")


def _is_letter(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "LM"


def line_breaks(text: str) -> Iterator[re.Match[str]]:
    """Each hyphen and line end that stands between two letters."""
    for found in _BREAK.finditer(text) if "\n" in text else ():
        start, end = found.span()
        if _is_letter(text[start - 1 : start]) and _is_letter(text[end : end + 1]):
            yield found


def mended(text: str, is_word: Callable[[str, str], bool]) -> str:
    """The text without the breaks that have a soft hyphen or need none, or whose two sides make a word.

    `is_word` is given a little of the text before and after the break.
    """
    parts, at, text = [], 0, UNSPACED_WRAP.sub("", text)
    for found in line_breaks(text):
        start, end = found.span()
        if text[start] == SOFT or is_word(text[max(start - 60, 0) : start], text[end : end + 60]):
            parts.append(text[at:start])
            at = end
    return "".join([*parts, text[at:]])
