"""The page of a PDF on which a piece of text stands.

A form feed ends each page in a document's text, and its metadata names the page on which it starts. Both are
saved with the corpus, and both stay true when other documents are added or removed.
"""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

PAGE_END = "\f"
FIRST_PAGE = "first_page"
_NOT_LETTERS = re.compile(r"[^\w\f]+")


def pages_before(text: str, snippet: str) -> int:
    """How many pages end in a text before a snippet of it has its first ** mark, or else before it starts."""
    if PAGE_END not in text:
        return 0
    lead, mark, _ = snippet.partition("**")
    pages = _letters(text).split(PAGE_END)
    place = max("".join(pages).find(_letters(snippet)), 0) + (len(_letters(lead)) if mark else 0)
    return min(bisect_right(list(accumulate(map(len, pages))), place), len(pages) - 1)


def _letters(text: str) -> str:
    """A snippet differs from its text in spaces and marks, and these are left out."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", text))
