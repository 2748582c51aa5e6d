"""The examples of the README and the docs run as they are written, and their links lead somewhere."""

import csv
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import openpyxl
import pytest

ROOT = Path(__file__).parent.parent
README, TUTORIALS = ROOT / "README.md", ROOT / "docs" / "tutorials.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "BROWSER": "true",
}


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(text, language):
    return [code for name, code in FENCE.findall(text) if name == language]


def follow(title, folder):
    """Run a tutorial's commands in a shell, and return what each block printed."""
    [section] = [
        part for part in re.split(r"^##? ", read(TUTORIALS), flags=re.MULTILINE) if part.startswith(title)
    ]
    printed = []
    for code in blocks(section, "sh"):
        run = subprocess.run(
            ["bash", "-ec", code], cwd=folder, env=ENVIRONMENT, capture_output=True, encoding="utf-8"
        )
        assert run.returncode == 0, run.stderr
        printed.append(run.stdout)
    assert set(blocks(section, "text")) <= set(printed)
    return printed


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    follow("Tutorials", folder := tmp_path_factory.mktemp("demo"))
    return folder / "sotu.space"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def articles(folder, records):
    (folder / "articles").mkdir()
    for record in records:
        (folder / "articles" / f"{record['topic']}-{record['id']}.txt").write_text(record["text"])


def test_scoring_a_priming_sheet(folder, demo):
    (folder / "sotu.space").symlink_to(demo)
    follow("Score a priming sheet", folder)
    *scored, unknown = rows(folder / "scored.csv")
    for related, unrelated in (scored[:2], scored[2:]):
        assert float(related["similarity"]) > float(unrelated["similarity"]) + 0.2
    assert (unknown["similarity"], unknown["unknown"]) == ("", "skateboard")
    assert all(float(row["similarity"]) <= 0.05 for row in rows(folder / "controls.csv")[:4])
    assert "Latent Semantic Analysis" in read(folder / "methods.txt")


def test_tracing_a_word(folder, demo):
    (folder / "sotu.space").symlink_to(demo)
    _, uses = follow("Trace a word", folder)
    periods, quotations = openpyxl.load_workbook(folder / "energy.xlsx")
    header, *values = periods.values
    first, middle, last = (dict(zip(header, row, strict=True)) for row in values)
    assert first["similarity"] > middle["similarity"] > last["similarity"]
    assert "gallantry" in first["neighbors"] and "solar" in last["neighbors"]
    assert {row[0] for row in quotations.values} >= {first["period"], middle["period"], last["period"]}
    assert (folder / "energy.png").read_bytes().startswith(b"\x89PNG")
    assert "1946-Truman" in uses


def test_searching_a_folder(folder):
    before, _, after = follow("Index a folder", folder)
    assert "garden/june.txt" in before.splitlines()[2]
    assert "soup.md" in after.splitlines()[2]


def test_learning_a_lexicon(folder):
    _, scores = follow("Learn a lexicon", folder)
    links = {row["word"]: row["object"] for row in rows(folder / "lexicon.csv")}
    assert links == {"doggy": "dog", "ball": "ball", "cup": "cup", "duckie": "duck"}
    assert scores.splitlines()[2].split()[-3:] == ["1.0000"] * 3


def test_the_readmes_commands(cli, articles):
    lines = [line for code in blocks(read(README), "sh") for line in code.splitlines()]
    commands = [shlex.split(line, comments=True) for line in lines if not line.startswith("python3 -m venv")]
    assert {command[0] for command in commands} == {"semspace"}
    printed = {}
    for _, name, *arguments in commands:
        if name == "explore":
            printed[name] = served_page(arguments)
        else:
            result = cli(name, *arguments)
            assert result.status == 0, result.err
            printed[name] = result.out
    assert "medicine-" in printed["search"].splitlines()[2]
    assert "<html" in printed["explore"]


def served_page(arguments):
    command, pipes = (
        ["semspace", "explore", *arguments],
        {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT},
    )
    with subprocess.Popen(command, env=ENVIRONMENT, encoding="utf-8", **pipes) as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+/", line))
            )
            with urlopen(address, timeout=20) as page:
                return page.read().decode()
        finally:
            server.terminate()


@pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(read(page), "python")], ids=lambda page: page.name
)
def test_python_examples(page, folder, articles, request):
    """A page's examples run in order, as in one notebook."""
    examples = blocks(read(page), "python")
    if any("sotu.space" in code for code in examples):
        (folder / "sotu.space").symlink_to(request.getfixturevalue("demo"))
    names = {"__name__": "__main__"}
    for number, code in enumerate(examples, 1):
        exec(compile(code, f"example {number} of {page.name}", "exec"), names)


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken
