"""Having a kernel compiled, by child processes that are kept while there is work for them.

There, numba can be set up for Kibitz without touching a user's own numba. It cannot hold the GIL
against the app's answers, and waiting for it can be cancelled. Each function that the kernel
reaches is a job of its own, so every core helps, and kernels share what they have in common.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from kibitz.core.errors import KibitzError
from kibitz.core.runtime import machine, progress

Job = tuple[Any, ...]  # the name of a task in `compiler.__main__`, and its arguments

POLL_INTERVAL, LONGEST_IDLE, DEADLINE = 0.05, 20, 900  # seconds
MOST_CHILDREN = 4  # each loads numba, and only one of them links
SETTINGS = {"NUMBA_OPT": "0", "OPENBLAS_NUM_THREADS": "1"}


def compiled(kernel: Callable[..., Any], kinds: tuple[Any, ...]) -> bytes:
    """The kernel's object code. If the wait is cancelled, the jobs done so far are remembered."""
    compilers, call = _compilers(os.getpid()), (kernel.__module__, kernel.__qualname__, kinds)
    waiting = {compilers.submit((task, *call)) for task in ("entry", "kernel")}
    codes: dict[str, bytes] = {}
    with progress.task("Compiling for this machine (first run only)") as advance:
        while waiting:
            advance(0)
            done, waiting = wait(waiting, POLL_INTERVAL, FIRST_COMPLETED)
            if any(map(Future.exception, done)):
                wait(waiting)  # these may be doomed too, and a second try must not join them
            for symbol, code, callees in map(Future.result, done):
                if symbol not in codes:
                    codes[symbol] = code
                    for name, callee in callees.items():
                        waiting.add(compilers.submit(("callee", *callee), name))
        linked = compilers.submit(("link", *(codes[symbol] for symbol in sorted(codes))))
        while not wait([linked], POLL_INTERVAL).done:
            advance(0)
    return bytes(linked.result())


class _Compilers:
    """A queue of jobs, and a thread for each child that takes them."""

    def __init__(self) -> None:
        self._queue = SimpleQueue[tuple[Hashable, Job]]()
        self._answers: dict[Hashable, Future[Any]] = {}
        for _ in range(min(machine.cores(), MOST_CHILDREN)):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Job, name: Hashable = None) -> "Future[Any]":
        """No job is done twice, unless it failed. Jobs with one name count as the same."""
        name, new = name or job, Future[Any]()
        if (answer := self._answers.setdefault(name, new)) is new:
            self._queue.put((name, job))
        return answer

    def _work(self) -> None:
        child: Any = None
        while True:
            try:
                name, job = self._queue.get(timeout=child and LONGEST_IDLE)
            except Empty:
                child.communicate()
                child = None
                continue
            try:
                if child is None or child.poll() is not None:
                    child = _start()
                self._answers[name].set_result(_ask(child, job))
            except Exception as error:
                self._answers.pop(name).set_exception(error)


@cache
def _compilers(process: int) -> _Compilers:
    """A fork must start its own."""
    return _Compilers()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "kibitz.core.native.compiler", str(os.getpid())],
        env=os.environ | SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the parent, which may choose to go on
    )


def _ask(child: Any, job: Job) -> Any:
    deadline = threading.Timer(DEADLINE, child.kill)
    deadline.daemon = True
    deadline.start()
    try:
        pickle.dump((sys.path, job), child.stdin)
        child.stdin.flush()
        answer = pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        child.kill()
        child.wait()
        raise KibitzError("the compiler was stopped: is the machine out of memory?") from None
    finally:
        deadline.cancel()
    if isinstance(answer, str):
        raise TypeError(answer)
    return answer
