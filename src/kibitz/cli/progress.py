"""Progress on standard error: bars on a terminal, an occasional line in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from kibitz.cli.output import console, printable
from kibitz.core.runtime.progress import Advance, Listener

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 0.4  # seconds before a bar appears, so that quick work does not flicker
LOG_INTERVAL = 30.0


class Terminal(Listener):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._bars: Progress | None = None
        self._logged: set[str] = set()

    def task(self, title: str, total: float | None) -> AbstractContextManager[Advance]:
        return (self._bar if sys.stderr.isatty() else self._log)(printable(title), total)

    def note(self, text: str) -> None:
        with self._lock:
            screen = self._bars.console if self._bars else console(stderr=True)
            screen.print(printable(text), style="dim")

    @contextmanager
    def _bar(self, title: str, total: float | None) -> Iterator[Advance]:
        with self._lock:
            bars = self._bars = self._bars or _new_bars()
            task = bars.add_task(title, total=total, visible=False)

        def appear() -> None:
            with self._lock:
                if task in bars.task_ids:
                    bars.update(task, visible=True)
                    bars.start()

        timer = threading.Timer(PATIENCE, appear)
        timer.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            timer.cancel()
            with self._lock:
                bars.remove_task(task)
                if not bars.tasks and bars.live.is_started:
                    bars.stop()

    @contextmanager
    def _log(self, title: str, total: float | None) -> Iterator[Advance]:
        done, due = 0.0, time.monotonic() + LOG_INTERVAL
        if total is None and title not in self._logged:  # no percentages will follow
            self._logged.add(title)
            print(f"{title}…", file=sys.stderr, flush=True)

        def advance(amount: float) -> None:
            nonlocal done, due
            done += amount
            if total and time.monotonic() > due:
                due = time.monotonic() + LOG_INTERVAL
                print(f"{title}: {done / total:.0%}", file=sys.stderr, flush=True)

        yield advance


def _new_bars() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
