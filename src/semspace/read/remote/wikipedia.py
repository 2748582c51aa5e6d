"""An even sample of one language's Wikipedia, from the Parquet files of wikimedia/wikipedia.

A Parquet file is stored as groups of rows that can be fetched singly. They are taken in an order of which
every beginning is spread evenly over all the files, until there are enough words. Each is cached as it
comes, so a stopped download goes on from the next.
"""

import io
import json
import re
import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import regex

from ..._runtime.progress import Progress, tracked
from ...errors import SemspaceError, require, some
from ...text.languages import find_language
from .addresses import Fetched
from .downloads import Download, Unreachable, cache_folder, digest, get, retried
from .hub import Repository, hub_session, open_repository

if TYPE_CHECKING:
    from pyarrow import Table
    from requests import Session

REPOSITORY, DUMP, DUMP_DATE = "wikimedia/wikipedia", "20231101", "1 November 2023"
MAX_WORDS = 100_000_000
FEWEST_GROUPS = 16  # so that a small sample is spread out too
_GOLDEN = (5**0.5 - 1) / 2
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
# Scripts without spaces are counted as words of their usual length.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Line_Break=SA}{1,5}|\w+")


def read_cap(max_words: int | str | None) -> int | None:
    """A number of words such as 20M, or None for "all"."""
    text = re.sub(r"[_ ]|,(?=\d{3})", "", str(MAX_WORDS if max_words is None else max_words).lower())
    if text == "all":
        return None
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?(?:e\d)?)([kmbg]?)", text)
    if not match or not (cap := round(float(match[1]) * _MULTIPLES[match[2]])):
        raise SemspaceError(f"cannot read --max-words {max_words!r}; write a number such as 20M, or all")
    return cap


def fetch_wikipedia(language: str, max_words: int | str | None, progress: Progress) -> Fetched:
    """A Parquet file of articles. Once it is in the cache, the network is not used."""
    cap, code = read_cap(max_words), language.strip("/ ").lower()
    if not re.fullmatch(r"[a-z][a-z-]{1,30}", code):
        raise SemspaceError("name a Wikipedia by its language code, as in wikipedia:simple or wikipedia:de")
    require("pyarrow", "remote", "fetching a Wikipedia")
    with cache_folder("wikipedia", f"{DUMP}.{code}", str(cap or "all")) as folder:
        sample, record = folder / f"wikipedia-{code}.parquet", folder / "origin.json"
        if not (sample.exists() and record.exists()):
            repository = open_repository(REPOSITORY, "dataset")
            paths, pieces = _paths(repository, code), folder / "pieces" / repository.commit[:12]
            pieces.mkdir(parents=True, exist_ok=True)
            with hub_session() as session:
                shards = [
                    _open_shard(session, repository.url(path), path, pieces)
                    for path in tracked(paths, "finding articles", len(paths), progress)
                ]
                articles, fetched = _fetch_groups(shards, cap, pieces, progress)
            kept = _gather(fetched, cap, pieces / "sample", progress)
            record.write_text(json.dumps(_origin(code, repository.commit, kept, articles)))
            (pieces / "sample").replace(sample)
            shutil.rmtree(pieces.parent)
        return Fetched({str(sample): sample.name}, json.loads(record.read_bytes()))


def _origin(code: str, commit: str, kept: int, articles: int) -> str:
    part = f"an even sample of {kept:,} of the" if kept < articles else "all"
    return (
        f"The text was {part} {articles:,} articles of {code}.wikipedia.org in the dump of {DUMP_DATE} "
        f"({REPOSITORY}, {DUMP}.{code}, on the Hugging Face hub, at revision {commit})."
    )


def _paths(repository: Repository, code: str) -> list[str]:
    editions: dict[str, list[str]] = {}
    for path in repository.paths:
        if match := re.fullmatch(rf"{DUMP}\.([^/]+)/.+\.parquet", path):
            editions.setdefault(match[1], []).append(path)
    if code in editions:
        return editions[code]
    close = [name for name in editions if name == find_language(code)]
    close = close or get_close_matches(code, editions) or ["simple", "en", "de"]
    raise SemspaceError(
        f"there is no Wikipedia {code!r} in {REPOSITORY}; use the code that starts its address, "
        f"such as {some(f'wikipedia:{name}' for name in close)}"
    )


class _NoRanges(SemspaceError):
    """The server sends only whole files."""


def _open_shard(session: "Session", url: str, name: str, folder: Path) -> "_Shard | Path":
    """A mirror that cannot send parts of a file has to send all of it."""
    try:
        return _Shard(session, url, name)
    except _NoRanges:
        (folder := folder / digest(name)).mkdir(exist_ok=True)
        return Download(session, url, name, folder, is_fixed=True).run(lambda done, size: None)


class _Shard(io.RawIOBase):
    """A file on the hub, of which only the bytes that are read are fetched."""

    def __init__(self, session: "Session", url: str, name: str) -> None:
        self._session, self._url, self.name = session, url, name
        self._place = self._size = 0
        self._fetch(0, 1)  # the answer gives the size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._size)[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        data = self._fetch(self._place, size) if size else b""
        self._place += len(data)
        return data

    def _fetch(self, start: int, size: int) -> bytes:
        def attempt() -> bytes:
            span = {"Range": f"bytes={start}-{start + size - 1}"}
            with get(self._session, self._url, self.name, span) as response:
                sent = re.fullmatch(rf"bytes {start}-(\d+)/(\d+)", response.headers.get("Content-Range", ""))
                if not sent:
                    raise _NoRanges(f"the server stopped sending parts of {self.name}; try again")
                self._size = int(sent[2])
                if len(response.content) != int(sent[1]) + 1 - start:
                    raise Unreachable(f"{self.name} was cut short; run the command again to go on")
                return response.content

        return retried(attempt)


def _fetch_groups(
    shards: list[_Shard | Path], cap: int | None, folder: Path, progress: Progress
) -> tuple[int, dict[Path, int]]:
    """How many articles there are in all, and the file and words of each group that was taken."""
    from pyarrow import ArrowException, parquet

    try:
        opened = [
            parquet.ParquetFile(shard, pre_buffer=False)
            for shard in tracked(shards, "listing articles", len(shards), progress)
        ]
        groups = [(file, group) for file in opened for group in range(file.num_row_groups)]
        fetched: dict[Path, int] = {}
        words = 0
        for number in _spread(len(groups)):
            if cap and words >= cap and len(fetched) >= FEWEST_GROUPS:
                break
            path = folder / f"{number:07}.parquet"
            if path.exists():
                articles = parquet.read_table(path)
            else:
                file, group = groups[number]
                articles = file.read_row_group(group, use_threads=False)
                parquet.write_table(articles, folder / "piece")
                (folder / "piece").replace(path)
            fetched[path] = _words(articles)
            words += fetched[path]
            enough = min(words / cap, len(fetched) / FEWEST_GROUPS, 1) if cap else 0
            progress("downloading", max(enough, len(fetched) / len(groups)), 1)
    except ArrowException as error:
        raise SemspaceError(
            f"a file of {REPOSITORY} is damaged ({error}); delete {folder} and try again"
        ) from None
    total = sum(file.metadata.num_rows for file in opened)
    for file in opened:
        file.close()
    return total, fetched


def _spread(count: int) -> Iterator[int]:
    """Each number below `count` once. Steps of the golden ratio keep those taken so far evenly apart."""
    places = np.arange(count) * _GOLDEN % 1
    return iter(np.argsort(np.argsort(places)).tolist())


def _words(articles: "Table") -> int:
    """About how many words the articles have: their length, times the words in a character of a sample."""
    from pyarrow import compute

    texts = articles["text"].fill_null("")
    sampled = texts.take(np.arange(0, len(texts), len(texts) // 50 + 1)).to_pylist()
    sample = "\n".join(text[:5000] for text in sampled)
    characters = compute.sum(compute.utf8_length(texts), min_count=0).as_py()
    return round(characters * len(_WORD.findall(sample)) / max(len(sample), 1))


def _gather(fetched: dict[Path, int], cap: int | None, target: Path, progress: Progress) -> int:
    """Write the groups in their order as one file, thinned evenly to the cap. Gives the articles kept."""
    from pyarrow import parquet

    if not (words := sum(fetched.values())):
        raise SemspaceError("that Wikipedia holds no text; choose another")
    share, paths = min(cap / words, 1) if cap else 1, sorted(fetched)
    seen = kept = 0
    with parquet.ParquetWriter(target, parquet.read_schema(paths[0])) as writer:
        for path in tracked(paths, "gathering articles", len(paths), progress):
            articles = parquet.read_table(path)
            due = np.ceil(share * np.arange(seen, seen + len(articles) + 1))
            chosen = articles.filter(np.diff(due) > 0)
            writer.write_table(chosen)
            seen, kept = seen + len(articles), kept + len(chosen)
    return kept
