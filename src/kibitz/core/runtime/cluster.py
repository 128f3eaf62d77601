"""A connection to a Dask cluster, whose workers must run the very code that we do."""

import hashlib
import logging
import math
import os
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.core.errors import KibitzError, missing_extra, quote
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import cores

CONNECT_TIMEOUT = 5.0
REPLY_TIMEOUT = 60.0  # a scheduler that is silent for so long is taken for lost
POLL_SECONDS = 1.0
LONGEST_PAUSE = 120.0  # seconds for a worker to spill, while no other has anything to do
CODE_AND_WEIGHTS = ".py", ".json", ".npy", ".npz"
UNFIT = "this worker has another version of Kibitz, or none"


@cache  # so a worker that has not been restarted since an upgrade still gives its old one
def fingerprint() -> str:
    """A hash of Kibitz's code and weights. The version number stays the same between releases."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*")):
        if name.endswith(CODE_AND_WEIGHTS) and "/." not in f"/{name}":
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


class Workers(NamedTuple):
    machines: int  # worker processes, if a machine runs several
    threads: int  # in all
    memory: float  # bytes: the lowest of their limits


class DataLostError(KibitzError):
    """A worker died with data that came from the caller, which Dask cannot recompute."""


def this_task() -> tuple[int, Callable[[], None]]:
    """On a worker: its threads, and a check that raises once nobody waits for the task's answer."""
    from distributed import Reschedule, get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check() -> None:
        if task.state == "cancelled":
            raise Reschedule  # not an error, in case it is wanted again after all

    return max(worker.state.nthreads, cores()), check


def _task_runner() -> Callable[..., Any]:
    """A local function travels as its code, so it runs where Kibitz is another, or missing."""

    def run_task(expected: str, task: bytes, *inputs: Any) -> Any:
        from distributed import get_worker

        address = get_worker().address
        try:
            from kibitz.core.runtime.cluster import fingerprint
        except ImportError:
            raise ImportError(UNFIT, address) from None
        if fingerprint() != expected:
            raise ImportError(UNFIT, address)
        if not address.startswith("inproc:"):  # there it would hold back the caller too
            os.environ.setdefault("KIBITZ_THREADS", "1")  # Dask gives each task one thread
        return pickle.loads(task)(*inputs)

    return run_task


def _folder_in_memory(dask_worker: Any) -> str | None:
    import psutil

    folder = Path(dask_worker.local_directory).resolve()
    mounts = [
        each for each in psutil.disk_partitions(True) if folder.is_relative_to(each.mountpoint)
    ]
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return str(folder.parent) if mount and mount.fstype in ("tmpfs", "ramfs") else None


def _pickled(work: Callable[[Any], Any], task: Any) -> bytes:
    """Dask would take an answer apart, and might not put it together as the same types."""
    return pickle.dumps(work(task))


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("a scheduler", "dask") from None

        self._address, self._waiting = address, False
        self._paused: set[str] = set()  # the workers whose pause has been told
        try:
            self._client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
        except (OSError, ValueError):
            raise KibitzError(
                f"cannot reach a Dask scheduler at {quote(address)}; "
                "start one with `dask scheduler`"
            ) from None
        self._mute = lambda record: False  # the client logs a lost scheduler with tracebacks
        logging.getLogger("distributed.client").addFilter(self._mute)

    def threads(self) -> int:
        """How many tasks the workers can run at once. It says so when there are none."""
        with self._connected():
            count = sum(self._client.nthreads(callback_timeout=REPLY_TIMEOUT).values())
        if not count and not self._waiting:
            progress.note(f"Waiting for a worker: run `dask worker {self._address}`.")
        self._waiting = not count
        return int(count)

    def workers(self) -> Workers:
        """What the cluster has, as soon as it has anything."""
        while True:
            found = self._workers().values()
            if self.threads() and found:
                memory = min(worker["memory_limit"] or math.inf for worker in found)
                return Workers(len(found), sum(worker["nthreads"] for worker in found), memory)
            time.sleep(POLL_SECONDS)

    def folder_in_memory(self) -> str | None:
        """A worker's folder for spilling, if that is itself in memory and so frees none."""
        with self._connected():  # a worker with other code is refused later, by name
            folders = self._client.run(_folder_in_memory, on_error="ignore")
        return next(filter(None, folders.values()), None)

    def submit(self, work: Callable[[Any], Any], task: Any) -> Any:
        """An independent task, for `result`."""
        return self._submit(partial(_pickled, work, task), [], priority=0)

    def result(self, future: Any) -> Any:
        return pickle.loads(self.value(future))

    def submit_step(
        self, work: Callable[..., list[Any]], inputs: list[Any], outputs: int, priority: int
    ) -> list[Any]:
        """A task from some futures' arrays to a list of arrays, which each get a future, so that
        each goes only where it is needed. A priority is 0 or less.
        """
        whole = self._submit(work, inputs, priority)
        with self._connected():
            return list(self._client.map(getitem, [whole] * outputs, range(outputs), priority=1))

    def scatter(self, array: Any) -> Any:
        """A future for an array of the caller's."""
        self.workers()
        with self._connected(), suppress(OSError):
            return self._client.scatter(array, hash=False)
        raise self._data_lost()

    def value(self, future: Any, waiting: Callable[[], None] = lambda: None) -> Any:
        """A future's value. `waiting` is called every so often until it comes."""
        from distributed import KilledWorker

        moving = time.monotonic()
        while True:
            with self._connected(), suppress(TimeoutError, CancelledError):
                if error := future.exception(timeout=POLL_SECONDS):
                    break
                value = future.result()
                self._waiting = False  # a worker has come, even if no poll has seen it
                return value
            if future.cancelled():
                raise self._data_lost()
            self.threads()
            waiting()
            if not (stuck := self._stuck_worker()):
                moving = time.monotonic()
            elif time.monotonic() > moving + LONGEST_PAUSE:
                raise KibitzError(
                    f"the Dask worker at {stuck} stays paused for want of memory; restart it with "
                    "a higher --memory-limit, and a --local-directory on a disk"
                )
        if isinstance(error, KilledWorker):
            raise KibitzError(
                "one task killed several workers in turn, perhaps for want of memory; "
                "see their logs"
            )
        if error.args[:1] == (UNFIT,):
            raise KibitzError(
                f"the Dask worker at {error.args[1]} has another version of Kibitz, or none; "
                "install the very same code on every machine, and restart the workers"
            )
        raise error

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=CONNECT_TIMEOUT)
        logging.getLogger("distributed.client").removeFilter(self._mute)

    def _workers(self) -> dict[str, Any]:
        with self._connected():
            return dict(self._client.scheduler_info(n_workers=-1)["workers"])

    def _stuck_worker(self) -> str | None:
        """One that Dask has paused, as it does near the memory limit, while no task is running."""
        workers = self._workers()
        paused = {address for address, each in workers.items() if each["status"] == "paused"}
        for address in paused - self._paused:
            progress.note(f"The Dask worker at {address} is paused: it is short of memory.")
        self._paused |= paused
        counts = (each["metrics"].get("task_counts", {}) for each in workers.values())
        return None if any(each.get("executing") for each in counts) else min(paused, default=None)

    def _submit(self, work: Callable[..., Any], inputs: list[Any], priority: int) -> Any:
        from cloudpickle import dumps  # type: ignore[import-untyped]

        arguments = fingerprint(), dumps(work), *inputs
        with self._connected():
            return self._client.submit(_task_runner(), *arguments, pure=False, priority=priority)

    def _data_lost(self) -> DataLostError:
        self.threads()  # unless it is the scheduler that is lost
        return DataLostError("the Dask cluster lost data that it cannot recompute")

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Which exception a lost scheduler brings depends on what the client was doing."""
        try:
            yield
        except Exception:
            raise KibitzError(f"lost the Dask scheduler at {quote(self._address)}") from None
