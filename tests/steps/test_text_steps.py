import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace._runtime.job import Job
from semspace.errors import SemspaceError, UnknownWordError
from semspace.steps.count.phrases import join_phrases
from semspace.steps.terms import make_terms
from semspace.text.analyser import Analyser
from semspace.text.labels import Labels

pytestmark = pytest.mark.filterwarnings("ignore::semspace.errors.SemspaceWarning")

ENGLISH = ["The mice were running to the house.", "A mouse runs in the houses, and it is running."] * 3
TAGGED = [
    "The/DET bank/NOUN lends/VERB money/NOUN",
    "the/DET Bank/NOUN keeps/VERB money/NOUN",
    "Planes/NOUN bank/VERB steeply/ADV",
    "planes/NOUN turn/VERB steeply/ADV",
] * 5


def terms(corpus):
    return [corpus.words.keys[token] for token in np.asarray(corpus.tokens)]


def replayed(corpus):
    texts = map(corpus.passage_text, range(corpus.passages))
    return corpus.analyser.analyse(texts, corpus.words.index)


@pytest.fixture(scope="module")
def cities():
    rng = np.random.default_rng(0)
    places = ["New York", "New York City", "ice-cream", "red, green", "hot dogs", "hot dog"]
    words = [[f"w{n}" for n in rng.integers(60, size=8)] for _ in range(120)]
    return [" ".join([*row[:4], places[n % 6], *row[4:]]) for n, row in enumerate(words)]


@pytest.fixture
def tagged_file(tmp_path):
    lines = []
    for sentence in TAGGED:
        tokens = [token.split("/") for token in sentence.split()]
        lines += [f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 for n, (word, tag) in enumerate(tokens, 1)] + [""]
    path = tmp_path / "tagged.conllu"
    path.write_text("\n".join(lines) + "\n")
    return path


def test_stems_merge_forms_and_show_the_commonest():
    space = semspace.build(ENGLISH, model="words", stem=True, min_count=1)
    assert "running" in space.words.names
    assert "run" not in space.words.names
    assert space.row("RUNS") == space.row("run") == space.row("running")
    assert space.frequencies[space.row("run")] == 9
    assert space.row("mice") != space.row("mouse")


def test_lemmas_merge_irregular_forms():
    pytest.importorskip("simplemma")
    space = semspace.build(ENGLISH, model="words", lemmas=True, min_count=1)
    assert space.row("mice") == space.row("mouse")
    assert space.row("were") == space.row("is")


def test_the_language_is_told_from_the_corpus():
    job = Job()
    corpus = semspace.tokenise(["Los niños cantaban en la casa y el niño cantó con las niñas."])
    corpus = make_terms(corpus, stem=True, stop_words="auto", job=job)
    assert corpus.analyser.language == "es"
    assert "'es'" in job.notes[0]
    assert {corpus.words.keys[n] for n in np.flatnonzero(~corpus.stop_mask())} == {"niñ", "cant", "cas"}


@pytest.mark.parametrize("stop_words", [True, "auto", "en", "english", ["THE", "a"]])
def test_stop_words_have_no_vector_and_are_not_unknown(stop_words):
    space = semspace.build(ENGLISH, model="words", stop_words=stop_words, min_count=1)
    with pytest.raises(UnknownWordError, match="stop word"):
        space.row("The")
    assert space.bags(["the mouse"]).coverage == [1]
    assert space.similarity("a mouse", "mouse") == pytest.approx(1)


@pytest.mark.parametrize(
    "content",
    [
        b"the\ndon't\ncaf\xc3\xa9\n",
        b"\xef\xbb\xbfThe\r\n\r\n  don\xe2\x80\x99t \r\nCAF\xc3\x89",
        '# a list\n"the", "don\'t"; café | a comment'.encode("cp1252"),
        "the\tdon't café".encode("utf-16"),
    ],
)
def test_stop_lists_as_people_save_them(content, tmp_path):
    (path := tmp_path / "stop.txt").write_bytes(content)
    for given_as in (path, str(path)):
        corpus = make_terms(semspace.tokenise(ENGLISH), stop_words=given_as)
        assert corpus.analyser.stop_words == {"the", "don't", "café"}


def test_an_empty_stop_list_is_refused(tmp_path):
    (path := tmp_path / "stop.txt").write_text("# nothing\n")
    with pytest.raises(SemspaceError, match="holds no words"):
        make_terms(semspace.tokenise(ENGLISH), stop_words=path)


def test_a_word_is_not_stemmed_into_a_stop_word():
    analyser = Analyser(stop_words=frozenset({"will", "was"}), stem=True)
    assert analyser.keys(["willing", "will", "was", "walking"]) == ["willing", "will", "was", "walk"]


def test_given_tokens_take_stems_and_stop_words():
    tokens = [["The", "dogs", "bark", "at", "C++"], ["the", "dog", "barks", "at", "C++"]]
    space = semspace.build(tokens, model="words", min_count=1, stem=True, stop_words=["the"])
    assert set(space.words.keys) == {"dog", "bark", "at", "C++"}
    assert space.bags(["The dogs barked at C++"]).known == [4]


def test_tags_keep_senses_apart(tagged_file):
    space = semspace.build(tagged_file, model="words")
    assert space.frequencies[space.row("BANK/noun")] == 10
    assert space.similarity("bank/VERB", "turn/VERB") > 0.9 > space.similarity("bank/VERB", "bank/NOUN")
    with pytest.raises(UnknownWordError) as error:
        space.row("Bank")
    assert {word.lower() for word in error.value.suggestions} == {"bank/noun", "bank/verb"}


def test_tagged_tokens_take_stems_and_stop_words(tagged_file):
    space = semspace.build(tagged_file, model="words", stem=True, stop_words=["the", "bank/verb"])
    assert space.row("plane/NOUN") == space.row("planes/NOUN")
    assert ["the/DET" in space, "bank/VERB" in space, "bank/NOUN" in space] == [False, False, True]


@pytest.mark.parametrize("model", ["lsa", "words"])
def test_phrases_are_found_saved_and_replayed(cities, model, tmp_path):
    space = semspace.build(cities, model=model, phrases=True, dims=5, output=tmp_path / "s")
    found = {word for word in space.words if " " in word}
    assert found == {"new york", "new york city", "ice cream", "hot dogs", "hot dog"}
    assert space.row("Ice-Cream") == space.row("ice  cream")
    assert space.frequencies[space.row("New York")] == 20
    assert space.analyser.analyse(["New York City, new. York"]).keys == ["new york city", "new", "york"]


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("as_tokens", [False, True])
def test_a_corpus_with_phrases_is_what_its_text_analyses_to(cities, stem, as_tokens):
    source = [text.replace(",", "").split() for text in cities] if as_tokens else cities
    corpus = make_terms(semspace.tokenise(source), phrases=True, stem=stem)
    again = replayed(corpus)
    assert again.keys == terms(corpus)
    assert again.lengths == np.diff(corpus.offsets).tolist()
    assert corpus.frequencies.tolist() == sorted(np.bincount(corpus.tokens), reverse=True)
    assert corpus.frequencies[corpus.words.find("hot dog")] == (40 if stem else 20)


def test_no_stop_word_is_in_a_phrase(cities):
    corpus = make_terms(semspace.tokenise(cities), phrases=True, stop_words=["new"])
    assert [key for key in corpus.words.keys if "york" in key] == ["york", "york city"]


@given(
    st.lists(st.lists(st.sampled_from(["a ", "b ", "c ", "a-", "b, ", "c. "]), max_size=10), max_size=4),
    st.permutations(["a b", "b c", "a a", "c a"]),
    st.permutations(["a b c", "a b a b", "c a a", "a b"]),
)
def test_overlapping_phrases_join_alike_in_corpus_and_query(passages, first, second):
    corpus = semspace.tokenise([*map("".join, passages), "a. b. c. a b. c a. a a"])
    for phrases in (first, second):
        corpus = join_phrases(corpus, Labels(phrases), Job())
    assert replayed(corpus).keys == terms(corpus)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stem": True, "lemmas": True}, "choose one"),
        ({"stem": True, "language": "zh"}, "no stemmer"),
        ({"lemmas": True, "language": "xx"}, "lemmas"),
        ({"stop_words": "missing.txt"}, "neither a file nor a language"),
        ({"stop_words": "auto", "language": "xx"}, "no stop list"),
        ({"phrase_threshold": 0.3}, "needs phrases="),
        ({"phrases": True, "phrase_threshold": 7}, "at most 1"),
    ],
)
def test_bad_steps_are_refused(options, message):
    with pytest.raises(SemspaceError, match=message):
        make_terms(semspace.tokenise(ENGLISH), **options)


def test_the_command_line_takes_the_steps(cli, cities, tmp_path):
    (text := tmp_path / "cities.txt").write_text("\n\n".join(cities))
    (stop := tmp_path / "stop.txt").write_text("red\n")
    options = ["--model", "words", "--phrases", "--stem", "--stop-words", stop, "--dims", 5]
    assert cli("build", text, "-o", tmp_path / "s", *options).status == 0
    assert cli("similarity", tmp_path / "s", "Hot Dogs", "hot-dog", "--json").rows[0]["similarity"] > 0.999
    assert "stop word" in cli("neighbors", tmp_path / "s", "red").error
