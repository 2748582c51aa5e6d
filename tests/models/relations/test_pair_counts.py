import warnings
from collections import Counter
from itertools import combinations, pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace._runtime import store, tally
from semspace._runtime.job import Job
from semspace._runtime.memory import Scratch
from semspace.models.relations.index import IndexedSpace
from semspace.models.relations.slots import word_slot
from semspace.steps.count import pairs as counting
from semspace.steps.count import patterns
from semspace.steps.count.patterns import PhraseFinder, Phrases
from semspace.steps.count.positions import Positions


def cells(matrix):
    found = matrix.to_scipy().tocoo()
    return {(matrix.rows[r], matrix.columns[c]): n for r, c, n in zip(*found.coords, found.data, strict=True)}


def brute_force(sentences, tuples, span):
    counts = Counter()
    for words, members in product(sentences, tuples):
        for places in permutations(range(len(words)), len(members)):
            covered = range(min(places), max(places) + 1)
            if tuple(words[at] for at in places) != members or len(covered) > 2 * span:
                continue
            slots, row = dict(zip(places, "XYZ", strict=False)), ":".join(members)
            inner = [at for at in covered if at not in slots]
            for at in inner:
                counts[row, " … ".join(slots.get(each, words[each]) for each in sorted([*slots, at]))] += 1
            for size in range(len(inner) + 1 if len(covered) <= span else 0):
                for wild in combinations(inner, size):
                    counts[
                        row, " ".join("*" if at in wild else slots.get(at, words[at]) for at in covered)
                    ] += 1
    return counts


def test_a_phrase_gives_a_pattern_for_each_subset_and_a_row_for_each_order():
    found = cells(semspace.pair_pattern(semspace.tokenise(["Masons cut the stone."]), ["masons:stone"]))
    forward = {"X cut the Y", "X * the Y", "X cut * Y", "X * * Y", "X … cut … Y", "X … the … Y"}
    backward = {pattern.translate(str.maketrans("XY", "YX")) for pattern in forward}
    assert found == {("masons:stone", p): 1 for p in forward} | {("stone:masons", p): 1 for p in backward}


def test_punctuation_is_part_of_a_pattern_and_stops_and_passages_end_a_phrase():
    corpus = semspace.tokenise(["cat, dog. cat. dog", "cat", "dog", "", "cat-dog"])
    found = cells(semspace.pair_pattern(corpus, [("cat", "dog")]))
    assert {p: n for (row, p), n in found.items() if row == "cat:dog"} == {"X, Y": 1, "X-Y": 1}


@given(
    st.lists(st.lists(st.sampled_from("pqrst"), max_size=12), max_size=5),
    st.sampled_from([[("p", "q"), ("q", "p"), ("r", "p"), ("p", "r")], [("p", "q", "r"), ("r", "p", "q")]]),
    st.integers(4, 5),
)
def test_counts_match_brute_force(sentences, tuples, span):
    sentences = [*sentences, ["p", "q", "r"]]
    corpus = semspace.tokenise([". ".join(map(" ".join, sentences))])
    assert cells(semspace.pair_pattern(corpus, tuples, span=span)) == brute_force(sentences, tuples, span)


def test_blocks_and_ranges_do_not_change_the_counts(sentences, monkeypatch):
    corpus = semspace.tokenise(sentences)
    whole = cells(semspace.pair_pattern(corpus, 40, patterns=50))
    monkeypatch.setattr(counting, "BLOCK_TOKENS", 500)
    monkeypatch.setattr(tally, "RANGE_KEYS", 256)
    assert cells(semspace.pair_pattern(corpus, 40, patterns=50)) == whole


def test_pruning_keeps_the_patterns_that_most_pairs_share():
    corpus = semspace.tokenise(["a-b"] * 9 + ["c, d", "e, f"])
    assert set(semspace.pair_pattern(corpus, ["a:b", "c:d", "e:f"], patterns=2).columns) == {"X, Y", "Y, X"}


def test_mining_finds_the_planted_pairs(space, pairs):
    mined = {":".join(space.corpus.words[id] for id in row) for row in space.tuples}
    assert set(pairs["lives"] + pairs["causes"]) <= mined
    assert not any("the" in pair.split(":") for pair in mined)


def test_a_pair_that_is_looked_up_gets_its_row_of_the_matrix(space, sentences):
    matrix = semspace.pair_pattern(semspace.tokenise(sentences), ["mason:stone", "fever:virus", "bee:hive"])
    ids = np.array([space.corpus.words.find_all(row.split(":")) for row in matrix.rows])
    found = {
        (matrix.rows[r], space.patterns[c]): n for r, c, n in zip(*space.pattern_counts(ids), strict=True)
    }
    assert found == cells(matrix)
    np.testing.assert_allclose(space.fold_in(space.tuples), space.array("pairs.vectors"), atol=1e-4)


@given(st.lists(st.lists(st.sampled_from("pqrstuvw."), max_size=30), min_size=1, max_size=4))
def test_reading_around_a_word_finds_what_a_scan_does(passages):
    corpus = semspace.tokenise([*map(" ".join, passages), "p q r"])
    forms, tuples = np.arange(len(corpus.words)), corpus.words.find_all("pqrq").reshape(2, 2)
    arrays = {"forms": forms} | store.nest("positions", Positions.of(corpus, Job()).arrays())
    space = IndexedSpace({"settings": {"span": 3}}, arrays | store.nest("corpus", corpus.arrays()))
    found, scanned = (
        Phrases.join([*space.phrases(tuples)]),
        PhraseFinder(tuples, forms, 3)(*patterns.sentences(*corpus.blocks())),
    )
    listed = [sorted(np.column_stack([p.rows, p.starts, p.symbols]).tolist()) for p in (found, scanned)]
    assert listed[0] == listed[1]


def test_a_common_pair_is_sampled_alike_in_any_company(monkeypatch):
    rng = np.random.default_rng(0)
    shares = 1 / np.arange(1, 31)
    words = rng.choice(30, (400, 20), p=shares / shares.sum())
    corpus = semspace.tokenise([" ".join(f"w{word}" for word in text) for text in words])
    tuples = np.array([[0, 1], [2, 0], [1, 2], [28, 29], [0, -1]])
    arrays = store.nest("positions", Positions.of(corpus, Job()).arrays()) | {"forms": np.arange(30)}
    space = IndexedSpace({"settings": {"span": 3}}, arrays | store.nest("corpus", corpus.arrays()))
    keys = np.unique(Phrases.join([*space.phrases(tuples)]).patterns().keys)
    space.pattern_keys, space.pattern_vectors = keys, rng.normal(size=(len(keys), 8)).astype(np.float32) + 1
    exact, whole = space.fold_in(tuples), space.phrase_counts(tuples)
    sampled = np.bincount(Phrases.join([*space.phrases(tuples[:3], 4)]).rows)
    assert 4 * sampled == pytest.approx(whole[:3], rel=0.15)
    monkeypatch.setattr("semspace.models.relations.index.MOST_PHRASES", 600)
    together = space.fold_in(tuples)
    np.testing.assert_array_equal(together, np.vstack([space.fold_in(row[None]) for row in tuples]))
    np.testing.assert_array_equal(together[3:], exact[3:])
    assert (together[:3] != exact[:3]).any(axis=1).all() and (np.vecdot(together, exact)[:3] > 0.99).all()


def test_slots_count_neighbours_and_marks_within_the_sentence():
    corpus = semspace.tokenise(["the cat sat. the dog, sat", "the cat sat"])
    counts = word_slot(corpus, corpus.words.find_all(["cat", "dog"]), Job()).to_scipy().toarray()
    assert counts.sum(axis=1).tolist() == [8, 4]
    assert np.minimum(*counts).sum() == 2  # the stop and "the" before each


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        (["a:b", "a:b:c"], {}, "same number of words"),
        (["a:b"], {"span": 9}, "span.? must be from 3 to 8"),
        (["a:c"], {}, "no pair's words occur within 10 words"),
        (["a:zzz"], {}, "no pair's words occur"),
        (10**7, {}, "at most 2,097,152 pairs"),
    ],
)
def test_impossible_counts_are_refused(pairs, options, message):
    with warnings.catch_warnings(action="ignore"), pytest.raises(semspace.SemspaceError, match=message):
        semspace.pair_pattern(semspace.tokenise(["a b", "c"]), pairs, **options)


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_tally_merges_a_bounded_number_of_keys_however_skewed_they_are(on_disk, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "RANGE_KEYS", 1024)
    merged, merge = [], tally.runs
    monkeypatch.setattr(tally, "runs", lambda keys: merged.append(len(keys)) or merge(keys))
    rng, job = np.random.default_rng(0), Job(scratch=Scratch(folder=tmp_path if on_disk else None))
    parts = [
        np.sort(rng.zipf(2, size).clip(0, 99) << 10 | rng.integers(1024, size=size))
        for size in (9000, 0, 7000)
    ]
    ranges = list(tally.Tally(parts, job, low_bits=10))
    assert np.array_equal(np.hstack(ranges), np.unique(np.concatenate(parts), return_counts=True))
    assert all(before[0][-1] >> 10 < after[0][0] >> 10 for before, after in pairwise(ranges))
    assert max(merged) < 2048


def test_the_index_lists_each_word_s_positions_across_blocks_and_ranges(sentences, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "RANGE_KEYS", 256)
    monkeypatch.setattr("semspace.steps.count.positions.BLOCK_TOKENS", 500)
    corpus = semspace.tokenise(sentences)
    index = Positions.of(corpus, Job(scratch=Scratch(folder=tmp_path)))
    assert np.array_equal(index.positions, np.argsort(corpus.tokens, kind="stable"))
    assert np.array_equal(np.diff(index.starts), np.bincount(corpus.tokens))


def test_a_pass_and_the_index_count_the_same_phrases(space):
    tuples, shape = np.vstack([space.tuples, [0, -1]]), {"span": space.settings["span"], "forms": space.forms}
    counts = counting.count_phrases(space.corpus, tuples, job=Job(), **shape)
    assert counts.any() and np.array_equal(counts, space.phrase_counts(tuples))
