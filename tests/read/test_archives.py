import gzip
import io
import random
import tarfile
import zipfile

import pytest

from semspace import SemspaceError
from semspace.read import archives, files
from semspace.read.documents import Reader

FILES = {
    "b/2.txt": b"second",
    "a.txt": b"first",
    "b/._2.txt": b"\0\5\26\7",
    "__MACOSX/._a.txt": b"\0\5\26\7",
    "b/año.txt.gz": gzip.compress(b"packed"),
    "rows.csv": b"text,year\nred ship,1851\n",
    "cover.png": b"\x89PNG",
}


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def packed(path, members):
    path.write_bytes(zipped(members) if path.suffix == ".zip" else tarred(members, MODES[path.suffix]))
    return path


MODES = {".tar": "w", ".xz": "w:xz", ".tgz": "w:gz"}


def texts(reader):
    found = {}
    for batch in reader:
        for id, text in zip(batch.ids, batch.texts, strict=True):
            found[id] = found.get(id, b"") + text
    return found


@pytest.mark.parametrize("name", ["c.zip", "c.tar", "c.tar.xz", "c.tgz"])
def test_an_archive_reads_as_its_folder_does(tmp_path, name):
    for path, content in FILES.items():
        (tmp_path / "c" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "c" / path).write_bytes(content)
    archive, folder = Reader(packed(tmp_path / name, FILES)), Reader(tmp_path / "c")
    assert list(texts(archive).items()) == list(texts(folder).items())
    assert list(texts(archive)) == ["a.txt", "b/2.txt", "b/año.txt.gz", "rows.csv:1"]
    assert archive.notes[0] == folder.notes[0] == "Passed over cover.png."
    assert len(texts(Reader(tmp_path))) == 4  # beside its unpacked folder, it is not read again


@pytest.mark.parametrize("name", ["c.zip", "c.tar"])
def test_members_of_any_size_come_whole(tmp_path, monkeypatch, name):
    monkeypatch.setattr(archives, "HELD", 300_000)
    monkeypatch.setattr(archives, "WINDOW", 100_000)
    rng = random.Random(0)
    members = {f"{rng.getrandbits(32)}": b"word " * rng.choice([0, 3, 9_000, 120_000]) for _ in range(20)}
    assert texts(Reader(packed(tmp_path / name, members))) == members


def test_archives_within_archives_and_folders(tmp_path):
    packed(tmp_path / "outer.tar", {"inner.zip": zipped({"a.txt": b"deep"}), "b.txt": b"near"})
    assert texts(Reader(tmp_path)) == {"outer.tar/b.txt": b"near", "outer.tar/inner.zip/a.txt": b"deep"}
    data = zipped({"a.txt": b"deep"})
    for _ in range(archives.MAX_DEPTH):
        data = zipped({"z.zip": data})
    (tmp_path / "z.zip").write_bytes(data)
    with pytest.raises(SemspaceError, match="within 3 archives"):
        texts(Reader(tmp_path / "z.zip"))


def test_an_archive_never_reaches_outside_itself(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    reader = Reader(packed(tmp_path / "c.tar", {"../up.txt": b"up", "l.txt": str(tmp_path / "private.txt")}))
    assert texts(reader) == {"up.txt": b"up"}
    assert reader.notes == ["Passed over l.txt (a link)."]


@pytest.mark.parametrize("size", [1024, 1100, 1536 + 2, 2048])
def test_a_cut_tar_is_refused_wherever_it_ends(tmp_path, size):
    (tmp_path / "c.tar").write_bytes(tarred({"a.txt": b"one", "b.txt": b"two"})[:size])
    with pytest.raises(SemspaceError, match="cut short"):
        texts(Reader(tmp_path / "c.tar"))


@pytest.mark.parametrize("name", ["c.zip", "c.tar"])
def test_many_small_bombs_count_together(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "FREE_EXPANSION", 1 << 20)
    monkeypatch.setattr(files, "MAX_EXPANSION", 2)
    members = {f"{number}.txt.gz": gzip.compress(b"a " * 100_000) for number in range(20)}
    with pytest.raises(SemspaceError, match="unpacks to over"):
        texts(Reader(packed(tmp_path / name, members)))


def test_a_treebank_in_an_archive_is_tagged(tmp_path):
    members = {"x.conllu": b"1\tdogs\tdog\tNOUN\t_\t_\t0\troot\t_\t_\n", "README.md": b"About"}
    reader = Reader(packed(tmp_path / "ud.tgz", members))
    assert (texts(reader), reader.tokens) == ({"x.conllu": b"dogs/NOUN"}, "tagged")


def test_an_archive_with_nothing_to_read(tmp_path):
    with pytest.raises(SemspaceError, match=r"holds only a\.png"):
        texts(Reader(packed(tmp_path / "c.zip", {"a.png": b""})))
