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
            with self._connected():
                found = self._client.scheduler_info(n_workers=-1)["workers"].values()
            if self.threads() and found:
                memory = min(worker["memory_limit"] or math.inf for worker in found)
                return Workers(len(found), sum(worker["nthreads"] for worker in found), memory)
            time.sleep(POLL_SECONDS)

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

        while True:
            with self._connected(), suppress(TimeoutError, CancelledError):
                if error := future.exception(timeout=POLL_SECONDS):
                    break
                return future.result()
            if future.cancelled():
                raise self._data_lost()
            self.threads()
            waiting()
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
