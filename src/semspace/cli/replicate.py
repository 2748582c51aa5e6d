"""Commands that run a paper's studies again."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import SemspaceError, require
from .declared import adapts
from .output import Output, progress_bar, say

if TYPE_CHECKING:
    from ..tables.table import Table


PAGES = (".html", ".htm")


@adapts("replication.frank2009:frank2009", plot="learning:replication_plot")
def frank2009(*, out: Output = Output(), **options: Any) -> "Table":
    from ..replication.frank2009 import frank2009

    if data := options.get("data"):
        out.check(*data.rglob("*.tsv"), *data.rglob("*.jsonl"))
    return frank2009(**options)


@adapts("replication.landauer1997:replicate", checks=False, source=None)
def landauer1997(
    inputs: list[Path], /, *, report: Path | None = None, out: Output = Output(), **options: Any
) -> None:
    """
    Parameters
    ----------
    inputs
        The corpus, as for 'semspace build', or a space that holds one.
    report
        The page to write. Default: landauer1997.html.
    """
    from ..plots.report import save_report
    from ..replication.landauer1997 import replicate
    from ..tables.targets import check_target

    if report is None and out.output and out.output.suffix.lower() in PAGES:
        report, out = out.output, replace(out, output=None)
    report = report or Path("landauer1997.html")
    if report.suffix.lower() not in PAGES:
        raise SemspaceError(f"the report is a web page, so end its name in .html, not {report.name!r}")
    require("matplotlib", "plots", "the report")
    files = [*inputs, *(value for value in options.values() if isinstance(value, Path))]
    check_target(report, files, force=out.force)
    out.check(*files)
    with progress_bar() as progress:
        result = replicate(inputs, progress=progress, **options)
    save_report(result, report, force=out.force)
    say(f"Wrote the report to {report}")
    out.show(result.table())
