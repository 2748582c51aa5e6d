"""Reading corpora and sheets, exchanging vectors and scoring tests, each beside the usual way to do it.

With --corpora, only the first.
"""

import json
import re
import shutil
import sys
import tarfile
import tempfile
import warnings
from collections import deque
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pypdfium2
from gensim.models import KeyedVectors
from harness import DATA, corpus, fastest, report, skipgram
from lxml import etree, html
from sklearn.datasets import load_files

import semspace
from semspace._runtime.workers import cores
from semspace.read.documents import Reader
from semspace.read.sheets import read_sheet


def compare(what, ours, theirs, at_least=None):
    mine, other = fastest(ours, 2), fastest(theirs, 2)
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
        at_least=2,
    )
    text = corpus("wikipedia-5m.txt")
    compare(
        "read wikipedia-5m.txt, x read_text",
        lambda: deque(Reader(text), 0),
        lambda: text.read_text(encoding="utf-8"),
    )
    archive = DATA / "corpora" / "un-speeches.tar.xz"

    def with_tarfile():
        with tarfile.open(archive, "r|xz") as members:
            deque((members.extractfile(member).read() for member in members if member.isfile()), 0)

    compare("read un-speeches.tar.xz, x tarfile", lambda: deque(Reader(archive), 0), with_tarfile)


def bare_pdf(path):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


def bare_word(path):
    with ZipFile(path) as package:
        return "".join(etree.fromstring(package.read("word/document.xml")).itertext())


def bare_epub(path):
    with ZipFile(path) as book:
        return [
            html.fromstring(book.read(name)).text_content()
            for name in book.namelist()
            if name.endswith("html")
        ]


def bare_xml(path):
    return "".join(etree.parse(path).getroot().itertext())


def documents(work):
    """Copies of real files. The bare library gives all their text as it comes, in one process."""
    kinds = {
        "PDF": (
            bare_pdf,
            {"GeoTopo-komprimiert.pdf": 16, "multicolumn.pdf": 250, "pdflatex-4-pages.pdf": 250},
        ),
        "DOCX": (bare_word, {"nexis.docx": 500}),
        "EPUB": (bare_epub, {"moby-dick.epub": 80}),
        "TEI": (bare_xml, {"novel-tei.xml": 800, "play-tei.xml": 800}),
    }
    for kind, (bare, counts) in kinds.items():
        (folder := work / kind).mkdir()
        for name, count in counts.items():
            for number in range(count):
                shutil.copyfile(DATA / "documents" / name, folder / f"{number}-{name}")
        ours = fastest(lambda folder=folder: deque(Reader(folder), 0), 1)
        theirs = fastest(lambda folder=folder, bare=bare: deque(map(bare, folder.iterdir()), 0), 1)
        detail = f"{ours:.2f} s against {theirs:.2f} s / {cores()} cores"
        report(
            f"extract {kind}, over the bare library's time per core",
            ours * cores() / theirs,
            at_most=1.2,
            detail=detail,
        )
        shutil.rmtree(folder)


def sheets(work):
    rows = pd.read_csv(DATA / "people" / "priming-unrelated.csv").sample(
        100_000, replace=True, random_state=0
    )
    rows.to_csv(path := work / "sheet.csv", index=False)
    frame, table = pd.read_csv(path, dtype=str, na_filter=False), read_sheet(path).table()
    numbers = rows.select_dtypes("number")
    rows[numbers.columns] = numbers + np.random.default_rng(0).random(numbers.shape)
    rows.to_csv(distinct := work / "distinct.csv", index=False)
    sentences = re.split(r"(?<=\.)\s+", corpus("wikipedia-5m.txt").read_text(encoding="utf-8"))[:100_000]
    pd.DataFrame({"text": sentences}).to_csv(quoted := work / "quoted.csv", index_label="id")
    for what, file in {
        "read 100,000 rows of CSV": path,
        "the same with no number twice": distinct,
        "read 100,000 sentences, quoted where they need it": quoted,
    }.items():
        theirs = partial(pd.read_csv, file, dtype=str, na_filter=False)
        compare(f"{what}, x pandas", partial(read_sheet, file), theirs, at_least=1)
    ours, theirs = work / "ours.csv", work / "theirs.csv"
    compare(
        "write the first, x pandas", lambda: table.save(ours), lambda: frame.to_csv(theirs, index=False), 1
    )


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
    with tempfile.TemporaryDirectory() as folder:
        corpora(Path(folder))
        documents(Path(folder))
        if "--corpora" in sys.argv:
            sys.exit()
        keyed = skipgram("wikipedia-5m.txt")[0]
        imported = semspace.import_vectors(keyed)
        sheets(Path(folder))
        vectors(Path(folder), keyed, imported)
        analogies(Path(folder), keyed, imported)
