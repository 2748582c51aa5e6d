"""The names of a matrix's rows or columns."""

import difflib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat

import numpy as np

from .._runtime import store
from .._runtime.disk import Stored


class Labels:
    """Names in order, each found by its key: the name itself, or the stem that the name stands for."""

    _taken_from: "tuple[Labels, np.ndarray] | None" = None

    def __init__(self, names: Iterable[str], keys: Iterable[str] | None = None) -> None:
        self.names = list(names)
        self.keys = self.names if keys is None else list(keys)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> str:
        return self.names[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __repr__(self) -> str:
        shown, more = ", ".join(map(repr, self.names[:5])), ", ..." if len(self) > 5 else ""
        return f"<{len(self):,} labels: {shown}{more}>"

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self)), strict=True))

    def find(self, key: str) -> int | None:
        return self.index.get(key)

    def find_all(self, keys: Iterable[str]) -> np.ndarray:
        """Each key's position, or -1."""
        return np.fromiter(map(self.index.get, keys, repeat(-1)), np.int32)

    def names_at(self, positions: Iterable[int]) -> list[str]:
        return list(map(self.names.__getitem__, positions))

    def take(self, positions: np.ndarray) -> "Labels":
        chosen = positions.tolist()
        keys = None if self.keys is self.names else map(self.keys.__getitem__, chosen)
        taken = Labels(map(self.names.__getitem__, chosen), keys)
        taken._taken_from = self, positions.astype(np.int32)
        return taken

    def positions_of(self, other: "Labels") -> np.ndarray:
        """`find_all` for the other's keys, which takes no time if they were taken from these."""
        if other._taken_from and other._taken_from[0] is self:
            return other._taken_from[1].copy()
        return self.find_all(other.keys)

    def close_to(self, name: str, n: int = 3) -> list[str]:
        """Names spelled nearly like `name`, among those that start or end as it does.

        One that differs much in length must share its first five letters, as a form with another ending does.
        Those with the fewest edits come first, and of those the earliest, which are a corpus's commonest.
        """
        first, last, start, size = name[:1], name[-2:], name[:5], len(name)
        if size >= 100:
            return []
        near = [
            other
            for other in self.names
            if (other[:1] == first or other[-2:] == last)
            and (abs(len(other) - size) <= 2 or other[:5] == start)
        ]
        from rapidfuzz.distance import OSA

        close = set(difflib.get_close_matches(name, near, 4 * n, cutoff=0.75))
        ranked = sorted(filter(close.__contains__, near), key=lambda other: OSA.distance(name, other))
        return list(dict.fromkeys(ranked))[:n]

    def packed(self) -> np.ndarray:
        return store.pack({"names": self.names, "keys": None if self.keys is self.names else self.keys})

    @classmethod
    def unpacked(cls, array: Stored) -> "Labels":
        return cls(**store.unpack(array))
