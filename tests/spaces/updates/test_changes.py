import os
import shutil
import sys
from pathlib import Path

import pytest

import semspace
from semspace import SemspaceError

TEXTS = {
    "README.md": "A guide to the office.",
    "pay.md": "Pay comes each month.",
    "hours.md": "The office opens at nine.",
    "rules/leave.md": "Leave is twenty days.",
    "rules/README.md": "The rules of the office.",
}
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def held(space):
    corpus = semspace.load(space.path).corpus
    return {id: corpus.document_text(number) for number, id in enumerate(corpus.ids)}


def build(source, folder, **options):
    return semspace.build(source, model="search", keyword_only=True, output=folder / "s.space", **options)


@pytest.fixture
def notes(tmp_path):
    return write(tmp_path / "office" / "notes", TEXTS)


@pytest.fixture
def space(notes, tmp_path):
    return build(notes, tmp_path)


def test_a_sync_with_another_folder_needs_force(space, tmp_path):
    other = write(tmp_path / "other", {"menu.md": "Soup and bread."})
    with pytest.raises(SemspaceError, match=r"remove 5 of the 5 documents.*force"):
        space.add(other, sync=True)
    assert held(space) == TEXTS
    space.add(other, sync=True, force=True)
    assert held(space) == {"menu.md": "Soup and bread."}


def test_a_sync_with_another_table_of_numbered_rows_needs_force(tmp_path):
    def table(animal, first):
        return "id,text\n" + "".join(f"{first + day},A {animal} came on day {day}.\n" for day in range(20))

    write(tmp_path, {"a.csv": table("fox", 1), "b.csv": table("hen", 1), "renumbered.csv": table("fox", 2)})
    space = build(tmp_path / "a.csv", tmp_path)
    with pytest.raises(SemspaceError, match="replace the text of 20 of the 20"):
        space.add(tmp_path / "b.csv", sync=True)
    assert space.add(tmp_path / "renumbered.csv", sync=True)["documents"] == [20]
    space.add(tmp_path / "b.csv", sync=True, force=True)
    assert all("hen" in text for text in held(space).values())


def test_a_sync_with_a_subfolder_needs_force_even_if_it_holds_most(space, notes):
    write(notes, {f"rules/{number}.md": f"Rule {number}." for number in range(5)})
    space.add(notes, sync=True)
    with pytest.raises(SemspaceError, match="only part of"):
        space.add(notes / "rules", sync=True)
    assert len(held(space)) == 10


def test_a_dry_run_names_the_changes_and_touches_nothing(space, notes):
    write(notes, {"pay.md": "Pay comes each week.", "new.md": "A new desk."})
    (notes / "hours.md").unlink()
    before = {file: file.read_bytes() for file in space.path.iterdir()}
    plan = space.add(notes, sync=True, dry_run=True)
    assert {file: file.read_bytes() for file in space.path.iterdir()} == before
    assert plan.extras["added_ids"] == ["new.md", "pay.md"]
    assert plan.extras["removed_ids"] == ["pay.md", "hours.md"]
    assert plan.rows == space.add(notes, sync=True).rows


def test_removing_most_documents_needs_force():
    space = semspace.build({str(number): f"A note on {number}." for number in range(20)}, model="search")
    with pytest.raises(SemspaceError, match="remove 11 of the 20"):
        space.remove(range(11))
    assert "force" in space.remove(range(11), dry_run=True).extras["notes"][1]
    assert space.remove(range(11), force=True)["documents"] == [9]
    assert space.remove(range(11, 19))["documents"] == [1]


@needs_links
@pytest.mark.parametrize("name", ["rules", "pay.md"])
def test_a_dead_link_is_not_a_deletion(space, notes, tmp_path, name):
    (notes / name).rename(tmp_path / "away")
    (notes / name).symlink_to(tmp_path / "unplugged")
    (notes / "hours.md").unlink()
    with pytest.raises(SemspaceError, match=f"{name} cannot be read"):
        space.add(notes, sync=True)
    space.add(notes, sync=True, force=True)
    assert held(space).keys() == TEXTS.keys() - {"hours.md"}


@needs_links
def test_a_dead_link_to_a_table_keeps_its_rows(tmp_path):
    tables = {"a.csv": "id,text\nx,A fox.\ny,A hen.\n", "b.csv": "id,text\nz,An owl.\n"}
    space = build(folder := write(tmp_path / "tables", tables), tmp_path)
    (folder / "b.csv").unlink()
    (folder / "b.csv").symlink_to(tmp_path / "unplugged")
    assert space.add(folder, sync=True, force=True)["documents"] == [3]


@needs_links
def test_a_dead_link_that_held_nothing_does_not_stop_a_sync(space, notes):
    (notes / "old").symlink_to("nowhere")
    (notes / "pay.md").unlink()
    assert space.add(notes, sync=True)["removed"] == [1]


def test_an_unreadable_folder_is_not_a_deletion(space, notes, monkeypatch):
    def scandir(path, scan=os.scandir):
        if Path(path).name == "rules":
            raise PermissionError(13, "Permission denied")
        return scan(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(SemspaceError, match="rules"):
        space.add(notes, sync=True)
    assert held(space) == TEXTS


@pytest.mark.parametrize(
    ("start", "paths"),
    [
        (".", ["office/notes/rules/leave.md"]),
        (".", ["office/notes/rules"]),
        (".", ["office"]),
        (".", ["office/notes/rules/leave.md", "office/notes/rules/README.md"]),
        ("office/notes/rules", ["leave.md"]),
        ("office/notes/rules", ["../rules/./leave.md"]),
        ("office/notes/rules", ["."]),
    ],
)
def test_a_file_is_recognised_however_its_path_is_given(space, notes, tmp_path, monkeypatch, start, paths):
    write(notes, changed := {"rules/leave.md": "Leave is thirty days."})
    monkeypatch.chdir(tmp_path / start)
    paths = list(map(Path, paths))
    with pytest.raises(SemspaceError, match="already has the id"):
        space.add(paths)
    space.add(paths, replace=True)
    assert held(space) == TEXTS | changed


@needs_links
def test_a_file_is_recognised_through_a_link_and_after_a_move(space, notes, tmp_path):
    moved = write(notes.rename(tmp_path / "moved"), changed := {"rules/README.md": "No rules."})
    (tmp_path / "shortcut.md").symlink_to(moved / "rules" / "README.md")
    (tmp_path / "shortcut").symlink_to(moved / "rules")
    for path in (tmp_path / "shortcut" / "README.md", tmp_path / "shortcut.md"):
        space.add(path, replace=True)
        assert held(space) == TEXTS | changed


def test_a_file_is_recognised_without_its_neighbours(space, notes, tmp_path):
    shutil.rmtree(notes)
    write(tmp_path / "sent", changed := {"rules/leave.md": "Leave is thirty days."})
    space.add(tmp_path / "sent" / "rules" / "leave.md", replace=True)
    assert held(space) == TEXTS | changed


def test_a_new_file_with_an_old_name_replaces_nothing(space, notes):
    write(notes, new := {"travel/README.md": "Take the train."})
    space.add(notes / "travel" / "README.md", replace=True)
    assert held(space) == TEXTS | new
    assert space.add(notes, sync=True)["added"] == [0]


def test_a_table_without_ids_is_replaced_whole(tmp_path):
    tables = {"a.csv": "text\nA fox.\nA hen.\n", "b.csv": "text\nAn owl.\n"}
    space = build(folder := write(tmp_path / "tables", tables), tmp_path)
    write(folder, {"a.csv": "text\nA wolf.\n"})
    space.add(folder / "a.csv", replace=True)
    assert held(space) == {"a.csv:1": "A wolf.", "b.csv:1": "An owl."}
    with pytest.raises(SemspaceError, match="these have none"):
        build(folder / "b.csv", tmp_path).add(folder / "b.csv", replace=True)


def test_a_sync_reads_in_the_encoding_of_the_build(tmp_path):
    (folder := tmp_path / "czech").mkdir()
    for name, text in {"a.txt": "Lékař přišel.", "b.txt": "Žena čte."}.items():
        (folder / name).write_text(text, "iso8859-2")
    space = build(folder, tmp_path, encoding="iso8859-2")
    assert space.add(folder, sync=True).rows == [{"added": 0, "removed": 0, "documents": 2}]
