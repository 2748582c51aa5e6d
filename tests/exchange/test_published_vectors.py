import io
import zipfile

import pytest

import semspace
from semspace import SemspaceError
from semspace.read.files import Upload


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.txt", text)
    return buffer.getvalue()


def test_a_key_may_hold_a_no_break_space():
    space = semspace.import_vectors(Upload("a.vec", "2 2\nweb\u00a02.0 1 0\nsun 0 1\n".encode()))
    assert space.row("web\u00a02.0") == 0


def test_a_zipped_file(tmp_path):
    (tmp_path / "v.zip").write_bytes(zipped(README="Vectors.", v="sun 1 0\nsea 0 1\n"))
    assert semspace.import_vectors(tmp_path / "v.zip").words.names == ["sun", "sea"]
    with pytest.raises(SemspaceError, match=r"holds small\.txt, large\.txt"):
        semspace.import_vectors(Upload("v.zip", zipped(small="sun 1\n", large="sun 1 0\n")))


def test_a_matrix_that_r_wrote_as_text():
    space = semspace.import_vectors(Upload("a.txt", b'"V1" "V2"\n"sun" 1 0\n"sea" 0 1\n'))
    assert (space.words.names, space.vectors.tolist()) == (["sun", "sea"], [[1, 0], [0, 1]])


def test_several_words_find_their_compound_key():
    keys = ["San_Diego", "ice_cream", "Isle_of_Wight", "ice", "cream"]
    space = semspace.import_vectors({key: [1, place] for place, key in enumerate(keys)})
    assert space.find(["san diego", "Ice Cream", "isle of wight", "cream ice"]).tolist() == [0, 1, 2, -1]
