"""Runs a bot's command, and ends all that it started when it or the arena ends, however that is.

It is run by its path, so that it starts at once, without the rest of the arena:

    python supervisor.py ARENA_PID COMMAND...
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from kibitz.core.runtime.lifeline import end_with, is_alive

PR_SET_CHILD_SUBREAPER = 36
LONGEST_WAIT = 5.0  # seconds; a process may be stuck in the kernel, or not ours to kill


def descendants(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return list(filter(is_alive, psutil.Process(pid).children(recursive=True)))
    return []


def kill_descendants(pid: int) -> None:
    """Return once they have ended: a killed process holds its memory and files for a while."""
    deadline = time.monotonic() + LONGEST_WAIT
    # In rounds, as a process may start another just before it is killed.
    while (alive := descendants(pid)) and time.monotonic() < deadline:
        for process in alive:
            with suppress(psutil.Error):
                process.kill()
        # The next walk of the tree could miss one whose parent ends during the walk.
        # psutil.wait_procs will not do: it takes another parent's zombie to be alive.
        while any(map(is_alive, alive)) and time.monotonic() < deadline:
            time.sleep(0.001)


def kill_group(pid: int) -> None:
    """Where orphans cannot be adopted, their process group still finds them."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _kill_all() -> None:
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
    end_with(arena, _kill_all)
    status = _wait(child)
    kill_descendants(os.getpid())
    return status


if __name__ == "__main__":
    os._exit(_supervise(int(sys.argv[1]), sys.argv[2:]))
