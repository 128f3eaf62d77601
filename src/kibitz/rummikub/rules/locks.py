"""The `locked_jokers` rule: what may become of a meld that holds a joker.

Each locked meld has an **outcome**. Either it lies whole inside one meld of the new table, with
some of its jokers exchanged for rack tiles; or all its jokers were exchanged, which set it free.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from kibitz.rummikub.rules.melds import Meld, Table
from kibitz.rummikub.rules.tiles import JOKER, Tile, rank, tile_of, without


class LockOutcome(NamedTuple):
    exchanged: tuple[Tile, ...]  # the rack tiles that took its jokers' places
    host: int | None = None  # where on the new table it lies, unless it was set free
    places: frozenset[Tile] = frozenset()  # the faces that it fills there


def exchanges(meld: Meld) -> tuple[Tile, ...]:
    """The tiles that may take the place of one of its jokers."""
    if meld.is_run or not meld.jokers:
        return meld.jokers
    same_rank = (tile_of(colour, rank(meld.faces[0])) for colour in range(4))
    return without(same_rank, meld.tiles)


def lock_outcomes(
    locked: Sequence[Meld], table: Table, rack: Sequence[Tile], taken: Sequence[LockOutcome] = ()
) -> list[LockOutcome] | None:
    """An outcome for each locked meld such that no two share a place or a rack tile, if any."""
    if not locked:
        return []
    for outcome in _outcomes(locked[0], table):
        left = without(rack, outcome.exchanged)
        clash = any(other.host == outcome.host and other.places & outcome.places for other in taken)
        if not clash and len(left) + len(outcome.exchanged) == len(rack):
            others = lock_outcomes(locked[1:], table, left, [*taken, outcome])
            if others is not None:
                return [outcome, *others]
    return None


def can_hold(host: Meld, meld: Meld) -> bool:
    """Whether a locked meld could lie whole inside `host`, given the tiles for any exchanges."""
    return any(outcome.host is not None for outcome in _outcomes(meld, (host,)))


def _outcomes(meld: Meld, table: Table) -> Iterator[LockOutcome]:
    real = {tile for tile in meld.tiles if tile != JOKER}
    stands_for = exchanges(meld)
    for index, host in enumerate(table):
        if host.jokers and host.is_run == meld.is_run and real <= set(host.tiles):
            there: Iterable[Tile] = (face for face in stands_for if face in host.faces)
            for faces in combinations(there, len(meld.jokers)):
                exchanged = tuple(face for face in faces if face not in host.jokers)
                if len(exchanged) < len(faces):
                    yield LockOutcome(exchanged, index, frozenset((*real, *faces)))
    for exchanged in combinations(stands_for, len(meld.jokers)):
        yield LockOutcome(exchanged)
