import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from semspace._runtime.job import Job
from semspace._runtime.workers import Workers
from semspace.steps.gram import Gram, gram_slabs
from semspace.steps.slabs import slab
from semspace.steps.sparse import Sparse
from semspace.steps.tiles import TILE_ROWS


def product(matrix, x, kept=None, threads=2, **options):
    gram, copy = Gram(Sparse.from_scipy(matrix), Job(Workers(threads)), kept), slab(len(x), x.dtype)
    copy[:] = x
    return gram(copy, **options)


@settings(max_examples=20)
@given(st.sampled_from([1, 7, TILE_ROWS, 2 * TILE_ROWS + 1]), st.integers(1, 40), st.integers(0, 10**6))
def test_the_product_of_any_columns_is_scipys(height, width, seed):
    rng = np.random.default_rng(seed)
    shares = rng.choice([0, 0.01, 0.5, 1], width)
    matrix = (rng.standard_normal((height, width)) * (rng.random((height, width)) < shares)).astype(
        np.float32
    )
    matrix[0, 0], kept = 1, np.append(True, rng.random(width - 1) < 0.7)
    x = rng.standard_normal((kept.sum(), 32)).astype(np.float32)
    expected = matrix[:, kept].T @ (matrix[:, kept] @ x.astype(float))
    assert np.allclose(product(matrix, x, kept), expected, atol=1e-4 * np.abs(expected).max())


@pytest.mark.parametrize("threads", [2, 3, 16, 64])
def test_threads_do_not_change_a_bit(threads):
    matrix = sp.random_array((9000, 100), density=0.5, dtype=np.float32, rng=0)
    x = np.random.default_rng(0).standard_normal((100, 32)).astype(np.float32)
    assert np.array_equal(product(matrix, x, threads=threads), product(matrix, x, threads=1))


def test_a_large_matrix_has_a_task_for_each_of_32_threads():
    assert gram_slabs(56_000_000, 40_000, Workers(32)) == 1 + 32


def test_half_precision_is_right_to_a_part_in_300_and_has_no_bias():
    matrix = sp.random_array((9000, 400), density=0.02, dtype=np.float32, rng=0)
    x = np.random.default_rng(0).standard_normal((400, 32)).astype(np.float32)
    exact, rough = product(matrix, x), product(matrix, x, half=True)
    assert 0 < np.linalg.norm(rough - exact) < np.linalg.norm(exact) / 300
    assert np.isclose(np.vdot(rough, exact), np.vdot(exact, exact), rtol=2e-4)
    assert np.array_equal(rough, product(matrix, x, threads=1, half=True))


def test_a_shift_and_a_scale():
    matrix, x = np.diag(np.arange(1, 5, dtype=np.float32)), np.ones((4, 32), np.float32)
    assert product(matrix, x, scale=0.5, shift=2)[:, 0].tolist() == [-0.5, 1, 3.5, 7]
