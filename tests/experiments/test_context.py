import numpy as np
import pytest

import semspace
from semspace.experiments.context import neighbors_in_context
from semspace.experiments.mentions import read_context


@pytest.fixture(scope="module")
def space():
    """Common words come first, as in a file of vectors. The others have a topic and a part of their own."""
    rng = np.random.default_rng(0)
    common = ["the", "it", "was", "of", "a", "she", "her", "to", "he"]
    common += [f"filler{number}" for number in range(3000)]
    topics = {
        "law": "lawsuit court judge",
        "hands": "nails fingers",
        "money": "money loan",
        "river": "river shore brick",
        "damage": "break broke",
        "teach": "teach taught",
        "bat": "bat batted battlefield",
    }
    axes = dict(zip(topics, rng.normal(size=(len(topics), 100)), strict=True))
    vectors = {word: rng.normal(size=100) for word in common}
    for topic, words in topics.items():
        vectors |= {word: axes[topic] + 0.6 * rng.normal(size=100) for word in words.split()}
    vectors["bank"] = axes["money"] + 0.5 * axes["river"]
    vectors |= {word: axes["law"] + axes["hands"] + rng.normal(size=100) for word in ("file", "filed")}
    return semspace.import_vectors(vectors)


@pytest.mark.parametrize(
    ("word", "context", "places"),
    [
        ("bank", "The Bank of a river, the bank", [1, 6]),
        ("bank", "the bank of a river, the <b>bank</b>", [6]),
        ("bank", "he banked the money", [1]),
        ("file", "she filed her nails", [1]),
        ("bat", "the battlefield he batted", [3]),
        ("bat", "the battlefield", []),
        ("break", "the brick broke", [2]),
        ("teach", "he taught the judge", [1]),
        ("bank", "the money of a bat", []),
        ("bank", "", []),
    ],
)
def test_a_word_is_found_in_any_form(space, word, context, places):
    assert read_context(space, [word], context)[1] == places


def test_an_inflected_word_is_no_part_of_its_own_context(space):
    sheet = {
        "lemma": ["file"],
        "form": ["filed"],
        "a": ["She filed the lawsuit."],
        "b": ["She filed her nails."],
    }
    lemma, form = (
        semspace.score(space, sheet, a=word, b=word, context_a="a", context_b="b")["similarity"][0]
        for word in ("lemma", "form")
    )
    assert lemma < 0.5
    assert lemma == pytest.approx(form, abs=0.1)


def test_a_context_of_common_words_leaves_the_word_and_a_telling_one_moves_it(space):
    neutral = semspace.in_context(space, "bank", "It was the bank.")
    assert space.similarity(neutral, "money") == pytest.approx(space.similarity("bank", "money"), abs=0.03)
    muddy = semspace.in_context(space, "bank", "It was the bank of the river.")
    assert space.similarity("bank", "money") > space.similarity("bank", "shore")
    assert space.similarity(muddy, "money") < space.similarity(muddy, "shore")


def test_neighbours_and_similarity_use_one_vector(space):
    context = "It was the bank of the river."
    muddy = semspace.in_context(space, "bank", context)
    table = neighbors_in_context(space, "bank", context, n=3)
    assert set(table["word"]) == {"river", "shore", "brick"}
    assert table["similarity"] == pytest.approx([space.similarity(muddy, word) for word in table["word"]])


def test_neighbours_in_context_leave_out_the_words_forms():
    rng = np.random.default_rng(0)
    stems = ["bank", *(f"{a}{b}{c}k" for a in "bdfgl" for b in "aiou" for c in "mprt")]
    vectors = {stem: rng.normal(size=100) for stem in stems}
    vectors |= {stem + "s": vectors[stem] + 0.3 * rng.normal(size=100) for stem in stems}
    space = semspace.import_vectors(vectors)
    assert space.neighbors("bank", n=1)["word"] == ["banks"]
    listed = neighbors_in_context(space, "bank", "dark bank", n=5)["word"]
    assert len(listed) == 5
    assert not {"bank", "banks"} & set(listed)


def test_no_context_replaces_its_word(space):
    moved = semspace.in_context(space, "bank", "judge bank judge")
    assert space.similarity(moved, "bank") > 0.25


def test_the_nearer_word_counts_for_more(space):
    gap = " the" * 12
    wet, rich = (
        semspace.in_context(space, "bank", f"{near} bank{gap} {far}")
        for near, far in (("river", "loan"), ("loan", "river"))
    )
    assert space.similarity(wet, "shore") > space.similarity(rich, "shore") + 0.1


@pytest.mark.parametrize("context", ["", " ?! ", "Zzqx blorf."])
def test_an_empty_context_is_said(space, context):
    with pytest.warns(semspace.SemspaceWarning, match="'bank' is taken alone"):
        assert semspace.in_context(space, "bank", context) == pytest.approx(space.vector("bank"))


def test_rows_do_not_affect_each_other(space):
    sheet = {
        "a": ["bank", "zzz", "file", "", "bank"],
        "b": ["shore"] * 5,
        "c": ["river bank", "zzz river", "the court " * 50, "river", "the bank"],
    }
    with pytest.warns(semspace.SemspaceWarning, match="2 of 5 rows have no score"):
        scores = semspace.score(space, sheet, context_a="c")["similarity"]
    for row in (0, 2, 4):
        alone = semspace.in_context(space, sheet["a"][row], sheet["c"][row])
        assert scores[row] == pytest.approx(space.similarity(alone, "shore"), abs=1e-5)
