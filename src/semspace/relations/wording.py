"""Patterns as people type them, and the patterns in their sentences."""

import re
from collections.abc import Sequence

from ..count.pairs import content_words
from ..errors import SemspaceError
from .index import IndexedSpace
from .reading import Members

_PARTS = re.compile(r"((?<![\w'’])[XY](?![\w'’])|\*)")


def parse_pattern(space: IndexedSpace, text: str) -> Members:
    """The terms of a pattern, with "X", "Y" and "*". One without slots stands between X and Y."""
    if not re.search(r"\b[XY]\b", text):
        text = re.sub(r"\b[xy]\b", lambda slot: slot[0].upper(), text)
    parts = _PARTS.split(text)
    terms = [
        term
        for number, part in enumerate(parts)
        for term in ([part] if number % 2 else space.analyser.analyse([part], space.words.index).keys)
    ]
    if terms and "X" not in terms and "Y" not in terms:
        terms = ["X", *terms, "Y"]
    if terms.count("X") != 1 or terms.count("Y") != 1 or not literal_words(terms):
        raise SemspaceError(f"{text[:80]!r} is not a pattern; write X and Y once, with words: 'X causes Y'")
    return tuple(terms)


def literal_words(pattern: Sequence[str]) -> list[str]:
    return [term for term in pattern if term not in ("X", "Y", "*")]


def sentence_patterns(
    space: IndexedSpace, sentences: Sequence[str], pair: Members | None
) -> tuple[Members, list[Members]]:
    """The pair that two sentences join, and the pattern of each. By default the pair is the two words that
    they share which lie furthest apart, and function words do not count."""
    terms = [space.analyser.analyse([sentence], space.words.index).keys for sentence in sentences]
    words, is_content = space.corpus.words, content_words(space.corpus)

    def head(term: str) -> str:
        return term if (id := words.find(term)) is None else words.keys[space.forms[id]]

    heads = [[*map(head, each)] for each in terms]
    if pair is None:
        shared = [
            t
            for t in dict.fromkeys(terms[0])
            if head(t) in heads[1] and (t not in words.index or is_content[words.index[t]])
        ]
        if len(set(map(head, shared))) < 2:
            raise SemspaceError(
                "the sentences do not share two content words; name their pair with --pair A:B"
            )
        pair = shared[0], shared[-1]
    members, patterns = [[*map(head, space.analyser.analyse([word], words.index).keys)] for word in pair], []
    for sentence, each, forms in zip(sentences, terms, heads, strict=True):
        spans = []
        for slot, word, member in zip("XY", pair, members, strict=True):
            starts = [at for at in range(len(forms)) if member and forms[at : at + len(member)] == member]
            if not starts:
                raise SemspaceError(
                    f"{word!r} is not in the sentence {sentence[:80]!r}; name a pair that both hold"
                )
            spans.append((starts[0], starts[0] + len(member), slot))
        (_, begin, before), (end, _, after) = sorted(spans)
        patterns.append((before, *each[begin:end], after))
    return pair, patterns


def aligned_patterns(space: IndexedSpace, first: Members, second: Members) -> tuple[Members, Members]:
    """The patterns of two statements (subject, pattern, object). The second's slots are swapped if its
    subject and object share more words with the first's that way round."""
    (x, ours, y), (left, theirs, right) = (
        [space.analyser.analyse([part], space.words.index).keys for part in statement]
        for statement in (first, second)
    )

    def overlap(a: list[str], b: list[str]) -> float:
        return len({*a} & {*b}) / max(len({*a, *b}), 1)

    is_swapped = overlap(x, right) + overlap(y, left) > overlap(x, left) + overlap(y, right)
    return ("X", *ours, "Y"), ("Y", *theirs, "X") if is_swapped else ("X", *theirs, "Y")
