"""Relation spaces: word vectors, with pair-pattern counts weighted by log-entropy and reduced by SVD."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..._runtime import store
from ..._runtime.disk import Stored, panels
from ..._runtime.job import Job
from ..._runtime.workers import spans
from ...corpus.corpus import Corpus
from ...errors import collected_warnings
from ...spaces.space import Space
from ...steps.compare.measures import unit
from ...steps.count import pairs as counting
from ...steps.count.pairs import PairCounts
from ...steps.count.positions import Positions
from ...steps.matrix import Matrix
from ...steps.products import Operator
from ...steps.reduction.reduce import Reduction, reduce
from ...steps.transpose import transpose
from ...steps.weighting import entropy_weights, matrix_margins, weight
from ..words import recipe as words
from ..words.settings import WordSettings
from .index import IndexedSpace
from .settings import RelationSettings
from .slots import word_slot
from .space import RelationSpace
from .variants import find_forms, read_thesaurus, variants

ROLE_DIMS = 64
CENTRE_WORDS = 30_000  # Role vectors are centred on the mean of this many of the most frequent words.
PATTERN_EXPONENT = 0.5  # A pair's vector is its row of U·S, with S raised to this power.
# The default --min-count grows by one for every so many tokens, until it is that of a word space.
TOKENS_A_USE = 50_000
TOLERANCE = 0.05  # The two extra SVDs can be rough, since their last dimensions matter little.
VARIED_AT_ONCE = 1 << 14  # The variants of this many pairs are tried in one pass over the corpus.


def _factor(weights: Matrix, dims: int, exponent: float, seed: int, job: Job) -> Reduction:
    with collected_warnings():  # A note that the dimensions were capped would seem to be about --dims.
        return reduce(
            weights, dims=dims, exponent=exponent, seed=seed, tolerance=TOLERANCE, job=replace(job, notes=[])
        )


def role_vectors(corpus: Corpus, ids: np.ndarray, seed: int, job: Job) -> Reduction:
    """A vector for each word from the slots that it fills, after the function space of Turney (2012)."""
    weights = weight(word_slot(corpus, ids, job), "ppmi", job=job)
    roles = _factor(weights, ROLE_DIMS, 1, seed, job)
    vectors = roles.vectors
    assert isinstance(vectors, Stored)
    centre = np.nanmean(unit(np.asarray(vectors[:CENTRE_WORDS]), np.nan), axis=0)
    for rows in panels(vectors):
        vectors[rows] = np.nan_to_num(unit(np.asarray(vectors[rows]), np.nan) - centre)
    return roles


def count_pairs(space: IndexedSpace, corpus: Corpus, settings: RelationSettings, job: Job) -> PairCounts:
    """For the user's pairs, the mined ones, and the variants that LRA adds for the user's."""
    span, forms, rows = space.settings["span"], space.forms, []
    if settings.listed:
        listed = counting.tuple_ids(corpus, settings.listed)
        # A pass over the corpus takes little memory. The index would list every use of the words at once.
        uses = partial(counting.count_phrases, corpus, span=span, forms=forms, job=job)
        others = (variants(space, listed[part], uses)[:, 1:] for part in spans(len(listed), VARIED_AT_ONCE))
        rows = [listed, *(part.reshape(-1, listed.shape[1]) for part in others)]
    if settings.mine:
        rows.append(counting.mine_pairs(corpus, settings.mine, span=span, forms=forms, job=job))
    tuples = np.concatenate(rows).astype(np.int32)
    tuples = tuples[(tuples >= 0).all(axis=1)]
    return counting.count_tuples(corpus, tuples, patterns=settings.patterns, span=span, forms=forms, job=job)


def pattern_arrays(counts: PairCounts, settings: RelationSettings, job: Job) -> store.Arrays:
    """Patterns stand to pairs as words do to documents in LSA, and are weighted and folded in likewise."""
    assert counts.matrix.columns is not None
    by_pattern = Matrix(counts.matrix.cells, counts.matrix.columns)
    weights = entropy_weights(matrix_margins(by_pattern, job)[0])
    weighted = weight(by_pattern, "log-entropy", normalise=True, job=job)
    reduction = _factor(weighted, settings.pattern_dims, PATTERN_EXPONENT - 1, settings.seed, job)
    vectors = np.asarray(reduction.vectors) * weights[:, None]
    pairs = Operator(transpose(weight(by_pattern, "log", job=job).cells, job), job).times(vectors)
    for rows in panels(pairs):
        pairs[rows] = unit(np.asarray(pairs[rows]), np.nan)
    patterns = {"keys": counts.keys, "names": by_pattern.rows.packed(), "vectors": vectors}
    return store.nest("patterns", patterns) | store.nest("pairs", {"ids": counts.tuples, "vectors": pairs})


def add_relations(space: Space, corpus: Corpus, settings: RelationSettings, job: Job) -> RelationSpace:
    """A word space of the corpus, with all that questions about relations need."""
    ids = space.array("word_ids")
    arrays = space.arrays | {"forms": find_forms(space, corpus, job)}
    if settings.thesaurus is not None:
        arrays["thesaurus"] = store.pack(read_thesaurus(settings.thesaurus, corpus.analyser))
    arrays |= store.nest("positions", Positions.of(corpus, job).arrays())
    settled = {"span": settings.span, "min_count": settings.min_count}
    manifest = space.manifest | {"model": "relations", "settings": space.settings | settled}

    def counted() -> PairCounts:
        indexed = IndexedSpace(manifest, arrays)  # It goes after this stage, with the vectors that it maps.
        indexed.corpus = corpus
        return count_pairs(indexed, corpus, settings, job)

    counts = job.stage("pair counting", PairCounts, counted)
    roles = job.stage("role factoring", Reduction, lambda: role_vectors(corpus, ids, settings.seed, job))
    assert isinstance(roles.vectors, Stored)
    arrays |= pattern_arrays(counts, settings, job) | {"roles": roles.vectors}
    height, width = counts.matrix.shape
    manifest["counts"] = space.manifest["counts"] | {"pairs": height, "patterns": width}
    job.notes.append(
        f"Kept {width:,} patterns of {height:,} pairs, in {arrays['patterns.vectors'].shape[1]} dimensions."
    )
    return RelationSpace(manifest, arrays)


def build(corpus: Corpus, settings: RelationSettings, job: Job) -> RelationSpace:
    if settings.min_count is None:
        least = min(1 + len(corpus.tokens) // TOKENS_A_USE, WordSettings.min_count)
        settings = replace(settings, min_count=least)
    return add_relations(words.build(corpus, settings, job), corpus, settings, job)
