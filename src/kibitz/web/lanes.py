"""Keeping work that needs the processor from crowding out the rest."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Lane:
    """Pieces of work pass one at a time, since in Python they would only slow each other.

    So that a long piece does not hold up all behind it, the next one starts after `head_start`
    seconds all the same, until `width` of them are running. In a crowd that would take every core
    from the players, so the head start is multiplied by the number of pieces that are waiting.
    """

    def __init__(self, width: int, head_start: float) -> None:
        self.width, self._head_start = width, head_start
        self._room, self._gate = threading.Semaphore(width), threading.Lock()
        self._latest: threading.Event | None = None  # set when the latest to start is done

    @contextmanager
    def turn(self, waiting: int = 1) -> Iterator[None]:
        with self._room:
            with self._gate:
                if self._latest:
                    self._latest.wait(self._head_start * waiting)
                self._latest = done = threading.Event()
            try:
                yield
            finally:
                done.set()
