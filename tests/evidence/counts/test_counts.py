import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import semspace
from semspace import SemspaceError, collocates, concordance, frequency, keywords
from semspace.evidence.counts.ranks import rank_p_value
from semspace.evidence.counts.rates import Contrast, Moments, rate_interval
from semspace.plots.counts import collocates_plot, frequency_plot, keywords_plot
from semspace.plots.figure import svg


@pytest.fixture(scope="module")
def letters():
    """Six authors. Late letters all have "train", one has "zebra" 300 times, and Ann's have "alas"."""
    rng, rows = np.random.default_rng(0), []
    for number in range(120):
        author, is_late = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"][number // 20], number >= 60
        words = [f"w{word}" for word in rng.integers(60, size=80)]
        words += ["strong tea"] * 2 + ["train"] * is_late + ["alas"] * 3 * (author == "Ann")
        words += ["zebra"] * 300 * (number == 100)
        era, year = ("late", 1900 + number) if is_late else ("early", 1700 + number)
        rows.append({"author": author, "era": era, "year": year, "text": " ".join(rng.permutation(words))})
    return semspace.build(rows, dims=5)


def test_counts_rates_and_dispersion_by_hand():
    texts = ["US army us", "a b c d e f us", "civil war", "x y z civil wars z z z"]
    space = semspace.build(texts, dims=2)
    us, war, absent = frequency(space, ["us", "civil war*", "nothing"])
    assert (us.count, us.per_million, us.documents, us.all_documents, us.tokens) == (3, 150_000, 2, 4, 20)
    assert us.dispersion == pytest.approx(1 - (abs(2 / 3 - 0.15) + abs(1 / 3 - 0.35) + 0.1 + 0.4) / 2)
    assert (war.count, absent.count, absent.low, absent.dispersion) == (2, 0, 0, None)
    assert frequency(space, "US", match_case=True)["count"] == [1]
    assert frequency(space, "us", where="id=2")["count"] == [1]
    with pytest.raises(semspace.UnknownWordError):
        frequency(space, "nothing")


def test_a_period_without_text_is_missing_and_one_without_the_word_is_zero(letters):
    with pytest.warns(match="no document is in the period"):
        table = frequency(letters, "train", by="year", periods=[1800, 1900])
    assert table["period"] == ["1700–1759", "from 1800", "1960–2019"]
    assert table["count"] == [0, None, 60]
    assert table[0].high > 0 and table[1].per_million is table[1].high is None
    assert table.extras["tests"][0].p_value < 1e-9
    assert "no text" in svg(frequency_plot(table))


def test_an_interval_that_runs_off_the_plot_ends_in_an_arrow():
    rates = {"per_million": [10.0, 20.0], "low": [5.0, 1.0], "high": [15.0, 900.0]}
    table = semspace.Table({"word": ["tea"] * 2, "period": ["1700", "1800"]} | rates, by="year", ordered=True)
    axes = frequency_plot(table).axes[0]
    assert axes.collections[-1].get_offsets().tolist() == [[1, axes.get_ylim()[1]]]


def test_a_single_document_has_a_count_but_no_interval(letters):
    table = frequency(letters, "tea", by="year", groups=["1700", "2000"])
    assert [(row.count, row.low) for row in table] == [(2, None)] * 2
    assert "too few" in table.extras["notes"][0] and table.extras["tests"][0].p_value is None


def test_words_that_do_not_burst_get_the_exact_intervals():
    counts, sizes = (np.arange(5000) < 30).astype(float), np.ones(5000)
    exact = stats.gamma.ppf([0.025, 0.975], [30, 31]) / 5000
    assert rate_interval(counts, sizes, 0) == pytest.approx(exact, rel=0.005)
    contrast, test = Contrast(np.array([30.0]), np.array([20.0]), np.ones(1), 0.25), stats.binomtest(30, 50)
    assert contrast.p_values() == pytest.approx(stats.binom.sf(29, 50, 0.25))
    assert contrast.keyness() == pytest.approx(stats.power_divergence([30, 20], [12.5, 37.5], lambda_=0)[0])
    shares, ratios = np.array([0.6, *test.proportion_ci()]), contrast.log_ratios()
    assert np.concatenate(list(ratios.values())) == pytest.approx(np.log2(3 * shares / (1 - shares)))


@pytest.mark.parametrize("own, length", [(100, 1), (10, 1), (10, 8), (190, 8)])
def test_error_rates_for_bursty_words(own, length):
    """Each document has a rate of its own for each word, and those of the first group may be longer."""
    rng, words = np.random.default_rng(0), 1500
    sizes = np.round(rng.lognormal(7, 0.6, 200) * np.where(np.arange(200) < own, length, 1))
    rates = np.geomspace(1e-4, 1e-2, words)
    counts = rng.poisson(sizes[:, None] * rates * rng.gamma(0.5, 2, (200, words)))

    def moments(part):
        units, found = np.nonzero(counts[part])
        return Moments.of(found, counts[part][units, found], units, sizes[part], words)

    contrast = Contrast.of(moments(slice(own)), moments(slice(own, None)))
    assert np.mean(contrast.p_values() <= 0.05) <= 0.055
    assert (
        np.mean(Contrast(contrast.own, contrast.rest, np.ones(words), contrast.share).p_values() <= 0.05)
        > 0.15
    )
    low, high = np.transpose([rate_interval(column, sizes[:own], 0) for column in counts[:own].T])
    assert np.mean((low <= rates) & (rates <= high)) >= 0.93


def test_one_documents_pet_word_is_no_key_word(letters):
    table = keywords(letters, by="era", groups=["late"], n=70)
    train, rows = table[0], {row.word: row for row in table}
    assert (train.word, train.count, train.documents, train.rest_per_million) == ("train", 60, 60, 0)
    assert 0 < train.low < train.log_ratio and train.high is None and train.q_value < 1e-6
    assert rows["zebra"].q_value > 0.5 and rows["zebra"].dispersion < 0.1 < 0.9 < train.dispersion
    assert set(table["period"]) == {"late"} and "train (60)" in svg(keywords_plot(table))


def test_one_authors_pet_word_is_none_when_authors_are_the_units(letters):
    assert keywords(letters, by="era")[0].word == "alas"
    table = keywords(letters, by="era", cluster="author")
    assert all(row.q_value > 0.5 for row in table if row.word == "alas")
    assert "same author" in table.extras["methods"]
    assert frequency(letters, "alas", by="era").extras["tests"][0].p_value < 0.001
    about = frequency(letters, "alas", by="era", cluster="author").extras
    assert about["tests"][0].p_value > 0.5 and "one author has most uses" in about["notes"][0]


def test_groups_and_filters_choose_the_rest(letters):
    pair = keywords(letters, by="author", groups=["Ann", "Di"], n=1)
    assert list(zip(pair["period"], pair["word"], strict=True)) == [("Ann", "alas"), ("Di", "train")]
    assert keywords(letters, by="author", groups=["Di"], where="era=late").extras["discoveries"] == 0
    with pytest.raises(SemspaceError, match="two groups"):
        keywords(letters, by="era", where="era=late")


def test_shuffled_groups_and_scattered_words_give_no_discoveries(letters, monkeypatch):
    rng, found = np.random.default_rng(0), 0
    for _ in range(40):
        monkeypatch.setitem(letters.corpus.metadata, "coin", rng.choice(["a", "b", "c"], 120).tolist())
        found += keywords(letters, by="coin").extras["discoveries"] > 0
    assert found <= 2
    assert sum(collocates(letters, f"w{word}").extras["discoveries"] > 0 for word in range(40)) <= 2


@pytest.mark.parametrize("word, window", [("w1", 3), ("strong tea", 2), ("w1|w2|strong tea", 6)])
def test_collocates_match_a_plain_count_and_the_concordance(letters, word, window):
    phrases, expected = [each.split() for each in word.split("|")], Counter()
    for document in range(60, 120):
        words, near, own = letters.corpus.document_text(document).split(), set(), set()
        for at, phrase in ((at, phrase) for at in range(len(words)) for phrase in phrases):
            if words[at : at + len(phrase)] == phrase:
                own.update(range(at, at + len(phrase)))
                near.update(range(max(at - window, 0), min(at + len(phrase) + window, len(words))))
        expected.update(words[at] for at in near - own)
    table = collocates(letters, word, window=window, where="era=late", n=8)
    assert len(table) == 8
    for row in table:
        assert row.count == expected[row.word]
        assert row.frequency == frequency(letters, row.word, where="era=late")[0].count
        assert row.log_dice == pytest.approx(
            14 + math.log2(2 * row.count / (table.extras["occurrences"] + row.frequency))
        )
        uses = concordance(letters, word, near=row.word, window=window, where="era=late").extras
        assert (uses["occurrences"], uses["documents"]) == (row.uses, row.documents)
    by_era = collocates(letters, word, window=window, by="era", n=8)
    assert {row.word: row.count for row in by_era if row.period == "late"}.items() <= expected.items()


def test_a_true_partner_leads_and_a_group_without_the_word_is_named(letters):
    table = collocates(letters, "tea", by="era", n=1)
    assert table["word"] == ["strong"] * 2 and max(table["q_value"]) < 1e-9
    assert "strong (60)" in svg(collocates_plot(table))
    assert "does not occur in early" in collocates(letters, "train", by="era").extras["notes"][0]
    with pytest.raises(SemspaceError, match="cover all the text"):
        collocates(letters, "tea", window=1000)


def test_odd_groups_do_not_stop_the_others():
    rows = [("", "a", None), ("ship", "b", None), *[("red ship sails far away", "c", "Ann")] * 8]
    space = semspace.build([dict(zip(("text", "set", "author"), row, strict=True)) for row in rows], dims=1)
    assert set(collocates(space, "ship", by="set", window=1)["period"]) == {"c"}
    assert min(keywords(space, by="set", groups=["c"], min_count=1, n=1)["log_ratio"]) > 0
    with pytest.warns(semspace.SemspaceWarning, match="'author' has no value in 2 documents"):
        assert frequency(space, "ship", by="set", cluster="author")["count"] == [None, 1, 8]


def test_a_concordance_sorts_all_its_uses():
    texts = ["b Zoo war a b", "war éclat", "a zoo war a a", "x Ant, war face", "the war\n\nand"]
    space = semspace.build(texts, dims=2)
    assert concordance(space, "war", sort="left")["id"] == ["2", "4", "5", "3", "1"]
    assert concordance(space, "war", sort="right")["id"] == ["5", "3", "1", "2", "4"]
    assert concordance(space, "war", sort="right", start=1, n=2)["id"] == ["3", "1"]
    assert concordance(space, "zoo war", sort="right")["id"] == ["3", "1"]
    assert not len(concordance(space, "war", sort="left", near="x", window=1))


def test_every_space_with_text_counts_alike(any_space, lsa):
    if not any_space.has_corpus:
        with pytest.raises(SemspaceError, match="no documents"):
            frequency(any_space, "ship")
        return
    assert frequency(any_space, "ship", by="year").rows == frequency(lsa, "ship", by="year").rows
    assert keywords(any_space, by="topic", n=3).rows[0]["word"] == keywords(lsa, by="topic", n=3)[0].word
    assert collocates(any_space, "ship").extras["discoveries"] >= 5


@pytest.mark.parametrize(
    "arguments, answer",
    [
        ("frequency", "name a word"),
        ("frequency ship --periods 3", "--periods has no effect"),
        ("frequency ship --cluster nobody", "no metadata column"),
        ("keywords --by topic --cluster topic", "--cluster cannot be"),
        ("collocates ship --window 0", "--window must be"),
        ("collocates Ship --match-case", "does not occur"),
        ("keywords --by topic --min-count 9999", "lower --min-count"),
        ("concordance ship --window 2", "--window has no effect"),
    ],
)
def test_refusals(cli, lsa, arguments, answer):
    name, *rest = arguments.split()
    assert answer in cli(name, lsa.path, *rest).error


@pytest.mark.parametrize("arguments", ["frequency ship sail", "collocates ship", "keywords --by topic"])
def test_the_shell_gives_rows_methods_and_a_plot(cli, lsa, tmp_path, arguments):
    name, *rest = arguments.split()
    result = cli(name, lsa.path, *rest, "--json", "--plot", tmp_path / "a.svg").json
    assert "240 documents" in result["methods"]
    assert result["rows"][0]["word"] in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_ranks_find_a_difference_that_a_burst_hides_and_none_in_length_alone():
    rng, groups = np.random.default_rng(0), np.arange(200) % 4
    sizes = np.round(rng.lognormal(7, 0.6, 200) * (1 + groups))
    alike = rng.poisson(sizes * 3e-4 * rng.gamma(0.5, 2, (400, 200)))
    assert np.mean([rank_p_value(counts, sizes, groups) <= 0.05 for counts in alike]) < 0.08
    differing = rng.poisson(sizes * np.where(groups % 2, 2e-3, 1e-4))
    differing[0] = 1000
    assert rank_p_value(differing, sizes, groups) < 1e-6
    assert np.isnan(rank_p_value(np.arange(200) < 3, sizes, groups))
