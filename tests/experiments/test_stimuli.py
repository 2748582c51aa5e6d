import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError

pytestmark = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
LOOSE = {"frequency_within": 100, "letters_within": 10}


@given(low=st.sampled_from([-1, 0.2, 0.9]), factor=st.floats(1, 2), letters=st.integers(0, 3))
def test_select_finds_exactly_the_words_that_fit(lsa, low, factor, letters):
    counts = dict(zip(lsa.words, lsa.frequencies, strict=True))
    expected = {
        word
        for word in set(lsa.words) - {"doctor", "violin"}
        if lsa.similarity("doctor", word) >= low
        and max(counts[word] / counts["violin"], counts["violin"] / counts[word]) <= factor
        and abs(len(word) - 6) <= letters
    }
    options = {"frequency_within": factor, "letters_within": letters}
    table = semspace.select(lsa, "doctor", low=low, n=99, match="violin", **options)
    assert set(table["word"]) == (expected or {None})


def test_any_space(any_space, topics):
    loose = {"letters_within": LOOSE["letters_within"]} if any_space.frequencies is None else LOOSE
    table = semspace.select(
        any_space, ["doctor", "nurse", "zzz"], low=0.3, n=3, pool=topics["medicine"], **loose
    )
    words = table["word"][:6]
    assert len(set(words) - {"doctor", "nurse", None}) == 6
    assert table[0].similarity == pytest.approx(any_space.similarity("doctor", words[0]), abs=1e-5)
    assert table[0].density == pytest.approx(semspace.norms(any_space, words[0])[0].density, abs=1e-5)
    assert (table[6].word, table[6].density, table[6].note) == (None, None, "not a word of this space: zzz")


def test_the_best_matched_comes_first(lsa):
    table = semspace.select(lsa, "doctor", n=40, frequency_within=100, letters_within=0)
    misfit = np.abs(np.log(np.array(table["frequency"]) / lsa.frequencies[lsa.row("doctor")]))
    assert (np.diff(misfit) >= 0).all()


def test_density_by_hand(compass, cli, tmp_path):
    (tmp_path / "words.csv").write_text("item,word\n1,east\n2,zzz\n")
    options = "--sheet", tmp_path / "words.csv", "-n", "3", "--threshold", "0.7", "--json"
    east, unknown = cli("norms", compass.path, "word", *options).rows
    assert (east["item"], east["density"], east["neighbors"]) == ("1", pytest.approx(2.2 / 3), 2)
    assert (unknown["density"], unknown["neighbors"]) == (None, None)


def test_controls_for_a_sheet(lsa, cli, tmp_path, topics):
    (tmp_path / "pairs.csv").write_text("target,prime\ndoctor,nurse\nship,anchor\n")
    options = "--sheet", tmp_path / "pairs.csv", "--match", "prime", "--high", "0.3", "--letters-within", "0"
    first, second = cli("select", lsa.path, "target", *options, "-n", "1", "--json").rows
    assert (first["letters"], second["letters"]) == (5, 6)
    assert first["word"] not in topics["medicine"]
    assert second["word"] not in topics["sailing"]


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [("doctr", {}, "doctor"), ("ship", {"low": 0.5, "high": 0.2}, "band"), ("ship", {"n": 0}, "at least 1")],
)
def test_refusals(lsa, targets, options, message):
    with pytest.raises(SemspaceError, match=message):
        semspace.select(lsa, targets, **options)


def test_a_column_from_pandas_may_have_gaps(compass):
    words = ["east", float("nan"), None]
    chosen = semspace.select(compass, words, n=1, pool=["west", None])
    assert chosen["word"] == ["west", None, None]
    assert chosen["note"] == [None, "an empty cell", "an empty cell"]
    assert semspace.norms(compass, words)["neighbors"] == [4, None, None]


def test_the_order_of_imported_vectors_is_not_taken_for_frequency():
    words = ["aaa", *(f"filler{letter}" for letter in "abcdefgh"), "zzz"]
    space = semspace.import_vectors(dict(zip(words, np.eye(10), strict=True)))
    with pytest.warns(semspace.SemspaceWarning, match="on length alone"):
        [row] = semspace.select(space, "aaa", n=1)
    assert (row.word, row.frequency) == ("zzz", None)
    with pytest.raises(semspace.SemspaceError, match="no frequencies"):
        semspace.select(space, "aaa", frequency_within=3)
