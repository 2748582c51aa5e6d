import numpy as np
import pytest

import semspace

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aiou"]


def language(spell, seed=0):
    """Sixty stems. `spell` gives each one's forms, which are used alike; stem + "y" is used otherwise."""
    rng, vectors = np.random.default_rng(seed), {}
    stems = sorted({"".join(rng.choice(SYLLABLES, 3)) + "k" for _ in range(60)})
    for stem in stems:
        meaning = rng.normal(size=80)
        vectors |= {form: meaning + 0.4 * rng.normal(size=80) for form in spell(stem)}
        vectors[stem + "y"] = rng.normal(size=80)
    return stems, vectors


def suffixed(stem):
    return [stem, stem + "s", stem + "ing"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spell", [suffixed, lambda stem: ["m" + stem, "wa" + stem]])
def test_forms_are_learned_at_either_end(spell, seed):
    stems, vectors = language(spell, seed)
    space = semspace.import_vectors(vectors)
    for stem in stems:
        for form in spell(stem):
            found = space.word_forms(form)
            assert found[0] == form
            assert sorted(found) == sorted(spell(stem))
        assert space.word_forms(stem + "y") == [stem + "y"]


def test_a_form_must_be_used_like_its_word():
    stems, vectors = language(suffixed)
    meaning = vectors[stems[0]][::-1]
    vectors |= {"new": meaning, "news": -meaning, "stop": meaning, "stopping": meaning}
    space = semspace.import_vectors(vectors)
    assert space.word_forms("new") == ["new"]
    assert space.word_forms("stop") == ["stop", "stopping"]
    assert space.word_forms("stopping") == ["stopping", "stop"]


def test_a_space_too_small_to_learn_from_has_no_forms():
    space = semspace.import_vectors({"cat": [1, 0], "cats": [1, 0.1]})
    assert space.word_forms("Cat") == ["cat"]
    assert space.neighbors("cat", fold_forms=True)["word"] == ["cats"]
    with pytest.raises(semspace.UnknownWordError):
        space.word_forms("dog")


@pytest.mark.filterwarnings("ignore::semspace.errors.SemspaceWarning")
def test_folding_gives_a_word_one_row(cli, tmp_path):
    stems, vectors = language(suffixed)
    space, word = semspace.import_vectors(vectors), stems[0]
    plain, folded = space.neighbors(word, 100), space.neighbors(word, 8, fold_forms=True)
    assert {folded["word"][0], folded["forms"][0]} == {word + "s", word + "ing"}
    assert len({space.row(min(space.word_forms(each))) for each in folded["word"]}) == 8
    scores = dict(zip(plain["word"], plain["similarity"], strict=True))
    assert list(folded["similarity"]) == [scores[each] for each in folded["word"]]
    many = space.neighbors([word, "unknown"], 8, fold_forms=True)
    assert many["word"] == [*folded["word"], None]
    assert many["forms"] == [*folded["forms"], None]
    space.save(tmp_path / "s")
    assert cli("neighbors", tmp_path / "s", word, "--fold-forms").status == 0
