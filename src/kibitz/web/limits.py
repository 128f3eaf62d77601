"""How much each person may ask of a server. Its owner may ask anything."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cachetools import TTLCache
from fastapi import HTTPException

from kibitz.web.visitors import Visitor

IDLE_DAYS = 30  # after which a visitor's game is deleted
LONGEST_WORK = 30  # seconds for one answer to a visitor or a guest
LARGEST_SOLVE = 150e6  # bytes of memory, on a public server
WINDOW = 600  # seconds
MOST_COUNTED = 100_000  # browsers and addresses


class Limit(NamedTuple):
    """Cookies cost nothing, so an address has a limit too. A whole club may share one address."""

    browser: int
    address: int
    refusal: str


LATER = "in ten minutes; try again later"
NEW_GAMES = Limit(30, 300, f"too many games were started from here {LATER}")
UPLOADS = Limit(30, 300, f"too many photos and files were sent from here {LATER}")
HEAVY_WORK = Limit(300, 3000, f"too much advice was asked for from here {LATER}")
GUESSES = Limit(10, 30, f"too many wrong codes were tried from here {LATER}, or use the link")
HEAVY_AT_ONCE = Limit(4, 40, "you have several questions waiting; ask again when they are answered")
UPLOADS_AT_ONCE = Limit(4, 40, "you have several photos waiting; send it when they are read")
AT_ONCE = Limit(16, 1000, "you have too many requests waiting; try again in a moment")
STREAMS = Limit(20, 1000, "you have too many games open at once; close some tabs")


class Allowances:
    """Only the event loop's thread touches this."""

    def __init__(self) -> None:
        # A count is in a list, since storing it again would restart its window.
        self._spent: TTLCache[object, list[int]] = TTLCache(MOST_COUNTED, WINDOW)
        self._held: Counter[object] = Counter()

    def check(self, limit: Limit, visitor: Visitor) -> None:
        """Refuse somebody who has spent all that one window allows."""
        if any(self._spent.get(key, [0])[0] >= most for key, most in _counts(limit, visitor)):
            raise HTTPException(429, limit.refusal, {"Retry-After": str(WINDOW)})

    def spend(self, limit: Limit, visitor: Visitor) -> None:
        self.check(limit, visitor)
        for key, _ in _counts(limit, visitor):
            self._spent.setdefault(key, [0])[0] += 1

    @contextmanager
    def holding(self, limit: Limit, visitor: Visitor) -> Iterator[None]:
        """One of the things of which somebody may have only so many at once."""
        counts = _counts(limit, visitor)
        if any(self._held[key] >= most for key, most in counts):
            raise HTTPException(429, limit.refusal)
        keys = Counter(key for key, _ in counts)
        self._held.update(keys)
        try:
            yield
        finally:
            self._held -= keys


def _counts(limit: Limit, visitor: Visitor) -> list[tuple[object, int]]:
    if visitor.role == "owner":
        return []
    return [((limit, visitor.id), limit.browser), ((limit, visitor.address), limit.address)]
