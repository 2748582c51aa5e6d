"""The space that `build --model search` makes."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._runtime import store
from ..._runtime.job import Job
from ..._runtime.memory import Scratch
from ..._runtime.progress import Progress, silent
from ..._runtime.workers import Workers
from ...corpus.corpus import Corpus
from ...errors import SemspaceError
from ...spaces.space import Space
from ...tables.table import Table
from ...text.labels import Labels
from .index import Index, latent_weight

if TYPE_CHECKING:
    from .ranking import IndexFinder

WORK = ".update"  # in the space's folder, where a save can link what an update writes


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
        reader = open_reader(source, unit, text=text, id=id, encoding=encoding, speakers=speakers)
        reader.needs_speakers = False
        with self._updating(memory, progress) as (space, job):
            corpus = update.read_additions(reader, space.index, job)
            if not sync:
                return self._add(space, corpus, update.held_already(space.index, corpus, replace), job)
            if reader.numbered:
                raise SemspaceError("--sync matches documents by id, and these have none; name their --id")
            new, stale = update.differences(space.index, corpus, job)
            if new is not None:
                return self._add(space, new, stale, job)
            if stale:
                return self._remove(space, stale, job)
            if self.path is not None:  # another writer may have changed the folder since it was loaded
                self.__dict__ = vars(SearchSpace(*store.read(self.path), self.path))
            return Table({"added": [0], "removed": [0], "documents": [len(corpus.ids)]}, notes=job.notes)

    def remove(
        self, ids: object | Iterable[object], *, memory: int | str | None = None, progress: Progress = silent
    ) -> Table:
        """Remove one document or several by id, with their text, metadata and rare words."""
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        if not (names := list(dict.fromkeys(map(str, listed)))):
            raise SemspaceError("name the id of at least one document to remove")
        with self._updating(memory, progress) as (space, job):
            return self._remove(space, names, job)

    def _add(self, old: "SearchSpace", corpus: Corpus, replaced: list[str], job: Job) -> Table:
        from .update import add_documents

        arrays = add_documents(old.index, corpus, job, replaced)
        return self._become(old, arrays, job, len(corpus.ids), len(replaced), corpus.fingerprint)

    def _remove(self, old: "SearchSpace", ids: list[str], job: Job) -> Table:
        from .update import remove_documents

        return self._become(old, remove_documents(old.index, ids, job), job, 0, len(ids), ids)

    @contextmanager
    def _updating(self, memory: int | str | None, progress: Progress) -> Iterator[tuple["SearchSpace", Job]]:
        """The space as its folder now has it, with other writers kept waiting, and a job that works there."""
        job = Job(Workers(), Scratch(memory), progress)
        if self.path is None:
            yield self, job
            return
        if not store.is_space(self.path):
            raise SemspaceError(f"{self.path} is no longer a space; save this one again and load it")
        with store.writing(self.path):
            manifest, arrays = store.read(self.path, mapped=False)
            if manifest["model"] != self.model:
                raise SemspaceError(f"{self.path} is no longer a search space; load it again")
            job.scratch.folder = folder = self.path.absolute() / WORK
            shutil.rmtree(folder, ignore_errors=True)  # a killed writer's
            folder.mkdir()
            try:
                yield SearchSpace(manifest, arrays, self.path), job
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def _become(
        self, old: "SearchSpace", arrays: store.Arrays, job: Job, added: int, removed: int, change: object
    ) -> Table:
        from .splicing import combined_fingerprint

        before = old.manifest["counts"]
        counts = Index(arrays, old.settings).counts(before["documents"] + added - removed)
        counts |= {"added": before["added"] + added, "removed": before["removed"] + removed}
        fingerprint = combined_fingerprint(old.manifest["fingerprint"], change)
        manifest = old.manifest | {"counts": counts, "fingerprint": fingerprint}
        if removed:  # they name the files that were read
            manifest["notes"] = []
        if self.path is None:
            arrays = {name: np.asarray(array) for name, array in arrays.items()}
        else:
            job.progress("saving", 0, None)
            store.write(self.path, manifest, arrays, sync=True)
            manifest, arrays = store.read(self.path)
        self.__dict__ = vars(SearchSpace(manifest, arrays, self.path))
        changes = {"added": [added], "removed": [removed], "documents": [counts["documents"]]}
        return Table(changes, notes=job.notes)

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
