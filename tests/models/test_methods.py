from unittest.mock import patch

import numpy as np
import pytest

import semspace

pytestmark = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"dims": 5}, ["log-entropy", "rare ones", "U·S^0.75"], ["centred", "Contexts", "phrase"]),
        ({"reduction": "none"}, ["not reduced", "dims = all"], ["300", "square"]),
        ({"dims": 9000}, [], ["9000"]),
        ({"dims": 5, "weighting": "tf-idf", "min_weight": 0.01}, ["unit length", "under 0.01"], []),
        ({"dims": 5, "weighting": "tf-idf", "normalise": False}, [], ["unit length"]),
        (
            {"dims": 5, "model": "words"},
            ["smoothing = 0.75", "within 10 tokens", "affix alternation", "X and Y"],
            ["whiten"],
        ),
        ({"dims": 40, "model": "words"}, ["centred"], ["affix", "X and Y"]),
        ({"dims": 5, "model": "words", "exponent": 0.5, "subsample": 0}, ["S^0.5"], ["centred", "sampled"]),
        ({"dims": 5, "model": "search", "language": "en"}, ["BM25", "rows of U.", "2 or more"], ["rare"]),
        ({"model": "search", "keyword_only": True}, ["k1 = 1.5"], ["cosine", "dims"]),
    ],
)
def test_it_says_what_was_done_and_no_more(corpus_file, options, said, unsaid):
    paragraph = semspace.methods(semspace.build(corpus_file, **options))
    assert [part for part in said if part not in paragraph] == []
    assert [part for part in unsaid if part in paragraph] == []


@pytest.mark.parametrize(
    ("options", "said", "formula"),
    [
        ({"dims": 5}, "by the square of its entropy", lambda entropy, repeats: entropy**2),
        ({"reduction": "none"}, "by its entropy", lambda entropy, repeats: entropy),
        ({"model": "words", "reduction": "none"}, "by its entropy", lambda entropy, repeats: entropy),
        ({"model": "words", "dims": 5}, "by the cube", lambda entropy, repeats: entropy**3 * repeats**0.5),
    ],
)
def test_the_weight_in_a_text_is_the_one_stated(corpus_file, options, said, formula):
    space = semspace.build(corpus_file, **options)
    passages = [space.corpus.passage_text(number) for number in range(space.corpus.passages)]
    counts = space.bags(passages).counts()[:, [space.row("doctor")]].data
    shares = counts / counts.sum()
    entropy = 1 + shares @ np.log(shares) / np.log(len(passages))
    expected = formula(entropy, (counts.sum() - len(counts) + 1) / counts.sum())
    assert space.weights[space.row("doctor")] == pytest.approx(expected, rel=1e-4)
    assert said in semspace.methods(space)


def test_phrases_count_as_one_token():
    texts = [f"word{n % 7} new york word{n % 11} word{n % 5}" for n in range(400)]
    space = semspace.build(texts, phrases=True, dims=2)
    assert "1,600 word tokens, counting a phrase as one," in semspace.methods(space)


def test_folding_in_and_updates_are_told(corpus_file):
    with patch("semspace.models.words.settings.FIT_ROWS", 20):
        assert "20 most frequent" in semspace.methods(semspace.build(corpus_file, model="words", dims=5))
    index = semspace.build(corpus_file, model="search", dims=5)
    index.add({"new": "a doctor on a ship"})
    assert "added 1 document and removed 0" in semspace.methods(index)
