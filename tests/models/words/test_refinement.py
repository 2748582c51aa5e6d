from functools import partial
from pathlib import Path

import numpy as np
import pytest

import semspace
from semspace._runtime.job import Job
from semspace.models.words.coordination import coordinators, partners
from semspace.models.words.morphology import relatives
from semspace.steps.compare.measures import unit
from semspace.steps.reduction.refine import Links, move, pair_cosines

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aiou"]
STEMS = [a + b + "k" for a in SYLLABLES[::3] for b in SYLLABLES[::3]]


def test_moving_matches_dense_arithmetic():
    rng = np.random.default_rng(0)
    x = unit(rng.normal(size=(30, 40)).astype(np.float32))
    x[0] = 0
    sources, targets = rng.integers(30, size=(2, 200))
    weights, kinds = rng.normal(size=200), rng.integers(-1, 3, 200)
    expected = x.copy()
    for source, target, weight, kind in zip(sources, targets, weights, kinds, strict=True):
        same = kinds == kind
        offset = (x[targets[same]] - x[sources[same]]).sum(axis=0) / (same.sum() + 10) if kind >= 0 else 0
        expected[source] += 0.5 * weight * (x[target] - offset)
    cosines = pair_cosines(x, sources, targets, Job())
    np.testing.assert_allclose(cosines, np.vecdot(x[sources], x[targets]), atol=1e-6)
    move(x, Links(sources, targets, weights, kinds), 0.5, Job())
    np.testing.assert_allclose(x[1:], unit(expected)[1:], atol=1e-5)
    assert not x[0].any()


def test_relatives_are_denoised_and_look_alikes_left_apart():
    rng = np.random.default_rng(0)
    meanings, plural = rng.normal(size=(len(STEMS), 200)), rng.normal(size=200)
    names = [stem + ending for ending in ("", "s", "y") for stem in STEMS]
    truth = np.vstack([meanings, meanings + 0.3 * plural, rng.normal(size=meanings.shape)])
    x = unit((truth + 0.7 * rng.normal(size=truth.shape)).astype(np.float32))
    before, singulars, plurals, look_alikes = x.copy(), *np.split(np.arange(len(x)), 3)
    move(
        x, relatives(names, False, np.full(len(x), 50), partial(pair_cosines, x, job=Job()), Job()), 1, Job()
    )
    gain = np.vecdot(x - before, unit(truth))
    assert gain[singulars].mean() > 0.04
    np.testing.assert_allclose(x[look_alikes], before[look_alikes], atol=1e-3)
    offsets = [(each[plurals] - each[singulars]).mean(axis=0) @ plural for each in (x, before)]
    assert offsets[0] > 0.8 * offsets[1]


def test_the_same_cosine_counts_under_a_reliable_alternation_and_not_under_a_doubtful_one():
    """Chance allows 0.2. Every -s keeps its stem's meaning, but only one -y in ten does."""
    names, stems = [stem + ending for ending in ("", "s", "y") for stem in STEMS], len(STEMS)

    def cosines(first, second):
        if len(first) == 20_000:
            return np.full(len(first), 0.2)
        stem, is_plural = first % stems, np.maximum(first, second) < 2 * stems
        closeness = np.where(stem == 1, 0.26, np.where(is_plural | (stem % 10 == 0), 0.7, 0))
        return np.where(stem == second % stems, closeness, 0)

    links = relatives(names, False, np.full(len(names), 500), cosines, Job())
    assert [names[row] for row in links.targets[links.sources == 1]] == [STEMS[1] + "s"]
    assert len(links.targets[links.sources == 10]) == 2


@pytest.fixture(scope="module")
def lists():
    """Of 100 common words, "ja" joins words of one kind in either order, and the rest join one way."""
    rng, kinds = np.random.default_rng(0), np.reshape(STEMS, (-1, 8))
    texts = [" ja ".join(rng.choice(kinds[kind], 2, replace=False)) for kind in rng.integers(32, size=2000)]
    for common in range(99):
        texts += [f"{rng.choice(STEMS[:128])} w{common} {rng.choice(STEMS[128:])}" for _ in range(150)]
        texts.append(f"w{common} " * 100)
    return texts + [f"{STEMS[0]} ja {STEMS[1]}"] * 20


def half(first, second):
    return np.full(len(first), 0.5)


def test_a_symmetric_word_that_joins_unlike_words_is_no_coordinator(lists):
    unlike = [f"{STEMS[a]} w0 {STEMS[b]}" for n in range(100) for a, b in ((n, 255 - n), (255 - n, n))]
    corpus = semspace.tokenise(lists + unlike)
    rows = np.arange(len(corpus.words))
    kinds = np.array([STEMS.index(word) // 8 if word in STEMS else -1 for word in corpus.words])
    assert len(coordinators(corpus, rows, half, Job())) == 2
    found = coordinators(corpus, rows, lambda a, b: 0.5 * (kinds[a] == kinds[b]), Job())
    assert list(corpus.words.take(found)) == ["ja"]


def test_coordinators_are_found_by_symmetry(lists):
    corpus = semspace.tokenise(lists)
    rows = np.arange(len(corpus.words))
    joining = coordinators(corpus, rows, half, Job())
    assert list(corpus.words.take(joining)) == ["ja"]
    links = partners(corpus, rows, joining, half, Job())
    own = links.sources == corpus.words.find(STEMS[0])
    weights = dict(zip(corpus.words.take(links.targets[own]), links.weights[own], strict=True))
    assert set(weights) <= set(STEMS[1:8])
    assert weights[STEMS[1]] > 0.9 * max(weights.values())  # The habitual partner is not pushed away.
    assert min(weights.values()) > 0


def test_a_text_without_symmetric_patterns_has_no_coordinators(lists):
    corpus = semspace.tokenise([text for text in lists if " ja " not in text])
    assert not len(coordinators(corpus, np.arange(len(corpus.words)), half, Job()))


def test_a_build_names_its_coordinators_and_ignores_the_threads(lists):
    one, two = (semspace.build(lists, model="words", dims=20, threads=n) for n in (1, 2))
    without = semspace.build(lists, model="words", dims=20, coordination=0)
    np.testing.assert_array_equal(one.vectors, two.vectors)
    assert "Coordination was read from: ja." in one.info()["notes"]
    assert "morphology and coordination" in one.info()["convention"]
    assert "coordination" not in without.info()["convention"]
    assert one.similarity(STEMS[0], STEMS[1]) > without.similarity(STEMS[0], STEMS[1])


def test_a_space_of_the_first_release_is_described_as_it_was_built():
    old = semspace.load(Path(__file__).parents[2] / "formats" / "v1" / "words")
    assert old.info()["convention"].count("spelled alike") == 1
    assert "like spelling" in semspace.methods(old)
    assert "affix" not in semspace.methods(old)
