"""The `select` question: its options and its inputs."""

import os
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..._runtime.progress import Progress, silent
from ...errors import (
    SemspaceError,
    at_least,
    checks_keywords,
    refuse_unused,
    split_commas,
    within,
)
from ...read.sheets import Sheet, read_sheet
from ...read.sources import FilePath, TableSource
from ...spaces.space import Space
from ...tables.table import Table
from ..sheets import cell_texts, read_items, read_words
from .band import banded
from .candidates import Band, Candidates
from .factorial import Design, factorial
from .pool import OrdinaryWords, listed_words, spelled_words
from .report import write_lists
from .variables import OWN, Variable, Variables


@checks_keywords
def select(
    space: Space,
    targets: str | Sequence[str],
    *,
    sheet: "TableSource | Sheet | None" = None,
    low: float = -1,
    high: float = 1,
    n: int = 10,
    match: str | Sequence[str] | None = None,
    norms: "TableSource | Sequence[FilePath | Sheet] | None" = None,
    on: str | Sequence[str] | None = None,
    frequency_within: float = 2,
    letters_within: int = 1,
    pool: FilePath | Sequence[str] | Sheet | None = None,
    names: bool = False,
    reuse: bool = False,
    design: bool = False,
    related: float | None = None,
    unrelated: float | None = None,
    re_pair: bool = False,
    split: str | None = None,
    split_targets: str | None = None,
    lists: FilePath | None = None,
    seed: int = 0,
    force: bool = False,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Choose matched words for each target: within a band of similarity, or as a factorial design.

    The words are chosen together, by optimal assignment. Each of `related`, `unrelated`, `re_pair`, `split`,
    `split_targets` and `lists` implies `design`.

    Parameters
    ----------
    space
        Any space with word vectors.
    targets
        A word, or several. With `sheet`, the column that holds them.
    sheet
        Read the targets from this table, and keep its columns.
    low
        The least cosine with the target.
    high
        The greatest.
    n
        How many words to choose for each target.
    match
        Match to this word and not to the target. With `sheet`, a column of such words. In a design, these
        are your own related words.
    norms
        A table with a row for each word, whose columns can be matched. There may be several.
    on
        What to match: frequency, letters, or columns of `norms`. Default: letters, and the norms' columns of
        numbers or else frequency.
    frequency_within
        How many times rarer or commoner a word may be in the space's corpus, if that is matched.
    letters_within
        How many letters shorter or longer it may be, if that is matched.
    pool
        Choose only among these words, or those of a file with one on each line. Default: all that are
        spelled with letters alone, and are neither names nor abbreviations.
    names
        Choose among names and abbreviations too.
    reuse
        Let a word serve several targets.
    design
        Give each target a related and an unrelated word, in counterbalanced lists.
    related
        Find each target a related word, with at least this cosine.
    unrelated
        The greatest cosine of an unrelated word. Default: the target's median cosine with the pool.
    re_pair
        Use the related words as the unrelated ones too, each with another target.
    split
        Give each target words that are high and low in this variable, and alike in the others.
    split_targets
        Keep two sets of targets, high and low in this variable, and alike in the others.
    lists
        Write a CSV file for each counterbalanced list into this folder.
    seed
        For the order of trials.
    force
        Replace lists that semspace did not write, or that you have changed.
    encoding
        The files' encoding, where it is not found by itself.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Table
        Each target's words, the best matched first, or one row whose `note` says why it has none. A design
        also has each row's `list`, `trial` and `relation`. The extra `balance` compares the conditions.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.9, 0.3], "car": [0, 1]})
    >>> semspace.select(space, "dog", high=0.5, n=1)["word"]
    ['car']
    >>> semspace.select(space, "dog", related=0.9, unrelated=0.5)["word"]
    ['cat', 'car']
    """
    at_least(1, n=n, frequency_within=frequency_within)
    at_least(0, letters_within=letters_within)
    within(-1, 1, related=related, unrelated=unrelated)
    if not -1 <= low < high <= 1:
        raise SemspaceError(f"a band needs -1 ≤ low < high ≤ 1, not {low:g} to {high:g}")
    parts_of_design = related, unrelated, split, split_targets, lists
    is_design = design or re_pair or any(each is not None for each in parts_of_design)
    if is_design:
        refuse_unused(select, "in a design, which has --related and --unrelated", low=low, high=high, n=n)
        _check_design(match, related, unrelated, re_pair, split)
    else:
        refuse_unused(select, "outside a design", seed=seed)
    tables = _tables(norms)
    if sheet is None and not tables and not isinstance(pool, str | os.PathLike):
        refuse_unused(select, "where no file is read", encoding=encoding)

    source, listed, models = _items(space, targets, match, sheet, encoding, is_design)
    known = Variables(space, [read_items(table, encoding=encoding) for table in tables])
    variables = _matched(known, on, [split, split_targets])
    limits = _limits(space, variables, frequency_within, letters_within)
    allowed, given = _pool(space, pool, names, encoding), space.find([*listed, *models])
    ordinary = OrdinaryWords(space, given[given >= 0]) if pool is None and not names else None
    candidates = Candidates(space, listed, allowed, ordinary, variables, limits, reuse, progress)
    by_name = {each.name: each for each in variables}
    shown = [by_name.pop(name) if name in by_name else known.own(name) for name in OWN]
    shown += by_name.values()
    if not is_design:
        return banded(candidates, Band(low, high), n, None if match is None else models, source, shown)

    places = [
        None if name is None else _place(variables, known.named(name)) for name in (split, split_targets)
    ]
    write = (
        None
        if lists is None
        else partial(write_lists, folder=lists, force=force, inputs=[sheet, pool, *tables])
    )
    plan = Design(
        None if match is None else models, related, unrelated, re_pair, places[0], places[1], seed, write
    )
    return factorial(candidates, plan, source, shown)


def _tables(norms: object) -> list[object]:
    """The tables of norms. A list is several if it holds files, and otherwise the rows of one."""
    if isinstance(norms, list | tuple) and all(isinstance(each, str | os.PathLike | Sheet) for each in norms):
        return list(norms)
    return [] if norms is None else [norms]


def _check_design(
    match: object, related: float | None, unrelated: float | None, re_pair: bool, split: str | None
) -> None:
    if match is not None:
        refuse_unused(select, "where --match gives the related words", related=related, split=split)
    elif related is None:
        raise SemspaceError("a design needs related words: name your own with --match, or give --related 0.4")
    if re_pair:
        refuse_unused(select, "with --re-pair", unrelated=unrelated)
    if related is not None and unrelated is not None and unrelated >= related:
        raise SemspaceError(f"--unrelated must be below --related, not {unrelated:g} against {related:g}")


def _items(
    space: Space,
    targets: str | Sequence[str],
    match: str | Sequence[str] | None,
    sheet: "TableSource | Sheet | None",
    encoding: str | None,
    is_design: bool,
) -> tuple[Sheet | None, list[str], list[str]]:
    """The sheet, the targets, and the word to match for each. A lone word that is unknown is an error."""
    source = None
    if sheet is not None:
        if not isinstance(match, str | None):
            raise SemspaceError("with --sheet, --match names one of its columns")
        source, targets = read_words(sheet, targets, encoding, match)
        match = match and source.column(source.named(match))
    if not len(targets):
        raise SemspaceError("name the target words, or with --sheet the one column that holds them")
    if isinstance(match, str):
        space.row(match)
    if isinstance(targets, str):
        space.query(targets)
        if match is None and not is_design and targets not in space:
            raise SemspaceError(f"{targets!r} is not one word; name a word to match with --match")
        targets = [targets]
    models = [match] * len(targets) if isinstance(match, str) else targets if match is None else match
    if len(models) != len(targets):
        raise SemspaceError(f"give one word to match or one for each of the {len(targets)} targets")
    return source, cell_texts(targets), cell_texts(models)


def _matched(known: Variables, on: str | Sequence[str] | None, splits: list[str | None]) -> list[Variable]:
    """The variables of the study. One that is split is matched between related and unrelated words."""
    given = [on] if isinstance(on, str) else on or ()
    named = [name for each in given for name in ([each] if known.has_column(each) else split_commas(each))]
    variables = list(map(known.named, named)) or known.usual()
    for variable in (known.named(name) for name in splits if name is not None):
        if variable.labels:
            raise SemspaceError(f"{variable.name!r} holds labels, and only numbers can be high or low")
        variables.append(variable)
    return list({each.name: each for each in variables}.values())


def _place(variables: list[Variable], variable: Variable) -> int:
    return [each.name for each in variables].index(variable.name)


def _limits(space: Space, variables: list[Variable], factor: float, letters: int) -> list[float]:
    """The greatest difference allowed in each variable. Labels must be the same."""
    own = {each.name for each in variables if each.is_own}
    if "frequency" not in own:
        lacking = (
            "the vectors have no frequencies" if space.frequencies is None else "frequency is not matched"
        )
        refuse_unused(select, f"where {lacking}", frequency_within=factor)
    if "letters" not in own:
        refuse_unused(select, "where letters are not matched", letters_within=letters)
    limits = {"frequency": np.log10(factor), "letters": letters}
    return [limits[each.name] if each.is_own else 0 if each.labels else np.inf for each in variables]


def _pool(
    space: Space, pool: FilePath | Sequence[str] | Sheet | None, names: bool, encoding: str | None
) -> np.ndarray:
    if pool is None:
        return spelled_words(space)
    refuse_unused(select, "with --pool, whose words may all be chosen", names=names)
    if isinstance(pool, str | os.PathLike | Sheet):
        pool = read_sheet(pool, header=False, encoding=encoding).column(0)
    return listed_words(space, cell_texts(pool))
