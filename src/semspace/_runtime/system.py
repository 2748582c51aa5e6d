"""Mapping, replacing and deleting files, in ways that behave alike on Linux, macOS and Windows."""

import ctypes
import errno
import mmap
import os
import stat
import sys
import time
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _SHARE_ALL = 7  # others may read, write and delete

    def _map(path: Path, offset: int, length: int, writable: bool) -> np.ndarray:
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        with open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb") as file:
            access = mmap.ACCESS_COPY if writable else mmap.ACCESS_READ
            return np.frombuffer(mmap.mmap(file.fileno(), length, offset=offset, access=access), np.uint8)

    def _unlink(path: Path) -> None:
        try:
            path.unlink()
        except PermissionError:  # it is read-only or mapped; Windows deletes it when its last reader closes
            path.chmod(stat.S_IWRITE)
            os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))

else:
    # Before Python 3.13 the mmap module keeps a file open for each map, and macOS allows only 256.
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.restype = ctypes.c_void_p
    _libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    _libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    _FAILED = ctypes.c_void_p(-1).value
    _NO_RESERVE = 0x4000 if sys.platform == "linux" else 0  # without it Linux charges the map as memory

    class _Pages:
        """Mapped memory that is given back when the last array over it has gone."""

        def __init__(self, address: int, length: int, writable: bool) -> None:
            self.__array_interface__ = {
                "version": 3,
                "shape": (length,),
                "typestr": "|u1",
                "data": (address, not writable),
            }
            weakref.finalize(self, _libc.munmap, address, length).atexit = False

    def _map(path: Path, offset: int, length: int, writable: bool) -> np.ndarray:
        protection = mmap.PROT_READ | mmap.PROT_WRITE if writable else mmap.PROT_READ
        with path.open("rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size < offset + length:
                raise ValueError(f"{path.name} is cut short")
            flags = mmap.MAP_PRIVATE | _NO_RESERVE
            address = _libc.mmap(None, length, protection, flags, file.fileno(), offset)
        if address == _FAILED:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
        return np.asarray(_Pages(address, length, writable))

    _unlink = Path.unlink


def map_bytes(path: Path, start: int, stop: int) -> np.ndarray:
    """Part of a file as an array. It keeps no file open, and outlives the file's name.

    The array is writable, though writes never reach the file: Numba compiles a kernel again for a read-only
    array, and SciPy sorts indices in place. A system that would reserve more memory for this than it has
    gets a read-only map.
    """
    skip = start % mmap.ALLOCATIONGRANULARITY
    try:
        return _map(path, start - skip, stop - start + skip, writable=True)[skip:]
    except OSError:
        return _map(path, start - skip, stop - start + skip, writable=False)[skip:]


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    if sys.platform == "win32" and (path.is_dir() or not os.access(path, os.W_OK)):
        return  # Windows flushes only what it can open for writing
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network disks cannot flush a folder
            raise
    finally:
        os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    """Rename over a file. Windows refuses for as long as anyone is reading it, so there it waits a little."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.1)
    source.replace(target)


def delete(path: Path) -> bool:
    """Delete a file, or a folder with all that it holds. Links are not followed. True if it has gone."""
    with suppress(OSError):
        if stat.S_ISDIR(path.lstat().st_mode):
            for entry in list(path.iterdir()):
                delete(entry)
            path.rmdir()
        else:
            _unlink(path)
    return not os.path.lexists(path)
