"""How well each part of a text follows from those before it (Foltz, Kintsch & Landauer 1998)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from .._runtime.progress import Progress, silent, tracked
from .._runtime.workers import Workers, weighted_spans
from ..errors import SemspaceError, at_least, checks_keywords, counted, warn
from ..read.sources import Source
from ..spaces.space import Space
from ..tables.table import Column, Table
from .cells import unknown_column
from .chance import above
from .methods import coherence_methods
from .parts import Parts, ratio
from .segments import check_segments, paragraphs, segments
from .sources import texts_sheet

FEWEST_TEXTS = 10  # A regression on length needs this many texts.
_BLOCK = 200_000  # characters
_ITEM = re.compile(r"[\w'’-]{1,30}(?: [\w'’-]{1,30})?")  # such as "cat" or "polar bear"


@checks_keywords
def coherence(
    space: Space,
    texts: Source,
    *,
    unit: str | int = "sentence",
    lags: Sequence[int] | int = (2,),
    prompt: str | None = None,
    transitions: bool = False,
    lines: bool = False,
    text: str | None = None,
    id: str | None = None,
    speakers: Sequence[str] | str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Measure how well each part of a text follows from the last.

    Parameters
    ----------
    space
        Any space with word vectors.
    texts
        One text, or anything that `build` reads.
    unit
        The parts to compare: sentence, line or paragraph. A number means runs of that many words, for
        speech without punctuation.
    lags
        Also compare parts this far apart, such as 2,3,5.
    prompt
        Also compare each part with this text.
    transitions
        Add the extra of that name, with a row for each step from one part to the next.
    lines
        The input is plain text with one item on each line.
    text
        The column of a sheet that holds the text.
    id
        The column of a sheet that names each text.
    speakers
        The speakers to keep from CHAT transcripts, such as CHI. Each speaker has a row.
    language
        For finding sentences, such as de. Default: the space's.
    encoding
        The file's encoding, where it is not found by itself.
    progress
        Called with the stage, the work done and the work in all.

    Returns
    -------
    Table
        A row for each text. `coherence` is the mean cosine of adjacent parts, and `shuffled` what a
        random order gives on average. `adjusted` is the weighted mean cosine between the words of
        adjacent parts, which does not grow with their length. What cannot be measured is missing. The
        extra `methods` is a paragraph for a paper.

    Examples
    --------
    >>> space = semspace.import_vectors({"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})
    >>> round(semspace.coherence(space, "Cat. Dog. Car.")[0].coherence, 2)
    0.7
    """
    check_segments(unit, language)
    lags = [lags] if isinstance(lags, int) else lags
    for lag in lags:
        at_least(1, lags=lag)
    target = None if prompt is None else space.query(prompt, as_text=True)
    sheet = texts_sheet(texts, lines=lines, text=text, id=id, speakers=speakers, encoding=encoding)
    ids, wholes = sheet.cells[0], sheet.cells[-1]
    if unit != 1:
        _refuse_single_words(wholes)
    method = _Method(space, unit, sorted(set(lags) - {1}), target, language or space.analyser.language)
    blocks = weighted_spans(np.cumsum([0, *map(len, wholes)]), _BLOCK // (8 if space.is_sparse else 1))
    results = Workers().map(lambda rows: method.measure(wholes[rows], ids[rows], transitions), blocks)
    by_text, by_step = zip(*tracked(results, "measuring", len(blocks), progress), strict=True)
    columns = _joined(by_text)
    columns["length_residual"] = _residuals(columns["coherence"], columns[f"words_per_{_noun(unit)}"])
    if missing := int(np.isnan(columns["coherence"]).sum()):
        verb = "has" if missing == 1 else "have"
        warn(f"{missing:,} of {counted(len(ids), 'text')} {verb} no coherence; the column 'note' says why")
    extras = {"transitions": Table(_joined(by_step))} if transitions else {}
    described = replace(sheet, header=sheet.header[:-1], cells=sheet.cells[:-1])
    return described.table(columns, **extras, methods=coherence_methods(unit, has_prompt=prompt is not None))


@dataclass
class _Method:
    space: Space
    unit: str | int
    lags: list[int]
    prompt: Any
    language: str | None

    def measure(
        self, texts: list[str], ids: list[str], transitions: bool
    ) -> tuple[dict[str, Column], dict[str, Column]]:
        """The columns for some texts, and for their transitions."""
        parts = Parts(self.space, [segments(text, self.unit, self.language) for text in texts])
        steps = {"coherence": parts.cosines(), "adjusted": parts.word_cosines()}
        steps |= {f"lag_{lag}": parts.cosines(lag) for lag in self.lags} | {"given": parts.given()}
        if self.prompt is not None:
            steps["prompt"] = parts.likeness(self.prompt)
        shuffled = parts.shuffled()
        by_text = self._by_text(texts, parts, steps, shuffled)
        return by_text, _by_step(ids, parts, steps, shuffled) if transitions else {}

    def _by_text(
        self, texts: list[str], parts: Parts, steps: dict[str, np.ndarray], shuffled: np.ndarray
    ) -> dict[str, Column]:
        means = {name: parts.mean(values) for name, values in steps.items()}
        bags, places = parts.cells.bags, parts.cells.places
        words, scored = parts.total(bags.total[places]), parts.total(~np.isnan(steps["coherence"]))
        large = Parts(self.space, [found if len(found := paragraphs(text)) > 1 else [] for text in texts])
        unknown: dict[int, list[str]] = {}
        for part, names in parts.cells.unknown.items():
            unknown.setdefault(int(parts.owners[part]), []).extend(names)
        name = _noun(self.unit)
        return {
            "coherence": means["coherence"],
            "shuffled": shuffled,
            "above_shuffled": above(means["coherence"], shuffled),
            "adjusted": means["adjusted"],
            "length_residual": [None] * len(texts),  # until all texts are in
            **means,
            "between_paragraphs": large.mean(large.cosines()),
            f"{name}s": parts.counts,
            f"words_per_{name}": ratio(words, parts.counts),
            "scored": scored.astype(np.int64),
            "coverage": ratio(parts.total(bags.known[places]), words),
            "note": [_note(name, count, pairs) for count, pairs in zip(parts.counts, scored, strict=True)],
            "unknown": unknown_column(len(texts), unknown),
        }


def _refuse_single_words(texts: list[str]) -> None:
    """Rows of one item each are a list to be scored in order. Unspaced scripts are told by punctuation."""
    filled = [text.strip() for text in texts if text.strip()]
    single = sum(bool(_ITEM.fullmatch(text)) for text in filled)
    if len(filled) >= FEWEST_TEXTS and single >= 0.9 * len(filled):
        raise SemspaceError(
            "the texts are single words, which have no coherence. To score them in order, as a fluency list, "
            "use 'semspace sequence' with --text and --by"
        )


def _by_step(
    ids: list[str], parts: Parts, steps: dict[str, np.ndarray], shuffled: np.ndarray
) -> dict[str, Column]:
    later, unknown = np.flatnonzero(parts.positions > 0), parts.cells.unknown
    sides = [
        {row: unknown[part] for row, part in enumerate(chosen.tolist()) if part in unknown}
        for chosen in (later - 1, later)
    ]
    return {
        "id": [ids[owner] for owner in parts.owners[later]],
        "transition": parts.positions[later],
        "coherence": steps["coherence"][later],
        "shuffled": shuffled[parts.owners[later]],
        **{name: values[later] for name, values in steps.items()},
        "before": [parts.texts[part - 1] for part in later],
        "after": [parts.texts[part] for part in later],
        "unknown": unknown_column(len(later), *sides),
    }


def _residuals(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """What is left of the scores after a least-squares line in log size; NaN if there are too few for one."""
    usable, residuals = ~np.isnan(scores), np.full(len(scores), np.nan, np.float32)
    if usable.sum() >= FEWEST_TEXTS:
        design = np.vander(np.log(sizes[usable], dtype=np.float64), 2)
        residuals[usable] = scores[usable] - design @ np.linalg.lstsq(design, scores[usable])[0]
    return residuals


def _noun(unit: str | int) -> str:
    return "run" if isinstance(unit, int) else unit


def _note(unit: str, parts: int, scored: int) -> str | None:
    if scored:
        return None
    return ("no words", f"only one {unit}", f"no two adjacent {unit}s have known words")[min(parts, 2)]


def _joined(blocks: Sequence[dict[str, Column]]) -> dict[str, Any]:
    def join(parts: list[Column]) -> Column:
        return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else list(chain.from_iterable(parts))

    return {name: join([block[name] for block in blocks]) for name in blocks[0]}
