"""What checksums cost a query, and whether damage ever gets past them.

Run it with `cost` or `damage` for one half alone. The peer is the same code with its checks switched off.
"""

import contextlib
import io
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from harness import WORK, command, corpus, fastest, report, run, space

import semspace
from semspace.cli import main

TRIALS = 500
REPEATS = 5
SWITCH = """
import sys, time, semspace
from semspace._runtime import checksums
if sys.argv.pop(1) == "unchecked":
    checksums.SavedFile._check_blocks = lambda file, blocks: file.unchecked.clear()
"""
IN_THE_SHELL = SWITCH + "from semspace.cli import main; sys.exit(main())"
# The first call loads the code. Those that are timed load the space afresh, and so check all that they read.
IN_PYTHON = (
    SWITCH
    + """
def seconds():
    started = time.perf_counter()
    space = semspace.load(sys.argv[1])
    eval(sys.argv[2])
    return time.perf_counter() - started
print(min([seconds() for _ in range(6)][1:]))
"""
)
QUERIES = [
    ("words", "similarity doctor nurse", "space.similarity('doctor', 'nurse')"),
    ("words", "neighbors doctor", "space.neighbors('doctor')"),
    ("words", "concordance doctor", "semspace.concordance(space, 'doctor')"),
    ("lsa", "neighbors doctor", "space.neighbors('doctor')"),
    ("lsa", "search doctor", "space.search('doctor')"),
    ("search", "search heart surgery", "space.search('heart surgery')"),
]


def share(seconds, repeats):
    """The part of a checked run's time that an unchecked one saves, and that time."""
    runs = [[seconds(kind) for kind in ("checked", "unchecked")] for _ in range(repeats)]
    checked, unchecked = np.min(runs, axis=0)
    return 1 - unchecked / checked, f"of {1000 * checked:.0f} ms"


def cost():
    for model, words, call in QUERIES:
        path, (name, *rest) = space(model, "wikipedia-40m").path, words.split()

        def shell(kind, arguments=(name, path, *rest)):
            return run("-c", IN_THE_SHELL, kind, *arguments).seconds

        def python(kind, arguments=(path, call)):
            return float(run("-c", IN_PYTHON, kind, *arguments).stdout)

        for where, seconds, repeats in (("shell", shell, REPEATS), ("Python, with load", python, 2)):
            part, detail = share(seconds, repeats)
            report(f"checks' share of {name} on {model}: {where}", part, at_most=0.1, detail=detail)
    size = (words := space("words", "wikipedia-40m")).verify()["bytes"][0]
    report("verify, GB a second", size / 1e9 / fastest(words.verify))


def small_spaces(folder):
    """One of each kind, large enough for its main arrays to have several blocks."""
    lines = corpus("wikipedia-5m.txt").read_text("utf-8")[:600_000].splitlines()
    rows = [{"id": n, "year": 1900 + n % 2, "text": line} for n, line in enumerate(filter(None, lines))]
    kinds = {
        "lsa": {"dims": 50},
        "unreduced": {"reduction": "none"},
        "words": {"model": "words", "dims": 50},
        "search": {"model": "search"},
        "relations": {"model": "relations", "dims": 50},
    }
    built = {name: semspace.build(rows, output=folder / name, **options) for name, options in kinds.items()}
    built["search"].add({"new": "A war of the world and its history."})
    semspace.import_vectors(dict(zip(built["lsa"].words, built["lsa"].vectors, strict=True))).save(
        folder / "imported"
    )
    for name in ("lsa", "words", "search", "relations", "imported"):
        command("index", folder / name)
    return sorted(folder.iterdir())


def commands(path):
    questions = [
        "info",
        "similarity war history",
        "neighbors war",
        "neighbors war --approximate",
        "analogy war world history",
        "search world history",
        "concordance war -n 50",
        "explain war world",
        "axis state --low war --high history",
    ]
    if path.name == "relations":
        questions.append("relate world:war civil:war")
    return [[name, str(path), *rest, "--json"] for name, *rest in map(str.split, questions)]


def outcome(arguments):
    """The exit status and what was printed. A traceback or a crash ends the benchmark."""
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = main(arguments)
    return status, out.getvalue(), err.getvalue()


def updated(path, copy):
    """What an update leaves: the checksums of its arrays, which say whether any byte differs."""
    shutil.rmtree(copy, ignore_errors=True)
    status, _, error = outcome(["remove", str(shutil.copytree(path, copy)), "3"])
    arrays = {} if status else json.loads((copy / "manifest.json").read_text())["arrays"]
    return status, str({name: entry["checksums"] for name, entry in arrays.items()}), error


def outcomes(path):
    found = [outcome(arguments) for arguments in commands(path)]
    return [*found, updated(path, WORK / "updated.space")] if path.name == "search" else found


def harmed(data, rng):
    """Mostly a flipped bit; else random bytes, zeros, a flipped bit near the start, or a cut."""
    data, place, kind = bytearray(data), rng.integers(len(data)), rng.integers(8)
    size = min(512, len(data) - place)
    if kind == 0:
        del data[place:]
    elif kind in (1, 2):
        data[place : place + size] = rng.bytes(size) if kind == 1 else bytes(size)
    else:
        data[place % 128 if kind == 3 else place] ^= 1 << rng.integers(8)
    return bytes(data)


def damage():
    rng, counts = np.random.default_rng(0), Counter()
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        expected = {path: outcomes(path) for path in small_spaces(Path(folder))}
        for trial in range(TRIALS):
            path = list(expected)[trial % len(expected)]
            files = sorted(path.glob("[!.]*"))
            file = files[rng.integers(len(files))]
            original = changed = file.read_bytes()
            while changed == original:
                changed = harmed(original, rng)
            file.write_bytes(changed)
            for found, right in zip(outcomes(path), expected[path], strict=True):
                is_refused = found[0] == 1 and not found[1].strip("{}") and "damaged" in found[2]
                counts["same" if found == right else "refused" if is_refused else "wrong"] += 1
            counts["missed"] += outcome(["info", str(path), "--verify"])[0] != 1
            file.write_bytes(original)
    detail = f"{counts['refused']:,} refused as damaged, {counts['same']:,} unchanged"
    report(f"wrong outcomes after {TRIALS} corruptions", counts["wrong"], at_most=0, detail=detail)
    report("corruptions that --verify missed", counts["missed"], at_most=0)


if __name__ == "__main__":
    for half in sys.argv[1:] or ["cost", "damage"]:
        {"cost": cost, "damage": damage}[half]()
