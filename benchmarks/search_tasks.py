"""Search beyond the judged queries: python benchmarks/search_tasks.py [tasks] [relevance] [ablation].

The first two run by default. A task is some documents by id, and a list of (query, ids that answer it).
"""

import csv
import json
import re
import sys
import tarfile
import warnings
from copy import copy
from unittest import mock

import bm25s
import numpy as np
from harness import DATA, corpus, report
from search import COLLECTIONS, peer_search, peer_tokens

import semspace
from semspace.corpus.language import function_words
from semspace.models.search import index, ranking
from semspace.read.judgments import read_judgments
from semspace.read.queries import read_queries

STOP_WORDS = function_words("en")
ARTICLES, SAMPLE = 1500, 400


def content_words(text):
    return [word for word in re.findall(r"[a-z]{3,}", text.lower()) if word not in STOP_WORDS]


def judged(folder):
    records = map(json.loads, (folder / "corpus.jsonl").read_text("utf-8").splitlines())
    judgments, queries = read_judgments(folder / "qrels.txt"), read_queries(folder / "queries.jsonl")
    answers = {name: [id for id, grade in grades.items() if grade > 0] for name, grades in judgments.items()}
    asked = [(queries[name], ids) for name, ids in answers.items() if ids and name in queries]
    return {record["id"]: record["text"] for record in records}, asked


def shortened(asked):
    """Three content words in a row, from a random place in each query."""
    rng, short = np.random.default_rng(0), []
    for query, answers in asked:
        words = content_words(query)
        start = rng.integers(max(len(words) - 2, 1))
        short.append((" ".join(words[start : start + 3]), answers))
    return short


def fastapi():
    with tarfile.open(DATA / "documents" / "fastapi-docs.tar.xz") as archive:
        return {
            file.name: archive.extractfile(file).read().decode()
            for file in archive
            if file.name.endswith(".md")
        }


def headings(pages, levels):
    """Each heading that at most two pages have, to find those pages."""
    found = {}
    for id, text in pages.items():
        for title in re.findall(rf"(?m)^#{{{levels}}} (.*?) \{{ #", text):
            found.setdefault(title, set()).add(id)
    return [(title, ids) for title, ids in found.items() if len(ids) < 3]


def wikipedia():
    lines = (corpus("wikipedia-40m") / "part-5.jsonl").read_text("utf-8").split("\n")[:ARTICLES]
    articles, rng = [json.loads(line) for line in lines if line], np.random.default_rng(0)
    whole = {each["id"]: f"{each['title']}\n\n{each['text']}" for each in articles}
    yield whole, {"Wikipedia, an article by its title": [(a["title"], [a["id"]]) for a in articles[:SAMPLE]]}
    split = [
        {f"{a['id']}.{n}": text for n, text in enumerate(a["text"].split("\n\n")) if len(text) > 150}
        for a in articles
    ]
    paragraphs = {id: text for each in split for id, text in each.items()}
    ids, remembered, opened = list(paragraphs), [], []
    places = rng.permutation(len(ids))
    for place in places[:SAMPLE]:
        own, other = content_words(paragraphs[ids[place]]), content_words(paragraphs[ids[place - 1]])
        if len(own) > 5 and other:
            remembered.append(
                (" ".join([*rng.choice(own, 3, replace=False), rng.choice(other)]), [ids[place]])
            )
    for place in places[SAMPLE : 6 * SAMPLE]:
        sentence, _, rest = paragraphs[ids[place]].partition(". ")
        if 40 < len(sentence) < 130 and len(rest) > 250:
            paragraphs[ids[place]] = rest
            opened.append((sentence, [ids[place]]))
    topics = [(a["title"], list(each)) for a, each in zip(articles[:SAMPLE], split, strict=False) if each]
    yield (
        paragraphs,
        {
            "Wikipedia, its paragraphs by a title": topics,
            "Wikipedia, a paragraph by 3 of its words and a stray": remembered,
            "Wikipedia, a paragraph by its removed first sentence": opened,
        },
    )


def paraphrases():
    with (DATA / "people" / "stsb-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    ids = {text: str(number) for number, text in enumerate(dict.fromkeys(row[1] for row in rows))}
    return {id: text for text, id in ids.items()}, [
        (a, [ids[b]]) for a, b, rating in rows if float(rating) >= 3.2
    ]


def all_tasks():
    """Each set of documents, with its tasks by name."""
    for folder in COLLECTIONS:
        documents, asked = judged(folder)
        yield documents, {folder.name: asked, f"{folder.name}, three words": shortened(asked)}
    pages = fastapi()
    yield (
        pages,
        {
            "FastAPI, a page by its title": headings(pages, "1"),
            "FastAPI, by a heading": headings(pages, "2,3"),
        },
    )
    yield from wikipedia()
    sentences, asked = paraphrases()
    yield sentences, {"STS-B, a sentence by its paraphrase": asked}


def mean_precision(rankings, asked):
    """MAP."""
    scores = []
    for ids, (_, answers) in zip(rankings, asked, strict=True):
        ranks = np.flatnonzero([id in answers for id in ids]) + 1
        scores.append((np.arange(1, len(ranks) + 1) / ranks).sum() / len(answers))
    return np.mean(scores)


def our_precision(space, asked, depth=1000):
    hits = space.search([query for query, _ in asked], depth, phrases=False, snippets=False)
    rankings = [[] for _ in asked]
    for query, id in zip(hits["query_id"], hits["id"], strict=True):
        rankings[int(query) - 1].append(id)
    return mean_precision(rankings, [(query, set(answers)) for query, answers in asked])


def tasks():
    for documents, named in all_tasks():
        space, peer, ids = semspace.build(documents, model="search"), bm25s.BM25(), list(documents)
        peer.index(peer_tokens(list(documents.values())), show_progress=False)
        for name, asked in named.items():
            depth = min(len(ids), 1000 if len(ids) < 5000 else 100)
            rows, scores = peer_search(peer, [query for query, _ in asked], depth)
            found = [[ids[row] for row in each[own > 0]] for each, own in zip(rows, scores, strict=True)]
            ours, theirs = our_precision(space, asked, depth), mean_precision(found, asked)
            detail = f"{ours:.3f} against {theirs:.3f}; {len(asked)} queries, {len(ids):,} documents"
            report(f"{name}, %", 100 * (ours / theirs - 1), at_least=0, detail=detail)


def best_relevance(space, asked):
    """Of each query's first hit; 0 if it has none."""
    hits, best = space.search([query for query, _ in asked], 1, phrases=False), np.zeros(len(asked))
    best[np.array(hits["query_id"], int) - 1] = hits["relevance"]
    return best


def relevance():
    """Each collection's own queries against all the others' of about the same length."""
    whole = {folder.name: judged(folder) for folder in COLLECTIONS}
    documents = {name: each for name, (each, _) in whole.items()} | {"FastAPI": (pages := fastapi())}
    long = {name: asked for name, (_, asked) in whole.items()}
    short = {name: shortened(asked) for name, asked in long.items()} | {
        "FastAPI": headings(pages, "2,3")[::8]
    }
    for name, texts in documents.items():
        space = semspace.build(texts, model="search")
        for kind, queries in {"judged": long, "short": short}.items():
            if name in queries:
                own = best_relevance(space, queries[name])
                other = best_relevance(
                    space, [q for key, asked in queries.items() if key != name for q in asked]
                )
                auc = np.mean((np.sign(own[:, None] - other) + 1) / 2)
                detail = f"medians {np.median(own):.2f} and {np.median(other):.2f}; from 0.5: "
                detail += f"{np.mean(own >= 0.5):.0%} and {np.mean(other >= 0.5):.0%}"
                report(f"{name}, {kind} queries: AUC of relevance", auc, at_least=0.9, detail=detail)


def ablation():
    """What each constant adds to a collection's MAP, and whether the other three would have kept it."""
    tuning = ranking.TUNINGS[2]
    neutral = {
        "the root of repeats": (ranking, "TUNINGS", {2: tuning._replace(repeats=1)}),
        **{
            f"the {name} bonus": (
                ranking,
                "TUNINGS",
                {2: tuning._replace(bonuses=tuning.bonuses._replace(**{name: 0}))},
            )
            for name in tuning.bonuses._fields
        },
        "unequal votes": (ranking, "TEMPERATURE", 1e3),
        "only ten voters": (ranking, "VOTERS", 100),
        "only 20 related terms": (ranking, "RELATED_TERMS", 10_000),
        "rare names": (ranking, "RARE", 0),
        "the latent part": (index, "MOST_LATENT", 0),
        "the latent weight's cap": (index, "MOST_LATENT", 1e3),
        "the latent weight's slope": (ranking, "latent_weight", lambda index: 1.0),
        "burstiness": (index, "BURST_PRIOR", 1e9),
        "the prior on burstiness": (index, "BURST_PRIOR", 1e-3),
    }
    spaces = [(semspace.build(texts, model="search"), asked) for texts, asked in map(judged, COLLECTIONS)]

    def precisions():
        """A copy of a space has worked nothing out yet."""
        return np.array([our_precision(copy(space), asked) for space, asked in spaces])

    full = precisions()
    for name, change in neutral.items():
        with mock.patch.object(*change):
            gains = 100 * (full / precisions() - 1)
        kept = gains.sum() - gains > 0
        report(f"{name}: held-out gain in MAP, %", np.mean(gains * kept), detail=f"each {gains.round(1)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", semspace.SemspaceWarning)
    PARTS = {"tasks": tasks, "relevance": relevance, "ablation": ablation}
    for part in sys.argv[1:] or ["tasks", "relevance"]:
        PARTS[part]()
