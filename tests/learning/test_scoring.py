"""Scores, forced choices, curves and fits, on cases worked by hand."""

import json

import numpy as np
import pytest

import semspace
from semspace.evaluation.curves import learning_curve
from semspace.evaluation.lexicon import forced_choice, read_links, score_lexicon
from semspace.learning import generate

SCENES = [
    {"words": "a b", "objects": "X Y", "intended": "X"},
    {"words": "c", "objects": "X Z", "intended": "Z"},
    {"words": "a", "objects": "X", "intended": None},
]


@pytest.fixture
def lexicon():
    strengths = {("a", "X"): 1, ("b", "Y"): 0.6, ("b", "X"): 0.2, ("c", "Z"): 0.3, ("c", "X"): 0.3}
    return semspace.learn(SCENES, lambda situations: strengths)


def test_scores_by_hand(lexicon):
    with pytest.warns(semspace.SemspaceWarning, match="count as missed: d-z"):
        own, picked, named = score_lexicon(lexicon, [("A", "x"), ("c", "Z"), ("d", "Z")])
    assert own[1:] == ("without the gold", 2, 1, 1 / 2, 1 / 3, 2 / 5)
    assert picked[1:] == ("above 0.2, picked on the gold", 4, 2, 1 / 2, 2 / 3, 4 / 7)
    assert named == ("intentions", "objects named", 2, 1, 1 / 2, 1 / 2, 1 / 2)


def test_an_empty_lexicon_has_no_precision(lexicon):
    assert score_lexicon(lexicon.at(1), [("a", "X")])[0][2:] == (0, 0, None, 0, 0)


@pytest.mark.parametrize("text", ["a\tX\nb\tY\n", "a X\nb Y\n", "object,word\nX,a\nY,b\n"])
def test_gold_files(tmp_path, text):
    (tmp_path / "gold.txt").write_text(text)
    assert read_links(tmp_path / "gold.txt") == {("a", "X"), ("b", "Y")}


def test_forced_choice(lexicon):
    tests = {"word": list("bbcq"), "object": list("XXZX"), "foils": ["", "Z NEW", "X", "Y"]}
    with pytest.warns(semspace.SemspaceWarning, match="never heard.*q"):
        answers = forced_choice(lexicon, tests)
    assert [row[2:] for row in answers] == [
        (3, "Y", 0, pytest.approx(0.25)),
        (3, "X", 1, 1),
        (2, None, 0.5, 0.5),
        (2, None, None, None),
    ]
    assert (answers.extras["accuracy"], answers.extras["coverage"]) == (0.5, 0.75)


def test_learning_curves():
    situations, gold = generate(400, words=100, objects=8)
    curve = learning_curve(
        situations, gold, ["frequency", "pursuit"], points=4, orders=3, seeds=2
    ).to_pandas()
    assert curve.groupby("model").size().to_dict() == {"frequency": 12, "pursuit": 24}
    by_size = curve[curve.model == "frequency"].groupby("situations").guessed.nunique()
    assert by_size[400] == 1 < by_size[100]  # the order changes a beginning, and not the whole
    pursuit = curve[curve.model == "pursuit"].groupby("situations").recall.mean()
    assert pursuit[400] > pursuit[100]


def test_a_fit_recovers_the_model_that_made_the_data(tmp_path):
    rng, lines = np.random.default_rng(0), []
    for label in range(6):
        trials = [[str(i + 1) for i in rng.choice(6, 2 + label % 3, replace=False)] for _ in range(25)]
        counts = np.array([[sum(w in t and o in t for t in trials) for o in "123456"] for w in "123456"]) ** 2
        accuracy = 0.8 * np.diag(counts) / counts.sum(axis=1) + 0.2 / 6
        trials = [{"words": trial, "objects": trial} for trial in trials]
        lines.append(
            json.dumps({"label": label, "trials": trials, "accuracy": accuracy.tolist(), "test": None})
        )
    path = tmp_path / "experiments.jsonl"
    path.write_text("\n".join(lines))
    fit = semspace.fit(path, ["pursuit", "frequency"], folds=3, settings=3, subjects=4)
    assert (fit[0].model, fit[0].fitted_to_all) == ("frequency", "exponent=2 guessing=0.2")
    assert fit.extras["predictions"]["frequency"] == pytest.approx(
        fit.extras["predictions"]["people"], abs=1e-6
    )

    # An experiment's own accuracy must play no part in its prediction.
    path.write_text("\n".join([json.dumps(json.loads(lines[0]) | {"accuracy": [0] * 6}), *lines[1:]]))
    again = semspace.fit(path, "frequency", folds=3).extras["predictions"]["frequency"]
    assert again[:6] == pytest.approx(fit.extras["predictions"]["frequency"][:6])

    path.write_text(lines[0] + '\n{"trials": []}')
    with pytest.raises(semspace.SemspaceError, match=r"line 2: .*'accuracy'"):
        semspace.fit(path)
