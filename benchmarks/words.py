"""Word spaces against gensim's skip-gram: time from raw text, and quality on the items that both cover.

    python benchmarks/words.py [wikipedia-40m] [wikipedia-5m] [spanish] [chinese]

The first run trains the peers, which takes about a quarter of an hour; their vectors and times are kept.
"""

import sys

import numpy as np
from harness import DATA, WORK, command, corpus, report, skipgram

import semspace
from semspace.evaluation import read_test
from semspace.evaluation.scoring import similarities
from semspace.evaluation.statistics import bootstrap, spearman

ENGLISH = ["wordsim353.txt", "men.txt", "simlex999.txt"]
CANDIDATES = 30_000


def build(name):
    """The default space, and the run that built it."""
    path = WORK / f"words-{name.removesuffix('.txt')}.space"
    run = command("build", corpus(name), "-o", path, "--model", "words")
    return semspace.load(path), run


def peer_on_our_tokens(space, name):
    """Skip-gram for text that the peer cannot read itself: markup, or no spaces between words."""
    held, path = space.corpus, WORK / f"tokens-{name}"
    tokens = np.array(held.words.names, object)[np.asarray(held.tokens)]
    path.write_text("".join(" ".join(line) + "\n" for line in np.split(tokens, held.offsets[1:-1])), "utf-8")
    return skipgram(path.name)


def ratings(spaces, file, at_least=None):
    """Each space's Spearman on the pairs of words that both have; the difference is what is judged."""
    test = read_test(DATA / "words" / file)
    shared = np.all([space.find(words) >= 0 for space in spaces for words in (test.a, test.b)], axis=0)
    ours, theirs = (similarities(space, test.a, test.b)[shared] for space in spaces)
    gold = np.asarray(test.ratings)[shared]
    low, high = bootstrap(lambda x, y, z: spearman(x, z) - spearman(y, z), ours, theirs, gold)
    scores = spearman(ours, gold), spearman(theirs, gold)
    detail = f"{scores[0]:.3f} against {scores[1]:.3f}; 95% {low:+.3f} to {high:+.3f}; {shared.sum()} pairs"
    report(f"  {file}: Spearman less skip-gram's", scores[0] - scores[1], at_least=at_least, detail=detail)
    return scores


def analogies(spaces, at_least=None):
    common = set.intersection(*(set(space.words.names[:CANDIDATES]) for space in spaces))
    lines = (DATA / "words" / "google-analogies.txt").read_text().splitlines()
    questions = [words for words in map(str.split, lines) if common.issuperset(words)]
    ours, theirs = (read_test(questions, kind="analogies").score(space) for space in spaces)
    detail = f"{ours:.3f} against {theirs:.3f}; {len(questions)} questions"
    report("  analogies: accuracy less skip-gram's", ours - theirs, at_least=at_least, detail=detail)


def speed(run, seconds, at_least=None):
    detail = f"{run.seconds:.1f} s and {run.megabytes:.0f} MB against {seconds:.0f} s"
    report("  times as fast as skip-gram", seconds / run.seconds, at_least=at_least, detail=detail)


def english(name, margin, large):
    (vectors, seconds), (space, run) = skipgram(name), build(name)
    spaces, level = (space, semspace.import_vectors(vectors)), 0 if large else None
    speed(run, seconds, 20 if large else None)
    scores = [ratings(spaces, file, level if "simlex" in file else None) for file in ENGLISH]
    ours, theirs = np.mean(scores, axis=0)
    detail = f"{ours:.3f} against {theirs:.3f}"
    report("  mean Spearman less skip-gram's", ours - theirs, at_least=margin, detail=detail)
    analogies(spaces, level)


def other(name, file):
    space, run = build(name)
    vectors, seconds = peer_on_our_tokens(space, name)
    speed(run, seconds)
    ratings((space, semspace.import_vectors(vectors)), file)


PARTS = {
    "wikipedia-40m": lambda: english("wikipedia-40m", 0.03, large=True),
    "wikipedia-5m": lambda: english("wikipedia-5m.txt", 0.08, large=False),
    "spanish": lambda: other("spanish-wikiextractor.txt", "spanish-wordsim353.csv"),
    "chinese": lambda: other("chinese-wikiextractor.txt", "chinese-wordsim297.txt"),
}

if __name__ == "__main__":
    build("chinese-wikiextractor.txt")  # compiles the kernels, which happens once after installing
    for part in sys.argv[1:] or PARTS:
        print(part)
        PARTS[part]()
