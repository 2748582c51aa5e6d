"""A query's text to the terms and passages of one space. docs/queries.md describes it for users."""

import re
from abc import ABC, abstractmethod
from functools import reduce
from itertools import pairwise

import numpy as np

from ...corpus.corpus import Corpus
from ...text.analyser import Analyser
from ...text.labels import Labels
from ...text.marked_words import SYMBOL_NAME, as_written, has_symbol_name, is_abbreviation, is_symbol_name
from ...text.patterns import fitting
from .collection import Collection
from .fields import SearchFields
from .pasted import (
    PROSE,
    closing_operators,
    contradicts_itself,
    looks_like_code,
    loose_words,
    reads_as_a_sentence,
)
from .query import UNKNOWN, Query
from .remembering import remembered
from .syntax import (
    MAY_HAVE_OPERATORS,
    Condition,
    Incomplete,
    Item,
    Token,
    lone_phrase,
    parse,
    read_tokens,
    respelled,
    wanted_items,
)

INSPECTED = 200  # This many passages are read to see whether the collection writes a flag.
AS_TEXT = "Quotes and operators were searched as plain text, since"


def starting(corpus: Corpus, prefix: str) -> np.ndarray:
    """The corpus's words that start with `prefix`, from the most frequent."""
    return np.array(fitting(f"{prefix}*", corpus.words.names, corpus.analyser), int)


class Interpreter(ABC):
    """What is the same in every model. `terms` are the words that can be searched for."""

    def __init__(self, collection: Collection, analyser: Analyser, terms: Labels) -> None:
        self.collection, self.analyser, self.terms = collection, analyser, terms
        self.fields = SearchFields(collection, analyser)
        self.passages = remembered(self._passages, 64)
        self.symbol_counts = remembered(self._symbol_counts, 64)

    @abstractmethod
    def holding(self, forms: list[str]) -> np.ndarray:
        """The passages that have these forms in a row."""

    @abstractmethod
    def holding_prefix(self, prefix: str) -> np.ndarray:
        """The passages that have a word that starts so."""

    @abstractmethod
    def prefixed(self, prefix: str) -> Query:
        """What to rank by for a prefix."""

    @abstractmethod
    def spelling(self, form: str, key: str, in_prose: bool) -> str | None:
        """What to search for in place of a word that is not a term, if anything."""

    def holding_word(self, text: str) -> np.ndarray:
        """The passages that have a word in any form that the space matches to it."""
        return self.holding(self.analyser.split(text, self.terms.index))

    def possibly_signed(self, word: str) -> np.ndarray:
        """The passages that may have the word with signs after it, as in C++."""
        return self.holding([word])

    def words(self, text: str, correct: bool = True, alone: bool = False) -> Query:
        """What to rank by for text without operators. `alone` says that it is the whole query."""
        known, query = self.terms.index, Query(text)
        forms, stop_words = self.analyser.split(text, known), self.analyser.stop_words
        in_prose = len(forms) > PROSE
        for form, key in zip(forms, self.analyser.keys(forms), strict=True):
            is_unknown = correct and key not in known and key not in stop_words
            if is_unknown and (likely := self.spelling(form, key, in_prose)):
                query.corrected[form] = likely
                form, [key] = likely, self.analyser.keys([likely])
            query.forms.append(form)
            query.keys.append(key)
            if key in known:
                query.terms.append(known[key])
            else:
                query.ignored[form] = "stop word" if key in stop_words else UNKNOWN
        return query

    def ranked(self, item: Item, alone: bool) -> Query:
        """What to rank by for an item. A word that is quoted or in a field is never corrected or left out."""
        if item.kind == "prefix":
            part = self.prefixed(item.text)
            return part if part.has_words or item.field else Query("", ignored={str(item): UNKNOWN})
        if item.kind == "word" and not item.field:
            return self.words(item.text, True, alone)
        is_exact = item.kind == "phrase" and not has_symbol_name(item.text)
        part = Interpreter.words(self, item.text, False) if is_exact else self.words(item.text, False)
        forms = part.forms if is_exact else self.analyser.split(item.text, self.terms.index)
        part.marked.insert(0, " ".join(forms))
        part.ignored.clear()
        return part

    def read(self, text: str, operators: bool | None, is_document: bool = False) -> Query:
        """`operators` says whether quotes and operators count. With None they do, except in pasted text."""
        if is_document:
            query = Interpreter.words(self, text, correct=False)
            query.ignored, query.is_document = {}, True
            return query
        if operators is not False and is_abbreviation(text) and self.analyser.tokens == "words":
            text = f'"{text.strip()}"'  # or any U and any S would be a hit
        if operators is False or not MAY_HAVE_OPERATORS.search(text):
            return self._finished(self.words(text, True, True))
        is_token = text.strip() in self.terms.index  # A given token such as -LRB- stands for itself.
        if not is_token and (item := lone_phrase(text)):
            query = self.ranked(item, True)
            query.condition = item
            return self._finished(query)
        query, items = Query(text), [Item(text)]
        if not is_token:
            items = self._read_operators(query, bool(operators)) or (items if not query.condition else [])
        parts = [self.ranked(item, len(items) == 1) for item in items]
        for part in parts:
            query.extend(part)
        if items != [Item(text)]:
            query.text = " ".join(part.text for part in parts if part.text) or text
        return self._finished(query)

    def _finished(self, query: Query) -> Query:
        """With the condition that its words imply, and a note of any that it was given."""
        text = query.text
        if query.condition:
            if query.corrected:
                query.condition = respelled(query.condition, query.corrected)
            query.notes.append(f"Every hit matches: {query.condition}")
        elif query.forms and not query.matches and self.analyser.stop_words.issuperset(query.keys):
            phrase = " ".join(query.forms)  # to be or not to be
            query.condition, query.marked, query.ignored = Item(phrase, "phrase"), [phrase], {}
        elif query.matches and is_symbol_name(text):
            query.condition = Item(text.strip())  # or C# would follow C++ as a related word
        item = query.condition
        if (
            isinstance(item, Item)
            and item.kind == "phrase"
            and not (item.field or has_symbol_name(item.text) or is_abbreviation(item.text))
        ):
            own = query if text == item.text else Interpreter.words(self, item.text, False)
            query.phrase, query.phrase_terms = own.forms, own.terms
        return query

    def _read_operators(self, query: Query, insists: bool) -> list[Item]:
        """Set the query's condition and return the items to rank by, or note why it is all plain text."""
        text, prose = query.text, []
        tokens = read_tokens(text, self.fields.names)
        if all(token.word for token in tokens):
            return []
        if not insists:
            if looks_like_code(text) or self._is_message(tokens):
                query.notes.append(f"{AS_TEXT} the query looks like code or a message.")
                return []
            if len(loose_words(tokens)) > PROSE:
                first = closing_operators(tokens)
                if not all(token.word for token in tokens[:first]):
                    query.notes.append(f"{AS_TEXT} they stand among over {PROSE} other words.")
                if first == len(tokens):
                    return []
                prose, tokens = [Item(text[: tokens[first].start])], tokens[first:]
        try:
            items, condition = parse(tokens)
        except Incomplete:
            query.notes.append(f"{AS_TEXT} an operator or a parenthesis lacks its other half.")
            return []
        if condition and not insists and self._quotes_a_value(tokens, condition):
            query.notes.append(f"No document has {condition}, so the quotes were searched as plain text.")
            return []
        query.condition = condition
        return prose + items

    def _is_message(self, tokens: list[Token]) -> bool:
        """Whether it reads as a sentence, or the collection itself writes "rm -rf" or "NOT NULL"."""
        if reads_as_a_sentence(tokens, self.analyser.stop_words) or contradicts_itself(tokens):
            return True
        for first, second in pairwise(tokens):
            if first.symbol == "NOT" and second.word.isupper():
                written = rf"\b(?:NOT {re.escape(second.word)}|Not {re.escape(second.word.title())})\b"
                if self._writes(written, self.passages(Item(f"not {second.word}", "phrase"))):
                    return True
            elif second.sign and second.item and not second.field and tokens[0].word:
                command, flag = tokens[0].word, second.sign + str(second.item)
                held = np.intersect1d(
                    self.passages(Item(command, "phrase")), self.passages(Item(flag, "phrase"))
                )
                if self._writes(rf"{re.escape(command)}\b.{{0,80}} {re.escape(flag)}\b", held):
                    return True
        return False

    def _writes(self, pattern: str, passages: np.ndarray) -> bool:
        texts = map(self.collection.passage_text, passages[:INSPECTED].tolist())
        return any(map(re.compile(pattern).search, texts))

    def _quotes_a_value(self, tokens: list[Token], condition: Condition) -> bool:
        """Whether it is like 'relation "users" does not exist': words, and quotes that nothing has."""
        if any(token.symbol or token.sign or token.field for token in tokens):
            return False
        return len(loose_words(tokens)) > 1 and not self._documents(condition).any()

    def allowed(self, query: Query) -> np.ndarray | None:
        """For each passage, whether it may be a hit; None if all may.

        A condition is about whole documents. Of their passages, those that have a wanted item are allowed,
        or all if none has.
        """
        if (condition := query.condition) is None:
            return None
        documents, allowed = self.collection.documents, np.zeros(len(self.collection.documents), bool)
        for item in wanted_items(condition):
            allowed[self.passages(item)] = True
        if isinstance(condition, Item):
            return allowed
        meeting = self._documents(condition)
        shown = np.zeros_like(meeting)
        shown[documents[allowed]] = True
        return np.asarray(meeting[documents] & (allowed | ~shown[documents]))

    def _documents(self, condition: Condition) -> np.ndarray:
        """For each document, whether it meets the condition."""
        if isinstance(condition, Item):
            meeting = np.zeros(len(self.collection.ids), bool)
            meeting[self.collection.documents[self.passages(condition)]] = True
            return meeting
        if condition.operator == "NOT":
            return ~self._documents(condition.parts[0])
        combine = np.logical_and if condition.operator == "AND" else np.logical_or
        return reduce(combine, map(self._documents, condition.parts))

    def _passages(self, item: Item) -> np.ndarray:
        """Those that have the item; for a field, all the passages of the documents that have it there."""
        if item.field:
            return np.flatnonzero(np.isin(self.collection.documents, self.fields.documents(item)))
        if item.kind == "prefix":
            return self.holding_prefix(item.text)
        if not (forms := self.analyser.split(item.text, self.terms.index)):
            return np.empty(0, np.int32)
        names = [name[0].lower() for name in SYMBOL_NAME.finditer(item.text)]
        held = self.holding(forms) if names or item.kind == "phrase" else self.holding_word(item.text)
        if item.kind == "phrase" and is_abbreviation(item.text):
            written, texts = as_written(item.text), map(self.collection.passage_text, held.tolist())
            return held[[bool(written.search(text)) for text in texts]]
        return reduce(np.intersect1d, [self.symbol_counts(name)[0] for name in names], held)

    def _symbol_counts(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The passages that have a name such as c++, whose signs no token keeps, and its count in each."""
        passages = self.possibly_signed(name.rstrip("+#"))
        pattern = re.compile(rf"{re.escape(name)}(?<![^\W_]{'.' * len(name)})(?![a-z#+])")
        texts = map(self.collection.passage_text, passages.tolist())
        counts = np.array([len(pattern.findall(text.lower())) for text in texts], int)
        return passages[counts > 0], counts[counts > 0]
