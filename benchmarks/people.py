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
STS_PARTS = {
    "all": slice(None),
    "odd rows": slice(0, None, 2),
    "even rows": slice(1, None, 2),
    "captions": slice(625),
    "forums": slice(625, 1000),
    "news": slice(1000, None),
}


def similarity(vectors, sheet, a, b, **options):
    return semspace.score(vectors, sheet, a=a, b=b, **options)["similarity"]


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
    for measure, target in {"cosine": 0.70, "overlap": None, "hybrid": 0.72, "mean-cosine": None}.items():
        found = pearson(similarity(vectors, sheet, "a", "b", measure=measure), ratings[pairs])
        report(f"{name}: Lee documents, {measure}, Pearson", found, at_least=target)


def sentences(name, vectors):
    sheet = read_sheet(PEOPLE / "stsb-dev.csv", header=False)
    a, b, rating = sheet.header
    ratings = sheet.numbers(rating)
    pairs = {"a": sheet.column(a), "b": sheet.column(b)}
    cosine, overlap, hybrid = (
        similarity(vectors, pairs, "a", "b", measure=measure) for measure in ("cosine", "overlap", "hybrid")
    )
    for part, rows in STS_PARTS.items():
        plain, found = (spearman(values[rows], ratings[rows]) for values in (overlap, hybrid))
        detail = f"cosine {spearman(cosine[rows], ratings[rows]):.3f}; overlap {plain:.3f}"
        target = 0.80 if part == "all" else plain
        report(f"{name}: STS-B, {part}, hybrid, Spearman", found, at_least=target, detail=detail)


def length(name, vectors):
    """Long articles against random tenths of their sentences, in standard deviations over the articles."""
    corpus, rng = vectors.corpus, np.random.default_rng(0)
    longest = np.argsort(np.diff(corpus.offsets[corpus.first_passages]))[-2000::5]
    wholes = [corpus.document_text(number) for number in longest]
    parts = [segments(text, "sentence") for text in wholes]
    texts = wholes + [" ".join(rng.choice(own, len(own) // 10 + 1, replace=False)) for own in parts]
    figures = {"place on an axis": semspace.axis(vectors, "war", "peace", texts)["position"]}
    for measure in ("cosine", "mean-cosine"):
        scored = semspace.score(vectors, {"a": texts}, against="war army battle", measure=measure)
        figures[measure] = scored["similarity"]
    for figure, values in figures.items():
        whole, tenth = np.reshape(values, (2, -1))
        report(f"{name}: a tenth's shift in {figure}", np.mean(tenth - whole) / whole.std())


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
        for study in (priming, lee, sentences, length, raw_c, senses, clear, digits):
            study(vectors.model, vectors)
