"""The cache, and downloads into it that can be resumed.

No message here holds a whole address, since it may carry a password or a signature.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from email.message import Message
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote, urlparse

from filelock import FileLock
from platformdirs import user_cache_path

from ..._runtime.memory import format_size
from ..._runtime.progress import Progress
from ...errors import SemspaceError, require, warn
from ..files import suffix_of
from ..formats import READABLE
from .addresses import Fetched

if TYPE_CHECKING:
    from requests import Response, Session

T = TypeVar("T")

TIMEOUT = 30  # seconds of silence
TRIES = 3
_CHUNK = 1 << 16
_RECORD, _PART = ".download.json", ".part"


class Unreachable(SemspaceError):
    """The connection failed, so a later try may succeed."""


def cache_root() -> Path:
    return Path(os.environ.get("SEMSPACE_CACHE") or user_cache_path("semspace", appauthor=False))


@contextmanager
def cache_folder(*names: str) -> Iterator[Path]:
    """A folder in the user's cache that no other process is writing."""
    root = cache_root()
    folder = root.joinpath("downloads", *names)
    try:
        (root / "downloads").mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield folder
    except OSError as error:
        raise SemspaceError(
            f"cannot write in {root}: {error.strerror or error}; set SEMSPACE_CACHE to another folder"
        ) from error


def digest(text: str) -> str:
    """A name for a folder that does not give away what it stands for."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def open_session(headers: Mapping[str, str] | None = None) -> "Session":
    """A redirect to another host is followed without the Authorization header."""
    session = require("requests", "remote", "downloading").Session()
    session.headers.update({**(headers or {}), "Accept-Encoding": "identity"})
    return session


@contextmanager
def get(session: "Session", url: str, name: str, headers: Mapping[str, str]) -> Iterator["Response"]:
    """A response whose body is still to be read. `name` is what messages call it."""
    from requests import RequestException
    from urllib3.exceptions import HTTPError

    try:
        with session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            status = f"{response.status_code} {response.reason}"
            if response.status_code >= 500 or response.status_code == 429:
                raise Unreachable(f"cannot download {name}: the server answers {status}; try again later")
            if response.status_code >= 400:
                raise SemspaceError(
                    f"cannot download {name}: the server answers {status}; check the address and your access"
                )
            yield response
    except (RequestException, HTTPError) as error:
        raise Unreachable(
            f"cannot download {name} ({type(error).__name__}); check the address and the network, and run "
            "the command again to go on from where it stopped"
        ) from None


def retried(attempt: Callable[[], T]) -> T:
    """Try again after a broken connection."""
    for _ in range(TRIES - 1):
        with suppress(Unreachable):
            return attempt()
    return attempt()


class Download:
    """One file in a folder of its own. It is `is_fixed` if its address names a version that cannot change."""

    def __init__(self, session: "Session", url: str, name: str, folder: Path, is_fixed: bool = False) -> None:
        self._session, self._url, self._name, self._folder = session, url, name, folder
        self._is_fixed = is_fixed
        try:
            self.record: dict[str, str] = json.loads((folder / _RECORD).read_bytes())
        except (FileNotFoundError, ValueError):
            self.record = {}

    @property
    def path(self) -> Path:
        return self._folder / self.record.get("name", "download")

    def run(self, report: Callable[[int, int | None], None]) -> Path:
        """The file's path. `report` is given the bytes that are here, and all that there are."""
        if not (self._is_fixed and self.path.exists()):
            try:
                retried(partial(self._attempt, report))
            except Unreachable:
                if not self.path.exists():
                    raise
                warn(f"{self._name} cannot be reached, so the copy of {self.record['date']} is used")
        return self.path

    def _attempt(self, report: Callable[[int, int | None], None]) -> None:
        part = self._folder / _PART
        done = part.stat().st_size if part.exists() else 0
        with get(self._session, self._url, self._name, self._conditions(done)) as response:
            if response.status_code == 304:
                return
            if response.status_code != 206:
                done = 0
                part.unlink(missing_ok=True)
                self._begin(response)
            elif not response.headers.get("Content-Range", "").startswith(f"bytes {done}-"):
                part.unlink(missing_ok=True)
                raise Unreachable(f"cannot download {self._name}: the server sent another part of it")
            size = int(self.record["size"]) if self.record["size"].isdecimal() else None
            if size and size - done > (free := shutil.disk_usage(self._folder).free):
                raise OSError(f"{self._name} needs {format_size(size)} and {format_size(free)} is free")
            with part.open("ab") as file:
                for chunk in response.raw.stream(_CHUNK, decode_content=False):
                    done += file.write(chunk)
                    report(done, size)
        if size and done < size:
            raise Unreachable(f"{self._name} was cut short; run the command again to go on")
        part.replace(self.path)

    def _conditions(self, done: int) -> dict[str, str]:
        """Headers that ask for the file only if it has changed, or for its rest only if it has not."""
        etag, modified = self.record.get("etag", ""), self.record.get("modified", "")
        if self.path.exists():
            known = {"If-None-Match": etag, "If-Modified-Since": modified}
            return {header: value for header, value in known.items() if value}
        if not done or self.record.get("size", str(done)) == str(done):
            return {}
        if self._is_fixed:
            return {"Range": f"bytes={done}-"}
        version = etag if etag.startswith('"') else modified  # a weak tag does not vouch for the bytes
        return {"Range": f"bytes={done}-", "If-Range": version} if version else {}

    def _begin(self, response: "Response") -> None:
        self.path.unlink(missing_ok=True)
        offered = Message()
        offered["Content-Disposition"] = response.headers.get("Content-Disposition", "")
        own = file_name(self._url)  # It may be that of a script, such as download.php.
        self.record = {
            "name": own if suffix_of(own) in READABLE else _safe(offered.get_filename() or own),
            "etag": response.headers.get("ETag", ""),
            "modified": response.headers.get("Last-Modified", ""),
            "size": response.headers.get("Content-Length", ""),
            "date": date.today().isoformat(),
        }
        (self._folder / _RECORD).write_text(json.dumps(self.record))


def file_name(url: str) -> str:
    return _safe(unquote(urlparse(url).path.rstrip("/").rpartition("/")[2]))


def _safe(name: str) -> str:
    """A name that stays within its folder and that any system can store."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1])
    return name.encode(errors="replace")[-150:].decode(errors="ignore").strip(". ") or "download"


def fetch_url(url: str, progress: Progress) -> Fetched:
    """The file at an http or https address. Its origin names only the host and the file."""
    try:
        host = urlparse(url).hostname
    except ValueError:
        host = None
    if not host:
        raise SemspaceError("the address has no host; write it as https://example.org/texts.zip")
    with open_session() as session, cache_folder(digest(url)) as folder:
        download = Download(session, url, f"{file_name(url)} from {host}", folder)
        path = download.run(partial(progress, "downloading"))
    origin = f"The file {path.name} was downloaded from {host} on {download.record['date']}."
    return Fetched({str(path): path.name}, origin)
