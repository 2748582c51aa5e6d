"""Choosing stimuli, and the density of a word's neighbourhood."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from .._runtime.workers import spans
from ..errors import SemspaceError, at_least, some, warn
from ..read.cells import cell_text
from ..spaces.space import Space
from ..steps.compare.measures import best
from ..tables.table import Table
from .cells import Cells

NEIGHBOURS = 10
_COLUMNS = ("target", "match", "word", "similarity", "frequency", "letters", "density", "note")


def select(
    space: Space,
    targets: str | Sequence[str],
    *,
    low: float = -1,
    high: float = 1,
    n: int = 10,
    match: str | Sequence[str] | None = None,
    frequency_within: float = 2,
    letters_within: int = 1,
    pool: Sequence[str] | None = None,
    reuse: bool = False,
) -> Table:
    """For each target, up to n words whose cosine with it lies from `low` to `high`, the best matched first.

    They are matched to the target, or to its word in `match`: within a factor of `frequency_within` in
    frequency, and within `letters_within` in length. Imported vectors are matched on their rank, which by
    Zipf's law is inverse to frequency. Candidates are the words of `pool`, or else all that are spelled with
    letters alone. Unless `reuse`, no word serves twice. A target that gets none has a row that says why.
    """
    at_least(1, n=n, frequency_within=frequency_within)
    at_least(0, letters_within=letters_within)
    if not -1 <= low < high <= 1:
        raise SemspaceError(f"a band needs -1 ≤ low < high ≤ 1, not {low:g} to {high:g}")
    targets, models = _paired(space, targets, match)
    pool = pool if pool is None or isinstance(pool, str) else _texts(pool)
    candidates = _Candidates(space, pool, frequency_within, letters_within)
    own, model_rows = space.find(targets), space.find(models)
    if not reuse:
        candidates.use(np.concatenate([own, model_rows]))
    rows, short = [], []
    for place, (scores, lacking) in enumerate(_cosines(space, targets)):
        found, note = np.empty(0, np.int64), _unusable(lacking or [models[place]])
        if not lacking and model_rows[place] >= 0:
            in_band = (scores >= low) & (scores <= high) & (np.arange(len(scores)) != own[place])
            found, note = candidates.best(in_band, model_rows[place], n)
            short += [targets[place]] * (len(found) < n)
        if not reuse:
            candidates.use(found)
        chosen = [candidates.facts(row) | {"similarity": scores[row]} for row in found.tolist()]
        named = {"target": targets[place], "match": models[place]}
        rows += [named | row for row in chosen or [{"note": note}]]
    if short:
        warn(f"fewer than {n} for {some(short)}; widen the band, --frequency-within or --letters-within")
    table = Table.from_rows(rows, [name for name in _COLUMNS if name != "match" or match is not None])
    words = space.find([word or "" for word in table["word"]])
    table.columns["similarity"] = np.array(table["similarity"], np.float32)
    table.columns["density"] = _densities(space, words, NEIGHBOURS)
    return table


def _unusable(words: list[str]) -> str:
    return f"not a word of this space: {some(words)}" if any(words) else "an empty cell"


def _texts(cells: Iterable[object]) -> list[str]:
    """A column from pandas may hold numbers and missing values."""
    return [cell_text(cell).strip() for cell in cells]


def _paired(
    space: Space, targets: str | Sequence[str], match: str | Sequence[str] | None
) -> tuple[list[str], list[str]]:
    """The targets and the word to match for each. A lone word that is unknown is an error."""
    if isinstance(match, str):
        space.row(match)
    if isinstance(targets, str):
        space.query(targets)
        if match is None and targets not in space:
            raise SemspaceError(f"{targets!r} is not one word; name a word to match with --match")
        targets = [targets]
    models = [match] * len(targets) if isinstance(match, str) else targets if match is None else match
    if len(models) != len(targets):
        raise SemspaceError(f"give one word to match or one for each of the {len(targets)} targets")
    return _texts(targets), _texts(models)


def _cosines(space: Space, targets: Sequence[str]) -> Iterator[tuple[np.ndarray, list[str]]]:
    """Each target's cosines with every word, and its unknown words."""
    for part in spans(len(targets), 64):
        cells = Cells(space, targets[part])
        unknown, masses = cells.unknown, cells.masses
        for place, scores in enumerate(np.clip(space.rows().scores(cells.vectors()), -1, 1)):
            yield scores, unknown.get(place, [] if masses[place] else [""])


class _Candidates:
    """The words that may still be chosen, and what they are matched on."""

    def __init__(self, space: Space, pool: Sequence[str] | None, factor: float, letters: int) -> None:
        self._space, self._factor, self._within = space, factor, letters
        names = space.words.names
        if space.analyser.tokens == "tagged":
            names = [name.rpartition("/")[0] for name in names]
        self._letters = np.fromiter(map(len, names), np.int64, len(names))
        counts = 1 / np.arange(1, len(names) + 1) if space.frequencies is None else space.frequencies
        self._logs = np.log(np.where(counts > 0, counts, 0.5))
        if pool is None:
            self._free = np.fromiter(map(is_spelled, names), bool, len(names))
        else:
            rows = space.find(pool)
            self._free = np.isin(np.arange(len(names)), rows)
            if lacking := [word for word, row in zip(pool, rows, strict=True) if word and row < 0]:
                warn(f"words of the pool that are not in this space: {some(lacking)}")

    def use(self, rows: np.ndarray) -> None:
        self._free[rows[rows >= 0]] = False

    def best(self, in_band: np.ndarray, model: int, n: int) -> tuple[np.ndarray, str]:
        """The n free words in the band that are most like the model, and what to say if there are none."""
        rows = np.flatnonzero(in_band & self._free)
        rows = rows[rows != model]
        often = np.abs(self._logs[rows] - self._logs[model])
        long = np.abs(self._letters[rows] - self._letters[model])
        reach = np.log(self._factor) + 1e-9
        misfit = often / reach + long / (self._within + 1)
        misfit[(often > reach) | (long > self._within)] = np.nan
        note = f"none of {len(rows):,} in the band is a match" if len(rows) else "no word is in the band"
        return rows[best(-misfit, n)], note

    def facts(self, row: int) -> dict[str, object]:
        counts = self._space.frequencies
        frequency = None if counts is None else int(counts[row])
        return {"word": self._space.words[row], "frequency": frequency, "letters": int(self._letters[row])}


def is_spelled(word: str) -> bool:
    """No digits and no punctuation. Beyond ASCII, a letter may carry marks that `isalpha` refuses."""
    return word.isalpha() or not any(sign.isascii() and not sign.isalpha() for sign in word)


def density(
    space: Space, words: str | Sequence[str], *, n: int = NEIGHBOURS, threshold: float = 0.5
) -> Table:
    """Each word's mean cosine with its n nearest neighbours (after Buchanan, Westbury & Burgess 2001), and
    the number of words whose cosine with it reaches `threshold`."""
    at_least(1, n=n)
    if isinstance(words, str):
        space.row(words)
        words = [words]
    words = _texts(words)
    rows, counts = space.find(words), space.frequencies
    known, near = np.flatnonzero(rows >= 0), np.full(len(words), None)
    for part in spans(len(known), 64):
        chosen = rows[known[part]]
        scores = space.rows().scores(space.vectors[chosen])
        scores[np.arange(len(chosen)), chosen] = np.nan
        near[known[part]] = (scores >= threshold).sum(axis=1).tolist()
    if lacking := [word for word, row in zip(words, rows, strict=True) if word and row < 0]:
        warn(f"not words of this space: {some(lacking, 20)}")
    return Table(
        {
            "word": words,
            "density": _densities(space, rows, n),
            "neighbors": near.tolist(),
            "frequency": [None if counts is None or row < 0 else int(counts[row]) for row in rows],
            "vector_length": np.where(rows >= 0, space.lengths[rows], np.nan),
        }
    )


def _densities(space: Space, rows: np.ndarray, n: int) -> np.ndarray:
    """NaN for a row of -1. In an unreduced space, the words that share no context with a word are at 0."""
    densities, known = np.full(len(rows), np.nan, np.float32), rows >= 0
    others = min(n, int(np.count_nonzero(space.lengths)) - 1)
    if known.any() and others:
        scores = space.rows().nearest(space.vectors[rows[known]], others, skip=rows[known])[1]
        densities[known] = np.nansum(scores, axis=1) / others
    return densities
