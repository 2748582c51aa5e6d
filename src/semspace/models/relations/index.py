"""The saved parts of a relations space, and how any pair is looked up in the corpus and folded in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..._runtime import store
from ..._runtime.tally import runs
from ..._runtime.workers import spans
from ...corpus.corpus import Corpus
from ...corpus.narrow import positions_among
from ...errors import SemspaceError
from ...steps.compare.measures import unit
from ...steps.count.patterns import PhraseFinder, Phrases, look_up, ranges, split_cells
from ...steps.count.positions import Positions, passages_of
from ...text.labels import Labels
from ...text.tokens import Mark
from ..words.space import WordSpace
from .reading import Members, Pair, parse_pair

PAIRS_AT_ONCE = 1 << 16
MOST_PHRASES = 50_000  # A pair of words so common that they would meet more often by chance is sampled.
_STRETCH = 1 << 20  # This many tokens of the corpus are searched at once.
_SIFTING = 3  # Searching a token of the corpus takes as long as sifting this many of a word's positions.


class IndexedSpace(WordSpace):
    """Word vectors, role vectors, pattern vectors and a positional index. An `id` is a corpus word's."""

    def _parts(self) -> list[Corpus]:
        raise SemspaceError(
            "a relations space cannot be updated, since its pairs and patterns are chosen from the whole "
            "corpus and more text would change them all; build it again"
        )

    def _indices(self, name: str, limit: int, length: int | None = None) -> np.ndarray:
        store.check_indices(name, indices := self.array(name, length), limit)
        return indices

    @cached_property
    def word_rows(self) -> np.ndarray:
        """For each id, the row of its vector or -1."""
        rows = np.full(len(self.corpus.words), -1)
        rows[self.word_ids] = np.arange(len(self))
        return rows

    @cached_property
    def forms(self) -> np.ndarray:
        """For each id, that of the word's most frequent form."""
        return self._indices("forms", len(self.corpus.words), len(self.corpus.words))

    @cached_property
    def roles(self) -> np.ndarray:
        """words x role dimensions: which slots of short patterns a word fills."""
        return self.array("roles", len(self))

    @cached_property
    def tuples(self) -> np.ndarray:
        """The ids in each row of the pair-pattern matrix."""
        return self._indices("pairs.ids", len(self.corpus.words))

    @property
    def size(self) -> int:
        """The words in a pair: 2, unless the space was built from longer tuples."""
        return int(self.tuples.shape[1])

    def _pair(self, pair: Pair) -> Members:
        return parse_pair(pair, self.size)

    @cached_property
    def pattern_keys(self) -> np.ndarray:
        return self.array("patterns.keys")

    @cached_property
    def patterns(self) -> Labels:
        """The columns of the pair-pattern matrix."""
        return Labels.unpacked(self.array("patterns.names"))

    @cached_property
    def pattern_vectors(self) -> np.ndarray:
        """patterns x dimensions, times the patterns' weights: a pair's vector is Σ log(1 + f) · these."""
        return self.array("patterns.vectors", len(self.pattern_keys))

    @cached_property
    def positions(self) -> Positions:
        self.array("positions.starts", len(self.corpus.words) + 1)
        self.stored("positions.positions", len(self.corpus.tokens))
        return Positions.from_arrays(store.unnest("positions", self.arrays))

    @cached_property
    def _form_frequencies(self) -> np.ndarray:
        return np.bincount(self.forms, self.corpus.frequencies, len(self.forms))

    def passage_bounds(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the passage of each position starts and ends."""
        passages = passages_of(self.corpus, positions)
        return self.corpus.offsets.take(passages), self.corpus.offsets.take(passages + 1)

    def _occurrences(self, heads: np.ndarray, step: int = 1) -> np.ndarray:
        return self.positions.find(positions_among(self.forms, heads, len(self.forms)), step)

    def _anchors(self, tuples: np.ndarray, reach: int, step: int) -> np.ndarray:
        """The positions of the tuples' rarest words; if that is cheaper, only those near the next rarest."""
        by_rarity = np.take_along_axis(tuples, self._form_frequencies[tuples].argsort(axis=1), axis=1)
        anchors, partners = self._occurrences(by_rarity[:, 0], step), runs(np.sort(by_rarity[:, 1]))[0]
        if self._form_frequencies[partners].sum() >= _SIFTING * reach * len(anchors):
            return anchors
        near = self._occurrences(partners)
        following = near.take(np.searchsorted(near, anchors - reach, "right"), mode="clip")
        return anchors[np.abs(following - anchors) < reach]

    def _steps(self, tuples: np.ndarray) -> np.ndarray:
        """For each row of ids, the power of two that thins its expected phrases to `MOST_PHRASES`."""
        frequencies = np.sort(self._form_frequencies[self.forms[tuples]] * (tuples >= 0), axis=1)
        chances = frequencies[:, 1:] * 4 * self.settings["span"] / len(self.corpus.tokens)
        expected = frequencies[:, 0] * chances.prod(axis=1)
        return np.asarray(1 << np.ceil(np.log2(np.maximum(expected / MOST_PHRASES, 1))).astype(int))

    def phrases(self, tuples: np.ndarray, step: int = 1) -> Iterator[Phrases]:
        """Every phrase that joins the words of a row of ids, by reading only around its rarest word.

        With a `step`, only the phrases of every so many uses of that word.
        """
        finder = PhraseFinder(tuples, self.forms, self.settings["span"])
        anchors = self._anchors(finder.tuples[finder.rows], finder.reach, step)
        firsts, ends = self.passage_bounds(anchors)
        is_much = len(anchors) * finder.reach > _STRETCH
        cuts = np.flatnonzero(np.diff(firsts // _STRETCH)) + 1 if is_much else np.empty(0, int)
        for at, first, end in zip(*(np.split(each, cuts) for each in (anchors, firsts, ends)), strict=True):
            # The stretches around the anchors are joined without overlap, and a stop marks each gap.
            stops = np.minimum(at + finder.reach, end)
            starts = np.maximum(np.maximum(at - finder.reach + 1, first), np.append(0, stops[:-1]))
            sizes = stops - starts
            read = ranges(starts, sizes)
            marks = self.corpus.marks_at(read)
            is_new = (starts == first) | (starts > np.append(-1, stops[:-1]))
            marks[(sizes.cumsum() - sizes)[is_new]] = Mark.STOP
            found = finder(self.corpus.tokens_at(read), marks)
            found = replace(found, starts=read.take(found.starts))
            if step > 1:  # The stretches also hold uses that are not in the sample.
                rarest = self._form_frequencies[finder.tuples].argsort(axis=1)[found.rows, 0]
                found = found.take(np.flatnonzero(look_up(at, found.positions(rarest)) >= 0))
            yield found

    def phrase_counts(self, tuples: np.ndarray) -> np.ndarray:
        """How many phrases join the words of each row of ids."""
        counts = np.zeros(len(tuples), np.int64)
        for phrases in self.phrases(tuples):
            counts += np.bincount(phrases.rows, minlength=len(tuples))
        return counts

    def pattern_counts(self, tuples: np.ndarray, step: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and counts that the matrix would hold for those rows of ids, row by row."""
        width, cells = len(self.pattern_keys), []
        for phrases in self.phrases(tuples, step):
            keys, rows = split_cells(phrases.cells())
            met, sizes = runs(keys)
            columns = look_up(self.pattern_keys, met).repeat(sizes)
            cells.append((rows.astype(np.int64) * width + columns)[columns >= 0])
        distinct, counts = runs(np.sort(np.concatenate(cells)))
        return *np.divmod(distinct, width), counts

    def fold_in(self, tuples: np.ndarray) -> np.ndarray:
        """The unit pattern vector of each row of ids; NaN where no kept pattern joins its words."""
        distinct, back = np.unique(tuples, axis=0, return_inverse=True)
        vectors = np.zeros((len(distinct), self.pattern_vectors.shape[1]), np.float32)
        steps = self._steps(distinct)
        for step in sorted({*steps.tolist()}):
            alike = np.flatnonzero(steps == step)
            for part in spans(len(alike), PAIRS_AT_ONCE):
                vectors[alike[part]] = self._pattern_sums(distinct[alike[part]], step)
        return unit(vectors, np.nan)[back]

    def _pattern_sums(self, tuples: np.ndarray, step: int) -> np.ndarray:
        sums = np.zeros((len(tuples), self.pattern_vectors.shape[1]), np.float32)
        rows, columns, counts = self.pattern_counts(tuples, step)
        weights, (met, sizes) = np.log1p(counts * step, dtype=np.float32), runs(rows)
        for row, size, end in zip(met.tolist(), sizes.tolist(), sizes.cumsum().tolist(), strict=True):
            cells = slice(end - size, end)
            # BLAS would wake its threads, which then spin for longer than the whole question takes.
            sums[row] = np.einsum("i,ij", weights[cells], self.pattern_vectors.take(columns[cells], axis=0))
        return sums
