"""The part of a corpus that a filter chooses, while it is being read."""

from collections.abc import Sequence
from itertools import compress

from ..errors import SemspaceError, counted, some
from .column_names import fold
from .documents import Batch
from .filters import Condition, compare_columns, doubts_about, find_field, in_words

_REMEMBERED = 1000  # cells of a field that help to read later ones, as 31/12/1999 does for 3/4/1999


class Selection:
    """`files` are those of which a document was left out."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self.conditions = conditions
        self.read = self.kept = 0
        self.files: set[str] = set()
        self._fields: dict[str, None] = {"id": None}
        self._earlier: dict[str, dict[str | None, None]] = {}
        self._unlike: dict[Condition, dict[str, None]] = {condition: {} for condition in conditions}

    def choose(self, batch: Batch) -> Batch:
        """The batch with only the documents that meet the conditions."""
        self._fields |= dict.fromkeys(batch.metadata)
        meets = self._meets({"id": batch.ids, **batch.metadata}, len(batch.ids))
        self.read += len(meets) - batch.continues
        self.kept += sum(meets[batch.continues :])
        self.files.update(file for file, is_kept in zip(batch.files, meets, strict=True) if not is_kept)
        return Batch(
            list(compress(batch.texts, meets)),
            list(compress(batch.ids, meets)),
            {name: list(compress(cells, meets)) for name, cells in batch.metadata.items()},
            batch.continues and meets[0],
            list(compress(batch.files, meets)),
        )

    def _meets(self, columns: dict[str, Sequence[str | None]], size: int) -> list[bool]:
        """A field that this batch lacks is missing. Earlier cells follow the batch's own in each column."""
        context = max(map(len, self._earlier.values()), default=0)
        padded = {}
        for field in dict.fromkeys(condition.field for condition in self.conditions):
            is_there = fold(field) in map(fold, columns)
            name = find_field(field, columns) if is_there else field
            cells = columns[name] if is_there else [None] * size
            earlier = self._earlier.setdefault(name, {})
            if name not in padded:
                padded[name] = [*cells, *earlier, *[None] * (context - len(earlier))]
                if len(earlier) < _REMEMBERED:
                    earlier |= dict.fromkeys(cells[:_REMEMBERED])
        meets, unlike = compare_columns(self.conditions, padded)
        for condition, cells in unlike.items():
            self._unlike[condition] |= dict.fromkeys(cells)
        return meets[:size].tolist()

    def check(self) -> None:
        """Refuse a field that no document had, and a filter that left nothing."""
        for condition in self.conditions:
            find_field(condition.field, self._fields)
        if self.read and not self.kept:
            field, cells = next(iter(self._earlier.items()))
            values = some(filter(None, cells), 5)
            raise SemspaceError(
                f"no document has {in_words(self.conditions)}; change --where"
                + (f". Values of {field} are {values}" if values else "")
            )

    @property
    def notes(self) -> list[str]:
        doubts = [f"{doubt}." for doubt in doubts_about(self.conditions, self._unlike, True)]
        return [
            f"Kept the {self.kept:,} of {counted(self.read, 'document')} with {in_words(self.conditions)}.",
            *doubts,
        ]
