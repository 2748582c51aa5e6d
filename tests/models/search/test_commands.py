import json
import sys

import pytest

import semspace
from semspace import SemspaceError, SemspaceWarning
from semspace.read.judgments import read_judgments
from semspace.read.queries import read_queries

QUERIES = {"7": 'piano, "violin"', "9": "ship"}


def test_build_search_add_remove(cli, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "cats.txt").write_text("Cats sleep in the sun.\n\nThey purr.")
    (notes / "dogs.md").write_text("Dogs sleep in a kennel.")
    (tmp_path / "owls.txt").write_text("Owls sleep by day.")
    space = tmp_path / "notes.space"
    assert cli("build", notes, "-o", space, "--model", "search").status == 0
    result = cli("search", space, "the", "cat", "--json").json
    assert list(result["rows"][0])[:5] == ["query_id", "rank", "id", "score", "snippet"]
    assert result["rows"][0]["id"] == "cats.txt"
    assert result["ignored"] == [{"query_id": "1", "word": "the", "reason": "stop word"}]
    assert cli("add", space, tmp_path / "owls.txt", "--json").rows[0]["documents"] == 3
    assert "**Owls**" in cli("search", space, "owl").out
    assert cli("remove", space, "cats.txt").status == 0
    assert cli("search", space, "cat", "--json").rows == []
    assert cli("info", space, "--json").json["removed"] == 1


def test_search_options(cli, index, lsa, tmp_path):
    (queries := tmp_path / "queries.txt").write_text("piano\n\nship\n")
    for space in (index.path, lsa.path):
        rows = cli("search", space, "--queries", queries, "-n", 2, "--where", "year>1950", "--json").rows
        assert [(row["query_id"], row["topic"], row["year"]) for row in rows[1:3]] == [
            ("1", "music", "2000"),
            ("2", "sailing", "2000"),
        ]
        assert cli("search", space, "--like", "d0", "--json").rows[0]["topic"] == "medicine"
        assert cli("duplicates", space, "--json").rows == []
        assert "empty" in cli("search", space, "").error
        assert "give one of" in cli("search", space).error
    assert "snippet" not in cli("search", index.path, "piano", "--no-snippets").out
    assert "--model search" in cli("search", lsa.path, "piano", "--mode", "keyword").error


def test_a_terminal_gets_whole_snippets_and_no_control_codes(cli, tmp_path, monkeypatch):
    rows = [
        {"id": "[red]a", "text": "The [bold]piano \x1b[2J plays.", "by": "\x1b]0;x"},
        {"id": "b", "text": "x"},
    ]
    semspace.build(rows, model="search", output=tmp_path / "s")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = cli("search", tmp_path / "s", "piano").out
    assert "1. [red]a" in out and "The [bold]" in out and "\x1b[2J" not in out and "\x1b]" not in out
    out = cli("search", tmp_path / "s", "piano", "--passages").out
    assert "characters 0 to 27" in out and "The [bold]piano" in out and "\x1b[2J" not in out


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.tsv", '7\tpiano, "violin"\r\n9\tship\r\n'),
        ("q.txt", '\ufeff7\tpiano, "violin"\n\n9\tship'),
        ("q.tsv", 'Query\tQID\npiano, "violin"\t7\nship\t9\n'),
        ("q.csv", 'id;text\n7;"piano, ""violin"""\n9;ship\n'),
        ("q.tsv", '"7"\t"piano, ""violin"""\n"9"\t"ship"\n'),
        ("q.tsv", '7;"piano, ""violin"""\n9;ship\n'),
        ("q.csv", '7,"piano, ""violin"""\n9,ship\n'),
        (
            "q.jsonl",
            "\n".join(json.dumps({"_id": id, "text": q, "metadata": {}}) for id, q in QUERIES.items()),
        ),
        (
            "topics",
            '<top><num> Number: 7\n<title> piano,\n"violin"\n<desc> x</top><num>9</num><title>ship',
        ),
    ],
)
def test_queries_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_queries(tmp_path / name) == QUERIES


@pytest.mark.parametrize(
    ("name", "content"),
    [("q.txt", "red, white\nblue, green\n"), ("q.csv", "query\nred, white\nblue, green\n")],
)
def test_commas_do_not_split_a_list_of_queries(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_queries(tmp_path / name) == {"1": "red, white", "2": "blue, green"}


@pytest.mark.parametrize(
    "content",
    [
        "7 0 007 2\n7 0 b 0\n9  Q0 c 1\n",
        "query-id\tcorpus-id\tscore\r\n7\t007\t2\r\n7\tb\t0\r\n9\tc\t1\r\n",
        "relevance;doc_id;query_id\n2;007;7\n0;b;7\n1;c;9\n",
        "7 007 2\n7 b 0\n9 c 1\n9 c 1\n",
    ],
)
def test_judgments_as_they_are_published(tmp_path, content):
    (tmp_path / "qrels").write_bytes(content.encode())
    assert read_judgments(tmp_path / "qrels") == {"7": {"007": 2, "b": 0}, "9": {"c": 1}}


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_queries, "1\tred\n1\tblue\n", "line 2: the query id '1' is used twice"),
        (read_queries, "1\tred\nblue\n", "line 2: no tab"),
        (read_queries, "\n", "holds no queries"),
        (read_judgments, "1 0 a 1\n1 0 b yes\n", "line 2"),
        (read_judgments, "1 0 a 1\n1 0 a 0\n", "line 2: query 1 has two grades"),
        (read_judgments, "1 Q0 a 1 2.5 run\n", "has 6 column"),
    ],
)
def test_bad_files_are_named(tmp_path, read, content, message):
    (tmp_path / "bad.txt").write_text(content)
    with pytest.raises(SemspaceError, match=message):
        read(tmp_path / "bad.txt")


def test_measures_worked_by_hand(cli, tmp_path):
    texts = {"a b": "fox", "b": "fox", "c": "fox hen hen", "d": "owl"}
    space = semspace.build(texts, model="search", keyword_only=True, output=tmp_path / "s")
    (tmp_path / "qrels").mkdir()
    (tmp_path / "queries.tsv").write_text("1\tfox\n2\tzebra\n")
    (tmp_path / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\tscore\n1\tb\t1\n1\td\t1\n2\td\t1\n")
    [row] = cli("evaluate", space.path, tmp_path, "--run", tmp_path / "run", "--json").rows
    ndcg = 0.63093 / 1.63093  # the second of two tied hits is relevant, and the other is not found
    wanted = {"ranking": "keyword", "MAP": 0.125, "nDCG@10": ndcg / 2, "recall@100": 0.25}
    assert row == pytest.approx(wanted | {"queries": 2, "coverage": 0.5}, abs=1e-5)
    lines = [line.split() for line in (tmp_path / "run").read_text().splitlines()]
    assert [line[:4] for line in lines] == [
        ["1", "Q0", "a%20b", "1"],
        ["1", "Q0", "b", "2"],
        ["1", "Q0", "c", "3"],
    ]
    assert float(lines[0][4]) > float(lines[1][4])


def test_evaluation_stands_beside_keyword_search(index, lsa, records):
    qrels = {"1": {record["id"]: 1 for record in records if record["topic"] == "music"}}
    for space, name in ((index, "fused"), (lsa, "lsa")):
        table = semspace.evaluate(space, ["piano"], qrels=qrels)
        assert table["ranking"] == [name, "keyword"] and table["MAP"][0] > 0.95 > table["MAP"][1]
    with pytest.warns(SemspaceWarning, match="left out: 2"):
        assert semspace.evaluate(index, ["piano", "ship"], qrels=qrels)["queries"] == [1, 1]
    with pytest.raises(SemspaceError, match="right id="):
        semspace.evaluate(index, ["piano"], qrels={"1": {"17": 1}})


def test_sync_makes_the_space_match_a_folder(cli, tmp_path):
    def synced():
        return tuple(cli("add", space, notes, "--sync", "--json").rows[0].values())

    def found(word):
        return semspace.load(space).search(word, mode="keyword")["id"]

    (notes := tmp_path / "notes").mkdir()
    for animal in ("cats", "dogs", "owls", "bats"):
        (notes / f"{animal}.txt").write_text(f"{animal} sleep.\n\n" + "They wake again. " * 400)
    space = tmp_path / "notes.space"
    semspace.build(notes, model="search", output=space)
    assert "--sync" in cli("add", space, notes).error
    assert synced() == (0, 0, 4)
    (notes / "deep").mkdir()
    (notes / "deep" / "eels.txt").write_text("Eels sleep in mud.")
    assert synced() == (1, 0, 5)
    (notes / "cats.txt").write_text("Cats purr.")
    (notes / "dogs.txt").unlink()
    assert synced() == (1, 2, 4)
    (notes / "bats.txt").unlink()
    assert synced() == (0, 1, 3)
    assert synced() == (0, 0, 3)
    assert found("purr") == ["cats.txt"]
    assert sorted(found("sleep")) == ["deep/eels.txt", "owls.txt"]


def test_sync_sees_changed_metadata_and_needs_ids():
    rows = [{"id": "a", "year": 1, "text": "red fox"}, {"id": "b", "year": 2, "text": "red hen"}]
    space = semspace.build(rows, model="search")
    assert space.add([rows[0], rows[1] | {"year": 3}], sync=True)[0] == (1, 1, 2)
    assert space.search("red", where="year=3")["id"] == ["b"]
    with pytest.raises(SemspaceError, match="by id"):
        space.add(["red fox"], sync=True)


def test_add_keeps_to_the_speakers_of_the_build(tmp_path):
    for name in ("a.cha", "b.cha"):
        (tmp_path / name).write_text(
            "@UTF8\n@Begin\n@Participants:\tCHI Child, MOT Mother\n"
            "*MOT:\tlook at the duck .\n*CHI:\tquack .\n@End\n"
        )
    space = semspace.build(tmp_path / "a.cha", model="search", speakers=["MOT"])
    space.add(tmp_path / "b.cha")
    assert space.corpus.ids == ["a.cha:MOT", "b.cha:MOT"]
    space.add({"note": "A duck."})
    assert len(space.search("duck")) == 3
