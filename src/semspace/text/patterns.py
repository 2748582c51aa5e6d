"""The one grammar of word patterns: nation*, liberty|freedom, a phrase, and mixtures of them.

`*` stands for any letters of one word, so alone it is any word. `|` parts whole alternatives, which may be
phrases, and brackets limit its reach: "(civil|world) war*".
"""

import fnmatch
import re
from collections.abc import Callable, Container, Sequence
from itertools import product

from ..errors import SemspaceError, warn
from .analyser import Analyser
from .marked_words import is_marked
from .tokens import lower, split_tokens

MOST_ALTERNATIVES = 1000
GRAMMAR = "a pattern has * for any letters and | between alternatives, as in nation* or (civil|world) war"
_GROUP = re.compile(r"\(([^()]*\|[^()]*)\)")
# These mean something in other grammars or in names, and the last in a plural such as workers'.
_IDLE_MARKS = re.compile(r"[?+^$\\\[\]{}~=<>#%&@]|(?<=s)['’](?!\w)")
_WILD_WORD = re.compile(r"[^\s\-‐,;:.!?\"“”()]+")


def is_pattern(text: str, known: Container[str] = ()) -> bool:
    """Given tokens may hold any mark, so one that is `known` stands for itself."""
    return ("*" in text or "|" in text) and text.strip() not in known


def alternatives(text: str) -> list[str]:
    """The words or phrases that a pattern stands for, with their wildcards."""
    parts = _GROUP.split(text)
    if ".*" in text or (len(parts) > 1 and re.search("[()]", "".join(parts[::2]))):
        raise SemspaceError(f"cannot read {text!r}: {GRAMMAR}, and is no regular expression")
    found: list[str] = []
    for alternative in _GROUP.sub(lambda group: group[0].replace("|", "\0"), text).split("|"):
        pieces = _GROUP.split(alternative.replace("\0", "|"))
        for chosen in product(*(piece.split("|") for piece in pieces)):
            found.append("".join(chosen).strip())
            if len(found) > MOST_ALTERNATIVES:
                raise SemspaceError(f"the pattern has over {MOST_ALTERNATIVES:,} alternatives; shorten it")
    if not all(found):
        raise SemspaceError(f"{text!r} has an empty alternative; {GRAMMAR}")
    return list(dict.fromkeys(found))


def warn_of_marks(text: str, analyser: Analyser) -> None:
    """Say so where marks that were typed for a purpose play no part."""
    plain = " ".join(word for word in re.split(r"[\s|()]+", text) if not is_marked(word))
    if analyser.tokens == "words" and (marks := dict.fromkeys(_IDLE_MARKS.findall(plain))):
        warn(f"left {' '.join(marks)} out of {text!r}, as words are kept without such marks; {GRAMMAR}")


def stretches(alternative: str, analyser: Analyser) -> list[str]:
    """Each word that has a wildcard, and each stretch of plain text between those."""
    if "*" not in alternative:
        return [alternative]
    words = _WILD_WORD.findall(alternative) if analyser.tokens == "words" else alternative.split()
    found: list[str] = []
    for word in words:
        if found and "*" not in found[-1] + word:
            found[-1] += " " + word
        else:
            found.append(word)
    return found


def wildcard(word: str) -> Callable[[str], re.Match[str] | None]:
    """A test of whether a whole word fits one with wildcards."""
    return re.compile(fnmatch.translate(re.sub(r"[?\[]", r"[\g<0>]", word))).match


def fitting(word: str, names: Sequence[str], analyser: Analyser, match_case: bool = False) -> list[int]:
    """The places of the names that fit. A wildcard does not reach over the space in a phrase."""
    if analyser.tokens == "words":
        word = analyser.lower(word)
    elif not match_case:
        word, names = word.casefold(), [name.casefold() for name in names]
    fits, spaces = wildcard(word), word.count(" ")
    return [place for place, name in enumerate(names) if fits(name) and name.count(" ") == spaces]


def cased_words(text: str, analyser: Analyser) -> list[str]:
    """The words of a text or of an alternative, with their capitals and wildcards."""
    if analyser.tokens != "words":
        return text.split()
    words = []
    for stretch in stretches(text, analyser):
        plain = split_tokens(stretch, segmented=analyser.segmented, casing="kept")[1::2]
        words += [lower(stretch, "kept")] if "*" in stretch else plain
    return words
