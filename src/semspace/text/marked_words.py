"""Words such as U.S., R&D and C++, whose marks no token keeps. Their tokens alone are other words."""

import re

_LETTERS = r"[^\W\d_]{1,2}"
_ABBREVIATION = re.compile(rf"{_LETTERS}(?:[.&]{_LETTERS})+\.?")
SYMBOL_NAME = re.compile(r"(?<![^\W_])([a-z]+)(\+\+|#)(?![a-z#+])", re.IGNORECASE)  # C++, C#


def is_abbreviation(text: str) -> bool:
    return ("." in text or "&" in text) and bool(_ABBREVIATION.fullmatch(text.strip()))


def has_symbol_name(text: str) -> bool:
    return ("#" in text or "++" in text) and bool(SYMBOL_NAME.search(text))


def is_symbol_name(text: str) -> bool:
    return has_symbol_name(text) and bool(SYMBOL_NAME.fullmatch(text.strip()))


def is_marked(text: str) -> bool:
    """Whether the whole text is one such word."""
    return is_abbreviation(text) or is_symbol_name(text)


def as_written(word: str) -> re.Pattern[str]:
    """What finds the word in running text. U.S. is also U. S. and U.S, but no part of U.S.A."""
    if is_symbol_name(word):
        return re.compile(rf"(?<![^\W_]){re.escape(word)}(?![a-z#+])", re.IGNORECASE)
    letters = word.removesuffix(".").replace(".", r"\.\s?").replace("&", r"\s?&\s?")
    return re.compile(rf"(?<!\w)(?<!\b\w[.&]){letters}(?!\w|[.&]\w\b)", re.IGNORECASE)
