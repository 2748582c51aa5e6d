"""Patterns as people type them, and the patterns in their sentences."""

import re
from collections.abc import Sequence

from ...errors import SemspaceError
from ...steps.count.pairs import content_words
from .index import IndexedSpace
from .reading import Members

_PARTS = re.compile(r"((?<![\w'’])[XY](?![\w'’])|\*)")


def _terms(space: IndexedSpace, text: str) -> list[str]:
    return space.analyser.analyse([text], space.words.index).keys


def parse_pattern(space: IndexedSpace, text: str) -> Members:
    """The terms of a pattern, with "X", "Y" and "*". One without slots stands between X and Y."""
    if not re.search(r"\b[XY]\b", text):
        text = re.sub(r"\b[xy]\b", lambda slot: slot[0].upper(), text)
    parts = _PARTS.split(text)
    terms = [
        term for number, part in enumerate(parts) for term in ([part] if number % 2 else _terms(space, part))
    ]
    if terms and "X" not in terms and "Y" not in terms:
        terms = ["X", *terms, "Y"]
    if terms.count("X") != 1 or terms.count("Y") != 1 or not literal_words(terms):
        raise SemspaceError(f"{text[:80]!r} is not a pattern; write X and Y once, with words: 'X causes Y'")
    return tuple(terms)


def literal_words(pattern: Sequence[str]) -> list[str]:
    return [term for term in pattern if term not in ("X", "Y", "*")]


def converse(pattern: Members) -> Members:
    return tuple({"X": "Y", "Y": "X"}.get(term, term) for term in pattern)


def _heads(space: IndexedSpace, terms: Sequence[str]) -> list[str]:
    """Each term's most frequent form."""
    words = space.corpus.words
    return [term if (id := words.find(term)) is None else words.keys[space.forms[id]] for term in terms]


def _find(run: list[str], terms: list[str]) -> int | None:
    return next((at for at in range(len(terms)) if run and terms[at : at + len(run)] == run), None)


def _shared_ends(space: IndexedSpace, ours: list[str], theirs: list[str]) -> tuple[slice, slice]:
    """The first and the last run of content words in `ours` that `theirs` holds too."""
    ids, is_content = space.corpus.words.find_all(ours), content_words(space.corpus)
    shared = [at for at, id in enumerate(ids) if ours[at] in theirs and (id < 0 or is_content[id])]
    if len({ours[at] for at in shared}) < 2:
        raise SemspaceError("the sentences do not share two content words; name their pair with --pair A:B")
    first, last = shared[0], max(at for at in shared if ours[at] != ours[shared[0]])
    stop, start = first + 1, last
    while stop + 1 < start and stop in shared and _find(ours[first : stop + 1], theirs) is not None:
        stop += 1
    while stop + 1 < start and start - 1 in shared and _find(ours[start - 1 : last + 1], theirs) is not None:
        start -= 1
    return slice(first, stop), slice(start, last + 1)


def sentence_patterns(
    space: IndexedSpace, sentences: Sequence[str], pair: Members | None
) -> tuple[Members, list[Members]]:
    """The pair that two sentences join, found if it is not given, and the pattern of each."""
    terms = [_terms(space, sentence) for sentence in sentences]
    heads = [_heads(space, each) for each in terms]
    if pair is None:
        ends = _shared_ends(space, *heads)
        pair, members = tuple(" ".join(terms[0][end]) for end in ends), [heads[0][end] for end in ends]
    else:
        members = [_heads(space, _terms(space, word)) for word in pair]
    patterns = []
    for sentence, each, forms in zip(sentences, terms, heads, strict=True):
        spans = []
        for slot, word, member in zip("XY", pair, members, strict=True):
            if (start := _find(member, forms)) is None:
                raise SemspaceError(
                    f"{word!r} is not in {sentence[:80]!r}; name a pair that both sentences hold"
                )
            spans.append((start, start + len(member), slot))
        (_, begin, before), (end, _, after) = sorted(spans)
        patterns.append((before, *each[begin:end], after))
    return pair, patterns


def aligned_patterns(space: IndexedSpace, first: Members, second: Members) -> tuple[Members, Members]:
    """The patterns of two statements (subject, pattern, object). The second's slots are swapped if its
    subject and object share more words with the first's that way round."""
    (x, ours, y), (left, theirs, right) = (
        [_terms(space, part) for part in statement] for statement in (first, second)
    )

    def overlap(a: list[str], b: list[str]) -> float:
        return len({*a} & {*b}) / max(len({*a, *b}), 1)

    is_swapped = overlap(x, right) + overlap(y, left) > overlap(x, left) + overlap(y, right)
    return ("X", *ours, "Y"), ("Y", *theirs, "X") if is_swapped else ("X", *theirs, "Y")
