import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError, SemspaceWarning


def with_values(values, m, n, seed=0):
    rng = np.random.default_rng(seed)
    left, right = (np.linalg.qr(rng.standard_normal((side, len(values))))[0] for side in (m, n))
    return left * values @ right.T


def assert_triplets(matrix, u, s, vt, residual=1e-2):
    assert np.allclose(u.T @ u, np.eye(len(s)), atol=1e-3)
    assert np.allclose(vt @ vt.T, np.eye(len(s)), atol=1e-3)
    assert (np.linalg.norm(matrix @ vt.T - u * s, axis=0) <= residual * s).all()
    assert (np.linalg.norm(matrix.T @ u - vt.T * s, axis=0) <= residual * s).all()
    assert np.allclose(u.max(axis=0), np.abs(u).max(axis=0), rtol=1e-4)


@pytest.mark.parametrize("shape, k", [((1300, 1000), 10), ((1000, 2500), 90)])
def test_lanczos_agrees_with_lapack(shape, k):
    matrix = sp.random_array(shape, density=0.01, dtype=np.float32, rng=1)
    u, s, vt = semspace.svd(matrix, k)
    assert s.dtype == np.float32
    assert np.allclose(s, np.linalg.svd(matrix.toarray(), compute_uv=False)[:k], rtol=1e-3)
    assert_triplets(matrix, u, s, vt)
    assert all(map(np.array_equal, (u, s, vt), semspace.svd(matrix, k)))


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 10**6))
def test_tiny_matrices_are_rebuilt_exactly(m, n, seed):
    matrix = np.random.default_rng(seed).integers(-2, 3, (m, n))
    matrix[0, 0] = 1
    u, s, vt = semspace.svd(matrix, np.linalg.matrix_rank(matrix))
    assert np.allclose(u * s @ vt, matrix)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(40, 30), (900, 850)])
def test_low_rank_is_capped_and_says_so(shape, dtype):
    matrix = with_values([9, 4, 2, 1.0], *shape).astype(dtype)
    with pytest.warns(SemspaceWarning, match="rank 4"):
        u, s, vt = semspace.svd(matrix, 12)
    assert np.allclose(s, [9, 4, 2, 1], rtol=1e-5)
    assert_triplets(matrix, u, s, vt)


@pytest.mark.parametrize("shape", [(50, 40), (900, 850)])
def test_values_that_span_ten_orders_of_magnitude(shape):
    values = np.logspace(5, -5, 21)
    matrix = with_values(values, *shape)
    u, s, vt = semspace.svd(matrix, 21)
    assert np.allclose(s, values, rtol=1e-3, atol=0)
    assert_triplets(matrix, u, s, vt)


def test_one_value_far_above_a_crowd_of_close_ones():
    values = np.append(110, np.linspace(1.2, 0.5, 899))
    matrix = with_values(values, 1000, 900).astype(np.float32)
    assert np.allclose(semspace.svd(matrix, 40)[1], values[:40], rtol=1e-3)


def test_one_huge_row_does_not_hide_the_rest():
    matrix = sp.random_array((1100, 900), density=0.01, dtype=np.float32, rng=2).toarray()
    matrix[0] *= 1e8
    exact = np.linalg.svd(matrix.astype(float), compute_uv=False)[:8]
    assert np.allclose(semspace.svd(matrix, 8)[1], exact, rtol=1e-3)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_the_overall_scale_does_not_matter(scale):
    matrix = sp.random_array((1000, 900), density=0.01, dtype=np.float32, rng=3)
    assert np.allclose(
        semspace.svd(matrix * np.float32(scale), 5)[1] / scale, semspace.svd(matrix, 5)[1], rtol=1e-3
    )


def test_a_value_repeated_more_often_than_a_slab_is_wide():
    values = np.concatenate([np.full(80, 3.0), np.linspace(2, 1, 1500)])
    matrix = sp.diags_array(values)
    u, s, vt = semspace.svd(matrix, 90)
    assert np.allclose(s, values[:90], rtol=1e-3)
    assert_triplets(matrix, u, s, vt)


def test_identity_and_zero():
    assert np.allclose(semspace.svd(sp.eye_array(1000), 40)[1], np.ones(40))
    with pytest.warns(SemspaceWarning, match="rank 0"):
        u, s, vt = semspace.svd(sp.csr_array((900, 800)), 3)
    assert (u.shape, s.shape, vt.shape) == ((900, 0), (0,), (0, 800))


def test_the_input_is_left_alone_and_repeated_cells_add():
    matrix = sp.csr_array(([1.0, 2.0, 0.0, 8.0], [0, 0, 1, 1], [0, 3, 4]), (2, 2))
    assert np.allclose(semspace.svd(matrix, 2)[1], [8, 3])
    assert matrix.data.tolist() == [1, 2, 0, 8]


@pytest.mark.parametrize(
    "matrix, k", [([[1, np.nan]], 1), ([1, 2], 1), ([[1j]], 1), ([[1]], 0), (np.ones((0, 3)), 1)]
)
def test_bad_input(matrix, k):
    with pytest.raises(SemspaceError):
        semspace.svd(matrix, k)


def test_k_must_be_whole():
    with pytest.raises(semspace.SemspaceError, match="whole number"):
        semspace.svd(np.eye(3), 2.5)
