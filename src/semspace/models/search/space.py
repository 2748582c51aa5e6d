"""The space that `build --model search` makes."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..._runtime import store
from ..._runtime.job import Job
from ..._runtime.progress import Progress, silent
from ...corpus.corpus import Corpus
from ...errors import SemspaceError
from ...spaces import updating
from ...spaces.space import Space
from ...spaces.updating import Outcome
from ...tables.table import Table
from ...text.labels import Labels
from .index import Index, latent_weight

if TYPE_CHECKING:
    from .ranking import IndexFinder


class SearchSpace(Space):
    """An index with a BM25 part and a latent part. Its `words` and `vectors` are those of the latent part.

    `add` and `remove` change this object and, if it was loaded from a folder, that folder.
    """

    @cached_property
    def index(self) -> Index:
        return Index(self.arrays, self.settings)

    @cached_property
    def finder(self) -> "IndexFinder":
        from .ranking import IndexFinder

        return IndexFinder(self.index)

    def __len__(self) -> int:
        return len(self.array("word_terms"))

    @cached_property
    def words(self) -> Labels:
        self.index.require_basis()
        return Labels.unpacked(self.array("words"))

    @cached_property
    def corpus(self) -> Corpus:
        """All the documents, with stems for words as in any other space. The shards keep the forms."""
        from ...steps.terms import apply_analyser
        from .splicing import splice

        parts, job = [shard.corpus for shard in self.index.shards], Job()
        return apply_analyser(splice(parts, job) if parts[1:] else parts[0], self.analyser, job)

    def add(
        self,
        source: Any,
        *,
        text: str | None = None,
        id: str | None = None,
        encoding: str | None = None,
        replace: bool = False,
        sync: bool = False,
        memory: int | str | None = None,
        progress: Progress = silent,
    ) -> Table:
        """Add documents from any source that `build` reads, with the columns and speakers that it was given.

        An id that is there already is refused, unless `replace`. With `sync` the space comes to hold just
        the source: new documents are added, changed ones replaced and all that it lacks removed.
        """
        from ...corpus.tokenising import open_reader
        from . import update

        text, id = text or self.settings.get("text"), id or self.settings.get("id")
        unit, speakers = self.settings["unit"], self.settings.get("speakers")
        encoding = encoding or self.settings.get("encoding")
        reader = open_reader(source, unit, text=text, id=id, encoding=encoding, speakers=speakers)
        reader.needs_speakers = False

        def change(space: SearchSpace, job: Job) -> Outcome[Table]:
            corpus = update.read_additions(reader, space.index, job)
            if not sync:
                return space._add(corpus, update.held_already(space.index, corpus, replace), job)
            if reader.numbered:
                raise SemspaceError("--sync matches documents by id, and these have none; name their --id")
            new, stale = update.differences(space.index, corpus, job)
            if new is not None:
                return space._add(new, stale, job)
            if stale:
                return space._remove(stale, job)
            return Outcome(
                Table({"added": [0], "removed": [0], "documents": [len(corpus.ids)]}, notes=job.notes)
            )

        return updating.update(self, change, memory, progress)

    def remove(
        self, ids: object | Iterable[object], *, memory: int | str | None = None, progress: Progress = silent
    ) -> Table:
        """Remove one document or several by id, with their text, metadata and rare words."""
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        if not (names := list(dict.fromkeys(map(str, listed)))):
            raise SemspaceError("name the id of at least one document to remove")
        return updating.update(self, lambda space, job: space._remove(names, job), memory, progress)

    def _add(self, corpus: Corpus, replaced: list[str], job: Job) -> Outcome[Table]:
        from .update import add_documents

        arrays = add_documents(self.index, corpus, job, replaced)
        return self._become(self, arrays, job, len(corpus.ids), len(replaced), corpus.fingerprint)

    def _remove(self, ids: list[str], job: Job) -> Outcome[Table]:
        from .update import remove_documents

        return self._become(self, remove_documents(self.index, ids, job), job, 0, len(ids), ids)

    def _become(
        self, old: "SearchSpace", arrays: store.Arrays, job: Job, added: int, removed: int, change: object
    ) -> Outcome[Table]:
        from .splicing import combined_fingerprint

        before = old.manifest["counts"]
        counts = Index(arrays, old.settings).counts(before["documents"] + added - removed)
        counts |= {"added": before["added"] + added, "removed": before["removed"] + removed}
        fingerprint = combined_fingerprint(old.manifest["fingerprint"], change)
        manifest = old.manifest | {"counts": counts, "fingerprint": fingerprint}
        if removed:  # they name the files that were read
            manifest["notes"] = []
        changes = {"added": [added], "removed": [removed], "documents": [counts["documents"]]}
        return Outcome(Table(changes, notes=job.notes), (manifest, arrays))

    @cached_property
    def drift(self) -> float | None:
        """How far the latent part is from a fresh build's, from 0 to 1; None if there is none.

        It is the share of Aᵀ A U that lies outside U, where A is the matrix that a fresh build would factor.
        """
        index, counts = self.index, self.manifest["counts"]
        if not index.basis.dims or not counts["added"] + counts["removed"]:
            return 0.0 if index.basis.dims else None
        from .latent import residual

        idf = index.statistics.idf * (index.statistics.spread >= self.settings["min_count"])
        return round(residual([shard.postings.to_scipy() for shard in index.shards], idf, index.basis), 4)

    def _of_words(self, manifest: dict[str, Any], arrays: store.Arrays) -> Space:
        """Without its index it cannot search, so it takes a model's name of its own."""
        return Space(manifest | {"model": "search-words"}, arrays)

    def info(self) -> dict[str, Any]:
        """Also the language, the latent part's weight in the default ranking, and its `drift`."""
        facts = super().info()
        last = {name: facts.pop(name) for name in ("settings", "fingerprint", "version", "notes")}
        return {
            **facts,
            "words": len(self.index.statistics.spread),
            "latent_words": len(self),
            "language": self.analyser.language,
            "latent_weight": round(latent_weight(self.index), 3),
            "drift": self.drift,
            **last,
        }
