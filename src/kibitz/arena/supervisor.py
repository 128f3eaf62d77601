"""Runs a bot's command, and ends all that it started when it or the arena ends, however that is.

    python supervisor.py ARENA_PID COMMAND...

It is run by its path and imports nothing of Kibitz, so that it starts at once.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

PR_SET_CHILD_SUBREAPER = 36
MOST_ROUNDS = 100  # a process may start another just before it is killed


def descendants(pid: int) -> list[psutil.Process]:
    alive = []
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                alive += [process] if process.status() != psutil.STATUS_ZOMBIE else []
    return alive


def kill_descendants(pid: int) -> None:
    for _ in range(MOST_ROUNDS):
        if not (alive := descendants(pid)):
            return
        for process in alive:
            with suppress(psutil.Error):
                process.kill()


def kill_group(pid: int) -> None:
    """Where orphans cannot be adopted, their process group still finds them."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _outlive(arena: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(arena)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    kill_descendants(os.getpid())
    kill_group(os.getpid())


def _wait(child: "subprocess.Popen[bytes]") -> int:
    if os.name == "nt":
        return child.wait()
    while (ended := os.wait())[0] != child.pid:  # adopted orphans are waited for too
        pass
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status  # a signal, as a shell reports it


def _supervise(arena: int, command: list[str]) -> int:
    if sys.platform == "linux":  # orphans, even in a session of their own, become our children
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        child = subprocess.Popen(command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        return 126
    threading.Thread(target=_outlive, args=[arena], daemon=True).start()
    status = _wait(child)
    kill_descendants(os.getpid())
    return status


if __name__ == "__main__":
    os._exit(_supervise(int(sys.argv[1]), sys.argv[2:]))
