"""Text to terms. A space keeps its analyser, so that a query is normalised exactly as the corpus was."""

import string
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

from ..errors import SemspaceError, require
from .tokens import fold, split_tokens


@dataclass
class Analysed:
    """The terms of many texts, end to end: as written, their keys, and how many each text has."""

    forms: list[str]
    keys: list[str]
    lengths: list[int]


@dataclass(frozen=True)
class Analyser:
    """`tokens` is "words" for running text, "given" for tokens taken as they are, or "tagged" for word/TAG.

    `segmented` says whether unspaced scripts were split into words or left out. Stop words stay in a
    corpus, unstemmed, and are left out of its matrices.
    """

    tokens: str = "words"
    segmented: bool = True
    language: str | None = None
    stop_words: frozenset[str] = frozenset()
    stem: bool = False
    lemmas: bool = False

    def split(self, text: str, known: Container[str] = ()) -> list[str]:
        """The tokens of `text`, before stemming.

        Given tokens may hold capitals, punctuation or spaces, so whatever is `known` is taken as it stands.
        """
        if self.tokens == "tagged":
            return text.split()
        if self.tokens == "words":
            return split_tokens(text, segmented=self.segmented)[1::2]
        if text.strip() in known:
            return [text.strip()]
        return [token for part in text.split() for token in self._given(part, known)]

    def _given(self, part: str, known: Container[str]) -> list[str]:
        bare = part.strip(string.punctuation)
        spellings = (part, bare, bare.lower(), bare.capitalize())
        found = next((spelling for spelling in spellings if spelling in known), None)
        return [found] if found else split_tokens(part, segmented=self.segmented)[1::2]

    def keys(self, tokens: Sequence[str]) -> list[str]:
        """The key under which each token is counted and found."""
        if self.tokens == "tagged":
            return [
                fold(word) + slash + tag for word, slash, tag in (token.rpartition("/") for token in tokens)
            ]
        if not (self.stem or self.lemmas):
            return list(tokens)
        stops = self.stop_words
        pairs = zip(tokens, self._roots(tokens), strict=True)
        return [token if token in stops or root in stops else root for token, root in pairs]

    def analyse(self, texts: Iterable[str], known: Container[str] = ()) -> Analysed:
        """The terms of each text, stop words included."""
        tokens = [self.split(text, known) for text in texts]
        forms = list(chain.from_iterable(tokens))
        distinct = list(set(forms))
        keys = self.keys(distinct)
        if keys != distinct:
            return Analysed(
                forms,
                list(map(dict(zip(distinct, keys, strict=True)).__getitem__, forms)),
                [*map(len, tokens)],
            )
        return Analysed(forms, forms, [*map(len, tokens)])

    def _roots(self, tokens: Sequence[str]) -> list[str]:
        language = self.language or "en"
        if self.lemmas:
            simplemma = require("simplemma", "lemmas", "--lemmas")
            return [fold(simplemma.lemmatize(token, language)) for token in tokens]
        import Stemmer

        try:
            return list(Stemmer.Stemmer(language, 0).stemWords(tokens))  # one each time: not thread-safe
        except KeyError:
            raise SemspaceError(f"there is no stemmer for the language {language!r}") from None

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "stop_words": sorted(self.stop_words)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Analyser":
        return cls(**{**fields, "stop_words": frozenset(fields["stop_words"])})
