"""The intentional model against its definition, summed by brute force."""

from itertools import combinations, compress, product
from math import comb, log, prod

import numpy as np
import pytest
from scipy.special import logsumexp

import semspace
from semspace.learning import IntentionalModel, Situation, Situations
from semspace.learning.intentional import link_probabilities, sample, search
from semspace.learning.intentional import model as model_module
from semspace.learning.intentional.moves import exchanges, swaps, toggles

SMALL = {"alpha": 1.0, "gamma": 0.5, "kappa": 0.2, "vocabulary_size": 9}


def terms(situation, links, *, gamma, kappa, vocabulary_size, informative=False, **_):
    """Π_w p(w|I) for each intention I, as a tuple of positions."""
    known, scene = {word for word, _ in links}, situation.objects

    def idle(word):
        return (kappa if word in known else 1) / (vocabulary_size - len(known) + kappa * len(known))

    def referring(word, thing):
        names = {
            w: 1 / sum((w, o) in links for o in scene) if informative else 1 for w, o in links if o == thing
        }
        return names.get(word, 0) / sum(names.values()) if names else idle(word)

    def chance(word, meant):
        if not meant:
            return idle(word)
        return (1 - gamma) * idle(word) + gamma * np.mean([referring(word, scene[p]) for p in meant])

    intentions = (meant for size in range(len(scene) + 1) for meant in combinations(range(len(scene)), size))
    return {meant: prod(chance(word, meant) for word in situation.words) for meant in intentions}


def brute_score(situations, links, **options):
    score = -options["alpha"] * len(links)
    for situation in situations:
        each = terms(situation, links, **options)
        if options.get("observed_intentions") and situation.intended is not None:
            each = {"observed": each[tuple(situation.intended)]}
        elif situation.objects and not options.get("empty_intentions", True):
            del each[()]
        score += log(np.mean(list(each.values())))
    return score


def random_situations(rng, n=8, words="abcd", objects="XYZ", longest=4):
    """Empty utterances and scenes, repeated words and objects, and some recorded intentions."""
    situations = [Situation(list(words), list(objects))]
    for _ in range(n):
        scene = rng.choice(list(objects), rng.integers(longest + 1)).tolist()
        intended = np.flatnonzero(rng.random(len(scene)) < 0.5).tolist() if rng.random() < 0.5 else None
        situations.append(Situation(rng.choice(list(words), rng.integers(5)).tolist(), scene, intended))
    return Situations.of(situations)


def random_links(rng, situations, share=0.35):
    return {pair for pair in product(situations.words, situations.objects) if rng.random() < share}


def enumerate_lexicons(model):
    """Each lexicon as a row of 0s and 1s over the pairs, and its score."""
    pairs = list(product(model.situations.words, model.situations.objects))
    lexicons = np.array(list(product([0, 1], repeat=len(pairs))))
    return lexicons, np.array([model.score_of(compress(pairs, lexicon)) for lexicon in lexicons])


VARIANTS = [
    {},
    {"informative": True},
    {"empty_intentions": False},
    {"observed_intentions": True},
    {"kappa": 3.0},
]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", range(6))
def test_score_follows_the_definition(seed, variant):
    rng, options = np.random.default_rng(seed), SMALL | variant
    situations = random_situations(rng, objects="UVWXYZ", longest=6)
    links = random_links(rng, situations, 0.1 + seed / 10)
    expected = brute_score(situations, links, **options)
    assert IntentionalModel(situations, **options).score_of(links) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("variant", [*VARIANTS, {"gamma": 1.0}])
@pytest.mark.parametrize("seed", range(3))
def test_each_move_is_taken_just_when_a_full_rescoring_says_so(seed, variant):
    rng = np.random.default_rng(seed)
    situations = random_situations(rng, n=14, words="abcdef", objects="WXYZ", longest=3)
    model = IntentionalModel(situations, **SMALL | variant)
    pairs, taken = model.pairs(), 0
    for _ in range(150):
        kinds = [toggles(pairs), swaps(model.links, pairs), exchanges(model.links, pairs)]
        moves = kinds[rng.choice([i for i, kind in enumerate(kinds) if len(kind)])]
        move, forced = moves[[rng.integers(len(moves))]], model.copy()
        before = forced.score
        forced.apply(move, np.array([-np.inf]))
        change = forced.reset(forced.links) - before
        margin = rng.choice([-1e-6, 1e-6])
        model.apply(move, np.array([change + margin]))
        assert model.score == pytest.approx(before + change * (margin < 0), abs=1e-7)
        taken += margin < 0 and change != 0
    assert taken > 30


@pytest.mark.parametrize("seed", range(5))
def test_search_and_sampler_agree_with_enumeration(seed):
    situations = random_situations(np.random.default_rng(seed), n=4 + 6 * seed, words="abc")
    model = IntentionalModel(situations, **SMALL | {"alpha": 0.5 + seed, "kappa": 0.05})
    lexicons, scores = enumerate_lexicons(model.copy())
    search(model, seed=seed)
    assert model.score == pytest.approx(scores.max(), abs=1e-9)
    exact = np.exp(scores - logsumexp(scores)) @ lexicons
    assert link_probabilities(model, 1500, seed=seed).toarray().ravel() == pytest.approx(exact, abs=0.04)


def test_the_sampler_for_large_tables_agrees_with_enumeration(monkeypatch):
    monkeypatch.setattr(sample, "SMALL_TABLE", 0)
    monkeypatch.setattr(model_module, "SMALL_TABLE", 0)
    situations = Situations.of(
        Situation(w, o) for w, o in [("ab", "XY"), ("a", "XY"), ("b", "X"), ("c", "Z"), ("ab", "XY")]
    )
    model = IntentionalModel(situations, **SMALL)
    lexicons, scores = enumerate_lexicons(model.copy())
    exact = np.exp(scores - logsumexp(scores)) @ lexicons
    assert link_probabilities(model, 2500).toarray().ravel() == pytest.approx(exact, abs=0.03)


def test_tied_links_show_as_tied():
    scenes = [(["dax"], ["A", "B"])] * 12 + [(["the", "a"], ["C"]), (["the"], [])] * 3
    lexicon = semspace.learn(scenes, "intentional", alpha=6, vocabulary_size=50, sweeps=300)
    first, second = lexicon.meanings("dax")[:2]
    assert {first.object, second.object} == {"A", "B"}
    assert first.probability == second.probability > 0.4


@pytest.mark.parametrize("variant", VARIANTS[:4])
def test_intentions_are_the_posterior_over_subsets(variant):
    rng, options = np.random.default_rng(1), SMALL | variant
    situations = random_situations(rng)
    links, model = random_links(rng, situations), IntentionalModel(situations, **options)
    model.score_of(links)
    expected = []
    for situation in situations:
        each = terms(situation, links, **options)
        if "observed_intentions" in variant and situation.intended is not None:
            each = {tuple(situation.intended): 1}
        if "empty_intentions" in variant:
            each[()] = 0
        expected += [
            sum(v for meant, v in each.items() if p in meant) / sum(each.values())
            for p in range(len(situation.objects))
        ]
    assert model.intentions() == pytest.approx(expected, abs=1e-9)


def test_thirty_objects_are_summed_exactly():
    objects = [f"o{i}" for i in range(30)]
    model = IntentionalModel(Situations.of([Situation(["dax", "the"], objects)]), **SMALL)
    idle, dax = 1 / 8.2, 0.2 / 8.2
    without = 2**29 * dax * idle
    with_it = sum(
        comb(29, others)
        * (dax / 2 + (1 + others * dax) / (2 * others + 2))
        * (idle / 2 + others * idle / (2 * others + 2))
        for others in range(30)
    )
    assert model.score_of([("dax", "o3")]) == pytest.approx(log((without + with_it) / 2**30) - 1, abs=1e-9)


def test_the_approximation_for_many_tangled_objects_is_close():
    """Fifteen objects that share their words pass the exact limit, and can still be enumerated here."""
    rng = np.random.default_rng(0)
    situations = Situations.of([Situation(list("abc"), [f"o{i}" for i in range(15)])])
    linked = rng.random((3, 15)) < 0.4
    linked[0, ~linked.any(axis=0)] = True
    intentions = np.array(list(product([0, 1], repeat=15)))[1:]
    idle = 0.2 / 6.6
    chances = (
        idle / 2 + intentions @ (linked / linked.sum(axis=0)).T / intentions.sum(axis=1, keepdims=True) / 2
    )
    exact = log((chances.prod(axis=1).sum() + idle**3) / 2**15) - linked.sum()
    error = abs(IntentionalModel(situations, **SMALL).reset(np.argwhere(linked)) - exact)
    assert 1e-9 < error < 0.2


def test_a_long_utterance_of_names_stays_finite():
    situations = Situations.of([Situation(["dax"] * 200, ["A"])])
    model = IntentionalModel(situations, vocabulary_size=100_000)
    assert model.score_of([("dax", "A")]) == pytest.approx(
        200 * log(0.1 + 0.9 * 0.05 / 99_999.05) - log(2) - 7
    )


def test_empirical_bayes_recovers_gamma():
    rng = np.random.default_rng(0)
    scenes = []
    for thing in rng.integers(5, size=500):
        meant = rng.random() < 0.5
        words = [
            f"name{thing}" if meant and rng.random() < 0.4 else f"w{rng.integers(300)}" for _ in range(4)
        ]
        scenes.append((words, [f"o{thing}"]))
    lexicon = semspace.learn(scenes, "intentional", estimate=True, sweeps=0)
    assert lexicon.links == {(f"name{i}", f"o{i}") for i in range(5)}
    assert lexicon.extras["parameters"]["gamma"] == pytest.approx(0.4, abs=0.05)
    assert lexicon.extras["parameters"]["kappa"] < 0.01


def test_observed_intentions_break_a_tie():
    scenes = [{"words": ["modi"], "objects": ["A", "B"], "intended": ["B"]}] * 4
    lexicon = semspace.learn(scenes, "intentional", observed_intentions=True, vocabulary_size=400, sweeps=50)
    assert lexicon.links == {("modi", "B")}


def test_links_that_are_too_cheap_are_reported():
    scenes = [(["the"] * 40 + [f"w{i}"], ["A"]) for i in range(5)] + [(["the"], ["B"])]
    with pytest.warns(semspace.SemspaceWarning, match="raise alpha="):
        semspace.learn(scenes, "intentional", alpha=1, sweeps=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": 1.5}, "gamma"),
        ({"kappa": 0}, "kappa"),
        ({"alpha": float("nan")}, "alpha"),
        ({"vocabulary_size": 1}, "at least the 2 words"),
        ({"observed_intentions": True}, "no situation records"),
        ({"estimate": True, "gamma": 0.1, "kappa": 0.1}, "nothing to set"),
    ],
)
def test_bad_parameters_are_refused(options, message):
    with pytest.raises(semspace.SemspaceError, match=message):
        semspace.learn([("a b", "X")], "intentional", **options)


def test_an_utterance_past_the_limit_is_refused():
    with pytest.raises(semspace.SemspaceError, match="situation 2 has 201 words"):
        semspace.learn([("a", "X"), (["a"] * 201, "X")], "intentional")
