"""Other words for a pair's members: their inflected forms, and the near-synonyms of LRA."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._runtime import store
from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...errors import SemspaceError
from ...spaces.space import Space
from ...steps.reduction.refine import pair_cosines
from ...text.analyser import Analyser
from .index import IndexedSpace

# This many synonyms are tried for each word, and this many variants are kept for each pair.
SYNONYMS, VARIANTS = 10, 3
SAME_WORD = 0.3  # Two forms of one word have at least this cosine.


def find_forms(space: Space, corpus: Corpus, job: Job) -> np.ndarray:
    """For each corpus word, the most frequent word that has its stem and a vector like its own.

    The vectors keep apart what a stemmer wrongly joins, such as "organ" and "organic".
    """
    forms, analyser = np.arange(len(corpus.words), dtype=np.int32), corpus.analyser
    if analyser.stem or analyser.lemmas or analyser.tokens == "tagged":
        return forms
    try:
        stems = Analyser(language=analyser.language, stem=True).keys(space.words.keys)
    except SemspaceError:  # The language has no stemmer.
        return forms
    firsts: dict[str, int] = {}
    heads = np.array([firsts.setdefault(stem, row) for row, stem in enumerate(stems)])
    others = np.flatnonzero(heads != np.arange(len(heads)))
    products = pair_cosines(space.arrays["vectors"], others, heads[others], job)  # of vectors of any length
    sizes, ids = space.lengths[others] * space.lengths[heads[others]], space.array("word_ids")
    alike = others[(sizes > 0) & (products >= SAME_WORD * sizes)]
    forms[ids[alike]] = ids[heads[alike]]
    return forms


def read_thesaurus(source: Any, analyser: Analyser, encoding: str | None = None) -> dict[str, list[str]]:
    """Each word's synonyms, by key, from a dict or from rows that hold a word and then its synonyms."""
    from ...read.sheets import read_sheet

    if isinstance(source, dict):
        source = [[word, *others] for word, others in source.items()]
    sheet = read_sheet(source, header=None, columns=["synonym", "synonyms"], encoding=encoding, spaces=True)
    thesaurus: dict[str, dict[str, None]] = {}
    for row in zip(*map(sheet.column, range(len(sheet.header))), strict=True):
        entries = ",".join(row).translate({ord(mark): "," for mark in ":;|"}).split(",")
        words = [analyser.analyse([entry]).keys for entry in entries if entry.strip()]
        if words and len(words[0]) == 1:
            synonyms = (keys[0] for keys in words[1:] if len(keys) == 1)
            thesaurus.setdefault(words[0][0], {}).update(dict.fromkeys(synonyms))
    if not any(thesaurus.values()):
        raise SemspaceError(
            f"{sheet.name} holds no synonyms; write a word and then its synonyms on each line"
        )
    return {word: list(others) for word, others in thesaurus.items()}


def _synonyms(space: IndexedSpace, ids: np.ndarray) -> np.ndarray:
    """ids x `SYNONYMS`, padded with -1: from the space's thesaurus, or else its nearest words."""
    found = np.full((len(ids), SYNONYMS), -1)
    if "thesaurus" in space.arrays:
        thesaurus, words = store.unpack(space.array("thesaurus")), space.corpus.words
        for place in np.flatnonzero(ids >= 0):
            listed = words.find_all(thesaurus.get(words.keys[ids[place]], ()))
            listed = listed[listed >= 0][:SYNONYMS]
            found[place, : len(listed)] = listed
        return found
    known = np.flatnonzero((ids >= 0) & (space.word_rows[ids] >= 0))
    if len(known):
        rows = space.word_rows[ids[known]]
        nearest = space.rows().nearest(space.vectors[rows], SYNONYMS, skip=rows)[0]
        found[known, : nearest.shape[1]] = np.where(nearest >= 0, space.word_ids[nearest], -1)
    return found


def variants(
    space: IndexedSpace, tuples: np.ndarray, phrase_counts: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """tuples x (1 + `VARIANTS`) x size: each row of ids, then its alternates, or -1 (Turney 2006).

    An alternate has one member replaced by a synonym. Those that the most phrases join are kept.
    """
    (count, size), (words, places) = tuples.shape, np.unique(tuples, return_inverse=True)
    synonyms = _synonyms(space, words)
    synonyms[space.forms[synonyms] == space.forms[words, None]] = -1
    tried = np.tile(tuples[:, None, None], (1, size, SYNONYMS, 1))
    for member in range(size):
        tried[:, member, :, member] = synonyms[places.reshape(count, size)[:, member]]
    tried = tried.reshape(count, -1, size)
    tried[(tuples < 0).any(axis=1)] = -1
    heads = np.where(tried >= 0, space.forms[tried], -1)
    uses = phrase_counts(tried.reshape(-1, size)).reshape(count, -1)
    repeats_earlier = np.tril((heads[:, :, None] == heads[:, None]).all(axis=3), -1).any(axis=2)
    uses[repeats_earlier] = 0
    chosen = np.arange(count)[:, None], np.argsort(-uses, kind="stable")[:, :VARIANTS]
    return np.concatenate([tuples[:, None], np.where(uses[chosen][..., None] > 0, tried[chosen], -1)], axis=1)
