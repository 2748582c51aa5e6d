from semspace.read.pagination import pages_before
from semspace.spaces.retrieval.snippets import snippet


def test_a_snippet_is_on_the_page_of_its_first_match():
    text = "A ship, a **star**.\f\n" + "The sea. " * 50 + "\f\f\nA walrus\f\nand a ship."
    pages = {
        word: pages_before(text, snippet(text, {word: 1.0}))
        for word in ("star", "sea", "walrus", "and", "no")
    }
    assert pages == {"star": 0, "sea": 1, "walrus": 3, "and": 4, "no": 0}
