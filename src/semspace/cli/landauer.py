"""`semspace replicate landauer1997`."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from ..errors import SemspaceError, require
from .output import Output, progress_bar, say

PAGES = (".html", ".htm")


def landauer1997(
    inputs: list[str],
    /,
    *,
    synonyms: str | None = None,
    texts: str | None = None,
    texts_column: str | None = None,
    rating: str | None = None,
    homographs: str | None = None,
    digit_times: str | None = None,
    report: Path | None = None,
    dims: int = 300,
    most_dims: int = 1000,
    weighting: Literal["inverse-entropy", "log-entropy"] = "inverse-entropy",
    unit: Literal["paragraph", "line", "sentence", "document"] | None = None,
    text: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    out: Output = Output(),
) -> None:
    """Run the studies of Landauer & Dumais (1997) on your corpus, and write an HTML report.

    Parameters
    ----------
    inputs
        The corpus, as for 'semspace build', or a space that holds one.
    synonyms
        A multiple-choice test, for the studies of synonyms, dimensions and vocabulary growth.
    texts
        A sheet or a folder of texts for coherence. Default: passages set aside from the corpus.
    texts_column
        The column of --texts that holds them.
    rating
        The column of --texts that says how well each is understood.
    homographs
        A sheet with the columns word, passage, fitting and other. Default: 24 English ones.
    digit_times
        Times to judge digits against 5, in the columns subject, digit, rt and, if there is one, error.
    report
        The page to write. Default: landauer1997.html.
    dims
        The model's dimensions.
    most_dims
        Where the curve over dimensions ends.
    weighting
        The paper's division by entropy, or the weight that is usual today.
    unit
        What counts as one passage of the corpus. Default: paragraph.
    text
        The column of a corpus table that holds the text.
    language
        For finding sentences, such as de.
    encoding
        The corpus's encoding, if not UTF-8, UTF-16 or cp1252.
    seed
        For everything random.
    """
    from ..plots.report import save_report
    from ..replication.landauer1997 import replicate
    from ..tables.targets import check_target

    if report is None and out.output and out.output.suffix.lower() in PAGES:
        report, out = out.output, replace(out, output=None)
    report, files = report or Path("landauer1997.html"), [*inputs, synonyms, texts, homographs, digit_times]
    if report.suffix.lower() not in PAGES:
        raise SemspaceError(f"the report is a web page, so end its name in .html, not {report.name!r}")
    require("matplotlib", "plots", "the report")
    check_target(report, files, force=out.force)
    out.check(*files)
    with progress_bar() as progress:
        result = replicate(
            [Path(name) for name in inputs],
            synonyms=synonyms,
            texts=texts and Path(texts),
            texts_column=texts_column,
            rating=rating,
            homographs=homographs,
            digit_times=digit_times,
            dims=dims,
            most_dims=most_dims,
            weighting=weighting,
            seed=seed,
            progress=progress,
            unit=unit,
            text=text,
            language=language,
            encoding=encoding,
        )
    save_report(result, report, force=out.force)
    say(f"Wrote the report to {report}")
    out.show(result.table())
