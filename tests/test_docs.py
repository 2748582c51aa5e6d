"""The examples of the README and the manual print what the pages show, and their links lead somewhere."""

import os
import re
import shlex
from pathlib import Path

import pytest

from semspace.cli import make_app

from .examples import FENCE, agree, rewrite, run_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, *languages):
    return [block["code"] for block in FENCE.finditer(read(page)) if block["language"] in languages]


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """The folder of the spaces that pages share, which is the same for all of xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "manual"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console", "python")], ids=name)
def test_examples_print_what_the_page_shows(page, tmp_path, store):
    stale = [
        f"{example.source}\nThe page shows:\n{example.shown}\nIt printed:\n{example.expected}"
        for example in run_page(page, tmp_path, store)
        if not example.holds
    ]
    if stale:
        advice = f"If the change is meant, run: python -m tests.examples {name(page)}"
        pytest.fail("\n".join([*stale, advice]), pytrace=False)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=name)
def test_commands_that_are_not_run_have_real_options(page):
    app = make_app()
    for command in re.findall(r"^semspace (.*)", "".join(blocks(page, "sh")), re.MULTILINE):
        app.parse_args(shlex.split(command, comments=True), print_error=False, exit_on_error=False)


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


HEADER = "word   similarity\n-----  ----------\n"
SHOWN = HEADER + "army  0.9010\nnavy  0.9000\nfleet  0.7000\nsea  0.5000\n"


@pytest.mark.parametrize(
    ("rows", "same"),
    [
        ("army 0.9013\nnavy 0.8991\nfleet 0.7002\nsea 0.4999", True),
        ("navy 0.9008\narmy 0.9005\nfleet 0.7000\nsea 0.5000", True),
        ("army 0.9010\nnavy 0.9000\nfleet 0.7000\nocean 0.5004", True),
        ("army 0.9010\nnavy 0.9000\nfleet 0.6500\nsea 0.5000", False),
        ("army 0.9010\nnavy 0.9000\nsoup 0.7000\nsea 0.5000", False),
        ("army 0.9010\nnavy 0.9000\nsea 0.7000\nfleet 0.5000", False),
        ("army 0.9010\nnavy 0.9000\nfleet 0.7000", False),
    ],
)
def test_outputs_may_differ_only_by_rounding_and_near_ties(rows, same):
    assert agree(SHOWN, HEADER + rows) == same


def test_rewriting_replaces_stale_output_and_keeps_the_rest(tmp_path, store):
    template = (
        '```text title="a.txt"\none\ntwo\n```\n\n```console\n$ cat a.txt\n{}\n...\n```\n\n'
        "```python\nprint(1 + 1)\n```\n\n```text\n{}\n```\n"
    )
    (page := tmp_path / "page.md").write_text(template.format("old", 3))
    assert rewrite(page, store) == 2
    assert read(page) == template.format("one", 2)
    assert rewrite(page, store) == 0
