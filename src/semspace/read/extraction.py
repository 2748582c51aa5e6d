"""Taking the text from PDF, Word, EPUB, HTML, XML and subtitle files, on all cores.

The work goes to processes, as PDFium is not thread-safe. loky starts them without running the user's script
again, so that it needs no `if __name__ == "__main__"`.
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from ..errors import SemspaceError, missing_extra
from .prose import Extraction

EXTRACTORS = {
    ".pdf": ("pdf", "read_pdf"),
    ".docx": ("word", "read_word"),
    ".epub": ("epub", "read_epub"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), ("webpages", "read_page")),
    **dict.fromkeys((".xml", ".tei"), ("plain_xml", "read_xml")),
    **dict.fromkeys((".srt", ".vtt"), ("subtitles", "read_subtitles")),
}
"""The module and the function for each extension. A module, and so its library, is imported on first use."""

WORTH_A_POOL = 4 << 20  # bytes of markup, which take about as long as starting the processes
_TREE = 15  # bytes of memory for a byte of densely tagged markup
_COST = {".pdf": 8, ".docx": 8, ".epub": 3, ".srt": 4, ".vtt": 4}  # of a byte, where that of markup is 1


def cost(suffix: str, size: int) -> int:
    """About how much work a file is, in bytes of markup."""
    return _COST.get(suffix, 1) * size + 4096


def tree_bytes(suffix: str, size: int) -> int:
    """About how much memory an HTML or XML file takes while it is parsed. Other formats take little."""
    return _TREE * size if EXTRACTORS[suffix][0] in ("webpages", "plain_xml") else 0


def extract(sources: list[Extraction]) -> list[Extraction]:
    """Fill in the documents of each file, or its error."""
    for source in sources:
        module, function = EXTRACTORS[source.suffix]
        try:
            getattr(importlib.import_module(f".{module}", __package__), function)(source)
        except ModuleNotFoundError:
            source.error = SemspaceError(missing_extra("documents", f"reading {source.name}"))
        except SemspaceError as error:
            source.error = error
        except OSError as error:
            source.error = SemspaceError(f"cannot read {source.name}: {error.strerror or error}")
        except (ValueError, LookupError, ArithmeticError, RecursionError) as error:  # from a library
            source.error = SemspaceError(f"{source.name} is damaged ({error}); save it again")
        source.file = source.name  # so that its content is not sent back
    return sources


class Extractors:
    """Extracts in this process until the work is worth starting others."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Any = None

    def start(self, sources: list[Extraction], is_much: bool) -> Callable[[], list[Extraction]]:
        """A function that waits for the result."""
        if not sources or self.count < 2 or not (is_much or self._pool) or not self._open():
            return lambda: extract(sources)
        from loky import BrokenProcessPool

        try:
            future = self._pool.submit(extract, sources)
        except BrokenProcessPool:
            self.close()
            return self.start(sources, True)

        def result() -> list[Extraction]:
            try:
                return future.result()
            except BrokenProcessPool:
                return list(map(_apart, sources))

        return result

    def _open(self) -> bool:
        import multiprocessing

        if self._pool is None:
            if multiprocessing.current_process().daemon or getattr(sys, "frozen", False):
                return False  # such a process may start no others
            try:
                from loky import ProcessPoolExecutor
            except ImportError:
                return False
            self._pool = ProcessPoolExecutor(self.count)
        return True

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def _apart(source: Extraction) -> Extraction:
    """After a process has died, each file that was waiting gets its own, to find the one that killed it."""
    from loky import BrokenProcessPool, ProcessPoolExecutor

    with ProcessPoolExecutor(1) as pool:
        try:
            return pool.submit(extract, [source]).result()[0]
        except BrokenProcessPool:
            source.error = SemspaceError(f"{source.name} is damaged: reading it crashed; save it again")
            return source
