"""Work on several batches at once, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NoReturn, Protocol, TypeVar
from weakref import WeakSet

import numpy as np

from svmloss_cli.messages import UserError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
WORKERS = min(_CORES or 1, 4)  # each worker holds a batch, so this also bounds memory


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    # NumPy's error state is per thread. Overflow is caught in the results, not warned about.
    return ThreadPoolExecutor(WORKERS, initializer=np.seterr, initargs=("ignore",))


class Pipe(Protocol):
    def has_paused(self) -> bool: ...


open_pipes: WeakSet[Pipe] = WeakSet()
"""While one of them pauses, nothing is read ahead, since finished work would wait for it too."""


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads. A lone item starts none."""
    ahead: deque[Callable[[], Result]] = deque()
    for count, job in enumerate(_jobs(work, items)):
        if count == 1 and ahead:
            ahead[0] = _pool().submit(ahead[0]).result
        ahead.append(_pool().submit(job).result if count else job)
        while len(ahead) > WORKERS or (ahead and any(pipe.has_paused() for pipe in open_pipes)):
            yield ahead.popleft()()
    while ahead:
        yield ahead.popleft()()


def _jobs(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Callable[[], Result]]:
    """An error in reading ahead waits its turn, so that the input's first fault is the one told."""
    try:
        for item in items:
            yield partial(work, item)
    except UserError as error:
        yield partial(_raise, error)


def _raise(error: UserError) -> NoReturn:
    raise error
