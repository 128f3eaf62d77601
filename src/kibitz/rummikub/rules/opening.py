"""What it takes to open."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from kibitz.rummikub.rules.bags import Bag, bag_of, minus, points, tiles_in, without_any
from kibitz.rummikub.rules.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    Meld,
    Table,
    jokers_alone,
    melds_in,
    melds_with,
)
from kibitz.rummikub.rules.packing import melds_worth
from kibitz.rummikub.rules.presets import Rules, needs_single_meld, opening_tiles
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile, rank

MOST_NODES = 500  # past these, HiGHS is the quicker


class _OutOfNodesError(Exception):
    pass


def opening_worth(melds: Sequence[Meld], rules: Rules) -> int:
    """What melds count towards the opening."""
    worths = [meld.worth for meld in melds]
    return max(worths, default=0) if needs_single_meld(rules) else sum(worths)


def find_opening(tiles: tuple[Tile, ...], rules: Rules) -> Table | None:
    """Melds from these tiles that are enough to open, if there are any.

    Trying melds settles the usual openings at once, but takes exponential time over a high one.
    """
    tiles, needed = opening_tiles(tiles, rules), max(rules.opening, 1)
    for meld in melds_in(tiles, rules.wrap):
        if meld.worth >= needed:
            return (meld,)
    if needs_single_meld(rules):
        return None
    try:
        return _search(needed, bag_of(tiles), rules.wrap, {}, count(1))
    except _OutOfNodesError:
        return melds_worth(needed, tiles, rules.wrap)


def _search(
    needed: int, have: Bag, wrap: bool, failed: dict[Bag, int], nodes: Iterator[int]
) -> Table | None:
    """Each real tile in turn is melded or left out. `failed` has what each bag fell short of."""
    if needed <= 0:
        return ()
    if next(nodes) > MOST_NODES:
        raise _OutOfNodesError
    if needed >= failed.get(have, points(have, RANKS) + 1):
        return None
    tile = max((tile for tile in tiles_in(have) if tile != JOKER), key=rank, default=None)
    melds: Iterable[Meld] = map(jokers_alone, range(SHORTEST, have[3] + 1))
    if tile is not None:
        melds = melds_with(tile, have, wrap, LONGEST_NEEDED)
    for meld in melds:
        others = _search(needed - meld.worth, minus(have, meld.bag), wrap, failed, nodes)
        if others is not None:
            return (meld, *others)
    failed[have] = needed
    return None if tile is None else _search(needed, without_any(have, tile), wrap, failed, nodes)
