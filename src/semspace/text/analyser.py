"""Text to terms. A space keeps its analyser, so that a query is normalised exactly as the corpus was."""

import re
import string
import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from ..errors import SemspaceError, require
from .hyphens import mended
from .languages import find_language
from .marked_words import is_marked
from .tokens import Casing, lower, split_tokens

_JOINT = re.compile(r"[\s\x00-\x1f\-‐]+")  # what may stand between the words of a phrase in running text
_LONGEST_COMPOUND = 6  # words
_stemmers = threading.local()  # by language; threads cannot share one
_LEMMA_LANGUAGES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}  # where simplemma has other codes


@dataclass
class Analysed:
    """The terms of many texts, end to end: as written, their keys, and how many each text has."""

    forms: list[str]
    keys: list[str]
    lengths: list[int]


def joins(strengths: np.ndarray) -> np.ndarray:
    """Where a token joins the next, given each such pair's strength, or 0 where it is not a phrase.

    Of two pairs that share a token the stronger is taken, and of two equals the first.
    """
    padded = np.concatenate([[0], strengths, [0]])
    return np.flatnonzero((strengths > padded[:-2]) & (strengths >= padded[2:]))


def split_tag(token: str) -> tuple[str, str]:
    """bank/NOUN as ("bank", "/NOUN"). A token with no tag has an empty one."""
    word, slash, tag = token.rpartition("/")
    return (word, slash + tag) if word and tag else (token, "")


@dataclass(frozen=True)
class Analyser:
    """`tokens` is "words" for running text, "given" for tokens taken as they are, or "tagged" for word/TAG.

    `segmented` says whether unspaced scripts were split into words or left out. Stop words stay in a
    corpus, unstemmed, and are left out of its matrices. `phrases` has the keys of the multi-word terms
    for each round of joining, from the weakest. `spellings` has the words whose lemmas depend on their
    capitals, as the corpus usually spells them. With `compounds`, "new york" finds the key New_York.
    """

    tokens: str = "words"
    segmented: bool = True
    language: str | None = None
    stop_words: frozenset[str] = frozenset()
    stem: bool = False
    lemmas: bool = False
    phrases: tuple[tuple[str, ...], ...] = ()
    casing: Casing = "lower"
    spellings: tuple[str, ...] = ()
    compounds: bool = False

    def lower(self, text: str) -> str:
        """The text in lower case, as tokens are."""
        return lower(text, self.casing)

    def cut(self, text: str) -> list[str]:
        """The gaps and tokens of running text in turn, starting and ending with a gap."""
        return split_tokens(text, segmented=self.segmented, casing=self.casing)

    def mend(self, text: str, known: Container[str]) -> str:
        """Pasted text, with the `known` words that its lines broke made whole. Format 1 leaves them apart."""

        def is_word(before: str, after: str) -> bool:
            whole = self.lower("".join(self.cut(before)[-2:-1] + self.cut(after)[1:2]))
            return self._knows(whole, known) or self._knows(whole, self._rowless)

        return text if "\n" not in text or self.casing == "folded" else mended(text, is_word)

    def split(self, text: str, known: Container[str] = ()) -> list[str]:
        """The terms of `text` before stemming, a phrase being one.

        Given tokens may hold capitals, punctuation or spaces, so whatever is `known` is taken as it stands.
        """
        if self.tokens == "words":
            if text.isascii() and text.islower() and text.replace(" ", "").isalpha() and not self.phrases:
                return text.split()  # as most queries are
            parts = self.cut(self.mend(text, known))
            if "SS" in text and self.casing != "folded":
                parts[1::2] = [_with_sharp_s(token, text, known) for token in parts[1::2]]
            return self._joined(parts[1::2], parts[2:-1:2]) if self.phrases else parts[1::2]
        if self._knows(text.strip(), known):
            return [text.strip()]
        tokens = text.split()
        if self.compounds and 1 < len(tokens) <= _LONGEST_COMPOUND:
            for compound in _compounds(tokens):
                if compound in known:
                    return [compound]
        if self.tokens == "given":
            tokens = [token for part in tokens for token in self._given(part, known)]
        return self._joined(tokens, [" "] * (len(tokens) - 1)) if self.phrases else tokens

    def _knows(self, token: str, known: Container[str]) -> bool:
        return token in known or (not self._is_verbatim and self.keys([token])[0] in known)

    @cached_property
    def _is_verbatim(self) -> bool:
        return self.tokens == "given" and not (self.stem or self.lemmas)

    def _given(self, part: str, known: Container[str]) -> list[str]:
        bare = part.strip(string.punctuation)
        for spelling in (part, bare, bare.lower(), bare.capitalize(), part.lower()):
            if self._knows(spelling, known) or self._knows(spelling, self._rowless):
                return [spelling]
        return self.cut(part)[1::2]

    @cached_property
    def _rowless(self) -> frozenset[str]:
        """Keys that may be right though a space lacks them: stop words, and the words of phrases."""
        return self.stop_words.union(" ".join(chain(*self.phrases)).split())

    @cached_property
    def _strengths(self) -> list[dict[str, int]]:
        return [dict(zip(keys, range(1, len(keys) + 1), strict=True)) for keys in self.phrases]

    def _joined(self, tokens: list[str], gaps: list[str]) -> list[str]:
        keys = self._word_keys(tokens) if self.tokens == "words" else self.keys(tokens)
        for strengths in self._strengths:
            found = [
                strengths.get(f"{a} {b}", 0) if gap == " " or _JOINT.fullmatch(gap) else 0
                for (a, b), gap in zip(pairwise(keys), gaps, strict=True)
            ]
            for at in joins(np.array(found))[::-1].tolist() if any(found) else []:
                tokens[at] += gaps.pop(at) + tokens.pop(at + 1)
                keys[at] += " " + keys.pop(at + 1)
        return tokens

    def keys(self, terms: Sequence[str]) -> list[str]:
        """The key under which each term is counted and found. A phrase's is its words' keys, with spaces."""
        if self.tokens == "words" and not self.phrases:
            return self._word_keys(terms)
        if self._is_verbatim:
            return list(terms)
        words = [_JOINT.split(term) if self.tokens == "words" else term.split(" ") for term in terms]
        keys = iter(self._word_keys(list(chain.from_iterable(words))))
        return [" ".join(islice(keys, len(each))) for each in words]

    def _word_keys(self, tokens: Sequence[str]) -> list[str]:
        if self.tokens != "tagged":
            return self._roots(tokens)
        pairs = list(map(split_tag, tokens))
        # Folding blanks a symbol such as ©, which is a token here.
        roots = self._roots([self.lower(word).strip() or word for word, _ in pairs])
        return [root + tag.upper() for root, (_, tag) in zip(roots, pairs, strict=True)]

    def _roots(self, words: Sequence[str]) -> list[str]:
        """A word keeps its form where it is a stop word, or would become one: "willing" is not "will"."""
        if not (self.stem or self.lemmas):
            return list(words)
        roots = self._lemmas(words) if self.lemmas else _stems(words, self.language or "en")
        stops = self.stop_words
        return [
            word if not root or word in stops or root in stops else root
            for word, root in zip(words, roots, strict=True)
        ]

    @cached_property
    def _spelled(self) -> dict[str, str]:
        return {self.lower(spelling): spelling for spelling in self.spellings}

    def _lemmas(self, words: Sequence[str]) -> list[str]:
        spelled = [self._spelled.get(word, word) for word in words]
        return list(map(self.lower, lemmas_of(spelled, self.language or "en")))

    def _whole_or_split(self, text: str, known: Container[str]) -> list[str]:
        terms = self.split(text, known)
        return [text.strip()] if is_marked(text) and not any(map(is_marked, terms)) else terms

    def analyse(self, texts: Iterable[str], known: Container[str] = (), whole: bool = False) -> Analysed:
        """The terms of each text, stop words included. With `whole`, a text such as U.S. is one term."""
        split = self._whole_or_split if whole else self.split
        terms = [split(text, known) for text in texts]
        forms = keys = list(chain.from_iterable(terms))
        distinct = list(set(forms))
        if (changed := self.keys(distinct)) != distinct:
            keys = list(map(dict(zip(distinct, changed, strict=True)).__getitem__, forms))
        return Analysed(forms, keys, [*map(len, terms)])

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"stop_words": sorted(self.stop_words)}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Analyser":
        values = values | {
            "stop_words": frozenset(values["stop_words"]),
            "phrases": tuple(map(tuple, values.get("phrases", ()))),
            "spellings": tuple(values.get("spellings", ())),
            "casing": values.get("casing", "folded"),
        }
        if not find_language(values.get("language") or ""):  # format 1 may hold any name
            values["language"] = None
        return cls(**values)


def _with_sharp_s(token: str, text: str, known: Container[str]) -> str:
    """Capitals write ß as SS, so STRASSE is straße where only that is known."""
    if "ss" not in token or token in known:
        return token
    spellings = (token[: at.start()] + "ß" + token[at.start() + 2 :] for at in re.finditer("(?=ss)", token))
    return next((spelling for spelling in spellings if spelling in known and token.upper() in text), token)


def _compounds(words: list[str]) -> Iterator[str]:
    """The keys that several words may have: as typed, new_york, New_York, Bank_of_America or New York."""
    small = [word.lower() for word in words]
    titled = [word.capitalize() for word in small]
    inner = [word if len(word) <= 3 else word.capitalize() for word in small[1:-1]]
    for joint in "_ ":
        yield from map(joint.join, (words, small, titled, [titled[0], *inner, titled[-1]]))


def _stems(words: Sequence[str], language: str) -> list[str]:
    if language not in (own := vars(_stemmers)):
        own[language] = _stemmer(language)
    stems: list[str] = own[language].stemWords(words)
    return stems


def _stemmer(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        raise SemspaceError(
            f"there is no stemmer for the language {language!r}; leave out --stem, or give a --language "
            f"from {', '.join(Stemmer.algorithms())}"
        ) from None


def lemmas_of(words: Sequence[str], language: str) -> list[str]:
    """Each word's dictionary form, which may depend on its capitals: Buch is a noun, and buch a verb."""
    simplemma = require("simplemma", "lemmas", "--lemmas")
    try:
        return [
            word and simplemma.lemmatize(word, _LEMMA_LANGUAGES.get(language, language)) for word in words
        ]
    except ValueError:
        raise SemspaceError(
            f"there are no lemmas for the language {language!r}; give a --language code such as en or es, "
            "or use --stem"
        ) from None
