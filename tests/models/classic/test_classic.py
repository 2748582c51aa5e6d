import numpy as np
import pytest

import semspace
from semspace import SemspaceError

pytestmark = pytest.mark.filterwarnings("ignore:not in this space")

DIMS = 20


@pytest.fixture(scope="module")
def passages():
    """Zipfian words, with no clear gap after the last dimension that is kept."""
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, 601)
    draw = lambda: rng.choice(600, rng.integers(5, 40), p=shares / shares.sum())  # noqa: E731
    return [" ".join(f"w{word}" for word in draw()) for _ in range(500)]


def cosines(a, b):
    return a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))


@pytest.mark.parametrize("weighting", ["log-entropy", "inverse-entropy"])
def test_words_and_texts_are_those_of_a_dense_svd(passages, weighting):
    space = semspace.build(passages, model="classic", dims=DIMS, weighting=weighting)
    f = np.array([[tokens.count(word) for word in space.words] for tokens in map(str.split, passages)]).T
    p = f / f.sum(axis=1, keepdims=True)
    entropy = -(p * np.log(np.where(f, p, 1))).sum(axis=1, keepdims=True)
    weights = 1 - entropy / np.log(len(passages)) if weighting == "log-entropy" else 1 / entropy
    u, s, vt = np.linalg.svd(np.log1p(f) * weights, full_matrices=False)
    u, s, v = u[:, :DIMS], s[:DIMS], vt[:DIMS].T
    words, texts = space.words.names[::10], passages[::10]

    def matrix(a, b):
        table = semspace.score(space, {"a": a, "b": b + [""] * (len(a) - len(b))}, a="a", b="b", matrix=True)
        return np.array(list(table.to_dict().values())[3:]).T

    assert matrix(words, words) == pytest.approx(cosines(u[::10] * s, u[::10] * s), abs=1e-5)
    assert matrix(texts, texts) == pytest.approx(cosines(v[::10] * s, v[::10] * s), abs=1e-5)
    assert matrix(texts, words[:5]) == pytest.approx(cosines(v[::10] * s, u[:50:10]), abs=1e-5)
    hits = space.search(words[3], 5)
    assert hits["score"] == pytest.approx(np.sort(cosines(u[[30]], v * s)[0])[::-1][:5], abs=1e-5)
    step = semspace.coherence(space, f"{texts[0]}\n{words[3]}", unit="line")["coherence"][0]
    assert step == pytest.approx(cosines(v[:1] * s, u[[30]])[0, 0], abs=1e-5)


def test_a_matrix_too_large_for_the_direct_method_is_as_exact():
    rng, shares = np.random.default_rng(1), 1 / np.arange(1, 1501)
    texts = [" ".join(f"w{n}" for n in rng.choice(1500, 40, p=shares / shares.sum())) for _ in range(900)]
    space = semspace.build(texts, model="classic", dims=60)
    cells = semspace.weight(semspace.term_document(space.corpus)).to_scipy().toarray().astype(float)
    words = cells @ np.linalg.eigh(cells.T @ cells)[1][:, -60:]
    assert np.abs(cosines(space.vectors, space.vectors) - cosines(words, words)).max() < 1e-5


def test_it_is_saved_described_and_resampled(records, tmp_path):
    built = semspace.build(records, model="classic", dims=5, output=tmp_path / "s")
    space = semspace.load(tmp_path / "s")
    assert space.similarity("ship anchor", "sailor deck") == built.similarity("ship anchor", "sailor deck")
    assert "rows of U for its distinct words" in semspace.methods(space)
    row = semspace.interval(space, "doctor", "ship")[0]
    assert row.low < row.similarity < row.high
    assert row.similarity == pytest.approx(space.similarity("doctor", "ship"), abs=1e-6)


@pytest.mark.parametrize("option", [{"exponent": 0.5}, {"damp": True}, {"weighting": "ppmi"}, {"dims": 0}])
def test_departures_from_the_textbook_are_refused(option):
    with pytest.raises(SemspaceError, match=next(iter(option))):
        semspace.build(["a b", "a c"], model="classic", **option)
