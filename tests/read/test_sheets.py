import csv
import io
import zipfile
from datetime import time
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semspace import SemspaceError, SemspaceWarning
from semspace.read.sheets import Upload, read_sheet
from semspace.read.workbooks import Worksheet

CLEAN = "prime,target,rt\nnull,NA,512.5\nTRUE,café,-3\n007,b,1200.25\n"
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands spaces": CLEAN.replace("1200", "1\u00a0200").replace("-3", "−3"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Experiment 2,,\n,,\n" + CLEAN,
    "bare title": "Experiment 2, second run\n\n" + CLEAN,
    "comments": "# Exported: May 2, 2020\n# Source: lab\n" + CLEAN,
    "group names": "Words,,Times\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "capitals": CLEAN.replace("prime,target,rt", "PRIME,Target,RT"),
}


def sheet_of(text, name="a.csv", **options):
    return read_sheet(Upload(name, text.encode()), **options)


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return Upload("a.xlsx", buffer.getvalue())


def assert_clean(sheet):
    assert sheet.column("prime") == ["null", "TRUE", "007"]
    assert sheet.column("target") == ["NA", "café", "b"]
    assert sheet.numbers("rt").tolist() == [512.5, -3, 1200.25]
    assert len(sheet.header) == 3


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_as_people_save_it(way):
    assert_clean(sheet_of(SAVED[way], columns=["prime", "target"]))


def test_workbooks_frames_and_records(tmp_path):
    rows = [["prime", "target", "rt"], ["null", "NA", 512.5], [True, "café", -3], ["007", "b", 1200.25]]
    book = read_sheet(workbook([["Notes"]], [["Title"], [], *rows]), columns=["prime"])
    assert_clean(book)
    assert book.where(0) == "a.xlsx, row 4"
    assert book.cells[2] == [512.5, -3, 1200.25]
    frame = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    for source in (
        frame,
        frame.set_index("prime"),
        frame.to_dict("list"),
        frame.to_dict("records"),
        *tmp_path.iterdir(),
    ):
        assert_clean(read_sheet(source))


def test_a_second_sheet_that_fits_as_well_is_named():
    with pytest.warns(SemspaceWarning, match="only the sheet 'Sheet1'"):
        assert read_sheet(workbook([["a", "b"], [1, 2]], [["a", "b"], [3, 4]])).column("a") == ["1"]


def test_a_quote_mark_never_joins_rows_of_tsv():
    sheet = sheet_of('a\tb\n"open\tx\nclose"\ty\nz\t"so" he said\nw\t"last\nv\tend"\n')
    assert sheet.cells == [['"open', 'close"', "z", "w", "v"], ["x", "y", '"so" he said', '"last', 'end"']]


def test_an_open_quote_in_csv_is_refused():
    for rest in ("3,4\n", '3,"x" y\n'):
        with pytest.raises(SemspaceError, match="line 2: a quote mark opens a cell"):
            sheet_of('a,b\n1,"open\n' + rest)


CELL = st.text(st.sampled_from('ab ,;"\né'), max_size=6).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_comes_back(rows, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([("one", "two", "three"), *rows])
    assert list(zip(*sheet_of(buffer.getvalue(), columns=["one", "two"]).cells, strict=True)) == rows


def test_a_long_cell_and_one_column_with_commas():
    assert len(sheet_of(f'id,text\n1,"{"word " * 50_000}"\n').column("text")[0]) == 249_999
    assert sheet_of("text\nYes, it is\nNo, never\n", columns=["text"]).column(0) == [
        "Yes, it is",
        "No, never",
    ]


def test_a_wanted_name_among_the_data_is_not_the_header():
    for text in ("kind,body\nphoto,a\ntext,b\n", ",kind\n0,photo\n1,text\n"):
        assert sheet_of(text, columns=["text", "id"]).column("kind") == ["photo", "text"]
    assert sheet_of("Essays\n\ntext\na\n", columns=["text"]).column("text") == ["a"]


def test_finding_out_whether_there_is_a_header():
    for rating in ("1.5", "１．５", "n/a", "about 1.5"):
        assert not sheet_of(f"cat\tdog\t{rating}\nsun\tmoon\t2\n", header=None).has_header
    assert not sheet_of("a\tthe\nsun\tmoon\n", header=None, columns=["a", "b"]).has_header
    assert sheet_of("x\ty\tz\nsun\tmoon\t2\n", header=None).header == ["x", "y", "z"]
    assert sheet_of("Word,Object\nsun,moon\n", header=None, columns=["word"]).has_header
    assert sheet_of("1 0  13 1\n2 0 14 1\n", header=False, spaces=True).column(2) == ["13", "14"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no column 'n'; its columns are 'a', 'b'"),
        ("n,N \n1,2\n".replace("n,", " n,"), "2 columns named 'n'"),
        ("w,n\nx,1\n\ny,fast\n", "line 4: 'fast' in the column 'n' is not a number"),
        ("w;n\nx;1,234\n", "line 2: the comma in '1,234' may mark decimals or thousands"),
        ("w;n\nx;1,5\ny;2.5\n", "line 3: '2.5'"),
        ("w,n\nx,1\nx,1\ny,2,5\n", "line 4 has 3 cells and the header 2"),
        ("\n,,\n", "is empty"),
    ],
)
def test_messages_name_the_place_and_the_cause(text, message):
    with pytest.raises(SemspaceError, match=message):
        sheet_of(text).numbers("n")


def test_missing_numbers_are_nan():
    np.testing.assert_equal(sheet_of("w,n\na,\nb,NA\nc,0\n").numbers("n"), [np.nan, np.nan, 0])


def test_the_users_cells_and_columns_are_kept():
    with pytest.warns(SemspaceWarning, match="'similarity_2'"):
        table = sheet_of("word,Similarity\n cat ,0.50\n").table({"similarity": [0.1]})
    assert table.rows == [{"word": " cat ", "Similarity": "0.50", "similarity_2": 0.1}]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.csv", ["Satz", "Er weiß, dass sie geht", "Wir sehen, was kommt", "Nein, danke"]),
        ("a.csv", ["Zeit", "1,5", "2,25", "NA"]),
        ("a.csv", ["Reply", "First this; then that", "Yes; no"]),
        ("a.csv", ["Satz", "Er weiß,dass sie geht", "Wir sehen,was kommt"]),
        ("a.csv", ["Er weiß, dass sie geht", "Wir sehen, was kommt"]),
        ("a.tsv", ["colours", "red,green", "blue,grey"]),
        ("a.tsv", ["Well, what then", "Yes, it is", "No, not ever"]),
        ("pasted", ["Well, what then", "Yes, it is, I think", "No, not ever"]),
    ],
)
def test_one_column_keeps_its_commas(name, lines):
    sheet = sheet_of("\r\n".join(lines), name)
    assert (sheet.header, sheet.cells) == (lines[:1], [lines[1:]])


@pytest.mark.parametrize("separator", "\t ,;")
def test_the_short_header_that_r_writes(separator):
    sheet = sheet_of('"cue"|"rt"\n"1"|"say \\"hi\\" now"|512\n"2"|"sun"|NA\n'.replace("|", separator))
    assert sheet.cells == [["1", "2"], ['say "hi" now', "sun"], ["512", "NA"]]
    assert sheet.header == ["", "cue", "rt"]


def test_a_cell_too_many_is_not_taken_for_a_row_name():
    assert sheet_of("cue\trt\nx\tsun\t512\ny\tmoon\t600\n").column("cue") == ["sun", "moon"]
    with pytest.raises(SemspaceError, match="3 cells and the header 2"):
        sheet_of("cue,rt\nsun,2,5\nmoon,3,5\n", columns=["cue", "rt"])


@pytest.mark.parametrize("far", ["ZZ50000", "XFD1048576"])
def test_a_far_off_cell_costs_nothing(far):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for place, value in {"B2": "a", "D2": "b", "B3": "sun", "D3": "=1+1", "B5": "sea", far: "note"}.items():
        book.active[place] = value
    book.save(buffer)
    sheet = read_sheet(Upload("a.xlsx", buffer.getvalue()), columns=["a", "b"])
    assert sheet.cells == [["sun", "sea", None], ["=1+1", None, None], [None, None, "note"]]
    assert (sheet.lines[:2], sheet.named("4")) == ([3, 5], 1)


@pytest.mark.parametrize(
    "text", ["a,b,n\nx,y,1\nz,w,2\nTotal,,3\n", "a,n\nx,1\nz,2\nTOTAL,3\n", "a;n\nx;1\nz;2\nMean:;1,5\n"]
)
def test_a_row_of_totals_is_left_out(text):
    with pytest.warns(SemspaceWarning, match="line 4 sums up"):
        assert sheet_of(text).column("a") == ["x", "z"]


@pytest.mark.parametrize("text", ["a,b,n\nx,y,1\nz,w,2\ntotal,sum,3\n", "a,n\nx,1\nz,2\ntotal,7\n"])
def test_total_is_a_word_too(text):
    assert sheet_of(text).column("a") == ["x", "z", "total"]


def test_records_that_share_no_keys_are_no_table():
    with pytest.raises(SemspaceError, match="3,000 different keys"):
        read_sheet([{f"k{number}": 1} for number in range(3000)])


def test_a_title_of_one_word_is_still_a_title():
    assert sheet_of("Speeches\nyear,speech\n1990,we the people\n1991,my friends\n").header == [
        "year",
        "speech",
    ]


@pytest.mark.parametrize("text", ['"x"\n"1" "a cat"\n"2" "a dog"\n', "x\n1\ta cat\n2\ta dog\n"])
def test_one_column_that_r_wrote(text):
    assert sheet_of(text).column("x") == ["a cat", "a dog"]


def test_a_far_off_cell_in_ods():
    def row(text, gap=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row>{gap}{cell}</table:table-row>"

    gap = '<table:table-cell table:number-columns-repeated="16000"/>'
    empty = f'<table:table-row table:number-rows-repeated="1000000">{gap}</table:table-row>'
    table = f'<table:table table:name="S">{row("a")}{row("sun")}{empty}{row("note", gap)}</table:table>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    sheet = read_sheet(Upload("a.ods", buffer.getvalue()), columns=["a"])
    assert sheet.cells == [["sun", None], [None, "note"]]


ROWS = st.lists(st.sampled_from([["a", "b"], ["two\nlines", "c"], ["d", "e\n\nf"], ["", ""], []]), max_size=8)


@given(ROWS, st.sampled_from([",", "\t", "workbook"]), st.sampled_from(["target", "target\nword", None]))
def test_a_sheet_given_back_lines_up_with_its_file(rows, saved, name):
    rows = [*([] if name else [["first", "row"]]), *rows, ["next", "row"], ["last", "row"]]
    written = [["prime", name], *rows, [], []] if name else rows
    if saved == "workbook":
        sheet = read_sheet(workbook(written), header=bool(name))
    else:
        text = io.StringIO()
        csv.writer(text, delimiter=saved).writerows(written)
        sheet = sheet_of(text.getvalue(), header=bool(name))
    table = sheet.table({"count": np.arange(len(sheet)), "score": np.ones(len(sheet), np.float32)})
    assert table[sheet.header[0]] == [row[0] if any(row) else None for row in rows]
    assert table.to_dict()["score"] == [1 if any(row) else None for row in rows]
    assert [count for count in table.to_dict()["count"] if count is not None] == list(range(len(sheet)))


def test_doubled_line_ends_records_and_a_far_off_row_add_no_empty_rows():
    assert len(sheet_of("a,b\r\r\nx,y\r\r\nz,w\r\r\n").table()) == 2
    assert len(sheet_of('{"a": "x"}\n\n{"a": "y"}\n', "a.jsonl").table()) == 2
    with pytest.warns(SemspaceWarning, match="do not paste"):
        assert len(sheet_of("a,b\nx,y\n" + "\n" * 5000 + "z,w\n").table()) == 2


@pytest.mark.parametrize("separator", "\t ,;")
def test_what_r_writes_without_row_names(separator, tmp_path):
    text = '"cue"|"target"\n"say \\"hi\\""|NA\n"NA"|"C:\\"\nNA|"a \\"b\\", c"\n"sun"|"sea"\n'
    sheet = sheet_of(text.replace("|", separator), columns=["cue", "target"])
    assert sheet.column("cue") == ['say "hi"', "NA", "", "sun"]
    assert sheet.column("target") == ["", "C:\\", 'a "b", c', "sea"]
    for name in ("a.csv", "a.xlsx", "a.parquet", "a.jsonl"):
        sheet.table().save(tmp_path / name)
        assert read_sheet(tmp_path / name).column("cue") == ['say "hi"', "NA", "NA", "sun"]


QUALTRICS = [
    "StartDate,ResponseId,Q1",
    'Start Date,Response ID,"Name an animal,\nany animal"',
    '"{""ImportId"":""startDate""}","{""ImportId"":""_recordId""}","{""ImportId"":""QID1_TEXT""}"',
]


@pytest.mark.parametrize(
    "head", [QUALTRICS, QUALTRICS[:2], [QUALTRICS[0], "Beginn,Antwort,Tier", QUALTRICS[2]]]
)
def test_the_labels_of_a_qualtrics_export_are_no_responses(tmp_path, head):
    path = tmp_path / "survey.csv"
    path.write_bytes("\n".join([*head, "2026-01-05,R_1,cat", "2026-01-06,R_2,dog", ""]).encode())
    with pytest.warns(SemspaceWarning, match="Qualtrics"):
        sheet = read_sheet(path, columns=["Q1"])
    assert sheet.table()["Q1"] == ["cat", "dog"]


@pytest.mark.parametrize("units", [",ms,1-7", "-,(ms),", "[text],[ms],[%]", ",-,-"])
def test_a_row_of_units_is_no_data_and_keeps_its_place(tmp_path, units):
    path = tmp_path / "norms.csv"
    path.write_text(f"word,rt,rating\n{units}\ncat,510,6\ndog,NA,5\nemu,640,2\n")
    with pytest.warns(SemspaceWarning, match="line 2 has units"):
        sheet = read_sheet(path)
    assert sheet.column("word") == ["cat", "dog", "emu"]
    assert sheet.numbers("rating").tolist() == [6, 5, 2]
    assert sheet.table()["word"] == [None, "cat", "dog", "emu"]


@pytest.mark.parametrize("first", ["ant,slow,-", ",ms,3", ",NA,NA", ",#DIV/0!,"])
def test_a_first_row_with_odd_cells_is_still_data(tmp_path, first):
    path = tmp_path / "norms.csv"
    path.write_text(f"word,rt,rating\n{first}\ncat,510,6\ndog,530,5\n")
    assert len(read_sheet(path)) == 3


def test_an_old_workbook_says_once_that_midnight_may_be_an_early_date():
    grid = SimpleNamespace(to_python=lambda nrows: [["written"], [time()], [time()]])
    sheet = Worksheet("Sheet1", grid, [1, 2, 3], [1], {}, old_file="letters.xls")
    with pytest.warns(SemspaceWarning, match="letters.xls, row 2: .* before 1900") as warned:
        list(sheet.rows())
    assert len(warned) == 1
