import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import svds

from semspace._runtime.job import Job
from semspace._runtime.workers import Workers
from semspace.steps import slabs
from semspace.steps.reduction import weak
from semspace.steps.sparse import Sparse

K = 20


def topical(seed, passages=16_000, words=8000):
    """Zipfian words, half of them shifted by their passage's topic, weighted more the rarer they are."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(5, words + 5) ** 1.2
    tokens = rng.choice(words, (passages, 30), p=shares / shares.sum())
    tokens[:, :15] = (tokens[:, :15] + 9 * rng.integers(30, size=(passages, 1))) % words
    rows = np.repeat(np.arange(passages), 30)
    counts = sp.csr_array((np.ones(tokens.size), (rows, tokens.ravel())), (passages, words))
    return sp.csr_array(counts.log1p() * np.log(passages / (1 + (counts > 0).sum(axis=0))), dtype=np.float32)


def factors(matrix, threads=2, **options):
    return weak.right_factors(Sparse.from_scipy(matrix), K, seed=0, job=Job(Workers(threads)), **options)


def assert_exact(matrix, found):
    _, s, vt = svds(matrix.astype(float), K, tol=1e-6, rng=0)
    assert np.allclose(found.s, s[::-1], rtol=1e-3)
    assert np.allclose(found.right.T @ found.right, np.eye(K), atol=1e-3)
    assert (np.linalg.norm(vt[5:] @ found.right, axis=1) > 0.99).all()


@pytest.fixture
def no_whole_svd(monkeypatch):
    monkeypatch.setattr(weak, "factor", None)


@pytest.mark.parametrize("seed, many_cells", [(0, slabs.MANY_CELLS), (1, 0)])
def test_rare_words_join_afterwards_and_the_factors_are_exact(seed, many_cells, no_whole_svd, monkeypatch):
    monkeypatch.setattr(slabs, "MANY_CELLS", many_cells)
    matrix = topical(seed)
    found = factors(matrix)
    assert_exact(matrix, found)
    assert np.array_equal(found.right, factors(matrix, threads=1).right)


def test_rare_words_that_are_strong_together_get_their_dimension(no_whole_svd, monkeypatch):
    monkeypatch.setattr(
        weak, "EACH_ROW", np.inf
    )  # Otherwise two such long rows would leave few columns weak.
    matrix = sp.block_diag([topical(0), np.full((2, 600), 4, np.float32)], format="csr")
    found = factors(matrix)
    assert_exact(matrix, found)
    assert np.isclose(np.square(found.right[-600:]).sum(), 1, atol=1e-3)


def test_rare_words_lift_a_later_value_past_the_kth(monkeypatch):
    monkeypatch.setattr(weak, "EACH_ROW", np.inf)
    matrix = topical(0)
    last = factors(matrix).s[-1]
    passage = last * np.sqrt(np.append(0.98, np.full(100, 0.0005)), dtype=np.float32)
    matrix = sp.block_diag([matrix, passage[None]], format="csr", dtype=np.float32)
    assert_exact(matrix, factors(matrix))


def test_columns_that_only_looked_weak_get_the_whole_svd():
    # Copies of one column make the kth column far longer than the kth singular value.
    matrix = topical(0)
    matrix = sp.hstack([matrix[:, [0] * 2 * K] * 4, matrix], format="csr")
    assert_exact(matrix, factors(matrix))


def test_a_tight_tolerance_holds_for_the_whole_matrix():
    matrix = topical(0)
    found = factors(matrix, tolerance=1e-4)
    residuals = matrix.T @ (matrix @ found.right) / found.s**2 - found.right
    assert (np.linalg.norm(residuals, axis=0) < 2e-4).all()
