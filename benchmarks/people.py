"""How well spaces from wikipedia-40m match people: priming, document ratings, words in context and coherence.

Name saved spaces to score those instead.
"""

import sys
import warnings

import numpy as np
from harness import DATA, report, space

import semspace
from semspace.evaluation.statistics import auc, bootstrap, pearson, spearman
from semspace.experiments.segments import segments
from semspace.read.files import read_text
from semspace.read.sheets import read_sheet
from semspace.replication.landauer.discourse import order_accuracy, overlap_space
from semspace.replication.landauer.homographs import read_items
from semspace.replication.landauer.numbers import read_times

PEOPLE = DATA / "people"


def similarity(vectors, sheet, a, b, **contexts):
    return semspace.score(vectors, sheet, a=a, b=b, **contexts)["similarity"]


def priming(name, vectors):
    """Priming is a difference of two times, so it is set against the difference of the two cosines."""
    related, unrelated = (read_sheet(PEOPLE / f"priming-{kind}.csv") for kind in ("related", "unrelated"))
    ours = [
        similarity(vectors, related, "TargetWord", "Prime"),
        similarity(vectors, unrelated, "TargetWord", "Unrelated"),
    ]
    theirs = [sheet.numbers("LSA") for sheet in (related, unrelated)]
    detail = f"coverage {np.mean(~np.isnan(ours)):.1%}"
    report(f"{name}: priming, AUC", auc(*ours), at_least=auc(*theirs), detail=detail)
    effect, gaps = (
        related.numbers("LDT 200ms Z Priming"),
        [np.subtract(*cosines) for cosines in (ours, theirs)],
    )
    low, high = bootstrap(lambda a, b, z: pearson(a, z) - pearson(b, z), *gaps, effect)
    detail = f"less the published: {low:.3f} to {high:.3f}"
    report(f"{name}: priming, r", pearson(gaps[0], effect), at_least=pearson(gaps[1], effect), detail=detail)


def lee(name, vectors):
    documents = read_text(PEOPLE / "lee-documents.txt").splitlines()
    ratings, pairs = np.loadtxt(PEOPLE / "lee-similarities.txt"), np.triu_indices(len(documents), 1)
    sheet = {"a": [documents[i] for i in pairs[0]], "b": [documents[j] for j in pairs[1]]}
    found, plain = (
        pearson(similarity(s, sheet, "a", "b"), ratings[pairs])
        for s in (vectors, overlap_space(vectors, documents, weighted=True))
    )
    report(
        f"{name}: Lee documents, Pearson", found, at_least=0.70, detail=f"weighted word overlap {plain:.3f}"
    )


def raw_c(name, vectors):
    sheet = read_sheet(PEOPLE / "raw-c.csv")
    ratings = sheet.numbers("mean_relatedness")
    coloured = similarity(vectors, sheet, "word", "word", context_a="sentence1", context_b="sentence2")
    overlap = overlap_space(vectors, sheet.column("sentence1") + sheet.column("sentence2"))
    whole, plain = (similarity(s, sheet, "sentence1", "sentence2") for s in (vectors, overlap))
    detail = (
        f"whole sentences {spearman(whole, ratings):.3f}; word overlap {spearman(plain, ratings):.3f}; "
        f"the file's BERT {-spearman(sheet.numbers('distance_bert'), ratings):.3f}"
    )
    report(f"{name}: RAW-C in context, Spearman", spearman(coloured, ratings), detail=detail)


def senses(name, vectors):
    """On the model-written homographs that come with `replicate landauer1997`."""
    items = read_items(None)
    fitting, other = (
        similarity(vectors, items, "word", b, context_a="passage") for b in ("fitting", "other")
    )
    report(f"{name}: homographs nearer to the sense in context", np.mean(fitting > other), detail="alone 0.5")


def clear(name, vectors):
    """The excerpts that come from Wikipedia are left out of the test of order."""
    sheet = read_sheet(PEOPLE / "clear.xlsx")
    texts, ease = sheet.column("Excerpt"), sheet.numbers("BT_easiness")
    table = semspace.coherence(vectors, dict(enumerate(texts)))
    length = table["words_per_sentence"]
    for column in ("coherence", "adjusted", "length_residual", "above_shuffled"):
        detail = f"r with sentence length {pearson(table[column], length):.3f}"
        report(f"{name}: CLEAR ease with {column}, Pearson", pearson(table[column], ease), detail=detail)
    report("  baseline: sentence length", pearson(length, ease))
    runs = [semspace.coherence(vectors, dict(enumerate(texts[::6])), unit=size) for size in (5, 20)]
    for column in ("coherence", "adjusted"):
        short, long = (np.nanmean(table[column]) for table in runs)
        report(f"{name}: {column} in runs of 20 words over runs of 5", long / short)
    unseen = [text for text, url in zip(texts, sheet.column("URL"), strict=True) if "wikipedia" not in url]
    parts = [segments(text, "sentence") for text in unseen]
    found = np.nanmean(order_accuracy(vectors, parts))
    plain, weighted = (
        np.nanmean(order_accuracy(overlap_space(vectors, unseen, weighted=w), parts)) for w in (False, True)
    )
    detail = f"{len(parts):,} excerpts; weighted word overlap {weighted:.3f}"
    report(f"{name}: original against shuffled order, accuracy", found, at_least=plain, detail=detail)


def digits(name, vectors):
    numbers, times = read_times(PEOPLE / "digit-comparison.tsv")
    means = np.nanmean(times, axis=0)
    cosines = [vectors.similarity(str(number), "5") for number in numbers]
    detail = f"nearness, -|digit - 5|: {pearson(-abs(numbers - 5), means):.3f}"
    report(f"{name}: digit times with the cosine to 5, Pearson", pearson(cosines, means), detail=detail)


if __name__ == "__main__":
    warnings.simplefilter("ignore", semspace.SemspaceWarning)
    spaces = (
        map(semspace.load, sys.argv[1:])
        if sys.argv[1:]
        else (space(m, "wikipedia-40m") for m in ("lsa", "words"))
    )
    for vectors in spaces:
        for study in (priming, lee, raw_c, senses, clear, digits):
            study(vectors.model, vectors)
