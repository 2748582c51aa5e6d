from copy import copy

import numpy as np
import pytest

import semspace
from semspace import SemspaceError, UnknownWordError
from semspace._runtime.job import Job
from semspace.evidence.support import abilities
from semspace.models.lsa.fold import PassageFold
from semspace.models.refold import as_refined
from semspace.models.registry import find_model
from semspace.steps import resampling


@pytest.fixture(scope="module")
def mixed():
    """150 documents, each a mixture of 12 topics over 200 words."""
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(200, 0.1), 12)

    def document(mixture):
        return "\n\n".join(" ".join(f"w{w}" for w in rng.choice(200, 20, p=topics[t])) for t in mixture)

    return [document(rng.choice(12, 4, p=rng.dirichlet(np.full(12, 0.3)))) for _ in range(150)]


def widths(table):
    return table["high"] - table["low"]


@pytest.mark.parametrize("model", ["lsa", "classic", "words"])
def test_widths_are_near_those_of_rebuilds(mixed, model):
    space, rng = semspace.build(mixed, model=model, dims=20), np.random.default_rng(0)
    words, others = space.words.names[10:60:10], space.words.names[61:81]
    rebuilt = []
    for _ in range(30):
        again = semspace.build([mixed[d] for d in rng.integers(150, size=150)], model=model, dims=20)
        rebuilt.append(again.rows().scores(again.embed(words))[:, again.find(others)])
    fast = [widths(semspace.interval(space, word, others, level=0.8)) for word in words]
    assert 0.7 < np.median(fast / np.ptp(np.quantile(rebuilt, [0.1, 0.9], axis=0), axis=0)) < 1.4


def test_refining_multiplies_an_error_as_it_did_the_cosine():
    """The pairs were drawn together, left alone, pushed apart, unrelated, and in no resample."""
    own = np.array(
        [[0.3, 0.5, 0.5, 0.01, 0.5], [0.2, 0.4, 0.4, 0.11, np.nan], [0.6, 0.6, 0.6, -0.09, np.nan]]
    )
    cosines = np.array([np.tanh(3 * np.arctanh(0.3)), 0.5, 0.4, 0.05, 0.5])
    drawn = as_refined(cosines, own)
    assert drawn[:, 0] == pytest.approx(np.tanh(3 * np.arctanh([0.2, 0.6])))
    assert drawn[:, 1] == pytest.approx([0.4, 0.6])
    assert drawn[:, 2:4] == pytest.approx(np.array([[0.29, 0.15], [0.51, -0.05]]), abs=0.01)
    assert np.isnan(drawn[:, 4]).all()


@pytest.mark.parametrize("options", [{}, {"exponent": 0.5, "discount": True}])
def test_an_estimated_projection_gives_the_widths_of_a_fitted_one(mixed, monkeypatch, options):
    space = semspace.build(mixed[:140], model="words", dims=10, **options)
    space.add(mixed[140:])  # which turns the axes
    word, *others = space.words.names[20:50]
    fitted = widths(semspace.interval(space, word, others))
    monkeypatch.setattr("semspace.models.words.fold.FEW_TOKENS", 0)
    ratios = widths(semspace.interval(copy(space), word, others)) / fitted
    assert 0.8 < np.median(ratios) < 1.25 and (ratios != 1).any()


@pytest.mark.parametrize("model", ["lsa", "classic"])
def test_counting_the_words_passages_is_counting_them_all(mixed, model):
    space = semspace.build(mixed, model=model, dims=5)
    passages = np.array([7, 3, 500])
    quick, whole = find_model(model).fold(space, Job()), PassageFold.of(space, Job(), None)
    assert quick.cells_of(passages).toarray() == pytest.approx(whole.cells_of(passages).toarray(), rel=1e-5)


@pytest.mark.parametrize("model", ["lsa", "words"])
def test_an_interval_follows_an_update(mixed, model):
    space = semspace.build(mixed[:100], model=model, dims=5)
    words = space.words.names[20:22]
    semspace.interval(space, *words)
    space.add(mixed[100:])
    assert semspace.interval(space, *words) == semspace.interval(copy(space), *words)


def test_neighbours_are_the_spaces_own(each_model):
    table, plain = semspace.interval(each_model, "doctor", n=5), each_model.neighbors("doctor", 5)
    assert table["word"] == plain["word"]
    assert table["similarity"] == pytest.approx(plain["similarity"], abs=1e-5)
    assert all(row.low <= row.similarity <= row.high and row.low < row.high for row in table)
    pair = semspace.interval(each_model, "doctor", table["word"][0])
    assert pair[0][2:5] == pytest.approx(table[0][1:4], abs=1e-5)


def test_a_whole_topic_stays_and_a_part_of_it_does_not(lsa):
    assert semspace.interval(lsa, "doctor", n=9)["stays"] == pytest.approx(1)
    assert semspace.interval(lsa, "doctor", n=2)["stays"].min() < 0.9


def test_whole_documents_are_drawn(mixed):
    """The same passages, each ten times: as separate documents they look like ten times the evidence."""
    repeated, separate = ["\n\n".join([text] * 10) for text in mixed], mixed * 10
    spaces = [semspace.build(texts, dims=20) for texts in (repeated, separate)]
    word, *others = spaces[0].words.names[30:40]
    wide, narrow = (widths(semspace.interval(space, word, others)) for space in spaces)
    assert 2.5 < np.median(wide / narrow) < 4


@pytest.mark.parametrize("model", ["lsa", "words"])
def test_bundles_and_samples_keep_the_width(mixed, monkeypatch, model):
    space = semspace.build(mixed * 8, model=model, dims=20)
    word, *others = space.words.names[:20]
    whole = widths(semspace.interval(space, word, others))
    monkeypatch.setattr(resampling, "MOST_BUNDLES", 300)
    for model in ("lsa", "words"):
        monkeypatch.setattr(f"semspace.models.{model}.fold.MOST_ITEMS", 300)
    assert 0.75 < np.median(widths(semspace.interval(space, word, others)) / whole) < 1.4


def test_too_little_data(records):
    extra = ["doctor leech nurse"] * 3 + ["doctor quack\n\nquack nurse"]
    space = semspace.build([record["text"] for record in records] + extra, dims=5)
    nurse, leech, quack = semspace.interval(space, "doctor", ["nurse", "leech", "quack"])
    assert (nurse.verdict, leech.verdict, leech.documents) == ("ok", "too little data", 3)
    assert quack[3:] == (None, None, 1, "too little data")


def test_level_and_seed(lsa):
    first = semspace.interval(lsa, "doctor", "ship")
    assert (
        first == semspace.interval(lsa, "doctor", "ship") != semspace.interval(lsa, "doctor", "ship", seed=1)
    )
    assert widths(semspace.interval(lsa, "doctor", "ship", level=0.5)) < widths(first)


def test_refusals(lsa, imported, records):
    with pytest.raises(UnknownWordError):
        semspace.interval(lsa, "doctor", "zebra")
    for options, message in [
        ({"level": 95}, "0.95"),
        ({"n": 10**6}, "at most"),
        ({"resamples": 2}, "at least"),
    ]:
        with pytest.raises(SemspaceError, match=message):
            semspace.interval(lsa, "doctor", **options)
    with pytest.raises(SemspaceError, match="documents"):
        semspace.interval(imported, "hot")
    with pytest.raises(SemspaceError, match='reduction="svd"'):
        semspace.interval(semspace.build(records, reduction="random"), "doctor")


def test_abilities(lsa, imported, records):
    assert abilities(lsa) == {"axis", "concordance", "explain", "senses", "interval", "change"}
    assert abilities(imported) == {"axis"}
    assert abilities(semspace.build(records, model="search")) == abilities(lsa) - {"interval"}
    assert abilities(semspace.build(records, model="search", keyword_only=True)) == {"concordance"}
