import pytest

import semspace
from semspace.read.judgments import read_judgments
from semspace.read.queries import read_queries


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("q.json", '{"1": "heart attack", "2": "lung"}'),
        ("q.json", '["heart attack", "lung"]'),
        ("q.json", '[{"id": 1, "text": "heart attack"}, {"id": 2, "text": "lung"}]'),
        ("q.txt", "1. heart attack\n2. lung\n"),
        ("q.txt", "1 heart attack\n2 lung\n"),
        ("q.qry", ".I 001\n.W\nheart\nattack\n.N\n 1. A note\n.I 002\n.W\nlung\n"),
        (
            "q.xml",
            '<topic number="1"><query>heart attack</query></topic><topic number="2"><query>lung</query>',
        ),
    ],
)
def test_queries_as_they_are_saved(tmp_path, name, saved):
    (tmp_path / name).write_text(saved)
    assert read_queries(tmp_path / name) == {"1": "heart attack", "2": "lung"}


def test_a_number_that_starts_a_query_is_kept(tmp_path):
    (tmp_path / "q.txt").write_text("1984 orwell\n2001 odyssey\n")
    assert read_queries(tmp_path / "q.txt") == {"1": "1984 orwell", "2": "2001 odyssey"}


@pytest.mark.parametrize(
    ("name", "saved"),
    [("r.json", '{"1": {"28": 1, "35": 1}}'), ("r.rel", "1  28 0 0.000000\n1  35 0 0.000000\n")],
)
def test_judgments_as_they_are_saved(tmp_path, name, saved):
    (tmp_path / name).write_text(saved)
    assert read_judgments(tmp_path / name) == read_judgments({1: [28, 35]}) == {"1": {"28": 1, "35": 1}}


def test_judgments_may_spell_an_id_as_the_run_does(tmp_path):
    space = semspace.build({"my notes.txt": "A heart.", "other": "A lung."}, model="search")
    (tmp_path / "qrels.txt").write_text("1 0 my%20notes.txt 1\n")
    assert semspace.evaluate(space, ["heart"], qrels=tmp_path / "qrels.txt")["MAP"] == [1, 1]


def test_evaluate_takes_queries_as_search_does(index, cli, tmp_path):
    (tmp_path / "q.txt").write_text("piano\n")
    (tmp_path / "r.txt").write_text(f"1 0 {index.search('piano')[0].id} 1\n")
    options = "--queries", tmp_path / "q.txt", "--qrels", tmp_path / "r.txt", "--json"
    assert cli("evaluate", index.path, *options).rows[0]["MAP"] == 1
