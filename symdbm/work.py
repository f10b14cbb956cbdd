"""How long work is run and watched. Neither choice changes a result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from threading import RLock
from typing import Any, TypeVar

T = TypeVar("T")
Watcher = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda items, label, total: items)
"""Wraps each long loop; the command line sets one that draws a progress bar."""


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return watcher.get()(items, label, len(items) if isinstance(items, Sequence) else total)


def spread(
    job: Callable[[Any], T], items: Sequence[Any], executor: Executor | None, label: str
) -> Iterator[T]:
    """`job` of each item, in order."""
    if executor is None or len(items) < 2:
        results: Iterable[T] = map(job, items)
    elif isinstance(executor, ThreadPoolExecutor):
        # Threads share Arb's precision with each other and with the caller, so only one may run at a time.
        results = (executor.submit(job, item).result() for item in items)
    else:
        results = executor.map(partial(_alone, job), items)
    return iter(track(results, label, len(items)))


_turn = RLock()


def _alone(job: Callable[[Any], T], item: Any) -> T:
    # The threads of one worker share Arb's precision, so they take turns.
    with _turn:
        return job(item)
