import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace._runtime.job import Job
from semspace._runtime.workers import Workers
from semspace.corpus.corpus import Corpus
from semspace.errors import SemspaceError
from semspace.steps.count import nearness, windows
from semspace.steps.count.nearness import Window
from semspace.steps.count.windows import word_context
from semspace.steps.terms import make_terms

PLAIN = {"decay": "none", "subsample": 0, "repeats": 0}


def cells(source, window, **options):
    corpus = source if isinstance(source, Corpus) else semspace.tokenise(source)
    matrix = word_context(corpus, window, **{"min_count": 1} | options)
    found = matrix.to_scipy().todok()
    return {(matrix.rows[row], matrix.columns[column]): count for (row, column), count in found.items()}


def brute_force(passages, window):
    """The rule as `Window` states it, in floating point but for the room that a token takes."""
    tokens = [word for passage in passages for word in passage]
    uses = {word: tokens.count(word) for word in tokens}
    kept = {w: min(1, (window.subsample * len(tokens) / n) ** 0.5) or 1 for w, n in uses.items()}
    mean = np.mean([kept[word] for word in tokens])
    room = {word: max(round(16 * p / mean), 1) / 16 for word, p in kept.items()}
    weight = {word: p / max(kept.values()) * uses[word] ** -window.repeats for word, p in kept.items()}
    counts = {}
    for passage in passages:
        for i, word in enumerate(passage):
            for j, other in enumerate(passage):
                between = sum(room[each] for each in passage[min(i, j) + 1 : max(i, j)])
                if i != j and between < window.size:
                    left = 1 - between / window.size
                    decay = {"none": 1, "linear": left, "square": left**2, "harmonic": 1 / (1 + between)}
                    place = np.sign(j - i) * (int(between) + 1)
                    side = "left" if j < i else "right"
                    slot = {"none": "", "direction": f" [{side}]", "position": f" [{place:+d}]"}
                    key = word, other + slot[window.order]
                    counts[key] = counts.get(key, 0) + weight[word] * weight[other] * decay[window.decay]
    return counts


def test_plain_counts_are_integers_and_stay_in_their_passage():
    counts = cells(["a b c a", "", "c b"], Window(size=2, **PLAIN))
    assert counts == {
        ("a", "b"): 2,
        ("a", "c"): 2,
        ("b", "a"): 2,
        ("b", "c"): 2,
        ("c", "a"): 2,
        ("c", "b"): 2,
    }
    assert all(isinstance(count, np.integer) for count in counts.values())


def test_linear_decay_by_hand():
    counts = cells(["a b c d e f"], Window(size=4, decay="linear", subsample=0, repeats=0))
    assert [counts.get(("a", other)) for other in "bcdef"] == [1, 0.75, 0.5, 0.25, None]


def test_word_order_by_hand():
    assert cells(["dog bites man"], Window(size=1, order="direction", **PLAIN)) == {
        ("dog", "bites [right]"): 1,
        ("bites", "dog [left]"): 1,
        ("bites", "man [right]"): 1,
        ("man", "bites [left]"): 1,
    }
    assert cells(["dog bites man"], Window(size=2, order="position", **PLAIN))["man", "dog [-2]"] == 1


@pytest.mark.parametrize(("within", "reached"), [("passage", "bcd"), ("sentence", "bc"), ("clause", "b")])
def test_boundaries(within, reached):
    counts = cells(["a-b, c. d"], Window(size=5, within=within, **PLAIN))
    assert sorted(other for word, other in counts if word == "a") == list(reached)


@given(
    st.lists(st.lists(st.sampled_from("aaaabbcdefg"), min_size=1, max_size=12), min_size=1, max_size=4),
    st.builds(
        Window,
        size=st.integers(1, 5),
        decay=st.sampled_from(list(nearness.DECAYS)),
        subsample=st.sampled_from([0, 0.03, 1e-5]),
        repeats=st.sampled_from([0, 0.5, 1]),
        order=st.sampled_from(nearness.ORDERS),
    ),
)
def test_counts_match_brute_force(passages, window):
    expected = brute_force(passages, window)
    assert cells(list(map(" ".join, passages)), window) == pytest.approx(expected, rel=5e-3, abs=2e-3)


def test_repeats_are_damped_only_within_a_stretch():
    filler = " ".join(["z"] * nearness.STRETCH)
    window = Window(size=1, subsample=0, repeats=1)
    assert cells(["a b", "a c", filler], window)["b", "a"] == 0.5
    assert cells(["a b", filler, "a c"], window)["b", "a"] == 1


def test_counting_goes_past_float32():
    length, size = 9_000, 1000
    expected = 2 * (size * length - size * (size + 1) // 2)
    assert expected > 2**24
    assert cells(["a " * length], Window(size=size, **PLAIN)) == {("a", "a"): expected}


def test_rare_and_stop_words_keep_their_places_but_get_no_cells():
    corpus = make_terms(semspace.tokenise(["a the b rare c", "a b c the"]), stop_words={"the"})
    assert cells(corpus, Window(size=1, **PLAIN), min_count=2) == dict.fromkeys(
        [("a", "b"), ("b", "a"), ("b", "c"), ("c", "b")], 1
    )


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    return semspace.tokenise([" ".join(f"w{n}" for n in rng.zipf(1.3, 40) % 500) for _ in range(300)])


@pytest.mark.parametrize("window", [Window(), Window(size=2, order="position", **PLAIN)])
def test_segments_bands_and_threads_change_nothing(corpus, window, monkeypatch):
    blocks = corpus.blocks(1000)
    monkeypatch.setattr(Corpus, "blocks", lambda self: blocks)
    whole = word_context(corpus, window, job=Job(Workers(1))).cells.load()
    monkeypatch.setattr(windows, "_SEGMENT_TOKENS", 2500)
    monkeypatch.setattr(windows, "_BAND_CELLS", 3000)
    for found, expected in zip(
        word_context(corpus, window, job=Job(Workers(3))).cells.load(), whole, strict=True
    ):
        np.testing.assert_array_equal(found, expected, strict=True)


def test_some_words_and_some_passages_are_parts_of_the_whole(corpus):
    whole, words = word_context(corpus, contexts=50).to_scipy().toarray(), np.array([30, 2, 7])
    even = np.arange(corpus.passages) % 2 == 0
    halves = [
        word_context(corpus, contexts=50, words=words, passages=half).to_scipy() for half in (even, ~even)
    ]
    assert whole.shape[1] == 50
    assert halves[0].sum() > 0 < halves[1].sum()
    np.testing.assert_allclose((halves[0] + halves[1]).toarray(), whole[words], rtol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "window must be"),
        ({"size": 2.5}, "window must be"),
        ({"size": 10**6}, "window must be"),
        ({"subsample": float("nan")}, "subsample= must be"),
        ({"repeats": 2}, "repeats must be"),
        ({"decay": "cubic"}, "unknown decay"),
        ({"order": "both"}, "unknown order"),
        ({"within": "page"}, "unknown boundary"),
    ],
)
def test_bad_windows_are_refused(options, message):
    with pytest.raises(SemspaceError, match=message):
        Window(**options)
