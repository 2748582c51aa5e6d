import os
import stat
import subprocess
import sys

import pytest

import semspace
from semspace import SemspaceError, Table
from semspace.plots.figure import new_figure, save_figure
from semspace.tables.targets import replacing

TABLE = Table({"word": ["ship"]})
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("a.csv", "neighbors SPACE doctor -o"),
        ("a.xlsx", "similarity SPACE doctor nurse -o"),
        ("a.svg", "neighbors SPACE doctor --plot"),
        ("a.svg", "explain SPACE doctor nurse --plot"),
        ("a.txt", "info SPACE --methods -o"),
        ("a.txt", "export SPACE"),
        ("a.txt.gz", "export SPACE"),
        ("a.jsonl", "export SPACE"),
        ("a.run", "evaluate SPACE queries.tsv --qrels judged.qrels --run"),
    ],
)
def test_a_command_replaces_only_its_own_unchanged_file(cli, lsa, folder, name, command):
    (folder / "queries.tsv").write_text("q1\tdoctor nurse\n")
    (folder / "judged.qrels").write_text("q1 0 d0 1\n")
    arguments = [lsa.path if part == "SPACE" else part for part in command.split()] + [name]
    (file := folder / name).write_text("mine")
    assert "no record of writing it" in cli(*arguments).error
    assert file.read_text() == "mine"
    assert cli(*arguments, "--force").status == 0
    assert cli(*arguments).status == 0
    file.write_bytes(edited := file.read_bytes()[:-1] + b"?")
    assert "has changed since" in cli(*arguments).error
    assert file.read_bytes() == edited


def test_python_calls_keep_a_users_file_unless_forced(lsa, folder):
    for name, save in {
        "a.csv": TABLE.save,
        "a.svg": lambda path, **force: save_figure(new_figure()[0], path, **force),
        "a.vec": lambda path, **force: semspace.export(lsa, path, **force),
    }.items():
        (file := folder / name).write_text("mine")
        with pytest.raises(SemspaceError, match="force"):
            save(file)
        assert file.read_text() == "mine"
        save(file, force=True)
        assert file.read_text("utf-8") != "mine"


def test_the_refusal_comes_before_the_work(cli, folder):
    for name in ("a.csv", "a.png", "a.html"):
        (folder / name).write_text("mine")
    for command in (
        "neighbors absent.space ship -o a.csv",
        "neighbors absent.space ship --plot a.png",
        "change absent.space --by year --plot a.png",
        "replicate landauer1997 absent.txt --report a.html",
    ):
        assert "--force" in cli(*command.split()).error


def test_a_copy_of_our_file_is_the_users_and_an_empty_file_is_nobodys(folder):
    TABLE.save("a.csv")
    (folder / "final.csv").write_bytes((folder / "a.csv").read_bytes())
    with pytest.raises(SemspaceError, match="no record"):
        TABLE.save("final.csv")
    (folder / "empty.csv").touch()
    TABLE.save("empty.csv")
    assert (folder / "empty.csv").read_text() == "word\nship\n"


def test_a_read_only_file_needs_force_and_stays_read_only(folder):
    TABLE.save(file := folder / "a.csv")
    file.chmod(0o444)
    with pytest.raises(SemspaceError, match="read-only"):
        Table({"word": ["sail"]}).save(file)
    Table({"word": ["sail"]}).save(file, force=True)
    assert (file.read_text(), file.stat().st_mode & stat.S_IWUSR) == ("word\nsail\n", 0)


def test_force_never_replaces_an_input(cli, lsa, folder):
    (folder / "a.csv").write_text("a,b\ndoctor,nurse\n")
    assert "is an input" in cli("score", lsa.path, "a.csv", "-o", "a.csv", "--force").error


@posix
def test_a_private_file_is_private_throughout(folder):
    TABLE.save(file := folder / "a.csv")
    file.chmod(0o640)
    with replacing(file) as draft:
        draft.write_text("new")
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


def test_a_file_saved_meanwhile_is_kept(folder):
    with pytest.raises(SemspaceError, match="no record"), replacing("a.csv") as draft:
        draft.write_text("ours")
        (folder / "a.csv").write_text("theirs")
    assert [file.read_text() for file in folder.iterdir()] == ["theirs"]


def test_a_failed_write_leaves_the_old_file(folder):
    (folder / "a.csv").write_text("old")
    with pytest.raises(SemspaceError, match="No space left"), replacing("a.csv", force=True) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


def test_the_next_writer_clears_a_killed_writers_draft_but_not_a_running_ones(folder):
    script = (
        "import os; from semspace.tables.targets import replacing\n"
        "with replacing('a.csv') as draft: draft.write_text('secret'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert [file.read_text() for file in folder.iterdir()] == ["secret"]
    with replacing("b.csv") as draft:
        draft.write_text("running")
        TABLE.save("c.csv")
    assert sorted(os.listdir()) == ["b.csv", "c.csv"]


def test_the_ledger_holds_no_names_or_text_and_may_be_unwritable(folder, monkeypatch):
    monkeypatch.setenv("SEMSPACE_LEDGER", str(folder / "ledger"))
    TABLE.save("private.csv")
    [entry] = (folder / "ledger").iterdir()
    assert set(entry.stem + entry.read_text()) <= set("0123456789abcdef")
    monkeypatch.setenv("SEMSPACE_LEDGER", str(folder / "private.csv" / "ledger"))
    TABLE.save("other.csv")
    assert (folder / "other.csv").read_text() == "word\nship\n"
