"""`semspace replicate frank2009`."""

from pathlib import Path

from ..errors import at_least
from .options import Plot
from .output import Output, progress_bar


def frank2009(*, data: Path | None = None, seed: int = 0, plot: Plot = None, out: Output = Output()) -> None:
    """Run the studies of Frank, Goodman & Tenenbaum (2009) again, published beside measured.

    Parameters
    ----------
    data
        The folder of the Rollins corpus: situations.jsonl, gold.tsv and published/intentional.tsv.
        Without it, only the individuation study and a generated corpus are run.
    """
    from ..plots.figure import check_plot, save_figure
    from ..plots.learning import replication_plot
    from ..replication import frank2009 as studies

    at_least(0, seed=seed)
    inputs = [*data.rglob("*.tsv"), *data.rglob("*.jsonl")] if data else []
    out.check(*inputs)
    check_plot(plot, force=out.force)
    with progress_bar() as progress:
        table = studies.frank2009(data, seed=seed, progress=progress)
    if plot:
        save_figure(replication_plot(table), plot, force=out.force)
    out.show(table)
