"""This machine's cores, memory and disk, and refusing work that cannot fit them."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from typing import TypeVar

from kibitz.core.errors import TooLargeError, check_range
from kibitz.core.text import whole_number

Task = TypeVar("Task")
Answer = TypeVar("Answer")

PARTS_A_THREAD = 4
LITTLE_MEMORY = 2**26  # bytes; Python itself takes as much, and asking what is free takes time
OUR_CGROUPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the version of cgroups: the limit, what is in use, and the prefix of the statistics.
MEMORY_FILES = {
    1: ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    2: ("memory.max", "memory.current", ""),
}

# On a server for strangers: the bytes of memory that one solve may take. It then stores no table.
ration: float | None = None


def cores() -> int:
    """How many threads a solver should run: `KIBITZ_THREADS`, or the cores we may use."""
    if setting := os.environ.get("KIBITZ_THREADS"):
        check_range("KIBITZ_THREADS", threads := whole_number(setting, "KIBITZ_THREADS"), 1, 1024)
        return threads
    return _allowed_cores()


@cache
def _allowed_cores() -> int:
    # loky heeds the affinity and a container's quota. It is slow to import, so small work must not
    # ask for the cores.
    from loky import cpu_count

    return int(cpu_count())


def in_threads(
    work: Callable[[Task], Answer], tasks: Iterable[Task], threads: int | None = None
) -> Iterator[Answer]:
    """`map` on every core, for kernels. Ctrl-C waits for the tasks in hand, so keep them short."""
    if len(tasks := list(tasks)) <= 1 or (threads := threads or cores()) == 1:
        yield from map(work, tasks)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(copy_context().run, work, task) for task in tasks]
        futures.reverse()
        while futures:
            yield futures.pop().result()
    finally:
        pool.shutdown(cancel_futures=True)


def shared_parts(first: int, stop: int, threads: int) -> Iterator[slice]:
    """Uneven work in a few parts for each thread. All draw from this, so they end together.

    >>> [(part.start, part.stop) for part in shared_parts(10, 27, threads=2)]
    [(10, 13), (13, 16), (16, 19), (19, 22), (22, 25), (25, 27)]
    """
    size = -(-(stop - first) // (PARTS_A_THREAD * threads)) if threads > 1 else stop - first
    # Threads may share a list's iterator, but not a generator.
    return iter([slice(start, min(start + size, stop)) for start in range(first, stop, size)])


def free_memory() -> int:
    import psutil

    return int(min([psutil.virtual_memory().available, *_room_in_cgroups()]))


def _room_in_cgroups() -> Iterator[int]:
    """What Docker, SLURM or systemd leave us: the room in our cgroup, and in each above it."""
    for line in OUR_CGROUPS.read_text().splitlines() if OUR_CGROUPS.exists() else ():
        _, controllers, name = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            root, version = (CGROUPS / "memory", 1) if controllers else (CGROUPS, 2)
            ours = Path(name.lstrip("/"))
            for group in ours, *ours.parents:
                with suppress(OSError, ValueError):  # not mounted here, or its limit is "max"
                    yield _room(root / group, *MEMORY_FILES[version])


def _room(group: Path, limit_file: str, usage_file: str, prefix: str) -> int:
    limit, usage = (int((group / name).read_text()) for name in (limit_file, usage_file))
    statistics = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
    # Cached files count as used, but the kernel drops them before it kills anything.
    cached = sum(int(statistics.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))
    return max(0, limit - usage + cached)


def require_memory(needed: float, work: str) -> None:
    if ration is not None and needed > ration:
        raise TooLargeError(
            f"{work} needs about {size_text(needed)} of memory, and this server allows "
            f"{size_text(ration)}"
        )
    if needed > LITTLE_MEMORY and needed > (free := free_memory()):
        raise TooLargeError(
            f"{work} needs about {size_text(needed)} of memory, and {size_text(free)} is free"
        )


def require_disk(needed: float, folder: Path, work: str) -> None:
    if ration is not None:
        raise TooLargeError("this server stores no tables")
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
