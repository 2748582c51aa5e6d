"""A labelled sparse matrix. The kinds differ only in how they are counted."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from .._runtime import store
from ..text.labels import Labels
from .sparse import Sparse

if TYPE_CHECKING:
    from scipy.sparse import sparray


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    """Rows are words or pairs; columns are passages (unlabelled), contexts or patterns.

    With `by_column`, `cells` holds the transpose, as a term-document matrix is counted a passage at a time.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> corpus = semspace.tokenise(texts)
    >>> semspace.term_document(corpus).shape
    (6, 4)
    """

    cells: Sparse
    rows: Labels
    columns: Labels | None = None
    by_column: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        height, width = self.cells.shape
        return (width, height) if self.by_column else (height, width)

    def __repr__(self) -> str:
        return f"<Matrix: {self.shape[0]:,} x {self.shape[1]:,}, {len(self.cells.data):,} cells>"

    def to_scipy(self) -> "sparray":
        """Copy the cells for SciPy.

        Returns
        -------
        sparray
            Rows by columns.

        Examples
        --------
        >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
        >>> corpus = semspace.tokenise(texts)
        >>> int(semspace.term_document(corpus).to_scipy().sum())
        14
        """
        cells = self.cells.to_scipy().sorted_indices()
        return cells.T if self.by_column else cells

    def arrays(self) -> store.Arrays:
        columns = {} if self.columns is None else {"columns": self.columns.packed()}
        return {
            **self.cells.arrays(),
            **columns,
            "rows": self.rows.packed(),
            "by_column": np.array([self.by_column]),
        }

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        columns = Labels.unpacked(arrays["columns"]) if "columns" in arrays else None
        by_column = np.asarray(arrays["by_column"]).item()
        return cls(Sparse.from_arrays(arrays), Labels.unpacked(arrays["rows"]), columns, by_column)
