"""What a word's relatives in spelling say about it: "rivers" about "river", "sleeping" about "sleepy"."""

import unicodedata
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..._runtime.disk import Stored
from ..._runtime.jit import kernel
from ..._runtime.job import Job
from ..._runtime.simd import WIDTH
from ..._runtime.workers import spans
from ...steps.products import slab_of
from ...steps.sparse import Sparse

SIZES = (4, 5, 6)  # letters in an n-gram, the word's two ends counting as one each
WIDE = 3  # letters that a Chinese character, kana or Korean syllable counts as
LONGEST = 40  # letters of a word that are read
TRUSTED = 100  # uses, from which a word's vector counts in full towards its relatives
WORD_BYTES = 1000  # of memory, for its n-grams and its part of the slabs in use
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _letters(word: str) -> str:
    if not word.isascii():
        word = "".join(each * (WIDE if unicodedata.east_asian_width(each) == "W" else 1) for each in word)
    return f"<{word[:LONGEST]}>"


def shared_grams(words: Sequence[str], tags: Sequence[str] | None = None) -> Sparse:
    """n-grams x words, for each n-gram that several words (of one tag) have."""
    spelled = [_letters(word.lower()) for word in words]
    codes = np.frombuffer("".join(spelled).encode("utf-32-le", "replace"), np.uint32)
    owners = np.repeat(np.arange(len(words), dtype=np.int32), list(map(len, spelled)))
    hashes = np.zeros(len(codes), np.uint64)
    if tags is not None:
        hashes[:] = np.unique(tags, return_inverse=True)[1][owners]
    sizes, members = [np.zeros(1, np.int64)], [owners[:0]]
    for size in range(1, min(max(SIZES), len(codes)) + 1):
        hashes = hashes[: len(codes) - size + 1] * _MIX + codes[size - 1 :]
        if size in SIZES:
            inside = np.flatnonzero(owners[: len(hashes)] == owners[size - 1 :])
            groups, grouped = _groups(hashes[inside], owners[inside])
            sizes.append(groups)
            members.append(grouped)
    indices = np.concatenate(members)
    return Sparse(np.cumsum(np.concatenate(sizes)), indices, np.ones(len(indices), np.int8), len(words))


def _groups(hashes: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The size of each group of distinct owners that share a hash, and their members end to end."""
    order = np.argsort(hashes, kind="stable")
    hashes, owners = hashes[order], owners[order]
    distinct = np.ones(len(hashes), bool)
    distinct[1:] = (hashes[1:] != hashes[:-1]) | (owners[1:] != owners[:-1])
    sizes = np.unique(hashes[distinct], return_counts=True)[1]
    return sizes[sizes > 1], owners[distinct][np.repeat(sizes > 1, sizes)]


@kernel
def _group_sum(members: np.ndarray, trust: np.ndarray, x: np.ndarray, total: np.ndarray) -> None:
    total[:] = 0
    for word in members:
        for k in range(WIDTH):
            total[k] += trust[word] * x[word, k]


@kernel
def _compare(
    indptr: np.ndarray,
    members: np.ndarray,
    trust: np.ndarray,
    x: np.ndarray,
    total: np.ndarray,
    out: np.ndarray,
) -> None:
    """For each word of each group: x · v and v · v, where v is the sum of the others."""
    for group in range(len(indptr) - 1):
        _group_sum(members[indptr[group] : indptr[group + 1]], trust, x, total)
        for cell in range(indptr[group], indptr[group + 1]):
            word, dot, square = members[cell], np.float32(0), np.float32(0)
            for k in range(WIDTH):
                others = total[k] - trust[word] * x[word, k]
                dot, square = dot + others * x[word, k], square + others * others
            out[0, cell], out[1, cell] = dot, square


@kernel
def _gather(
    indptr: np.ndarray,
    members: np.ndarray,
    trust: np.ndarray,
    x: np.ndarray,
    total: np.ndarray,
    shares: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to each word its share of the others in each of its groups."""
    for group in range(len(indptr) - 1):
        _group_sum(members[indptr[group] : indptr[group + 1]], trust, x, total)
        for cell in range(indptr[group], indptr[group + 1]):
            word = members[cell]
            for k in range(WIDTH):
                out[word, k] += shares[cell] * (total[k] - trust[word] * x[word, k])


def relatives(units: Stored, grams: Sparse, frequencies: np.ndarray, job: Job) -> list[Stored]:
    """For each unit vector x, Σ max(0, cos(x, m))² · m over its n-grams, where m is the mean of the other
    words that have that n-gram. The cosine keeps "carpet" from learning much from "carpenter".

    The result comes as slabs of columns.
    """
    (indptr, members, _), workers = grams.load(), job.workers.local
    trust = np.sqrt(np.minimum(frequencies / TRUSTED, 1), dtype=np.float32)
    slabs = spans(units.shape[1], WIDTH)

    def compare(columns: slice) -> np.ndarray:
        x, out = slab_of(units, columns, np.float32), np.empty((2, len(members)), np.float32)
        _compare(indptr, members, trust, x, np.empty_like(x[0]), out)
        return out

    def gather(shares: np.ndarray, columns: slice) -> np.ndarray:
        x = slab_of(units, columns, np.float32)
        out = np.zeros_like(x)
        _gather(indptr, members, trust, x, np.empty_like(x[0]), shares, out)
        return out

    dots, squares = sum(workers.map(compare, slabs), np.zeros((2, len(members)), np.float32))
    others = np.repeat(np.add.reduceat(trust[members], indptr[:-1]), np.diff(indptr)) - trust[members]
    # One more in the mean's divisor, so that a lone rare relative counts for little.
    shares = np.maximum(dots, 0) ** 2 / (squares + np.float32(1e-6)) / (others + 1)
    return list(map(job.scratch.keep, workers.map(partial(gather, shares), slabs)))
