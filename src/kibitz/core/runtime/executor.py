"""Independent tasks on local processes, or on a Dask cluster."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.runtime.cluster import Cluster
from kibitz.core.runtime.machine import cores

Task = TypeVar("Task")
Answer = TypeVar("Answer")

MOST_WORKERS = 256
QUEUE_PER_WORKER = 4
WORTH_WORKERS = 2.0  # seconds of work; starting a worker takes about as long


def distribute(
    work: Callable[[Task], Answer],
    tasks: Iterable[Task],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Answer, None, None]:
    """`map`, spread over processes. Answers come in the order of their tasks.

    `work` is a module-level function (or a `partial` of one) whose answer depends on its task
    alone. Tasks should take from 0.05 s to a few seconds each; they are drawn only as needed.
    With `workers` None, work starts here and moves to one process a core if it lasts.
    """
    if workers is not None:
        check_range("workers", workers, 1, MOST_WORKERS)
    if scheduler is None:
        return _locally(work, iter(tasks), workers)
    if workers is not None:
        raise KibitzError("give either a number of workers or a scheduler, not both")
    return _on_cluster(work, iter(tasks), scheduler)


def _locally(
    work: Callable[[Task], Answer], tasks: Iterator[Task], workers: int | None
) -> Generator[Answer, None, None]:
    if (count := workers or cores()) == 1:
        yield from map(work, tasks)
        return
    if workers is None:
        yield from map(work, islice(tasks, 1))  # it pays for compiling, so is not timed
        deadline = time.monotonic() + WORTH_WORKERS
        for task in tasks:
            yield work(task)
            if time.monotonic() > deadline:
                break
    if first := list(islice(tasks, 1)):
        yield from _in_processes(work, chain(first, tasks), count)


def _in_processes(
    work: Callable[[Task], Answer], tasks: Iterator[Task], count: int
) -> Iterator[Answer]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.context import SpawnContext

    spawn: Any = SpawnContext()  # forking a process with threads is unsafe
    spawn.Process = partial(spawn.Process, name=(name := f"kibitz-{id(spawn)}"))
    count = min(count, 61) if os.name == "nt" else count  # Windows cannot wait on more
    pool = ProcessPoolExecutor(count, spawn, _start_worker, (os.getpid(), max(1, cores() // count)))

    def submit(task: Task) -> Any:
        # A worker may start here, and must not hear Ctrl-C before it has learnt to ignore it.
        if not hasattr(signal, "pthread_sigmask"):
            return pool.submit(work, task)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return pool.submit(work, task)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    try:
        yield from (future.result() for future in _queued(submit, tasks, lambda: count))
    except BrokenExecutor:
        raise KibitzError(
            "a worker process died: out of memory, or started from a script that lacks "
            '`if __name__ == "__main__":`'
        ) from None
    finally:
        for worker in multiprocessing.active_children():
            if worker.name == name:  # the pool would wait for the tasks that have begun
                worker.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker(parent: int, threads: int) -> None:
    from kibitz.core.runtime.lifeline import end_with

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["KIBITZ_THREADS"] = str(threads)
    end_with(parent)


def _queued(
    submit: Callable[[Task], Any], tasks: Iterator[Task], workers: Callable[[], int]
) -> Iterator[Any]:
    """The tasks' futures in order, from a bounded queue kept full, so that memory stays flat."""
    queue: deque[Any] = deque()
    while True:
        room = QUEUE_PER_WORKER * workers() - len(queue)
        queue.extend(map(submit, islice(tasks, max(0, room))))
        if not queue:
            return
        yield queue.popleft()


def _on_cluster(
    work: Callable[[Task], Answer], tasks: Iterator[Task], address: str
) -> Generator[Answer, None, None]:
    with closing(Cluster(address)) as cluster:
        futures = _queued(partial(cluster.submit, work), tasks, lambda: cluster.threads() or 1)
        yield from map(cluster.result, futures)
