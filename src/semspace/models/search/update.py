"""Adding and removing documents. Each function takes an index and returns the arrays of the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..._runtime import store
from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...corpus.tokenising import split_lone_document, tokenise_batches
from ...errors import SemspaceError, some
from ...read.documents import Reader
from ...spaces.retrieval.collection import Collection
from ...steps.sparse import Sparse
from ...text.labels import Labels
from .index import LONGEST, RECENT, Index, LatentBasis
from .indexing import count_terms, fresh_basis, index_corpus, shard_arrays, term_arrays, wanted_dims
from .latent import extend_basis, latent_cells, refit_basis
from .splicing import splice

RECENT_SHARE = 1 / 8  # of the main shard's passages; a larger recent shard is merged into it
REFACTOR = 2  # adding this many times the passages held costs as much as a fresh SVD, and gets one


def read_additions(reader: Reader, index: Index, job: Job) -> Corpus:
    """The documents, read as the space's own were. Those with no ids are numbered on from its highest."""
    analyser, unit = index.analyser, index.settings["unit"]
    if reader.tokens != analyser.tokens:
        kinds = {"words": "text", "given": "token lists", "tagged": "tagged text"}
        raise SemspaceError(f"this space was built from {kinds[analyser.tokens]}; add the same kind")
    corpus = tokenise_batches(reader, analyser, unit, job, reader.size, LONGEST)
    job.notes += reader.notes
    if not len(corpus.tokens):
        raise SemspaceError(" ".join(["the input holds no words; check its path and --text.", *reader.notes]))
    numbered = reader.numbered
    if unit != "document" and len(corpus.ids) == 1 and all(map(str.isdecimal, index.ids)) and reader.files:
        corpus, numbered = split_lone_document(corpus), True
    if not numbered:
        return corpus
    first = max((int(id) for id in index.ids if id.isdecimal() and len(id) < 19), default=0) + 1
    job.notes.append(f"The new documents have no ids, so they are numbered from {first}.")
    return replace(corpus, ids=[str(number) for number in range(first, first + len(corpus.ids))])


def held_already(index: Index, corpus: Corpus, replacing: bool) -> list[str]:
    """The new documents' ids that the space has. There must be none, unless they are to be replaced."""
    new = set(corpus.ids)
    held = list(filter(new.__contains__, index.ids))
    if held and not replacing:
        raise SemspaceError(
            f"the space already has the id {some(map(repr, held), 5)}; nothing was added. "
            "Use --replace to replace those documents, --sync to make the space match the input, "
            "or --id to name another column"
        )
    return held


def differences(index: Index, corpus: Corpus, job: Job) -> tuple[Corpus | None, list[str]]:
    """The new and changed documents of `corpus`, if any, and the index's ids that are changed or gone."""
    held = {
        id: (shard.corpus, document) for shard in index.shards for document, id in enumerate(shard.corpus.ids)
    }
    same = {
        id: document
        for document, id in enumerate(corpus.ids)
        if id in held and _content(*held[id]) == _content(corpus, document)
    }
    new = splice([corpus], job, list(same.values())) if len(same) < len(corpus.ids) else None
    return new, [id for id in held if id not in same]


def _content(corpus: Corpus, document: int) -> tuple[str, dict[str, str | None]]:
    metadata = {name: cells[document] for name, cells in corpus.metadata.items() if cells[document]}
    return corpus.document_text(document), metadata


def add_documents(index: Index, corpus: Corpus, job: Job, replaced: Sequence[str] = ()) -> store.Arrays:
    """The main shard's arrays stay as they are, unless it loses documents or the recent one outgrows it."""
    lacks_basis = not index.basis.dims and not index.settings["keyword_only"]
    if lacks_basis or corpus.passages > REFACTOR * index.statistics.passages:
        return index_corpus(_spliced(index, replaced, job, corpus), index.settings, job)
    arrays = _with_recent(index, corpus, job)
    extended = Index(arrays, index.settings)
    main, recent = extended.shards
    if replaced or recent.passages > RECENT_SHARE * main.passages:
        return _reindex(_spliced(index, replaced, job, corpus), extended, job)
    return arrays


def remove_documents(index: Index, ids: Sequence[str], job: Job) -> store.Arrays:
    """Everything is written again from the stored tokens, so that no trace of the documents is left."""
    return _reindex(_spliced(index, ids, job), index, job)


def _spliced(index: Index, without: Sequence[str], job: Job, *added: Corpus) -> Corpus:
    parts = [shard.corpus for shard in index.shards]
    documents = Collection(parts).find(without) if without else []
    if not added and len(set(documents)) == len(index.ids):
        raise SemspaceError("that would remove every document; delete the space's folder instead")
    return splice([*parts, *added], job, sorted(documents))


def _with_recent(index: Index, added: Corpus, job: Job) -> store.Arrays:
    main, settings = index.shards[0], index.settings
    corpus = splice([index.shards[1].corpus, added], job) if index.shards[1:] else added
    counted = count_terms(corpus, settings, job, index.terms, index.mean_length)
    statistics = main.statistics + counted.statistics
    basis, cells, rotation = index.basis, counted.saturations, main.rotation
    if basis.dims:
        gains_row = (statistics.spread >= settings["min_count"]) & (basis.rows(len(counted.terms)) < 0)
        terms = np.concatenate([basis.terms, np.flatnonzero(gains_row)], dtype=np.int32)
        cells = latent_cells(counted.saturations, terms, statistics.idf, job)
        new = replace(cells[corpus.passages - added.passages :], first_row=0)
        dims = max(wanted_dims(settings, statistics.passages), basis.dims)
        basis, turn = extend_basis(basis, new, terms, dims, settings["seed"], job)
        rotation = rotation @ turn
    return {
        **{name: array for name, array in index.arrays.items() if name != "index"},  # of the old vectors
        **store.nest(RECENT, shard_arrays(counted, cells, basis, job)),
        **term_arrays(counted.terms, statistics, basis, job),
        "rotation": rotation,
    }


def _reindex(corpus: Corpus, old: Index, job: Job) -> store.Arrays:
    return index_corpus(corpus, old.settings, job, partial(_basis_from, old))


def _basis_from(
    old: Index, cells: Sparse, words: Labels, terms: np.ndarray, settings: Mapping[str, Any], job: Job
) -> LatentBasis:
    """The old basis fitted to the passages as they now are, or a fresh one if nothing of it is left."""
    if old.basis.dims:
        rows = old.terms.take(old.basis.terms).find_all(words.keys)
        start = np.asarray(old.basis.vectors)[rows] * (rows >= 0)[:, None]
        if (basis := refit_basis(start, cells, terms, job)).dims:
            return basis
    return fresh_basis(cells, words, terms, settings, job)
