from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace.experiments.segments import segments

pytestmark = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Target_Child, MOT Mother
*MOT:\teast .
*CHI:\tnorth .
*MOT:\tnortheast ?
*CHI:\txxx .
*CHI:\tnorth [/] north .
@End
"""


def test_by_hand(compass):
    table = semspace.coherence(compass, "East! Northeast!\n\nNorth! Up!", prompt="east", transitions=True)
    row, steps = table[0], table.extras["transitions"]
    assert steps["coherence"] == pytest.approx([0.6, 0.8, 0])
    assert steps["given"] == pytest.approx([0.6 / 1.4, 1, 0], abs=0.01)
    assert (steps[1].before, steps[1].after, steps[0].lag_2) == ("Northeast!", "North!", None)
    assert (row.coherence, row.shuffled, row.lag_2, row.prompt) == pytest.approx((1.4 / 3, 1.4 / 6, 0, 0.4))
    assert row.between_paragraphs == pytest.approx(compass.similarity("east northeast", "north up"))
    assert (row.sentences, row.scored, row.note) == (4, 3, None)


def test_any_space(any_space):
    sentences = ["The doctor and nurse.", "A patient with fever.", "The ship and anchor.", "A storm of wind."]
    row = semspace.coherence(any_space, [" ".join(sentences)], prompt="hospital")[0]
    expected = np.mean([any_space.similarity(a, b) for a, b in pairwise(sentences)])
    assert row.coherence == pytest.approx(expected, abs=1e-5)
    assert row.coherence > row.shuffled
    assert 0 < row.given < 1


@given(
    st.lists(
        st.sampled_from(["doctor nurse", "ship", "the violin tune", "wheat the"]), min_size=2, max_size=4
    )
)
def test_shuffled_is_the_mean_over_every_order(lsa, lines):
    table = semspace.coherence(lsa, dict(enumerate(map("\n".join, permutations(lines)))), unit="line")
    assert table["shuffled"] == pytest.approx(table["coherence"].mean(), abs=1e-5)


def test_given_matches_least_squares_in_a_long_text_beside_others():
    vectors = np.random.default_rng(0).standard_normal((40, 30)).astype(np.float32)
    space = semspace.import_vectors({f"w{number}": row for number, row in enumerate(vectors)})
    texts = {"short": "w7 w8", "long": " ".join(f"w{number}" for number in range(40))}
    found = semspace.coherence(space, texts, unit=1, transitions=True).extras["transitions"]["given"][1:]
    for place in (1, 5, 39):
        earlier = vectors[max(place - 20, 0) : place].T
        within = earlier @ np.linalg.lstsq(earlier, vectors[place])[0]
        old, new = np.linalg.norm(within), np.linalg.norm(vectors[place] - within)
        assert found[place - 1] == pytest.approx(old / (old + new), abs=1e-3)


def test_adjusted_does_not_grow_with_sentence_length():
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((2000, 50)) + 0.3
    space = semspace.import_vectors({f"w{number}": row for number, row in enumerate(vectors)})
    text = " ".join(f"w{number}" for number in rng.integers(2000, size=4000))
    short, long = (semspace.coherence(space, [text], unit=size)[0] for size in (3, 30))
    assert long.coherence > 2 * short.coherence
    assert long.adjusted == pytest.approx(short.adjusted, rel=0.1)


def test_the_residual_is_unrelated_to_sentence_length(lsa, records):
    texts = [" ".join(record["text"].split()[: 10 + number % 14]) for number, record in enumerate(records)]
    table = semspace.coherence(lsa, texts)
    slope, intercept = np.polyfit(np.log(table["words_per_sentence"]), table["coherence"], 1)
    expected = table["coherence"] - intercept - slope * np.log(table["words_per_sentence"])
    assert table["length_residual"] == pytest.approx(expected, abs=1e-4)
    assert semspace.coherence(lsa, texts[:9])[0].length_residual is None


def test_failure_is_missing_and_never_zero(compass):
    texts = ["", "East.", "East! Zzz! North!", "East! Zzz! North! Northeast!"]
    rows = semspace.coherence(compass, texts).rows
    assert [row["coherence"] for row in rows] == [None, None, None, pytest.approx(0.8)]
    assert [row["note"] for row in rows[:2]] == ["no words", "only one sentence"]
    assert (rows[2]["unknown"], rows[3]["scored"]) == ("zzz", 1)
    assert semspace.coherence(compass, {"empty": ""}, prompt="up", transitions=True)[0].given is None


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("One is\nwrapped. Two.", "sentence", ["One is wrapped.", "Two."]),
        ("A title\n\nOne. Two.\n\n* * *", "sentence", ["A title", "One.", "Two."]),
        ("One. Two.\nThree.", "paragraph", ["One. Two.", "Three."]),
        ("a b c d e", 2, ["a b", "c d"]),
    ],
)
def test_segments(text, unit, expected):
    assert segments(text, unit) == expected


def test_sheets_keep_their_columns(compass, cli, tmp_path):
    (tmp_path / "essays.csv").write_text("name;essay;coherence\nann;East! Northeast!;3,5\nbob;;2\n")
    rows = cli(
        "coherence", compass.path, tmp_path / "essays.csv", "--text", "essay", "--id", "name", "--json"
    ).rows
    assert [(row["id"], row["coherence"], row["coherence_2"]) for row in rows] == [
        ("ann", "3,5", pytest.approx(0.6)),
        ("bob", "2", None),
    ]


def test_chat_by_speaker_with_a_plot(compass, cli, tmp_path):
    (tmp_path / "play.cha").write_text(CHAT)
    rows = cli("coherence", compass.path, tmp_path, "--json").rows
    assert {row["speaker"]: row["coherence"] for row in rows} == pytest.approx({"MOT": 0.6, "CHI": 1})
    options = "--speakers", "MOT", "--transitions", "--json", "--plot", tmp_path / "profile.svg"
    assert [row["after"] for row in cli("coherence", compass.path, tmp_path / "play.cha", *options).rows] == [
        "northeast?"
    ]
    assert "play.cha:MOT" in (tmp_path / "profile.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unit": "clause"}, "unknown unit"),
        ({"language": "german"}, "a code"),
        ({"lags": [0]}, "at least 1"),
        ({"prompt": "zzz"}, "not in this"),
    ],
)
def test_refusals(compass, options, message):
    with pytest.raises(SemspaceError, match=message):
        semspace.coherence(compass, "East! North!", **options)


def test_a_column_called_id_keeps_its_name_when_another_is_the_id(compass):
    sheet = {"id": ["7"], "pupil": ["Ann"], "essay": ["East! North!"]}
    [row] = semspace.coherence(compass, sheet, text="essay", id="pupil", lags=3).rows
    assert (row["id"], row["pupil"], row["lag_3"]) == ("7", "Ann", None)


def test_order_adds_exactly_nothing_to_two_sentences(lsa):
    texts = [f"The {a} came. A {b} left." for a, b in permutations(["doctor", "nurse", "ship", "wheat"], 2)]
    assert set(map(str, semspace.coherence(lsa, texts)["above_shuffled"])) == {"0.0"}
