import gzip
import io
import random
import tarfile

import pytest

import semspace
from semspace import SemspaceError
from semspace.read import archives, contents, files

BINARY = b"\x7fELF\x02\x01\0\0\0"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for number in range(40):
        (folder / f"{number}.txt").write_text(f"a red ship and a nurse number{number}")
    return folder


def test_odd_files_are_passed_over_whole_and_all_named(folder):
    (folder / "x.txt").write_bytes(BINARY)
    (folder / "y.jsonl").write_text('{"text": "zebra"}\n' * 200 + '{"text": \n')
    space = semspace.build(folder, model="search")
    assert len(space.corpus.ids) == 40
    first, second = [note for note in space.info()["notes"] if note.startswith("Not read")]
    assert first.startswith("Not read: x.txt is a binary file") and "y.jsonl, line 201" in second
    assert str(folder) not in first + second
    with pytest.raises(SemspaceError, match=r"(?s)2 of the 42 files.*x\.txt.*y\.jsonl"):
        semspace.build(folder, model="search", strict=True)
    (folder / "z.zip").write_bytes(b"PK")
    with pytest.raises(SemspaceError, match=r"3 of the 43 files cannot be read, and the limit is 5%"):
        semspace.build(folder, model="search")


def test_a_sync_keeps_what_it_cannot_read(folder):
    (folder / "rows.jsonl").write_text('{"id": "r1", "text": "zebra"}\n')
    space = semspace.build(folder, model="search")
    (folder / "3.txt").write_bytes(BINARY)
    (folder / "rows.jsonl").write_text('{"id": "r1", \n')
    (folder / "4.txt").unlink()
    assert space.add(folder, sync=True, force=True)["removed"] == [1]
    assert space.search("number3")["id"][0] == "3.txt" and space.search("zebra")["id"] == ["r1"]
    assert any(note.startswith("Not read: 3.txt") for note in space.info()["notes"])


def test_a_sync_keeps_the_rows_of_a_broken_table_whose_ids_look_like_files(tmp_path):
    for number in range(30):
        (tmp_path / f"{number}.csv").write_text(f"id,text\nletter{number}.txt,a red ship\n")
    space = semspace.build(tmp_path, model="search", keyword_only=True)
    (tmp_path / "3.csv").write_text('id,text\nletter3.txt,"a red ship\n')
    assert space.add(tmp_path, sync=True)["documents"] == [30]


def test_a_broken_pdf_does_not_keep_a_deleted_row(folder):
    (folder / "scan.pdf").write_bytes(b"%PDF-1.4")
    (folder / "rows.csv").write_text("id,text\nr1,a zebra\nr2,a yak\n")
    space = semspace.build(folder, model="search", keyword_only=True)
    (folder / "rows.csv").write_text("id,text\nr1,a zebra\n")
    assert space.add(folder, sync=True)["removed"] == [1]


def test_files_that_fail_late_are_left_out_whole(folder, monkeypatch):
    monkeypatch.setattr(contents, "TRIAL", 1000)
    monkeypatch.setattr(files, "BLOCK", 512)
    monkeypatch.setattr(files, "_READ_AHEAD", 0)
    clean = semspace.build(folder, model="search", keyword_only=True)
    space = semspace.build(folder, model="search", keyword_only=True)
    words = " ".join(random.Random(0).choices(["zebra", "yak", "gnu\n"], k=50_000))
    (folder / "1x.txt.gz").write_bytes(gzip.compress(words.encode())[:-20])
    (folder / "2y.jsonl").write_text('{"text": "zebra"}\n' * 2000 + '{"text": \n')
    assert space.add(folder, sync=True)["documents"] == [40]
    space = semspace.build(folder, model="search", keyword_only=True)
    assert space.manifest["fingerprint"] == clean.manifest["fingerprint"]
    assert sum(note.startswith("Not read") for note in space.info()["notes"]) == 2
    with pytest.raises(SemspaceError, match="2 of the 42 files"):
        semspace.build(folder, model="search", strict=True)


def test_a_tar_that_breaks_off_among_other_files_is_left_out_whole(folder, monkeypatch):
    monkeypatch.setattr(archives, "WINDOW", 1)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for number in range(5):
            archive.add(folder / f"{number}.txt", f"{number}.txt")
    (folder / "more.tar").write_bytes(packed.getvalue()[:4500])
    space = semspace.build(folder, model="search", keyword_only=True)
    assert len(space.corpus.ids) == 40
    assert any(note.startswith("Not read: more.tar is damaged") for note in space.info()["notes"])
    with pytest.raises(SemspaceError, match="cut short"):
        semspace.build(folder / "more.tar", model="search")
