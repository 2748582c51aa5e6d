import json

import pytest

import semspace
from semspace import SemspaceError, SemspaceWarning
from semspace.evaluation.retrieval import evaluate_retrieval
from semspace.read.files import Upload
from semspace.read.judgments import read_judgments
from semspace.read.queries import read_queries

WORDS = ["wing", "rotor", "nozzle", "strut"]


def upload(text):
    return Upload("file", text.encode())


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    path = tmp_path_factory.mktemp("smart") / "all.4"
    path.write_text(
        "".join(f".I {n}\n.T\n{word}\n.A\nnobody\n.W\non the {word}\n" for n, word in enumerate(WORDS, 1))
    )
    return semspace.build(path, model="search", keyword_only=True)


def test_a_smart_file_is_its_records(space):
    assert space.corpus.ids == ["1", "2", "3", "4"]
    assert space.corpus.document_text(1) == "rotor\n\non the rotor"


def test_each_trec_topic_keeps_its_own_text():
    topics = (
        "<top>\n<num> Number: 007\n<desc> Description:\nlift &amp; drag\n<narr> Narrative:\nx\n</top>\n"
        "<top>\n<num> Number: 8 </num>\n<title> Topic: rotor\n<desc> Description:\ny\n</top>\n"
    )
    assert read_queries(upload(topics)) == {"7": "lift & drag", "8": "rotor"}
    with pytest.raises(SemspaceError, match="topic 1 has no <title>"):
        read_queries(upload("<top>\n<num> 1\n</top>\n" + topics))


def test_zeros_before_an_id_change_nothing(space):
    scores = evaluate_retrieval(space, {"01": "wing", "2": "rotor"}, qrels=upload("1 0 001 1\n02 0 2 1\n"))
    assert (scores["MAP"][0], scores["queries"][0]) == (1, 2)


def test_judgments_that_count_the_queries_by_position(space):
    queries = upload("".join(f".I {n:03}\n.W\n{word}\n" for n, word in zip([1, 4, 8, 9], WORDS, strict=True)))
    with pytest.warns(SemspaceWarning, match="by position"):
        assert evaluate_retrieval(space, queries, qrels={n: [n] for n in "1234"})["MAP"][0] == 1
    with pytest.raises(SemspaceError, match="by position and not by id"):
        evaluate_retrieval(space, queries, qrels={n: [n] for n in "124"})


def test_cranfields_grades_run_from_the_best():
    with pytest.warns(SemspaceWarning, match="reversed"):
        judgments = read_judgments(upload("1 11 1\n1 12 2\n1 13 3\n1 14 4\n1 15 -1\n"))
    assert list(judgments["1"].values()) == [4, 3, 2, 1, 0]


def test_a_query_is_no_answer_to_itself(tmp_path):
    texts = {"p": "tax the sugar in drinks", "q": "sugar is harmless", "r": "build more roads"}
    space = semspace.build(texts, model="search", keyword_only=True)
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\np\tq\t1\n")
    (tmp_path / "queries.jsonl").write_text(json.dumps({"_id": "p", "text": "sugar tax"}))
    assert evaluate_retrieval(space, tmp_path, depth=1)["nDCG@10"][0] == 1
    assert evaluate_retrieval(space, {"p": texts["p"]}, qrels={"p": ["q"]})["MAP"][0] == 1
    assert evaluate_retrieval(space, {"p": "sugar tax"}, qrels={"p": ["q"]})["MAP"][0] == 0.5


def test_queries_as_a_spreadsheet_saves_them(space):
    queries = upload("Our topics\t\n1.0\twing\n2.0\trotor\n")
    assert list(read_queries(queries).values()) == ["wing", "rotor"]
    assert evaluate_retrieval(space, queries, qrels={"1": ["1"], "2": ["2"]})["MAP"][0] == 1
    with pytest.raises(SemspaceError, match="ids and no queries"):
        read_queries(upload("1\t\n2\t\n"))
