import csv
from copy import copy
from unittest.mock import patch

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError, SemspaceWarning

pytestmark = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
WORDS = ["doctor", "nurse", "ship", "violin", "wheat", "the", "zzz"]


def test_agrees_with_similarity_on_any_space(any_space):
    pairs = [("doctor", "nurse"), ("Doctor", "ship"), ("the fever of a patient", "a storm and the ship zzz")]
    table = semspace.score(any_space, pairs)
    assert table["similarity"] == pytest.approx([any_space.similarity(a, b) for a, b in pairs], abs=1e-5)
    assert table["percentile"][0] > 70 > table["percentile"][1]
    assert table["unknown"] == [None, None, "zzz"]
    assert (table[0].frequency_a is None) == (any_space.frequencies is None)


def test_rounding_error_does_not_decide_a_percentile():
    noise = 1e-8 * np.random.default_rng(0).standard_normal((20, 20))
    space = semspace.import_vectors({f"w{number}": row for number, row in enumerate(np.eye(20) + noise)})
    table = semspace.score(space, [("w0", f"w{number}") for number in range(1, 20)])
    assert set(table["percentile"]) == {50}


@given(st.lists(st.tuples(*[st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)] * 2), min_size=1))
def test_a_row_does_not_depend_on_the_others(lsa, pairs):
    def scored(rows):
        return semspace.score(
            lsa, {"n": range(len(rows)), "a": [a for a, _ in rows], "b": [b for _, b in rows]}
        )

    whole, [alone] = scored(pairs), scored(pairs[-1:]).rows
    assert len(whole) == len(pairs)
    assert whole.rows[-1] | {"n": 0} == pytest.approx(alone)
    for row in whole:
        assert (row.similarity is None) == any(not set(cell.split()) - {"zzz"} for cell in (row.a, row.b))


def test_columns_describe_each_side(lsa):
    row = semspace.score(lsa, [("doctor", "nurse zzz ship qqq")])[0]
    doctor, nurse, ship = (int(lsa.frequencies[lsa.row(word)]) for word in ("doctor", "nurse", "ship"))
    assert (row.frequency_a, row.frequency_b) == (doctor, round((nurse * ship) ** 0.5))
    assert row.vector_length_a == pytest.approx(np.linalg.norm(lsa.vector("doctor")))
    assert (row.coverage_a, row.coverage_b, row.unknown) == (1, 0.5, "zzz qqq")


def test_missing_is_empty_and_named(lsa):
    with pytest.warns(SemspaceWarning, match="3 of 4 rows have no score"):
        rows = semspace.score(lsa, [("zzz", "ship"), ("", "ship"), ("?!", "ship"), ("sail", "ship")]).rows
    assert [(row["similarity"], row["percentile"], row["vector_length_a"]) for row in rows[:3]] == [
        (None,) * 3
    ] * 3
    assert [(row["coverage_a"], row["unknown"]) for row in rows[:3]] == [(0, "zzz"), (None, None), (0, "?!")]


def test_a_percentile_does_not_depend_on_earlier_questions(lsa):
    words, texts = [("doctor", "ship")], [("doctor ship", "nurse ship"), ("doctor", "nurse ship")]
    for pairs, options in [
        (words, {}),
        (words + texts, {}),
        (texts, {"seed": 1}),
        (texts, {"measure": "dot"}),
    ]:
        fresh = semspace.score(copy(lsa), pairs, **options)
        assert semspace.score(lsa, pairs, **options)["percentile"] == pytest.approx(fresh["percentile"])


def test_percentile_is_the_share_of_all_word_pairs_below(lsa):
    units = lsa.vectors / lsa.lengths[:, None]
    cosines = (units @ units.T)[np.triu_indices(len(lsa), 1)]
    for row in semspace.score(lsa, [("doctor", "nurse"), ("doctor", "ship"), ("the", "wheat")]):
        below, tied = cosines < row.similarity - 2e-6, abs(cosines - row.similarity) <= 2e-6
        assert 100 * below.mean() - 0.2 < row.percentile < 100 * (below | tied).mean() + 0.2


def test_a_distance_ranks_near_pairs_high(lsa):
    near, far = semspace.score(lsa, [("doctor", "nurse"), ("doctor", "ship")], measure="euclidean")
    assert near.distance < far.distance
    assert near.percentile > far.percentile


CLEAN = [("east", "northeast"), ("null", "NA"), ("TRUE", "café")]
SAVED = {
    "plain": b"prime,target,rt\neast,northeast,1.5\nnull,NA,2\nTRUE,caf\xc3\xa9,3\n",
    "european": b"prime;target;rt\r\neast;northeast;1,5\r\nnull;NA;2\r\nTRUE;caf\xe9;3\r\n",
    "marked": b"\xef\xbb\xbfprime,target,rt\neast,northeast,1.5\nnull,NA,2\nTRUE,caf\xc3\xa9,3\n",
    "titled": b"Experiment 2,,\n,,\nPrime , TARGET,rt\n"
    b" East ,NORTHEAST,1.5\n,,\nnull,NA,2\n\nTRUE,Caf\xc3\xa9,3\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_sheets_as_people_save_them(compass, cli, tmp_path, content):
    (tmp_path / "items.csv").write_bytes(content)
    rows = cli("score", compass.path, tmp_path / "items.csv", "--a", "prime", "--b", "target", "--json").rows
    expected = [0.6, None, 0.36, None, 0.96] if content == SAVED["titled"] else [0.6, 0.36, 0.96]
    assert [row["similarity"] for row in rows] == pytest.approx(expected)


def test_the_users_cells_come_back_and_stay_text(compass, cli, tmp_path):
    source = tmp_path / "items.csv"
    source.write_text("a,b,Similarity,code\neast,north,0.90,007\nzzz,up,=1+1,\n")
    assert "is an input" in cli("score", compass.path, source, "-o", source).error
    for name in ("out.csv", "out.xlsx"):
        assert cli("score", compass.path, source, "-o", tmp_path / name).status == 0
    first, second = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (first["Similarity"], first["code"], first["similarity_2"]) == ("0.90", "007", "0.0")
    assert (second["Similarity"], second["similarity_2"]) == ("'=1+1", "")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["C3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_frame_keeps_its_blank_rows(compass):
    frame = pd.DataFrame({"a": ["east", None, "up"], "b": ["null", None, "true"]})
    assert semspace.score(compass, frame).to_dict()["similarity"] == [
        pytest.approx(0.8),
        None,
        pytest.approx(0.8),
    ]


def test_a_folder_of_essays_against_a_model_answer(lsa, cli, tmp_path):
    (tmp_path / "essays").mkdir()
    (tmp_path / "essays" / "ann.txt").write_text("The nurse and the doctor.")
    (tmp_path / "essays" / "bob.txt").write_text("A ship in a storm.")
    (tmp_path / "model.txt").write_text("A patient in hospital.")
    rows = cli("score", lsa.path, tmp_path / "essays", "--against", tmp_path / "model.txt", "--json").rows
    assert [row["id"] for row in rows] == ["ann.txt", "bob.txt"]
    assert rows[0]["similarity"] == pytest.approx(lsa.similarity(rows[0]["text"], "A patient in hospital."))
    assert "modle.txt" in cli("score", lsa.path, tmp_path / "essays", "--against", "modle.txt").error


def test_a_text_on_each_line_keeps_its_commas(compass, cli, tmp_path):
    (tmp_path / "texts.txt").write_text('east, north\n\n"up\n')
    rows = cli("score", compass.path, tmp_path / "texts.txt", "--lines", "--against", "north", "--json").rows
    assert [(row["id"], row["text"]) for row in rows] == [("1", "east, north"), ("3", '"up')]
    assert rows[0]["similarity"] == pytest.approx(compass.similarity("east north", "north"))


def test_matrix(compass):
    table = semspace.score(compass, {"east": ["east", "northeast", "zzz"]}, a="east", matrix=True).to_dict()
    assert list(table) == ["east", "unknown", "east (row 1)", "northeast", "zzz"]
    assert table["northeast"] == [pytest.approx(0.6), pytest.approx(1), None]
    assert table["zzz"] == [None] * 3
    with pytest.raises(SemspaceError, match="over the limit"):
        semspace.score(compass, [f"w{number}" for number in range(6000)], matrix=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "a= and b=; the columns of .* are 'x', 'y'"),
        ({"a": "x", "b": "z"}, "no column 'z'"),
        ({"a": "x", "b": "0"}, "nothing in column 0"),
        ({"a": "x", "b": "y", "against": "east"}, "only one"),
        ({"a": "x", "against": "zzz"}, "not in this space"),
    ],
)
def test_refusals(compass, options, message):
    with pytest.raises(SemspaceError, match=message):
        semspace.score(compass, {"x": ["east"], "y": ["up"]}, **options)


@pytest.mark.parametrize("options", [{"dims": 6}, {"model": "words", "dims": 6}, {"reduction": "none"}])
def test_context_chooses_a_sense(records, cli, tmp_path, options):
    texts = [record["text"].replace("ward", "mint").replace("deck", "mint") for record in records]
    space = semspace.build(texts, output=tmp_path / "mint.space", **options)
    sick, sea = (
        semspace.in_context(space, "mint", text) for text in ("a fever in hospital", "the ship's voyage")
    )
    assert space.similarity(sick, "nurse") > space.similarity(sick, "anchor")
    assert space.similarity(sea, "nurse") < space.similarity(sea, "anchor")
    sheet = {"a": ["mint"] * 2, "b": ["nurse"] * 2, "c": ["a fever in hospital", ""]}
    expected = [space.similarity(sick, "nurse"), space.similarity("mint", "nurse")]
    with pytest.warns(semspace.SemspaceWarning, match="in 1 of 2 rows a context is empty"):
        assert semspace.score(space, sheet, context_a="c")["similarity"] == pytest.approx(expected, abs=1e-5)
    rows = cli("similarity", space.path, "mint", "nurse", "--context", "a fever in hospital", "--json").rows
    assert rows[0]["similarity"] == pytest.approx(expected[0], abs=1e-5)
    rows = cli("neighbors", space.path, "mint", "--context", "the ship's voyage", "-n", "3", "--json").rows
    assert len(rows) == 3
    assert not {row["word"] for row in rows} & {"mint", "nurse", "doctor"}


@given(
    st.lists(
        st.text("doctrSHIP '’.,1-é\n\0医\ud800") | st.sampled_from(["The Nurses", "a ship's sail zzz zzz"])
    )
)
def test_a_large_sheet_is_read_as_a_small_one_is(lsa, texts):
    small = lsa.bags(texts)
    with patch("semspace.spaces.bags.MUCH_TEXT", 0):
        large = lsa.bags(texts)
    assert large.unknown == small.unknown
    assert (large.rows.tolist(), large.total.tolist()) == (small.rows.tolist(), small.total.tolist())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_columns_number_counts_the_empty_columns(compass, tmp_path, suffix):
    rows = [[None, "prime", None, "target", "other"], [None, "east", None, "northeast", "west"]]
    path = tmp_path / f"items{suffix}"
    frame = pd.DataFrame(rows)
    (frame.to_csv if suffix == ".csv" else frame.to_excel)(path, header=False, index=False)
    assert semspace.score(compass, path, a=2, b="4")[0].similarity == pytest.approx(0.6)
    assert semspace.score(compass, path, header=False)["column 4"] == ["target", "northeast"]
    with pytest.raises(SemspaceError, match=r"nothing in column 3.*2, 4"):
        semspace.score(compass, path, a=2, b=3)


def test_a_frames_numbered_columns_go_by_their_labels(compass):
    frame = pd.DataFrame([["east", "northeast", "north"]])
    assert semspace.score(compass, frame, a=0, b=1)[0].similarity == pytest.approx(0.6)
    assert semspace.score(compass, frame, a=1, b=2)[0].similarity == pytest.approx(0.8)


def test_a_title_that_is_left_out_is_mentioned(compass, tmp_path):
    (tmp_path / "items.csv").write_text("My items\n\na,b,rt\neast,north,1\n")
    with pytest.warns(SemspaceWarning, match="passed over the title above line 3"):
        assert len(semspace.score(compass, tmp_path / "items.csv")) == 1


def test_a_formula_that_was_never_calculated_comes_back_as_text(compass, cli, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("items & more")
    for row in [[], [None, "a", "b", *"x" * 25, "note"], [None, "east", "north", *"x" * 25, '=1<2&"é"']]:
        sheet.append(row)
    book.save(tmp_path / "items.xlsx")
    cli("score", compass.path, tmp_path / "items.xlsx", "--a", "a", "--b", "b", "-o", tmp_path / "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["AB2"]
    assert (cell.value, cell.data_type) == ('=1<2&"é"', "s")


def test_a_matrix_of_answers_is_headed_by_ids_and_keeps_equal_ones_apart(compass):
    answers = {"pupil": ["p1", "p2", "p3"], "answer": ["east " * 10, "north", "east " * 10]}
    table = semspace.score(compass, answers, a="answer", matrix=True, id="pupil").to_dict()
    assert list(table)[3:] == ["p1", "p2", "p3"]
    assert table["p1"] == table["p3"] == pytest.approx([1, 0, 1], abs=1e-6)
    assert list(semspace.score(compass, answers, a="answer", matrix=True).columns)[3:] == [
        "row 1",
        "row 2",
        "row 3",
    ]
    with pytest.raises(SemspaceError, match="no effect"):
        semspace.score(compass, answers, a="answer", against="east", id="pupil")
