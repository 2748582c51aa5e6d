import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semspace
from semspace import SemspaceError, SemspaceWarning, UnknownWordError
from semspace.models.relations.similarity import METHODS
from semspace.models.relations.variants import variants

WORDS = st.sampled_from(["mason", "stone", "bee", "hive", "virus", "fever", "jeweller", "gold"])


def similarity(space, first, second, method="combined"):
    return space.relate(first, second, method=method)[0].similarity


@pytest.mark.parametrize("method", METHODS)
def test_the_same_relation_beats_another_and_its_own_reverse(space, method):
    same = similarity(space, "mason:stone", "carpenter:wood", method)
    assert same > similarity(space, "mason:stone", "virus:fever", method) + 0.1
    assert same > similarity(space, "mason:stone", "wood:carpenter", method)
    assert similarity(space, "mason:stone", "Mason : Stone", method) == pytest.approx(1, abs=1e-4)


@given(WORDS, WORDS, WORDS, WORDS)
def test_similarity_is_symmetric_and_bounded(space, a, b, c, d):
    found = space.relate_pairs([(a, b, c, d), (c, d, a, b), (b, a, d, c)])["similarity"]
    np.testing.assert_allclose(found, found[0], atol=0.02)
    assert found[0] == pytest.approx(found[1], abs=1e-5)
    assert -1 <= found[0] <= 1


def test_ingredients_are_the_cosines_that_they_name(space):
    a, b, c, d = (v / np.linalg.norm(v) for v in map(space.vector, ["mason", "stone", "bee", "hive"]))
    row = space.relate("mason:stone", "bee:hive")[0]
    p, q, r, s = (v / np.linalg.norm(v) for v in space.roles[space.find(["mason", "stone", "bee", "hive"])])
    by_roles = (q - p) @ (s - r) / np.linalg.norm(q - p) / np.linalg.norm(s - r)
    assert row.offsets == pytest.approx((space.similarity(b - a, d - c) + by_roles) / 2, abs=1e-5)
    assert row.roles == pytest.approx(min(p @ r, q @ s), abs=1e-5)
    assert row.words == pytest.approx((a @ c + b @ d) / 2, abs=1e-5)


def test_a_pair_that_never_occurs_together_is_answered_without_patterns(space):
    row = space.relate("mason:stone", "jeweller:gold")[0]
    assert (row.patterns, row.evidence) == (None, "offsets+words+roles")
    assert row.similarity > similarity(space, "virus:fever", "jeweller:gold")
    with pytest.warns(SemspaceWarning, match="no evidence for 1 of 1"):
        assert similarity(space, "mason:stone", "jeweller:gold", "patterns") is None


def test_a_word_too_rare_for_a_vector_is_answered_by_patterns_alone(space):
    row = space.relate("mason:obsidian", "potter:clay")[0]
    assert (row.evidence, row.unknown, row.words) == ("patterns", "obsidian", None)
    assert row.similarity == row.patterns > 0.3


def test_unknown_words_raise_alone_and_are_missing_in_a_table(space, cli, tmp_path):
    with pytest.raises(UnknownWordError, match="carpenter"):
        space.relate("mason:stone", "carpentr:wood")
    (file := tmp_path / "p.csv").write_text(
        "id;A;B;C;D\n007;mason;stone;zzz;wood\n2;bee;hive;fox;\n3;bee;hive;fox;den"
    )
    result = cli("relate", space.path, "--pairs", file, "--json")
    assert [(row["id"], row["unknown"]) for row in result.rows] == [("007", "zzz"), ("2", None), ("3", None)]
    assert [row["similarity"] for row in result.rows] == [
        None,
        None,
        pytest.approx(similarity(space, "bee:hive", "fox:den")),
    ]
    assert "no evidence for 2 of 3" in result.err


@pytest.mark.parametrize(
    "text",
    [
        "bee hive fox den\n",
        "bee:hive\tfox:den\n",
        "pair1,pair2\nbee:hive,fox:den\n",
        "word1,word2,word3,word4\nbee,hive,fox,den\n",
        "w1,w2,w3,w4\nbee,hive,fox,den\n",
        "1,bee,hive,fox,den\n",
        "bee:hive :: fox:den\n",
        "bee : hive :: fox : den\n",
        "pair1,pair2,source\nbee:hive,fox:den,book:page\n",
        "d,c,b,a\nden,fox,hive,bee\n",
    ],
)
def test_layouts_of_a_file_of_pairs(space, tmp_path, text):
    (file := tmp_path / "p.txt").write_text(text)
    assert space.relate_pairs(file)["similarity"] == pytest.approx([similarity(space, "bee:hive", "fox:den")])


@pytest.mark.parametrize("method", ["combined", "patterns", "lra"])
def test_nearest_pairs_and_completions(space, pairs, method):
    nearest = space.nearest_pairs("bee:hive", 5, method=method)
    assert {f"{row.a}:{row.b}" for row in nearest} < set(pairs["lives"][1:])
    assert nearest[0].similarity == pytest.approx(
        similarity(space, "bee:hive", nearest[0][:2], method), abs=1e-4
    )
    best = space.complete("bee:hive", "fox", 1, method=method)[0]
    assert best.similarity == pytest.approx(
        similarity(space, "bee:hive", ("fox", best.word), method), abs=1e-4
    )
    assert best.word == "den" or method == "lra"


def test_ranking_keeps_the_users_cells_and_puts_missing_rows_last(space):
    candidates = {
        "a": ["zzz", "virus", "pig", "dog"],
        "b": ["den", "fever", "sty", "kennel"],
        "n": [1, 2, 3, 4],
    }
    for feedback in (0, 2):
        with pytest.warns(SemspaceWarning, match="zzz"):
            table = space.rank_pairs(candidates, ["bee:hive", "fox:den"], feedback=feedback)
        assert (table["n"][2:], table["rank"]) == ([2, 1], [1, 2, 3, None])
    mean = np.mean([similarity(space, example, "pig:sty") for example in ("bee:hive", "fox:den")])
    assert space.rank_pairs(["pig:sty"], ["bee:hive", "fox:den"])[0].similarity == pytest.approx(
        mean, abs=1e-5
    )


def test_labels_are_learned_from_labelled_pairs(space, pairs):
    labelled = [(*pair.split(":"), name) for name, listed in pairs.items() for pair in listed[:4]]
    with pytest.warns(SemspaceWarning, match="zzz"):
        table = space.label_pairs([*(listed[-1] for listed in pairs.values()), "zzz:den"], labelled)
    assert table["predicted"] == [*pairs, None]
    with pytest.raises(SemspaceError, match="two labels or more"):
        space.label_pairs(["fox:den"], labelled[:3])


def test_support_quotes_sentences_and_its_shares_add_up_to_the_similarity(space):
    table = space.support("mason:stone", "potter:clay")
    ours = {row.pattern: row for row in table if row.pair == "mason:stone"}
    assert ours["X shapes the Y"].sentence == "The mason shapes the stone."
    assert set(ours) == {"X shapes the Y", "X works with Y", "Y is shaped by the X"}
    assert sum(row.share for row in ours.values()) == pytest.approx(
        similarity(space, "mason:stone", "potter:clay", "patterns"), abs=1e-4
    )
    with pytest.warns(SemspaceWarning, match="never occur"):
        assert not len(space.support("jeweller:gold"))


def test_lra_draws_variants_from_a_thesaurus_and_averages_those_that_reach_the_original(space, tmp_path):
    (file := tmp_path / "thesaurus.txt").write_text(
        "gold: zzz, wood\njeweller: carpenter\nstone: obsidian, clay\n"
    )
    wider = space.with_thesaurus(file)
    found = variants(wider, space.corpus.words.find_all(["mason", "stone"])[None], wider.phrase_counts)[0]
    assert [[space.corpus.words[id] for id in row] for row in found if row[0] >= 0] == [
        ["mason", "stone"],
        ["mason", "obsidian"],
    ]
    original, other = (
        similarity(space, pair, "bee:hive", "patterns") for pair in ("mason:stone", "mason:obsidian")
    )
    assert similarity(wider, "mason:stone", "bee:hive", "lra") == pytest.approx(
        (original + max(original, other)) / 2, abs=1e-5
    )
    row = wider.relate("jeweller:wood", "potter:clay", method="lra")[0]
    assert (row.patterns, row.evidence) == (None, "variants")
    assert row.similarity == pytest.approx(
        similarity(space, "carpenter:wood", "potter:clay", "patterns"), abs=1e-5
    )


def test_paraphrases_and_sentences(space):
    found = space.paraphrases("X causes Y", 50)
    assert set(found["pattern"][:2]) == {"X leads to Y", "Y due to X"}
    assert {row.pattern for row in found if row.shared_pairs == 8} >= {"X leads to Y", "Y due to X"}
    assert len(found) == 2
    for row in found:
        x, y = row.pair.split(":")
        assert row.pattern.replace("X", x).replace("Y", y).split()[0] in row.sentence.lower()
        assert row.pattern[2:-2] in row.sentence
    same, reverse = (
        space.pattern_similarity("causes", other)[0] for other in ("Y is due to X", "X is due to Y")
    )
    assert (same.shared_pairs, reverse.shared_pairs) == (8, 0)
    assert same.similarity > reverse.similarity
    row = space.sentence_similarity("The virus causes fever.", "Fever is due to virus.")[0]
    assert (row.pair, row.second, row.similarity) == ("virus:fever", "Y is due to X", same.similarity)
    row = space.sentence_similarity("The red fox lives in the den", "A den shelters the red fox")[0]
    assert (row.pair, row.first, row.second) == ("red fox:den", "X lives in the Y", "Y shelters the X")
    assert space.pattern_similarity("X causes Y", "X nest hive Y")[0].evidence == "words"


def test_the_same_words_do_not_make_a_pattern_like_its_converse(space):
    row = space.pattern_similarity("X causes Y", "Y causes X")[0]
    assert row.words is None
    assert row.similarity < 0.1


def test_an_underscore_joins_the_words_of_a_member(space):
    assert similarity(space, "wild_bee:hive", "fox:den") == similarity(space, "wild bee:hive", "fox:den")


@pytest.mark.filterwarnings("ignore:Dimensions were capped")
@pytest.mark.parametrize("template", ["The {} {} the {}.", "{} {} {}"])
def test_the_defaults_answer_from_one_sentence_a_pair(pairs, template):
    text = [template.format(a, verb, b) for verb in pairs for a, b in (p.split(":") for p in pairs[verb])]
    space = semspace.build(text, model="relations")
    assert space.settings["min_count"] == 1
    for first, *others in pairs.values():
        assert {f"{row.a}:{row.b}" for row in space.nearest_pairs(first, len(others))} == set(others)
    assert space.complete("bee:hive", "fox", 1)[0].word == "den"


@pytest.mark.filterwarnings("ignore:Dimensions were capped")
def test_the_same_wording_outweighs_a_shared_word():
    people, things, verbs = ["ann", "bob", "eve", "gus"], ["hat", "cup", "pen", "map"], ["buys", "hides"]
    text = [f"{a} {verbs[(i + j) % 2]} the {b}." for i, a in enumerate(people) for j, b in enumerate(things)]
    space = semspace.build(text, model="relations")
    assert space.choose("ann:hat", ["ann:cup", "bob:cup", "bob:hat"])[0][:2] == ("bob", "cup")


def test_forms_of_a_word_count_as_one(sentences):
    plural = [sentence.replace("mason", "masons") for sentence in sentences if "mason" in sentence]
    space = semspace.build(sentences + plural, model="relations", dims=12)
    assert similarity(space, "mason:stone", "masons:stone", "patterns") == pytest.approx(1, abs=1e-5)
    counts = {row.pattern: row.count for row in space.support("mason:stone")}
    assert counts["X works with Y"] == 2 * sentences.count("The mason works with stone.")


def test_an_unknown_word_in_a_sentence_is_named(space):
    with pytest.warns(SemspaceWarning, match="zzz"):
        assert space.sentence_similarity("virus causes fever", "virus zzz fever")[0].similarity is None


def test_the_table_that_relate_takes_builds_a_space_of_its_pairs(sentences):
    table = {"a": ["mason", "bee"], "b": ["stone", "hive"], "c": ["potter", "fox"], "d": ["clay", "den"]}
    space = semspace.build(sentences, model="relations", dims=8, pairs=table)
    assert min(space.relate_pairs(table, method="patterns")["similarity"]) > 0.9


def test_a_space_of_given_triples(tmp_path):
    gifts, trips = ["ann:bob:book", "cat:dan:cup", "eve:fay:hat"], ["gus:rome:oslo", "hal:lima:bern"]
    text = ["{} gave {} a {}.".format(*each.split(":")) for each in gifts]
    text += ["{} left {} for {}.".format(*each.split(":")) for each in trips]
    space = semspace.build(text * 5, model="relations", dims=4, pairs=gifts[:2] + trips)
    assert similarity(space, gifts[2], gifts[0], "patterns") == pytest.approx(1, abs=1e-4)
    assert similarity(space, gifts[2], trips[0], "patterns") < 0.5
    assert space.complete(gifts[0], "eve:fay", 1, method="patterns")[0].word == "hat"
    with pytest.raises(SemspaceError, match="write them as A:B:C"):
        space.relate("ann:bob", "cat:dan")


def test_the_command_line_builds_from_given_pairs_and_answers_others(sentences, cli, tmp_path):
    (corpus := tmp_path / "c.txt").write_text("\n\n".join(sentences))
    (listed := tmp_path / "pairs.csv").write_text("a,b\nmason,stone\nbee,hive\nvirus,fever\nzzz,den\n")
    path = tmp_path / "s"
    built = cli("build", corpus, "-o", path, "--model", "relations", "--dims", 8, "--pairs", listed)
    assert "zzz:den" in built.err
    [row] = cli("relate", path, "fox:den", "::", "pig:sty", "--method", "patterns", "--json").rows
    assert row["similarity"] > 0.9
    assert cli("relate", "choose", path, "fox:den", "rain:flood", "pig:sty", "--json").rows[0]["a"] == "pig"
    assert cli("relate", "rank", path, listed, "fox:den", "--json").rows[0]["a"] == "bee"
    assert cli("neighbors", path, "fox", "--json").rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["SPACE", "mason:stone"], "give two pairs"),
        (["SPACE", "mason", "stone"], "write them as mason:stone"),
        (["SPACE", "mason:stone", "bee:?"], "relate complete SPACE mason:stone bee"),
        (["LSA", "ship:sail", "piano:tune"], "build a space with --model relations"),
        (["SPACE", "bee:hive", "fox:den", "--thesaurus", "t.txt"], "add --method lra"),
        (["nearest", "SPACE", "jeweller:gold", "--method", "patterns"], "no evidence about jeweller:gold"),
        (["paraphrase", "SPACE", "X causes"], "write X and Y once"),
        (["paraphrase", "SPACE", "X causez Y"], "close spellings: causes"),
        (["sentences", "SPACE", "bee hive", "fox den"], "--pair A:B"),
    ],
)
def test_bad_questions_get_one_line(space, lsa, cli, arguments, message):
    paths = {"SPACE": space.path, "LSA": lsa.path}
    assert message in cli("relate", *(paths.get(each, each) for each in arguments)).error
