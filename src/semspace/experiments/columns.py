"""Which columns of a sheet are worth scoring."""

from ..read.sheets import Sheet
from ..spaces.space import Space
from ..tables.table import Table


def describe_columns(space: Space, sheet: Sheet) -> Table:
    """A sheet's columns, with the first cell of each and whether the space knows any of its first words."""
    heads = [sheet.column(place)[:20] for place in range(len(sheet.header))]
    words = [[cell for cell in head if any(map(str.isalpha, cell))] for head in heads]
    return Table(
        {
            "column": sheet.header,
            "example": [head[0][:80] for head in heads],
            "has_words": [bool(cells and space.bags(cells).known.any()) for cells in words],
        },
        sheet_rows=len(sheet),
    )
