"""The file that makes a folder a space, and names the files that belong to it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from ..errors import SemspaceError
from .checksums import Damage

FORMAT = "semspace"
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_OPENING = re.compile(rb'\s*\{\s*"format":\s*"semspace"')
_FILE = re.compile(r'"file":\s*"([\w.-]+\.[0-9a-f]{8}\.npy)"')


def _checksum(entries: Mapping[str, Any]) -> str:
    """Of the values and not the layout, so that a space still opens after its line ends were converted."""
    return xxh3_64_hexdigest(json.dumps(entries).encode())


def _layout(entries: Mapping[str, Any]) -> bytes:
    return json.dumps(entries, indent=1).encode() + b"\n"


def encode(manifest: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    entries = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest, "arrays": arrays}
    return _layout(entries | {"checksum": _checksum(entries)})


def decode(text: bytes, path: Path) -> tuple[int, dict[str, Any]]:
    """The format's version, and the other entries once they are checked."""
    entries = json.loads(text)
    if entries.get("format") != FORMAT and "format_version" not in entries:
        raise SemspaceError(f"{path} is not a semspace space; make one with 'semspace build'")
    version, checksum = entries["format_version"], entries.pop("checksum", None)
    is_whole = checksum == _checksum(entries)
    if version > FORMAT_VERSION:
        doubt = "" if is_whole else ", or restore a copy if it is damaged"
        raise SemspaceError(
            f"{path} has the newer format version {version}, and this semspace reads up to {FORMAT_VERSION}; "
            f"upgrade semspace{doubt}"
        )
    if not is_whole and (entries["format"], version, checksum) != (FORMAT, 1, None):
        raise Damage(f"{MANIFEST} is not as it was saved", path)
    del entries["format"], entries["format_version"]
    return version, entries


def has_saved_layout(text: bytes) -> bool:
    return text == _layout(json.loads(text))


def revision(text: bytes) -> str:
    """Differs after every save, since each names new files."""
    return xxh3_64_hexdigest(text)


def read_bytes(path: Path) -> bytes:
    """The folder's manifest, or nothing."""
    try:
        return (path / MANIFEST).read_bytes()
    except OSError:
        return b""


def is_space(path: Path) -> bool:
    try:
        return bool(json.loads(read_bytes(path))["format"] == FORMAT)
    except (ValueError, KeyError, TypeError):
        return False


def named_files(path: Path) -> set[str]:
    """The array files in the folder's manifest, even a broken one. Another program's manifest names none."""
    text = read_bytes(path)
    if _OPENING.match(text) or is_space(path):
        return set(_FILE.findall(text.decode(errors="replace")))
    return set()
