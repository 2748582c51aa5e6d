"""Signs that a query is pasted text, whose dashes, quotes and capitals are not meant as operators."""

import re
from collections.abc import Container
from itertools import pairwise

from .syntax import OPERATORS, QUOTED, Token

PROSE = 8  # A query with more bare words than this is prose.
_CODE = re.compile(
    r"""[{}\[\]=<>;$|\\`\n]      # JSON, a shell line or a traceback
    |(?<!\S)--\w                 # --verbose
    |(?<!\S)[-+][a-zA-Z](?!\S)   # -v
    |(?<!\S)(?:[.~]{0,2}/\w|\*)  # /usr/bin, *.py, SELECT *
    |\s\.(?!\S)                  # find . -name
    |[\w"]:\s                    # KeyError: ...
    |(?<=\w)(?<!AND)(?<!OR)(?<!NOT)\("  # print("...")
    """,
    re.VERBOSE,
)


def looks_like_code(text: str) -> bool:
    """Whether it has the punctuation of a program, a command line or an error message, outside quotes."""
    return bool(_CODE.search(QUOTED.sub('""', text.strip())))


def loose_words(tokens: list[Token]) -> list[str]:
    """The words that no operator touches."""
    symbols = ["", *(token.symbol for token in tokens), ""]
    return [
        token.word
        for before, token, after in zip(symbols, tokens, symbols[2:], strict=False)
        if token.word and before not in OPERATORS and after not in ("AND", "OR")
    ]


def reads_as_a_sentence(tokens: list[Token], stop_words: Container[str]) -> bool:
    """Whether small words show that capitals or a dash belong to the text.

    So they do in "does NOT work", "SELECT a FROM b WHERE c AND d" and "docker run -it".
    """
    if any(token.sign and token.item and str(token.item) in stop_words for token in tokens):
        return True
    if not any(token.symbol in OPERATORS for token in tokens):
        return False
    if any(first.word.lower() in stop_words and second.symbol == "NOT" for first, second in pairwise(tokens)):
        return True
    return any(
        len(word) > 1 and word.isupper() and word.lower() in stop_words for word in loose_words(tokens)
    )


def contradicts_itself(tokens: list[Token]) -> bool:
    """Whether it would exclude a word that it also asks for, as "java -jar app.jar" would."""
    asked = set(re.findall(r"\w+", " ".join(token.word for token in tokens)))
    return any(token.sign == "-" and not token.field and str(token.item) in asked for token in tokens)


def closing_operators(tokens: list[Token]) -> int:
    """The place from which every token has a sign or a field, as in a long question followed by -word."""
    place = len(tokens)
    while place and tokens[place - 1].item and (tokens[place - 1].sign or tokens[place - 1].field):
        place -= 1
    return place
