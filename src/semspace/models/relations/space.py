"""The questions that a relations space answers, beside those of any space."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._runtime import store
from ...errors import SemspaceError, at_least, some, warn
from ...spaces.space import Space
from ...tables.table import Table
from ..words.space import WordSpace
from . import ranking
from .index import IndexedSpace
from .profiles import Profiles
from .reading import LETTERS, Members, Pair, parse_pair, read_labels, read_pairs
from .variants import read_thesaurus

CANDIDATES = 30_000  # a completion is one of this many words, from the most frequent


class RelationSpace(IndexedSpace):
    """Made by `build(..., model="relations")`.

    A pair is "mason:stone" or ("mason", "stone"). A table of pairs is a file, a DataFrame or a list of pairs.
    `method` is "combined", "lra", or one ingredient: "patterns", "offsets", "words" or "roles".
    """

    @property
    def size(self) -> int:
        """The words in a pair: 2, unless the space was built from longer tuples."""
        return int(self.tuples.shape[1])

    def abilities(self) -> set[str]:
        return super().abilities() | ({"relations", "paraphrases"} if self.size == 2 else {"relations"})

    def _of_words(self, manifest: dict[str, Any], arrays: store.Arrays) -> WordSpace:
        return WordSpace(manifest | {"model": "words"}, arrays)

    def _pair(self, pair: Pair) -> Members:
        return parse_pair(pair, self.size)

    def with_thesaurus(self, thesaurus: Any, *, encoding: str | None = None) -> "RelationSpace":
        """The same space, with LRA's variants drawn from a file of synonyms or a dict of lists."""
        packed = store.pack(read_thesaurus(thesaurus, self.analyser, encoding))
        return RelationSpace(self.manifest, self.arrays | {"thesaurus": packed}, self.path)

    def relate(self, first: Pair, second: Pair, *, method: str = "combined") -> Table:
        """One row: how alike the relations of two pairs are, on what evidence, and by each ingredient."""
        ours, theirs = self._pair(first), self._pair(second)
        ranking.check_known(self, [ours, theirs])
        words = {name: [word] for name, word in zip(LETTERS, ours + theirs, strict=False)}
        return _noting_gaps(Table(words | ranking.compare(self, [ours], [theirs], method)), "similarity")

    def relate_pairs(self, table: Any, *, method: str = "combined", encoding: str | None = None) -> Table:
        """A table with the columns a, b, c and d, plus what `relate` gives for each row."""
        sheet, rows = read_pairs(table, 2 * self.size, encoding)
        first, second = [row[: self.size] for row in rows], [row[self.size :] for row in rows]
        return _noting_gaps(sheet.table(ranking.compare(self, first, second, method)), "similarity")

    @cached_property
    def _stored(self) -> Profiles:
        patterns = self.array("pairs.vectors", len(self.tuples))
        return replace(Profiles.of_ids(self, self.tuples), patterns=patterns)

    def nearest_pairs(self, pair: Pair, n: int = 10, *, method: str = "combined") -> Table:
        """What else stands in this relation? The n nearest of the space's pairs that have other words."""
        at_least(1, n=n)
        return ranking.nearest(self, self._stored, self._pair(pair), n, method)

    @cached_property
    def _vocabulary(self) -> Profiles:
        return Profiles.of_ids(self, self.word_ids[:CANDIDATES, None])

    def complete(self, pair: Pair, start: Pair, n: int = 10, *, method: str = "combined") -> Table:
        """A is to B as C is to what? `start` is C, or all but the last word of a longer tuple."""
        at_least(1, n=n)
        start = start.rstrip(":? ") if isinstance(start, str) else start
        return ranking.complete(
            self, self._vocabulary, self._pair(pair), parse_pair(start, self.size - 1), n, method
        )

    def rank_pairs(
        self,
        candidates: Any,
        examples: Any,
        *,
        method: str = "combined",
        feedback: int = 0,
        encoding: str | None = None,
    ) -> Table:
        """A table of candidates by their mean similarity to a table of examples, best first.

        Where many candidates share the relation, `feedback=10` lets the ten best serve as further examples.
        """
        at_least(0, feedback=feedback)
        sheet, pairs = read_pairs(candidates, self.size, encoding)
        columns = ranking.rank(self, pairs, read_pairs(examples, self.size, encoding)[1], method, feedback)
        table, order = sheet.table(columns), np.argsort(-columns["similarity"], kind="stable").tolist()
        ranked = Table({name: [cells[row] for row in order] for name, cells in table.to_dict().items()})
        return _noting_gaps(ranked, "similarity")

    def choose(self, stem: Pair, choices: Sequence[Pair], *, method: str = "combined") -> Table:
        """A multiple-choice analogy: the choices, best first."""
        ranking.check_known(self, [self._pair(stem)])
        listed = [dict(zip(LETTERS, self._pair(choice), strict=False)) for choice in choices]
        return self.rank_pairs(listed, [self._pair(stem)], method=method)

    def answer(self, questions: Any, *, method: str = "combined", encoding: str | None = None) -> Table:
        """The choice for each of a file's multiple-choice analogies, and its credit if there are answers."""
        from .questions import answer, read_questions

        return _noting_gaps(answer(self, read_questions(questions, encoding), method), "similarity")

    def label_pairs(self, pairs: Any, labelled: Any, *, encoding: str | None = None) -> Table:
        """A table of pairs, plus a label for each, learned from a table with the columns a, b and label."""
        from .labelling import label

        sheet, asked = read_pairs(pairs, self.size, encoding)
        lessons, taught = read_pairs(labelled, self.size, encoding)
        return _noting_gaps(sheet.table(label(self, asked, taught, read_labels(lessons))), "probability")

    def support(self, pair: Pair, other: Pair | None = None, *, n: int = 5) -> Table:
        """The n wordings that weigh most for a pair, or in the similarity of two, each with a sentence."""
        from .support import support

        at_least(1, n=n)
        return support(self, [self._pair(each) for each in (pair, other) if each is not None], n)

    def paraphrases(self, pattern: str, n: int = 10) -> Table:
        """Other ways in which the corpus says a pattern such as "X causes Y"."""
        from .paraphrase import paraphrases

        at_least(1, n=n)
        return paraphrases(self, pattern, n)

    def pattern_similarity(self, first: str, second: str) -> Table:
        """One row: how alike two patterns are, such as "X causes Y" and "Y is due to X"."""
        from .paraphrase import check_words, compare_patterns
        from .wording import parse_pattern

        ours, theirs = parse_pattern(self, first), parse_pattern(self, second)
        check_words(self, ours + theirs)
        return Table({"first": [first], "second": [second], **compare_patterns(self, [ours], [theirs])})

    def sentence_similarity(self, first: str, second: str, *, pair: Pair | None = None) -> Table:
        """One row: how alike two sentences' ways of joining a pair are. The pair is found if not given."""
        from .paraphrase import compare_patterns
        from .wording import literal_words, sentence_patterns

        members, (ours, theirs) = sentence_patterns(
            self, [first, second], None if pair is None else parse_pair(pair, 2)
        )
        if lacking := [word for word in literal_words(ours + theirs) if word not in self.corpus.words.index]:
            warn(f"left out words that are not in this space: {some(dict.fromkeys(lacking))}")
        found = {"pair": [":".join(members)], "first": [" ".join(ours)], "second": [" ".join(theirs)]}
        return Table(found | compare_patterns(self, [ours], [theirs]))


def relation_space(space: Space) -> RelationSpace:
    """The space itself, if it can answer questions about relations."""
    if not isinstance(space, RelationSpace):
        raise SemspaceError(
            f"{space.path or 'the space'} has the model {space.model}, which holds no patterns; "
            "build a space with --model relations"
        )
    return space


def _noting_gaps(table: Table, score: str) -> Table:
    """The table, after a warning if rows have no score. Ours is the last column of that name."""
    name = [name for name in table.columns if name.startswith(score)][-1]
    if gaps := int(np.isnan(np.array(table[name], float)).sum()):
        cells = table[[name for name in table.columns if name.startswith("unknown")][-1]]
        unknown = dict.fromkeys(word for cell in cells if cell for word in cell.split(", "))
        cause = f"; words without a vector: {some(unknown)}" if unknown else ""
        warn(f"no evidence for {gaps:,} of {len(table):,} row(s){cause}")
    return table
