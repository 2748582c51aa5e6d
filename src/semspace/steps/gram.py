"""The product Aᵀ A x, which an SVD repeats dozens of times."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from .._runtime.disk import Stored, panels
from .._runtime.job import Job
from .._runtime.simd import HALF
from .._runtime.workers import Workers, spans
from .column_split import ColumnSplit
from .slabs import halved, slab
from .sparse import Sparse
from .tiles import Rows, Tiles, add_gram

CELLS_PER_SUM = 40  # A group adds up its own product, which pays once it has this many cells a column.
MOST_GROUPS = 64
_SUM_BYTES = 1 << 19  # The tasks' products are added in pieces of this size.
Block = tuple[Rows, Tiles]


def _pairwise_sum(slabs: Iterator[np.ndarray], count: int, spare: list[np.ndarray]) -> np.ndarray:
    """Of the next `count`, a power of two. Halves summed apart and then added give the very same bits."""
    if count == 1:
        return next(slabs)
    total, other = (_pairwise_sum(slabs, count // 2, spare) for _ in range(2))
    total += other
    spare.append(other)
    return total


def _gram_of(groups: Sequence[Sequence[Block]], x: Stored, spare: list[np.ndarray]) -> np.ndarray:
    def product(blocks: Sequence[Block], x: np.ndarray) -> np.ndarray:
        try:
            out = spare.pop()  # Clearing a used slab is several times faster than touching new memory.
            out.fill(0)
        except IndexError:
            out = slab(len(x), np.result_type(x.dtype, np.float32))
        add_gram(blocks, x, out)
        return out

    return _pairwise_sum(map(partial(product, x=np.asarray(x)), groups), len(groups), spare)


def _shape(cells: int, width: int, workers: Workers) -> tuple[int, int]:
    """The groups that a product is summed in, which the data decides, and the tasks that share them."""
    affordable = min(max(cells // (CELLS_PER_SUM * width), 2), MOST_GROUPS)
    groups = 1 << (affordable.bit_length() - 1)
    return groups, min(groups, 1 << (workers.threads - 1).bit_length())


def gram_slabs(cells: int, width: int, workers: Workers) -> int:
    """How many slabs the product holds at once, for a matrix with that many cells and columns."""
    groups, tasks = _shape(cells, width, workers)
    return 1 + tasks * (groups // tasks).bit_length()


class Gram:
    """Aᵀ A for a sparse matrix A, or for the columns of it that `kept` marks.

    `others` then pairs each block with the same rows of the other columns, for `add_gram`.
    """

    def __init__(self, cells: Sparse, job: Job, kept: np.ndarray | None = None) -> None:
        self.side, self.cells = cells.width if kept is None else int(kept.sum()), len(cells.data)
        self._groups, self._tasks = _shape(self.cells, self.side, job.workers)
        self._job, self._slabs = job, gram_slabs(self.cells, self.side, job.workers)
        self._spare: dict[np.dtype, list[np.ndarray]] = {}
        self._blocks, self.others = list[Block](), list[Block]()
        blocks = cells.blocks(min(max(self.cells // (2 * self._groups) + 1, 1 << 16), 1 << 20))
        arrange = partial(_arranged, split=None if kept is None else ColumnSplit(kept), job=job)
        for block, (tiles, *other) in job.workers.local.map(arrange, blocks):
            self._blocks.append((block, tiles))
            self.others += [(block, each) for each in other]

    @cached_property
    def _halves(self) -> np.ndarray:
        return slab(self.side, HALF)

    def __call__(
        self, x: np.ndarray, *, half: bool = False, scale: float = 1, shift: float = 0
    ) -> np.ndarray:
        """scale · (Aᵀ A − shift) x for a slab x, which is used up. Threads or a cluster change no bit of it.

        With `half`, x and A x are rounded to half precision on the way, which halves what is read.
        """
        workers, spare = self._job.workers, self._spare.setdefault(x.dtype, [])
        groups = [self._blocks[first :: self._groups] for first in range(self._groups)]
        tasks = [groups[part] for part in spans(self._groups, self._groups // self._tasks)]
        operand = self._job.share(halved(x, self._halves) if half else x)
        parts = list(workers.map(partial(_gram_of, x=operand, spare=[] if workers.remote else spare), tasks))

        # The sum goes to x, since what comes over a network may lie at any address, and BLAS rounds
        # differently by alignment.
        def add(rows: slice) -> None:
            total = _pairwise_sum((part[rows] for part in parts), len(parts), [])
            np.multiply(total - shift * x[rows] if shift else total, scale, out=x[rows])

        workers.local.each(add, panels(x, _SUM_BYTES))
        if not workers.remote:
            spare += parts
            del spare[self._slabs :]
        return x


def _arranged(block: Sparse, split: ColumnSplit | None, job: Job) -> tuple[Rows, list[Tiles]]:
    """The block's kept columns, their tiles, and the tiles of any others."""

    def keep(array: np.ndarray) -> Stored:
        """Mapped from a file where possible, since the system would not get freed memory back."""
        aside = job.scratch.set_aside(array)
        return aside if job.workers.remote else job.scratch.hold(aside)

    if split is None:
        held = block if job.workers.remote else block.held(job.scratch)
        return (job.share(held.indptr), held.indices, held.data), [Tiles.of(block, keep)]
    own, other = split(block)
    indices = np.asarray(own.indices, np.uint16 if own.width <= 1 << 16 else np.int32)
    rows = keep(own.indptr), keep(indices), keep(np.asarray(own.data))
    return rows, [Tiles.of(own, keep), Tiles.of(other, keep)]
