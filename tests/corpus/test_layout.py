"""However a text is laid out, it has the same tokens, and the same passages where it still shows them."""

import random
import textwrap

import numpy as np
import pytest

import semspace
from semspace._runtime.job import Job
from semspace._runtime.workers import Workers
from semspace.corpus import tokenising
from semspace.spaces import bags
from semspace.spaces.retrieval.quotes import quote

VOCABULARY = """the of and a to in we it government constitution people nation climate change harbour naïve
Europe understanding parliament well known long term well-known long-term self-evident café office
народ правительство 1990 don't"""
WORDS = VOCABULARY.split()
WHOLE = " ".join(WORDS).capitalize() + "."  # so that the corpus has each word unbroken


def prose(rng, paragraphs=12):
    def sentence():
        words = [rng.choice(WORDS) + rng.choice([""] * 9 + [","]) for _ in range(rng.randint(5, 25))]
        return f"The {' '.join(words)} end{rng.choice('...?!')}"

    return [" ".join(sentence() for _ in range(rng.randint(2, 5))) for _ in range(paragraphs)]


def wrap(paragraph, width, indent="", hyphen=""):
    """Fill lines to the width. With a `hyphen`, long words are broken to fill them better."""
    lines, line = [], indent
    for word in paragraph.split():
        gap = " " if line.strip() else ""
        room = width - len(line + gap)
        if len(word) <= room:
            line += gap + word
            continue
        head, mark, tail = word.partition("-")
        if hyphen and mark and len(head) < room:
            line, word = f"{line}{gap}{head}-", tail
        elif hyphen and word.isalpha() and room > 3 and len(word) > room + 1:
            line, word = line + gap + word[: room - 1] + hyphen, word[room - 1 :]
        lines.append(line)
        line = word
    return "\n".join([*lines, line])


def lay_out(paragraphs, rng):
    sign = rng.choice(["blank", "indent", "line"])
    if sign != "line":
        width, hyphen = rng.randint(35, 100), rng.choice(["", "-", "-", "\xad", "¬", "‐"])
        indent = rng.choice([" ", "    ", "\t"]) if sign == "indent" else ""
        paragraphs = [wrap(paragraph, width, indent, hyphen) for paragraph in paragraphs]
    text = ("\n\n" if sign == "blank" else "\n").join(paragraphs)
    return text.replace("ffi", rng.choice(["ffi", "ﬃ"])).replace("\n", rng.choice(["\n", "\r\n", " \n"]))


def passages(corpus):
    words = np.array(corpus.words.names)[np.asarray(corpus.tokens)]
    return [" ".join(part) for part in np.split(words, corpus.offsets[1:-1])]


def both(seed):
    rng = random.Random(seed)
    documents = [prose(rng) for _ in range(8)]
    return [WHOLE, *map("\n\n".join, documents)], [WHOLE, *(lay_out(each, rng) for each in documents)]


@pytest.mark.parametrize("seed", range(20))
def test_any_layout_gives_the_same_tokens_and_passages(seed):
    unit = [None, "paragraph", "sentence", "document"][seed % 4]
    clean, laid_out = (semspace.tokenise(texts, unit=unit) for texts in both(seed))
    assert passages(laid_out) == passages(clean)
    assert laid_out.documents.tolist() == clean.documents.tolist()
    assert np.array_equal(laid_out.marks, clean.marks)
    assert dict(zip(laid_out.words, laid_out.frequencies, strict=True)) == dict(
        zip(clean.words, clean.frequencies, strict=True)
    )


def test_blocks_and_threads_change_nothing(monkeypatch):
    clean, laid_out = both(1)
    monkeypatch.setattr(tokenising, "PIECE", 9000)
    assert passages(semspace.tokenise(laid_out, job=Job(Workers(3)))) == passages(semspace.tokenise(clean))


def test_a_document_of_several_blocks_is_cut_between_paragraphs(monkeypatch):
    paragraphs = prose(random.Random(0), 60)
    text = "\n".join(wrap(paragraph, 60, "  ", "-") for paragraph in paragraphs)
    monkeypatch.setattr(tokenising, "PIECE", 5000)
    assert passages(semspace.tokenise([WHOLE, text])) == passages(semspace.tokenise([WHOLE, *paragraphs]))


@pytest.mark.parametrize("options", [{}, {"stem": True}, {"phrases": True}])
def test_quotations_show_the_original_and_mark_the_right_word(options):
    clean, laid_out = (semspace.make_terms(semspace.tokenise(texts), **options) for texts in both(2))
    positions = np.arange(0, len(clean.tokens), 3)
    expected, found = (quote(corpus, positions)["match"] for corpus in (clean, laid_out))
    assert any(" " in match and match != plain for match, plain in zip(found, expected, strict=True))

    def letters(match):
        return "".join(filter(str.isalnum, match.replace("ﬃ", "ffi")))

    assert list(map(letters, found)) == list(map(letters, expected))


@pytest.mark.parametrize("seed", range(5))
def test_without_blank_lines_or_indents_a_short_line_ends_a_paragraph(seed):
    wrapped = [textwrap.fill(paragraph, 70) for paragraph in prose(random.Random(seed), 30)]
    corpus = semspace.tokenise(["\n".join(wrapped), "Another."])
    shown = [len(paragraph.rpartition("\n")[2]) + len(" The") <= 70 for paragraph in wrapped[:-1]]
    ends = np.cumsum([len(paragraph.encode()) + 1 for paragraph in wrapped]) - 1
    assert corpus.spans[:-2, 1].tolist() == ends[:-1][shown].tolist()


@pytest.mark.parametrize("page_break", ["\n\n\f\n", "\n17\n\n", "\n\n17\n\n"])
def test_a_page_that_ends_in_a_sentence_ends_no_paragraph(page_break):
    text = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in prose(random.Random(0)))
    assert "\nclimate" in text
    assert semspace.tokenise([text.replace("\nclimate", f"{page_break}climate"), "Another."]).passages == 13


def test_double_spaced_lines_are_no_paragraphs():
    text = "\n".join(
        textwrap.fill(paragraph, 60, initial_indent="  ") for paragraph in prose(random.Random(0))
    )
    assert semspace.tokenise([text.replace("\n", "\n\n"), "Another."]).passages == 13


def line_of(kind, rng, number):
    words = rng.choices(WORDS[:14], k=rng.randint(4, 25))
    verse = textwrap.wrap(" ".join(rng.choices(WORDS[:14], k=30)), 44)[0]
    return {
        "word": words[0],
        "sentence": " ".join(words).capitalize() + ".",
        "bare sentence": " ".join(words),
        "even row": verse,
        "verse": verse.capitalize() + ["", ",", "", "."][number % 4],
        "lower-case verse": verse + ["", "", "", "."][number % 4],
    }[kind]


@pytest.mark.parametrize("size", [12, 2500])
@pytest.mark.parametrize(
    "kind", ["word", "sentence", "bare sentence", "even row", "verse", "lower-case verse"]
)
def test_lists_and_verse_are_not_wrapped_prose(kind, size):
    rng = random.Random(0)
    corpus = semspace.tokenise(["\n".join(line_of(kind, rng, number) for number in range(size))])
    assert (corpus.passages, corpus.unit) == (size, "line")


def test_stanzas_and_paragraphs_of_one_sentence_a_line_stay_whole():
    rng = random.Random(0)
    texts = [
        "\n\n".join("\n".join(line_of(kind, rng, number) for number in range(4)) for _ in range(5))
        for kind in ("verse", "sentence")
    ]
    assert semspace.tokenise(texts).passages == 10


def test_blank_lines_rule_where_they_are_the_usual_sign():
    paragraphs = prose(random.Random(0))
    mostly_lines = "A title\n\n" + "\n".join(paragraphs)
    mostly_blanks = "I said:\n" + "\n\n".join(paragraphs)
    assert np.bincount(semspace.tokenise([mostly_lines, mostly_blanks]).documents).tolist() == [13, 12]


def test_chinese_is_wrapped_within_words():
    pytest.importorskip("icu4py")
    rng, words = random.Random(0), ["我们", "喜欢", "学习", "中文", "政府", "气候", "变化", "和"]
    paragraphs = ["".join("".join(rng.choices(words, k=9)) + "。" for _ in range(6)) for _ in range(8)]
    wrapped = "\n".join(textwrap.fill(each, 25, initial_indent="\u3000\u3000") for each in paragraphs)
    corpus = semspace.tokenise([wrapped.replace("\n", "\r\n"), "End."])
    assert passages(corpus) == passages(semspace.tokenise([*paragraphs, "End."]))
    quoted = quote(corpus, np.arange(len(corpus.tokens)))["match"]
    assert [match.replace(" ", "").lower() for match in quoted] == " ".join(passages(corpus)).split()


def test_the_corpus_decides_which_hyphens_break_a_word():
    broken = "A govern-\nment, well-\nknown for co-\noperation, to-\nday 1990-\n1995 in un\xad\nheard ways."
    others = "Government today, to-day and to-day. Cooperation, cooperation or co-operation."
    assert passages(semspace.tokenise([broken, others]))[0] == (
        "a government well known for cooperation to day 1990 1995 in unheard ways"
    )


def test_a_document_that_breaks_words_also_breaks_those_used_once():
    habit = "the govern-\nment and the " * 5 + "government "
    texts = [habit + "of hippo-\npotami and anti-\nAmerican people", "of rhino-\nceri"]
    first, second = passages(semspace.tokenise(texts))
    assert first.endswith("of hippopotami and anti american people")
    assert second == "of rhino ceri"


def test_later_documents_and_queries_use_the_words_of_the_space():
    space = semspace.build({"a": "The government is well-known.", "b": "A ship sails."}, model="search")
    space.add({"c": "Our govern-\nment is well-\nknown for ships."})
    assert semspace.concordance(space, "government")["match"] == ["government", "govern- ment"]
    assert semspace.concordance(space, "well known")["id"] == ["a", "c"]
    hits = space.search("govern-\r\nment", mode="keyword")
    assert sorted(hits["id"]) == ["a", "c"]
    assert sorted(snippet.split("**")[1] for snippet in hits["snippet"]) == ["govern- ment", "government"]


@pytest.mark.parametrize("much", [1, 10**9])
def test_pasted_texts_score_as_clean_ones(much, monkeypatch):
    monkeypatch.setattr(bags, "MUCH_TEXT", much)
    space, text = semspace.build(both(0)[0], dims=5), prose(random.Random(9), 1)[0]
    assert "-\n" in (wrapped := wrap(text, 30, hyphen="-"))
    assert np.allclose(space.embed([wrapped]), space.embed([text]))


def test_the_methods_say_what_a_passage_was():
    paragraphs = prose(random.Random(0))
    lines, blanks = "\n".join(paragraphs), "\n\n".join(wrap(each, 50, hyphen="-") for each in paragraphs)

    def methods(*texts):
        return semspace.methods(semspace.build(texts, dims=2))

    assert "(one line each)" in methods(lines, lines)
    assert "(one paragraph each, or one line for the 12 that no blank line set apart)" in methods(
        lines, blanks
    )
    assert "(one paragraph each)" in methods(blanks, blanks)
    assert "rejoined where a line's end had broken them" in methods(blanks, blanks)
    assert "(one sentence each)" in methods(textwrap.fill(" ".join(paragraphs), 60))
