from itertools import pairwise, product

import numpy as np
import pytest

import semspace
from semspace import SemspaceError, SemspaceWarning
from semspace._runtime.job import Job
from semspace.steps.reduction.dimensions import reliability, reliable_dims
from semspace.steps.sparse import Sparse


def planted(rank, documents=600, words=400, seed=0):
    """Documents that mix `rank` topics, which overlap and share their common words."""
    rng, zipf = np.random.default_rng(seed), 1 / np.arange(1, words + 1)
    topics = 0.6 * rng.dirichlet(np.full(words, 0.05), rank) + 0.4 * zipf / zipf.sum()
    mixtures = rng.dirichlet(np.full(rank, 0.05), documents) @ topics
    return [" ".join(f"w{word}" for word in rng.choice(words, 60, p=mixture)) for mixture in mixtures]


@pytest.fixture
def ratings(tmp_path):
    path = tmp_path / "ratings.txt"
    pairs = ["doctor nurse 9", "ship sail 8", "piano tune 7", "wheat barn 9", "ship nurse 1", "tune barn 2"]
    path.write_text("\n".join([*pairs, "doctor piano 1", "sail wheat 2", "zzz ship 5"]))
    return path


@pytest.mark.parametrize("rank", [4, 11, 25])
def test_auto_finds_a_planted_rank(rank):
    space = semspace.build(planted(rank), dims="auto")
    assert space.dims == rank
    assert f"Chose {rank} dimensions" in " ".join(space.info()["notes"])
    assert f"{rank} dimensions, a number chosen" in semspace.methods(space)


def test_auto_builds_the_space_that_its_choice_would():
    auto = semspace.build(planted(6), dims="auto", threads=2)
    assert np.array_equal(auto.vectors, semspace.build(planted(6), dims=6, threads=1).vectors)


@pytest.mark.parametrize("model", ["words", "search", "relations"])
def test_auto_serves_every_model(model):
    space = semspace.build(planted(8), model=model, dims="auto")
    assert space.dims == pytest.approx(8, abs=1)
    assert "Chose" in " ".join(space.info()["notes"])


def test_auto_says_when_there_is_nothing_to_find():
    with pytest.warns(SemspaceWarning, match="none clearly predicts"):
        assert semspace.build(planted(1), dims="auto").dims == 2
    with pytest.raises(SemspaceError, match="25 passages or more"):
        semspace.build(planted(3, documents=10), dims="auto")
    with pytest.raises(SemspaceError, match="does not apply"):
        semspace.build(planted(3, documents=10), dims="auto", reduction="random")


def test_reliability_is_that_of_every_split():
    rng = np.random.default_rng(0)
    rows, directions = rng.random((7, 5)) * (rng.random((7, 5)) < 0.8), rng.standard_normal((5, 3))
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    masks = np.array(list(product([0, 1], repeat=5)))[:, None]
    a, b = (units * masks) @ directions, (units * (1 - masks)) @ directions
    expected = 2 * (a * b).sum(axis=(0, 1)) / (a * a + b * b).sum(axis=(0, 1))
    assert reliability(Sparse.from_scipy(rows), directions, Job()) == pytest.approx(expected)


def test_a_faint_tail_is_dropped_and_a_clear_one_kept():
    assert reliable_dims(np.array([0.8] * 10 + [0.005] * 20), 400) == 10
    assert reliable_dims(np.array([0.8] * 100 + [-0.1] * 20), 400) == 100


def test_sweep_equals_separate_builds(cli, tmp_path):
    """The ratings are the cosines at six dimensions, so that is the best number."""
    space = semspace.build(planted(10), dims=10, output=tmp_path / "ten.space")
    spaces, ratings = [semspace.build(planted(10), dims=k) for k in (3, 6, 10)], tmp_path / "ratings.txt"
    pairs = pairwise(space.words.names[:100])
    ratings.write_text("\n".join(f"{a} {b} {spaces[1].similarity(a, b)}" for a, b in pairs))
    result = cli(
        "sweep", space.path, ratings, "--dims", "3,6,10", "--plot", tmp_path / "k.svg", "--json"
    ).json
    expected = [semspace.evaluate(built, ratings)[0].score for built in spaces]
    assert [row["score"] for row in result["rows"]] == pytest.approx(expected, abs=0.005)
    assert result["best_dims"] == 6
    assert "ratings.txt" in (tmp_path / "k.svg").read_text()
    assert "--dims 19" in cli("sweep", space.path, ratings, "--dims", "19").error


@pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
def test_sweep_ends_at_the_score_of_any_space(any_space, ratings):
    last = semspace.sweep(any_space, ratings)[-1]
    assert last.covered == 8
    assert last.score == pytest.approx(semspace.evaluate(any_space, ratings)[0].score, abs=0.1)


def test_methods_holds_every_setting(any_space):
    paragraph, facts = semspace.methods(any_space), any_space.info()
    for name in any_space.settings:
        assert f"{name.replace('_', '-')} = " in paragraph
    assert facts["fingerprint"] in paragraph
    assert semspace.__version__ in paragraph
    assert f"{facts.get('tokens', facts['words']):,} word" in paragraph
    assert "None" not in paragraph


def test_a_sweep_of_an_unreduced_space_needs_no_new_build(corpus_file):
    space = semspace.build(corpus_file, reduction="none")
    pairs = [("doctor", "nurse", 9), ("doctor", "ship", 1), ("ship", "storm", 8), ("violin", "wheat", 2)]
    with pytest.warns(SemspaceWarning, match="name more with dims="):
        assert semspace.sweep(space, pairs, dims=np.array([1, 4]))["dims"] == [1, 4]
