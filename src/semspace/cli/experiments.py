"""Commands for experiments: `score`, `select`, `coherence` and `sweep`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import semspace

from ..errors import SemspaceError
from .options import Count, Encoding, Measure, Space
from .output import Output, progress_bar

Lines = Annotated[bool, Parameter(help="The input is plain text with one item on each line.")]


def score(
    space: Space,
    sheet: str,
    /,
    *,
    a: str | None = None,
    b: str | None = None,
    against: str | None = None,
    matrix: bool = False,
    context_a: str | None = None,
    context_b: str | None = None,
    measure: Measure = "cosine",
    no_header: bool = False,
    lines: Lines = False,
    encoding: Encoding = None,
    seed: int = 0,
    out: Output = Output(),
) -> None:
    """Give a sheet back with the similarity of two of its columns, whose cells are words or whole texts.

    Parameters
    ----------
    sheet
        A CSV, TSV, Excel, Parquet or JSON Lines file, or a folder of texts; - for stdin.
    a
        A column, by its name or its number from 1.
    b
        The column to compare it with.
    against
        Compare every cell of --a with this text, or with the text in this file.
    matrix
        Compare every cell of --a with every other, or with every cell of --b.
    context_a
        The column of the sentences or passages that colour the words of --a.
    context_b
        The same for --b.
    no_header
        The first row is data.
    seed
        For the random pairs behind the percentile.
    """
    out.check(space, sheet, against)
    with progress_bar() as progress:
        table = semspace.score(
            semspace.load(space),
            sheet,
            a=a,
            b=b,
            against=_text_or_file(against, encoding),
            matrix=matrix,
            context_a=context_a,
            context_b=context_b,
            measure=measure,
            header=not no_header,
            lines=lines,
            encoding=encoding,
            seed=seed,
            progress=progress,
        )
    out.show(table)


def select(
    space: Space,
    /,
    *targets: str,
    low: float = -1,
    high: float = 1,
    n: Count = 10,
    match: str | None = None,
    frequency_within: float = 2,
    letters_within: int = 1,
    pool: str | None = None,
    reuse: bool = False,
    sheet: str | None = None,
    density: bool = False,
    threshold: float = 0.5,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """Choose words within a band of similarity to a target, matched on frequency and length.

    Parameters
    ----------
    targets
        Words. With --sheet, the column that holds them.
    low
        The least cosine with the target.
    high
        The greatest.
    match
        Match to this word and not to the target. With --sheet, a column of such words.
    frequency_within
        How many times rarer or commoner a word may be.
    letters_within
        How many letters shorter or longer it may be.
    pool
        A file with a word on each line; choose only among them.
    reuse
        Let a word serve several targets.
    sheet
        Read the targets from this file.
    density
        Choose nothing, and give each target's mean cosine with its -n nearest neighbours.
    threshold
        With --density, also count the neighbours that are at least this similar.
    """
    from ..experiments import stimuli
    from ..read.sheets import read_sheet

    if not targets or (sheet and len(targets) > 1):
        raise SemspaceError("name the target words, or with --sheet the one column that holds them")
    out.check(space, sheet, pool)
    opened, source = semspace.load(space), None
    words: str | Sequence[str] = targets[0] if len(targets) == 1 else targets
    models: str | Sequence[str] | None = match
    if sheet:
        source = read_sheet(sheet, columns=[targets[0], match], encoding=encoding)
        words, models = source.column(source.named(targets[0])), match and source.column(source.named(match))
    if density:
        table = stimuli.density(opened, words, n=n, threshold=threshold)
        out.show(source.table({name: table[name] for name in list(table.columns)[1:]}) if source else table)
        return
    allowed = None if pool is None else read_sheet(pool, header=False, encoding=encoding).column(0)
    limits: dict[str, Any] = {"frequency_within": frequency_within, "letters_within": letters_within}
    out.show(
        stimuli.select(
            opened, words, low=low, high=high, n=n, match=models, pool=allowed, reuse=reuse, **limits
        )
    )


def coherence(
    space: Space,
    /,
    *inputs: str,
    unit: Literal["sentence", "line", "paragraph"] | int = "sentence",
    lags: str = "2",
    prompt: str | None = None,
    transitions: bool = False,
    plot: Path | None = None,
    lines: Lines = False,
    text: str | None = None,
    id: str | None = None,
    speakers: list[str] | None = None,
    language: str | None = None,
    encoding: Encoding = None,
    out: Output = Output(),
) -> None:
    """How well each sentence of a text follows from the last, with a row for each text.

    Parameters
    ----------
    inputs
        Text files, folders, sheets with a text in each row, or CHAT transcripts; - for stdin.
    unit
        The parts to compare. A number means runs of that many words, for speech without punctuation.
    lags
        Also compare parts this far apart, such as 2,3,5.
    prompt
        Also compare each part with this text, or with the text in this file.
    transitions
        A row for each step from one part to the next.
    plot
        Draw each text's profile in this .png, .svg or .pdf file.
    text
        The column of a sheet that holds the text.
    id
        The column of a sheet that names each text.
    speakers
        The speakers to keep from CHAT transcripts, such as CHI. Each speaker has a row.
    language
        For finding sentences, such as de. Default: the space's.
    """
    from ..plots.experiments import coherence_plot
    from ..plots.figure import check_plot, save_figure

    if not inputs:
        raise SemspaceError("name the texts: semspace coherence SPACE FILE...")
    out.check(space, prompt, *inputs)
    check_plot(plot, space, *inputs, force=out.force)
    with progress_bar() as progress:
        table = semspace.coherence(
            semspace.load(space),
            [Path(name) for name in inputs],
            unit=unit,
            lags=_numbers(lags, "--lags"),
            prompt=_text_or_file(prompt, encoding),
            transitions=transitions or plot is not None,
            lines=lines,
            text=text,
            id=id,
            speakers=speakers,
            language=language,
            encoding=encoding,
            progress=progress,
        )
    steps = table.extras.pop("transitions", None)
    out.show(steps if transitions else table)
    if plot is not None:
        save_figure(coherence_plot(steps), plot, force=out.force)


def sweep(
    space: Space,
    /,
    *tests: str,
    dims: str | None = None,
    plot: Path | None = None,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    encoding: Encoding = None,
    seed: int = 0,
    out: Output = Output(),
) -> None:
    """Score your own tests at each number of dimensions, up to the space's own, without building again.

    Parameters
    ----------
    tests
        Files of ratings, multiple choice or analogies, as for 'semspace evaluate'.
    dims
        The numbers to try, such as 50,100,300.
    plot
        Draw the curves in this .png, .svg or .pdf file.
    a
        The column of a pair's first word or text.
    b
        The column of its second.
    rating
        The column of its rating.
    seed
        For the bootstrap intervals.
    """
    from ..plots.experiments import sweep_plot
    from ..plots.figure import check_plot, save_figure

    out.check(space, *tests)
    check_plot(plot, space, *tests, force=out.force)
    steps = None if dims is None else _numbers(dims, "--dims")
    columns: dict[str, Any] = {"a": a, "b": b, "rating": rating, "encoding": encoding}
    with progress_bar() as progress:
        table = semspace.sweep(
            semspace.load(space), *tests, dims=steps, seed=seed, progress=progress, **columns
        )
    out.show(table)
    if plot is not None:
        save_figure(sweep_plot(table), plot, force=out.force)


def _text_or_file(given: str | None, encoding: str | None) -> str | None:
    """What looks like a file's name must be one: a slip of the keys is never scored as a text."""
    from ..read.files import read_text, suffix_of
    from ..read.formats import FORMATS, TEXTS

    if given is None or not (
        os.path.isfile(given) or suffix_of(given) in {*FORMATS, ".doc", ".docx", ".pdf"}
    ):
        return given
    if suffix_of(given) not in (*TEXTS, ""):
        raise SemspaceError(f"{given} is not plain text; save the text as .txt, or give it in quotes")
    return read_text(given, encoding)


def _numbers(listed: str, option: str) -> list[int]:
    parts = listed.replace(",", " ").split()
    if not all(map(str.isdecimal, parts)):
        raise SemspaceError(f"{option} takes whole numbers with commas between them, not {listed!r}")
    return list(map(int, parts))
