import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace.steps.terms import make_terms
from semspace.text.analyser import Analyser
from semspace.text.languages import language_code
from semspace.text.sentences import sentences
from semspace.text.tokens import fold, lower

TURKISH = ["IRMAK kıyısında bir kır evi", "ırmak ve Irmak, İzmir ile izmir", "bir kir ve bir ırmak"]


def test_words_are_kept_as_spelled():
    corpus = semspace.tokenise(["Buße, BUẞE und Busse", "ΚΌΣΜΟΣ: κόσμος"])
    assert corpus.words.names == ["buße", "κόσμος", "und", "busse"]


@pytest.mark.parametrize("language", [None, "tr", "Turkish"])
def test_turkish_has_two_letters_i(language):
    space = semspace.build(TURKISH, model="search", language=language)
    counts = dict(zip(space.corpus.words, space.corpus.frequencies.tolist(), strict=True))
    assert [counts[word] for word in ("ırmak", "izmir", "kır", "kir")] == [4, 2, 1, 1]
    hits = space.search("IRMAK", mode="keyword")
    assert len(hits) == 3 and any("**IRMAK**" in snippet for snippet in hits["snippet"])


def test_a_turkish_name_does_not_make_a_text_turkish():
    assert "i" in semspace.tokenise(["I went to Diyarbakır. " + "It was a long way there. " * 8]).words.names


def test_an_analyser_of_format_1_folds_as_it_did():
    saved = Analyser().to_json()
    assert Analyser.from_json(saved) == Analyser()
    for name in ("casing", "spellings", "compounds"):
        del saved[name]
    assert Analyser.from_json(saved).split("Buße κόσμος IRMAK") == ["busse", "κόσμοσ", "irmak"]


@given(st.text(st.sampled_from("aIıİißẞsΣσςΟ ")), st.sampled_from(["lower", "turkish", "folded"]))
def test_every_casing_is_stable_and_compares_loosely(text, casing):
    assert lower(lower(text, casing), casing) == lower(text, casing)
    assert fold(lower(text, casing)) == fold(text)


@pytest.mark.parametrize("name", ["de", "DE", "de-AT", "de_DE.UTF-8", "german", "German", "Deutsch", "deu"])
def test_a_language_by_any_name(name):
    assert language_code(name) == "de"
    assert len(sentences("Er kam am 3. Mai bzw. Ende April. Sie ging.", name)) == 2
    assert semspace.tokenise(["Er kam."], language=name).analyser.language == "de"


def test_an_unknown_language_is_refused():
    with pytest.raises(SemspaceError, match="unknown language 'germna'"):
        semspace.tokenise(["Er kam."], language="germna")


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("de", "der Fisch und die Fische", ["Fisch", "fisch", "Fische"]),
        ("de", "viele Bücher", ["Buch", "buch", "Bücher"]),
        ("el", "ο δρόμος και οι δρόμοι", ["δρόμος", "ΔΡΌΜΟΙ"]),
        ("no", "en bil og to biler", ["bil", "biler"]),
    ],
)
def test_lemmas_are_found_from_words_as_spelled(language, text, forms):
    corpus = make_terms(semspace.tokenise([text]), language=language, lemmas=True)
    analyser = Analyser.from_json(corpus.analyser.to_json())
    assert set(analyser.analyse(forms).keys) == {forms[0].lower()} <= set(corpus.words.keys)


def test_a_query_in_capitals_may_write_sharp_s_as_ss():
    known = {"grüße", "maße", "masse", "buße"}
    assert Analyser().split("GRÜSSE MASSE Busse", known) == ["grüße", "masse", "busse"]
