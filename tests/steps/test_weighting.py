import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import Matrix, SemspaceError
from semspace._runtime.job import Job
from semspace.steps.sparse import Sparse
from semspace.steps.transpose import transpose
from semspace.steps.weighting import WEIGHTINGS
from semspace.text.labels import Labels

COUNTS = np.array([[2, 0, 1, 0], [1, 1, 1, 1], [0, 5, 0, 0], [0, 1, 3, 4]], np.int32)


def by_formula(name, f):
    n, df = f.shape[1], (f > 0).sum(axis=1, keepdims=True)
    p = f / f.sum(axis=1, keepdims=True)
    entropy = -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1, keepdims=True)
    tf_idf, size = f * np.log(n / df), f.sum(axis=0)
    return {
        "raw": f,
        "binary": f > 0,
        "log": np.log(1 + f),
        "log-entropy": np.log(1 + f) * (1 - entropy / np.log(n)),
        "inverse-entropy": np.log(1 + f) / np.where(entropy > 0, entropy, np.inf),
        "tf-idf": tf_idf / np.linalg.norm(tf_idf, axis=0),
        "bm25": np.log(1 + (n - df + 0.5) / (df + 0.5))
        * f
        * 2.5
        / (f + 1.5 * (0.25 + 0.75 * size / size.mean())),
        "ppmi": np.log(np.maximum(p / (size**0.75 / (size**0.75).sum()), 1)),
    }[name]


def matrix(by_column=False):
    return Matrix(Sparse.from_scipy(COUNTS.T if by_column else COUNTS), Labels("abcd"), by_column=by_column)


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize("name", WEIGHTINGS)
def test_each_weighting_follows_its_formula(name, by_column):
    weights = semspace.weight(matrix(by_column), name)
    assert np.allclose(weights.to_scipy().toarray(), by_formula(name, COUNTS), atol=1e-6)
    assert weights.cells.data.all()


def test_ppmi_shift_and_discount():
    pmi = np.log(5 * 20 / (5 * 7))  # the cell of 5, in a row of 5 and a column of 7, out of 20
    weights = semspace.weight(matrix(), "ppmi", smoothing=1, shift=2, discount=True).to_scipy()
    assert weights[2, 1] == pytest.approx((pmi - np.log(2)) * 5 / 6 * 5 / 6)


def test_own_weighting_and_dropping_low_weights():
    shares = semspace.weight(matrix(), lambda rows, _: lambda f, row, _: f / rows.total[row], min_weight=0.5)
    assert np.allclose(shares.to_scipy().data, [2 / 3, 1, 0.5])


def test_an_option_of_another_weighting_is_refused():
    with pytest.raises(SemspaceError, match="shift= does not apply"):
        semspace.weight(matrix(), "bm25", shift=5)


def test_term_document_counts():
    corpus = semspace.tokenise(["b a b lone lone", "", "a b c", "c"])
    counts = semspace.term_document(corpus)
    assert counts.rows.names == ["b", "a", "c"]
    assert counts.to_scipy().toarray().tolist() == [[2, 0, 1, 0], [1, 0, 1, 0], [0, 0, 1, 1]]


@given(st.integers(1, 40), st.integers(1, 6), st.integers(0, 99))
def test_transposing_in_blocks(height, width, seed):
    dense = np.random.default_rng(seed).integers(0, 3, (height, width)).astype(np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("semspace.steps.transpose.BLOCK_CELLS", 5)
        assert np.array_equal(transpose(Sparse.from_scipy(dense), Job()).to_scipy().toarray(), dense.T)
