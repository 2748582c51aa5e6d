"""The commands on Spanish text, which nothing was tuned on, at one size and at ten times that size.

Builds stand beside scikit-learn's LSA on the same files. For the other commands the baseline is their own
time on the smaller input: ten times the input should take at most ten times as long.
"""

import json
import shutil
import sys
from itertools import cycle, islice

import numpy as np
from harness import DATA, WORK, command, corpus, peer, report

import semspace

FOLDER = WORK / "shapes"
PAIR = ["ciudad", "pueblo"]


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_texts(path, texts):
    records = ({"id": f"{path.stem}{n}", "year": 1900 + n % 2, "text": text} for n, text in enumerate(texts))
    return write_lines(path, (json.dumps(record, ensure_ascii=False) for record in records))


def inputs(scale):
    """A tenth of the corpus (scale 1) or all of it (scale 10), in several shapes."""
    (folder := FOLDER / str(scale)).mkdir(parents=True)
    source = semspace.tokenise(corpus("spanish-wikiextractor.txt"))
    paragraphs = [source.passage_text(passage) for passage in range(source.passages * scale // 10)]
    words = " ".join(paragraphs).split()

    def chunks(size):
        return [" ".join(words[at : at + size]) for at in range(0, len(words), size)]

    (folder / "files").mkdir()
    for number, text in enumerate(chunks(64)):
        write_lines(folder / "files" / f"{number}.txt", [text])
    stimuli = np.random.default_rng(0).choice(source.words.names[100:3000], (1000 * scale, 4))
    header = ",".join(["a", "b", "c", "d", *(f"x{number}" for number in range(200))])
    write_lines(folder / "wide.csv", [header, *(",".join([*row, *"1" * 200]) for row in stimuli)])
    write_lines(folder / "queries.txt", islice(cycle(chunks(6)), 100 * scale))
    write_texts(folder / "essays.jsonl", paragraphs[: 200 * scale])
    write_texts(folder / "paragraphs.jsonl", paragraphs)
    write_texts(folder / "short.jsonl", chunks(8))
    write_texts(folder / "long.jsonl", chunks(20_000))
    return folder


def builds(folders):
    for shape in ("paragraphs.jsonl", "short.jsonl", "long.jsonl", "files"):
        for folder in folders:
            ours = command("build", folder / shape, "-o", folder / f"{shape}.space").seconds
            theirs = peer("sklearn_lsa.py", folder / shape, folder / "peer").seconds
            what, detail = f"build {shape}, scale {folder.name}", f"{ours:.2f} s against {theirs:.2f} s"
            report(f"{what}: times faster than scikit-learn", theirs / ours, at_least=2, detail=detail)


def commands(folder):
    lsa, words, search, relations = (folder / model for model in ("lsa", "words", "search", "relations"))
    out = ["-o", folder / "out.csv"]
    for space in (lsa, words, search, relations):
        yield (
            f"build {space.name}",
            ["build", folder / "paragraphs.jsonl", "-o", space, "--model", space.name],
        )
    yield "build --dims auto", ["build", folder / "paragraphs.jsonl", "-o", folder / "auto", "--dims", "auto"]
    yield "info", ["info", lsa, "--methods"]
    yield "neighbors", ["neighbors", lsa, PAIR[0]]
    yield "similarity", ["similarity", lsa, "una gran ciudad", "el pueblo"]
    yield "analogy", ["analogy", words, "hombre", "rey", "mujer"]
    yield "clusters", ["clusters", words, "-k", 20, *out]
    yield "pairs", ["pairs", words, *out]
    yield "export", ["export", words, folder / "vectors.txt"]
    yield "import", ["import", folder / "vectors.txt", "-o", folder / "imported"]
    yield "evaluate", ["evaluate", words, DATA / "words" / "spanish-wordsim353.csv"]
    yield "sweep", ["sweep", lsa, DATA / "words" / "spanish-wordsim353.csv"]
    yield "search (lsa)", ["search", lsa, "--queries", folder / "queries.txt", *out]
    yield "search", ["search", search, "--queries", folder / "queries.txt", *out]
    yield "add", ["add", search, folder / "essays.jsonl"]
    yield "remove", ["remove", search, "paragraphs5"]
    yield "relate", ["relate", relations, "--pairs", folder / "wide.csv", *out]
    yield "score", ["score", words, folder / "wide.csv", "--a", "a", "--b", "b", *out]
    yield "select", ["select", words, "a", "--sheet", folder / "wide.csv", "--low", 0.2, "-n", 1, *out]
    yield "coherence", ["coherence", lsa, folder / "essays.jsonl", *out]
    yield "concordance", ["concordance", lsa, PAIR[0]]
    yield "explain", ["explain", lsa, *PAIR]
    yield "interval", ["interval", lsa, *PAIR]
    yield "change", ["change", lsa, "--by", "year"]
    yield "axis", ["axis", lsa, "--low", "guerra", "--high", "paz", "--documents"]


def questions(folders):
    for (name, small), (_, large) in zip(*map(commands, folders), strict=True):
        if name not in ("add", "remove"):
            command(*small)  # compiles its kernels
        seconds = [command(*arguments).seconds for arguments in (small, large)]
        detail = "{:.2f} s, then {:.2f} s".format(*seconds)
        report(
            f"{name}: times as long on ten times the input",
            seconds[1] / seconds[0],
            at_most=10,
            detail=detail,
        )


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    made = [inputs(1), inputs(10)]
    for part in sys.argv[1:] or ["builds", "questions"]:
        globals()[part](made)
    shutil.rmtree(FOLDER)
