"""What everyone can see of a player: the size of their rack, and what each of their turns did."""

from typing import NamedTuple

from typing_extensions import TypedDict

from kibitz.rummikub.rules.bags import EMPTY, minus
from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, unmatched
from kibitz.rummikub.rules.tiles import JOKER


class Deed(NamedTuple):
    """One turn, as the other players saw it."""

    laid: int  # tiles; none for a draw or a pass
    broken: int  # the table's melds that did not stay together
    free_jokers: int  # those left lying where anyone could lift them off


History = tuple[Deed, ...]  # one player's latest turns, the oldest first


class OpponentJson(TypedDict):
    tiles: int
    opened: bool
    history: list[tuple[int, int, int]]


class Opponent(NamedTuple):
    """What everyone can see of another player."""

    tiles: int
    opened: bool = True
    history: History = ()

    def to_json(self) -> OpponentJson:
        """As a question for the advice gives it."""
        return {"tiles": self.tiles, "opened": self.opened, "history": list(self.history)}


def deed_of(before: Table, after: Table | None) -> Deed:
    """The turn that made one table of another. For a draw or a pass, `after` is None.

    >>> from kibitz.rummikub import Position
    >>> deed_of(Position("", "r1-4").table, Position("", "r1-3, kbr4 j").table)
    Deed(laid=3, broken=1, free_jokers=1)
    """
    if after is None:
        return Deed(0, 0, free_jokers(before))
    gone, new = unmatched(before, after), unmatched(after, before)
    broken = sum(all(minus(old.bag, meld.bag) != EMPTY for meld in new) for old in gone)
    laid = sum(map(len, new)) - sum(map(len, gone))
    return Deed(max(laid, 1), broken, free_jokers(after))  # a swap under `take_back` is no draw


def free_jokers(table: Table) -> int:
    """How many melds hold a joker that they could do without."""
    return sum(
        any(_leaves_melds(meld, place) for place, tile in enumerate(meld.tiles) if tile == JOKER)
        for meld in table
        if meld.jokers
    )


def _leaves_melds(meld: Meld, place: int) -> bool:
    rests = (place, len(meld) - 1 - place) if meld.is_run else (len(meld) - 1,)
    return all(size == 0 or size >= SHORTEST for size in rests)
