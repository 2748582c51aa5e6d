import copy
import pickle
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import semspace
from semspace import SemspaceError

TEXTS = {"a": "A red fox.", "b": "A red hen.", "c": "A grey owl."}


def held(space):
    corpus = space.corpus
    return {id: corpus.document_text(number) for number, id in enumerate(corpus.ids)}


@pytest.fixture
def space(tmp_path):
    return semspace.build(TEXTS, model="search", output=tmp_path / "s.space")


@pytest.mark.parametrize("where", ["memory", "one handle", "a handle each"])
def test_threads_lose_nothing(space, where):
    def add(number):
        handle = semspace.load(space.path) if where == "a handle each" else space
        handle.add({str(number): f"A note on {number}."})
        assert handle.search("fox")["id"][0] == "a"

    space = copy.copy(space) if where == "memory" else space
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    assert len(held(space if space.path is None else semspace.load(space.path))) == 11


def test_a_space_keeps_its_folder_after_a_change_of_directory(space, tmp_path, monkeypatch):
    backup = shutil.copytree(space.path, tmp_path / "backup" / "s.space")
    monkeypatch.chdir(tmp_path)
    loaded = semspace.load("s.space")
    monkeypatch.chdir("backup")
    loaded.remove("a")
    assert held(semspace.load(backup)) == TEXTS
    assert "a" not in held(semspace.load(space.path))


def test_a_stale_handle_cannot_undo_another_writer(space):
    semspace.load(space.path).add({"d": "A brown dog."})
    with pytest.raises(SemspaceError, match="has changed since"):
        space.save(space.path)
    assert "d" in held(semspace.load(space.path))
    space.save(space.path, force=True)
    space.save(space.path)
    assert held(semspace.load(space.path)) == TEXTS


@pytest.mark.parametrize(
    "detach", [copy.copy, copy.deepcopy, lambda space: pickle.loads(pickle.dumps(space))]
)
def test_a_copy_is_detached(space, detach):
    hits = space.search("fox")
    twin = detach(space)
    assert twin.search("fox") == hits
    twin.remove("a")
    assert twin.path is None
    assert held(space) == held(semspace.load(space.path)) == TEXTS


IDS = st.sampled_from("abcdef")
WORDS = st.lists(st.sampled_from(["fox", "hen", "owl", "barn", "café"]), min_size=1, max_size=3)
DOCUMENTS = st.dictionaries(IDS, WORDS.map(" ".join), min_size=1, max_size=4)
HANDLES = st.integers(0, 1)


class Handle:
    """A space, the documents that it should hold, and the folder's version that it last saw."""

    def __init__(self, space, documents, version):
        self.space, self.documents, self.version = space, documents, version


class SpacesAgainstDicts(RuleBasedStateMachine):
    """One folder and two handles, which may be stale or detached."""

    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.path, self.saved, self.version = Path(self.temporary.name, "s.space"), {}, 0

    def teardown(self):
        self.temporary.cleanup()

    def wrote(self, documents):
        self.saved, self.version = documents, self.version + 1

    @initialize(documents=DOCUMENTS)
    def start(self, documents):
        self.handles = [None, None]
        self.build(0, documents, False)
        self.load(1)

    @rule(number=HANDLES, documents=DOCUMENTS, keyword_only=st.booleans())
    def build(self, number, documents, keyword_only):
        space = semspace.build(documents, model="search", keyword_only=keyword_only, output=self.path)
        self.wrote(documents)
        self.handles[number] = Handle(space, documents, self.version)

    @rule(number=HANDLES)
    def load(self, number):
        self.handles[number] = Handle(semspace.load(self.path), self.saved, self.version)

    @rule(number=HANDLES)
    def detach(self, number):
        self.handles[number].space = copy.deepcopy(self.handles[number].space)

    @rule(number=HANDLES)
    def save(self, number):
        handle = self.handles[number]
        if handle.space.path and handle.version != self.version:
            with pytest.raises(SemspaceError, match="has changed since"):
                handle.space.save(self.path)
            return
        handle.space.save(self.path)
        self.wrote(handle.documents)
        handle.version = self.version

    def latest(self, number):
        return self.saved if self.handles[number].space.path else self.handles[number].documents

    def update(self, number, call, after, is_refused, writes=True):
        handle = self.handles[number]
        if is_refused:
            with pytest.raises(SemspaceError):
                call(handle.space)
            return
        assert call(handle.space)["documents"] == [len(after)]
        if handle.space.path and writes:
            self.wrote(after)
        handle.documents, handle.version = after, self.version

    @rule(number=HANDLES, documents=DOCUMENTS, replace=st.booleans())
    def add(self, number, documents, replace):
        before = self.latest(number)
        clashes = bool(before.keys() & documents.keys()) and not replace
        self.update(number, lambda space: space.add(documents, replace=replace), before | documents, clashes)

    @rule(number=HANDLES, ids=st.sets(IDS, min_size=1, max_size=2))
    def remove(self, number, ids):
        before = self.latest(number)
        after = {id: text for id, text in before.items() if id not in ids}
        self.update(number, lambda space: space.remove(sorted(ids)), after, not ids < before.keys())

    @rule(number=HANDLES, documents=DOCUMENTS, force=st.booleans())
    def sync(self, number, documents, force):
        before = self.latest(number)
        plan = self.handles[number].space.add(documents, sync=True, dry_run=True)
        assert set(plan.extras["removed_ids"]) == {id for id in before if before[id] != documents.get(id)}
        refused = 2 * len(before.keys() - documents.keys()) > len(before) and not force
        writes = documents != before
        self.update(
            number, lambda space: space.add(documents, sync=True, force=force), documents, refused, writes
        )

    @invariant()
    def all_hold_what_their_dicts_do(self):
        loaded = semspace.load(self.path)
        loaded.verify()
        for space, documents in [
            (loaded, self.saved),
            *((each.space, each.documents) for each in self.handles),
        ]:
            assert held(space) == documents
            found = space.search(["fox"], mode="keyword", snippets=False)["id"]
            assert set(found) == {id for id, text in documents.items() if "fox" in text}
        assert [path.name for path in self.path.parent.iterdir()] == ["s.space"]


SpacesAgainstDicts.TestCase.settings = settings(max_examples=8, stateful_step_count=15)
TestSpacesAgainstDicts = pytest.mark.filterwarnings("ignore::semspace.SemspaceWarning")(
    SpacesAgainstDicts.TestCase
)


@pytest.mark.filterwarnings("error:The old files")
def test_an_update_that_keeps_arrays_leaves_no_old_file(tmp_path):
    folder = tmp_path / "s.space"
    texts = {f"d{number}": f"A red fox, number {number}." for number in range(50)}
    space = semspace.build(texts, model="search", keyword_only=True, output=folder)
    space.add({"new": "A brown dog."})
    assert len(list(folder.glob("*.npy"))) == len(space.arrays)
    assert not (folder / ".semspace-journal").exists()
