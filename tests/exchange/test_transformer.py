import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from semspace import SemspaceError, SpaceTransformer


@pytest.fixture
def texts(records):
    return [record["text"] for record in records]


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(SpaceTransformer(2), on_fail=None, on_skip=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_pipeline_classifies_raw_texts(texts, records):
    pipeline = make_pipeline(SpaceTransformer(5), LogisticRegression())
    assert cross_val_score(pipeline, texts, [record["topic"] for record in records], cv=3).min() == 1


def test_texts_in_any_container_give_the_spaces_vectors(texts):
    fitted = pickle.loads(pickle.dumps(SpaceTransformer(4).fit(texts)))
    expected = fitted.transform(["doctor nurse", "ship wind", "zzz"])
    assert expected[0] @ expected[1] == pytest.approx(
        fitted.space_.similarity("doctor nurse", "ship wind"), abs=1e-6
    )
    assert not expected[2].any()
    column = pd.Series(["doctor nurse", "ship wind", None])
    for given in (column, column.to_frame(), [["doctor", "nurse"], ["ship", "wind"], []]):
        np.testing.assert_allclose(fitted.transform(given), expected, atol=1e-6)
    assert len(fitted.get_feature_names_out()) == 4
    with pytest.raises(SemspaceError, match="fitted on texts"):
        fitted.transform(np.ones((2, 3)))


def test_counts_and_texts_give_the_same_similarities(texts):
    from_counts = make_pipeline(CountVectorizer(token_pattern=r"\w+"), SpaceTransformer(4)).fit_transform(
        texts
    )
    from_texts = SpaceTransformer(4).fit_transform(texts)
    np.testing.assert_allclose(from_counts @ from_counts.T, from_texts @ from_texts.T, atol=1e-3)


def test_a_pickled_transformer_holds_no_training_text(records):
    texts = [record["text"] for record in records]
    fitted = SpaceTransformer(dims=4).fit(texts)
    pickled = pickle.dumps(fitted)
    assert not any(text[:30].encode() in pickled for text in texts)
    np.testing.assert_array_equal(pickle.loads(pickled).transform(texts), fitted.transform(texts))
