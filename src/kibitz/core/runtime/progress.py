"""How long work says where it is. The library is silent until someone listens.

    with progress.task("Solving 15 cards", total=layers) as advance:
        ...
        advance(1)

`advance` is also where a listener may stop the work, by raising.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]


class Listener:
    """Hears of long work. This one ignores it; the terminal and the web app have their own."""

    def task(self, title: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)

    def note(self, text: str) -> None:
        pass

    def draft(self, make: Callable[[], Mapping[str, object]]) -> None:
        pass


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


def task(title: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A piece of work of `total` units, or of unknown size."""
    return _listener.get().task(title, total)


def note(text: str) -> None:
    """Something the person waiting should know, such as what a solve will cost."""
    _listener.get().note(text)


def draft(make: Callable[[], Mapping[str, object]]) -> None:
    """A rough answer as JSON, for the person who waits. It is made only if it can be shown."""
    _listener.get().draft(make)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of work done inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
