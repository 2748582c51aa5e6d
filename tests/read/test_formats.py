import json
import ntpath

import pytest

import semspace
from semspace.read import folders
from semspace.read.chat import parse_chat
from semspace.read.documents import Reader

POLISH = "Wczoraj poszliśmy z przyjaciółmi na dłuższą wycieczkę wzdłuż rzeki."


def texts(reader):
    return {id: text.decode() for batch in reader for id, text in zip(batch.ids, batch.texts, strict=True)}


@pytest.mark.parametrize("encoding", [None, "cp1250"])
def test_a_folder_of_mixed_encodings(tmp_path, encoding):
    (tmp_path / "new.txt").write_bytes(POLISH.encode())
    (tmp_path / "old.txt").write_bytes(POLISH.encode("cp1250"))
    reader = Reader(tmp_path, encoding=encoding)
    assert texts(reader) == {"new.txt": POLISH, "old.txt": POLISH}
    assert [note.split(";")[0] for note in reader.notes] == ([] if encoding else ["old.txt: read as cp1250"])


def test_ever_new_keys_do_not_each_get_a_column():
    corpus = semspace.tokenise([{"text": "a b", "year": 1990, f"k{row}": row} for row in range(2000)])
    assert len(corpus.metadata) <= 201
    assert set(corpus.column("year")) == {"1990"}
    assert json.loads(corpus.column("other keys")[-1]) == {"k1999": "1999"}


def test_codes_within_a_chat_word():
    said = "*MOT:\tan ele^phant ↫d-d↫dog to↓ma:to ˈwindow ≠ball ⌈pen⌉cil don't ice+cream perro@s:spa ?"
    [utterance] = parse_chat(f"@UTF8\n@Begin\n{said}\n@End\n", "a.cha")
    assert utterance.text == "an elephant dog tomato window ball pencil don't ice cream perro?"


def test_a_treebank_as_it_is_published(tmp_path):
    (tmp_path / "xx-ud-dev.conllu").write_text("1\tdogs\tdog\tNOUN\t_\t_\t0\troot\t_\t_\n")
    for name in ("README.md", "LICENSE.txt", "CONTRIBUTING.md", "xx-ud-dev.txt", "stats.xml"):
        (tmp_path / name).write_text("dogs")
    reader = Reader(tmp_path)
    assert texts(reader) == {"xx-ud-dev.conllu": "dogs/NOUN"}
    assert "README.md" in reader.notes[0]


def test_inputs_on_two_windows_drives():
    labels = folders._labels([r"C:\texts\a.txt", r"D:\a.txt", r"\\lab\share\a.txt"], ntpath)
    assert list(labels.values()) == ["C:/texts/a.txt", "D:/a.txt", "lab/share/a.txt"]
    assert list(folders._labels([r"C:\t\a.txt", r"C:\t\b\c.txt"], ntpath).values()) == ["a.txt", "b/c.txt"]
