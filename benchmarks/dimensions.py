"""`--dims auto` against the best k of a sweep to 1,000, and against the time of a plain build.

Arguments: a corpus (default wikipedia-5m.txt) and the models (default lsa and words).
"""

import shutil
import sys

import numpy as np
from harness import DATA, WORK, command, corpus, report

import semspace
from semspace.evaluation import read_test

TESTS = [read_test(DATA / "words" / f"{name}.txt") for name in ("wordsim353", "men", "simlex999")]
STEPS = (50, 100, 150, 200, 300, 400, 500, 600, 800, 1000)
TARGET = WORK / "dims.space"


def build(name, model, *options):
    seconds = command("build", corpus(name), "-o", TARGET, "--model", model, *options).seconds
    return seconds, semspace.load(TARGET)


def quality(space):
    return np.mean([test.score(space) for test in TESTS])


if __name__ == "__main__":
    name, *models = sys.argv[1:] or ["wikipedia-5m.txt"]
    for model in models or ("lsa", "words"):
        plain = build(name, model)[0]
        seconds, space = build(name, model, "--dims", "auto")
        chosen, found = space.dims, quality(space)
        space = build(name, model, "--dims", STEPS[-1], "--tolerance", 0.1)[1]
        curve = {k: quality(space.truncated(k)) for k in STEPS}
        best = max(curve, key=curve.get)
        detail = f"k = {chosen}: {found:.3f}; best k = {best}: {curve[best]:.3f}"
        report(
            f"{model}, {name}: mean Spearman below the best", curve[best] - found, at_most=0.02, detail=detail
        )
        report(
            "  times a plain build",
            seconds / plain,
            at_most=3,
            detail=f"{seconds:.1f} s against {plain:.1f} s",
        )
    shutil.rmtree(TARGET)
