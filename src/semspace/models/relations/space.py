"""The questions that a relations space answers, beside those of any space."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._runtime import store
from ...errors import SemspaceError, at_least, checks_keywords, some, warn
from ...read.sources import FilePath, TableSource
from ...spaces.space import Space
from ...tables.table import Table
from ..words.space import WordSpace
from . import ranking
from .index import IndexedSpace
from .profiles import Profiles
from .reading import LETTERS, Members, Pair, parse_pair, read_labels, read_pairs
from .variants import read_thesaurus

CANDIDATES = 30_000  # A completion is one of this many most frequent words.


class RelationSpace(IndexedSpace):
    """A space that compares the relations between words. Made by `build(..., model="relations")`.

    A pair is "mason:stone" or ("mason", "stone"). A table of pairs is a file, a DataFrame or a list of pairs.

    Examples
    --------
    >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
    >>> space = semspace.build(text, model="relations")
    >>> space.size
    2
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

    @checks_keywords
    def with_thesaurus(
        self, thesaurus: FilePath | Mapping[str, Sequence[str]], *, encoding: str | None = None
    ) -> "RelationSpace":
        """Draw LRA's variants from a thesaurus.

        Parameters
        ----------
        thesaurus
            A file with a word and its synonyms on each line, or a dict of lists.
        encoding
            The file's encoding, where it is not found by itself.

        Returns
        -------
        RelationSpace
            The same space, with that thesaurus.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.with_thesaurus({"hive": ["den"]}).size
        2
        """
        packed = store.pack(read_thesaurus(thesaurus, self.analyser, encoding))
        return RelationSpace(self.manifest, self.arrays | {"thesaurus": packed}, self.path)

    @checks_keywords
    def relate(self, first: Pair, second: Pair, *, method: str = "combined") -> Table:
        """How alike the relations of two pairs are.

        Parameters
        ----------
        first, second
            Two words, such as mason:stone.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.

        Returns
        -------
        Table
            One row: the `similarity`, its `evidence`, and each ingredient's figure.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.relate("bee:hive", "fox:den")[0].similarity > 0.5
        True
        """
        ours, theirs = self._pair(first), self._pair(second)
        ranking.check_known(self, [ours, theirs])
        words = {name: [word] for name, word in zip(LETTERS, ours + theirs, strict=False)}
        return _noting_gaps(Table(words | ranking.compare(self, [ours], [theirs], method)), "similarity")

    @checks_keywords
    def relate_pairs(
        self, table: TableSource, *, method: str = "combined", encoding: str | None = None
    ) -> Table:
        """Compare the two pairs in each row of a table.

        Parameters
        ----------
        table
            A table with the columns a, b, c and d.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.
        encoding
            The file's encoding, where it is not found by itself.

        Returns
        -------
        Table
            The table, plus what `relate` gives for each row.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> len(space.relate_pairs([("bee", "hive", "fox", "den")]))
        1
        """
        sheet, rows = read_pairs(table, 2 * self.size, encoding)
        first, second = [row[: self.size] for row in rows], [row[self.size :] for row in rows]
        scores = Table(ranking.compare(self, first, second, method))
        return sheet.table(_noting_gaps(scores, "similarity").columns)

    @cached_property
    def _stored(self) -> Profiles:
        patterns = self.array("pairs.vectors", len(self.tuples))
        return replace(Profiles.of_ids(self, self.tuples), patterns=patterns)

    @checks_keywords
    def nearest_pairs(self, pair: Pair, n: int = 10, *, method: str = "combined") -> Table:
        """Find other pairs that stand in the same relation.

        Parameters
        ----------
        pair
            Two words, such as mason:stone.
        n
            How many to list.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.

        Returns
        -------
        Table
            The nearest of the space's pairs that have other words.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> [(row.a, row.b) for row in space.nearest_pairs("bee:hive", 1)]
        [('fox', 'den')]
        """
        at_least(1, n=n)
        return ranking.nearest(self, self._stored, self._pair(pair), n, method)

    @cached_property
    def _vocabulary(self) -> Profiles:
        return Profiles.of_ids(self, self.word_ids[:CANDIDATES, None])

    @checks_keywords
    def complete(self, pair: Pair, start: Pair, n: int = 10, *, method: str = "combined") -> Table:
        """A is to B as C is to what?

        Parameters
        ----------
        pair
            Two words, such as mason:stone.
        start
            The first word of the other pair, or all but the last of a longer tuple.
        n
            How many to list.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.

        Returns
        -------
        Table
            The candidates, the best first.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.complete("bee:hive", "fox", 1)["word"]
        ['den']
        """
        at_least(1, n=n)
        start = start.rstrip(":? ") if isinstance(start, str) else start
        return ranking.complete(
            self, self._vocabulary, self._pair(pair), parse_pair(start, self.size - 1), n, method
        )

    @checks_keywords
    def rank_pairs(
        self,
        candidates: TableSource,
        examples: TableSource,
        *,
        method: str = "combined",
        feedback: int = 0,
        encoding: str | None = None,
    ) -> Table:
        """Rank pairs by their mean similarity to examples.

        Parameters
        ----------
        candidates
            A table with the columns a and b.
        examples
            A table or a list of pairs.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.
        feedback
            Let this many of the best candidates serve as further examples. Try 10 where many share the
            relation.
        encoding
            The file's encoding, where it is not found by itself.

        Returns
        -------
        Table
            The candidates' table with their `similarity`, the best first.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.rank_pairs([("smith", "iron"), ("fox", "den")], ["bee:hive"])[0][:2]
        ('fox', 'den')
        """
        at_least(0, feedback=feedback)
        sheet, pairs = read_pairs(candidates, self.size, encoding)
        columns = ranking.rank(self, pairs, read_pairs(examples, self.size, encoding)[1], method, feedback)
        table = replace(sheet, gaps=()).table(columns)
        order = np.argsort(-columns["similarity"], kind="stable").tolist()
        ranked = Table({name: [cells[row] for row in order] for name, cells in table.to_dict().items()})
        return _noting_gaps(ranked, "similarity")

    @checks_keywords
    def choose(self, stem: Pair, choices: Sequence[Pair], *, method: str = "combined") -> Table:
        """Answer a multiple-choice analogy.

        Parameters
        ----------
        stem
            Two words, such as mason:stone.
        choices
            The pairs to choose among.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.

        Returns
        -------
        Table
            The choices, the best first.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.choose("bee:hive", ["smith:iron", "fox:den"])["a"]
        ['fox', 'smith']
        """
        ranking.check_known(self, [self._pair(stem)])
        listed = [dict(zip(LETTERS, self._pair(choice), strict=False)) for choice in choices]
        return self.rank_pairs(listed, [self._pair(stem)], method=method)

    @checks_keywords
    def answer(
        self, questions: TableSource, *, method: str = "combined", encoding: str | None = None
    ) -> Table:
        """Answer a file of multiple-choice analogies.

        Parameters
        ----------
        questions
            A file of questions: text, JSON Lines or a table.
        method
            combined for all the evidence; patterns, offsets, words or roles for one kind of it; or lra for
            Latent Relational Analysis.
        encoding
            The file's encoding, where it is not found by itself.

        Returns
        -------
        Table
            For each question the `chosen` pair and its `margin`, and its `credit` if there are answers.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> space.answer([("bee:hive", "smith:iron", "fox:den", "b")])["chosen"]
        ['fox:den']
        """
        from ...read.choices import read_choices
        from .questions import answer

        return _noting_gaps(answer(self, read_choices(questions, encoding), method), "similarity")

    @checks_keywords
    def label_pairs(self, pairs: TableSource, labelled: TableSource, *, encoding: str | None = None) -> Table:
        """Label pairs, learning from labelled ones.

        Parameters
        ----------
        pairs
            A table with the columns a and b.
        labelled
            A table with the columns a, b and label.
        encoding
            The file's encoding, where it is not found by itself.

        Returns
        -------
        Table
            The table of pairs, plus each `predicted` label and its `probability`.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> taught = {"a": ["bee", "smith"], "b": ["hive", "iron"], "label": ["home", "work"]}
        >>> space.label_pairs(["fox:den"], taught)["predicted"]
        ['home']
        """
        from .labelling import label

        sheet, asked = read_pairs(pairs, self.size, encoding)
        lessons, taught = read_pairs(labelled, self.size, encoding)
        labels = Table(label(self, asked, taught, read_labels(lessons)))
        return sheet.table(_noting_gaps(labels, "probability").columns)

    @checks_keywords
    def support(self, pair: Pair, other: Pair | None = None, *, n: int = 5) -> Table:
        """Show the wordings behind a pair, or behind the similarity of two.

        Parameters
        ----------
        pair
            Two words, such as mason:stone.
        other
            A second pair, for what the two have in common.
        n
            How many to list.

        Returns
        -------
        Table
            The patterns that weigh most, each with a sentence.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> len(space.support("bee:hive", n=1))
        1
        """
        from .support import support

        at_least(1, n=n)
        return support(self, [self._pair(each) for each in (pair, other) if each is not None], n)

    @checks_keywords
    def paraphrases(self, pattern: str, n: int = 10) -> Table:
        """Find other ways in which the corpus says a pattern.

        Parameters
        ----------
        pattern
            Such as "X causes Y". A * stands for any word.
        n
            How many to list.

        Returns
        -------
        Table
            The patterns, the nearest first.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> "pattern" in space.paraphrases("X lives in a Y")
        True
        """
        from .paraphrase import paraphrases

        at_least(1, n=n)
        return paraphrases(self, pattern, n)

    @checks_keywords
    def pattern_similarity(self, first: str, second: str) -> Table:
        """How alike two patterns are.

        Parameters
        ----------
        first, second
            Such as "X causes Y" and "Y is due to X".

        Returns
        -------
        Table
            One row, with their `similarity`.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> len(space.pattern_similarity("X lives in a Y", "X works with Y"))
        1
        """
        from .paraphrase import check_words, compare_patterns
        from .wording import parse_pattern

        ours, theirs = parse_pattern(self, first), parse_pattern(self, second)
        check_words(self, ours + theirs)
        return Table({"first": [first], "second": [second], **compare_patterns(self, [ours], [theirs])})

    @checks_keywords
    def sentence_similarity(self, first: str, second: str, *, pair: Pair | None = None) -> Table:
        """How alike two sentences are in what they say of the same pair.

        Parameters
        ----------
        first, second
            A sentence.
        pair
            The pair that both join. Default: the first and last content words that they share.

        Returns
        -------
        Table
            One row: the `pair`, the two patterns and their `similarity`.

        Examples
        --------
        >>> text = ["The bee lives in a hive.", "The fox lives in a den.", "The smith works with iron."] * 5
        >>> space = semspace.build(text, model="relations")
        >>> len(space.sentence_similarity("A bee lives in a hive", "A bee works in a hive", pair="bee:hive"))
        1
        """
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
