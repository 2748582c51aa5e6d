import csv
import random
import warnings

import pytest

import semspace
from semspace import SemspaceError
from semspace.read import delimited, files
from semspace.read.files import Upload
from semspace.read.regular_rows import RowBlock
from semspace.read.sheets import read_sheet

USUAL = ["a", "b c", "12", "", "it's", "é", '"x"', '"x{}y"', '"say ""hi"""', '""', '""""']
ODD = [
    " d",
    ' "e"',
    '"f" ',
    'g"h',
    '"two\nlines"',
    '"a{} ""b"""',
    "'=1+1",
    '"\'=1+1"',
    '"a\\"b"',
    "NA",
    '"NA"',
    "\n",
    "{}",
    '"',
    "\0",
]


def outcome(data):
    try:
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            return vars(read_sheet(Upload("a.csv", data))), [str(note.message) for note in notes]
    except SemspaceError as error:
        return str(error)


@pytest.mark.parametrize("separator", ",;\t")
def test_rows_in_blocks_are_read_as_single_rows_are(monkeypatch, separator):
    monkeypatch.setattr(files, "BLOCK", 90)
    monkeypatch.setattr(delimited, "_SAMPLE_LINES", 5)
    rng, blocks, split = random.Random(separator), [], delimited.regular_rows

    def counted(*arguments):
        blocks.append(split(*arguments))
        return blocks[-1]

    for _ in range(40):
        cells = [*USUAL * 3, *rng.sample(ODD, 2)]
        rows = [rng.choice([["p", "q", "r"], ['"p"', '"q"', '"r"']]), *[["a", "b", "1"]] * 32]
        rows += [rng.choices(cells, k=3) for _ in range(30)] + [["Total", "", "7"]] * rng.randrange(2)
        data = "".join(separator.join(row) + "\n" for row in rows).replace("{}", separator).encode()
        monkeypatch.setattr(delimited, "regular_rows", counted)
        found = outcome(data)
        monkeypatch.setattr(delimited, "regular_rows", lambda *_: (RowBlock([], []), 0, 0))
        assert found == outcome(data)
    assert sum(len(block.lines) for block, *_ in blocks) > 400


def test_a_quote_mark_within_a_quoted_cell_does_not_strip_the_others():
    sheet, _ = outcome(b'text,note\n"so, ""b"" it is", kept\n')
    assert sheet["cells"] == [['so, "b" it is'], [" kept"]]


def test_lines_after_an_unclosed_quote_mark_are_rows_of_a_tsv_across_blocks(monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 16)
    monkeypatch.setattr(delimited, "_SAMPLE_LINES", 5)
    rows = [["é", "1"]] * 40 + [['"open', "2"]] + [[f"alone{n}é"] for n in range(30)] + [["z", "3"]] * 20
    sheet, _ = outcome("".join("\t".join(row) + "\n" for row in [["word", "n"], *rows]).encode())
    assert sheet["cells"][0] == [row[0] for row in rows]
    assert sheet["lines"] == list(range(2, len(rows) + 2))


def test_a_row_of_totals_is_found_at_the_end_of_a_block():
    data = "word,count\n" + "".join(f"w{number},{number}\n" for number in range(400)) + "Total,79800\n"
    sheet, [note] = outcome(data.encode())
    assert sheet["cells"][0][-1] == "w399" and "line 402 sums up" in note


def test_a_corpus_from_blocks_of_rows_is_that_of_its_records(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 500)
    records = [
        {
            "id": f"d{n}" if n % 50 else "",
            "title": f"T{n}",
            "text": f'say "{n}",\nthen' if n % 9 else "",
            "y": " 7",
        }
        for n in range(400)
    ]
    with (path := tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([records[0].keys(), *(each.values() for each in records)])
    for unit in ("paragraph", "document"):
        found, wanted = semspace.tokenise(path, unit=unit), semspace.tokenise(records, unit=unit)
        assert (found.fingerprint, found.ids, found.metadata) == (
            wanted.fingerprint,
            wanted.ids,
            wanted.metadata,
        )
