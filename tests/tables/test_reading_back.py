"""What we write, as pandas, R and LibreOffice read it."""

import csv
import datetime
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semspace import SemspaceWarning, Table
from semspace.tables.formulas import FORMULA

WORDS = [
    *[
        "-ing",
        "@user",
        "@user123",
        "+",
        "-",
        "--",
        "+/-",
        "=",
        "'tis",
        "-ed words",
        "-s/-es",
        "- Hello there!",
    ],
    *[
        "+1 more",
        "@ann: see you (maybe)",
        "-5",
        "-1,5",
        "+3%",
        "é 猫",
        'a "b"',
        "a;=1+1",
        "a,=1+1",
        "<r>&</r>",
    ],
]
FORMULAS = [
    *["=1+1", " =A1", "=x", "+SUM(A1:A2)", "@SUM(1)", "+SUM (1)", "-2+3", "-(2)", "+A1", '+"a"&"b"', "-2+3 "],
    *["-2+3+cmd|' /C calc'!A0", "+Sheet2!A1", "-'file:///x'#$a.A1", '-x+HYPERLINK("http://a.test")'],
]
pytestmark = pytest.mark.filterwarnings("ignore:put an apostrophe")


def stimuli(texts):
    """The second row is empty."""
    texts = [texts[0], None, *texts[1:]]
    return Table({"text": texts, "n": [None if text is None else 0.25 for text in texts]})


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_only_a_cell_that_could_compute_is_changed_and_they_are_counted(tmp_path, suffix):
    with pytest.warns(SemspaceWarning, match=f"before {len(FORMULAS)} cells"):
        stimuli(WORDS + FORMULAS).save(path := tmp_path / f"a{suffix}")
    frame = pd.read_csv(path, sep={".csv": ",", ".tsv": "\t"}[suffix], keep_default_na=False)
    assert frame["text"].tolist() == [WORDS[0], "", *WORDS[1:], *("'" + text for text in FORMULAS)]


def test_the_command_says_how_many_cells_it_guarded(cli, lsa, tmp_path):
    (sheet := tmp_path / "in.csv").write_text("a,b\n-ing,ship\n=1+1,ship\n")
    assert "before 1 cell that" in cli("score", lsa.path, sheet, "-o", tmp_path / "out.csv").err


@given(st.lists(st.tuples(*[st.text("ab é,;\t\r\n\"'-+@=1(")] * 2)))
def test_any_text_comes_back_from_csv(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    Table({"a": [a for a, _ in rows], "b": [b for _, b in rows]}).save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        found = list(csv.reader(file))[1:]
    assert found == [["'" + text if FORMULA.match(text) else text for text in row] for row in rows]


def test_a_table_of_one_column_keeps_its_empty_rows(tmp_path):
    Table({"n": np.array([1, np.nan, 2, np.nan])}).save(tmp_path / "a.csv")
    np.testing.assert_equal(pd.read_csv(tmp_path / "a.csv")["n"].to_numpy(), [1, np.nan, 2, np.nan])


def test_a_workbook_keeps_every_text_and_date(tmp_path):
    stimuli(WORDS + FORMULAS).save(tmp_path / "a.xlsx")
    _, *cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in cells] == [WORDS[0], None, *WORDS[1:], *FORMULAS]
    assert "f" not in {cell.data_type for cell in cells}
    noon = datetime.datetime(2020, 5, 2, 12)
    dates = {
        "old": [datetime.date(1789, 7, 14), noon.date()],
        "leap": [datetime.datetime(1900, 1, 1), None],
        "zoned": [noon.replace(tzinfo=datetime.UTC), None],
        "numpy": np.array([noon, "NaT"], "datetime64[ns]"),
    }
    Table(dates).save(tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[1:] == [
        ("1789-07-14", "1900-01-01 00:00:00", "2020-05-02 12:00:00+00:00", noon),
        ("2020-05-02", None, None, None),
    ]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_the_same_cells(tmp_path):
    stimuli(WORDS).save(tmp_path / "a.csv")
    Table({"n": [1, None, 2, None]}).save(tmp_path / "b.csv")
    (tmp_path / "read.R").write_text(
        'a <- read.csv("a.csv", encoding = "UTF-8")\n'
        'writeLines(c(a[[1]], sum(is.na(a$n)), toString(read.csv("b.csv")$n)), "out.txt", useBytes = TRUE)\n'
    )
    subprocess.run(["Rscript", "read.R"], cwd=tmp_path, check=True)
    lines = (tmp_path / "out.txt").read_text("utf-8").splitlines()
    assert lines == [WORDS[0], "", *WORDS[1:], "1", "1, NA, 2, NA"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_computes_nothing(tmp_path):
    words = [word for word in WORDS if word not in ("-5", "+3%")]
    stimuli(words + FORMULAS).save(tmp_path / "a.csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    split_at = "--infilter=CSV:44/59/9,34,76,1,,1033"  # commas, semicolons and tabs, as its dialog offers
    command = ["soffice", profile, "--headless", split_at, "--convert-to", "xlsx", "a.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert [cell.value for cell in sheet["A"]][1 : len(words) + 2] == [words[0], None, *words[1:]]
