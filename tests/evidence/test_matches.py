import pytest

import semspace

pytestmark = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")


@pytest.fixture(scope="module")
def vectors():
    """Forty unrelated words, of which two are near one another."""
    words = {f"w{n}": [float(n == dim) for dim in range(40)] for n in range(2, 40)}
    return semspace.import_vectors(words | {"doctor": [1] + [0] * 39, "nurse": [4, 3] + [0] * 38})


def test_each_kind_of_match(vectors):
    table = semspace.explain(vectors, "w2 doctor sails w3", "Sailing nurse w4 w2")
    assert [(row.word_a, row.word_b, row.match) for row in table] == [
        ("w2", "w2", "word"),
        ("sails", "sailing", "stem"),
        ("doctor", "nurse", "meaning"),
    ]
    assert table.to_dict()["similarity"] == [1, None, pytest.approx(0.8)]
    assert (table.extras["only_a"], table.extras["only_b"]) == (["w3"], ["w4"])
    assert table[0].cosine + table[2].cosine == pytest.approx(table.extras["similarity"])


@pytest.mark.parametrize("options", [{"dims": 5}, {"reduction": "none"}, {"model": "classic", "dims": 5}])
def test_the_parts_add_up_to_the_scores(records, options):
    space = semspace.build(records, **options)
    a, b = records[0]["text"] + " zebra", records[4]["text"] + " zebras"
    table = semspace.explain(space, a, b, n=100)
    assert sum(table["overlap"]) == pytest.approx(space.similarity(a, b, measure="overlap"), abs=1e-6)
    assert table.extras["hybrid"] == pytest.approx(space.similarity(a, b, measure="hybrid"))
    assert len(set(table["word_a"])) == len(set(table["word_b"])) == len(table) == table.extras["matches"]


def test_the_commands_take_texts(records, tmp_path, capsys):
    from semspace.cli import main

    path, plot = str(tmp_path / "s"), tmp_path / "matches.svg"
    space = semspace.build(records, id="id", dims=5, output=path)
    main(["explain", path, "the doctor sails", "a nurse sailing", "--plot", str(plot)])
    assert "stem" in capsys.readouterr().out
    assert plot.exists()
    main(["similarity", path, records[0]["id"], records[4]["id"], "--documents", "--measure", "overlap"])
    expected = space.similarity(records[0]["text"], records[4]["text"], measure="overlap")
    assert f"{expected:.4f}" in capsys.readouterr().out


def test_texts_with_nothing_in_common_have_no_rows(vectors):
    table = semspace.explain(vectors, "zebra okapi", "w3")
    assert (len(table), table.extras["similarity"], table.extras["overlap"]) == (0, None, 0)
