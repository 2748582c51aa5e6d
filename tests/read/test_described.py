"""Metadata from tables and from names, lists, several text columns, and a filter on the corpus."""

import json
import random
import shutil
import tracemalloc
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace.read.described import DescribedReader
from semspace.read.filters import meeting, parse_where
from semspace.read.patterns import NamePattern

TEXTS = {"burke": "liberty of the press", "mill": "liberty of trade", "webb": "trade of the unions"}
TABLE = "file,year\nburke.txt,1790\nmill.txt,1850\nwebb.txt,1900\n"
YEARS = {"burke.txt": {"year": "1790"}, "mill.txt": {"year": "1850"}, "webb.txt": {"year": "1900"}}


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def books(tmp_path):
    return write(tmp_path / "books", {f"{name}.txt": text for name, text in TEXTS.items()})


def read(source, **options):
    """Each document's metadata by its id, and the notes."""
    reader, found = DescribedReader(source, **options), {}
    for batch in reader.read_with(lambda: list(reader)):
        for place, id in enumerate(batch.ids):
            found[id] = {name: cells[place] for name, cells in batch.metadata.items() if cells[place]}
    return found, " ".join(reader.notes)


def held(space):
    hits = semspace.load(space).search("liberty trade unions")
    return dict(zip(hits["id"], hits["year"], strict=True))


@pytest.mark.parametrize("name", ["{}.txt", "{}", "books/{}.txt", "C:\\old\\scans\\{}.TXT", " ./{}.doc"])
def test_a_table_names_files_with_or_without_folder_and_extension(books, name):
    rows = [{"year": row["year"], "File Name": name.format(file[:-4])} for file, row in YEARS.items()]
    assert read(books, metadata=rows)[0] == YEARS


def test_what_is_unmatched_is_reported_on_each_side(books):
    found, notes = read(books, metadata={"author": ["Burke", "Mill", "Marx"], "year": [1790, 1850, 1867]})
    assert found["mill.txt"] == {"author": "Mill", "year": "1850"}
    assert found["webb.txt"] == {}
    assert "no row in the table: webb.txt" in notes
    assert "none of the files read: Marx" in notes


def test_folders_tell_files_of_one_name_apart(tmp_path):
    write(tmp_path, {"1990/a.txt": "x", "1991/a.txt": "y", "1992/a.txt": "z", "1992/b.txt": "z"})
    table = {"path": ["1990/a", "1991/a", "1992/b"], "n": [1, 2, 3]}
    expected = {
        "1990/a.txt": {"n": "1"},
        "1991/a.txt": {"n": "2"},
        "1992/a.txt": {},
        "1992/b.txt": {"n": "3"},
    }
    assert read(tmp_path, metadata=table)[0] == expected
    assert read(tmp_path / "1992", metadata=table)[0] == {"a.txt": {}, "b.txt": {"n": "3"}}


def test_numbered_files_are_not_joined_by_a_column_of_ratings(tmp_path):
    write(tmp_path, {"001.txt": "x", "002.txt": "y", "003.txt": "z"})
    found, _ = read(tmp_path, metadata={"rating": [3, 1, 2], "id": [1, 2, 4]})
    assert found == {"001.txt": {"rating": "3"}, "002.txt": {"rating": "1"}, "003.txt": {}}
    with pytest.raises(SemspaceError, match="'rating' and 'essay'"):
        read(tmp_path, metadata={"rating": [3, 1, 2], "essay": [1, 2, 3]})


def test_a_table_that_cannot_be_joined_is_refused(books):
    with pytest.raises(SemspaceError, match=r"rows 1 and 2 both name mill\.txt"):
        read(books, metadata={"file": ["mill.txt", "mill.txt"], "year": [1850, 1859]})
    with pytest.raises(SemspaceError, match=r"no column .* such as burke\.txt"):
        read(books, metadata={"file": ["marx.txt"], "year": [1867]})


def test_a_table_can_name_documents():
    assert read(TEXTS, metadata={"id": ["mill"], "year": [1850]})[0]["mill"] == {"year": "1850"}


def test_a_lone_table_that_names_the_files_is_their_metadata(books):
    write(books, {"list.csv": TABLE})
    assert read(books)[0] == YEARS
    assert read(books, metadata=books / "list.csv")[0] == YEARS
    assert len(read(books, metadata="")[0]) == 6
    (books / "list.csv").rename(books / "metadata.csv")
    write(books, {"more.csv": "id,text\nx,a b\n"})
    assert read(books)[0] == YEARS | {"x": {}}


def test_a_table_of_texts_stays_a_corpus(books):
    write(books, {"list.csv": "source,text\nmill.txt,a b\nmill.txt,c d\nwebb.txt,e f\nwebb.txt,g h\n"})
    assert len(read(books)[0]) == 7


@pytest.mark.parametrize("format", ["zip", "gztar"])
def test_files_in_an_archive_get_metadata(books, tmp_path, format):
    write(tmp_path, {"outside.csv": TABLE})
    assert (
        read(shutil.make_archive(tmp_path / "a", format, books), metadata=tmp_path / "outside.csv")[0]
        == YEARS
    )
    beside = write(tmp_path / "beside", {"catalogue.csv": TABLE})
    shutil.make_archive(beside / "a", format, books)
    assert list(read(beside)[0].values()) == list(YEARS.values())
    write(beside, {"catalogue.csv": "text\nmore of the corpus\n"})
    assert len(read(beside)[0]) == 4
    write(books, {"z.csv": TABLE})
    archive = shutil.make_archive(tmp_path / "b", format, books)
    assert read(archive, piece=20)[0] == YEARS
    assert semspace.build(archive, model="search", where="year>1800").corpus.ids == ["mill.txt", "webb.txt"]


@pytest.mark.parametrize(
    ("pattern", "path", "values"),
    [
        ("{country}_{session}_{year}.txt", "/a_b/S 2/ARG_02_1947.TXT", ["ARG", "02", "1947"]),
        ("{country}_{year}", "/a/ARG_1947.txt.gz", ["ARG", "1947"]),
        ("{author}_{year}.txt", "/a/van_gogh_1880.txt", ["van_gogh", "1880"]),
        ("{year}_{title}.txt", "/a/1880_the_39_steps.txt", ["1880", "the_39_steps"]),
        ("{genre}\\*_{page no:d}.txt", "/home/poems/a_b_07.txt", ["poems", "7"]),
        ("{date:%Y%m%d}.txt", "/19990304.txt", ["1999-03-04"]),
        ("{date:%Y%m%d}.txt", "/19990231.txt", []),
        ("{a}_{b}.txt", "/x_y/z.txt", []),
    ],
)
def test_a_pattern_reads_the_end_of_the_path(pattern, path, values):
    assert list(NamePattern(pattern).fields(path, path).values()) == values


def test_every_format_keeps_the_metadata_of_its_own_file(tmp_path):
    pytest.importorskip("lxml")
    page = "<html><head><title>Own</title></head><body><p>Some words.</p></body></html>"
    names = [f"{year}.{'html' if year % 3 else 'txt'}" for year in range(1900, 1930)]
    found, _ = read(write(tmp_path, dict.fromkeys(names, page)), pattern="{year}")
    assert [found[name]["year"] for name in names] == [name[:4] for name in names]


def test_names_that_do_not_fit_or_are_unclear_are_reported(tmp_path):
    archive = tmp_path / "a.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("s/mill_liberty.csv", "id,text\nx,a b\n")
        packed.writestr("s/webb_trade_unions.txt", "c")
        packed.writestr("notes.txt", "d")
    found, notes = read(archive, pattern="{author}_{title}")
    assert found["x"] == {"author": "mill", "title": "liberty"}
    assert "no metadata: notes.txt" in notes
    assert "gave author=webb, title=trade_unions" in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pattern": "{a}-{b}.txt"}, r"they look like burke\.txt"),
        ({"pattern": "year.txt"}, "braces"),
        ({"pattern": "{year.txt"}, "braces"),
        ({"pattern": "{year:q}.txt"}, "cannot read"),
        ({"where": "year>1"}, "the fields are id"),
        ({"pattern": "{author}", "where": "author=marx"}, "no document has author=marx.*burke"),
        ({"max_words": 5}, "no effect"),
    ],
)
def test_options_that_cannot_apply_are_refused(books, options, message):
    with pytest.raises(SemspaceError, match=message):
        read(books, **options)


@given(st.integers(0, 99), st.integers(10, 400))
def test_a_filter_chooses_as_search_does_however_the_corpus_is_batched(seed, piece):
    rng = random.Random(seed)
    years = [None, *(rng.choice([None, "1900", "1950", "2000"]) for _ in range(10)), "2000"]
    rows = [
        {"id": f"d{n}", "text": "a b " * rng.randrange(1, 30)} | ({"Year": year} if year else {})
        for n, year in enumerate(years)
    ]
    where = rng.choice([["year>=1950"], ["year=1900", "YEAR=2000"], ["year!=1950", "id!=d3"]])
    meets, _ = meeting(parse_where(where), {"id": [row["id"] for row in rows], "Year": years})
    reader = DescribedReader(rows, where=where, piece=piece)
    texts = [text for batch in reader for text in batch.texts]
    kept = [row for row, is_kept in zip(rows, meets, strict=True) if is_kept]
    assert b"".join(texts).decode() == "".join(row["text"] for row in kept)
    assert f"Kept the {len(kept)} of 12" in " ".join(reader.notes)


def test_a_filtered_build_is_the_build_of_the_part(records):
    space = semspace.build(records, dims=3, where=["topic=music", "topic=sailing", "year>=1950"])
    part = [row for row in records if row["topic"] in ("music", "sailing") and row["year"] >= "1950"]
    assert space.info()["fingerprint"] == semspace.build(part, dims=3).info()["fingerprint"]
    assert "Only documents with (topic=music or topic=sailing) and year>=1950" in semspace.methods(space)


POLICIES = [
    {"id": "a", "title": "Parental leave", "text": "You get weeks.", "tags": ["hr", "time off"]},
    {"id": "b", "title": "Expenses", "text": "You get money.", "tags": ["finance"]},
    {"id": "c", "title": "Doors", "text": "Doors get locked.", "tags": []},
]


def test_lists_stay_lists_and_titles_are_searched(tmp_path, cli):
    write(tmp_path, {"p.jsonl": "\n".join(map(json.dumps, POLICIES))})
    space = semspace.build(tmp_path / "p.jsonl", model="search", output=tmp_path / "s")
    assert space.search("parental")["tags"][0] == ["hr", "time off"]
    assert space.corpus.document_text(2) == "Doors get locked."
    for where, ids in {"tags=HR": ["a"], "tags=time": [], "tags!=hr": ["b"], "tags~fin": ["b"]}.items():
        assert [row["id"] for row in cli("search", space.path, "get", "--where", where, "--json").rows] == ids
    cli("search", space.path, "leave", "-o", tmp_path / "o.csv")
    assert "hr; time off" in (tmp_path / "o.csv").read_text()


def test_a_list_is_grouped_by_its_one_named_value(records):
    from semspace.evidence.periods import group_documents

    corpus = semspace.tokenise([row | {"tags": [row["topic"], "all"]} for row in records])
    assert group_documents(corpus, "tags", groups=["music,farming"]).sizes.tolist() == [60, 60]
    with pytest.raises(SemspaceError, match="several values"):
        group_documents(corpus, "tags")


@pytest.mark.parametrize("text", ["Title, text", ["title", "text"]])
def test_the_text_can_be_several_columns(text):
    [batch] = DescribedReader(POLICIES, text=text)
    assert batch.texts[1] == b"Expenses\n\nYou get money."
    assert list(batch.metadata) == ["title", "tags"]
    [batch] = DescribedReader([{"a,b": "one", "a": "two", "b": "three"}], text="a,b")
    assert batch.texts == [b"one"]


def test_a_transcript_gives_roles_and_ages_in_months(tmp_path):
    pytest.importorskip("pylangacq")
    people = "@Participants:\tCHI Target_Child, MOT Mother\n@ID:\teng|x|CHI|2;03.15||||Target_Child|||\n"
    write(tmp_path, {"a.cha": f"@UTF8\n@Begin\n{people}*CHI:\tmilk .\n*MOT:\there .\n@End\n"})
    found, _ = read(tmp_path, where="child_age<30")
    assert (found["a.cha:CHI"]["role"], found["a.cha:CHI"]["age"]) == ("Target_Child", "27.5")
    assert found["a.cha:MOT"] == {"file": "a.cha", "speaker": "MOT", "role": "Mother", "child_age": "27.5"}


@pytest.mark.parametrize("place", ["books/years.csv", "years.csv"])
def test_updates_remember_the_table_and_the_filter(books, tmp_path, cli, place):
    space = tmp_path / "s"
    write(tmp_path, {place: TABLE})
    cli(
        "build",
        books,
        "-o",
        space,
        "--model",
        "search",
        "--metadata",
        tmp_path / place,
        "--where",
        "year>1800",
    )
    assert cli("add", space, books, "--sync", "--json").rows == [{"added": 0, "removed": 0, "documents": 2}]
    write(tmp_path, {place: TABLE + "marx.txt,1867\n", "books/marx.txt": "trade"})
    assert cli("add", space, books / "marx.txt").status == 0
    assert held(space) == {"mill.txt": "1850", "webb.txt": "1900", "marx.txt": "1867"}
    write(tmp_path, {place: TABLE.replace("1900", "1901") + "marx.txt,1767\n"})
    assert cli("add", space, books, "--sync").status == 0
    assert held(space) == {"mill.txt": "1850", "webb.txt": "1901"}
    assert cli("add", space, books, "--sync", "--where", "").status == 0
    assert len(held(space)) == 4
    assert "Only documents" not in semspace.methods(semspace.load(space))
    assert tmp_path.name not in (space / "manifest.json").read_text()


def test_a_sync_without_the_table_keeps_the_metadata(books):
    space = semspace.build(books, model="search", metadata={"file": list(YEARS), "year": [1, 2, 3]})
    change = space.add(books, sync=True)
    assert change["added"] == [0]
    assert "was not found" in " ".join(change.extras["notes"])


def test_updates_remember_the_pattern(tmp_path):
    books = write(tmp_path / "b", {"a_1790.txt": "liberty", "b_1850.txt": "trade"})
    space = semspace.build(books, model="search", pattern="{author}_{year}.txt", output=tmp_path / "s")
    space.add(write(books, {"c_1900.txt": "unions"}), sync=True)
    space.add({"note": "trade"})
    assert held(space.path) == {
        "a_1790.txt": "1790",
        "b_1850.txt": "1850",
        "c_1900.txt": "1900",
        "note": None,
    }


def test_a_heading_in_capitals_names_the_same_field(tmp_path):
    page = '<meta name="date" content="2020"><p>liberty of trade</p>'
    table = "File,Date,Year\na_1.html,1846,1846\n"
    folder = write(tmp_path / "pages", {"a_1.html": page, "b_2.html": page, "list.csv": table})
    assert read(folder, pattern="*_{year}.html")[0] == {
        "a_1.html": {"Date": "1846", "Year": "1846"},
        "b_2.html": {"Date": "2020", "Year": "2"},
    }
    space = semspace.build(folder, model="search", keyword_only=True)
    assert space.search("liberty", where="date<1900")["id"] == ["a_1.html"]
    assert space.corpus.column("date") == ["1846", "2020"]


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_a_workbook_keeps_its_dates_before_1900(books, tmp_path, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["file", "written", "hour", "debt"])
    book.active.append(["burke", date(1790, 11, 1), time(0, 0), -4000])
    book.active.append(["mill", date(1950, 5, 1), time(9, 30), -1e12])
    book.save(tmp_path / "list.xlsx")
    found, _ = read(books, metadata=tmp_path / "list.xlsx")
    assert found["burke.txt"] == {"written": "1790-11-01", "hour": "00:00:00", "debt": "-4000"}
    assert found["mill.txt"]["written"] == "1950-05-01"


@pytest.mark.parametrize("name", ["list.csv", "list.jsonl"])
def test_a_joined_table_is_not_held_in_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr("semspace.read.rows._SPOOLED", 1000)
    rows = [{"id": f"d{number}", "note": f"{number:02000}"} for number in range(8000)]
    semspace.Table.from_rows(rows).save(tmp_path / name)
    texts = {f"d{number}": "a ship" for number in range(7990, 8010)}
    tracemalloc.start()
    found, notes = read(texts, metadata=tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["d7999"] == {"note": rows[7999]["note"]} and found["d8000"] == {}
    assert "for 10 of the 20 documents" in notes
    assert "d8007 and 2 more" in notes and "d7 and 7,982 more" in notes
    assert peak < (tmp_path / name).stat().st_size / 2


def test_an_extension_tells_rows_of_one_stem_apart_and_a_row_may_have_more_folders(tmp_path):
    write(tmp_path, {"a.txt": "x", "a.md": "y", "b/c.txt": "z"})
    table = {"file": ["old/a.md", "old/a.txt", "old/b/c", "old/b0/c", "old/b c/c"], "n": [1, 2, 3, 4, 5]}
    assert read(tmp_path, metadata=table)[0] == {
        "a.md": {"n": "1"},
        "a.txt": {"n": "2"},
        "b/c.txt": {"n": "3"},
    }


def test_a_changed_cell_makes_a_table_another_for_a_stopped_build():
    tables = [DescribedReader(TEXTS, metadata={"id": ["mill"], "year": [year]}).sheet for year in (1, 1, 2)]
    assert repr(tables[0]) == repr(tables[1]) != repr(tables[2])
