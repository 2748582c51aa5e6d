"""How a corpus usually spells its words, whose capitals its tokens have lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ..text.tokens import split_tokens
from .corpus import Corpus

FEW_TOKENS = 500_000  # Python counts these sooner than the compiled tokeniser loads.


def _run_counts(text: bytes, as_words: bool) -> dict[str, int]:
    from ..text.interning import intern

    whole = np.array([[0, len(text) - 1]])
    runs = intern(np.frombuffer(bytearray(text), np.uint8), whole, "cased" if as_words else "spaced")
    uses = np.bincount(runs.ids, minlength=len(runs)).tolist()
    return dict(zip(runs.words.tobytes().decode().split("\n"), uses, strict=False))


def spelling_counts(corpus: Corpus, blocks: Iterable[np.ndarray], as_words: bool = True) -> Counter[str]:
    """How often each spelling occurs in some blocks of passages. Unless `as_words`, only spaces part them."""
    counts = Counter[str]()
    for passages in filter(len, blocks):
        spans = corpus.spans[passages]
        first = spans.min()
        text = np.asarray(corpus.text[first : spans.max()]).data
        joined = b"\n".join([text[start:end] for start, end in (spans - first).tolist()]) + b"\n"
        if as_words and len(corpus.tokens) <= FEW_TOKENS:
            counts.update(joined.decode().split())
        else:
            counts.update(_run_counts(joined, as_words))
    spellings, by_count = Counter[str](), defaultdict(list)
    for run, count in counts.items():
        if not as_words or (run.isascii() and run.isalnum()):
            spellings[run] = count
        else:
            by_count[count].append(run)
    for count, runs in by_count.items():  # One call for many runs is far quicker than one for each.
        for token in split_tokens(" ".join(runs), segmented=False, casing="kept")[1::2]:
            spellings[token] += count
    return spellings


def usual_spellings(corpus: Corpus) -> dict[str, str]:
    """The commonest spelling of each word, by its lower case: Haus for haus."""
    passages = np.arange(corpus.passages)
    spellings = spelling_counts(corpus, (passages[block.passages] for block in corpus.blocks()))
    ranked = sorted(spellings, key=lambda token: (spellings[token], token))  # lower case wins a tie
    return {corpus.analyser.lower(token): token for token in ranked}
