import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, f1_score

import semspace
from semspace import SemspaceError, SemspaceWarning
from semspace.evaluation.relations import average_precision, macro_f

QUESTIONS = {
    "sat.txt": "# comment\n\nKS type\nbee hive n:n\nrain flood n:n\nfox den n:n\nsmith iron n:n\nb\n\n"
    "190 FROM REAL\nmason stone n:n\npig sty n:n\nice skid n:n\npotter clay n:n\nc\n",
    "plain.txt": "bee hive\nrain flood\nfox den\nsmith iron\nb\n"
    "mason stone\npig sty\nice skid\npotter clay\nc\n",
    "q.jsonl": '{"stem": ["bee", "hive"], "answer": 1, "choice": [["rain", "flood"], ["fox", "den"]]}\n'
    '{"stem": ["mason", "stone"], "answer": 0, "choice": [["potter", "clay"], ["ice", "skid"]]}\n',
    "wide.csv": "id,stem,choice1,choice2,choice3,answer\n1,bee:hive,rain:flood,fox:den,smith:iron,2\n"
    "2,mason:stone,pig:sty,ice:skid,potter:clay,3\n",
    "letters.csv": "question;A;B;C;D;answer\nbee:hive;rain:flood;fox:den;smith:iron;;B\n"
    "mason:stone;pig:sty;ice:skid;potter:clay;fox:den;potter:clay\n",
    "shuffled.csv": "answer,choice2,choice1,stem\nB,fox:den,ice:skid,bee:hive\n"
    "A,pig:sty,potter:clay,mason:stone\n",
    "bare.tsv": "bee:hive\train:flood\tfox:den\tb\nmason:stone\tpotter:clay\tpig:sty\ta\n",
    "named.csv": "question_id,stem,choice1,choice2,answer\nfirst,bee:hive,rain:flood,fox:den,B\n"
    "second,mason:stone,potter:clay,pig:sty,A\n",
    "apart.csv": "stem,answer,distractor1,distractor2\nbee:hive,fox:den,rain:flood,smith:iron\n"
    "mason:stone,potter:clay,pig:sty,\n",
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_multiple_choice_layouts(space, tmp_path, name):
    (file := tmp_path / name).write_text(QUESTIONS[name])
    table = space.answer(file)
    assert table["chosen"] == table["answer"] == ["fox:den", "potter:clay"]
    row = semspace.evaluate(space, file)[0]
    assert (row.measure, row.method, row.score, row.items) == ("accuracy", "combined", 1, 2)


def test_an_unanswerable_question_is_missing_and_earns_a_guess(space):
    rows = [("bee:hive", "rain:flood", "fox:den", "b"), ("zzz:hive", "rain:flood", "fox:den", "b")]
    table = semspace.evaluate(space, rows)
    assert [(row.score, row.coverage) for row in table[:2]] == [(1, 0.5), (0.75, 0.5)]
    assert table.extras["unknown"] == ["zzz"]
    with pytest.raises(SemspaceError, match="row 1: the answer 'e' is none of the choices"):
        space.answer([("bee:hive", "rain:flood", "fox:den", "e")])


@pytest.mark.parametrize("stem", [{}, {"stem": ""}])
def test_a_choice_never_stands_in_for_a_missing_stem(space, stem):
    with pytest.raises(SemspaceError, match="stem"):
        space.answer([stem | {"choice1": "bee:hive", "choice2": "fox:den", "choice3": "pig:sty"}])


def test_a_gap_among_the_choices_never_shifts_the_answer(space):
    question = {"stem": "bee:hive", "a": "", "b": "fox:den", "c": "rain:flood", "answer": "b"}
    assert space.answer([question])["answer"] == ["fox:den"]


def test_a_layout_that_is_not_read_is_refused(space):
    with pytest.raises(SemspaceError, match="choice1, choice2"):
        space.answer([{"a": "bee", "b": "hive", "c": "fox", "d": "den", "correct": 1}])


def test_graded_examples(space):
    listed = [
        ("example", "bee", "hive", None),
        ("candidate", "fox", "den", 9),
        ("candidate", "rain", "flood", 5),
        ("candidate", "zzz", "den", 1),
    ]
    rows = [dict(zip(("role", "a", "b", "rating"), row, strict=True), relation="home") for row in listed]
    table = semspace.evaluate(space, rows)
    assert table["method"] == ["combined", "patterns", "offsets", "words", "roles", "combined, feedback"]
    assert (table[0].score, table[0].items, table[0].covered) == (pytest.approx(1), 3, 2)


def test_rated_pairs_of_pairs(space):
    rows = {"a": ["bee"] * 3, "b": ["hive"] * 3, "c": ["bee", "fox", "rain"], "d": ["hive", "den", "flood"]}
    assert semspace.evaluate(space, rows | {"rating": [3, 2, 1]})[0].score == pytest.approx(1)


def test_labelled_pairs_learn_from_the_train_file_or_by_folds(space, pairs, tmp_path):
    lines = [pair.replace(":", "\t") + f"\t{name}\n" for name, listed in pairs.items() for pair in listed]
    (test := tmp_path / "r-test.tsv").write_text("".join(lines[::2]))
    with pytest.warns(SemspaceWarning, match="cross-validation"):
        assert semspace.evaluate(space, test)[0].score > 0.8
    (tmp_path / "r-train.tsv").write_text("".join(lines[1::2]))
    with pytest.warns(SemspaceWarning, match="r-train.tsv"):
        assert semspace.evaluate(space, test)[0].score == 1


def test_entailing_patterns_are_aligned_by_their_arguments(space, tmp_path):
    (file := tmp_path / "e.tsv").write_text(
        "rain, causes, a flood\ta flood, is due to, rain\tTrue\n"
        "rain, causes, a flood\train, is due to, a flood\tFalse\n"
    )
    scores = {row.method: row.score for row in semspace.evaluate(space, file)}
    assert (scores["combined"], scores["word_overlap"]) == (1, 0.5)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1))
def test_measures_match_scikit_learn(rows):
    gold, found = np.array([(0, 0), *rows]).T
    assert macro_f(gold, found) == pytest.approx(
        f1_score(gold, found, labels=np.unique(gold), average="macro")
    )
    assert average_precision(gold == 0, found / 3) == pytest.approx(average_precision_score(gold == 0, found))


def test_the_public_files_are_recognised(space, shared_data):
    folder = shared_data / "relations"
    graded = semspace.evaluate(space, folder / "semeval2012-task2.tsv")
    assert set(graded["measure"]) == {"mean_spearman_test", "mean_spearman_train"}
    assert semspace.evaluate(space, folder / "levy-holt-dev.tsv")[0].items == 5486
