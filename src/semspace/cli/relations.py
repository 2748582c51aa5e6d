"""Commands about the relations between words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import semspace

from ..errors import SemspaceError, refuse_unused
from .declared import adapts

if TYPE_CHECKING:
    from ..models.relations.space import RelationSpace
    from ..tables.table import Table


Thesaurus = Annotated[Path | None, Parameter(help="For lra: a word and its synonyms on each line.")]


def _open(path: Path, thesaurus: Path | None = None, method: str | None = None) -> "RelationSpace":
    from ..models.relations.space import relation_space

    space = relation_space(semspace.load(path))
    if thesaurus is not None and method != "lra":
        raise SemspaceError("a thesaurus gives the variants of LRA; add --method lra")
    return space if thesaurus is None else space.with_thesaurus(thesaurus)


@adapts("RelationSpace.relate_pairs", table=None)
def relate(
    space: Path,
    /,
    *two: Annotated[str, Parameter(name="A:B C:D")],
    pairs: Path | None = None,
    thesaurus: Thesaurus = None,
    **options: Any,
) -> "Table":
    """
    Parameters
    ----------
    two
        The two pairs.
    pairs
        A table with the columns a, b, c and d.
    """
    given = [part for text in two for part in text.split("::") if part.strip()]
    if len(given) != (0 if pairs else 2):
        raise SemspaceError(
            "give two pairs, as in 'semspace relate SPACE mason:stone carpenter:wood', or --pairs FILE"
        )
    if given and given[1].endswith("?"):
        raise SemspaceError(
            f"to find the missing word, run: semspace relate complete SPACE {given[0]} {given[1][:-2]}"
        )
    if not pairs:
        refuse_unused(
            semspace.RelationSpace.relate_pairs, "without --pairs", encoding=options.get("encoding")
        )
    opened = _open(space, thesaurus, options.get("method"))
    return opened.relate_pairs(pairs, **options) if pairs else opened.relate(given[0], given[1], **options)


@adapts("RelationSpace.nearest_pairs")
def nearest(space: Path, pair: str, /, *, thesaurus: Thesaurus = None, **options: Any) -> "Table":
    return _open(space, thesaurus, options.get("method")).nearest_pairs(pair, **options)


@adapts("RelationSpace.complete")
def complete(
    space: Path, pair: str, start: str, /, *, thesaurus: Thesaurus = None, **options: Any
) -> "Table":
    return _open(space, thesaurus, options.get("method")).complete(pair, start, **options)


@adapts("RelationSpace.answer")
def choose(
    space: Path, /, *pairs: str, questions: Path | None = None, thesaurus: Thesaurus = None, **options: Any
) -> "Table":
    """
    Parameters
    ----------
    pairs
        The stem, then the choices.
    """
    if (pairs and questions) or (len(pairs) < 3 and not questions):
        raise SemspaceError("give a stem and two choices or more, each as A:B, or else --questions FILE")
    if not questions:
        refuse_unused(semspace.RelationSpace.answer, "without --questions", encoding=options.get("encoding"))
    opened = _open(space, thesaurus, options.get("method"))
    return opened.answer(questions, **options) if questions else opened.choose(pairs[0], pairs[1:], **options)


@adapts("RelationSpace.rank_pairs")
def rank(
    space: Path,
    candidates: Path,
    /,
    *like: str,
    examples: Path | None = None,
    thesaurus: Thesaurus = None,
    **options: Any,
) -> "Table":
    """
    Parameters
    ----------
    like
        The examples, each as A:B.
    examples
        A table of the examples instead.
    """
    if bool(like) == bool(examples):
        raise SemspaceError("give the examples either as A:B after the table, or as --examples FILE")
    return _open(space, thesaurus, options.get("method")).rank_pairs(candidates, examples or like, **options)


@adapts("RelationSpace.label_pairs", labelled=Annotated[Path, Parameter(name="--train")])
def label(space: Path, pairs: Path, /, **options: Any) -> "Table":
    return _open(space).label_pairs(pairs, **options)


@adapts("RelationSpace.support")
def support(space: Path, pair: str, other: str | None = None, /, **options: Any) -> "Table":
    return _open(space).support(pair, other, **options)


@adapts("RelationSpace.paraphrases")
def paraphrase(space: Path, pattern: str, other: str | None = None, /, **options: Any) -> "Table":
    """
    Parameters
    ----------
    other
        A second pattern to compare it with.
    """
    opened = _open(space)
    if other is None:
        return opened.paraphrases(pattern, **options)
    refuse_unused(opened.paraphrases, "with two patterns", **options)
    return opened.pattern_similarity(pattern, other)


@adapts("RelationSpace.sentence_similarity", pair=str)
def sentences(space: Path, first: str, second: str, /, **options: Any) -> "Table":
    return _open(space).sentence_similarity(first, second, **options)
