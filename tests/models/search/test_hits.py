import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError, SemspaceWarning
from semspace.models.search.duplicates import duplicates
from semspace.spaces.retrieval.snippets import LENGTH, snippet

ROWS = [
    {"id": "a", "text": "A heart attack in the night.", "year": "1999", "day": "1999-12-31", "code": "007"},
    {
        "id": "b",
        "text": "An attack on the heart of the night.",
        "year": "2000.0",
        "day": "2000-06-01",
        "code": "7",
    },
    {
        "id": "c",
        "text": "To be or not to be, my heart.",
        "year": "950",
        "day": "2001-01-01",
        "score": "Éclair",
    },
    {"id": "d", "text": "Heart attacks by night.", "year": None},
    {"id": "e", "text": "Something else: an attack.", "year": "unknown"},
]


@pytest.fixture(scope="module", params=["search", "lsa"])
def space(request):
    return semspace.build(ROWS, model=request.param, dims=2)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("year=2000", "b"),
        ("YEAR >= 1000", "ab"),
        ("year!=1999", "bce"),
        (["year=1999", "year=950"], "ac"),
        (["year>900", "year<2000"], "ac"),
        ({"year": [1999, 950], "code": "007"}, "a"),
        ("code=7", "b"),
        ("day<=2000", "ab"),
        ("day>2000-01-15", "bc"),
        ("score~éCL", "c"),
        ("id=d", "d"),
        ("day=2000", "b"),
        ("day!=2000-06", "ac"),
        (["year=1999", "YEAR=950"], "ac"),
        ("year='unknown'", "e"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot compare")
def test_filters(space, where, ids):
    assert "".join(sorted(space.search("heart attack", where=where)["id"])) == ids


def test_bad_filters(space):
    with pytest.raises(SemspaceError, match="cannot filter on 'yaer'; the fields are id, year"):
        space.search("heart", where="yaer=1")
    with pytest.raises(SemspaceError, match="cannot read the filter"):
        space.search("heart", where="year")
    with pytest.warns(SemspaceWarning, match="no document has year=3"):
        assert not len(space.search("heart", where="year=3"))


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("year>1000 and code=7", "holds several"),
        ("year>1000,code=7", "holds several"),
        ("year=>2000", "cannot read"),
        ("year<>2000", "cannot read"),
        (5, "cannot read"),
        ("day>3/12/1999", "write dates as 2000-12-31"),
    ],
)
def test_a_filter_that_would_be_misread_is_refused(space, where, message):
    with pytest.raises(SemspaceError, match=message):
        space.search("heart", where=where)


def test_cells_that_cannot_be_compared_are_named_every_time():
    rows = [{"text": "A heart.", "day": day} for day in ("2001-03-04", "spring")]
    space = semspace.build(rows, model="search")
    for _ in range(2):
        with pytest.warns(SemspaceWarning, match="cannot compare: 'spring'"):
            assert space.search("heart", where="day>2000-06")["id"] == ["1"]


def test_a_misspelt_option_is_not_ignored(space):
    with pytest.raises(TypeError, match="filter"):
        space.search("heart", filter="year=2000")
    with pytest.raises(SemspaceError, match="whole number"):
        space.search("heart", n=2.5)


def test_a_batch_may_be_a_frame_or_a_path(space, tmp_path):
    frame = pd.DataFrame({"id": ["q7"], "text": ["heart"]})
    frame.to_csv(tmp_path / "queries.csv", index=False)
    assert space.search(frame) == space.search(tmp_path / "queries.csv") == space.search({"q7": "heart"})


def test_hits_carry_their_metadata(space):
    [row] = space.search("heart", where="id=c").rows
    assert (row["year"], row["code"], row["metadata.score"]) == ("950", None, "Éclair")
    assert list(space.search("heart", snippets=False).columns) == ["query_id", "rank", "id", "score"]


@pytest.mark.parametrize("query", ['"heart attack"', "night “Heart Attack”", '"heart attack" "the night"'])
def test_a_quoted_phrase_must_be_there(space, query):
    [hit] = space.search(query)
    assert hit.id == "a" and "**heart attack**" in hit.snippet


def test_quotes_in_long_prose_are_punctuation(space):
    query = 'on the night of the attack or in the night: "heart attack"'
    assert len(space.search([query])) > 1
    assert space.search([query], phrases=True)["id"] == ["a"]


def test_a_query_of_stop_words_is_a_phrase():
    [hit] = semspace.build(ROWS, model="search").search("to be or not")
    assert hit.snippet == "**To be or not** to be, my heart."


@pytest.mark.parametrize("query", ["", "  "])
def test_an_empty_query_is_refused(space, query):
    with pytest.raises(SemspaceError, match="the query is empty"):
        space.search(query)


@pytest.mark.parametrize("query", ["?", "🎉", '""', "-", "*", "()"])
def test_a_query_without_words_has_no_hits(space, query):
    assert space.search(query).rows == []


def test_a_batch_names_the_queries_that_find_nothing(space):
    with pytest.warns(SemspaceWarning, match="no hits: q2, q3"):
        assert set(space.search({"q1": "heart", "q2": "", "q3": "zebra"})["query_id"]) == {"q1"}


@pytest.mark.parametrize(
    ("text", "word", "wanted"),
    [
        ("Cat, concatenate;\n cat", "cat", "**Cat**, concatenate; **cat**"),
        ("Große ﬁsh, ﬁsh", "fish", "Große **ﬁsh**, **ﬁsh**"),
        ("cafe\u0301 İzmir", "izmir", "café **İzmir**"),
        ("a **bold** cat", "cat", "a *bold* **cat**"),
        ("cat cat, cat", "cat", "**cat cat**, **cat**"),
        ("用GPU训练", "gpu", "用**GPU**训练"),
    ],
)
def test_highlights(text, word, wanted):
    assert snippet(text, {word: 1}) == wanted


def test_the_snippet_is_where_the_most_weight_is():
    text = "one " + "filler " * 100 + "one and two " + "filler " * 100 + "one one one"
    found = snippet(text, {"one": 1, "two": 2})
    assert "**one** and **two**" in found and found.startswith("…filler") and found.endswith("filler…")


@given(st.lists(st.sampled_from(["cat", "ß", "İ", "dog ", " ", "猫", "x" * 90, "\n", "\u00ad"]), max_size=80))
def test_a_snippet_is_a_short_stretch_of_its_text(pieces):
    text = "".join(pieces)
    found = snippet(text, {"cat": 1, "猫": 2})
    assert found.count("**") % 2 == 0
    plain = found.replace("**", "").strip("…")
    assert len(plain) <= LENGTH and plain in " ".join(text.split())


def test_near_duplicates(records):
    original = " ".join(f"word{number}" for number in range(50))
    edited = original.replace("word25", "other")
    texts = [
        original,
        "",
        *(record["text"] for record in records),
        edited,
        original.upper(),
        "",
        original[:150],
    ]
    corpus = semspace.tokenise(texts)
    assert [tuple(row) for row in duplicates(corpus)] == [("243", "1", 48 / 52), ("244", "1", 1.0)]
    assert duplicates(corpus, threshold=1)["id"] == ["244"]
    assert "246" in duplicates(corpus, threshold=0.4)["id"]
