"""`replicate landauer1997` with the public tests. Argument: a corpus (default wikipedia-5m.txt)."""

import sys
from pathlib import Path

from harness import DATA, WORK, command, corpus

name = sys.argv[1] if sys.argv[1:] else "wikipedia-5m.txt"
page = WORK / f"landauer1997-{Path(name).stem}.html"
run = command(
    *("replicate", "landauer1997", corpus(name), "--report", page),
    *("--synonyms", DATA / "words" / "wordnet-synonyms.tsv"),
    *("--texts", DATA / "people" / "clear.xlsx", "--rating", "BT_easiness"),
    *("--digit-times", DATA / "people" / "digit-comparison.tsv"),
)
print(f"{run.stdout}{run.seconds:.0f} s, {run.megabytes:,.0f} MB; the report is {page}")
