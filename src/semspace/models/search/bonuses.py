"""What the best keyword hits earn beyond BM25, from where they have the query's terms."""

from itertools import pairwise

import numpy as np

from ..._runtime.deferred import deferred, inner
from ..._runtime.workers import weighted_spans
from ...corpus.corpus import BLOCK_TOKENS, Corpus
from ...corpus.narrow import tokens_of
from ...text.sections import LONGEST_TITLE
from ...text.tokens import Mark
from .scoring import Scorer, as_arrays
from .tuning import Bonuses

MOST_TITLE_TOKENS = 255
_STOP = int(Mark.STOP)
_TITLE_KEY = np.frombuffer(b"title:", np.uint8)
_DASH, _HASH, _NEWLINE = b"-#\n"
_IS_LETTER = np.array([byte >= 128 or chr(byte).isalnum() for byte in range(256)])
_JOINS = np.isin(np.arange(256), list(b"_'"))


def title_lengths(corpus: Corpus) -> np.ndarray:
    """For each document, the tokens of its first sentence, or of its first line if that stands apart."""
    firsts = corpus.first_passages[:-1]
    lengths = np.empty(len(firsts), np.uint8)
    for documents in weighted_spans(corpus.offsets[corpus.first_passages], BLOCK_TOKENS):
        passages = slice(firsts[documents.start], firsts[documents.stop - 1] + 1)
        spans, offsets = corpus.spans[passages], corpus.offsets[passages.start : passages.stop + 1]
        text, marks = corpus.text[spans[0, 0] : spans[-1, 1]], corpus.marks[offsets[0] : offsets[-1]]
        own = np.asarray(text), spans - spans[0, 0], np.asarray(marks), offsets - offsets[0]
        _measure_titles(*own, firsts[documents] - passages.start, lengths[documents])
    return lengths


@inner
def _stated_title_end(text: np.ndarray) -> int:
    """Where the line `title: ...` of front matter ends, or 0 if there is none."""
    if len(text) < 4 or not text[0] == text[1] == text[2] == _DASH:
        return 0
    start = matched = 0
    for at in range(len(text)):
        if text[at] == _NEWLINE:
            if matched == len(_TITLE_KEY) < at - start:
                return at
            if start and at - start > 2 and text[start] == text[start + 1] == _DASH:
                break
            start, matched = at + 1, 0
        elif matched == at - start < len(_TITLE_KEY) and text[at] == _TITLE_KEY[matched]:
            matched += 1
    return 0


@inner
def _words_in_title(text: np.ndarray) -> int:
    """The runs of letters up to the end of a title, or -1 if there is none.

    A title is in front matter, or is a first line that has `#` before it or a blank line after it.
    """
    end = _stated_title_end(text)
    if not end:
        end = 1
        while end < len(text) and text[end] != _NEWLINE:
            end += 1
        if end + 1 >= len(text) or not (text[0] == _HASH or text[end + 1] == _NEWLINE):
            return -1
    words, in_word = 0, False
    for at in range(end):
        byte = text[at]
        if _IS_LETTER[byte] and not in_word:
            words += 1
        in_word = _IS_LETTER[byte] or (in_word and _JOINS[byte])
    return words


@deferred(lambda text, spans, *others: 100 * len(spans), allocates=False)
def _measure_titles(
    text: np.ndarray,
    spans: np.ndarray,
    marks: np.ndarray,
    offsets: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for document, passage in enumerate(firsts):
        start, end = spans[passage, 0], spans[passage, 1]
        length = _words_in_title(text[start : min(end, start + LONGEST_TITLE)])
        first = offsets[passage]
        most = min(offsets[passage + 1] - first, MOST_TITLE_TOKENS)
        if length < 0:
            length = 1
            while length < most and marks[first + length] != _STOP:
                length += 1
        lengths[document] = min(length, most)


@inner
def _slot(term: int, terms: np.ndarray) -> int:
    """A term's place among a few, or -1."""
    slot = -1
    for place in range(len(terms)):
        if terms[place] == term:
            slot = place
    return slot


@inner
def _title_fit(title: np.ndarray, terms: np.ndarray, weights: np.ndarray, held: np.ndarray) -> float:
    """The share of the query's weight that a title's terms have, times the share of them that it asks for."""
    size = asked = 0
    matched = whole = np.float64(0)
    for slot, weight in enumerate(weights):
        held[slot], whole = False, whole + weight
    for term in title:
        size += term >= 0
        slot = _slot(term, terms)
        if slot >= 0:
            asked += 1
            matched += 0 if held[slot] else weights[slot]
            held[slot] = True
    return matched / whole * asked / size if asked else 0.0


def _places_of(terms: np.ndarray, read: np.ndarray) -> np.ndarray:
    is_asked = np.zeros(len(read), bool)
    for term in terms.tolist():
        is_asked |= read == term
    return np.flatnonzero(is_asked)


@deferred(lambda hits, read, offsets, *others: 16 * len(hits) + 100 * len(offsets), allocates=False)
def _earn(
    hits: np.ndarray,
    read: np.ndarray,
    offsets: np.ndarray,
    dampings: np.ndarray,
    titles: np.ndarray,
    title_lengths: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    pairs: np.ndarray,
    pair_weights: np.ndarray,
    held: np.ndarray,
    counts: np.ndarray,
    earned: np.ndarray,
) -> None:
    """For each passage: BM25 over the `pairs` of slots, the weight of its terms, and its title's fit.

    `read` has the term of each token of the passages, or -1, and `hits` the places of the query's among them.
    `held` is work space with a place for each term, and `counts` for each pair.
    """
    hit = 0
    for place in range(len(earned)):
        held[:], counts[:] = False, 0
        while hit < len(hits) and hits[hit] < offsets[place + 1]:
            slot, at = _slot(read[hits[hit]], terms), hits[hit] - 1
            earned[place, 1] += 0 if held[slot] else weights[slot]
            held[slot] = True
            while at >= offsets[place] and read[at] < 0:
                at -= 1
            before = _slot(read[at], terms) if at >= offsets[place] else -1
            pair = _slot(before * len(terms) + slot, pairs) if before >= 0 else -1
            if pair >= 0:
                counts[pair] += 1
            hit += 1
        for pair, count in enumerate(counts):
            earned[place, 0] += pair_weights[pair] * count / max(count + dampings[place], 1)
        start = offsets[titles[place]]
        earned[place, 2] = _title_fit(read[start : start + title_lengths[place]], terms, weights, held)


def pair_weights(sequence: list[int], importance: np.ndarray) -> dict[tuple[int, int], float]:
    """Each two different terms that stand side by side weigh the mean of their importance."""
    return {(a, b): (importance.item(a) + importance.item(b)) / 2 for a, b in pairwise(sequence) if a != b}


def earn(
    scorer: Scorer,
    bonuses: Bonuses,
    neighbours: dict[tuple[int, int], float],
    weights: dict[int, float],
    passages: np.ndarray,
    scores: np.ndarray,
) -> np.ndarray:
    """What passages with these BM25 `scores` gain for a query with those pairs and terms."""
    gains = np.zeros(len(passages), np.float32)
    slots = {term: slot for slot, term in enumerate(weights)}
    pairs = {slots[a] * len(slots) + slots[b]: weight for (a, b), weight in neighbours.items()}
    query = *as_arrays(weights), np.fromiter(pairs, np.int64), np.fromiter(pairs.values(), np.float32)
    room = np.empty(len(weights), bool), np.empty(len(pairs), np.float32)
    for shard, inside, local in scorer.split(passages):
        corpus, earned = shard.corpus, np.zeros((len(local), 3), np.float32)
        documents = corpus.documents[local]
        openings = np.searchsorted(corpus.documents, documents).astype(np.int32)
        later = np.flatnonzero(openings != local)  # Their titles are in other passages, which are read too.
        places = np.arange(len(local))
        places[later] = len(local) + np.arange(len(later))
        tokens, offsets = tokens_of(corpus.stream, corpus.offsets, np.append(local, openings[later]))
        read = shard.form_terms.take(tokens)
        hits = _places_of(query[0], read[: offsets[len(local)]])
        titles = places, shard.title_lengths[documents]
        dampings = scorer.damping(shard.lengths[local] / scorer.index.mean_length)
        _earn(hits, read, offsets, dampings, *titles, *query, *room, earned)
        earned[:, 2] *= scores[inside]
        gains[inside] = earned @ np.array(bonuses, np.float32)
    return gains
