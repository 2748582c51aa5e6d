"""mypy accepts the manual's Python examples and rejects mistyped options. Set SEMSPACE_TYPES=1 to run it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from .examples import FENCE

ROOT = Path(__file__).parent.parent
RIGHT = """
semspace.build("a", model="search", min_count=2).add(["b"])
semspace.build("a", model="relations").relate("a:b", "c:d")
semspace.load("a", model="search").add(["b"])
semspace.load("a", model="relations").relate("a:b", "c:d")
semspace.learn("a", "pursuit", rate=0.1).meanings("b")
"""
WRONG = [
    'semspace.build("a", min_cuont=2)',
    'semspace.build("a", dims="many")',
    'semspace.build("a", model="words").relate("a:b", "c:d")',
    'semspace.load("a").search("a", wher="year>1950")',
    'semspace.learn("a", "pursuit", rat=0.1)',
    'semspace.evaluate(semspace.load("a"), "b", metod="mul")',
    'semspace.sweep(semspace.load("a"), "b", ratng="c")',
    'semspace.reduce(semspace.term_document(semspace.tokenise("a")), exponnent=1)',
]


@pytest.mark.skipif(not os.environ.get("SEMSPACE_TYPES"), reason="mypy takes a minute; set SEMSPACE_TYPES=1")
def test_mypy_rejects_only_the_mistakes(tmp_path):
    programs = {"right": "import semspace" + RIGHT, "wrong": "\n".join(["import semspace", *WRONG])}
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        blocks = FENCE.finditer(page.read_text(encoding="utf-8"))
        if code := [block["code"] for block in blocks if block["language"] == "python"]:
            programs[re.sub(r"\W", "_", page.relative_to(ROOT).as_posix())] = "\n".join(code)
    for name, code in programs.items():
        (tmp_path / f"{name}.py").write_text(code, encoding="utf-8")
    options = [
        "--config-file=",
        "--ignore-missing-imports",
        "--follow-imports=silent",
        "--check-untyped-defs",
    ]
    run = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "--cache-dir", ROOT / ".mypy_cache" / "examples", "."],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT / "src")},
        capture_output=True,
        encoding="utf-8",
    )
    errors = set(re.findall(r"^(\w+)\.py:(\d+): error", run.stdout, re.MULTILINE))
    assert errors == {("wrong", str(line)) for line in range(2, len(WRONG) + 2)}, run.stdout + run.stderr
