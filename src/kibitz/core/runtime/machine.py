"""This machine's cores, memory and disk, and refusing work that cannot fit them."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from typing import TypeVar

from kibitz.core.errors import TooLargeError, check_range
from kibitz.core.text import whole_number

Task = TypeVar("Task")
Answer = TypeVar("Answer")

CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def cores() -> int:
    """How many threads a solver should run: `KIBITZ_THREADS`, or the cores we may use."""
    if setting := os.environ.get("KIBITZ_THREADS"):
        check_range("KIBITZ_THREADS", threads := whole_number(setting, "KIBITZ_THREADS"), 1, 1024)
        return threads
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(work: Callable[[Task], Answer], tasks: Iterable[Task]) -> Iterator[Answer]:
    """`map` on every core, for kernels. Ctrl-C waits for the tasks in hand, so keep them short."""
    pool = ThreadPoolExecutor(cores())
    try:
        futures = [pool.submit(copy_context().run, work, task) for task in tasks]
        futures.reverse()
        while futures:
            yield futures.pop().result()
    finally:
        pool.shutdown(cancel_futures=True)


def free_memory() -> int:
    import psutil

    free: int = psutil.virtual_memory().available
    for limit in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(limit).read_text()))
    return free


def require_memory(needed: float, work: str) -> None:
    if needed > (free := free_memory()):
        raise TooLargeError(
            f"{work} needs about {size_text(needed)} of memory, and {size_text(free)} is free"
        )


def require_disk(needed: float, folder: Path, work: str) -> None:
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if needed > (free := shutil.disk_usage(existing).free):
        raise TooLargeError(
            f"{work} needs about {size_text(needed)} of disk in {folder}, "
            f"and {size_text(free)} is free"
        )


def size_text(size: float) -> str:
    """A number of bytes for a person.

    >>> size_text(2_500_000_000)
    '2.5 GB'
    """
    for power, unit in enumerate(("bytes", "kB", "MB", "GB", "TB", "PB")):
        if size < 999.5 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"{size:.0e} bytes"


def time_text(seconds: float) -> str:
    """A duration for a person.

    >>> time_text(600)
    '10 min'
    """
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
