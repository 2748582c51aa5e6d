"""The loops of a query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._runtime.jit import kernel
from ...steps.compare.topk import push

CHUNK = 128


@kernel
def add_postings(
    indptr: np.ndarray,
    passages: np.ndarray,
    saturations: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """totals += Σ weight · postings. Terms that are newer than the postings have none."""
    for place in range(len(terms)):
        term, weight = terms[place], weights[place]
        if term < len(indptr) - 1:
            for cell in range(np.uint64(indptr[term]), np.uint64(indptr[term + 1])):
                totals[np.uint32(passages[cell])] += weight * saturations[cell]


@kernel
def add_whole_postings(
    indptr: np.ndarray,
    passages: np.ndarray,
    saturations: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    documents: np.ndarray,
    passage_damping: np.ndarray,
    document_damping: np.ndarray,
    totals: np.ndarray,
) -> None:
    """`add_postings` for whole documents. A saturation s = f / (f + damping) gives its count f back."""
    for place in range(len(terms)):
        term, count = terms[place], 0.0
        if term < len(indptr) - 1:
            end = indptr[term + 1]
            for cell in range(indptr[term], end):
                passage, s = np.uint32(passages[cell]), saturations[cell]
                count += max(passage_damping[passage] * s / max(1 - s, 1e-9), 1)
                document = documents[passage]
                if cell + 1 == end or documents[passages[cell + 1]] != document:
                    totals[document] += weights[place] * count / (count + document_damping[document])
                    count = 0.0


@kernel
def blend(totals: np.ndarray, documents: np.ndarray, whole: np.ndarray) -> None:
    """Average each passage's total, if it is above 0, with its document's."""
    for passage in range(len(totals)):
        mean = (totals[passage] + whole[np.uint32(documents[passage])]) * np.float32(0.5)
        totals[passage] = mean * np.float32(totals[passage] > 0)


class Wording(NamedTuple):
    """A shard's tokens, whose passages are numbered from `first`, and a query's words as they were typed.

    Word w has the `forms` from `starts[w]` up to `starts[w + 1]`, which earn those `shares` of `weights[w]`.
    """

    first: int
    tokens: np.ndarray
    offsets: np.ndarray
    starts: np.ndarray
    forms: np.ndarray
    shares: np.ndarray
    weights: np.ndarray


@kernel
def _closeness(
    tokens: np.ndarray, starts: np.ndarray, forms: np.ndarray, shares: np.ndarray, weights: np.ndarray
) -> float:
    """The mean share that the words of a passage earn, each by its closest form there."""
    earned = possible = 0.0
    for word in range(len(weights)):
        for place in range(starts[word], starts[word + 1]):
            form, held = forms[place], False
            for at in range(len(tokens)):
                held |= tokens[at] == form
            if held:
                earned, possible = earned + weights[word] * shares[place], possible + weights[word]
                break
    return earned / possible if possible else 1.0


@kernel
def _peaks(totals: np.ndarray) -> np.ndarray:
    """Each chunk's highest total. Floats from 0 up are in the order of their bits, which SIMD compares."""
    bits, peaks = totals.view(np.int32), np.zeros(-(-len(totals) // CHUNK), np.int32)
    for chunk in range(len(totals) // CHUNK):
        peak = np.int32(0)
        for i in range(CHUNK):
            peak = max(peak, bits[np.uint64(chunk * CHUNK + i)])
        peaks[chunk] = peak
    if len(totals) % CHUNK:
        peaks[-1] = bits[len(totals) // CHUNK * CHUNK :].max()
    return peaks.view(np.float32)


@kernel
def _leaders(totals: np.ndarray, peaks: np.ndarray, documents: np.ndarray, n: int) -> np.ndarray:
    """Passages of different documents, each the best of one of the n best chunks."""
    chunks, scores = np.full(n, -1, np.int32), np.zeros(n, np.float32)
    for chunk in range(len(peaks)):
        if peaks[chunk] > scores[0]:
            push(chunks, scores, chunk, float(peaks[chunk]))
    leaders, count = np.empty(n, np.int64), 0
    for chunk in np.sort(chunks[chunks >= 0]):
        passage = chunk * CHUNK
        while totals[passage] != peaks[chunk]:
            passage += 1
        if not count or documents[passage] != documents[leaders[count - 1]]:
            leaders[count] = passage
            count += 1
    return leaders[:count]


@kernel
def _fill_heap(
    totals: np.ndarray,
    documents: np.ndarray,
    allowed: np.ndarray,
    found: np.ndarray,
    scores: np.ndarray,
    first: int,
    tokens: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    forms: np.ndarray,
    shares: np.ndarray,
    weights: np.ndarray,
) -> None:
    """A document's passages are consecutive, so its best so far is `held` until another's turns up."""
    end = first + len(offsets) - 1 if len(weights) else len(totals)
    peaks, everyone, floor = _peaks(totals[first:end]), not len(allowed), np.float32(0)
    if everyone:  # The nth best of some leaders is a floor, which spares most of the reading and the heap.
        leaders = _leaders(totals[first:end], peaks, documents[first:end], 2 * len(found))
        reached = totals[leaders + first]
        for place in range(len(leaders) if len(weights) else 0):
            text = tokens[offsets[leaders[place]] : offsets[leaders[place] + 1]]
            reached[place] *= _closeness(text, starts, forms, shares, weights)
        if len(leaders) >= len(found):
            floor = np.sort(reached)[-len(found)] * np.float32(0.9999)
    held, best = first, np.float32(0)
    for chunk in range(len(peaks)):
        if peaks[chunk] > max(scores[0], floor):
            for passage in range(first + chunk * CHUNK, min(first + (chunk + 1) * CHUNK, end)):
                if totals[passage] > max(scores[0], floor) and (everyone or allowed[passage]):
                    if documents[passage] != documents[held]:
                        push(found, scores, held, float(best))
                        best = np.float32(0)
                    if len(weights):
                        text = tokens[offsets[passage - first] : offsets[passage - first + 1]]
                        totals[passage] *= _closeness(text, starts, forms, shares, weights)
                    if totals[passage] > best:
                        held, best = passage, totals[passage]
    push(found, scores, held, float(best))


_EVERYONE = np.empty(0, bool)
_INTEGERS, _FLOATS = np.empty(0, np.int32), np.empty(0, np.float32)
_ANY_WORDING = [Wording(0, _INTEGERS, np.empty(0, np.int64), _INTEGERS, _INTEGERS, _FLOATS, _FLOATS)]


def best_passages(
    totals: np.ndarray,
    documents: np.ndarray,
    allowed: np.ndarray | None,
    n: int,
    wordings: Sequence[Wording] = (),
) -> np.ndarray:
    """The best passage of each of the n best documents that score above 0. Ties go to the earlier.

    With a wording for each shard, the total of a passage that could be among them is first multiplied, in
    place, by its closeness to the typed words. That only lowers a total, so the others need not be read.
    """
    found, scores = np.full(n, -1, np.int32), np.zeros(n, np.float32)
    totals = np.ascontiguousarray(totals, np.float32)
    for wording in wordings or _ANY_WORDING:
        _fill_heap(totals, documents, _EVERYONE if allowed is None else allowed, found, scores, *wording)
    return found[np.lexsort((found, -scores))[: np.count_nonzero(scores)]]


@kernel
def link_forms(form_terms: np.ndarray, terms: int) -> tuple[np.ndarray, np.ndarray]:
    """Each term's first form, and the next form with the same term as each; -1 where there is none."""
    firsts, following = np.full(terms, -1, np.int32), np.full(len(form_terms), -1, np.int32)
    for form in range(len(form_terms) - 1, -1, -1):
        term = form_terms[form]
        if term >= 0:
            following[form] = firsts[term]
            firsts[term] = form
    return firsts, following


@kernel
def find_forms(
    tokens: np.ndarray,
    offsets: np.ndarray,
    form_terms: np.ndarray,
    passages: np.ndarray,
    first: int,
    terms: np.ndarray,
) -> list[tuple[int, int, int]]:
    """(place among the passages, form, term) for each token that has one of the terms.

    The shard has the passages from `first` on, and others are skipped.
    """
    found = []
    for place in range(len(passages)):
        passage = passages[place] - first
        if 0 <= passage < len(offsets) - 1:
            for form in tokens[offsets[passage] : offsets[passage + 1]]:
                term, wanted = form_terms[np.uint32(form)], False
                for other in terms:
                    wanted |= other == term
                if wanted:
                    found.append((place, form, term))
    return found


@kernel
def tally_terms(tokens: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct terms among a few passages' tokens, in order, and their counts: passages x terms."""
    keys, size = np.empty(len(tokens), np.int64), 0
    for passage in range(len(offsets) - 1):
        for term in tokens[offsets[passage] : offsets[passage + 1]]:
            keys[size] = np.int64(term) << 32 | passage
            size += term >= 0
    terms, counts, found = np.empty(size, np.int32), np.zeros((len(offsets) - 1, size), np.int64), 0
    for key in np.sort(keys[:size]):
        if not found or terms[found - 1] != key >> 32:
            terms[found] = key >> 32
            found += 1
        counts[key & 0xFFFFFFFF, found - 1] += 1
    return terms[:found], counts[:, :found]
