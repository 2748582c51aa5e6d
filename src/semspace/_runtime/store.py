"""A saved space: a folder with a JSON manifest and the .npy arrays that it names.

Array files are never rewritten. A save adds new files and then replaces the manifest in one rename, so a
kill at any moment leaves the old space or the new one, and readers keep the arrays that they have mapped.
"""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import orjson

from ..errors import SemspaceError
from .disk import DiskArray, Stored, panels, write_array

FORMAT = "semspace"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
LOCK = ".lock"
_OUR_FILE = re.compile(r"[\w.]+\.[0-9a-f]{8}\.(npy|json)")
_WORDS = re.compile(r"(corpus\.)?words\.[0-9a-f]{8}\.npy")  # by which a space is known without its manifest

Arrays = dict[str, Stored]


def pack(value: object) -> np.ndarray:
    """Labels or other JSON values as an array of bytes."""
    return np.frombuffer(orjson.dumps(value), np.uint8)


def unpack(array: Stored) -> Any:
    try:
        return orjson.loads(np.asarray(array).data)
    except orjson.JSONDecodeError as error:
        raise Damage("its labels cannot be read") from error


def nest(prefix: str, arrays: Mapping[str, Stored]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Mapping[str, Stored]) -> Arrays:
    start = f"{prefix}."
    return _Nested({name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)})


class _Nested(Arrays):
    def __missing__(self, name: str) -> Stored:
        raise Damage(f"its array {name!r} is missing")


class Damage(SemspaceError):
    """A saved space fails a check."""

    def __init__(self, cause: str, path: object = "the space") -> None:
        super().__init__(f"{path} is damaged: {cause}; build it again or restore a copy")
        self.cause = cause


def checked_array(
    arrays: Mapping[str, Stored], name: str, *shape: int | None, path: object = "the space"
) -> np.ndarray:
    """A saved array that must be there and have that shape, in which None stands for any length."""
    found = arrays[name].shape if name in arrays else None
    if (
        found is None
        or len(found) != len(shape)
        or any(wanted not in (None, length) for wanted, length in zip(shape, found, strict=True))
    ):
        raise Damage(f"its array {name!r} is missing or has the wrong shape", path)
    return np.asarray(arrays[name])


def check_indices(name: str, indices: Stored, limit: int) -> None:
    """Kernels have no bounds checks, so every saved index passes here first."""
    for rows in panels(indices):
        part = np.asarray(indices[rows])
        if part.dtype.kind not in "iu" or part.min() < 0 or part.max() >= limit:
            raise Damage(f"its {name} are out of range")


def check_offsets(name: str, offsets: np.ndarray, end: int) -> None:
    if not len(offsets) or offsets[0] != 0 or offsets[-1] != end or (offsets[1:] < offsets[:-1]).any():
        raise Damage(f"its {name} are out of order")


def is_space(path: Path) -> bool:
    try:
        return bool(json.loads((path / MANIFEST).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def belongs_to_space(file: Path) -> bool:
    return (file.name == MANIFEST or bool(_OUR_FILE.fullmatch(file.name))) and is_space(file.parent)


def check_target(path: Path) -> None:
    """Refuse a path where saving would replace something that is not a space, or the remains of one."""
    try:
        names = set(os.listdir(path)) - {LOCK}
    except FileNotFoundError:
        return
    except OSError as error:
        if not path.exists():
            raise SemspaceError(f"cannot save {path}: {error.strerror}; choose another path") from error
    else:
        others = {name for name in names if not _OUR_FILE.fullmatch(name)}
        if not names or is_space(path) or (others <= {MANIFEST} and any(map(_WORDS.fullmatch, names))):
            return
    raise SemspaceError(f"{path} exists and is not a semspace space; choose another path or remove it")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Hold an existing space's writer's lock; a second writer waits. Take it before reading to update."""
    from filelock import FileLock

    with FileLock(path.resolve() / LOCK, is_singleton=True):
        if is_space(path):
            _delete_unlisted(path)  # what a killed writer left, which may hold removed text
        yield


def write(
    path: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Stored], *, sync: bool = False
) -> None:
    """Save atomically. `sync` also outlasts a power cut, for changes that cannot simply be run again."""
    check_target(path)
    try:
        if path.exists():  # in place, since an empty folder may be a mount point or the working directory
            with writing(path):
                _write_into(path, manifest, arrays, sync)
        else:
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as beside:
                draft = Path(beside, "space")
                draft.mkdir()
                _write_into(draft, manifest, arrays, sync)
                draft.rename(target)
    except OSError as error:
        raise SemspaceError(
            f"cannot save {path}: {error.strerror}; free some room or choose another path"
        ) from error


def _write_into(folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Stored], sync: bool) -> None:
    generation = os.urandom(4).hex()
    draft = folder / f"manifest.{generation}.json"
    try:
        listed = {}
        for name, array in arrays.items():
            file = folder / f"{name}.{generation}.npy"
            _place(array, file)
            listed[name] = {"file": file.name, "dtype": array.dtype.str, "shape": list(array.shape)}
        entries = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest, "arrays": listed}
        draft.write_text(json.dumps(entries, indent=1) + "\n")
        for file in folder.glob(f"*.{generation}.*") if sync else ():
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        draft.replace(folder / MANIFEST)
    finally:
        _delete_unlisted(folder)


def _place(array: Stored, file: Path) -> None:
    """Link an array that already is a file on this disk; write any other."""
    if isinstance(array, DiskArray) and array.is_whole_file():
        try:
            os.link(array.path, file)
        except OSError:
            shutil.copyfile(array.path, file)
    else:
        write_array(file, array)


def _delete_unlisted(folder: Path) -> None:
    listed = json.loads((folder / MANIFEST).read_bytes()).get("arrays", {}) if is_space(folder) else {}
    kept = {entry["file"] for entry in listed.values()}
    for file in folder.iterdir():
        if _OUR_FILE.fullmatch(file.name) and file.name not in kept:
            with suppress(PermissionError):  # Windows, while a reader maps it; the next save deletes it
                file.unlink()


def read(path: Path, *, mapped: bool = True) -> tuple[dict[str, Any], Arrays]:
    """The manifest and the arrays: memory-mapped, or else as `DiskArray`s, which a save can link."""
    if not (path / MANIFEST).is_file():
        found = f"is not a semspace space (it has no {MANIFEST})" if path.exists() else "does not exist"
        raise SemspaceError(f"{path} {found}; make a space with 'semspace build' or 'semspace import'")
    while True:
        text = (path / MANIFEST).read_bytes()
        try:
            return _open(path, json.loads(text), mapped)
        except SemspaceError:
            raise
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
            if (path / MANIFEST).read_bytes() == text:  # otherwise a writer came between: read again
                raise Damage(_cause(error), path) from error


def _open(path: Path, manifest: dict[str, Any], mapped: bool) -> tuple[dict[str, Any], Arrays]:
    if manifest.pop("format") != FORMAT:
        raise SemspaceError(f"{path} is not a semspace space; make one with 'semspace build'")
    if (version := manifest.pop("format_version")) > FORMAT_VERSION:
        raise SemspaceError(
            f"{path} has the newer format version {version}, and this semspace reads up to {FORMAT_VERSION}; "
            "upgrade semspace"
        )
    arrays: Arrays = {}
    for name, entry in manifest.pop("arrays").items():
        file = path.absolute() / Path(entry["file"]).name
        try:
            array = DiskArray.open(file)
        except (ValueError, SyntaxError, TokenError) as error:
            raise Damage(f"{file.name} is cut short or is not an array", path) from error
        if [array.dtype.str, list(array.shape)] != [entry["dtype"], entry["shape"]]:
            raise Damage(f"{file.name} does not have the shape in the manifest", path)
        arrays[name] = np.asarray(array) if mapped else array
    return manifest, arrays


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return f"{Path(error.filename).name} is missing"
    return f"{MANIFEST} cannot be read"
