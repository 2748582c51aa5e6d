"""The page of a PDF on which a piece of text stands.

A form feed ends each page in a document's text, and its metadata names the page on which it starts. Both are
saved with the corpus, and both stay true when other documents are added or removed.
"""

PAGE_END = "\f"
FIRST_PAGE = "first_page"
