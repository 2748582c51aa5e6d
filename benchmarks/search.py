"""Search against bm25s: python benchmarks/search.py [quality] [indexing] [speed] [minilm].

The first three run by default. `minilm` needs what peers/minilm_search.py names, and takes minutes.
"""

import json
import shutil
import sys
import time
import warnings

import bm25s
import numpy as np
import Stemmer
from harness import DATA, WORK, command, corpus, fastest, peer, report
from peers.texts import paragraphs

import semspace
from semspace.evaluation.retrieval import score_run
from semspace.read.judgments import read_judgments
from semspace.read.queries import read_queries

COLLECTIONS = [DATA / "retrieval" / name for name in ("med", "cranfield", "cisi", "cacm")]
PEER_INDEX, SPACE = WORK / "bm25s-wikipedia-40m", WORK / "search-paragraphs.space"
STEMMER = Stemmer.Stemmer("english")
QUERIES = 600


def peer_tokens(texts, **options):
    return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, show_progress=False, **options)


def peer_search(index, texts, n=10):
    return index.retrieve(peer_tokens(texts, return_ids=False), k=n, show_progress=False)


def means(run, folder):
    scores = list(score_run(run, read_judgments(folder / "qrels.txt")).values())
    return {name: np.mean([each[name] for each in scores]) for name in scores[0]}


def peer_quality(records, folder):
    index, queries = bm25s.BM25(), read_queries(folder / "queries.jsonl")
    index.index(peer_tokens([record["text"] for record in records]), show_progress=False)
    found = zip(queries, *peer_search(index, list(queries.values()), 1000), strict=True)
    run = {
        query: {records[row]["id"]: float(score) for row, score in zip(rows, scores, strict=True)}
        for query, rows, scores in found
    }
    return means(run, folder)


def quality():
    gains = []
    semspace.build(COLLECTIONS[0] / "corpus.jsonl", model="search")  # loads the kernels
    for folder in COLLECTIONS:
        records = [json.loads(line) for line in (folder / "corpus.jsonl").read_text("utf-8").splitlines()]
        started = time.perf_counter()
        space = semspace.build(records, model="search")
        seconds = time.perf_counter() - started
        fused, keyword = semspace.evaluate(space, folder).rows
        theirs = peer_quality(records, folder)
        gains.append(100 * (fused["MAP"] / theirs["MAP"] - 1))
        figures = "; ".join(
            f"{name} {fused[name]:.3f}, keyword {keyword[name]:.3f}, bm25s {theirs[name]:.3f}"
            for name in theirs
        )
        report(
            f"{folder.name}: MAP over bm25s, %", gains[-1], at_least=0, detail=f"{figures}; {seconds:.2f} s"
        )
        updated = semspace.build(
            [record for place, record in enumerate(records) if place % 101], model="search"
        )
        updated.add(records[::101])
        change = 100 * abs(semspace.evaluate(updated, folder)[0].MAP / fused["MAP"] - 1)
        report(f"{folder.name}: MAP after adding 1%, % from a rebuild's", change, at_most=2)
    report("mean MAP over bm25s, %", np.mean(gains), at_least=15)


def minilm():
    for folder in COLLECTIONS:
        if not (path := WORK / f"minilm-{folder.name}.json").exists():
            peer("minilm_search.py", folder, path)
        result = json.loads(path.read_text())
        scores = means(result["run"], folder)
        detail = f"nDCG@10 {scores['nDCG@10']:.3f}; indexing {result['seconds']:.1f} s"
        report(f"{folder.name}: MAP of all-MiniLM-L6-v2", scores["MAP"], detail=detail)


def indexing():
    source, options = corpus("wikipedia-40m"), ("--model", "search", "--unit", "paragraph", "--keyword-only")
    command("build", COLLECTIONS[0] / "corpus.jsonl", "-o", SPACE, *options)  # compiles the kernels
    ours, theirs = command("build", source, "-o", SPACE, *options), peer("bm25s_index.py", source, PEER_INDEX)
    detail = "; bm25s ".join(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB" for run in (ours, theirs))
    report("keyword-only index, times faster", theirs.seconds / ours.seconds, at_least=3, detail=detail)
    shutil.rmtree(SPACE)


def speed():
    """Each of Wikipedia's paragraphs is a document. The queries run on the space after its update."""
    texts = [" ".join(text.split()) for text in paragraphs(corpus("wikipedia-40m"))]
    updates(texts)
    if not PEER_INDEX.exists():
        peer("bm25s_index.py", corpus("wikipedia-40m"), PEER_INDEX)
    rng = np.random.default_rng(0)
    long = [texts[row].split() for row in rng.integers(len(texts), size=3 * QUERIES)]
    picked = [
        " ".join(words[5 : 5 + rng.integers(3, 13)]).replace('"', "") for words in long if len(words) > 20
    ]
    queries = [text for text in picked if any(len(word) > 7 for word in text.split())][:QUERIES]
    space = semspace.load(SPACE)
    rates(space, "keyword", "numba", queries)
    rates(space, "fused", "numpy", queries[:130])
    pruned, exact = (space.search(queries[:300], snippets=False, exact=exact) for exact in (False, True))
    found, wanted = (set(zip(hits["query_id"], hits["id"], strict=True)) for hits in (pruned, exact))
    report("default ranking, recall@10 against exact", len(found & wanted) / len(wanted), at_least=0.99)
    report("one search from the shell, s", command("search", SPACE, queries[0]).seconds)
    report("removing a document from the shell, s", command("remove", SPACE, "0").seconds)
    shutil.rmtree(SPACE)


def updates(texts):
    held, copy = len(texts) * 100 // 101, WORK / "search-copy.space"
    files = {WORK / "search-held.jsonl": range(held), WORK / "search-more.jsonl": range(held, len(texts))}
    for path, rows in files.items():
        path.write_text("".join(json.dumps({"id": row, "text": texts[row]}) + "\n" for row in rows))
    old, new = files
    build = command("build", old, "-o", SPACE, "--model", "search")
    semspace.load(SPACE).save(copy)
    warm = semspace.build(texts[:2000], model="search")
    warm.add(texts[2000:2020])
    shell = command("add", copy, new).seconds
    rebuild = fastest(lambda: semspace.build([old, new], model="search", output=copy), 1)
    adding = fastest(lambda: semspace.load(SPACE).add(new), 1)
    detail = f"{adding:.2f} s against {rebuild:.1f} s; drift {semspace.load(SPACE).drift}"
    report("adding 1% in Python, share of a rebuild's time", adding / rebuild, at_most=0.1, detail=detail)
    detail = f"{shell:.2f} s against {build.seconds:.1f} s, {build.megabytes:.0f} MB"
    report(
        "adding 1% from the shell, share of a build's time", shell / build.seconds, at_most=0.1, detail=detail
    )
    shutil.rmtree(copy)
    for path in files:
        path.unlink()


def rates(space, mode, backend, queries):
    """Top 10, from the queries' text. bm25s gives ids and scores, as `snippets=False` does."""
    index = bm25s.BM25.load(PEER_INDEX, backend=backend)
    peer_search(index, queries[:2])
    repeats = 3 if backend == "numba" else 1
    ways = {
        "in a batch": (lambda ask: ask(queries), lambda: peer_search(index, queries)),
        "one at a time": (
            lambda ask: [*map(ask, queries)],
            lambda: [peer_search(index, [q]) for q in queries],
        ),
    }
    for way, (ours, theirs) in ways.items():
        bare, full = (
            fastest(lambda ours=ours, shown=shown: ours(lambda q: space.search(q, mode=mode, snippets=shown)))
            for shown in (False, True)
        )
        other = fastest(theirs, repeats)
        ours_rate, full_rate, their_rate = (
            f"{len(queries) / seconds:,.0f}/s" for seconds in (bare, full, other)
        )
        detail = f"{ours_rate}, with snippets {full_rate}; bm25s {their_rate}"
        name = f"{mode} queries {way}, times bm25s's {backend} back end"
        report(name, other / bare, at_least=1, detail=detail)
        report(f"{name}, with snippets", other / full, at_least=1)


if __name__ == "__main__":
    warnings.simplefilter("ignore", semspace.SemspaceWarning)
    PARTS = {"quality": quality, "indexing": indexing, "speed": speed, "minilm": minilm}
    for part in sys.argv[1:] or ["quality", "indexing", "speed"]:
        PARTS[part]()
