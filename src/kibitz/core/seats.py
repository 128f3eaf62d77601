"""Who sits where. A seat is a bot's spec, `you`, `person:NAME`, or `guest:NAME`.

A guest is a person who plays in the app on a device of their own.
"""

import re
from collections.abc import Sequence

from kibitz.core.errors import KibitzError
from kibitz.core.game import AnyBot, AnyGame

PERSON, GUEST = "person:", "guest:"
UNNAMED = "you", "me", "person", PERSON


def split_seats(text: str) -> list[str]:
    """A list of seats as typed. A part such as `depth=2` is an option of the bot before it.

    >>> split_seats("best:effort=10,depth=2, random")
    ['best:effort=10:depth=2', 'random']
    """
    seats: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if seats and re.match(r"[\w-]+\s*=", part):
            seats[-1] += f":{part}"
        else:
            seats.append(part)
    if not seats:
        raise KibitzError("name at least one player")
    return seats


def is_person(seat: str) -> bool:
    return seat.lower() in UNNAMED or seat.lower().startswith((PERSON, GUEST))


def is_guest(seat: str) -> bool:
    return seat.lower().startswith(GUEST)


def seat_bots(game: AnyGame, seats: Sequence[str]) -> list[AnyBot | None]:
    """The bot in each seat, or None where a person sits."""
    return [None if is_person(seat) else game.bot(seat) for seat in seats]


def seat_names(seats: Sequence[str]) -> list[str]:
    """A name for each seat, numbered where two would be the same.

    >>> seat_names(["person:Ada", "best", "best"]), seat_names(["you", "best", "me"])
    (['Ada', 'best 2', 'best 3'], ['Player 1', 'best', 'Player 3'])
    """
    names = [(seat.partition(":")[2] or "Guest") if is_person(seat) else seat for seat in seats]
    unnamed = [n for n, seat in enumerate(seats) if seat.lower() in UNNAMED]
    for n in unnamed:
        names[n] = f"Player {n + 1}" if len(unnamed) > 1 else "you"
    return [f"{name} {n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
