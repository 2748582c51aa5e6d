"""Builds under a memory budget and on a cluster. Name parts to run only those: python scale.py budget"""

import json
import shutil
import sys

import numpy as np
from harness import WORK, command, corpus, fastest, report, space

import semspace

LARGE = "wikipedia-40m"
PUNCTUATION = np.array([" ", "-", ", ", ". "], object)


def tenfold():
    """Ten copies of wikipedia-40m. Each respells a new quarter of the rarer words, so that the vocabulary
    grows about threefold, as Heaps's law gives for ten times the text."""
    folder = WORK / "wikipedia-400m"
    if not (folder / "copy-9.jsonl").exists():
        folder.mkdir(exist_ok=True)
        source, rng = semspace.tokenise(corpus(LARGE)), np.random.default_rng(0)
        for copy in range(10):
            words = np.array(source.words.names, object)
            words[(rng.random(len(words)) < 0.25) & (np.arange(len(words)) > 30_000)] += f"x{copy}"
            spelled = PUNCTUATION[:, None] + words
            with (folder / f"copy-{copy}.jsonl").open("w") as file:
                for document, name in enumerate(source.ids):
                    edges = source.offsets[
                        source.first_passages[document] : source.first_passages[document + 1] + 1
                    ]
                    parts = map(slice, edges[:-1], edges[1:])
                    text = "\n\n".join(
                        "".join(spelled[source.marks[part], source.tokens[part]]) for part in parts
                    )
                    file.write(json.dumps({"id": f"{copy}-{name}", "text": text}, ensure_ascii=False) + "\n")
    return folder


def build(source, name, *options):
    shutil.rmtree(path := WORK / f"scale-{name}.space", ignore_errors=True)
    return command("build", source, "-o", path, *options), semspace.load(path)


def compare(what, a, b):
    assert a.words.names == b.words.names
    assert np.array_equal(a.frequencies, b.frequencies)
    sample = np.arange(0, len(a), len(a) // 200)
    gap = np.nanmax(np.abs(a.rows().scores(a.vectors[sample]) - b.rows().scores(b.vectors[sample])))
    report(f"{what}: largest change in a similarity", gap, at_most=0.01)
    if a.singular_values is not None:
        error = np.abs(a.singular_values / b.singular_values - 1).max()
        report(f"{what}: largest change in a singular value", error, at_most=1e-3)


def budget(models=("lsa", "words")):
    for model in models:
        free, expected = build(corpus(LARGE), "a", "--model", model)
        tight, found = build(corpus(LARGE), "b", "--model", model, "--memory", "1GB")
        detail = f"{tight.seconds:.1f} s against {free.seconds:.1f} s"
        report(
            f"{model}, 40M words in 1GB: times as long",
            tight.seconds / free.seconds,
            at_most=1.5,
            detail=detail,
        )
        report(f"{model}, 40M words in 1GB: peak MB", tight.megabytes, at_most=1000)
        compare(f"{model} in 1GB", expected, found)


def huge(models=("lsa", "words")):
    for model in models:
        base, _ = build(corpus(LARGE), "a", "--model", model, "--memory", "4GB")
        run, built = build(tenfold(), "b", "--model", model, "--memory", "4GB")
        detail = f"{run.seconds:.0f} s against {base.seconds:.1f} s; {len(built):,} words"
        report(
            f"{model}, 400M words in 4GB: times as long as 40M",
            run.seconds / base.seconds,
            at_most=13,
            detail=detail,
        )
        report(f"{model}, 400M words in 4GB: peak MB", run.megabytes, at_most=4000)


def cluster(models=("lsa", "words")):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        for model in models:
            remote = ["--model", model, "--cluster", local.scheduler_address]
            build(corpus("wikipedia-5m.txt"), "b", *remote)  # the workers load their kernels
            threads, expected = build(corpus(LARGE), "a", "--model", model, "--threads", 2)
            workers, found = build(corpus(LARGE), "b", *remote)
            detail = f"{workers.seconds:.1f} s against {threads.seconds:.1f} s"
            report(
                f"{model}: two workers, times as long",
                workers.seconds / threads.seconds,
                at_most=1.5,
                detail=detail,
            )
            compare(f"{model} on a cluster", expected, found)


def approximate():
    built = space("lsa", LARGE)
    report("seconds to index", fastest(built.add_index, 1), detail=f"{len(built):,} words")
    words = built.words.names[::200]
    exact, found = (
        {(row.query, row.word) for row in built.neighbors(words, approximate=way)} for way in (False, True)
    )
    report("recall@10 of approximate neighbours", len(exact & found) / len(exact))
    slow, quick = (
        fastest(lambda way=way: [built.neighbors(word, approximate=way) for word in words[:200]])
        for way in (False, True)
    )
    report(
        "one query: times faster than exact",
        slow / quick,
        detail=f"{quick * 5:.2f} ms against {slow * 5:.1f} ms",
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["budget", "huge", "cluster", "approximate"]:
        name, *chosen = part.split(":")  # budget:lsa runs one model
        globals()[name](*[chosen] if chosen else [])
    for path in WORK.glob("scale-*.space"):
        shutil.rmtree(path)
