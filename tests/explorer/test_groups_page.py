"""The views of periods and groups, and the map of documents, in Chromium."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import semspace

from .browsing import accessible, column, download, rows_of, settled, visit

WEAT = "association?low=ship&high=piano&words=violin&words=choir&against=deck&against=storm"
VIEWS = {
    "change?by=topic&groups=music&groups=sailing&n=5": "In sailing, and hardly in music",
    "groups?compare=contexts&by=topic&control=year&word=the": "Held fixed: year",
    "axis?low=doctor&high=ship&place=groups&by=year": "Positions",
    f"{WEAT}&by=year": "The verdict in 3 periods",
}


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(option)


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".scroll").evaluate_all(
        "all => all.every((box) => box.scrollWidth <= box.clientWidth)"
    )
    accessible(page)


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    return page


def test_views_open_from_their_addresses_and_fit_a_phone(phone, explorer):
    for address, text in VIEWS.items():
        visit(phone, f"{explorer.url}#{address}")
        settled(phone, text)
        fits(phone)


def test_periods_and_groups_are_chosen_from_those_that_exist(phone, explorer, lsa):
    phone.goto(f"{explorer.url}#change?where=topic=medicine&word=nurse")
    phone.get_by_label("Word or phrase").fill("doctor")
    expect(phone.get_by_label("Fewest uses")).to_be_hidden()
    choose(phone, "Divide by", "year")
    choose(phone, "Periods", "3 periods")
    names = semspace.change(lsa, "year", "doctor", periods="3 bins")["period"]
    expect(phone.get_by_role("combobox", name="Only these groups")).to_contain_text("1950 (20 documents)")
    for name in names[::2]:
        choose(phone, "Only these groups", name)
        phone.get_by_label("Add to “Only these groups”").click()
    phone.get_by_role("button", name="Show", exact=True).click()
    settled(phone, "Did it change?")
    assert column(phone, 1) == names[::2]
    fits(phone)
    phone.get_by_text("Methods and command").click()
    expect(phone.locator("pre")).to_contain_text("doctor --by year --periods '3 bins' --groups")


def test_a_key_words_count_opens_its_uses(phone, explorer, lsa):
    phone.goto(f"{explorer.url}#groups?by=year&groups=1950&n=3")
    settled(phone, "Key words by year")
    words = semspace.keywords(lsa, by="year", groups=["1950"], n=3)
    assert column(phone, 1) == words["word"]
    fits(phone)
    phone.locator("td:nth-child(2) a").first.click()
    settled(phone, f"{words[0].count} uses in {words[0].documents} documents")


def test_a_phrase_is_one_seed(phone, explorer, lsa):
    phone.goto(f"{explorer.url}#axis")
    phone.get_by_role("combobox", name="From").fill("ship deck, sail")
    phone.get_by_role("combobox", name="To", exact=True).fill("piano")
    phone.keyboard.press("Enter")
    settled(phone, "nearer to “ship deck, sail”")
    assert column(phone, 1) == semspace.axis(lsa, ["ship deck", "sail"], "piano")["word"][::-1]
    assert "deck" not in column(phone, 1)
    fits(phone)


def test_documents_are_scored_by_the_ticked_words(phone, explorer, lsa):
    phone.goto(f"{explorer.url}#dictionary?high=ship&low=piano&grow=2")
    grown = semspace.axis(lsa, "piano", "ship", grow=2)
    struck = grown[1].word
    phone.get_by_role("checkbox", name=struck, exact=True).uncheck()
    phone.get_by_role("button", name="Score all documents").click()
    settled(phone, "240 documents scored")
    fits(phone)
    kept = [row for row in grown if row.word != struck]
    assert [row["word"] for row in rows_of(download(phone, "CSV"))] == [row.word for row in kept]
    poles = {pole: [row.word for row in kept if row.pole == pole] for pole in ("low", "high")}
    highest = semspace.axis(lsa, **poles, documents=True, n=1)[-1]
    expect(phone.locator("table").nth(2).locator("tbody tr").first).to_contain_text(f"{highest.position:.4f}")
    expect(phone.locator(".provenance").first).to_contain_text(f"struck out: {struck}.")
    assert phone.url.endswith(f"drop={struck}&score=1")


def test_the_verdict_is_the_test_that_holds_its_level(phone, explorer, lsa):
    phone.goto(f"{explorer.url}#{WEAT}")
    settled(phone, "does not show that either list")
    found = semspace.axis(lsa, "ship", "piano", ["violin", "choir"], against=["deck", "storm"]).extras
    expect(phone.locator(".figures dd").first).to_have_text(f"{found['p_value']:.3f}")
    expect(phone.get_by_role("group", name="Only where")).to_be_hidden()
    fits(phone)


def test_a_point_of_the_map_opens_its_document(phone, explorer, lsa, records):
    phone.goto(f"{explorer.url}#map?{urlencode({'k': 4, 'by': 'year'})}")
    settled(phone, "240 documents in 4 clusters")
    found = semspace.clusters(lsa, 4, documents=True, by="year")
    expect(phone.locator(".legend").first.locator("li")).to_have_text(found.extras["groups"])
    choose(phone, "Colours", "cluster")
    expect(phone.locator(".legend")).to_contain_text(found[0].name)
    phone.get_by_label("documents of cluster 2").click()
    expect(phone.locator("table").first.locator("a").first).to_have_text(found.extras["clusters"][1].typical)
    fits(phone)
    point = phone.locator(".map a").last
    document = point.locator("title").text_content().split(" · ")[0]
    point.locator("circle").click()
    settled(phone, next(row["text"] for row in records if row["id"] == document)[:30])


def test_a_key_word_of_one_group_opens_its_contexts_in_all(phone, explorer):
    phone.goto(f"{explorer.url}#groups?by=year&groups=1950&n=3")
    settled(phone, "Key words by year")
    phone.locator("td:nth-child(1) a").first.click()
    settled(phone, "Did it change?")


def test_a_column_of_many_groups(page, tmp_path, monkeypatch):
    monkeypatch.setattr("semspace.plots.parts.MOST_ROWS", 9)
    rows = [
        {"text": f"the ship {word} the port {word}", "author": f"writer {30 - number // 3}"}
        for number, word in enumerate([*["left"] * 3, *["saw"] * 3, *["met"] * 3] * 9)
    ]
    space = semspace.build(rows, dims=2, output=tmp_path / "many.space")
    with semspace.explore(space.path, port=0, browser=False) as running:
        page.goto(f"{running.url}#groups?by=author&n=1")
        settled(page, "Key words by author")
        groups = page.get_by_role("combobox", name="Only these groups").locator("option")
        expect(groups.nth(1)).to_have_text("writer 4 (3 documents)")
        expect(page.locator("#results table")).to_have_count(24)
        page.get_by_role("button", name="Show all 27").click()
        expect(page.locator("#results table")).to_have_count(27)
        visit(page, f"{running.url}#word?word=ship&by=author")
        expect(page.locator("figure")).to_contain_text("The plot shows the first 9 of 27 rows.")
