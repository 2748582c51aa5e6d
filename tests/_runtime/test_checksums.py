import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace._runtime import checksums, store

V1 = Path(__file__).parents[1] / "formats" / "v1"


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    """So that a small array has many."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checksums, "BLOCK", 256)
        yield


def flip(file, place, bit=0):
    with file.open("r+b") as opened:
        opened.seek(place, 0 if place >= 0 else 2)
        byte = opened.read(1)[0]
        opened.seek(-1, 1)
        opened.write(bytes([byte ^ 1 << bit]))


def questions(space):
    yield lambda: space.similarity("doctor", "nurse")
    yield lambda: space.similarity("the ship and the sail", "a piano concert")
    yield lambda: space.neighbors("ship").rows
    yield lambda: space.neighbors("ship", approximate=True).rows
    yield lambda: space.search("violin concert").rows
    yield lambda: semspace.concordance(space, "anchor").rows
    yield space.info
    if space.model == "relations":
        yield lambda: space.relate("doctor:nurse", "ship:sail").rows


def answers(path):
    """None stands for an answer that was refused."""
    try:
        space = semspace.load(path)
    except SemspaceError:
        return
    for question in questions(space):
        try:
            yield question()
        except store.Damage:
            yield None


@pytest.mark.parametrize("model", ["lsa", "words", "search", "relations"])
def test_a_flipped_bit_never_changes_an_answer(records, tmp_path, model):
    pytest.importorskip("usearch")
    options = {"pattern_dims": 4} if model == "relations" else {}
    space = semspace.build(records[:60], model=model, dims=4, **options)
    space.add_index()
    space.save(path := tmp_path / "space")
    expected, rng = list(answers(path)), np.random.default_rng(0)
    for file in sorted(path.iterdir()):
        harm = file, int(rng.integers(file.stat().st_size)), int(rng.integers(8))
        flip(*harm)
        assert all(found in (None, right) for found, right in zip(answers(path), expected, strict=False))
        with pytest.raises(SemspaceError, match="damaged"):
            store.verify(path)
        flip(*harm)
    assert semspace.load(path).verify()["checksums"] == [True]


def test_every_byte_of_a_manifest_and_a_header_is_verified(tmp_path):
    store.write(tmp_path, {"notes": ["café"]}, {"a": np.arange(3)})
    for file in (tmp_path / "manifest.json", *tmp_path.glob("*.npy")):
        for place in range(file.stat().st_size):
            flip(file, place, place % 8)
            with pytest.raises(SemspaceError):
                store.verify(tmp_path)
            flip(file, place, place % 8)


def test_converted_line_ends_open_but_do_not_verify(cli, tmp_path):
    path = tmp_path / "space"
    semspace.import_vectors({"east": [1.0, 0.0], "west": [-1.0, 0.0]}).save(path)
    assert cli("info", path, "--verify").status == 0
    manifest = path / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert semspace.load(path).similarity("east", "west") == -1
    assert cli("info", path, "--verify").status == 1


@pytest.fixture(scope="module")
def harmed(tmp_path_factory):
    """100 rows of 40 bytes. The block that is damaged holds part of row 41, and rows 42 to 47."""
    store.write(
        path := tmp_path_factory.mktemp("rows"), {}, {"rows": np.arange(1000, dtype=np.int32).reshape(-1, 10)}
    )
    flip(*path.glob("rows.*"), 7 * 256 + 100)
    return path


ROWS = st.integers(-100, 99)


@given(key=ROWS | st.lists(ROWS, min_size=1, max_size=3) | st.builds(slice, ROWS, ROWS), column=st.booleans())
def test_indexing_checks_the_rows_asked_for_and_no_others(harmed, key, column):
    array, whole = store.read(harmed)[1]["rows"], np.arange(1000).reshape(-1, 10)
    asked = (key, 3) if column else key
    if np.isin(np.arange(100)[key], range(41, 48)).any():
        with pytest.raises(store.Damage):
            array[asked]
    else:
        assert np.array_equal(array[asked], whole[asked])


@pytest.mark.parametrize(
    "use",
    [np.asarray, np.sum, list, lambda a: a + 1, lambda a: a.max(), lambda a: a[..., 0], lambda a: a[::-1]],
)
def test_any_other_use_checks_it_all(harmed, use):
    with pytest.raises(store.Damage):
        use(store.read(harmed)[1]["rows"])


def test_damage_is_never_saved_as_sound(records, tmp_path):
    space = semspace.build(records, model="search", dims=4, output=tmp_path / "space")
    np.asarray(space.corpus.text)
    flip(*space.path.glob("corpus.text.*"), -5)
    with pytest.raises(store.Damage):
        space.save(tmp_path / "copy")
    with pytest.raises(store.Damage):
        space.remove("d0")
    space.add({"new": "A small addition reads none of the old text."})
    with pytest.raises(store.Damage, match=r"corpus\.text"):
        space.verify()


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(V1 / "search", tmp_path / "old")


def test_format_1_says_what_was_checked_and_gains_checksums_by_an_update(old, cli):
    result = cli("info", old, "--verify")
    assert result.status == 0
    assert "no checksums" in result.err
    semspace.load(old).add({"owl": "An owl sleeps in the barn."})
    assert cli("info", old, "--verify", "--json").rows[0]["checksums"]
    manifest = json.loads((old / "manifest.json").read_text())
    assert {file.name for file in old.glob("*.npy")} == {each["file"] for each in manifest["arrays"].values()}


def test_format_1_gains_no_checksums_if_it_is_plainly_damaged(old, cli):
    flip(*old.glob("corpus.tokens.*"), -1, 6)
    assert "damaged" in cli("info", old, "--verify").error
    with pytest.raises(store.Damage):
        semspace.load(old).add({"owl": "An owl sleeps in the barn."})


def test_index_keeps_the_checksums_of_the_other_arrays(records, cli, tmp_path):
    pytest.importorskip("usearch")
    space = semspace.build(records, dims=4, output=tmp_path / "space")
    flip(*space.path.glob("corpus.text.*"), -5)
    assert cli("index", space.path).status == 0
    assert len(cli("neighbors", space.path, "ship", "--approximate", "--json").rows) == 10
    assert "corpus.text" in cli("info", space.path, "--verify").error


def test_neighbours_are_the_same_before_and_after_the_vectors_are_checked(records, tmp_path):
    space = semspace.build(records, dims=8, output=tmp_path / "space")
    first, second = space.neighbors("ship", 50), space.neighbors("ship", 50)
    assert {row.word: row.similarity for row in first} == pytest.approx(
        {row.word: row.similarity for row in second}, abs=1e-6
    )
