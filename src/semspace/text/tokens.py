"""What a token is. Corpora and queries both pass through these rules.

A token is a run of letters, digits and combining marks, after NFKC normalising and case folding. An
apostrophe or underscore inside a word stays, as does a point or comma between digits. Hyphens split.
"""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from typing import Any

from ..errors import require

MAX_TOKEN_BYTES = 100_000


class Mark(IntEnum):
    """The strongest punctuation between a token and the one before it."""

    NONE = 0
    HYPHEN = 1
    PAUSE = 2
    STOP = 3


# French and Italian drop a vowel and write two words as one: l'homme, dell'arte.
_ELIDED = r"(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:a|da|de|ne|su)ll|un)(?='[aeiouyhàâæéèêìîïòôœùû])"
_WORD = r"{first}{rest}*(?:(?:['_]|(?<=\d)[.,](?=\d)|(?<=l)·(?=l)|[׳״]){first}{rest}*)*"
_ASCII_TOKEN = re.compile(f"({_ELIDED}|{_WORD.format(first='[a-z0-9]', rest='[a-z0-9]')})")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Applied before NFKC, which would split the first three and let the wide comma join two numbers.
_BEFORE = {"’": "'", "ʼ": "'", "´": "'", "，": "、", "\u200b": " "}
# Applied after it: Turkish İ folds to i plus a dot, and NFKC takes Thai and Lao "am" apart.
_AFTER = {"i\u0307": "i", "\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
_PATTERNS = {
    "token": "({}|{})".format(_ELIDED, _WORD.format(first=r"[\p{L}\p{N}]", rest=r"[\p{L}\p{N}\p{M}]")),
    "symbol": r"[\p{So}¼-¾⅐-⅟]",  # NFKC would glue ™ and ½ to the word before them
    "invisible": r"\p{Default_Ignorable_Code_Point}",
    "unspaced": rf"(?V1)([[{_UNSPACED}]&&\p{{L}}][[[{_UNSPACED}]&&\p{{L}}]\p{{M}}]*)",
    "stop": r"\p{Sentence_Terminal}",
    "pause": r"[^\s\x00-\x1f\-‐]",
}


@cache
def _pattern(name: str) -> Any:
    import regex  # `re` knows no Unicode properties; ASCII queries never load this

    return regex.compile(_PATTERNS[name])


def _replace(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def fold(text: str) -> str:
    """One spelling for text that differs only in case, width, composition or invisible characters."""
    if text.isascii():
        return text.lower()
    text = _pattern("invisible").sub("", _pattern("symbol").sub(" ", _replace(text, _BEFORE)))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return _replace(folded, _AFTER)


def can_segment() -> bool:
    return find_spec("icu4py") is not None


def unspaced_letters(text: str) -> int:
    """How many characters belong to scripts that put no space between words."""
    return sum(map(len, _pattern("unspaced").findall(text)))


def _segment(text: str, segmented: bool) -> str:
    """Put spaces between the words of unspaced scripts, or leave those scripts out."""
    parts = _pattern("unspaced").split(text)
    if len(parts) == 1 or not segmented:
        return " ".join(parts[::2])
    breakers = require("icu4py.breakers", "segment", "Chinese, Japanese or Thai text")
    parts[1::2] = " ".join(breakers.WordBreaker("\n".join(parts[1::2]), "und")).split("\n")
    return " ".join(parts)


def split_tokens(text: str, *, segmented: bool = True) -> list[str]:
    """Gaps and tokens in turn, starting and ending with a gap."""
    text = fold(text)
    if text.isascii():
        return _ASCII_TOKEN.split(text)
    return list(_pattern("token").split(_segment(text, segmented)))


def gap_mark(gap: str) -> Mark:
    if _pattern("stop").search(gap):
        return Mark.STOP
    if _pattern("pause").search(gap):
        return Mark.PAUSE
    return Mark.HYPHEN if "-" in gap or "‐" in gap else Mark.NONE
