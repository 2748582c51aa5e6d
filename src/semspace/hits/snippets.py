"""The stretch of a passage that best shows why it matched, with the matches marked."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import chain, repeat

from ..text.tokens import fold, unspaced_letters

LENGTH = 200  # characters, without the marks
MARK = "**"
_LEAD = 40  # characters before the first match, where there is room
_STARS = re.compile(r"\*{2,}")

Match = tuple[int, int, str]
_fold_character = cache(fold)


def snippet(text: str, weights: Mapping[str, float]) -> str:
    """About `LENGTH` characters holding the most weight of the folded words, each between two `MARK`s."""
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
    if MARK in text:
        text = _STARS.sub("*", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    matches = _matches(text, weights)
    start, end = _window(text, matches, weights)
    parts, at = ["…"] * (start > 0), start
    for first, last, _ in matches:
        if first >= at and last <= end:
            parts += text[at:first], MARK, text[first:last], MARK
            at = last
    parts += text[at:end], "…" * (end < len(text))
    return "".join(parts).replace(f"{MARK} {MARK}", " ").replace(MARK * 2, "").strip()


@cache
def _joins(character: str) -> bool:
    """Whether two such characters side by side are in one word."""
    return unicodedata.category(character)[0] in "LNM" and (
        character.isascii() or not unspaced_letters(character)
    )


def _matches(text: str, words: Mapping[str, float]) -> list[Match]:
    """Where each word stands, in order; the longer first where two start together."""
    folded, places = _folded(text)
    found, size = [], len(folded)
    for word in words:
        key = fold(word)
        start = folded.find(key) if key else -1
        while start >= 0:
            end = start + len(key)
            inside = start and _joins(folded[start - 1]) and _joins(key[0])
            if not inside and not (end < size and _joins(folded[end]) and _joins(key[-1])):
                found.append((places[start], places[end - 1] + 1, word) if places else (start, end, word))
            start = folded.find(key, end)
    return sorted(found, key=lambda match: (match[0], -match[1]))


def _folded(text: str) -> tuple[str, list[int] | None]:
    """The text folded, and where each of its characters came from if folding moved any."""
    folded = text.casefold().replace("’", "'")
    if text.isascii() or (
        len(folded) == len(text) and text.isprintable() and unicodedata.is_normalized("NFKC", text)
    ):
        return folded, None
    pieces = list(map(_fold_character, text))
    return "".join(pieces), list(chain.from_iterable(map(repeat, range(len(text)), map(len, pieces))))


def _window(text: str, matches: list[Match], weights: Mapping[str, float]) -> tuple[int, int]:
    """The start and end of the earliest best stretch, on word boundaries where there are any."""
    if len(text) <= LENGTH:
        return 0, len(text)
    most, first, last, behind = 0.0, 0, 0, 0
    weight, inside = 0.0, dict.fromkeys(weights, 0)
    for place, (_, end, word) in enumerate(matches):
        weight += 0 if inside[word] else weights[word]
        inside[word] += 1
        while behind < place and matches[behind][0] < end - LENGTH:
            passed = matches[behind][2]
            inside[passed] -= 1
            weight -= 0 if inside[passed] else weights[passed]
            behind += 1
        if weight > most * 1.0001:
            most, first, last = weight, matches[behind][0], end
    start = max(0, min(first, len(text) - LENGTH, max(first - _LEAD, last - LENGTH)))
    end = min(start + LENGTH, len(text))
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", max(last, end - _LEAD), end + 1)) >= 0:
        end = space
    return start, end
