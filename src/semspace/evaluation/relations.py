"""Tests of relations: graded examples, labelled pairs, entailing patterns and multiple-choice analogies."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import SemspaceError, at_least, warn
from ..models.relations import questions, ranking
from ..models.relations.reading import read_labels, read_pairs, split_pair
from ..models.relations.similarity import INGREDIENTS
from ..models.relations.space import RelationSpace, relation_space
from ..read import choices
from ..read.sheets import Sheet
from ..tables.table import Table
from .kinds import read_test_sheet
from .ratings import RATING
from .scoring import complete_rows, result_row, unknown_words
from .statistics import estimate, mean, spearman

if TYPE_CHECKING:
    from ..spaces.space import Space

METHODS = ("combined", *INGREDIENTS)
FEEDBACK = 10
FOLDS = 5
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Rows = list[dict[str, Any]]


def macro_f(gold: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 over the gold labels. A pair left without a label counts as missed."""
    labels = np.unique(gold)[:, None]
    is_gold, is_predicted = gold == labels, predicted == labels
    hits = np.sum(is_gold & is_predicted, axis=1)
    return float(np.mean(2 * hits / (is_gold.sum(axis=1) + is_predicted.sum(axis=1))))


def average_precision(truths: np.ndarray, scores: np.ndarray) -> float:
    """The mean precision at each true item. Tied scores enter together, and missing ones last."""
    if not truths.any():
        return np.nan
    levels = np.unique(-_missing_last(scores), return_inverse=True)[1]
    found = np.bincount(levels, truths)
    return float(found @ (found.cumsum() / np.bincount(levels).cumsum()) / found.sum())


def _missing_last(scores: np.ndarray) -> np.ndarray:
    return np.nan_to_num(scores, nan=-2)


def _row(
    sheet_name: str, measure: str, method: str, result: dict[str, float], values: np.ndarray
) -> dict[str, Any]:
    row = result_row(os.path.basename(sheet_name), measure, result, values)
    return {"test": row.pop("test"), "measure": row.pop("measure"), "method": method, **row}


def _table(rows: Rows, space: RelationSpace, pairs: Iterable[Iterable[str]]) -> Table:
    return Table.from_rows(rows, unknown=unknown_words(space, [word for pair in pairs for word in pair]))


def _graded(space: RelationSpace, sheet: Sheet, items: bool, seed: int) -> Table:
    """SemEval-2012 Task 2: each relation's candidates against its examples, missing ones ranked last."""
    pairs, ratings = read_pairs(sheet, space.size)[1], sheet.numbers(_rating_column(sheet))
    splits = sheet.column("split") if sheet.find("split") is not None else [""] * len(sheet)
    relations: dict[tuple[str, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for row, (split, name, role) in enumerate(
        zip(splits, sheet.column("relation"), sheet.column("role"), strict=True)
    ):
        if role.lower() not in ("example", "candidate"):
            raise SemspaceError(f"{sheet.where(row)}: the role must be example or candidate, not {role!r}")
        relations[split, name][role.lower() == "candidate"].append(row)
    found = ranking.profiles(space, pairs, "combined")
    ways = {method: (method, 0) for method in METHODS} | {"combined, feedback": ("combined", FEEDBACK)}
    scores = {name: np.full(len(sheet), np.nan, np.float32) for name in ways}
    for (_, relation), (examples, candidates) in relations.items():
        if not (examples and candidates):
            raise SemspaceError(f"{sheet.name}: the relation {relation!r} needs both examples and candidates")
        ours, theirs = found.take(np.array(examples)), found.take(np.array(candidates))
        for name, (method, feedback) in ways.items():
            scores[name][candidates] = ranking.against(ours, theirs, method, feedback)["similarity"]
    if items:
        return sheet.table({"similarity": scores["combined"]} | {name: scores[name] for name in INGREDIENTS})
    rows = []
    for split in sorted(set(splits)):
        lists = [candidates for (own, _), (_, candidates) in relations.items() if own == split]
        for name, values in scores.items():
            rhos = np.array([spearman(_missing_last(values[each]), ratings[each]) for each in lists])
            measure = f"mean_spearman_{split}" if split else "mean_spearman"
            rows.append(
                _row(
                    sheet.name, measure, name, estimate(mean, rhos, seed=seed), values[np.concatenate(lists)]
                )
            )
    return _table(rows, space, pairs)


def _rating_column(sheet: Sheet) -> int:
    return sheet.index("rating") if (place := sheet.find(*RATING)) is None else place


def _rated(space: RelationSpace, sheet: Sheet, items: bool, seed: int) -> Table:
    """Two pairs and people's rating of their likeness in each row."""
    table, ratings = space.relate_pairs(sheet), sheet.numbers(_rating_column(sheet))
    if items:
        return table
    similarity, _, *ingredients, _ = list(table.columns.values())[len(sheet.header) :]
    rows = [
        _row(sheet.name, "spearman", method, estimate(spearman, scores, ratings, seed=seed), scores)
        for method, scores in zip(METHODS, (similarity, *ingredients), strict=True)
    ]
    return _table(rows, space, read_pairs(sheet, 2 * space.size)[1])


def _labelled(
    space: RelationSpace, sheet: Sheet, items: bool, seed: int, train: Any, encoding: str | None
) -> Table:
    """BLESS and the like. Without `train` or a train file beside the test file, by cross-validation."""
    from ..models.relations.labelling import label

    pairs, gold = read_pairs(sheet, space.size)[1], np.array(read_labels(sheet))
    path = Path(sheet.name)
    if (
        train is None
        and "test" in path.name
        and (beside := path.with_name(path.name.replace("test", "train"))).is_file()
    ):
        warn(f"learning the labels from {beside.name}; name another file with --train")
        train = beside
    if train is not None:
        lessons, taught = read_pairs(train, space.size, encoding)
        columns = label(space, pairs, taught, read_labels(lessons))
    else:
        warn(f"no --train file was named, so {path.name} is scored by {FOLDS}-fold cross-validation")
        folds, columns = np.random.default_rng(seed).permutation(len(pairs)) % FOLDS, {}
        for fold in np.unique(folds):
            held, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            part = label(
                space, [pairs[row] for row in held], [pairs[row] for row in rest], gold[rest].tolist()
            )
            for name, cells in part.items():
                columns.setdefault(name, np.full(len(pairs), None))[held] = cells
    if items:
        return sheet.table(columns)
    kept = complete_rows(sheet, (gold != "").tolist())
    _, codes = np.unique(
        [*gold[kept], *(columns["predicted"][row] or "" for row in kept)], return_inverse=True
    )
    result = estimate(macro_f, codes[: len(kept)], codes[len(kept) :], seed=seed)
    return _table(
        [_row(sheet.name, "macro_f", "combined", result, np.array(columns["probability"], float)[kept])],
        space,
        pairs,
    )


def _is_entailment(sheet: Sheet) -> bool:
    return len(sheet.header) == 3 and all(
        " " in sheet.column(place)[0] or "," in sheet.column(place)[0] for place in (0, 1)
    )


def _entailing(space: RelationSpace, sheet: Sheet, items: bool, seed: int) -> Table:
    """Levy-Holt: two statements, each as "subject, pattern, object", and whether one entails the other."""
    from ..models.relations import paraphrase
    from ..models.relations.wording import aligned_patterns, literal_words

    truths, patterns = [], []
    for row, (*statements, truth) in enumerate(zip(*map(sheet.column, range(3)), strict=True)):
        parts = [statement.split(",") for statement in statements]
        if truth.lower() not in _TRUTHS or any(len(each) < 3 for each in parts):
            raise SemspaceError(
                f"{sheet.where(row)}: write two statements as 'subject, pattern, object', then True or False"
            )
        truths.append(_TRUTHS[truth.lower()])
        patterns.append(
            aligned_patterns(space, *((each[0], " ".join(each[1:-1]), each[-1]) for each in parts))
        )
    columns = paraphrase.compare_patterns(space, *zip(*patterns, strict=True))
    bags = [(set(literal_words(ours)), set(literal_words(theirs))) for ours, theirs in patterns]
    columns["word_overlap"] = np.array([len(a & b) / len(a | b) if a | b else np.nan for a, b in bags])
    if items:
        return sheet.table(columns)
    scores = {"combined": columns["similarity"]} | {
        name: columns[name] for name in (*paraphrase.INGREDIENTS, "word_overlap")
    }
    rows = [
        _row(
            sheet.name,
            "average_precision",
            name,
            estimate(average_precision, truths, values, seed=seed),
            values,
        )
        for name, values in scores.items()
    ]
    return Table.from_rows(rows, share_true=float(np.mean(truths)))


def _multiple_choice(
    space: RelationSpace, source: Any, name: str, items: bool, seed: int, encoding: str | None
) -> Table:
    """The accuracy on answered questions, and on all with a guess's chance for the rest."""
    asked = choices.read_choices(source, encoding)
    for question in asked:
        if question.answer is None:
            raise SemspaceError(
                f"{question.where}: the question has no answer; add it, or use 'semspace relate choose'"
            )
    if items:
        return questions.answer(space, asked, "combined")
    rows, chances = [], [1 / len(question.choices) for question in asked]
    for method in (*METHODS, "lra"):
        credits = np.array(questions.answer(space, asked, method)["credit"], float)
        for measure, values in (
            ("accuracy", credits),
            ("accuracy_with_guesses", np.where(np.isnan(credits), chances, credits)),
        ):
            rows.append(_row(name, measure, method, estimate(mean, values, seed=seed), credits))
    return _table(rows, space, (split_pair(pair) for each in asked for pair in (each.stem, *each.choices)))


def evaluate_relations(
    space: "Space",
    source: Any,
    *,
    train: Any = None,
    items: bool = False,
    seed: int = 0,
    encoding: str | None = None,
) -> Table:
    """Each score with its 95% bootstrap interval and its coverage, or with `items` each item's result.

    The layout tells the test; docs/relations.md lists them. `train` holds labelled pairs to learn from.
    """
    at_least(0, seed=seed)
    space = relation_space(space)
    if choices.is_sat_text(source, encoding):
        return _multiple_choice(space, source, os.fspath(source), items, seed, encoding)
    sheet = read_test_sheet(source, encoding)
    if choices.holds_pairs(sheet):
        return _multiple_choice(space, sheet, sheet.name, items, seed, encoding)
    if sheet.find("role") is not None:
        return _graded(space, sheet, items, seed)
    if sheet.find("d") is not None:
        return _rated(space, sheet, items, seed)
    if _is_entailment(sheet):
        return _entailing(space, sheet, items, seed)
    return _labelled(space, sheet, items, seed, train, encoding)
