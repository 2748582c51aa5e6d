"""The words of a query to a search index's terms, and to the looser ways in which they may be written."""

import re
from functools import cache, cached_property, lru_cache

import numpy as np

from ...spaces.retrieval.interpreter import Interpreter
from ...spaces.retrieval.pasted import PROSE
from ...spaces.retrieval.query import UNKNOWN, Match, Query
from ...spaces.retrieval.remembering import remembered
from ...spaces.retrieval.spelling import Speller
from ...spaces.retrieval.syntax import Item
from ...steps.bm25 import bm25_idf
from ...text.marked_words import SYMBOL_NAME
from ...text.tokens import split_tokens
from .identifiers import LONGEST_IDENTIFIER, identifier_parts, unaccented
from .postings import PostingsMaker, all_of, apart_from
from .rows import Postings
from .scoring import Scorer
from .wording import CLOSE, typed_forms

# A loose match earns this share of an exact one: two loose words beat one exact word, and lose to two.
LOOSE = 0.6
LOOSE_ALONE = 0.2  # In a query of one word, a loose match earns so little that every exact one is ahead.
MARKED_TERMS = 200  # Snippets show this many of the terms behind one word, the commonest.
REMEMBERED = 1 << 13  # words
_HYPHENATED = re.compile(r"\b\w+(?:[-‐]\w+)+")


@cache
def _stretches(words: int) -> list[slice]:
    """Of two or more of so many words: from the left, and from the longest."""
    return [slice(start, end) for start in range(words) for end in range(words, start + 1, -1)]


class IndexInterpreter(Interpreter):
    """An index without variants, as of format 1 or of given tokens, matches a known word by stem alone."""

    def __init__(self, scorer: Scorer) -> None:
        super().__init__(scorer.collection, scorer.index.analyser, scorer.index.terms)
        self._scorer, self._index, self._postings = scorer, scorer.index, PostingsMaker(scorer)
        passages = len(self.collection.documents)
        self._spread, self._weights = scorer.index.statistics.spread.data, scorer.index.statistics.idf.data
        self._has_variants = "variant_stems" in scorer.index.arrays
        self._known = remembered(self._read_known, REMEMBERED)
        self._unknown = remembered(self._read_unknown, REMEMBERED)
        self._plain_c = remembered(self._match_plain_c, 2)
        self._idf = lru_cache(REMEMBERED)(lambda spread: float(bm25_idf(spread, passages)))
        self._prefix = lru_cache(16)(self._postings.of_prefix)

    def holding(self, forms: list[str]) -> np.ndarray:
        return self._scorer.holding(forms, self._scorer.terms_of(forms))

    def holding_prefix(self, prefix: str) -> np.ndarray:
        return self._postings.any_of([], [match.postings for match in self.prefixed(prefix).matches])[0]

    def possibly_signed(self, word: str) -> np.ndarray:
        terms = self._scorer.terms_of([word])
        if not terms or not all("signed_passages" in shard.arrays for shard in self._index.shards):
            return super().possibly_signed(word)
        shards = zip(self._index.shards, self.collection.starts, strict=False)
        signed = [np.asarray(shard.arrays["signed_passages"]) + first for shard, first in shards]
        passages = self._scorer.holding_terms(terms)
        return passages[np.isin(passages, np.concatenate(signed))]

    def holding_word(self, text: str) -> np.ndarray:
        forms = self.analyser.split(text, self.terms.index)
        [key] = self.analyser.keys([closed := "".join(forms)])
        if len(forms) == 1 and key not in self.analyser.stop_words:
            return self._every_way(closed, key)[0]
        held = self.holding(forms)
        if key in self.terms.index and _HYPHENATED.search(text):
            return np.union1d(held, self._scorer.holding_terms([self.terms.index[key]]))
        return held

    @cached_property
    def _speller(self) -> Speller:
        parts = self.collection.parts
        frequencies = np.concatenate([part.frequencies for part in parts])
        return Speller([name for part in parts for name in part.words.names], frequencies.item)

    def spelling(self, form: str, key: str, in_prose: bool) -> str | None:
        return self._speller.likely(form, in_prose)

    def prefixed(self, prefix: str) -> Query:
        query = Query(prefix)
        exact, terms = self._prefix(lowered := self.analyser.lower(prefix))
        others = [
            term for shard in self._index.shards for term in shard.variants_starting(unaccented(lowered))
        ]
        share = LOOSE if query.add(self._match(exact, terms, [])) else 1
        loose = apart_from(self._postings.any_of(others, flattened=share < 1), exact)
        query.add(self._match(loose, sorted(set(others)), [], share, len(exact[0])))
        return query

    def ranked(self, item: Item, alone: bool) -> Query:
        """A field's documents are hits though their text may lack the word."""
        query = super().ranked(item, alone)
        if item.field:
            firsts = self.collection.first_passages[self.fields.documents(item)]
            query.add(self._match(self._postings.of_counts(firsts), [], []))
        return query

    def words(self, text: str, correct: bool = True, alone: bool = False) -> Query:
        if self.analyser.tokens != "words":
            return super().words(text, correct)
        query, runs = Query(text), text.split()
        in_prose, loose = len(runs) > PROSE, LOOSE_ALONE if alone and len(runs) == 1 else LOOSE
        if "".join(runs).isalpha():
            self._add_words(query, " ".join(runs), correct, in_prose, loose)
        else:
            for run in runs:
                self._add_run(query, run, correct, in_prose, loose)
        # Each part of an identifier has a loose match, so most queries need not be looked through.
        if not in_prose and sum(1 for match in query.matches if match.terms) > 1:
            self._add_spelled_out(query, self.analyser.lower(text).split())
        return query

    def _add_spelled_out(self, query: Query, words: list[str]) -> None:
        """Let "pg stat activity" find pg_stat_activity before its scattered words. Longer ones win."""
        known, shards, done = self.terms.index, self._index.shards, 0
        stretches = _stretches(len(words))
        keys = self.analyser.keys(["".join(words[stretch]) for stretch in stretches])
        for stretch, key in zip(stretches, keys, strict=True):
            terms = [known[key]] if key in known else []
            for shard in shards:
                terms += shard.variants_of(key)
            if terms and stretch.start >= done and query.add(self._match_identifiers(words[stretch], terms)):
                done = stretch.stop

    def _match_identifiers(self, words: list[str], terms: list[int]) -> Match | None:
        """Of those terms that have the words as parts; and of the words in a row, which so stay ahead."""
        known = self.terms.index
        keys = [key for key in self.analyser.keys(words) if key not in self.analyser.stop_words]
        if len(keys) < 2:
            return None
        with_part = {term for shard in self._index.shards for term in shard.variants_of(max(keys, key=len))}
        if not (terms := sorted(with_part.intersection(terms))):
            return None
        postings = self._postings.any_of(terms, [self._postings.of_counts(self.holding(words))])
        unknown = self._idf(len(postings[0]))
        weight = sum(self._weights[known[key]] if key in known else unknown for key in keys)
        return Match(postings, weight, False, terms[:MARKED_TERMS])

    def _add_run(self, query: Query, run: str, correct: bool, in_prose: bool, loose: float) -> None:
        """Some characters between spaces, which may have signs and hyphens."""
        for name in SYMBOL_NAME.finditer(run):
            self._add_symbol_name(query, name[0].lower())
        run = SYMBOL_NAME.sub(" ", run)
        compounds = self._compounds(run) if self._has_variants else []
        # With a known compound the run is spelled right, though its parts may be unknown.
        self._add_words(query, run, correct and not compounds, in_prose, loose)
        for words, terms in compounds:
            self._add_closed(query, words, terms, in_prose)

    def _add_words(self, query: Query, text: str, correct: bool, in_prose: bool, loose: float) -> None:
        """`loose` is the share of a loose match, if the text is one word."""
        known, identifiers = self.terms.index, self._parts(text)
        forms = self.analyser.split(text, known)
        loose = loose if len(forms) == 1 else LOOSE
        for form, key in zip(forms, self.analyser.keys(forms), strict=True):
            if key in self.analyser.stop_words:
                query.ignored[form] = "stop word"
            elif (term := known.get(key)) is None:
                query.extend(self._unknown(form, key, identifiers.get(form, ()), correct, in_prose, loose))
                continue
            elif not self._has_variants:
                query.terms.append(term)
            elif form != "c" or not query.add(self._plain_c(term, loose)):
                typed, has_others, others = self._known(form, key, term, identifiers.get(form, ()), loose)
                query.terms.append(term)
                query.typed.append(typed)
                query.has_other_forms |= has_others
                query.add(others)
            query.forms.append(form)
            query.keys.append(key)

    def _parts(self, text: str) -> dict[str, tuple[str, ...]]:
        """The parts of each identifier in a text, by its form."""
        if "_" not in text and text[1:].islower():
            return {}
        lower, tokens = self.analyser.lower, split_tokens(text, segmented=False, casing="kept")[1::2]
        return {lower(token): tuple(map(lower, identifier_parts(token))) for token in tokens}

    def _read_unknown(
        self, form: str, key: str, parts: tuple[str, ...], correct: bool, in_prose: bool, loose: float
    ) -> Query:
        """The part of a query that a word makes whose stem is no term."""
        query = Query(form, [form], [key])
        if query.add(self._match_others(*self._others(form, key))):
            return query
        if correct and (likely := self.spelling(form, key, in_prose)):
            query = Query(form, corrected={form: likely})
            self._add_run(query, likely, False, in_prose, loose)
        elif parts:
            return self.words(" ".join(parts), correct=False)
        else:
            query.ignored[form] = UNKNOWN
        return query

    def _read_known(
        self, form: str, key: str, term: int, parts: tuple[str, ...], loose: float
    ) -> tuple[list[bytes], bool, Match | None]:
        """A word's `typed_forms`, and its loose match if it has one."""
        terms, strings = self._others(form, key)
        if parts and len(words := [part for part in parts if part not in self.analyser.stop_words]) > 1:
            # rotate_keys is loosely in a passage that has both "rotate" and "keys".
            strings[" ".join(parts)] = all_of(list(map(self._every_way, words, self.analyser.keys(words))))
        typed, has_others = typed_forms(self._index.shards, form, term, self._weights[term], loose)
        return typed, has_others, self._match_others(terms, strings, loose, term)

    def _others(self, form: str, key: str) -> tuple[list[int], dict[str, Postings]]:
        """The other ways in which a word is written: as terms, and as strings that span several tokens."""
        known, terms, strings = self.terms.index, [], {}
        plain = unaccented(form).replace("_", "")
        [plain_key] = [key] if plain == form else self.analyser.keys([plain])
        for shard in self._index.shards:
            terms += shard.variants_of(plain_key)
        if plain_key != key and plain_key in known:
            terms.append(known[plain_key])
        if len(form) <= LONGEST_IDENTIFIER:
            strings = self._postings.of_hyphenated(form)
            if not strings and key != form and key not in known:
                strings = self._postings.of_hyphenated(key)
            if not (terms or strings or key in known):
                strings = self._opened(form)
        return terms, strings

    def _opened(self, form: str) -> dict[str, Postings]:
        """Where an unknown compound is written as two words, as "health check" for healthcheck."""
        found = {}
        for cut in range(3, len(form) - 2):
            halves = [form[:cut], form[cut:]]
            if any(key in self.terms.index for key in self.analyser.keys(halves)) and len(
                held := self.holding(halves)
            ):
                found[" ".join(halves)] = self._postings.of_counts(held)
        return found

    def _every_way(self, form: str, key: str) -> Postings:
        terms, strings = self._others(form, key)
        own = [self.terms.index[key]] if key in self.terms.index else []
        return self._postings.any_of(terms + own, strings.values())

    def _match_others(
        self, terms: list[int], strings: dict[str, Postings], share: float = 1, term: int | None = None
    ) -> Match | None:
        """Of the passages that have a word in those other ways, and not as its `term`."""
        if not (terms or strings):
            return None
        postings = self._postings.any_of(terms, strings.values(), term, flattened=share < 1)
        exact = 0 if term is None else self._spread[term]
        return self._match(postings, sorted(set(terms)), [*strings], share, exact)

    def _match(
        self, postings: Postings, terms: list[int], strings: list[str], share: float = 1, exact: int = 0
    ) -> Match | None:
        """Postings, if there are any, weighed by their idf together with so many `exact` ones."""
        if not (spread := len(postings[0])):
            return None
        return Match(postings, share * self._idf(spread + exact), share == 1, terms[:MARKED_TERMS], strings)

    def _compounds(self, run: str) -> list[tuple[list[str], list[int]]]:
        """For each hyphenated compound that the index has closed up, its words and its closed terms."""
        found = []
        for forms in map(self.analyser.split, _HYPHENATED.findall(run)):
            [key] = self.analyser.keys([closed := "".join(forms)])
            if terms := sorted({*self._others(closed, key)[0], self.terms.index.get(key, -1)} - {-1}):
                found.append((forms, terms))
        return found

    def _add_closed(self, query: Query, forms: list[str], terms: list[int], in_prose: bool) -> None:
        """Let signoff stand for both words of sign-off. In a short query the compound is a word too."""
        query.ignored = {form: why for form, why in query.ignored.items() if form not in forms}
        exact = self._postings.of_counts(self.holding(forms))
        parts = self.terms.find_all(self.analyser.keys(forms))
        if (parts < 0).all() and not len(exact[0]):  # The closed form is all that there is to find.
            query.add(self._match_others(terms, {}))
            return
        others = apart_from(self._postings.any_of(terms, flattened=True), exact)
        weight = CLOSE * float(self._index.statistics.idf[parts[parts >= 0]].sum())
        query.add(Match(others, weight, False, terms))
        if not in_prose:
            query.add(self._match(exact, [], [], 1, len(others[0])))
            query.add(self._match(others, [], [], LOOSE / 2, len(exact[0])))

    def _add_symbol_name(self, query: Query, name: str) -> None:
        if query.add(self._match(self._postings.of_counts(*self.symbol_counts(name)), [], [name])):
            return
        if len(word := name.rstrip("+#")) > 1:
            query.extend(self.words(word))
        else:
            query.ignored[name] = UNKNOWN

    def _match_plain_c(self, term: int, loose: float) -> Match | None:
        """Where the corpus has C++ or C#, those are only loose matches of C."""
        uses = [np.repeat(*self.symbol_counts(name)) for name in ("c++", "c#")]
        signed, counts = np.unique(np.concatenate(uses), return_counts=True)
        without_c = signed[self._scorer.form_counts("c", signed) <= counts]
        held, saturations = self._postings.any_of([term])
        shares = np.where(np.isin(held, without_c), loose, 1).astype(np.float32)
        return self._match((held, saturations * shares), [term], []) if (shares < 1).any() else None
