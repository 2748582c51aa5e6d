import bz2
import gzip
import io
import lzma
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from semspace import SemspaceError, SemspaceWarning
from semspace.read import files, jsonl
from semspace.read.decoding import decoded
from semspace.read.files import Upload

pytestmark = pytest.mark.filterwarnings("ignore:.*read as")

TEXT = "Le café est près de l’église.\nIl coûte 3 € à Noël.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_usual_encodings_and_line_ends_give_the_same_text(encoding, ending):
    assert files.read_text(Upload("a.txt", TEXT.replace("\n", ending).encode(encoding))) == TEXT


def test_cp1252_is_found_after_a_long_run_of_ascii():
    text = "plain words\n" * 60_000 + TEXT
    assert files.read_text(Upload("a.txt", text.encode("cp1252"))) == text


RUSSIAN = "Врач и медсестра работают в больнице каждый день.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("Učitelka přinesla dětem čerstvé třešně a řekla, že zítra půjdou k řece.\n", "cp1250"),
        ("Wczoraj wieczorem poszliśmy z przyjaciółmi na dłuższą wycieczkę wzdłuż rzeki.\n", "iso8859-2"),
        ("Die Schüler hören früh morgens schöne Geschichten über größere Städte.\n", "mac-roman"),
        ("今日は天気がいいので、公園へ散歩に行きました。\n", "cp932"),
        ("我们今天去图书馆学习中文，然后一起吃晚饭。\n", "gb18030"),
        ("mot\nthé\nforêt\nfrère\nleçon\n", "cp1252"),
    ],
)
def test_an_encoding_is_detected_and_named(text, encoding):
    with pytest.warns(SemspaceWarning, match=f"a.txt: read as {encoding}"):
        assert files.read_text(Upload("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("saved", ["cp1251", "utf-8", "utf-8-sig", "utf-16"])
def test_a_named_encoding_leaves_unicode_files_alone(saved):
    assert files.read_text(Upload("a.txt", RUSSIAN.encode(saved)), "cp1251") == RUSSIAN


def test_named_encodings():
    for encoding in ("utf-16-le", "iso2022_jp", "euc_kr"):
        assert files.read_text(Upload("a.txt", RUSSIAN.encode(encoding)), encoding) == RUSSIAN
    with pytest.raises(SemspaceError, match="unknown encoding 'rot13'"):
        files.read_text(Upload("a.txt", b"a"), "rot13")
    with pytest.raises(SemspaceError, match="not valid utf-8 at byte 10, after 'café and '"):
        files.read_text(Upload("a.txt", "café and ".encode() + b"\xe9 more"), "utf-8")


@pytest.mark.parametrize("gap", [0, 30_000])
def test_stray_bytes_do_not_garble_utf8(gap):
    old, filler = "The café sold crêpes for £3.\n", "plain words\n" * gap
    for parts in ([(old, "cp1252"), (TEXT, "utf-8")], [(TEXT, "utf-8"), (old, "cp1252")]):
        data = filler.encode().join(text.encode(encoding) for text, encoding in parts)
        assert files.read_text(Upload("a.txt", data)) == filler.join(text for text, _ in parts)


def test_a_character_of_two_bytes_may_straddle_blocks():
    text = "a" + "今日は天気がいいので、公園へ散歩に行きました。\n" * 12_000
    assert files.read_text(Upload("a.txt", text.encode("cp932"))) == text


@pytest.mark.parametrize(
    "data", [b"\x7fELF\x02\x01\0\0\0", b"%PDF-1.7\n1 0 obj", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"]
)
def test_binary_files_are_refused(data):
    with pytest.raises(SemspaceError, match="binary file"):
        files.read_text(Upload("a.txt", data))


@given(st.text(st.sampled_from("aé漢😀\r\n "), max_size=30), st.integers(1, 7))
def test_block_boundaries_change_nothing(text, size):
    data = ("x" + text).encode()
    blocks = list(decoded([data[at : at + size] for at in range(0, len(data), size)], "a"))
    expected = "x" + text.replace("\r\n", "\n").replace("\r", "\n")
    assert "".join(block.decode() for block in blocks) == expected
    assert list(files.split_lines(blocks, "a")) == expected.encode().splitlines(keepends=True)


@pytest.mark.parametrize("suffix", files.COMPRESSED)
def test_compressed_files_whole_and_cut_short(tmp_path, suffix):
    path = tmp_path / f"a.txt{suffix}"
    with xopen(path, "wb", threads=0) as file:
        file.write(TEXT.encode())
    assert files.read_text(path) == TEXT
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(SemspaceError, match="damaged or cut short"):
        files.read_text(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_stdin(monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(TEXT.encode()))))
    assert list(files.lines("-")) == list(enumerate(TEXT.splitlines(), 1))


def test_limits(monkeypatch):
    bomb = Upload("a.gz", gzip.compress(b"a" * 3_000_000))
    monkeypatch.setattr(files, "MAX_LINE", 1 << 20)
    with pytest.raises(SemspaceError, match="line 1 is longer than the limit of 1 MB"):
        list(files.lines(bomb))
    monkeypatch.setattr(files, "MAX_WHOLE", 2 << 20)
    with pytest.raises(SemspaceError, match="larger than the limit of 2 MB"):
        files.read_text(bomb)
    monkeypatch.setattr(files, "FREE_EXPANSION", 1 << 20)
    with pytest.raises(SemspaceError, match="over 200 times its size"):
        files.read_text(bomb)


def test_records_have_their_line_numbers():
    data = b'{"a": 1}\n\n{"a": NaN}\n'
    assert list(jsonl.records(Upload("a.jsonl", data))) == [(1, {"a": 1}), (3, {"a": None})]
    assert list(jsonl.records(Upload("a.json", b'[\n {"a": 1}\n]'))) == [(1, {"a": 1})]
    with pytest.raises(SemspaceError, match=r"a\.jsonl, line 4: broken JSON"):
        list(jsonl.records(Upload("a.jsonl", data + b'{"a": \n')))
    with pytest.raises(SemspaceError, match="line 4: expected a JSON object"):
        list(jsonl.records(Upload("a.jsonl", data + b"7\n")))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(SemspaceError, match="no such file"):
        files.read_text(tmp_path / "absent.txt")
    with pytest.raises(SemspaceError, match="is a folder"):
        files.read_text(tmp_path)


def test_a_bomb_is_refused_from_a_pipe_too(monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION", 1 << 20)
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(gzip.compress(b"a " * 1_000_000))
    with open(reading) as pipe, pytest.raises(SemspaceError, match="over 200 times"):
        monkeypatch.setattr(sys, "stdin", pipe)
        files.read_text("-")


def test_content_and_not_the_name_tells_compression():
    assert files.read_text(Upload("unpacked-by-a-browser.txt.gz", b"BZh is no bzip2")) == "BZh is no bzip2"


def test_closed_stdin_is_empty(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert files.read_text("-") == ""


def test_a_bomb_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION", 4 << 20)
    bomb, parsed = Upload("a.jsonl.gz", gzip.compress(b'{"a":1}\n' * 600_000)), []
    with pytest.raises(SemspaceError, match="over 200 times"):
        parsed.extend(files.byte_blocks(bomb))
    assert not parsed


def test_json_as_programs_write_it():
    lines = [
        '{"id": 123456789012345678901, "n": [98765432109876543210]}',
        '\ufeff{"text": "half \\ud83e, whole \\ud83e\\udd86\ttab", "odds": -Infinity}',
    ]
    assert [record for _, record in jsonl.records(Upload("a.jsonl", "\n".join(lines).encode()))] == [
        {"id": "123456789012345678901", "n": ["98765432109876543210"]},
        {"text": "half \ufffd, whole 🦆\ttab", "odds": float("-inf")},
    ]


def test_one_nul_does_not_make_text_binary():
    assert files.read_text(Upload("a.txt", "a thé\0 and a cake".encode())) == "a thé\0 and a cake"
