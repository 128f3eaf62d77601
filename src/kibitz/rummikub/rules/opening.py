"""What it takes to open."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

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
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile, counts_of, rank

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
        return _search(needed, counts_of(tiles), rules.wrap, {}, count(1))
    except _OutOfNodesError:
        return melds_worth(needed, counts_of(tiles), rules.wrap)


def _search(
    needed: int, counts: list[int], wrap: bool, failed: dict[bytes, int], nodes: Iterator[int]
) -> Table | None:
    """Each real tile in turn is melded or left out. `failed` has what counts could not reach."""
    if needed <= 0:
        return ()
    if next(nodes) > MOST_NODES:
        raise _OutOfNodesError
    most = sum(rank(tile) * counts[tile] for tile in range(JOKER)) + RANKS * counts[JOKER]
    if needed >= failed.get(bytes(counts), most + 1):
        return None
    tile = max((tile for tile in range(JOKER) if counts[tile]), key=rank, default=None)
    melds: Iterable[Meld] = map(jokers_alone, range(SHORTEST, counts[JOKER] + 1))
    if tile is not None:
        melds = melds_with(tile, counts, wrap, LONGEST_NEEDED)
    for meld in melds:
        left = counts.copy()
        for used in meld.tiles:
            left[used] -= 1
        if (others := _search(needed - meld.worth, left, wrap, failed, nodes)) is not None:
            return (meld, *others)
    failed[bytes(counts)] = needed
    if tile is None:
        return None
    return _search(needed, [*counts[:tile], 0, *counts[tile + 1 :]], wrap, failed, nodes)
