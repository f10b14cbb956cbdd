"""How long work is run and watched. Neither choice changes a result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from itertools import repeat
from threading import RLock
from typing import Any, TypeVar

T = TypeVar("T")
Watcher = Callable[[str, int | None], Iterator[None]]

watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda label, total: repeat(None))
"""Ticks as a long loop starts, and after each step. It never holds the items, so it cannot lose one."""


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    ticks = watcher.get()(label, len(items) if isinstance(items, Sequence) else total)
    next(ticks)
    for item in items:
        yield item
        next(ticks)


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
    return track(results, label, len(items))


_turn = RLock()


def _alone(job: Callable[[Any], T], item: Any) -> T:
    # The threads of one worker share Arb's precision, so they take turns.
    with _turn:
        return job(item)
