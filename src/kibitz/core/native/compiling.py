"""Having a kernel compiled, in a child process that is kept while there is work for it.

There, numba can be set up for Kibitz without touching a user's own numba. It cannot hold the GIL
against the app's answers, and waiting for it can be cancelled.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from kibitz.core.errors import KibitzError
from kibitz.core.native import cache
from kibitz.core.runtime import progress

POLL_INTERVAL, LONGEST_IDLE, DEADLINE = 0.05, 20, 900  # seconds
SETTINGS = {"NUMBA_OPT": "0", "OPENBLAS_NUM_THREADS": "1"}


class _Compiler:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._idle = _after(0, lambda: None)

    def work(self, request: tuple[Any, ...], path: Path, answer: "Future[bytes]") -> None:
        with self._turn:
            self._idle.cancel()
            try:
                # Another thread or process may have made it while this one waited for its turn.
                if (code := cache.read(path)) is None:
                    cache.write(path, code := self._ask(request))
                answer.set_result(code)
            except Exception as error:
                answer.set_exception(error)
            self._idle = _after(LONGEST_IDLE, self._dismiss)

    def _ask(self, request: tuple[Any, ...]) -> bytes:
        if self._child is None or self._child.poll() is not None:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "kibitz.core.native.compiler", str(os.getpid())],
                env=os.environ | SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent, which may choose to go on
            )
        child: Any = self._child
        deadline = _after(DEADLINE, child.kill)
        try:
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            code = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            child.kill()
            child.wait()
            raise KibitzError("the compiler was stopped: is the machine out of memory?") from None
        finally:
            deadline.cancel()
        if isinstance(code, str):
            raise TypeError(f"{request[1]} does not compile:\n{code}")
        return bytes(code)

    def _dismiss(self) -> None:
        with self._turn:
            if self._child and self._idle is threading.current_thread():
                self._child.communicate()
                self._child = None


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


# A game's kernels share many callees, so each game has one compiler. A fork must start its own.
_compilers: dict[tuple[Any, ...], _Compiler] = {}


def compiled(kernel: Callable[..., Any], kinds: tuple[Any, ...], path: Path) -> bytes:
    """The kernel's object code, which is also kept at `path` if it can be."""
    compiler = _compilers.setdefault((os.getpid(), *kernel.__module__.split(".")[:2]), _Compiler())
    request, answer = (kernel.__module__, kernel.__qualname__, kinds), Future[bytes]()
    threading.Thread(target=compiler.work, args=(request, path, answer), daemon=True).start()
    with progress.task("Compiling for this machine (first run only)") as advance:
        while not wait([answer], POLL_INTERVAL).done:
            advance(0)
    return answer.result()
