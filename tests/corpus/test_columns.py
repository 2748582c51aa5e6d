import pickle
import random
from itertools import compress

import numpy as np
import pytest

import semspace
from semspace._runtime.memory import Scratch
from semspace._runtime.store import Damage
from semspace.corpus import columns
from semspace.corpus.columns import ColumnWriter, column_arrays, joined, kept_cells, packed, saved_columns

CELLS = [None, None, "", "a", 'say "a",', "null", "é\n\\", "],["]


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(columns, "PAGE", 3)
    monkeypatch.setattr(columns, "_READ_AT_ONCE", 2)


@pytest.mark.parametrize("seed", range(20))
def test_a_column_reads_as_its_list_after_joins_removals_and_a_save(seed):
    rng = random.Random(seed)
    cells, column = ["first"], packed(["first"])
    for _ in range(4):
        more = rng.choices(CELLS[: rng.choice([2, 8])], k=rng.randrange(12))
        cells, column = cells + more, joined([column, more])
        kept = [True, *(rng.random() < 0.9 for _ in cells[1:])]
        cells, column = list(compress(cells, kept)), kept_cells(column, np.array(kept))
    ids, metadata = saved_columns(column_arrays(columns.numbers(len(cells)), {"x": column}), ["x"])
    assert list(ids) == [str(number + 1) for number in range(len(cells))]
    for found in (column, metadata["x"], pickle.loads(pickle.dumps(metadata["x"]))):
        assert list(found) == cells
        assert [found[row] for row in range(-len(cells), len(cells))] == cells + cells
        assert found[1:7:2] == cells[1:7:2]


def test_a_column_spills_and_missing_cells_take_no_bytes(tmp_path):
    writer = ColumnWriter(Scratch(folder=tmp_path))
    writer.pad(7)
    writer.extend(["a"])
    column = writer.finish()
    assert list(column) == [None] * 7 + ["a"]
    assert column.data.path.parent == tmp_path and len(column.data) == len('"a",')


def test_one_cell_is_read_without_the_other_pages():
    arrays = column_arrays(list("abcdefg"), {})
    arrays["cells"] = np.array(arrays["cells"])
    arrays["cells"][0] = 0
    ids, _ = saved_columns(arrays, [])
    assert ids[4] == "e"
    with pytest.raises(Damage, match="cannot be read"):
        ids[0]
    with pytest.raises(Damage, match="differ in length"):
        saved_columns(arrays, ["year"])


def test_ids_that_only_share_a_hash_are_accepted(monkeypatch):
    monkeypatch.setattr("semspace.corpus.gathering.hash", len, raising=False)
    assert semspace.tokenise({"a": "one", "b": "two"}).ids == ["a", "b"]
    with pytest.raises(semspace.SemspaceError, match="share the id b;"):
        semspace.tokenise([{"id": id, "text": "one"} for id in "abb"])


def test_a_column_is_found_by_one_rule_in_metadata_filters_and_builds():
    rows = [{"text": "a red ship", "Birth Year": year} for year in ("1900", "1950", "2000")]
    assert semspace.tokenise(rows).column("birth_year") == ["1900", "1950", "2000"]
    space = semspace.build(rows, model="search", where=["birth-year=1900", "BirthYear=1950"])
    assert space.search("ship", where="birth_year>1900")["Birth Year"] == ["1950"]

    twice = semspace.build([{"text": "a ship", "Era": "old", "ERA": "new"}], model="search")
    assert twice.search("ship", where="ERA=new")["Era"] == ["old"]
    with pytest.raises(semspace.SemspaceError, match="2 columns named 'era'"):
        twice.search("ship", where="era=new")
