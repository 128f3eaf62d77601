"""A connection to a Dask cluster, whose workers must run the very code that we do."""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from kibitz.core.errors import KibitzError, missing_extra, quote
from kibitz.core.runtime import progress

CONNECT_TIMEOUT = 5.0
REPLY_TIMEOUT = 60.0  # a scheduler that is silent for so long is taken for lost
POLL_SECONDS = 1.0
CODE_AND_WEIGHTS = ".py", ".json", ".npy", ".npz"


@cache  # so a worker that has not been restarted since an upgrade still gives its old one
def fingerprint() -> str:
    """A hash of Kibitz's code and weights. The version number stays the same between releases."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*")):
        if name.endswith(CODE_AND_WEIGHTS) and "/." not in f"/{name}":
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _task_runner() -> Callable[[str, bytes], tuple[str | None, bytes]]:
    """A local function travels as its code, so it runs where Kibitz is another, or missing.

    It returns the pickled answer, or else the address of a worker that is unfit.
    """

    def run_task(expected: str, task: bytes) -> tuple[str | None, bytes]:
        from distributed import get_worker

        address = get_worker().address
        try:
            from kibitz.core.runtime.cluster import fingerprint
        except ImportError:
            return address, b""
        if fingerprint() != expected:
            return address, b""
        if not address.startswith("inproc:"):  # there it would hold back the caller too
            os.environ.setdefault("KIBITZ_THREADS", "1")  # Dask gives each task one thread
        return None, pickle.dumps(pickle.loads(task)())

    return run_task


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

    def submit(self, work: Callable[[Any], Any], task: Any) -> Any:
        from cloudpickle import dumps  # type: ignore[import-untyped]

        call = dumps(partial(work, task))
        with self._connected():
            return self._client.submit(_task_runner(), fingerprint(), call, pure=False)

    def result(self, future: Any) -> Any:
        from distributed import KilledWorker

        while True:
            with self._connected(), suppress(TimeoutError):
                error = future.exception(timeout=POLL_SECONDS)
                unfit, answer = (None, b"") if error else future.result()
                break
            self.threads()
        if isinstance(error, KilledWorker):
            raise KibitzError("one task killed several workers in turn; see their logs")
        if error:
            raise error
        if unfit:
            raise KibitzError(
                f"the Dask worker at {unfit} has another version of Kibitz, or none; "
                "install the very same code on every machine, and restart the workers"
            )
        return pickle.loads(answer)

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=CONNECT_TIMEOUT)
        logging.getLogger("distributed.client").removeFilter(self._mute)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Which exception a lost scheduler brings depends on what the client was doing."""
        try:
            yield
        except Exception:
            raise KibitzError(f"lost the Dask scheduler at {quote(self._address)}") from None
