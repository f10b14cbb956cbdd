"""The local processes or the Dask cluster behind --jobs and --scheduler."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from typing import Any

from symdbm.errors import InputError

AHEAD = 16
"""Jobs queued for each worker."""


class _Pool(ProcessPoolExecutor):
    """A pool that cancels no job, since Python 3.11's raises if a worker ends while one is cancelled."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs, multiprocessing.get_context("spawn"), _start_worker)
        self.window = AHEAD * jobs

    def map(self, fn: Callable[..., Any], *items: Iterable[Any], **_: Any) -> Iterator[Any]:
        pending: deque[Future[Any]] = deque()
        for arguments in zip(*items):
            pending.append(self.submit(fn, *arguments))
            if len(pending) > self.window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker() -> None:
    # Ctrl-C reaches the workers too; they leave it to the command, which ends them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def processes(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with _Pool(jobs) as pool:
        try:
            yield pool
        except BrokenExecutor as error:
            raise InputError("a worker was killed, perhaps for lack of memory; try fewer --jobs") from error
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install symdbm with its `dask` extra") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False)
