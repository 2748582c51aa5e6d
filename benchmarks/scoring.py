"""Scoring 100,000 rows, against a loop over gensim's `n_similarity` with the same vectors."""

import csv
import re
import warnings

import numpy as np
from gensim.models import KeyedVectors
from harness import WORK, command, fastest, report, space

import semspace

ROWS = 100_000


def sheets(vectors):
    """Pairs among the 30,000 commonest words, and pairs of distinct stretches of 12 words of the corpus."""
    rng, corpus = np.random.default_rng(0), vectors.corpus
    words, names = np.array(vectors.words.names[:30_000], object), np.array(corpus.words.names, object)
    yield "words", {side: list(rng.choice(words, ROWS)) for side in "ab"}
    tokens = np.asarray(corpus.tokens)
    stretches = (tokens[rng.integers(len(tokens) - 12, size=(ROWS, 1)) + np.arange(12)] for _ in "ab")
    yield (
        "sentences",
        {side: [*map(" ".join, names[rows])] for side, rows in zip("ab", stretches, strict=True)},
    )


def gensim_loop(keyed, sheet):
    def known(text):
        return [word for word in re.findall(r"\w+", text.lower()) if word in keyed.key_to_index]

    pairs = zip(map(known, sheet["a"]), map(known, sheet["b"]), strict=True)
    return [keyed.n_similarity(a, b) if a and b else None for a, b in pairs]


if __name__ == "__main__":
    warnings.simplefilter("ignore", semspace.SemspaceWarning)
    vectors = space("words", "wikipedia-40m")
    keyed = KeyedVectors(vectors.dims)
    keyed.add_vectors(vectors.words.names, np.array(vectors.vectors))
    for name, sheet in sheets(vectors):
        ours = fastest(lambda sheet=sheet: semspace.score(vectors, sheet), 2)
        theirs = fastest(lambda sheet=sheet: gensim_loop(keyed, sheet), 1)
        with (WORK / "pairs.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([sheet, *zip(*sheet.values(), strict=True)])
        whole = command("score", vectors.path, WORK / "pairs.csv", "-o", WORK / "scored.csv").seconds
        detail = f"{ours:.2f} s against {theirs:.2f} s; the command, CSV to CSV, {whole:.2f} s"
        report(
            f"{ROWS:,} pairs of {name}: times faster than gensim", theirs / ours, at_least=5, detail=detail
        )
        hybrid = fastest(lambda sheet=sheet: semspace.score(vectors, sheet, measure="hybrid"), 2)
        report(f"{ROWS:,} pairs of {name}: hybrid's time over the cosine's", hybrid / ours, at_most=2)
