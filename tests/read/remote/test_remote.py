"""Inputs that are downloaded: https://, hf:// and wikipedia:."""

import io
import random
import threading
from collections import Counter
from pathlib import Path

import pytest

import semspace
from semspace import SemspaceError
from semspace._runtime.progress import silent
from semspace.read.documents import Reader
from semspace.read.remote.addresses import Address
from semspace.read.remote.fetching import fetch
from semspace.read.remote.wikipedia import read_cap
from tests.saved import contents

arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
TEXT = b"the ship left port\n\nthe doctor saw the nurse\n\na ship in port\n\na nurse and a doctor\n"


def fetched(address, **options):
    [path] = fetch(Address(address), silent, **options).labels
    return Path(path)


def holds(folder, secret):
    return any(
        secret in contents(path) or secret.decode() in path.name
        for path in folder.rglob("*")
        if path.is_file()
    )


@pytest.fixture(scope="module")
def shards():
    """Four files of 50 groups of 20 articles of 100 words."""
    rng, files = random.Random(0), []
    words = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(500)]
    for shard in range(4):
        rows = [
            {"id": str(n), "url": f"u/{n}", "title": f"T{n}", "text": " ".join(rng.choices(words, k=100))}
            for n in range(1000 * shard, 1000 * shard + 1000)
        ]
        data = io.BytesIO()
        parquet.write_table(arrow.Table.from_pylist(rows), data, row_group_size=20, write_statistics=False)
        files.append(data.getvalue())
    return files


@pytest.fixture
def wikipedia(server, shards):
    for number, data in enumerate(shards):
        server.publish("wikimedia/wikipedia", f"20231101.de/train-{number:05}-of-00004.parquet", data)
    server.publish("wikimedia/wikipedia", "20231101.simple/train-00000-of-00001.parquet", shards[0])
    return server


def test_a_wikipedia_is_built_and_its_origin_is_in_the_methods(wikipedia, cli, tmp_path):
    done = cli("build", "wikipedia:simple", "-o", tmp_path / "s", "--dims", "3", "--json")
    assert done.status == 0, done.err
    space = semspace.load(tmp_path / "s")
    assert space.corpus.ids == list(map(str, range(1000)))
    for fact in ("all 1,000 articles", "1 November 2023", wikipedia.commit):
        assert fact in semspace.methods(space)
    assert all(headers["authorization"] == "Bearer hf_secret" for _, headers in wikipedia.asked)
    assert not holds(tmp_path, b"hf_secret")
    wikipedia.asked.clear()
    fetched("wikipedia:simple")
    assert not wikipedia.asked


@pytest.mark.parametrize("cap", [4_000, 40_000])
def test_a_sample_is_even_and_only_it_is_fetched(wikipedia, shards, cap):
    ids = list(map(int, parquet.read_table(fetched("wikipedia:de", max_words=cap))["id"].to_pylist()))
    assert ids == sorted(ids)
    assert 100 * len(ids) == pytest.approx(cap, rel=0.03)
    assert list(Counter(id // 1000 for id in ids).values()) == pytest.approx([len(ids) / 4] * 4, rel=0.3)
    assert wikipedia.sent < sum(map(len, shards)) / 3


def test_a_mirror_without_ranges_gives_the_same_sample(wikipedia, monkeypatch, tmp_path):
    sample = parquet.read_table(fetched("wikipedia:de", max_words="4k"))
    wikipedia.has_ranges = False
    monkeypatch.setenv("SEMSPACE_CACHE", str(tmp_path / "another"))
    assert parquet.read_table(fetched("wikipedia:de", max_words="4k")) == sample


def test_a_redirect_to_another_server_carries_no_token(wikipedia):
    with type(wikipedia)() as store:
        threading.Thread(target=store.serve_forever, args=[0.01], daemon=True).start()
        store.files = wikipedia.files
        wikipedia.moved = {path: f"{store.url}{path}?signature=1" for path in store.files}
        assert parquet.read_table(fetched("wikipedia:simple", max_words=2000)).num_rows == pytest.approx(
            20, abs=1
        )
        store.shutdown()
    assert store.asked
    assert "hf_secret" not in str(store.asked)


def test_a_stopped_wikipedia_goes_on(wikipedia, shards):
    wikipedia.budget = len(shards[0]) * 3 // 4
    with pytest.raises(SemspaceError, match="again"):
        fetched("wikipedia:simple")
    wikipedia.budget, wikipedia.sent = 1 << 40, 0
    assert parquet.read_table(fetched("wikipedia:simple")) == parquet.read_table(io.BytesIO(shards[0]))
    assert wikipedia.sent < len(shards[0]) * 2 / 3


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("wikipedia:german", "such as wikipedia:de"),
        ("wikipedia:../x", "language code"),
        ("hf://datasets/no/such/a.txt", "no dataset no/such"),
        ("hf://datasets/wikimedia/wikipedia/x", "it holds 20231101.de"),
        ("hf://x", "write it as"),
    ],
)
def test_a_wrong_name_is_explained(wikipedia, address, message):
    with pytest.raises(SemspaceError, match=message):
        fetched(address)


def test_caps():
    assert list(map(read_cap, [None, "20M", "1.5m", "1,000", 1e6, "all"])) == [
        10**8,
        2e7,
        15e5,
        1000,
        1e6,
        None,
    ]
    for cap in ("0", -1, "many"):
        with pytest.raises(SemspaceError, match="such as 20M"):
            read_cap(cap)


def test_a_folder_on_the_hub_is_read_without_its_readme(server):
    for path in ("README.md", "talks/a_1990.txt", "talks/b_1991.txt", ".gitattributes"):
        server.publish("un/talks", path, TEXT)
    space = semspace.build("hf://datasets/un/talks", model="search", pattern="{country}_{year}.txt")
    assert space.corpus.ids == ["a_1990.txt", "b_1991.txt"]
    assert space.corpus.metadata["year"] == ["1990", "1991"]
    assert server.commit in semspace.methods(space)
    server.budget = 0
    with pytest.warns(UserWarning, match="cannot be reached"):
        assert semspace.build("hf://datasets/un/talks", model="search").corpus.ids == space.corpus.ids


def test_no_secret_of_an_address_is_kept_or_shown(server, cli, tmp_path):
    server.files["/secret/a.txt"] = TEXT
    (tmp_path / "b.txt").write_bytes(TEXT)
    url = server.url.replace("//", "//me:secret@") + "/secret/a.txt?sig=secret#secret"
    done = cli("build", url, tmp_path / "b.txt", "-o", tmp_path / "s", "--dims", "2")
    assert semspace.load(tmp_path / "s").corpus.ids == ["b.txt", "a.txt"]
    failed = cli("build", url.replace("a.txt", "c.txt"), "-o", tmp_path / "t")
    assert "404" in failed.error
    assert "secret" not in done.err.replace(tmp_path.name, "") + failed.error
    assert not holds(tmp_path, b"secret")
    assert all("hf_secret" not in str(headers) for _, headers in server.asked)


def test_a_download_resumes_and_is_renewed_only_when_the_file_changes(server):
    url, data = server.url + "/a.txt", TEXT * 5000
    server.files["/a.txt"], server.budget = data, 300_000
    with pytest.raises(SemspaceError, match="again"):
        fetched(url)
    server.budget, server.sent = 1 << 40, 0
    assert fetched(url).read_bytes() == fetched(url).read_bytes() == data
    assert server.sent < len(data) / 2
    server.files["/a.txt"], server.budget = data.upper(), server.sent + 300_000
    with pytest.raises(SemspaceError, match="again"):
        fetched(url)
    server.files["/a.txt"], server.budget = data.title(), 1 << 40
    assert fetched(url).read_bytes() == data.title()


def test_a_name_from_the_server_stays_in_the_cache(server, tmp_path):
    server.files["/download"] = TEXT
    server.headers["Content-Disposition"] = 'attachment; filename="../../up.csv"'
    path = fetched(server.url + "/download")
    assert (path.name, path.parent.parent) == ("up.csv", tmp_path / "cache" / "downloads")


def test_vectors_are_imported_from_an_address(server, cli, tmp_path):
    server.files["/v.vec"] = vectors = b"2 2\ncat 1 0\ndog 1 1\n"
    server.publish("a/b", "v.vec", vectors)
    assert cli("import", server.url + "/v.vec?token=secret", "-o", tmp_path / "s").status == 0
    assert semspace.load(tmp_path / "s").settings["source"] == "v.vec"
    assert len(semspace.import_vectors("hf://datasets/a/b/v.vec")) == 2


def test_texts_that_are_addresses_are_not_fetched(server):
    url = server.url + "/a.txt"
    for texts in ([url, "a ship", "a ship"], [url, url], {"a": url, "b": url}, [{"text": url}]):
        assert "txt" in semspace.tokenise(texts).words
    assert not server.asked


def test_a_page_and_a_scripts_download_are_read_as_what_they_are(server):
    server.files = {"/wiki/Ship": b"<!DOCTYPE html><p>A ship", "/get.php": b"id,text\na,A nurse\n"}
    assert next(iter(Reader(fetched(f"{server.url}/wiki/Ship")))).texts == [b"A ship"]
    server.headers = {"Content-Disposition": 'attachment; filename="wards.csv"'}
    assert next(iter(Reader(fetched(f"{server.url}/get.php?id=3")))).texts == [b"A nurse"]
