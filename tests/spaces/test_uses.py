import numpy as np
import pytest

import semspace
from semspace._runtime.workers import Workers
from semspace.spaces.uses import REACH, UNRELATED, ContextWords, leading, rarity


@pytest.fixture(scope="module")
def space():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 90, 120)
    texts = [" ".join(f"w{rank}" for rank in rng.zipf(1.3, size) % 400) for size in sizes]
    return semspace.build(texts, dims=12, min_count=3)


def by_the_formula(space, position):
    corpus, directions, weights = space.corpus, leading(space, space.vectors), rarity(space)
    rows = space.words.find_all(corpus.words.keys)[corpus.tokens]
    passage = np.searchsorted(corpus.offsets, position, "right") - 1
    target = directions[rows[position]] * (rows[position] >= 0)
    use = np.zeros(space.dims)
    for other in range(*corpus.offsets[passage : passage + 2]):
        row, distance = rows[other], abs(other - position)
        if row >= 0 and row != rows[position] and distance <= REACH:
            related = UNRELATED + max(directions[row] @ target, 0)
            use += weights[row] * related / np.sqrt(1 + distance) * directions[row]
    return use


def test_a_use_is_the_weighted_sum_of_the_words_around_it(space):
    positions = np.random.default_rng(1).integers(len(space.corpus.tokens), size=40)
    expected = [by_the_formula(space, position) for position in positions]
    assert ContextWords.of_corpus(space).at(space.corpus, positions) == pytest.approx(
        np.array(expected), abs=1e-5
    )


def test_all_uses_at_once_are_the_same_as_one_by_one(space):
    table, corpus = ContextWords.of_corpus(space), space.corpus
    spans, blocks = zip(*table.everywhere(corpus, Workers(2)), strict=True)
    assert len(spans) > 1
    assert [len(block) for block in blocks] == [span.stop - span.start for span in spans]
    assert np.abs(np.vstack(blocks) - table.at(corpus, np.arange(len(corpus.tokens)))).max() < 1e-5


def test_a_typed_context_moves_a_word_along_the_vector_of_that_use(space):
    corpus, table = space.corpus, ContextWords.of_corpus(space)
    passage = int(np.diff(corpus.offsets).argmax())
    start, end = corpus.offsets[passage : passage + 2]
    word = corpus.words[corpus.tokens[start + 30 : end].min()]
    positions = start + np.flatnonzero(corpus.tokens[start:end] == corpus.words.find(word))
    with pytest.warns(semspace.SemspaceWarning, match="ignored words"):
        move = semspace.in_context(space, word, corpus.passage_text(passage)) - space.vector(word)
    assert space.similarity(move, table.at(corpus, positions).sum(axis=0)) == pytest.approx(1, abs=1e-4)
