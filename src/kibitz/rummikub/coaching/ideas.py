"""The ideas by which a table is rearranged, and which of them a move shows."""

from typing import Literal, NamedTuple

from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table
from kibitz.rummikub.rules.tiles import JOKER
from kibitz.rummikub.rules.transfers import Transfer, find_transfers

Name = Literal["turn runs into groups", "free a joker", "split a run", "take a group's fourth tile"]


class Idea(NamedTuple):
    name: Name
    melds: tuple[Meld, ...]  # those of the old table that it works on


def idea_of(old: Table, new: Table) -> Idea | None:
    """The least obvious idea that turns one table into another, if any of them does.

    >>> from kibitz.rummikub import Position
    >>> idea_of(Position("", "r3-7").table, Position("", "r3-5, r5-7").table).name
    'split a run'
    """
    transfers, _ = find_transfers(old, new, {})
    parts = [[each for each in transfers if each.source == index] for index in range(len(old))]
    broken = [(meld, pieces) for meld, pieces in zip(old, parts, strict=True) if len(pieces) > 1]

    def goes_to_run(piece: Transfer) -> bool:
        return piece.target is not None and new[piece.target].is_run

    def is_joker(piece: Transfer) -> bool:
        return all(token.tile == JOKER for token, _ in piece.pairs)

    dissolved = [
        meld
        for meld, pieces in broken
        if meld.is_run and sum(not goes_to_run(piece) for piece in pieces) > 1
    ]
    if len(dissolved) > 1:
        return Idea("turn runs into groups", tuple(dissolved))
    for meld, pieces in broken:
        if any(map(is_joker, pieces)):
            return Idea("free a joker", (meld,))
    for meld, pieces in broken:
        if meld.is_run and sum(map(goes_to_run, pieces)) > 1:
            return Idea("split a run", (meld,))
    for meld, pieces in broken:
        if not meld.is_run and any(len(piece.pairs) == SHORTEST for piece in pieces):
            return Idea("take a group's fourth tile", (meld,))
    return None
