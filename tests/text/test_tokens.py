import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError
from semspace._runtime.job import Job
from semspace.corpus import tokenising
from semspace.read.documents import Batch
from semspace.text.analyser import Analyser
from semspace.text.tokens import Mark, lower


def passages(corpus):
    return [
        [corpus.words[token] for token in corpus.tokens[start:end]] for start, end in pairwise(corpus.offsets)
    ]


def raw_corpus(texts, unit="document", **analyser):
    batch = Batch([text.encode() for text in texts], [str(i) for i in range(len(texts))], {}, False)
    return tokenising.tokenise_batches([batch], Analyser(**analyser), unit, Job())


@pytest.mark.parametrize(
    "text, expected",
    [
        ("A cat, I think; 7 of them.", "a cat i think 7 of them"),
        ("well-known e‑mail—yes", "well known e mail yes"),
        ("Don’t DON'T 'quoted' dogs'", "don't don't quoted dogs"),
        ("l’homme qu'il o'clock", "l homme qu il o'clock"),
        ("3.14 1,000 end.Start a,b 5.", "3.14 1,000 end start a b 5"),
        ("snake_case _stress_ __init__", "snake_case stress init"),
        ("Straße STRASSE ΛΌΓΟΣ λόγος", "straße strasse λόγος λόγος"),
        ("cafe\u0301 café ﬁne Ｗｉｄｅ", "café café fine wide"),
        ("हिन्दी भाषा। தமிழ் مَرْحَبًا", "हिन्दी भाषा தமிழ் مَرْحَبًا"),
        ("İstanbul soft\u00adhyphen zero\u200bwidth Windows™ 1½", "istanbul softhyphen zero width windows 1"),
        ("我们学习中文。", "我们 学习 中文"),
        ("ฉันดื่มน้ำ", "ฉัน ดื่ม น้ำ"),
        ("한국어 단어", "한국어 단어"),
    ],
)
def test_the_stated_rules_hold_for_corpora_and_queries(text, expected):
    assert passages(raw_corpus([text])) == [expected.split()]
    assert Analyser().split(text) == expected.split()


def plain_tokens(text):
    """Letters, digits and marks, a character at a time."""
    tokens, within = [], False
    for character in lower(text):
        kind = unicodedata.category(character)[0]
        if kind in "LN" and not within:
            tokens.append("")
        within = kind in "LN" or (kind == "M" and within)
        if within:
            tokens[-1] += character
    return tokens


@settings(max_examples=200)
@given(
    st.text(
        st.characters(
            max_codepoint=0x0DFF, exclude_categories=["Cn"], exclude_characters="'_.,·׳״ʼ´ŉĿŀ\u0387"
        )
    )
)
def test_the_tokeniser_agrees_with_a_plain_reference(text):
    assert passages(raw_corpus([text])) == [plain_tokens(text)]


TRICKY = st.sampled_from([*"al1é'_.,’ -\n\u0301\u00ad٣。中", "longerword", "longerwore"])


@settings(max_examples=300)
@given(st.lists(st.text() | st.lists(TRICKY).map("".join), min_size=1, max_size=4))
def test_any_unicode_is_read_the_same_in_a_corpus_and_a_query(texts):
    assert passages(raw_corpus(texts)) == [Analyser().split(text) for text in texts]


def test_many_distinct_words_with_one_hash():
    words = [f"w{number}" for number in range(3000)] + ["a" * 300 + "x", "b" + "a" * 299 + "x"]
    assert passages(raw_corpus([" ".join(words)])) == [words]


def test_marks_record_the_punctuation_between_tokens():
    marks = raw_corpus(["one two-three, four. Five “six” seven。eight"]).marks
    assert marks.tolist() == [0, 0, Mark.HYPHEN, Mark.PAUSE, Mark.STOP, Mark.PAUSE, Mark.PAUSE, Mark.STOP]


@pytest.mark.parametrize(
    "unit, expected",
    [
        ("paragraph", ["One is. Two\nis here.", "Three.", "", "Four."]),
        ("line", ["One is. Two", "is here.", "Three.", "", "Four."]),
        ("sentence", ["One is.", "Two\nis here.", "Three.", "", "Four."]),
        ("document", ["One is. Two\nis here.\n \xa0\nThree.", "", "Four."]),
    ],
)
def test_units(unit, expected):
    corpus = semspace.tokenise(["One is. Two\nis here.\n \xa0\nThree.", "", "Four."], unit=unit)
    assert [corpus.passage_text(passage) for passage in range(corpus.passages)] == expected
    assert corpus.documents[-2:].tolist() == [1, 2]


@pytest.mark.parametrize("lines", [3, 900])
def test_a_file_of_one_paragraph_a_line_needs_no_option(tmp_path, lines):
    path = tmp_path / "lines.txt"
    path.write_text("".join(f"This is paragraph {number} of the file.\n" for number in range(lines)))
    job = Job()
    corpus = semspace.tokenise(path, job=job)
    assert corpus.ids == [str(number + 1) for number in range(lines)]
    assert "--unit" in " ".join(job.notes)


def test_one_block_and_many_give_the_same_corpus(records, monkeypatch):
    texts = [record["text"] for record in records]
    one = semspace.tokenise(texts)
    monkeypatch.setattr(tokenising, "PIECE", 700)
    monkeypatch.setattr("semspace.corpus.vocabulary.MERGE_BYTES", 1)
    many = semspace.tokenise(texts)
    assert many.words.names == one.words.names
    assert passages(many) == passages(one)
    assert many.frequencies.tolist() == sorted(one.frequencies, reverse=True)


def test_unspaced_scripts_are_refused_without_the_segmenter(monkeypatch):
    monkeypatch.setattr(tokenising, "can_segment", lambda: False)
    with pytest.raises(SemspaceError, match="segment"):
        semspace.tokenise(["我们学习中文。", "他们学习英文。"])
    job = Job()
    corpus = semspace.tokenise(["word " * 500 + "北京", "another text"], job=job)
    assert corpus.words.names == ["word", "another", "text"]
    assert "2 characters" in " ".join(job.notes)


def test_an_endless_word_costs_only_itself():
    job = Job()
    corpus = semspace.tokenise(["a text", f"the {'é' * 60_000} and {'é' * 70_000} end"], job=job)
    assert [corpus.words.names[token] for token in corpus.tokens[2:]] == [
        "the",
        "é" * 50,
        "and",
        "é" * 50,
        "end",
    ]
    assert "cut short" in job.notes[0]


def test_a_very_long_line_is_cut_into_passages(monkeypatch):
    monkeypatch.setattr("semspace.text.passages.LONG_LINE", 5_000)
    words = [f"w{number}" for number in range(4_000)]
    corpus = tokenising.tokenise({"a": "short", "b": " ".join(words), "c": ""}, job=(job := Job()))
    assert [corpus.words[token] for token in corpus.tokens] == ["short", *words]
    assert corpus.documents.tolist() == [0, *[1] * 11, 2]
    assert corpus.document_text(1) == " ".join(words)
    assert "--unit" in job.notes[0]
    assert tokenising.tokenise([" ".join(words)], unit="line").passages == 1
