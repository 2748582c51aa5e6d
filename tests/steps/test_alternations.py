from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from semspace.steps.alternations import FEWEST_PAIRS, MOST_AFFIXES, STEM_CLASSES, word_pairs


def found(names, **options):
    pairs = word_pairs(names, **options)
    return {frozenset((names[a], names[b])) for a, b in zip(pairs.first, pairs.second, strict=True)}


def affixes(a, b):
    stem = next(at for at in range(len(a) + 1) if a[at : at + 1] != b[at : at + 1])
    return frozenset((a[stem:], b[stem:])) if stem >= 3 and max(len(a), len(b)) <= 2 * stem else None


@pytest.mark.parametrize("seed", range(3))
def test_pairs_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    names = sorted({"".join(rng.choice(list("abcd"), rng.integers(1, 8))) for _ in range(400)})
    expected = {frozenset(pair): affixes(*pair) for pair in combinations(names, 2) if affixes(*pair)}
    assert found(names) == set(expected)
    backwards = found([name[::-1] for name in names], prefixes=True)
    assert {frozenset(name[::-1] for name in pair) for pair in backwards} == set(expected)
    sizes = [size for size in Counter(expected.values()).values() if size >= FEWEST_PAIRS]
    assert sorted(word_pairs(names).count()[STEM_CLASSES:]) == sorted(sizes) != []


def test_digits_tags_and_scripts():
    assert found(["1990", "1990s", "a", ""]) == found(["as", "a"]) == set()
    assert found(["足球", "篮球", "老虎"], prefixes=True) == {frozenset(["足球", "篮球"])}
    assert found(["cat/N", "cats/N", "cats/V"], tagged=True) == {frozenset(["cat/N", "cats/N"])}


def test_one_stem_with_thousands_of_endings_is_bounded():
    names = ["stem" + chr(0x4E00 + number) for number in range(5000)]
    assert len(word_pairs(names).first) == MOST_AFFIXES * (MOST_AFFIXES - 1) // 2
