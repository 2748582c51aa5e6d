"""The block map on Dask distributed.

Tasks carry paths into the build's scratch folder, never data, so a task that dies with its worker simply runs
again on another. Workers return results and write no files.
"""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..errors import Outage, SemspaceError, require
from ..version import __version__
from .job import Job
from .workers import Workers, one_blas_thread

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 10  # seconds to wait for a scheduler, and then for a worker
OUTAGE = 120  # seconds that a running build waits with no worker at all


def _run(function: Callable[[T], R], block: T, version: str) -> R:
    if version != __version__:  # a worker that joined after the build began
        raise SemspaceError(
            f"a worker has semspace {__version__} and this is {version}; install the same on all"
        )
    with one_blas_thread():
        return function(block)


class ClusterWorkers(Workers):
    remote = True

    def __init__(self, client: Any, local: Workers) -> None:
        super().__init__(sum(client.nthreads().values()))
        self._client, self._local = client, local

    @property
    def local(self) -> Workers:
        return self._local

    def groups(self, blocks: Sequence[T], most: int) -> list[Sequence[T]]:
        """One group a thread, so that each sums all its blocks before it sends anything."""
        return super().groups(blocks, self.threads)

    def map(self, function: Callable[[T], R], blocks: Iterable[T]) -> Iterator[R]:
        pending: deque[Any] = deque()
        try:
            for block in blocks:
                # One opaque call, which Dask does not search for keys; and a fresh key each time, since a
                # path says nothing of what its file holds by now. `block` keeps its files alive meanwhile.
                task = partial(_run, function, block, __version__)
                pending.append((self._client.submit(task, pure=False), block))
                if len(pending) >= 2 * self.threads:
                    yield self._result(*pending.popleft())
            while pending:
                yield self._result(*pending.popleft())
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise Outage("the scheduler went away; start it and build again") from error
        finally:
            for future, _ in pending:
                future.release()

    def _result(self, future: Any, block: object) -> Any:
        from distributed import KilledWorker

        while True:
            try:
                return future.result(timeout=OUTAGE)
            except TimeoutError:
                if not self._client.nthreads():
                    raise Outage("the cluster has no workers left; start some and build again") from None
            except KilledWorker as error:
                raise SemspaceError("a task keeps killing its workers; give them more memory") from error


def _check_workers(client: Any, folder: Path) -> None:
    token = folder / f"probe.{os.urandom(8).hex()}"

    def probe() -> tuple[str | None, bool]:  # nested, so that it is sent whole and runs without semspace too
        try:
            from semspace.version import __version__ as theirs
        except ImportError:
            return None, False
        return theirs, token.exists()

    token.touch()
    try:
        answers = client.run(probe)
    finally:
        token.unlink()
    for worker, (version, shares) in answers.items():
        if version != __version__:
            found = f"semspace {version}" if version else "no semspace"
            raise SemspaceError(
                f"the worker {worker} has {found} and this is {__version__}; install the same on all"
            )
        if not shares:
            raise SemspaceError(
                f"the worker {worker} cannot see {folder}; put -o on storage that all workers share"
            )


@contextmanager
def connect(client: Any, job: Job) -> Iterator[ClusterWorkers]:
    """Workers on a Dask client, or on the scheduler at an address, once they are known to be fit."""
    distributed = require("distributed", "cluster", "a build on a cluster")
    with ExitStack() as stack:
        if isinstance(client, str):
            # Dask would log a lost scheduler as pages of traceback; `ClusterWorkers` says it in a line.
            stack.enter_context(distributed.utils.silence_logging_cmgr(logging.CRITICAL))
            try:
                client = stack.enter_context(
                    distributed.Client(client, timeout=PATIENCE, set_as_default=False, direct_to_workers=True)
                )
            except (OSError, ValueError) as error:
                raise SemspaceError(
                    f"no Dask scheduler answers at {client}; start 'dask scheduler', or check the address"
                ) from error
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise SemspaceError(
                "the scheduler has no workers; start some with 'dask worker ADDRESS'"
            ) from None
        job.scratch.folder = job.scratch.place()
        _check_workers(client, job.scratch.folder)
        yield ClusterWorkers(client, job.workers)
