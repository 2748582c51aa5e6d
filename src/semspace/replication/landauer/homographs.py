"""Homograph priming: a word alone suggests all its senses, and its passage only the one that fits."""

from pathlib import Path
from typing import Any

import numpy as np

from ...evaluation.statistics import estimate, mean
from ...experiments.cells import Cells
from ...read.sheets import read_sheet
from ...steps.compare.measures import paired
from ...steps.compare.rows import Rows
from ...tables.table import Table
from .model import PaperModel
from .study import Study, above

ITEMS = Path(__file__).with_name("homographs.tsv")
COLUMNS = ("word", "passage", "fitting", "other")
FEWEST = 5
NAME = "Homographs"


def read_items(source: Any, encoding: str | None = None) -> Table:
    """A row for each passage: its homograph, a word of the sense that fits, and one of another sense."""
    sheet = read_sheet(source or ITEMS, columns=COLUMNS, encoding=encoding if source else None)
    return Table(
        {name: sheet.column(name) for name in COLUMNS}, name=Path(sheet.name).name if source else None
    )


def homographs(model: PaperModel, items: Table) -> Study:
    cells = {name: Cells(model.space, items[name]) for name in COLUMNS}
    word, passage, fitting, other = (cells[name].vectors() for name in COLUMNS)
    groups = np.unique([name.casefold() for name in items["word"]], return_inverse=True)[1]
    usable = np.all([column.masses > 0 for column in cells.values()], axis=0)
    kept = np.unique(groups[usable])
    if len(kept) < FEWEST:
        return Study(
            NAME,
            skipped=f"The space knows the words for {len(kept)} homographs, and {FEWEST} are needed; give "
            f"your own with --homographs, in the columns {', '.join(COLUMNS)}.",
        )
    strangers = (groups[:, None] != groups) & usable

    def cosines(cue: np.ndarray) -> np.ndarray:
        """items x 3: with the fitting sense, the other, and on average the senses of other homographs."""
        unrelated = (np.nan_to_num(Rows(fitting).scores(cue)) * strangers).sum(axis=1) / strangers.sum(axis=1)
        return np.column_stack([paired(cue, fitting), paired(cue, other), unrelated])

    def by_homograph(values: np.ndarray) -> dict[str, float]:
        return estimate(mean, [values[usable & (groups == group)].mean() for group in kept], seed=model.seed)

    alone, whole = cosines(word), cosines(passage)
    both = alone[:, :2].min(axis=1) > alone[:, 2]
    origin = (
        f"those of {items.extras['name']}"
        if items.extras["name"]
        else "semspace's own: model-written, in English"
    )
    return Study(
        NAME,
        f"{len(kept)} homographs in {usable.sum()} passages, each with a word for the sense that fits and "
        "one for another sense. Unrelated words are those of the other homographs.",
        [
            above(
                "share of words nearer to both senses than to unrelated words",
                by_homograph(both),
                0.25,
                "above chance, 0.25",
            ),
            above(
                "share of passages nearer to the fitting sense",
                by_homograph(whole[:, 0] > whole[:, 1]),
                0.5,
                "above chance, 0.5",
            ),
        ],
        [f"The items are {origin}. Unlike the paper's, they come with no priming times."],
        Table.from_rows(
            {"cue": name, "target": target, **by_homograph(column)}
            for name, values in (("word alone", alone), ("passage", whole))
            for target, column in zip(("fitting sense", "other sense", "unrelated"), values.T, strict=True)
        ),
    )
