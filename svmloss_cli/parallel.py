"""Work on several batches at once, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NoReturn, TypeVar

import numpy as np

from svmloss_cli.errors import UserError

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
WORKERS = min(_CORES or 1, 4)  # each worker holds a batch, so this also bounds memory


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    # NumPy's error state is per thread. Overflow is caught in the results, not warned about.
    return ThreadPoolExecutor(WORKERS, initializer=np.seterr, initargs=("ignore",))


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads. A lone item starts none."""
    rest = _jobs(work, items)
    first = deque(islice(rest, 2))
    if len(first) < 2:
        yield from (job() for job in first)
        return
    running: deque[Future[Result]] = deque()
    for job in chain((first.popleft() for _ in range(2)), rest):
        running.append(_pool().submit(job))
        if len(running) > WORKERS:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _jobs(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Callable[[], Result]]:
    """An error in reading ahead waits its turn, so that the input's first fault is the one told."""
    try:
        for item in items:
            yield partial(work, item)
    except UserError as error:
        yield partial(_raise, error)


def _raise(error: UserError) -> NoReturn:
    raise error
