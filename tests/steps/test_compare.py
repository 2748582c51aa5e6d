import numpy as np
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import cdist, jensenshannon

from semspace import SemspaceError
from semspace.steps.compare.analogies import analogy_scores
from semspace.steps.compare.measures import MEASURES, best, paired
from semspace.steps.compare.rows import Rows

ORACLES = {
    "cosine": lambda x: 1 - cdist(x, x, "cosine"),
    "dot": lambda x: x @ x.T,
    "euclidean": lambda x: -cdist(x, x),
    "jaccard": lambda x: np.minimum(x[:, None], x).sum(axis=2) / np.maximum(x[:, None], x).sum(axis=2),
    "jensen-shannon": lambda x: -jensenshannon(x[:, None], x[None], base=2, axis=2),
}


def sample(height, width, density):
    dense = sp.random_array((height, width), density=density, dtype=np.float32, rng=0).toarray()
    dense[np.arange(height), np.arange(height) % width] += 0.5
    return dense


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    "form, width, density", [(np.asarray, 12, 1), (sp.csr_array, 12, 0.4), (sp.csr_array, 100, 0.01)]
)
def test_every_way_to_compare_agrees_with_brute_force(measure, form, width, density, monkeypatch):
    monkeypatch.setattr("semspace.steps.compare.topk.TILE_ROWS", 70)
    dense = sample(200, width, density)
    vectors, expected = form(dense), ORACLES[measure](dense.astype(float))
    rows, everyone = Rows(vectors, measure), np.arange(200)
    assert np.allclose(rows.scores(vectors[:5]), expected[:5], atol=2e-3)
    assert np.allclose(
        paired(vectors[:-1], vectors[1:], measure), rows.measure.report(expected.diagonal(1)), atol=1e-4
    )
    if measure != "euclidean":
        expected[dense @ dense.T == 0] = np.nan
    np.fill_diagonal(expected, np.nan)
    for count in (3, 200):
        found, scores = rows.nearest(vectors[:count], 4, skip=everyone[:count])
        assert np.allclose(scores, -np.sort(-expected[:count])[:, :4], atol=1e-3, equal_nan=True)
        assert np.allclose(
            np.take_along_axis(expected[:count], found, 1)[found >= 0], scores[found >= 0], atol=1e-3
        )


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_all_pairs_above_a_threshold(form):
    dense = sample(600, 5, 1)
    cosines = ORACLES["cosine"](dense.astype(float))
    found = [pair for a, b, _ in Rows(form(dense)).pairs_above(0.7) for pair in zip(a, b, strict=True)]
    assert len(found) == len(set(found))
    sure, possible = (
        set(zip(*np.triu(cosines > 0.7 + slack, 1).nonzero(), strict=True)) for slack in (1e-5, -1e-5)
    )
    assert sure <= set(found) <= possible


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("count", [1, 40])
def test_ties_go_to_the_earlier_row_and_zero_rows_are_missing(form, count):
    dense = np.tile(np.float32([1, 0]), (40, 1))
    dense[1] = 0
    found, _ = Rows(form(dense)).nearest(form(dense[:count]), 3, skip=np.arange(count))
    assert found[0].tolist() == [2, 3, 4]
    assert count == 1 or found[1].tolist() == [-1, -1, -1]
    assert all(np.isnan(paired(form(dense[:1]), form(dense[1:2]), measure)) for measure in MEASURES)


def test_best_skips_nan():
    assert best(np.array([1, np.nan, 3, 3]), 9).tolist() == [2, 3, 0]


def test_signed_vectors_have_no_jensen_shannon():
    with pytest.raises(SemspaceError, match="no negative values"):
        Rows(np.float32([[1, -1]]), "jensen-shannon")


def test_analogy_formulas():
    dense = sample(20, 6, 1) - 0.5
    a, b, c = ORACLES["cosine"](dense)[:3, 3:]
    added, multiplied = (
        next(analogy_scores(Rows(dense), np.array([[0, 1, 2]]), way)) for way in ("add", "mul")
    )
    assert np.isnan(added[:3]).all()
    assert np.allclose(added[3:], b - a + c, atol=1e-5)
    assert np.allclose(multiplied[3:], (b + 1) / 2 * (c + 1) / 2 / ((a + 1) / 2 + 0.001), rtol=1e-4)
