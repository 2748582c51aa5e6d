"""What the benchmarks share: the data, timed processes, and a report of figures against targets.

SEMSPACE_DATA names the folder of public data. Unpacked corpora and slow peers' results are kept in
SEMSPACE_WORK (default benchmarks/.work).
"""

import compileall
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import semspace

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("SEMSPACE_DATA", HERE.parents[1] / "shared" / "data"))
WORK = Path(os.environ.get("SEMSPACE_WORK", HERE / ".work"))
WORK.mkdir(parents=True, exist_ok=True)
compileall.compile_dir(Path(semspace.__file__).parent, quiet=1)


def corpus(name):
    """A corpus such as wikipedia-40m or wikipedia-5m.txt, unpacked so that nobody pays for xz."""
    packed, target = DATA / "corpora" / name, WORK / name
    if not target.exists():
        parts = {file: target / file.stem for file in packed.glob("*.xz")} or {f"{packed}.xz": target}
        for source, plain in parts.items():
            plain.parent.mkdir(exist_ok=True)
            with lzma.open(source) as compressed, plain.open("wb") as file:
                shutil.copyfileobj(compressed, file)
    return target


@dataclass
class Run:
    seconds: float
    megabytes: float
    stdout: str


def run(*command, env=None):
    """Wall time and peak memory of a whole Python process."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, command)], stdout=out, stderr=errors, env=os.environ | (env or {})
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        out.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(errors.read())
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, out.read())


def command(*arguments, env=None):
    return run("-m", "semspace", *arguments, env=env)


def peer(script, *arguments):
    return run(HERE / "peers" / script, *arguments)


def fastest(function, repeats=3):
    """The least wall time of a few calls."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return min(times)


def space(model, name):
    """The default space of a corpus, built if it is not there yet."""
    path = WORK / f"{model}-{Path(name).stem}.space"
    if not path.exists():
        command("build", corpus(name), "-o", path, "--model", model)
    return semspace.load(path)


def skipgram(name):
    """gensim's skip-gram vectors for a corpus and the seconds that they took. They are trained only once."""
    from gensim.models import KeyedVectors

    path = WORK / f"skipgram-{Path(name).stem}.kv"
    timing = path.with_suffix(".json")
    if not timing.exists():
        timing.write_text(json.dumps(peer("gensim_skipgram.py", corpus(name), path).seconds))
    return KeyedVectors.load(str(path)), json.loads(timing.read_text())


def report(what, value, *, at_least=None, at_most=None, detail=""):
    """Print a figure, and whether it meets its target."""
    verdict = ""
    if at_least is not None:
        verdict = f"{'met' if value >= at_least else 'MISSED'} (at least {at_least:.4g})"
    if at_most is not None:
        verdict = f"{'met' if value <= at_most else 'MISSED'} (at most {at_most:.4g})"
    print(f"{what:<62} {value:>9.4g}  {verdict:<26} {detail}".rstrip(), flush=True)
