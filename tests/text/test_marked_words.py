"""What a user gets for U.S., R&D or C++, which the tokeniser cuts at their marks."""

import pytest

import semspace

TEXTS = [
    "The U.S. and the U. S. Navy paid for R&D in C++.",
    "The U.S.A. and the U.S.S.R. wrote C, and C# too.",
    "U is a letter, and so is S. R. D. Laing wrote on well-being.",
    "The workers' navy paid the workers in the u.s",
]


@pytest.fixture(scope="module")
def space():
    return semspace.build(TEXTS, dims=2, min_count=1)


@pytest.mark.filterwarnings("error")
def test_only_uses_with_the_marks_are_counted(space):
    counts = {"U.S.": 3, "the U.S.": 3, "U.S. Navy": 1, "U.S.A.": 1, "S.R.": 1, "R&D": 1, "C++": 1}
    counts |= {"C++|C#": 2, "C#|navy": 3, "u s": 5}
    assert semspace.frequency(space, list(counts))["count"] == list(counts.values())
    assert semspace.concordance(space, "U.S.", match_case=True)["match"] == ["U.S", "U. S"]
    with pytest.raises(semspace.UnknownWordError, match=r"'U\.K\.' is not in"):
        semspace.frequency(space, "U.K.")


def test_such_a_word_does_not_borrow_the_vectors_of_its_letters(space):
    for word, kept in [("U.S.", "u s"), ("C++", "c")]:
        assert word not in space
        with pytest.raises(semspace.UnknownWordError, match=f"kept as '{kept}'"):
            space.neighbors(word)
    assert space.bags(["U.S.", "the U.S. Navy"]).unknown == {0: ["U.S."]}


def test_imported_vectors_may_have_it():
    space = semspace.import_vectors({"u.s.": [1, 0], "u": [0, 1], "s": [0, 1], "c": [1, 1]})
    assert space.vector("U.S.").tolist() == [1, 0]
    assert "C++" not in space


def test_a_search_for_an_abbreviation_is_one_for_a_phrase(space):
    for each in (space, semspace.build(TEXTS, model="search", dims=2)):
        assert sorted(each.search("U.S.")["id"]) == ["1", "4"]
        assert not each.search("S.U.")["id"]
        assert each.search("C++")["id"] == ["1"]


def test_a_hyphen_and_a_last_apostrophe_are_named(space):
    with pytest.warns(semspace.SemspaceWarning, match="cut at hyphens"):
        space.neighbors("well-being")
    with pytest.warns(semspace.SemspaceWarning, match="left ' out"):
        semspace.frequency(space, "workers'")
