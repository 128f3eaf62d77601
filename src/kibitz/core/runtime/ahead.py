"""Compiling ahead of need, while a person plays or the app answers.

A thread runs each game's `warm_up` in turn, and spends its time waiting for the compilers.
Meanwhile small work is interpreted, and other work shares the compilers with one kernel at most.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import import_module
from importlib.util import find_spec

from kibitz.core.native import jit
from kibitz.core.runtime import progress


class _Stop(progress.Listener):
    is_due = False

    def task(self, title: str, total: float | None) -> AbstractContextManager[progress.Advance]:
        return nullcontext(self.check)

    def check(self, amount: float) -> None:
        if self.is_due:
            raise InterruptedError


@contextmanager
def compiling_ahead(*packages: str) -> Iterator[None]:
    """A block during which the games in these packages are compiled."""
    modules = [name for package in packages if find_spec(name := f"{package}.warm_up")]
    stop = _Stop()
    thread = threading.Thread(target=_warm_up, args=(modules, stop))
    jit.compiling_ahead.update(modules)
    thread.start()
    try:
        yield
    finally:
        stop.is_due = True
        thread.join()


def _warm_up(modules: list[str], stop: _Stop) -> None:
    for module in modules:
        # A fault is not told here, since it shows again when someone asks for that work.
        with suppress(Exception), progress.listening(stop), jit.bulk_work():
            stop.check(0)
            import_module(module).warm_up()
        jit.compiling_ahead.discard(module)
