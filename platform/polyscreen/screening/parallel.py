"""Streaming batches through every core, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from polyscreen.garbage import collect_rarely
from polyscreen.settings import ONE_PER_CORE, usable_cores

Batch = TypeVar("Batch")
Result = TypeVar("Result")

FEWEST_BATCHES = 6  # fewer are done before new processes would have started
IDLE_SECONDS = 30  # ends the processes of a command that was killed


def batches_of(items: Iterable[Batch], size: int) -> Iterator[list[Batch]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def map_on_all_cores(
    function: Callable[[Batch], Result],
    batches: Iterable[Batch],
    worthwhile: Callable[[], bool] = lambda: True,
) -> Iterator[Result]:
    remaining = iter(batches)
    first = list(islice(remaining, FEWEST_BATCHES))
    cores = usable_cores()
    if len(first) < FEWEST_BATCHES or cores == 1 or not worthwhile():
        yield from map(function, chain(first, remaining))
        return
    # Unlike multiprocessing, loky neither forks under torch nor runs the user's script again.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        cores, timeout=IDLE_SECONDS, initializer=collect_rarely, env=ONE_PER_CORE
    )
    try:
        running: deque[Future[Result]] = deque()
        for batch in chain(first, remaining):
            running.append(pool.submit(function, batch))
            if len(running) > 2 * cores:
                yield running.popleft().result()
        for future in running:
            yield future.result()
    finally:
        pool.shutdown(kill_workers=True)
