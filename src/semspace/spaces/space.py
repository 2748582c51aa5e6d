"""The questions that any space answers."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._runtime import store
from .._runtime.progress import Progress, silent
from ..errors import SemspaceError, checks_keywords, counted, refuse_unused, restate, some, warn
from ..steps.compare.measures import paired
from ..tables.table import Table
from . import truncation
from .neighborhoods import Item, Neighborhoods
from .texts import MEAN_COSINE, OVERLAP, TEXT_MEASURES, Texts, find_text_measure

if TYPE_CHECKING:
    from ..read.filters import Where
    from .retrieval.finder import Queries


class Space(Neighborhoods):
    """Word vectors, with the corpus that they came from. Made by `build`, `load` or `import_vectors`.

    Attributes
    ----------
    words : Sequence[str]
        The vocabulary, from the most frequent word.
    vectors : array
        A row for each word; sparse if the space is unreduced.
    dims : int
        The number of dimensions.
    frequencies : array or None
        Each word's count in the corpus. Imported vectors have none.
    singular_values : array or None
        Those of the SVD, if there was one.
    model : str
        The name of the model that made it.
    settings : dict
        The options that it was built with.
    corpus : Corpus
        The text that it was built from.
    path : Path or None
        The folder that it was loaded from.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> space = semspace.build(texts, dims=2)
    >>> len(space), space.dims, "ship" in space
    (6, 2, True)
    """

    def __repr__(self) -> str:
        return f"<Space: {self.model}, {counted(len(self), 'word')}, {counted(self.dims, 'dimension')}>"

    @checks_keywords
    def similarity(self, a: Item, b: Item, *, measure: str = "cosine") -> float:
        """How alike two words, texts or vectors are.

        Parameters
        ----------
        a, b
            Each a word, a text or a vector.
        measure
            cosine, dot, euclidean, jaccard or jensen-shannon. Words and texts also take overlap for their
            shared words, hybrid for a blend of that and the cosine, and mean-cosine for the mean cosine
            between their words, which does not grow with their length.

        Returns
        -------
        float
            The similarity, or the distance under "euclidean" and "jensen-shannon".

        Examples
        --------
        >>> space = semspace.build(["a red ship", "a red nurse", "the ship", "the nurse"], dims=2)
        >>> round(space.similarity("red ships", "ship, red", measure="overlap"), 3)
        1.0
        """
        find_text_measure(measure)
        if not (isinstance(a, str) and isinstance(b, str)):
            if measure in TEXT_MEASURES:
                raise SemspaceError(f"--measure {measure} needs words or texts; compare vectors by cosine")
            return float(paired(self.query(a), self.query(b), measure)[0])
        if measure not in TEXT_MEASURES:
            as_text = self.text_rule.is_pseudo_document and bool((self.bags([a, b]).total > 1).any())
            return float(paired(self.query(a, as_text=as_text), self.query(b, as_text=as_text), measure)[0])
        texts = Texts.of(self, [a, b])
        value = float(texts.paired(np.array([0]), np.array([1]), measure)[0])
        if np.isnan(value):
            lacks = np.diff(texts.stem_sets.cells.indptr) == 0 if measure == OVERLAP else texts.masses == 0
            raise self.unknown(a if lacks[0] else b)
        if unknown := texts.bags.unknown_words:
            fate = "ignored" if measure == MEAN_COSINE else "matched by spelling alone the"
            warn(f"{fate} words that are not in this space: {some(unknown, 20)}")
        return value

    @cached_property
    def finder(self) -> Any:
        """The `Finder` behind `search`."""
        from .retrieval.cosine import CosineFinder

        return CosineFinder(self)

    @checks_keywords
    def search(
        self,
        query: "Queries | None" = None,
        n: int = 10,
        *,
        where: "Where" = None,
        like: str | int | None = None,
        mode: Literal["fused", "keyword", "latent", "encoder"] | None = None,
        phrases: bool | None = None,
        snippets: bool = True,
        passages: bool = False,
        exact: bool = False,
        progress: Progress = silent,
    ) -> Table:
        """Find the documents that match a query, each by its best passage.

        Parameters
        ----------
        query
            A text, a list of texts, a dict of them by id, or the Path of a file of them. A text may have
            "a phrase", -word, +word, AND, OR, NOT, parentheses, prefix* and title:word.
        n
            How many documents, or passages, to list for each query.
        where
            A filter on metadata, such as topic=law or "year>=1950". Also !=, <, <=, > and ~ (contains).
        like
            Find more like the document with this id, in place of a query.
        mode
            keyword is BM25 alone, latent is LSA alone and encoder is the space's encoder alone. A search
            space fuses all that it has by default.
        phrases
            Whether quotes and operators count. By default they do, except in pasted code and long prose.
        snippets
            Whether to give each hit's snippet, reason, relevance and metadata. Ids and scores are faster.
        passages
            List the best passages, with their full text and headings. A document may have several.
        exact
            Give every passage a latent score, not only the best few hundred by their words.
        progress
            Called with the stage, the work done and the work in all.

        Returns
        -------
        Table
            Each hit's `query_id`, `rank`, `id`, `score`, `snippet`, `why` and `relevance` from 0 to 1, and
            the number of the snippet's `passage` in its document. A passage
            also has its `text`, its `start` and `end` in the document's characters, and its
            `headings`. The extra `ignored` lists the words that played no part, `corrected` those searched
            in another spelling, and `notes` what was done with quotes and operators.

        Examples
        --------
        >>> space = semspace.build({"log": "The ship sails.", "ward": "The nurse came."}, model="search")
        >>> space.search("ships", n=1)["id"]
        ['log']
        """
        if like is not None:
            refuse_unused(Space.search, "with --like", phrases=phrases)
        hits: Table = self.finder.search(
            query, n, where, like, mode, exact, phrases, snippets, passages, progress
        )
        return hits

    @checks_keywords
    def truncated(self, dims: int | None = None, *, exponent: float | None = None) -> "Space":
        """The words alone, as `build` would give them with fewer dimensions or another exponent.

        It needs no new SVD, except that a refined `words` space is built again from its corpus if an
        exponent is named or it has 25,000 words or fewer. A larger one keeps its first dimensions.

        Parameters
        ----------
        dims
            How many dimensions to keep. Default: all.
        exponent
            Word vectors become the plain U times S to this power.

        Returns
        -------
        Space
            It holds no text, ids or file names.

        Examples
        --------
        >>> semspace.build(["a red ship", "a red nurse", "the ship", "the nurse"], dims=3).truncated(2)
        <Space: lsa, 5 words, 2 dimensions>
        """
        return truncation.truncated(self, dims, exponent)

    def _truncated(self, dims: int, exponent: float | None) -> "Space":
        """A model whose vectors are not U·S^p overrides this."""
        return truncation.rescaled(self, dims, exponent)

    def _of_words(self, manifest: dict[str, Any], arrays: store.Arrays) -> "Space":
        """A space of these words alone. A class that needs more arrays than theirs overrides this."""
        return type(self)(manifest, arrays)

    def _word_convention(self) -> str:
        """How the word vectors come from the SVD."""
        damped = ", the first singular value lowered to the last" if self.is_damped else ""
        return f"words are U·S^{self.exponent:g}{damped}"

    def abilities(self) -> set[str]:
        """The questions that this space can answer, by the names that the explorer knows them by."""
        able = {"search", "document"} if self.has_corpus else set()
        if len(self):  # a keyword-only index has no vectors
            able |= {"neighbors", "similarity", "score", "coherence"}
        return able

    def info(self) -> dict[str, Any]:
        """Say what the space is, what it was made from and how.

        Returns
        -------
        dict
            Its model, counts, settings, fingerprint and notes.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> space = semspace.build(texts, dims=2)
        >>> space.info()["documents"]
        4
        """
        convention = "" if self.exponent is None else f"{self._word_convention()}; "
        summed = "words' rows of U" if self.text_rule.is_pseudo_document else "words"
        return {
            "model": self.model,
            "words": len(self),
            "dims": self.dims,
            **self.manifest.get("counts", {}),
            "convention": f"{convention}a text is the weighted sum of its {summed}",
            "holds_text": self.has_corpus,
            **{name: self.manifest.get(name) for name in ("settings", "fingerprint", "version")},
            "notes": [restate(note) for note in self.manifest.get("notes") or ()],
        }
