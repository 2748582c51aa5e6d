"""`semspace relate`: questions about the relations between words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

import semspace

from ..errors import SemspaceError
from .options import Count, Encoding
from .output import Output

if TYPE_CHECKING:
    from ..models.relations.space import RelationSpace

Space = Annotated[Path, Parameter(help="A space built with --model relations.")]
Pair = Annotated[str, Parameter(help="Two words, such as mason:stone.")]
Method = Annotated[
    Literal["combined", "patterns", "lra", "offsets", "words", "roles"],
    Parameter(help="All the evidence, one kind of it, or Latent Relational Analysis."),
]
Thesaurus = Annotated[Path | None, Parameter(help="For lra: a word and its synonyms on each line.")]

app = App(
    name="relate", help="Compare the relations between pairs of words: is mason:stone like carpenter:wood?"
)


def _load(path: Path, thesaurus: Path | None = None, method: str = "lra") -> "RelationSpace":
    from ..models.relations.space import relation_space

    space = relation_space(semspace.load(path))
    if thesaurus is not None and method != "lra":
        raise SemspaceError("a thesaurus gives the variants of LRA; add --method lra")
    return space if thesaurus is None else space.with_thesaurus(thesaurus)


@app.default
def relate(
    space: Space,
    /,
    *two: Annotated[str, Parameter(name="A:B C:D", help="The two pairs.")],
    pairs: Annotated[Path | None, Parameter(help="A table with the columns a, b, c and d.")] = None,
    method: Method = "combined",
    thesaurus: Thesaurus = None,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """How alike the relations of two pairs are."""
    given = [part for text in two for part in text.split("::") if part.strip()]
    if len(given) != (0 if pairs else 2):
        raise SemspaceError(
            "give two pairs, as in 'semspace relate SPACE mason:stone carpenter:wood', or --pairs FILE"
        )
    if given and given[1].endswith("?"):
        raise SemspaceError(
            f"to find the missing word, run: semspace relate complete SPACE {given[0]} {given[1][:-2]}"
        )
    out.check(space, pairs, thesaurus)
    loaded = _load(space, thesaurus, method)
    out.show(
        loaded.relate_pairs(pairs, method=method, encoding=encoding)
        if pairs
        else loaded.relate(given[0], given[1], method=method)
    )


@app.command(sort_key=1)
def nearest(
    space: Space,
    pair: Pair,
    /,
    *,
    n: Count = 10,
    method: Method = "combined",
    thesaurus: Thesaurus = None,
    out: Output = Output(),
) -> None:
    """Other pairs that stand in the same relation."""
    out.check(space, thesaurus)
    out.show(_load(space, thesaurus, method).nearest_pairs(pair, n, method=method))


@app.command(sort_key=2)
def complete(
    space: Space,
    pair: Pair,
    word: Annotated[str, Parameter(help="The first word of the other pair.")],
    /,
    *,
    n: Count = 10,
    method: Method = "combined",
    thesaurus: Thesaurus = None,
    out: Output = Output(),
) -> None:
    """A is to B as C is to what?"""
    out.check(space, thesaurus)
    out.show(_load(space, thesaurus, method).complete(pair, word, n, method=method))


@app.command(sort_key=3)
def choose(
    space: Space,
    /,
    *pairs: Annotated[str, Parameter(help="The stem, then the choices.")],
    questions: Annotated[
        Path | None, Parameter(help="A file of questions: text, JSON Lines or a table.")
    ] = None,
    method: Method = "combined",
    thesaurus: Thesaurus = None,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """Answer multiple-choice analogies."""
    if (pairs and questions) or (len(pairs) < 3 and not questions):
        raise SemspaceError("give a stem and two choices or more, each as A:B, or else --questions FILE")
    out.check(space, questions, thesaurus)
    loaded = _load(space, thesaurus, method)
    out.show(
        loaded.answer(questions, method=method, encoding=encoding)
        if questions
        else loaded.choose(pairs[0], pairs[1:], method=method)
    )


@app.command(sort_key=4)
def rank(
    space: Space,
    candidates: Path,
    /,
    *like: str,
    examples: Path | None = None,
    feedback: int = 0,
    method: Method = "combined",
    thesaurus: Thesaurus = None,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """Rank a table of pairs by their likeness to examples.

    Parameters
    ----------
    candidates
        A table with the columns a and b.
    like
        The examples, each as A:B.
    examples
        A table of the examples instead.
    feedback
        Let this many of the best candidates serve as further examples. Try 10 where many share the relation.
    """
    if bool(like) == bool(examples):
        raise SemspaceError("give the examples either as A:B after the table, or as --examples FILE")
    out.check(space, candidates, examples, thesaurus)
    loaded = _load(space, thesaurus, method)
    out.show(
        loaded.rank_pairs(candidates, examples or like, method=method, feedback=feedback, encoding=encoding)
    )


@app.command(sort_key=5)
def label(
    space: Space, pairs: Path, /, *, train: Path, encoding: Encoding = None, out: Output = Output()
) -> None:
    """Label a table of pairs, learning from labelled ones.

    Parameters
    ----------
    pairs
        A table with the columns a and b.
    train
        A table with the columns a, b and label.
    """
    out.check(space, pairs, train)
    out.show(_load(space).label_pairs(pairs, train, encoding=encoding))


@app.command(sort_key=6)
def support(
    space: Space,
    pair: Pair,
    other: Annotated[str | None, Parameter(help="A second pair, for what the two have in common.")] = None,
    /,
    *,
    n: Count = 5,
    out: Output = Output(),
) -> None:
    """The patterns and sentences behind a pair, or behind the similarity of two."""
    out.check(space)
    out.show(_load(space).support(pair, other, n=n))


@app.command(sort_key=7)
def paraphrase(
    space: Space, pattern: str, other: str | None = None, /, *, n: Count = 10, out: Output = Output()
) -> None:
    """Other ways to say a pattern, or how alike two patterns are.

    Parameters
    ----------
    pattern
        Such as "X causes Y", in quotes. A * stands for any word.
    other
        A second pattern to compare it with.
    """
    out.check(space)
    loaded = _load(space)
    out.show(loaded.paraphrases(pattern, n) if other is None else loaded.pattern_similarity(pattern, other))


@app.command(sort_key=8)
def sentences(
    space: Space, first: str, second: str, /, *, pair: str | None = None, out: Output = Output()
) -> None:
    """How alike two sentences are in what they say of the same pair.

    Parameters
    ----------
    first
        A sentence, in quotes.
    second
        Another.
    pair
        The pair that both join, as A:B. Default: the first and last content words that they share.
    """
    out.check(space)
    out.show(_load(space).sentence_similarity(first, second, pair=pair))
