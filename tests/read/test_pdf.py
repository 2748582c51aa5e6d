import os
import subprocess
import sys

import pytest

import semspace
from semspace import SemspaceError
from semspace._runtime.job import Job
from semspace._runtime.workers import Workers
from semspace.read import contents, extraction
from semspace.read.documents import Reader

WIDE = "The ships of the northern fleet lay in the harbour all through the"


def pdf(pages, trailer=""):
    """A page is a list of (x, y, size, text)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        drawn = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in page)
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    objects.append("<</Title(Fleets)/Author(The Admiralty)/CreationDate(D:19990203101500Z)>>")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info {len(objects)} 0 R{trailer}>>\n%%EOF".encode()


def column(lines, x=72, y=700):
    return [(x, y - 12 * row, 10, line) for row, line in enumerate(lines) if line]


def report():
    bodies = [
        [(72, 725, 16, "Winter"), *column([WIDE, "winter.", "", f"{WIDE[:-4]} gov-"])],
        column(["ernments long and weary wait for a wind from the east to come.", "", WIDE, "spring."]),
        [],
        column([WIDE, "autumn of walrus governments."]),
    ]
    return pdf(
        [
            [(72, 770, 9, "Annual Report"), *body, (300, 40, 9, f"Page {number} of 4")] if body else []
            for number, body in enumerate(bodies, 1)
        ]
    )


def read(path, data):
    path.write_bytes(data)
    [batch] = Reader(path)
    return batch.texts[0].decode(), {name: cells[0] for name, cells in batch.metadata.items()}


@pytest.mark.parametrize("name", ["a.pdf", "download"])
def test_running_text_without_furniture(tmp_path, name):
    text, metadata = read(tmp_path / name, report())
    assert text.split("\n\n") == [
        "# Winter",
        f"{WIDE}\nwinter.",
        f"{WIDE[:-4]} gov-\f\nernments long and weary wait for a wind from the east to come.",
        f"{WIDE}\nspring.\f\f",
        f"{WIDE}\nautumn of walrus governments.",
    ]
    assert metadata == {
        "title": "Fleets",
        "author": "The Admiralty",
        "file_created": "1999-02-03",
        "first_page": "1",
    }


def test_a_foot_in_small_type_close_under_the_text(tmp_path):
    pages = [[*column([WIDE] * 3), (72, 665, 8, f"example.org {number}/3")] for number in (1, 2, 3)]
    assert read(tmp_path / "a.pdf", pdf(pages))[0].split() == WIDE.split() * 9


def test_text_that_recurs_in_the_body_is_kept(tmp_path):
    pages = [column([f"This is page {number} of the story."]) for number in range(6)]
    assert read(tmp_path / "a.pdf", pdf(pages))[0].count("story") == 6
    assert read(tmp_path / "a.pdf", pdf([column([WIDE] * 5)] * 6))[0].count("fleet") == 30


@pytest.mark.parametrize("order", ["columns", "right first", "rows"])
def test_two_columns_come_in_order_however_they_are_drawn(tmp_path, order):
    lines = [f"line {number:02} of the long and even text" for number in range(24)]
    left, right = column(lines[:12]), column(lines[12:], x=320)
    drawn = {
        "columns": left + right,
        "right first": right + left,
        "rows": [line for pair in zip(left, right, strict=True) for line in pair],
    }
    title = (150, 740, 16, "A title over both of the columns")
    text, _ = read(tmp_path / "a.pdf", pdf([[title, *drawn[order]]]))
    assert text == f"# {title[3]}\n\n" + "\n".join(lines)


def test_a_scan_a_locked_file_and_a_broken_one_say_so(tmp_path):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'11' * 32}>/U<{'22' * 32}>>>"
    for data, cause in [
        (pdf([[], [(72, 900, 10, "off the page")]]), "has no text, as a scan"),
        (pdf([column([WIDE])], lock), "locked with a password"),
        (b"%PDF-1.4 and no more", "is damaged"),
    ]:
        with pytest.raises(SemspaceError, match=cause):
            read(tmp_path / "a.pdf", data)


def test_an_unguarded_script_extracts_in_other_processes(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for number in range(6):
        (folder / f"{number}.pdf").write_bytes(pdf([column([f"Ship number {number}."])]))
        (folder / f"{number}b.txt").write_text(f"Plain {number}.")
    (script := tmp_path / "script.py").write_text(
        "import sys\n"
        "from semspace.read import contents, documents\n"
        "contents.TASK = contents.WORTH_A_POOL = contents._AHEAD = 1\n"
        "reader = documents.Reader(sys.argv[1])\n"
        "documents.cores = lambda: 2\n"
        "print(b' '.join(next(iter(reader)).texts).decode(), 'pypdfium2' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script, folder], capture_output=True, text=True, check=True)
    expected = " ".join(f"Ship number {number}. Plain {number}." for number in range(6))
    assert (done.stdout.strip(), done.stderr) == (f"{expected} False", "")


def test_a_file_that_crashes_its_process_costs_only_itself(tmp_path, monkeypatch):
    def crashing(sources):
        if any(source.label == "1.srt" for source in sources):
            os._exit(1)
        for source in sources:
            source.add([source.label], {})
        return sources

    for number in range(21):
        (tmp_path / f"{number}.{'srt' if number < 2 else 'txt'}").write_text("words")
    monkeypatch.setattr(extraction, "extract", crashing)
    monkeypatch.setattr(contents, "TASK", 1)
    monkeypatch.setattr(contents, "WORTH_A_POOL", 1)
    reader = Reader(tmp_path)
    reader.job = Job(Workers(2))
    [batch] = reader
    assert (batch.texts[0], len(batch.ids), reader.unread) == (b"0.srt", 20, ["1.srt"])


@pytest.mark.parametrize("model, alone", [("search", False), ("search", True), ("lsa", True)])
def test_a_quotation_knows_its_page(tmp_path, model, alone):
    (folder := tmp_path / "texts").mkdir()
    (folder / "report.pdf").write_bytes(report())
    if not alone:
        (folder / "a.txt").write_text("A walrus\f and a ship.")
        (folder / "b.pdf").write_bytes(pdf([[], column(["A narwhal."])]))
    options = {"dims": 2, "min_count": 1} if model == "lsa" else {}
    semspace.build(folder, model=model, output=tmp_path / "s.space", **options)
    space = semspace.load(tmp_path / "s.space")
    assert semspace.concordance(space, "fleet")["page"] == [1, 1, 2, 4]
    assert semspace.concordance(space, "weary")["page"] == [2]
    assert semspace.concordance(space, "governments")["page"] == [1, 4]
    assert semspace.concordance(space, "walrus")["page"] == ([4] if alone else [None, 4])
    assert space.search("autumn", n=1)["page"] == [4]
    if not alone:
        assert space.search("narwhal", n=1)["page"] == space.search("weary", n=1)["page"] == [2]
        space.remove("b.pdf")
        assert semspace.concordance(space, "autumn")["page"] == [4]


def test_a_running_head_with_no_gap_under_it(tmp_path):
    pages = [column(["Annual Report", f"{WIDE} {season}", WIDE]) for season in ("fog", "rain", "snow")]
    text = read(tmp_path / "a.pdf", pdf(pages))[0]
    assert "Annual" not in text and text.count(WIDE) == 6


def test_footnotes_and_their_marks_are_left_out(tmp_path):
    body = [
        (72, 700, 10, "The fleet lay in"),
        (168, 704, 6, "12"),
        (176, 700, 10, " the harbour for 12 days"),
    ]
    body += column([WIDE, WIDE], y=688)
    note = [(72, 100, 8, "12 See the Admiralty's papers,"), (72, 91, 8, "and those of the Navy Board.")]
    words = f"The fleet lay in the harbour for 12 days {WIDE} {WIDE}".split()
    assert read(tmp_path / "a.pdf", pdf([body + note]))[0].split() == words
    formula = [(72, 100, 10, "Paths from g"), (144, 97, 6, "12"), (152, 100, 8, " lead home")]
    assert "lead home" in read(tmp_path / "a.pdf", pdf([body + formula]))[0]
    assert "Navy Board" in read(tmp_path / "a.pdf", pdf([[body[0], *body[2:], *note]]))[0]


def test_a_scan_behind_a_cover_sheet_is_named(tmp_path):
    for name, blank in [("scan.pdf", 2), ("book.pdf", 1)]:
        (tmp_path / name).write_bytes(pdf([column([WIDE, "winter."]), *[[]] * blank]))
    list(reader := Reader(tmp_path))
    assert reader.notes == ["Most pages of scan.pdf have no text; if they are scans, run OCR on them."]
