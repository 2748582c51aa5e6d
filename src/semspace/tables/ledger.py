"""Which files semspace wrote, so that it can replace those and no others.

The ledger is a folder in the user's state directory. Each entry is named by a digest of a file's path and
holds a digest of its content, so it shows neither names nor text.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

FOLDER_VARIABLE = "SEMSPACE_LEDGER"
KEPT_SECONDS = 2 * 365 * 24 * 3600


def content_digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def recorded_digest(file: Path) -> str | None:
    """The digest of what semspace last wrote at that path, if it wrote there."""
    try:
        return _entry(file).read_text("ascii", "replace")
    except OSError:
        return None


def record(file: Path, digest: str) -> None:
    """A ledger that cannot be written is no error. The file then counts as the user's own."""
    with suppress(OSError):
        entry = _entry(file)
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.write_text(digest, "ascii")
        if digest.startswith("00"):  # one write in 256
            _forget_old_entries(entry.parent)


def _entry(file: Path) -> Path:
    from platformdirs import user_state_path

    folder = os.environ.get(FOLDER_VARIABLE) or user_state_path("semspace", appauthor=False) / "written"
    name = hashlib.sha256(os.fsencode(os.path.normcase(file.resolve()))).hexdigest()
    return Path(folder, f"{name}.written")


def _forget_old_entries(folder: Path) -> None:
    for entry in folder.glob("*.written"):
        if time.time() - entry.stat().st_mtime > KEPT_SECONDS:
            entry.unlink()
