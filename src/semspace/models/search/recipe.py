"""Search: BM25 postings over every word, and a latent part from the SVD of the same weights."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from ..._runtime.job import Job
from ...corpus.corpus import Corpus
from ...corpus.language import detect_language, function_words, has_stemmer
from ...errors import SemspaceError, at_least, check_dims
from ...spaces.make_space import describe
from ...steps import terms
from ...text.labels import Labels
from .index import Index
from .indexing import LONGEST, index_corpus
from .space import SearchSpace

__all__ = ["LONGEST", "UNIT", "Settings", "build", "make_terms"]

UNIT = "document"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`dims` is by default twice the square root of the passages, and 100 at most."""

    dims: int | Literal["auto"] | None = None
    keyword_only: bool = False
    min_count: int = 2
    k1: float = 1.5
    b: float = 0.75
    seed: int = 0

    def __post_init__(self) -> None:
        if self.dims is not None and self.keyword_only:
            raise SemspaceError("a keyword-only index has no dimensions; leave out --dims or --keyword-only")
        check_dims(self.dims)
        at_least(1, min_count=self.min_count)
        at_least(0, k1=self.k1, b=self.b, seed=self.seed)
        if self.b > 1:
            raise SemspaceError(f"b must be from 0 to 1, not {self.b}")


def make_terms(corpus: Corpus, *, job: Job, **given: Any) -> Corpus:
    """Choose the stems and stop words, but leave the corpus its word forms, which phrases and names match.

    Text in no known language gets English stems, which leave other scripts alone, and no stop words.
    """
    if unsupported := sorted(given.keys() - {"language", "stem", "lemmas", "stop_words"}):
        raise SemspaceError(
            f"the option --{unsupported[0].replace('_', '-')} does not apply to --model search"
        )
    defaults: dict[str, Any] = {}
    if corpus.analyser.tokens == "words":
        language = given.get("language") or detect_language(corpus)
        stem = has_stemmer(language or "en") and not given.get("lemmas")
        defaults = {"language": language, "stem": stem, "stop_words": function_words(language or "")}
        if not given.get("language"):
            found = f"The language is taken as {language!r}" if language else "No language was recognised"
            job.notes.append(f"{found}; --language chooses the stems and stop words otherwise.")
    chosen = terms.make_terms(replace(corpus, words=Labels([])), job=job, **(defaults | given))
    return replace(corpus, analyser=chosen.analyser)


def build(corpus: Corpus, settings: Settings, job: Job) -> SearchSpace:
    if len(corpus.ids) == 1 and (corpus.passages > 1 or "\n" in corpus.passage_text(0).strip()):
        job.tell("The input is one document, so a search has one hit; --unit line or paragraph makes more.")
    chosen = asdict(settings)
    arrays = index_corpus(corpus, chosen, job)
    counts = Index(arrays, chosen).counts(len(corpus.ids)) | {"added": 0, "removed": 0}
    return SearchSpace(describe("search", corpus, 0) | {"counts": counts}, arrays)
