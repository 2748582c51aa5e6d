"""The short cuts of a model's SVD, on spectra that would mislead them."""

import numpy as np
import pytest
import scipy.sparse as sp

from semspace._runtime.job import Job
from semspace.steps import slabs
from semspace.steps.reduction import quick
from semspace.steps.reduction.svd import factor
from semspace.steps.sparse import Sparse

K, SIDE = 60, 900


@pytest.fixture(autouse=True)
def every_matrix_is_large(monkeypatch):
    monkeypatch.setattr(slabs, "MANY_CELLS", 0)


def scattered(density):
    """Columns of falling length, as words' are. With the higher density, products are not cheap."""
    rng = np.random.default_rng(0)
    cells = sp.random_array((1200, SIDE), density=density, rng=rng, data_sampler=rng.standard_normal)
    return cells.toarray() / np.arange(20, SIDE + 20) ** 0.3


def assert_exact(matrix):
    matrix = matrix.astype(np.float32)
    found = factor(Sparse.from_scipy(matrix), K, left=False, job=Job())
    true = np.sqrt(np.linalg.eigvalsh(matrix.T.astype(float) @ matrix)[::-1][:K].clip(0))
    true = true[true > 1e-6 * true[0]]
    assert len(found.s) == len(true)
    assert np.allclose(found.s, true, rtol=1e-3, atol=0)
    assert np.allclose(found.right.T @ found.right, np.eye(len(true)), atol=1e-3)


@pytest.mark.parametrize("density, twice", [(0.01, True), (0.1, False)])
def test_cheap_products_are_taken_two_at_a_time(density, twice, monkeypatch):
    calls, solve = [], quick.eigenpairs
    monkeypatch.setattr(
        quick, "eigenpairs", lambda *given, **named: calls.append("twice" in named) or solve(*given, **named)
    )
    assert_exact(scattered(density))
    assert calls == [twice]


@pytest.mark.parametrize("density", [0.01, 0.1])
@pytest.mark.parametrize("columns, times", [(1, 8), (1, 50), (40, 30)])
def test_a_few_very_strong_columns(density, columns, times):
    matrix = scattered(density)
    matrix[:, :columns] *= times
    assert_exact(matrix)


def test_a_guess_far_above_the_kth_value():
    matrix = scattered(0.01)
    matrix[:, : 2 * K] = 2 * matrix[:, :1]
    assert_exact(matrix)


def test_zeros_are_not_taken_for_values_at_the_cut():
    assert_exact(scattered(0.01)[:, np.arange(SIDE) % (K - 5)])


@pytest.mark.parametrize("size", [2, 60])
def test_a_value_repeated_more_often_than_a_slab_is_wide(size):
    rest = scattered(size / 600)
    block = np.full((size, 1), np.linalg.norm(rest, 2) / np.sqrt(size))
    assert_exact(sp.block_diag([block] * 40 + [rest]).toarray())
