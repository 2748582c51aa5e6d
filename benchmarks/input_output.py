"""Reading corpora and sheets, exchanging vectors and scoring tests, each beside the usual way to do it."""

import json
import tempfile
import warnings
from collections import deque
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from harness import DATA, corpus, fastest, report, skipgram
from sklearn.datasets import load_files

import semspace
from semspace.read.documents import Reader
from semspace.read.sheets import read_sheet


def compare(what, ours, theirs, at_least=None):
    mine, other = fastest(ours, 2), fastest(theirs, 1)
    report(what, other / mine, at_least=at_least, detail=f"{mine:.2f} s against {other:.2f} s")


def corpora(work):
    folder = corpus("wikipedia-40m")

    def with_json():
        for path in sorted(folder.iterdir()):
            with path.open(encoding="utf-8") as lines:
                deque((json.loads(line)["text"].encode() for line in lines), 0)

    compare("read wikipedia-40m, x json.loads", lambda: deque(Reader(folder), 0), with_json)
    (small := work / "small" / "all").mkdir(parents=True)
    paragraphs = corpus("wikipedia-5m.txt").read_bytes().splitlines()
    for number in range(50_000):
        (small / f"{number}.txt").write_bytes(paragraphs[number % len(paragraphs)])
    compare(
        "read 50,000 files, x scikit-learn's load_files",
        lambda: deque(Reader(small), 0),
        lambda: load_files(small.parent, encoding="utf-8"),
    )


def sheets(work):
    rows = pd.read_csv(DATA / "people" / "priming-unrelated.csv").sample(
        100_000, replace=True, random_state=0
    )
    rows.to_csv(path := work / "sheet.csv", index=False)
    frame, table = pd.read_csv(path, dtype=str, na_filter=False), read_sheet(path).table()
    compare(
        "read 100,000 rows of CSV, x pandas",
        lambda: read_sheet(path),
        lambda: pd.read_csv(path, dtype=str, na_filter=False),
    )
    compare("write them, x pandas", lambda: table.save(path), lambda: frame.to_csv(path, index=False))


def vectors(work, theirs, space):
    for name, binary in (("text", False), ("binary", True)):
        path = work / ("vectors.bin" if binary else "vectors.txt")
        compare(
            f"export word2vec {name}, x gensim",
            lambda path=path: semspace.export(space, path),
            lambda path=path, binary=binary: theirs.save_word2vec_format(str(path), binary=binary),
            at_least=2,
        )
        compare(
            f"import word2vec {name}, x gensim",
            lambda path=path: semspace.import_vectors(path),
            lambda path=path, binary=binary: KeyedVectors.load_word2vec_format(path, binary=binary),
            at_least=2,
        )
        assert np.array_equal(semspace.import_vectors(path).vectors, theirs.vectors)


def analogies(work, theirs, space):
    path, scores = work / "analogies.txt", []
    path.write_text(
        ": all\n" + "".join((DATA / "words" / "google-analogies.txt").read_text().splitlines(True)[::4])
    )
    compare(
        "a quarter of the Google analogies, x gensim",
        lambda: scores.append(semspace.evaluate(space, path)[0].score),
        lambda: scores.append(theirs.evaluate_word_analogies(path, restrict_vocab=30_000)[0]),
        at_least=2,
    )
    report("difference from gensim's accuracy", abs(scores[0] - scores[-1]), at_most=0.001)


if __name__ == "__main__":
    warnings.simplefilter("ignore", semspace.SemspaceWarning)
    keyed = skipgram("wikipedia-5m.txt")[0]
    imported = semspace.import_vectors(keyed)
    with tempfile.TemporaryDirectory() as folder:
        corpora(Path(folder))
        sheets(Path(folder))
        vectors(Path(folder), keyed, imported)
        analogies(Path(folder), keyed, imported)
