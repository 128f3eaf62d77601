"""Compiling ahead of need, while a person plays or the app answers.

A child process runs each game's `warm_up`, which fills the cache. A thread would not do: it would
hold the GIL against every answer, and numba's lock against every kernel that is ready to load.
Meanwhile small work is interpreted, and other work waits for the child, where it can be cancelled.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

from kibitz.core.files.storage import is_writable
from kibitz.core.native import cache, jit
from kibitz.core.runtime import progress

Child: TypeAlias = "subprocess.Popen[bytes]"

POLL_INTERVAL = 0.05  # seconds
BEHIND_ANSWERS, BEHIND_ALL = 5, 19  # a child's niceness, and while another is being waited for


@contextmanager
def compiling_ahead(titles: Mapping[str, str]) -> Iterator[None]:
    """A block during which some games are compiled. Each is given as its package, with a title."""
    if jit.ALWAYS_COMPILE or jit.NEVER_COMPILE or not is_writable(cache.folder() / "any"):
        yield
        return
    children: dict[str, Child] = {}
    stopped = threading.Event()

    def wait_for(kernel: Callable[..., Any]) -> None:
        if (game := ".".join(kernel.__module__.split(".")[:2])) in children:
            _wait(kernel, children[game], children, titles[game])

    loader = threading.Thread(target=_load_as_they_finish, args=(children, stopped))
    with ExitStack() as started:
        for game in titles:
            if find_spec(f"{game}.warm_up"):
                children[game] = started.enter_context(_start(game))
        jit.compiling_ahead = wait_for
        loader.start()
        try:
            yield
        finally:
            stopped.set()
            for child in children.values():
                child.kill()
            loader.join()


def _start(game: str) -> Child:
    # A fault in the child is not told, since it shows again when this process has to compile.
    command, quiet = [sys.executable, "-P", "-m", __name__, game], subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
    _hold_back(child, BEHIND_ANSWERS)
    return child


def _hold_back(child: Child, niceness: int) -> None:
    if sys.platform != "win32" and child.poll() is None:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, niceness)


def _wait(
    kernel: Callable[..., Any], child: Child, children: Mapping[str, Child], title: str
) -> None:
    def is_coming() -> bool:
        return child.poll() is None and not cache.is_cached(kernel)

    if not is_coming():
        return
    for other in set(children.values()) - {child}:
        _hold_back(other, BEHIND_ALL)
    with progress.task(f"Compiling {title} for this machine (first run only)") as advance:
        while is_coming():
            time.sleep(POLL_INTERVAL)
            advance(0)


def _load_as_they_finish(children: Mapping[str, Child], stopped: threading.Event) -> None:
    """So that no answer has to wait even for the cache."""
    busy = dict(children)
    try:
        while busy and not stopped.wait(POLL_INTERVAL):
            for game in [game for game, child in busy.items() if child.poll() is not None]:
                if busy.pop(game).returncode == 0:
                    _warm_up(game)
    finally:
        jit.compiling_ahead = None


def _warm_up(game: str) -> None:
    with jit.bulk_work():
        import_module(f"{game}.warm_up").warm_up()


def _end_with_parent() -> None:
    """It holds the other end of the pipe until it ends, however that comes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _warm_up(sys.argv[1])
