"""Words, documents and periods on an axis between two sets of seed words.

The axis is the difference of the two sets' mean unit vectors, and a word's position is its cosine with it.
A text stands at the weighted mean of its words' positions, which a sample of the text estimates without bias.
The cosine of a sample's vector would lie nearer to 0 than the whole text's.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._runtime.workers import weighted_spans
from ..errors import SemspaceError, UnknownWordError, at_least, checks_keywords, refuse_unused, some, warn
from ..read.filters import Where
from ..spaces.bags import Bags
from ..spaces.space import Space
from ..steps.compare.measures import best, lengths, unit
from ..steps.compare.rows import Rows
from ..tables.table import Table
from ..text import patterns
from .lookup import allowed_documents, find_uses, fitting_words
from .periods import Grouping, Periods, group_documents

BLOCK_TOKENS = 1 << 18


@checks_keywords
def axis(
    space: Space,
    low: str | Sequence[str],
    high: str | Sequence[str],
    words: str | Sequence[str] | None = None,
    *,
    n: int = 10,
    documents: bool = False,
    by: str | None = None,
    periods: Periods = None,
    where: Where = None,
    min_count: int = 5,
    seed: int = 0,
) -> Table:
    """Place words, documents or periods on an axis between seed words.

    Parameters
    ----------
    space
        Any space with word vectors.
    low
        Seed words for the negative end. A pattern such as war* stands for each word that it matches.
    high
        Seed words for the positive end.
    words
        Words or texts to place. Default: the words at each end.
    n
        How many to list at each end.
    documents
        List documents instead of words.
    by
        Place the mean document of each period or group of this metadata column.
    periods
        For numbers or dates: how many periods, where later ones start (1865,1945), or their ranges
        (1861-65,1939-45). Default: up to 6, with equally many documents.
    where
        Only the documents that meet a filter on metadata, such as party=Whig or "year>=1950".
        The words at each end are then those that these documents use. The axis stays the same.
    min_count
        The uses that a word needs to be listed at an end.
    seed
        For the resampling.

    Returns
    -------
    Table
        Each `position`, from −1 (like the low seeds) to 1 (like the high ones). Periods also have a 95%
        band from resampling their documents.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})
    >>> semspace.axis(space, "car", "cat", ["dog"])[0].position > 0
    True
    """
    at_least(1, n=n)
    at_least(0, seed=seed)
    if (words is not None) + documents + (by is not None) > 1:
        raise SemspaceError("place words, --documents or the groups of --by, but only one of them at a time")
    if periods is not None and by is None:
        raise SemspaceError("--periods needs --by, the column to divide")
    if words is not None or by is not None:
        refuse_unused(axis, "with named words or --by", n=n)
    if words is not None or by is not None or documents:
        refuse_unused(axis, "unless the words at each end are listed", min_count=min_count)
    if words is not None:
        refuse_unused(axis, "with named words", where=where or None)
    allowed = allowed_documents(space.corpus, where) if where else None
    low, high = _seeds(space, low), _seeds(space, high)
    direction, for_texts = _direction(space, low, high, False), _direction(space, low, high, True)
    ends = {"low_end": low, "high_end": high}

    if words is not None:
        words = _listed(space, words)
        bags = _bags(space, words)
        of_words = Rows(space.embed(bags)).scores(direction)[0]
        positions = np.where(bags.total > 1, _positions(space, bags, for_texts), of_words)
        return Table({"word": words, "position": positions}, **ends)
    if by is not None:
        grouping = group_documents(space.corpus, by, periods, None, allowed)
        columns = _by_period(_document_positions(space, for_texts), grouping, seed)
        return Table(columns, **ends, by=by, ordered=grouping.ordered)
    if documents:
        positions = _document_positions(space, for_texts)
        if allowed is not None:
            positions[~allowed] = np.nan
        chosen = _ends(positions, n)
        return Table({"id": [space.corpus.ids[d] for d in chosen], "position": positions[chosen]}, **ends)
    positions, seeds = space.rows().scores(direction)[0], space.find(low + high)
    positions[seeds[seeds >= 0]] = np.nan
    if allowed is not None:
        positions[_frequencies_within(space, allowed) < max(min_count, 1)] = np.nan
    elif space.frequencies is not None:
        positions[space.frequencies < min_count] = np.nan
    chosen = _ends(positions, n)
    return Table({"word": space.words.take(chosen).names, "position": positions[chosen]}, **ends)


def _listed(space: Space, given: str | Sequence[str]) -> list[str]:
    """The words or texts, with each pattern replaced by the words that it stands for."""
    listed, unmatched = [], []
    for text in [given] if isinstance(given, str) else given:
        if not patterns.is_pattern(text, space.words.index):
            listed.append(text)
            continue
        for alternative in patterns.alternatives(text):
            found = _matching(space, alternative) if "*" in alternative else [alternative]
            held = set(listed)
            listed += [word for word in found if word not in held]
            if not found:
                unmatched.append(alternative)
    if unmatched and not listed:
        raise UnknownWordError(unmatched[0], (), "matches no word in this space")
    if unmatched:
        warn(f"no word in this space matches {some(unmatched, 20)}")
    return listed


def _matching(space: Space, pattern: str) -> list[str]:
    """The space's words that fit, or for a phrase, the wordings that the corpus has."""
    if len(patterns.stretches(pattern, space.analyser)) > 1 and space.has_corpus:
        try:
            return list(find_uses(space.corpus, pattern).wordings())
        except UnknownWordError:
            return []
    return space.words.take(fitting_words(space.words, pattern, space.analyser)).names


def _frequencies_within(space: Space, documents: np.ndarray) -> np.ndarray:
    """How often the marked documents use each word of the space."""
    corpus = space.corpus
    counts = np.zeros(len(corpus.words) + 1, np.int64)
    for block in corpus.blocks():
        kept = np.repeat(documents[corpus.documents[block.passages]], np.diff(block.offsets))
        counts += np.bincount(np.asarray(block.tokens)[kept], minlength=len(counts))
    return counts[corpus.words.find_all(space.words.keys)]


def _bags(space: Space, texts: list[str]) -> Bags:
    bags = space.bags(texts)
    if unknown := dict.fromkeys(word for each in bags.unknown.values() for word in each):
        warn(f"not in this space: {some(unknown, 20)}")
    return bags


def _seeds(space: Space, given: str | Sequence[str]) -> list[str]:
    """Those that the space knows."""
    seeds = _listed(space, given)
    if not seeds:
        raise SemspaceError("each end of an axis needs a seed word or more: --low WORD --high WORD")
    for seed in seeds:
        patterns.warn_of_marks(seed, space.analyser)
    if not space.bags(seeds).known.any():
        raise space.unknown(seeds[0])
    if not len(known := np.flatnonzero(lengths(space.embed(_bags(space, seeds))))):
        raise space.unknown(seeds[0])
    return [seeds[number] for number in known]


def _direction(space: Space, low: list[str], high: list[str], as_texts: bool) -> Any:
    start, end = (unit(space.embed(seeds, as_texts=as_texts)).mean(axis=0) for seeds in (low, high))
    if np.allclose(start, end, atol=1e-6):
        raise SemspaceError("the two ends of the axis are the same; choose seeds that differ")
    return space.query(end - start)


def _positions(space: Space, bags: Bags, direction: Any) -> np.ndarray:
    """Of texts. Under a rule with log(1 + f) there is no mean of tokens, and a position is a cosine."""
    if not space.text_rule.is_linear:
        return np.asarray(Rows(space.embed(bags, as_texts=True)).scores(direction)[0])
    weights, used = bags.weighted(space.weights), np.unique(bags.rows)
    along = np.zeros(len(space), np.float32)
    along[used] = Rows(space.vectors[used], "dot").scores(unit(direction))[0]
    masses = weights @ space.lengths
    return np.asarray(weights @ np.nan_to_num(along) / np.where(masses > 0, masses, np.nan))


def _document_positions(space: Space, direction: Any) -> np.ndarray:
    corpus = space.corpus
    rows, offsets = space.words.find_all(corpus.words.keys), corpus.offsets[corpus.first_passages]
    positions = []
    for block in weighted_spans(offsets, BLOCK_TOKENS):
        ends = offsets[block.start : block.stop + 1]
        tokens = rows[np.asarray(corpus.tokens[ends[0] : ends[-1]])]
        bags = Bags.of_rows(tokens, ends - ends[0], len(space), space.text_rule)
        positions.append(_positions(space, bags, direction))
    return np.concatenate(positions)


def _ends(positions: np.ndarray, n: int) -> np.ndarray:
    """The n lowest and the n highest, from low to high."""
    chosen = np.union1d(best(-positions, n), best(positions, n))
    return chosen[np.argsort(positions[chosen], kind="stable")]


def _by_period(positions: np.ndarray, grouping: Grouping, seed: int) -> dict[str, Any]:
    from ..evaluation.statistics import bootstrap

    curve, counts = np.full((3, len(grouping)), np.nan), []
    for group in range(len(grouping)):
        own = positions[(grouping.labels == group) & ~np.isnan(positions)]
        counts.append(len(own))
        if len(own):
            curve[:, group] = own.mean(), *bootstrap(np.mean, own, seed=seed)
    figures = dict(zip(("position", "low", "high"), curve, strict=True))
    return {"period": grouping.names, "documents": counts, **figures}
