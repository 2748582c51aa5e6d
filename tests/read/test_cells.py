import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace.read.cells import is_missing, read_dates, read_numbers
from semspace.read.files import Upload


def numbers(*cells):
    return read_numbers(cells, "row {}".format).tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "0,625", "0"], [1, 0.625, 0]),
        (["2,5", "1,750"], [2.5, 1.75]),
        (["1.750", "3"], [1.75, 3]),
        (["1.750", "2.300,5"], [1750, 2300.5]),
        (["1,750", "2,300,500"], [1750, 2300500]),
        (["1'750.5", "−2", "1 000", "1,23,456"], [1750.5, -2, 1000, 123456]),
        ([1.125, "2,5", "1,5e3"], [1.125, 2.5, 1500]),
    ],
)
def test_a_column_settles_its_decimal_mark(cells, values):
    assert numbers(*cells) == values


@pytest.mark.parametrize("cells", [["3,5", "1.750"], ["3.5", "1,750"], ["7", "1,750"]])
def test_both_readings_are_named(cells):
    with pytest.raises(SemspaceError, match=r"row 1: .*decimals or thousands \(1.75 or 1750\)"):
        numbers(*cells)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.integers(0, 4), st.booleans())
def test_a_number_is_never_misread(wholes, decimals, german):
    values = [whole / 10**decimals for whole in wholes]
    cells = [f"{value:,.{decimals}f}" for value in values]
    if german and decimals:
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    try:
        assert numbers(*cells) == values
    except SemspaceError:
        assert decimals in (0, 3)


def test_what_is_missing_and_what_is_no_number():
    assert all(map(is_missing, [None, np.nan, " NA ", "", "-"]))
    assert not any(map(is_missing, ["Nan", "None", 0, "0"]))
    assert is_missing("None", among_numbers=True)
    assert np.isnan(numbers("1,2,3", ".", "1_0", True, None)).all()


@given(st.dates(datetime.date(1000, 1, 1)))
def test_a_date_in_each_spelling(day):
    last = datetime.date(2000, 12, 31)
    for form in ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y"):
        cell = day.strftime(form)
        assert read_dates([cell, last.strftime(form)])[cell].parts == (day.year, day.month, day.day)


def test_a_date_with_two_readings_has_only_its_year():
    dates = read_dates(["5/6/1987", "1987-02-30", "1861-65", "1987-06-05 1:30 PM"])
    assert dates["5/6/1987"] == ((1987,), "'5/6/1987' may be 1987-06-05 or 1987-05-06")
    assert [date.parts for date in dates.values()] == [(1987, 6, 5, 13, 30), (1987,)]


def found(cells, where):
    space = semspace.build([{"text": "A heart.", "x": cell} for cell in cells], model="search")
    return [cells[int(id) - 1] for id in sorted(space.search("heart", where=where)["id"])]


@pytest.mark.parametrize(
    ("cells", "where", "kept"),
    [
        (["3,75", "1,5", "NA", "10"], "x>3", ["3,75", "10"]),
        (["3,75", "1,5"], "x=3.75", ["3,75"]),
        (["3.75", "1.5", "n/a"], "x!=1,5", ["3.75"]),
        (["1,200.5", "900"], "x>1,000", ["1,200.5"]),
        (["12/31/1999", "1/2/2000", "2/1/2000"], "x<2000-02", ["12/31/1999", "1/2/2000"]),
        (["3/4/1999", "3/4/2001"], "x>=2000-06", ["3/4/2001"]),
        (["3 May 1999", "4 June 1999"], "x>20.05.1999", ["4 June 1999"]),
    ],
)
def test_filters_read_cells_as_sheets_do(cells, where, kept):
    assert found(cells, where) == kept


@pytest.mark.parametrize(("cells", "where"), [(["3,5", "1.750"], "x>2"), (["3/4/1999"], "x>1999-03")])
def test_filters_do_not_guess(cells, where):
    with pytest.raises(SemspaceError, match=r"\d or \d"):
        found(cells, where)


def test_vector_tables_read_cells_as_sheets_do():
    def imported(text):
        return semspace.import_vectors(Upload("v.csv", text.encode()))

    assert imported("word;x;y\nsun;0,625;1.200,5\n").vectors.tolist() == [[0.625, 1200.5]]
    with pytest.raises(SemspaceError, match="line 3: the point in"):
        imported("word;x;y\nsun;2,5;1\nmoon;1.750;1\n")
    with pytest.warns(semspace.SemspaceWarning, match="missing or infinite numbers: moon"):
        assert len(imported("word,x,y\nsun,1,2\nmoon,NA,1\n")) == 1
